// Common-subexpression elimination. The walk follows the dominator tree, and keeps a hash table with the
// latest instruction for each operation and its operands. An instruction that finds a dominating twin there
// is replaced by it.
#include "base/bits.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/rewrite.h"
#include "frontend/passes/passes.h"

static uint64_t hash_value(const IrValue *value) {
    return !value ? 0 : hash_mix(value->kind + 1, ir_is_result(value) ? value->id : value->bits);
}

// The first two operands add, so that their order does not matter.
static uint64_t hash_instr(const IrInstr *instr) {
    uint64_t hash = hash_mix(instr->op, hash_value(instr->src[0]) + hash_value(instr->src[1]));
    return hash_mix(hash_mix(hash, hash_value(instr->src[2])), instr->special);
}

static bool computes_same(const IrInstr *a, const IrInstr *b) {
    if (a->op != b->op || a->special != b->special || (a->flags ^ b->flags) & ISA_NATIVE ||
        !ir_same(a->src[2], b->src[2]))
        return false;
    return (ir_same(a->src[0], b->src[0]) && ir_same(a->src[1], b->src[1])) ||
           (ir_is_commutative(a->op) && ir_same(a->src[0], b->src[1]) && ir_same(a->src[1], b->src[0]));
}

static void share(IrInstr **table, uint64_t slot_count, IrInstr *instr) {
    uint64_t slot = hash_instr(instr) % slot_count;
    while (table[slot] && !computes_same(table[slot], instr))
        slot = (slot + 1) % slot_count;
    // In preorder, what does not dominate this instruction dominates no later one.
    if (!table[slot] || !ir_dominates(table[slot]->block, instr->block)) {
        table[slot] = instr;
        return;
    }
    table[slot]->flags &= instr->flags;
    ir_replace(instr->dst[0], table[slot]->dst[0]);
    ir_remove(instr);
}

void pass_share_values(IrFunction *function) {
    ir_analyze_cfg(function);
    uint64_t slot_count = 2 * (uint64_t)function->value_count + 1;
    IrInstr **table = ARENA_NEW(&function->scratch, IrInstr *, slot_count);
    IrBlockList preorder = ir_dominator_preorder(function);
    LIST_EACH (block, preorder) {
        EACH_INSTR (instr, *block) {
            ir_resolve_sources(instr);
            if (ir_is_pure(instr))
                share(table, slot_count, instr);
        }
    }
    ir_resolve_all(function);
}
