#include "sim/check/flow.h"

#include <string.h>

#include "sim/check/watch.h"

FlowMarks flow_operand(const FlowMarks *rows, IsaOperand operand) {
    return (isa_is_register(operand.low) ? rows[operand.low] : 0) |
           (isa_is_register(operand.high) ? rows[operand.high] : 0);
}

FlowMarks flow_operands(const FlowMarks *rows, const IsaOperand *operands, uint32_t count) {
    FlowMarks marks = 0;
    for (uint32_t i = 0; i < count; i++)
        marks |= flow_operand(rows, operands[i]);
    return marks;
}

static void mark_results(FlowMarks *rows, const IsaInstr *instr, FlowMarks marks) {
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        rows[instr->dst[i].low] = marks;
        if (instr->dst[i].high != ISA_NO_ROW)
            rows[instr->dst[i].high] = marks;
    }
}

// Returns whether `into` gained any.
static bool add_marks(FlowMarks *into, const FlowMarks *from, uint32_t row_count) {
    FlowMarks gained = 0;
#pragma omp simd reduction(| : gained)
    for (uint32_t row = 0; row < row_count; row++) {
        gained |= from[row] & ~into[row];
        into[row] |= from[row];
    }
    return gained;
}

void flow_spread(const IsaProgram *program, FlowRule *rule, void *context) {
    Arena arena = {0};
    uint32_t row_count = program->first_row[ISA_FILE_COUNT];
    FlowMarks *rows = ARENA_NEW(&arena, FlowMarks, row_count);
    FlowMarks **jumped_in = ARENA_NEW(&arena, FlowMarks *, program->instr_count);
    for (bool loop_gained = true; loop_gained;) {
        loop_gained = false;
        for (uint32_t pc = 0; pc < program->instr_count; pc++) {
            const IsaInstr *instr = &program->instrs[pc];
            if (jumped_in[pc])
                add_marks(rows, jumped_in[pc], row_count);
            mark_results(rows, instr, rule(context, pc, rows));
            if (instr->target != ISA_NOWHERE) {
                if (!jumped_in[instr->target])
                    jumped_in[instr->target] = ARENA_NEW(&arena, FlowMarks, row_count);
                loop_gained |= add_marks(jumped_in[instr->target], rows, row_count) && instr->target <= pc;
            }
            if (!isa_falls_through(instr))
                memset(rows, 0, row_count * sizeof *rows);
        }
    }
    arena_release(&arena);
}

typedef struct {
    const ExecMachine *machine;
    FlowMarks *targets;
} Targeting;

// A pointer's high word names its region; a move between registers carries that word alone.
static FlowMarks regions_of(const ExecMachine *machine, const FlowMarks *rows, const IsaInstr *instr,
                            uint32_t source) {
    IsaOperand operand = instr->src[source];
    IsaRow high = instr->op == OP_MOVE ? operand.low : operand.high;
    if (isa_is_register(high) || high == ISA_NO_ROW)
        return flow_operand(rows, operand);
    uint32_t region = isa_pointer_region((uint64_t)watch_constant(machine, high) << 32);
    return region && region < machine->region_count ? flow_region_mark(region) : 0;
}

static FlowMarks follow_pointers(void *context, uint32_t pc, const FlowMarks *rows) {
    const Targeting *targeting = context;
    const IsaInstr *instr = &targeting->machine->launch.program->instrs[pc];
    if (isa_has_address(instr)) {
        targeting->targets[pc] = regions_of(targeting->machine, rows, instr, ISA_SRC_BASE);
        return 0;
    }
    FlowMarks marks = 0;
    for (uint32_t i = 0; i < instr->src_count; i++)
        marks |= regions_of(targeting->machine, rows, instr, i);
    return isa_ops[instr->op].result == ISA_PRED ? 0 : marks;
}

FlowMarks *flow_find_targets(const ExecMachine *machine, Arena *arena) {
    const IsaProgram *program = machine->launch.program;
    Targeting targeting = {machine, ARENA_NEW(arena, FlowMarks, program->instr_count)};
    flow_spread(program, follow_pointers, &targeting);
    FlowMarks in_space[ISA_GENERIC + 1] = {0};
    for (uint32_t region = 1; region < machine->region_count; region++) {
        IsaSpace space = machine->regions[region].space;
        in_space[space == ISA_CONSTANT ? ISA_GLOBAL : space] |= flow_region_mark(region);
        in_space[ISA_GENERIC] |= flow_region_mark(region);
    }
    in_space[ISA_CONSTANT] = in_space[ISA_GLOBAL]; // one buffer may be passed as both
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        FlowMarks possible = in_space[program->instrs[pc].access.space];
        FlowMarks seen = targeting.targets[pc] & possible;
        if (isa_has_address(&program->instrs[pc]))
            targeting.targets[pc] = seen ? seen : possible;
    }
    return targeting.targets;
}
