#include "sim/check/race/kernel.h"

#include "sim/check/race/model.h"

RaceKernel *race_kernel_create(const CheckSetting *setting, Arena *arena) {
    const IsaProgram *program = setting->machine->launch.program;
    RaceKernel *kernel = ARENA_NEW(arena, RaceKernel, 1);
    *kernel = (RaceKernel){.program = program,
                           .targets = setting->targets,
                           .loops = setting->loops,
                           .is_lockstep = !setting->machine->launch.is_independent,
                           .scopes = model_find_scopes(program, arena)};
    kernel->roles = ARENA_NEW(arena, uint16_t, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++)
        kernel->has_warp_barrier |= race_is_local_warp_barrier(&program->instrs[pc]);
    roles_find_signals(kernel, setting->machine);
    idioms_review_waits(kernel);
    kernel->sequels = ARENA_NEW(arena, uint32_t, program->instr_count);
    steps_find(kernel);
    return kernel;
}

void race_kernel_study(RaceKernel *kernel, Arena *arena) {
    const IsaProgram *program = kernel->program;
    if (kernel->lines)
        return;
    kernel->lines = ARENA_NEW(arena, uint64_t, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++)
        kernel->lines[pc] = isa_line_key(&program->source, program->instrs[pc].location);
    roles_find_prechecks(kernel);
    idioms_find(kernel);
}

// NULL for a register.
static const IsaConstant *constant_in(const IsaProgram *program, IsaRow row) {
    static const IsaConstant zero = {0};
    return isa_is_register(row) ? NULL
           : row == ISA_NO_ROW  ? &zero
                                : &program->constants[row - ISA_FIRST_CONSTANT];
}

static bool are_same_word(const IsaProgram *program, IsaRow first, IsaRow second) {
    const IsaConstant *a = constant_in(program, first), *b = constant_in(program, second);
    return a && b && a->is_launch_word == b->is_launch_word && a->value == b->value;
}

bool race_are_same_constant(const IsaProgram *program, IsaOperand a, IsaOperand b) {
    return are_same_word(program, a.low, b.low) && are_same_word(program, a.high, b.high);
}

bool race_only_reads(const IsaProgram *program, const IsaInstr *instr) {
    if (!isa_writes_memory(instr))
        return true;
    return instr->op == OP_ATOMIC && (instr->atomic == ISA_ATOMIC_ADD || instr->atomic == ISA_ATOMIC_OR) &&
           race_are_same_constant(program, instr->src[ISA_SRC_DATA], (IsaOperand){ISA_NO_ROW, ISA_NO_ROW});
}

bool race_counts(const IsaProgram *program, const IsaInstr *instr) {
    return instr->op == OP_ATOMIC && !race_only_reads(program, instr) &&
           (instr->atomic == ISA_ATOMIC_ADD || instr->atomic == ISA_ATOMIC_FADD ||
            instr->atomic == ISA_ATOMIC_INCREMENT || instr->atomic == ISA_ATOMIC_DECREMENT);
}
