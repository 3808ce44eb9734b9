// A block's phis become one parallel move on each edge that leads to it.
#include <assert.h>

#include "frontend/ir/cfg.h"
#include "frontend/regalloc/parallel_move.h"
#include "frontend/regalloc/regalloc.h"

enum { MAX_EARLY_MOVES = 16 };

static void collect_moves(ParallelMove *moves, const IrBlock *block, uint32_t pred_index) {
    moves->pending.count = 0;
    EACH_PHI (phi, block)
        parallel_move_add(moves, phi->dst[0], phi->src[pred_index]);
}

// Moves that harm nothing on the branch's other edge go before the branch, which saves a block and a jump.
static bool resolve_before_branch(ParallelMove *moves, IrBlock *from, uint32_t succ_index) {
    IrBlock *to = from->succs[succ_index], *other = from->succs[!succ_index];
    uint32_t pred_index = ir_pred_index(to, from);
    collect_moves(moves, to, pred_index);
    bool harms = !moves->pending.count || moves->pending.count > MAX_EARLY_MOVES ||
                 parallel_move_overwrites(moves, from->last->src[0]);
    LIST_EACH (value, other->live_in)
        harms = harms || parallel_move_overwrites(moves, *value);
    EACH_PHI (phi, other)
        harms = harms || parallel_move_overwrites(moves, phi->src[ir_pred_index(other, from)]);
    if (harms)
        return false;
    parallel_move_insert(moves, from->last, 0);
    EACH_PHI (phi, to)
        phi->src[pred_index] = phi->dst[0];
    return true;
}

static void resolve_edge(ParallelMove *moves, IrBlock *block, uint32_t pred_index) {
    collect_moves(moves, block, pred_index);
    if (!moves->pending.count)
        return;
    IrBlock *pred = block->preds.items[pred_index];
    if (ir_ends_in(pred, OP_BRANCH)) { // at a call, all that the other edge needs is saved
        uint32_t live_registers = pred->last->live_registers;
        pred = ir_split_edge(moves->function, pred, pred->succs[1] == block);
        pred->last->live_registers = live_registers;
    }
    parallel_move_insert(moves, pred->last, 0);
}

void regalloc_resolve_phis(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT]) {
    assert(function->knows & IR_KNOWS_REGISTERS);
    ParallelMove moves = parallel_move_create(function, file_sizes, file_sizes);
    EACH_BLOCK (block, function) {
        if (!function->target.optimize || !ir_ends_in(block, OP_BRANCH))
            continue;
        // An edge that goes back is taken most often.
        uint32_t first = block->succs[1]->index <= block->index;
        if (!resolve_before_branch(&moves, block, first) && block->succs[first]->index > block->index)
            resolve_before_branch(&moves, block, !first);
    }
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        for (uint32_t pred = 0; pred < block->preds.count; pred++)
            resolve_edge(&moves, block, pred);
        EACH_PHI (phi, block)
            ir_remove(phi);
    }
    ir_order_blocks(function);
}
