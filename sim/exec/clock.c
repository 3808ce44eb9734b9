// The clock that kernels read. It cannot count cycles or instructions, since those differ between the two
// builds of a kernel, and the executor knows nothing of time. Both builds do read it equally often, so it
// counts readings: each lane has a clock of its own, which advances when the lane reads it.
//
// A barrier brings a group's clocks up to its latest, and a launch starts at the latest of the one before.
// The step grows with the time that has passed, so that a loop which waits a second ends in thousands of
// passes and not in millions.
#include "sim/exec/ops.h"

enum { LEAST_STEP = 32, GREATEST_STEP = 1 << 20, STEP_DIVISOR = 1024 };

void exec_read_clock(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    ExecGroup *group = warp->group;
    EACH_LANE (lane, mask) {
        uint64_t elapsed = MAX(warp->frame->clocks[lane], group->barrier_clock);
        elapsed += MIN(MAX(elapsed / STEP_DIVISOR, LEAST_STEP), GREATEST_STEP);
        warp->frame->clocks[lane] = elapsed;
        group->latest_clock = MAX(group->latest_clock, elapsed);
        exec_write(warp, op->instr->dst[0], lane, warp->machine->start_clock + elapsed);
    }
    group->worker->latest_clock = MAX(group->worker->latest_clock, group->latest_clock);
}
