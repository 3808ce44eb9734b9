// Settles what the compiler can of the language's rules (isa/rule.h). It drops those that constants keep, and
// adds those that an access breaks by its very variable. The latter has to be seen before the variable is
// promoted to registers, and its accesses go.
#include "frontend/ir/rule.h"
#include "frontend/passes/passes.h"

// Local variables lie one after another from an aligned start, so only one of an odd size can move the rest.
static bool may_be_misplaced(const IrFunction *function, const IrVariable *variable, uint32_t needed_bytes) {
    LIST_EACH (other, function->variables) {
        if (*other != variable && (*other)->declared.space == ISA_LOCAL && !(*other)->is_temporary &&
            (*other)->declared.size_bytes % needed_bytes)
            return true;
    }
    return false;
}

static void judge_access(IrFunction *function, IrInstr *access) {
    const IrVariable *variable = ir_variable_behind(access->src[ISA_SRC_BASE]);
    if (!variable)
        return;
    access->is_judged = true;
    IsaSpace space = variable->declared.space;
    uint32_t needed_bytes = access->access.alignment_bytes;
    IsaRule rule = {.variable = variable->declared.name,
                    .access = isa_access_verb(access->op),
                    .bits = 8 * needed_bytes,
                    .promised_bytes = variable->alignment_bytes};
    if (variable->is_temporary)
        return;
    if (variable->death && !function->routine_count && access->birth <= function->instrs_read &&
        (access->birth < variable->birth || access->birth > variable->death))
        rule.kind = ISA_RULE_LIFETIME;
    else if (variable->alignment_bytes && needed_bytes > variable->alignment_bytes &&
             (space == ISA_PRIVATE ||
              (space == ISA_LOCAL && may_be_misplaced(function, variable, needed_bytes))))
        rule.kind = ISA_RULE_ALIGNMENT;
    else
        return;
    IrBuilder builder = ir_builder_before(function, access);
    ir_add_rule(&builder, &rule, NULL, 0);
}

void pass_judge_accesses(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (ir_has_address(instr) && !instr->is_judged)
                judge_access(function, instr);
        }
    }
}

// A limit is below 2^31, so a word that was extended either way is judged as well by itself.
static IrValue *without_extension(IrValue *index) {
    const IrInstr *pack = ir_made_by(index, OP_PACK);
    return ir_made_by(index, OP_SEXT) || (pack && ir_equals(pack->src[1], 0)) ? index->def->src[0] : index;
}

static bool may_be_broken(const IsaRule *rule, IrInstr *instr) {
    if (rule->kind != ISA_RULE_SUBSCRIPTS)
        return rule->kind < ISA_RULE_SHIFT || !ir_equals(instr->src[ISA_RULE_BROKEN], 0);
    bool may_overrun = false;
    for (uint32_t i = 0; i < instr->src_count; i++) {
        IrValue *index = instr->src[i] = without_extension(instr->src[i]);
        uint32_t limit = rule->subscripts[i].limit;
        may_overrun |= limit && !(ir_is_constant(index) && index->bits < limit);
    }
    return may_overrun;
}

void pass_prune_rules(IrFunction *function) {
    ir_resolve_all(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op == OP_RULE && !may_be_broken(&function->rules.items[instr->rule], instr))
                ir_remove(instr);
        }
    }
}
