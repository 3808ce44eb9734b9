// Cleans up the control-flow graph. Inlining and the other passes leave constant branches, chains of blocks
// and empty blocks behind, and later passes recognise their patterns only without them.
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

static void fold_branch(IrBlock *block) {
    if (!ir_ends_in(block, OP_BRANCH))
        return;
    IrValue *condition = ir_resolve(block->last->src[0]);
    const IrInstr *negation = ir_made_by(condition, OP_XOR32);
    if (ir_is_constant(condition)) {
        ir_keep_one_edge(block, !condition->bits);
    } else if (negation && ir_equals(negation->src[1], 1)) {
        ir_swap_succs(block);
        block->last->src[0] = negation->src[0];
    }
}

static void remove_single_phis(IrBlock *block) {
    EACH_PHI (phi, block) {
        ir_replace(phi->dst[0], ir_resolve(phi->src[0]));
        ir_remove(phi);
    }
}

static void absorb_successor(IrBlock *block) {
    IrBlock *next = block->succs[0];
    ir_remove(block->last);
    EACH_INSTR (instr, next) {
        ir_remove(instr);
        ir_insert(block, NULL, instr);
    }
    block->succ_count = next->succ_count;
    for (uint32_t i = 0; i < next->succ_count; i++)
        ir_link(block, i, next->succs[i], next->pred_indices[i]);
    next->succ_count = next->preds.count = 0;
}

// Only where the target has no phis, so that no operands need to be added. A block where several paths meet
// stays: lanes reconverge there.
static void skip_if_empty(IrBlock *block) {
    if (block->succ_count != 1 || block->first != block->last || block->preds.count != 1)
        return;
    IrBlock *pred = block->preds.items[0], *next = block->succs[0];
    if (next->first->op == OP_PHI || !ir_ends_in(pred, OP_BRANCH))
        return;
    uint32_t edge = pred->succs[1] == block;
    if (pred->succs[!edge] == next) {
        ir_keep_one_edge(pred, !edge);
        return;
    }
    ir_link(pred, edge, next, block->pred_indices[0]);
    block->succ_count = block->preds.count = 0;
}

void pass_tidy_blocks(IrFunction *function) {
    EACH_BLOCK (block, function)
        fold_branch(block);
    ir_order_blocks(function);
    EACH_BLOCK (block, function) {
        if (block->preds.count == 1)
            remove_single_phis(block);
    }
    EACH_BLOCK (block, function) {
        while (block->succ_count == 1 && block->succs[0]->preds.count == 1)
            absorb_successor(block);
    }
    // As written, even an empty `if` keeps its branch: its condition may be uninitialised.
    if (function->target.optimize) {
        EACH_BLOCK (block, function)
            skip_if_empty(block);
    }
    ir_order_blocks(function);
    ir_resolve_all(function);
}
