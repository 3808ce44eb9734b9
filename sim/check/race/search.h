// The runs that look for races after the screen has had its own.
#pragma once

#include "sim/check/checker.h"

// Follows the suspects of the checker's map, adds the races to its result, and leaves memory as the launch
// does. Returns false at once, with no findings, on a race that may have misled a screen on several threads.
bool search_races(Checker *checker);
// Announces the races among the launch's first groups; see herald.h. Memory is not changed.
void search_preview(Checker *checker);
