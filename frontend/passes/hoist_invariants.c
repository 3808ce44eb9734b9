// Loop-invariant code motion. Pure arithmetic whose operands all come from outside a loop moves to the block
// before it, and on through outer loops as far as it can. Every such instruction is defined for all inputs,
// so it may run even where the loop would have skipped it. Loads never move.
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

static bool is_invariant(const IrInstr *instr, const IrBlock *header) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (ir_is_result(instr->src[i]) && ir_in_loop(instr->src[i]->def->block, header))
            return false;
    }
    return true;
}

// Gives a loop that is entered straight from a branch a block of its own to hoist into.
static void add_preheaders(IrFunction *function) {
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *header = function->blocks.items[i], *entry = header->dominator;
        for (uint32_t edge = 0; header->loop == header && entry->succ_count == 2 && edge < 2; edge++) {
            if (entry->succs[edge] == header)
                ir_split_edge(function, entry, edge);
        }
    }
}

void pass_hoist_invariants(IrFunction *function) {
    ir_analyze_cfg(function);
    add_preheaders(function);
    ir_analyze_cfg(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (!ir_is_pure(instr))
                continue;
            for (const IrBlock *loop = block->loop; loop && is_invariant(instr, loop);
                 loop = loop->outer_loop) {
                if (loop->dominator->loop != loop->outer_loop)
                    break;
                ir_remove(instr);
                ir_insert(loop->dominator, loop->dominator->last, instr);
            }
        }
    }
}
