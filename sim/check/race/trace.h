// The second, exact look for races: another run that follows only the cells that the screen flagged.
#pragma once

#include "sim/check/race/map.h"
#include "sim/check/race/tally.h"

typedef struct Trace Trace;

// Serves one run, which must be on one thread if the map has global suspects. `tallies` has one for each
// worker.
Trace *trace_create(const ExecMachine *machine, RaceMap *map, Tally *tallies);
void trace_destroy(Trace *trace);
Check trace_check(Trace *trace);
// Whether global suspects were left for a further run, to bound memory.
bool trace_is_partial(const Trace *trace);
