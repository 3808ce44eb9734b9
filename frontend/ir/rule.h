// Makes OP_RULE instructions; see isa/rule.h.
#pragma once

#include "frontend/ir/build.h"

// The rule's strings must last as long as the function.
void ir_add_rule(IrBuilder *builder, const IsaRule *rule, IrValue *const *operands, uint32_t count);
// Copies the rules that are still named, and renumbers the instructions' references.
void ir_finish_rules(const IrFunction *function, IsaInstr *instrs, uint32_t instr_count, IsaProgram *program);
