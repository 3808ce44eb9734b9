#include "isa/program.h"

#include <stdlib.h>

IsaFile isa_row_file(const IsaProgram *program, IsaRow row) {
    IsaFile file = ISA_FILE_VECTOR;
    while (file + 1 < ISA_FILE_COUNT && row >= program->first_row[file + 1])
        file++;
    return file;
}

IsaClass isa_instr_class(const IsaInstr *instr) {
    return instr->flags & ISA_NATIVE ? ISA_CLASS_FLOAT_NATIVE : isa_ops[instr->op].cost_class;
}

bool isa_writes_memory(const IsaInstr *instr) {
    return instr->op == OP_STORE || instr->op == OP_SPILL ||
           (instr->op == OP_ATOMIC && instr->atomic != ISA_ATOMIC_LOAD);
}

IsaOp isa_atomic_arithmetic(IsaAtomic atomic, bool is_wide) {
#define BOTH(name) [ISA_ATOMIC_##name] = { OP_##name##32, OP_##name##64 }
#define NARROW(name) [ISA_ATOMIC_##name] = {OP_##name}
    static const IsaOp ops[][2] = {BOTH(ADD),         BOTH(SMIN),        BOTH(UMIN),        BOTH(SMAX),
                                   BOTH(UMAX),        BOTH(AND),         BOTH(OR),          BOTH(XOR),
                                   BOTH(FADD),        BOTH(FMIN),        BOTH(FMAX),        NARROW(INCREMENT),
                                   NARROW(DECREMENT), NARROW(ADD_F16X2), NARROW(ADD_BF16X2)};
    return atomic == ISA_ATOMIC_ARRIVE ? OP_ARRIVE : ops[atomic][is_wide];
}

void isa_program_destroy(IsaProgram *program) {
    if (!program)
        return;
    arena_release(&program->arena);
    free(program);
}
