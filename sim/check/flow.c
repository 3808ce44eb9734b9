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
            uint32_t target = instr->op == OP_CALL ? instr->callee : instr->target;
            if (target != ISA_NOWHERE) {
                if (!jumped_in[target])
                    jumped_in[target] = ARENA_NEW(&arena, FlowMarks, row_count);
                loop_gained |= add_marks(jumped_in[target], rows, row_count) && target <= pc;
            }
            if (!isa_falls_through(instr))
                memset(rows, 0, row_count * sizeof *rows);
        }
    }
    arena_release(&arena);
}

typedef struct {
    const ExecMachine *machine;
    const FlowMarks *constants;
    FlowMarks *targets;
} Targeting;

static FlowMarks marks_of_address(const ExecMachine *machine, uint64_t address) {
    MemoryAllocation *allocation = memory_find(machine->launch.memory, address);
    FlowMarks marks = allocation ? FLOW_REACHED : 0;
    for (uint32_t i = 1; allocation && i < machine->region_count; i++) {
        if (machine->regions[i].allocation == allocation)
            marks = flow_region_mark(machine, &machine->regions[i]);
    }
    memory_drop(allocation);
    return marks;
}

// Gives each constant that is a word of a pointer the mark of its region. A move between registers carries
// one word alone, so the high word gets the mark.
static FlowMarks *mark_constants(const ExecMachine *machine, Arena *arena) {
    const IsaProgram *program = machine->launch.program;
    FlowMarks *marks = ARENA_NEW(arena, FlowMarks, program->constant_count);
    for (uint32_t i = 0; i < program->constant_count; i++) {
        IsaConstant constant = program->constants[i];
        uint64_t high = (uint64_t)watch_constant(machine, (IsaRow)(ISA_FIRST_CONSTANT + i)) << 32;
        uint32_t tag = isa_pointer_region(constant.is_high_word ? constant.pointer
                                          : constant.pointer    ? 0
                                                                : high);
        if (tag && tag < machine->region_count && (constant.pointer || !machine->regions[tag].allocation))
            marks[i] = flow_region_mark(machine, &machine->regions[tag]);
        else if (constant.is_launch_word && constant.value > ISA_WORD_FIRST_ARGUMENT && high)
            marks[i] = marks_of_address(machine, high | machine->launch_words[constant.value - 1]);
    }
    return marks;
}

static FlowMarks regions_of(const Targeting *targeting, const FlowMarks *rows, const IsaInstr *instr,
                            uint32_t source) {
    IsaOperand operand = instr->src[source];
    IsaRow high = instr->op == OP_MOVE ? operand.low : operand.high;
    if (isa_is_register(high) || high == ISA_NO_ROW)
        return flow_operand(rows, operand);
    return targeting->constants[high - ISA_FIRST_CONSTANT];
}

static FlowMarks follow_pointers(void *context, uint32_t pc, const FlowMarks *rows) {
    const Targeting *targeting = context;
    const IsaInstr *instr = &targeting->machine->launch.program->instrs[pc];
    if (isa_has_address(instr)) {
        targeting->targets[pc] = regions_of(targeting, rows, instr, ISA_SRC_BASE);
        bool may_load_pointer = instr->access.element_bytes == sizeof(uint64_t) || instr->is_high_word;
        return may_load_pointer ? FLOW_REACHED : 0;
    }
    if (instr->op == OP_MALLOC || instr->op == OP_TEXEL_ADDRESS)
        return FLOW_REACHED;
    if (isa_is_texture_op(instr->op))
        return 0;
    FlowMarks marks = 0;
    for (uint32_t i = 0; i < instr->src_count; i++)
        marks |= regions_of(targeting, rows, instr, i);
    bool scales_index = instr->op == OP_MUL64 || instr->op == OP_SHL64;
    return isa_ops[instr->op].result == ISA_PRED ? 0
           : scales_index                        ? marks & ~(FlowMarks)FLOW_REACHED
                                                 : marks;
}

FlowMarks *flow_find_targets(const ExecMachine *machine, Arena *arena) {
    const IsaProgram *program = machine->launch.program;
    Targeting targeting = {machine, mark_constants(machine, arena),
                           ARENA_NEW(arena, FlowMarks, program->instr_count)};
    flow_spread(program, follow_pointers, &targeting);
    FlowMarks in_space[ISA_GENERIC + 1] = {[ISA_GLOBAL] = FLOW_REACHED, [ISA_GENERIC] = FLOW_REACHED};
    for (uint32_t region = 1; region < machine->region_count; region++) {
        IsaSpace space = machine->regions[region].space;
        in_space[space == ISA_CONSTANT ? ISA_GLOBAL : space] |=
            flow_region_mark(machine, &machine->regions[region]);
        in_space[ISA_GENERIC] |= flow_region_mark(machine, &machine->regions[region]);
    }
    in_space[ISA_CONSTANT] = in_space[ISA_GLOBAL]; // one buffer may be passed as both
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        FlowMarks possible = in_space[program->instrs[pc].access.space];
        FlowMarks seen = targeting.targets[pc] & possible;
        if (isa_reaches_regions(&program->instrs[pc]))
            targeting.targets[pc] = seen && !(targeting.targets[pc] & FLOW_REACHED) ? seen : possible;
    }
    return targeting.targets;
}
