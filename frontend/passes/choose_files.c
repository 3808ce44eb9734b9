// Predicates go to their own file. Where the GPU has uniform registers, an integer that is the same in all
// lanes goes there, unless it is computed from a vector register. Everything else takes a vector register.
#include <assert.h>

#include "frontend/passes/passes.h"

// Hardware's scalar datapath does integer work, and reads only its own registers and constants.
static bool fits_uniform_file(const IrInstr *instr) {
    IsaClass class = isa_ops[instr->op].cost_class;
    bool is_integer = class == ISA_CLASS_MOVE || class == ISA_CLASS_SPECIAL || class == ISA_CLASS_INT ||
                      class == ISA_CLASS_INT_MULTIPLY || class == ISA_CLASS_LONG ||
                      class == ISA_CLASS_LONG_MULTIPLY;
    for (uint32_t i = 0; i < instr->src_count && instr->op != OP_PHI; i++)
        is_integer &= !ir_is_result(instr->src[i]) || instr->src[i]->file != ISA_FILE_VECTOR;
    return is_integer && instr->dst_count == 1 && !instr->tuples.src && instr->flags & ISA_UNIFORM;
}

void pass_choose_files(IrFunction *function) {
    assert(function->knows & IR_KNOWS_UNIFORMS);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            bool is_uniform =
                function->target.uniform_registers >= FRONTEND_MIN_REGISTERS && fits_uniform_file(instr);
            for (uint32_t i = 0; i < instr->dst_count; i++)
                instr->dst[i]->file = instr->dst[i]->width == IR_BOOL ? ISA_FILE_PREDICATE
                                      : is_uniform                    ? ISA_FILE_UNIFORM
                                                                      : ISA_FILE_VECTOR;
        }
    }
    // A phi is only as uniform as the registers that feed it, and they may come later.
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) {
            EACH_INSTR (instr, block) {
                for (uint32_t i = 0;
                     instr->dst_count && instr->dst[0]->file == ISA_FILE_UNIFORM && i < instr->src_count;
                     i++) {
                    if (ir_is_result(instr->src[i]) && instr->src[i]->file == ISA_FILE_VECTOR) {
                        instr->dst[0]->file = ISA_FILE_VECTOR;
                        changed = true;
                    }
                }
            }
        }
    }
    function->knows |= IR_KNOWS_FILES;
}
