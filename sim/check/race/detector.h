// The second, exact look for races: another run, which follows only the cells that the screen flagged. Each
// access to such a cell is compared with the cell's earlier ones (history.h), and the memory model judges
// each pair (model.h) by what orders it (order.h).
#pragma once

#include "sim/check/race/conflicts.h"
#include "sim/check/race/map.h"

typedef struct Detector Detector;

// Serves one run, which must be on one thread if the map has global suspects. The map's kernel must have been
// studied.
Detector *detector_create(const ExecMachine *machine, RaceMap *map);
void detector_destroy(Detector *detector);
Check detector_check(Detector *detector);

// What one of the machine's workers has found. It lasts until the detector or the machine goes.
const ConflictSet *detector_conflicts(const Detector *detector, unsigned worker);
// Whether global suspects were left for a further run, to bound memory.
bool detector_is_partial(const Detector *detector);
// Whether some accesses would have raced, but for a hand-off that another order of the work-items might
// turn round.
bool detector_depends_on_order(const Detector *detector);
