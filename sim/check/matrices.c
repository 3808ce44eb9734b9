// A matrix is spread over 32 lanes, so all of them must execute a matrix instruction together.
#include "sim/check/checks.h"

static unsigned interest(void *self, uint32_t pc) {
    const ExecMachine *machine = ((const CheckSetting *)self)->machine;
    return isa_is_matrix_op(watch_instr(machine, pc)->op) ? WATCH_BEFORE : 0;
}

static void report(const ExecWarp *warp, uint32_t pc, uint64_t present, uint64_t absent) {
    Finding *finding = watch_note(warp, pc, present, (Finding){.kind = FINDING_INACTIVE_LANE});
    if (!finding)
        return;
    bool exists = warp->lanes >> lowest_bit(absent) & 1;
    finding->message =
        arena_format(watch_strings(warp->group),
                     "only %u of the 32 lanes of a warp reach this matrix operation; lane %u %s",
                     count_bits(present), lowest_bit(absent),
                     !exists                                 ? "lies beyond the work-group"
                     : warp->alive >> lowest_bit(absent) & 1 ? "takes another path"
                                                             : "has left the kernel");
    finding->advice = exists
                          ? "Put matrix operations only under conditions that are the same for a whole warp."
                          : "Make the work-group's size a multiple of 32.";
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)self, (void)state;
    for (unsigned first = 0; first < ISA_MAX_LANES; first += ISA_MATRIX_LANES) {
        uint64_t holders = low_bits(ISA_MATRIX_LANES) << first;
        if (mask & holders && ~mask & holders)
            report(warp, pc, mask & holders, ~mask & holders);
    }
}

Check check_matrices(const CheckSetting *setting) {
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .before = before};
}
