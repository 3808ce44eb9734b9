// The first, fast look for races. It clears a cell that is only read, only updated atomically, or used by one
// work-item at a time between barriers, and flags every other as suspect, whatever the order of the accesses.
#pragma once

#include "sim/check/race/map.h"

// Serves one run, between race_map_begin_screen and race_map_end_screen.
Check screen_check(RaceMap *map);
