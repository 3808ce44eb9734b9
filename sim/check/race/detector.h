// The second, exact look for races: another run, which follows only the cells that the screen flagged. Each
// access to such a cell is compared with the cell's earlier ones (history.h). Two that share a byte, of which
// one writes, conflict unless one happens before the other (order.h). Conflicts become findings
// (conflicts.h).
#pragma once

#include "sim/check/race/conflicts.h"
#include "sim/check/race/map.h"

typedef struct Detector Detector;

// Serves one run, which must be on one thread if the map has global suspects. `conflict_sets` has one for
// each worker.
Detector *detector_create(const ExecMachine *machine, RaceMap *map, ConflictSet *conflict_sets);
void detector_destroy(Detector *detector);
Check detector_check(Detector *detector);
// Whether global suspects were left for a further run, to bound memory.
bool detector_is_partial(const Detector *detector);
