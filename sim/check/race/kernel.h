// What the race check knows of a kernel before it runs. It serves all the runs of one launch.
#pragma once

#include "sim/check/checks.h"

// The part that an instruction plays in synchronisation, told by where its values come from and go.
enum {
    // Found for every launch.
    ROLE_WAITS = 1 << 0,      // a read that a loop repeats until the value suits it
    ROLE_TESTS = 1 << 1,      // a volatile read that decides a branch, with no waiting
    ROLE_FENCED = 1 << 2,     // the first write after a fence, or a plain wait whose loop has a fence
    ROLE_SIGNALS = 1 << 3,    // a volatile write that is fenced, or of a constant
    ROLE_FLAGS_ONLY = 1 << 4, // a volatile write to memory that nothing reads but waits
    ROLE_MEETS_GRID = 1 << 5, // an atomic within grid.sync(), or the barrier that begins it
    // A read and the write that it leads to, which are two steps where one may be needed. With no further
    // role, the write is a claim: `if (!flag) { flag = 1; work(); }`, or such a loop.
    ROLE_FIRST_STEP = 1 << 6,
    ROLE_SECOND_STEP = 1 << 7,
    ROLE_UPDATES = 1 << 8, // `*count = *count + 1`, with volatile accesses
    ROLE_MARKS = 1 << 9,   // `if (!flag) flag = 1;`, which does no harm if several do it
    // Found for a launch with suspects.
    ROLE_OPENS_EXCHANGE = 1 << 10, // a read whose value a compare-and-swap then confirms
    ROLE_PRECHECKS = 1 << 11,      // a read that decides whether an atomic such as a maximum is worth making
    ROLE_CONSUMED = 1 << 12,       // a read whose value is used before the next barrier
    ROLE_MOVES = 1 << 13,          // an access whose address follows its loop's counter
    ROLE_RECHECKED = 1 << 14,      // a counting atomic whose result is tested, or a precheck of one
};

typedef struct {
    const IsaProgram *program;
    const FlowMarks *targets; // these two as in a CheckSetting
    const LoopPlace *loops;
    bool is_lockstep;                        // the lanes of a warp cannot overtake each other
    bool has_plain_wait;                     // on memory that other groups may write
    bool has_grid_barrier, has_warp_barrier; // the latter for local memory

    // By instruction.
    uint8_t *scopes; // of an access, fence or barrier, as the memory model has it
    uint16_t *roles;
    uint32_t *sequels; // of a first step, the second; of that, the end of the code that it guards
    uint64_t *lines;   // see isa_line_key; NULL until race_kernel_study
} RaceKernel;

// What the screen needs. The setting's tables must last as long as the arena.
RaceKernel *race_kernel_create(const CheckSetting *setting, Arena *arena);
// Adds what only the detector needs, unless that is done.
void race_kernel_study(RaceKernel *kernel, Arena *arena);

// The parts of those two.
void roles_find_signals(RaceKernel *kernel, const ExecMachine *machine);
void roles_find_prechecks(RaceKernel *kernel);
void idioms_find(RaceKernel *kernel);
void steps_find(RaceKernel *kernel);
void idioms_review_waits(RaceKernel *kernel);

static inline bool race_is_group_barrier(const IsaInstr *instr) {
    return instr->op == OP_BARRIER && instr->sync.execution_scope > ISA_SCOPE_WARP;
}

static inline bool race_is_local_warp_barrier(const IsaInstr *instr) {
    return instr->op == OP_BARRIER && !race_is_group_barrier(instr) &&
           instr->sync.semantics & ISA_ORDERS_LOCAL;
}

// Whether it may write memory that other work-items see.
static inline bool race_is_shared_write(const IsaInstr *instr) {
    return isa_has_address(instr) && instr->access.space != ISA_PRIVATE && isa_writes_memory(instr);
}

// A store, atomic or not, or an exchange that is used as one.
static inline bool race_only_stores(const IsaInstr *instr) {
    return instr->op == OP_STORE ||
           (instr->op == OP_ATOMIC && !instr->dst_count &&
            (instr->atomic == ISA_ATOMIC_STORE || instr->atomic == ISA_ATOMIC_EXCHANGE));
}

// Also atomicAdd(p, 0) and atomicOr(p, 0), which is how older code reads atomically.
bool race_only_reads(const IsaProgram *program, const IsaInstr *instr);
// Whether it is an atomic that counts up or down.
bool race_counts(const IsaProgram *program, const IsaInstr *instr);
// Whether two operands are constants with one value.
bool race_are_same_constant(const IsaProgram *program, IsaOperand a, IsaOperand b);
