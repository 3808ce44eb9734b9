// Flags the comparisons on which it depends whether a loop goes round again. The executor follows their
// operands to tell a long loop from an endless one (sim/exec/counting.c).
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

typedef struct {
    IrFunction *function;
    bool *has_exit; // by a loop's header
    bool *is_seen;  // by value
    IrValueList pending;
} Search;

static void follow(Search *search, IrValue *value, const IrBlock *loop) {
    if (!ir_is_result(value) || search->is_seen[value->id] || !ir_in_loop(value->def->block, loop))
        return;
    search->is_seen[value->id] = true;
    LIST_PUSH(&search->function->scratch, search->pending, value);
}

static void follow_condition(Search *search, const IrBlock *block, const IrBlock *loop) {
    if (ir_ends_in(block, OP_BRANCH))
        follow(search, block->last->src[0], loop);
}

// The instructions through which a comparison's outcome can reach a branch, as in `i < n && !found`.
static bool passes_outcomes_on(IsaOp op) {
    switch (op) {
    case OP_PHI:
    case OP_SELECT32:
    case OP_AND32:
    case OP_OR32:
    case OP_XOR32:
    case OP_EQ32:
    case OP_NE32:
    case OP_EQ64:
    case OP_NE64:
    case OP_BALLOT: return true;
    default: return false;
    }
}

static void mark_tests_of_exit(Search *search, const IrBlock *block) {
    follow_condition(search, block, block->loop);
    while (search->pending.count) {
        IrInstr *instr = LIST_POP(search->pending)->def;
        if (isa_ops[instr->op].result == ISA_PRED && instr->src[0]->width != IR_BOOL)
            instr->flags |= ISA_LOOP_TEST;
        for (uint32_t i = 0; passes_outcomes_on(instr->op) && i < instr->src_count; i++)
            follow(search, instr->src[i], block->loop);
        if (instr->op != OP_PHI || instr->block == block->loop)
            continue;
        follow_condition(search, instr->block->dominator, block->loop);
        LIST_EACH (pred, instr->block->preds)
            follow_condition(search, *pred, block->loop);
    }
}

static bool leaves(const IrBlock *block, const IrBlock *loop) {
    return ir_ends_in(block, OP_BRANCH) &&
           !(ir_in_loop(block->succs[0], loop) && ir_in_loop(block->succs[1], loop));
}

void pass_mark_loop_tests(IrFunction *function) {
    ir_analyze_cfg(function);
    Search search = {.function = function,
                     .has_exit = ARENA_NEW(&function->scratch, bool, function->blocks.count),
                     .is_seen = ARENA_NEW(&function->scratch, bool, function->value_count)};
    EACH_BLOCK (block, function) {
        for (const IrBlock *loop = block->loop; loop && leaves(block, loop); loop = loop->outer_loop)
            search.has_exit[loop->index] = true;
    }
    // Nothing that happens within a loop that has no exit is progress.
    EACH_BLOCK (block, function) {
        const IrBlock *endless = block->loop;
        while (endless && search.has_exit[endless->index])
            endless = endless->outer_loop;
        if (block->loop && !endless && leaves(block, block->loop))
            mark_tests_of_exit(&search, block);
    }
}
