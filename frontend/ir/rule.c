#include "frontend/ir/rule.h"

void ir_add_rule(IrBuilder *builder, const IsaRule *rule, IrValue *const *operands, uint32_t count) {
    IrFunction *function = builder->function;
    IrInstr *instr = ir_append(builder, OP_RULE, count);
    for (uint32_t i = 0; i < count; i++)
        instr->src[i] = operands[i];
    instr->rule = function->rules.count;
    LIST_PUSH(&function->arena, function->rules, *rule);
}

static void keep(Arena *arena, const char **text) {
    *text = *text ? arena_string(arena, *text) : NULL;
}

void ir_finish_rules(const IrFunction *function, IsaInstr *instrs, uint32_t instr_count,
                     IsaProgram *program) {
    LIST(IsaRule) kept = {0};
    for (IsaInstr *instr = instrs; instr < instrs + instr_count; instr++) {
        if (instr->op != OP_RULE)
            continue;
        IsaRule rule = function->rules.items[instr->rule];
        keep(&program->arena, &rule.variable);
        for (uint32_t i = 0; i < ISA_MAX_SUBSCRIPTS; i++) {
            keep(&program->arena, &rule.subscripts[i].before);
            keep(&program->arena, &rule.subscripts[i].type_name);
        }
        instr->rule = kept.count;
        LIST_PUSH(&program->arena, kept, rule);
    }
    program->rules = kept.items;
}
