// Recognises the shapes of code that decide how grave a race is, and what advice it gets. Each is found by a
// walk over the instructions in their order, which keeps one fact for each register.
#include <string.h>

#include "sim/check/race/kernel.h"

static uint32_t *new_facts(const IsaProgram *program, Arena *arena) {
    return ARENA_NEW(arena, uint32_t, program->first_row[ISA_FILE_COUNT]);
}

static void forget_facts(const IsaProgram *program, uint32_t *facts) {
    memset(facts, 0, program->first_row[ISA_FILE_COUNT] * sizeof *facts);
}

// The greatest among some operands; a constant has 0.
static uint32_t fact_of(const uint32_t *facts, const IsaOperand *operands, uint32_t count) {
    uint32_t fact = 0;
    for (uint32_t i = 0; i < count; i++) {
        fact = MAX(fact, isa_is_register(operands[i].low) ? facts[operands[i].low] : 0);
        fact = MAX(fact, isa_is_register(operands[i].high) ? facts[operands[i].high] : 0);
    }
    return fact;
}

static void give_results(uint32_t *facts, const IsaInstr *instr, uint32_t fact) {
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        facts[instr->dst[i].low] = fact;
        if (instr->dst[i].high != ISA_NO_ROW)
            facts[instr->dst[i].high] = fact;
    }
}

// How a value changes from one pass of a loop to the next. Between the first two lie the results of loads
// from a fixed address, each as its instruction's index plus one.
#define VALUE_IS_FIXED 0
#define VALUE_IS_COUNTED (UINT32_MAX - 1)
#define VALUE_IS_DATA UINT32_MAX

typedef struct {
    RaceKernel *kernel;
    uint32_t *facts;
    uint32_t header, end;
    bool has_effect, has_fence, has_atomic_wait, has_work, writes_privately;
} Loop;

static Loop survey_loop(RaceKernel *kernel, uint32_t *facts, uint32_t header) {
    Loop loop = {.kernel = kernel, .header = header, .end = header};
    loop.facts = facts;
    for (uint32_t edges = kernel->loops[header].back_edge_count; edges; loop.end++) {
        const IsaInstr *instr = &kernel->program->instrs[loop.end];
        edges -= instr->target == header;
        if (!loops_contain(kernel->loops, header, loop.end))
            continue;
        loop.has_effect |= race_is_shared_write(instr) || race_is_group_barrier(instr);
        loop.has_work |=
            (race_is_shared_write(instr) && instr->op == OP_STORE) || race_is_group_barrier(instr);
        loop.has_atomic_wait |= instr->op == OP_ATOMIC && kernel->roles[loop.end] & ROLE_WAITS;
        loop.has_fence |= instr->op == OP_FENCE;
        loop.writes_privately |= instr->op == OP_STORE && instr->access.space == ISA_PRIVATE;
    }
    return loop;
}

static uint32_t change_of(const Loop *loop, uint32_t pc) {
    const IsaInstr *instr = &loop->kernel->program->instrs[pc];
    if (!isa_has_address(instr))
        return fact_of(loop->facts, instr->src, instr->src_count);
    uint32_t address = fact_of(loop->facts, instr->src, ISA_SRC_GUARD);
    if (instr->access.space == ISA_PRIVATE)
        return loop->writes_privately ? MAX(address, VALUE_IS_COUNTED) : address;
    return address >= VALUE_IS_COUNTED || instr->op == OP_ATOMIC ? VALUE_IS_DATA : pc + 1;
}

// Whatever the loop writes starts as counted, and one pass clears that from all that does not depend on
// itself. `visit` sees the second pass.
static void walk_loop(const Loop *loop, void (*visit)(const Loop *loop, uint32_t pc)) {
    forget_facts(loop->kernel->program, loop->facts);
    for (unsigned pass = 0; pass <= 2; pass++) {
        for (uint32_t pc = loop->header; pc < loop->end; pc++) {
            if (!loops_contain(loop->kernel->loops, loop->header, pc))
                continue;
            if (pass == 2 && loop->kernel->loops[pc].header == loop->header)
                visit(loop, pc);
            give_results(loop->facts, &loop->kernel->program->instrs[pc],
                         pass ? change_of(loop, pc) : VALUE_IS_COUNTED);
        }
    }
}

static void note_plain_wait(const Loop *loop, uint32_t pc) {
    RaceKernel *kernel = loop->kernel;
    const IsaInstr *branch = &kernel->program->instrs[pc];
    uint32_t change = branch->op == OP_BRANCH ? fact_of(loop->facts, branch->src, 1) : VALUE_IS_FIXED;
    if (change == VALUE_IS_FIXED || change >= VALUE_IS_COUNTED ||
        kernel->program->instrs[change - 1].flags & ISA_VOLATILE)
        return;
    if (loops_contain(kernel->loops, loop->header, pc + 1) &&
        loops_contain(kernel->loops, loop->header, branch->target))
        return;
    kernel->roles[change - 1] |= ROLE_WAITS | (loop->has_fence ? ROLE_FENCED : 0);
    FlowMarks written = 0;
    for (uint32_t other = 0; !kernel->has_plain_wait && other < kernel->program->instr_count; other++)
        written |= race_is_shared_write(&kernel->program->instrs[other]) ? kernel->targets[other] : 0;
    kernel->has_plain_wait |= kernel->program->instrs[change - 1].access.space != ISA_LOCAL &&
                              kernel->targets[change - 1] & written;
}

// An atomic that goes from word to word is probing a table or claiming nodes, and one that counts while its
// loop does work is taking jobs.
static void review_atomic_wait(const Loop *loop, uint32_t pc) {
    const IsaInstr *instr = &loop->kernel->program->instrs[pc];
    if (instr->op == OP_ATOMIC && !race_only_reads(loop->kernel->program, instr) &&
        (fact_of(loop->facts, instr->src, ISA_SRC_GUARD) >= VALUE_IS_COUNTED ||
         (loop->has_work && race_counts(loop->kernel->program, instr))))
        loop->kernel->roles[pc] &= (uint16_t)~ROLE_WAITS;
}

// A loop that writes nothing, and whose end depends on one word alone, can only be waiting for another
// work-item to change that word, even if it reads it plainly.
void idioms_review_waits(RaceKernel *kernel) {
    Arena arena = {0};
    uint32_t *facts = new_facts(kernel->program, &arena);
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        if (!kernel->loops[pc].back_edge_count)
            continue;
        Loop loop = survey_loop(kernel, facts, pc);
        if (loop.has_atomic_wait)
            walk_loop(&loop, review_atomic_wait);
        if (!loop.has_effect)
            walk_loop(&loop, note_plain_wait);
    }
    arena_release(&arena);
}

static void note_moving_access(const Loop *loop, uint32_t pc) {
    const IsaInstr *instr = &loop->kernel->program->instrs[pc];
    if (isa_has_address(instr) && fact_of(loop->facts, instr->src, ISA_SRC_GUARD) == VALUE_IS_COUNTED)
        loop->kernel->roles[pc] |= ROLE_MOVES;
}

// A register's fact is the index of the load that filled it, plus one.
static void find_consumed_reads(RaceKernel *kernel, uint32_t *facts) {
    forget_facts(kernel->program, facts);
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        for (uint32_t i = 0; instr->op != OP_MOVE && i < instr->src_count; i++) {
            uint32_t load = fact_of(facts, &instr->src[i], 1);
            if (load)
                kernel->roles[load - 1] |= ROLE_CONSUMED;
        }
        give_results(facts, instr,
                     instr->op == OP_LOAD   ? pc + 1
                     : instr->op == OP_MOVE ? fact_of(facts, instr->src, 1)
                                            : 0);
        if (instr->op == OP_BARRIER)
            forget_facts(kernel->program, facts);
    }
}

void idioms_find(RaceKernel *kernel) {
    Arena arena = {0};
    uint32_t *facts = new_facts(kernel->program, &arena);
    find_consumed_reads(kernel, facts);
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        if (kernel->loops[pc].back_edge_count) {
            Loop loop = survey_loop(kernel, facts, pc);
            walk_loop(&loop, note_moving_access);
        }
    }
    arena_release(&arena);
}
