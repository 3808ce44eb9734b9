// What a check is, and how several share the executor's one observer.
#pragma once

#include "sim/exec/meeting.h"
#include "sim/exec/observer.h"

enum { WATCH_BEFORE = 1, WATCH_ACCESS = 2, WATCH_AFTER = 4 };
enum { WATCH_MAX_CHECKS = 32 };

// Every callback is optional. Different groups are watched at once, so a callback changes only `state`,
// which belongs to its group.
typedef struct {
    void *self;
    // Which of `before`, `access` and `after` are called for an instruction.
    unsigned (*interest)(void *self, uint32_t pc);
    // A state serves one group after another.
    void *(*create_state)(void *self, Arena *arena);
    void (*retire_state)(void *self, void *state); // after the run, on one thread
    void (*begin_group)(void *self, void *state, ExecGroup *group);
    void (*end_group)(void *self, void *state, ExecGroup *group);
    void (*before)(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask);
    void (*access)(void *self, void *state, ExecWarp *warp, const ExecAccess *access); // never with no lanes
    void (*after)(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask);
    void (*barrier)(void *self, void *state, ExecGroup *group, ExecWarp *warp);
} Check;

// Runs every group, calling the checks in the order given.
void watch_run(ExecMachine *machine, const Check *checks, uint32_t check_count);

static inline const IsaInstr *watch_instr(const ExecMachine *machine, uint32_t pc) {
    return &machine->launch.program->instrs[pc];
}

static inline uint32_t watch_constant(const ExecMachine *machine, IsaRow row) {
    return machine->constants[(size_t)(row - ISA_FIRST_CONSTANT) * machine->row_lanes];
}

static inline uint32_t watch_item(const ExecWarp *warp, uint64_t lane) {
    return warp->index * warp->machine->launch.warp_size + (uint32_t)lane;
}

// The mask must not be empty.
static inline unsigned watch_last_lane(uint64_t mask) {
    return 63 - (unsigned)__builtin_clzll(mask);
}

// Whether no inactive lane lies between two active ones. Loops over such lanes can use host vectors.
static inline bool watch_is_unbroken(uint64_t mask) {
    return !(mask & (mask + (mask & -mask)));
}

// The lanes of the mask in which the operand is not zero.
uint64_t watch_nonzero_lanes(const ExecWarp *warp, IsaOperand operand, uint64_t mask);
// Whether it may be so in any; inactive lanes between active ones count too.
bool watch_any_nonzero(const ExecWarp *warp, IsaRow row, uint64_t mask);
// The lanes of the mask that are about to go to the instruction's target.
uint64_t watch_jumping_lanes(const ExecWarp *warp, uint32_t pc, uint64_t mask);
// The instruction of the group's barrier that is opening.
uint32_t watch_opening_barrier(const ExecGroup *group);
// The instruction at which a lane waits: its barrier or join, or where lanes of its warp last returned.
uint32_t watch_lane_pc(const ExecWarp *warp, uint64_t lane);
// The lanes that wait at a barrier instruction.
uint64_t watch_lanes_at(const ExecWarp *warp, uint32_t pc);
// Counts an instance for each of the lanes, filling in its site. Like findings_note, returns the finding if
// it needs describing.
Finding *watch_note(const ExecWarp *warp, uint32_t pc, uint64_t lanes, Finding instance);

// Where the strings of a group's findings go.
static inline Arena *watch_strings(const ExecGroup *group) {
    return &group->worker->findings.arena;
}
