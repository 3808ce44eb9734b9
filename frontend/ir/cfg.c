#include "frontend/ir/cfg.h"

#include <assert.h>
#include <stdlib.h>

void ir_link(IrBlock *from, uint32_t succ_index, IrBlock *to, uint32_t pred_index) {
    from->succs[succ_index] = to;
    from->pred_indices[succ_index] = pred_index;
    to->preds.items[pred_index] = from;
}

void ir_add_edge(IrFunction *function, IrBlock *from, IrBlock *to) {
    assert(from->succ_count < 2 && to != function->blocks.items[0]);
    LIST_PUSH(&function->arena, to->preds, from);
    ir_link(from, from->succ_count++, to, to->preds.count - 1);
}

void ir_swap_succs(IrBlock *block) {
    IrBlock *first = block->succs[0];
    uint32_t first_index = block->pred_indices[0];
    ir_link(block, 0, block->succs[1], block->pred_indices[1]);
    ir_link(block, 1, first, first_index);
}

// Also drops the edge's phi operands.
static void remove_edge(IrBlock *from, uint32_t succ_index) {
    IrBlock *to = from->succs[succ_index], *moved = LIST_POP(to->preds);
    uint32_t index = from->pred_indices[succ_index];
    ir_link(moved, moved->succs[0] != to, to, index);
    EACH_PHI (phi, to)
        phi->src[index] = phi->src[--phi->src_count];
    if (succ_index < --from->succ_count)
        ir_link(from, 0, from->succs[1], from->pred_indices[1]);
}

void ir_keep_one_edge(IrBlock *block, uint32_t kept) {
    remove_edge(block, !kept);
    block->last->op = OP_JUMP;
    block->last->src_count = 0;
}

IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, uint32_t succ_index) {
    IrBlock *to = from->succs[succ_index], *middle = ir_add_block(function);
    IrInstr *jump = ir_new_instr(function, OP_JUMP, 0);
    jump->location = from->last->location;
    ir_insert(middle, NULL, jump);
    middle->source_rank = to->source_rank;
    ir_link(middle, middle->succ_count++, to, from->pred_indices[succ_index]);
    LIST_PUSH(&function->arena, middle->preds, from);
    ir_link(from, succ_index, middle, 0);
    return middle;
}

Graph ir_graph(IrFunction *function, uint32_t extra_nodes) {
    Graph graph = graph_create(&function->scratch, function->blocks.count + extra_nodes);
    EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < block->succ_count; i++)
            graph_add_edge(&graph, block->index, block->succs[i]->index);
    }
    return graph;
}

static int by_source_rank(const void *left, const void *right) {
    const IrBlock *a = *(IrBlock *const *)left, *b = *(IrBlock *const *)right;
    if (a->source_rank != b->source_rank)
        return a->source_rank < b->source_rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void number_blocks(IrFunction *function) {
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->index = i;
}

void ir_order_blocks(IrFunction *function) {
    IrBlockList *blocks = &function->blocks;
    uint32_t sorted = 2;
    while (sorted < blocks->count && by_source_rank(&blocks->items[sorted - 1], &blocks->items[sorted]) < 0)
        sorted++;
    if (sorted < blocks->count)
        qsort(blocks->items + 1, blocks->count - 1, sizeof(IrBlock *), by_source_rank);
    number_blocks(function);
    Graph graph = ir_graph(function, 0);
    NodeList order = graph_order(&graph, 0);
    IrBlock **unplaced = arena_copy(&function->scratch, blocks->items, blocks->count, sizeof(IrBlock *));
    for (uint32_t i = 0; i < order.count; i++) {
        blocks->items[i] = unplaced[order.items[i]];
        unplaced[order.items[i]] = NULL;
    }
    for (uint32_t i = 0; i < blocks->count; i++) {
        while (unplaced[i] && unplaced[i]->succ_count)
            remove_edge(unplaced[i], 0);
    }
    blocks->count = order.count;
    number_blocks(function);
}

// Numbers the dominator tree so that a subtree is a range. A block's dominator always comes before it.
static void number_dominator_tree(IrFunction *function) {
    uint32_t *subtree_size = ARENA_NEW(&function->scratch, uint32_t, function->blocks.count);
    for (uint32_t i = function->blocks.count; i--;) {
        subtree_size[i]++;
        if (i)
            subtree_size[function->blocks.items[i]->dominator->index] += subtree_size[i];
    }
    function->blocks.items[0]->tree_entry = 0;
    EACH_BLOCK (block, function) {
        uint32_t next = block->tree_entry + 1;
        block->tree_exit = block->tree_entry + subtree_size[block->index];
        LIST_EACH (child, block->dominated) {
            (*child)->tree_entry = next;
            next += subtree_size[(*child)->index];
        }
    }
}

// Walks back from the latches. Inner loops are already claimed, and are stepped over through their headers.
static void claim_loop(IrFunction *function, IrBlock *header) {
    IrBlockList pending = {0};
    LIST_EACH (pred, header->preds) {
        if (ir_dominates(header, *pred) && !ir_is_call_edge(*pred, header))
            LIST_PUSH(&function->scratch, pending, *pred);
    }
    if (pending.count)
        header->loop = header;
    while (pending.count) {
        IrBlock *block = LIST_POP(pending);
        if (block->loop) {
            for (block = block->loop; block->outer_loop;)
                block = block->outer_loop;
            if (block == header)
                continue;
            block->outer_loop = header;
        } else {
            block->loop = header;
        }
        LIST_EACH (pred, block->preds)
            LIST_PUSH(&function->scratch, pending, *pred);
    }
}

void ir_analyze_cfg(IrFunction *function) {
    ir_order_blocks(function);
    Graph graph = ir_graph(function, 0);
    const uint32_t *dominators = graph_dominators(&graph, 0);
    EACH_BLOCK (block, function) {
        block->dominated.count = 0;
        block->loop = block->outer_loop = NULL;
        block->dominator = block->index ? function->blocks.items[dominators[block->index]] : NULL;
        if (block->dominator)
            LIST_PUSH(&function->arena, block->dominator->dominated, block);
    }
    number_dominator_tree(function);
    for (uint32_t i = function->blocks.count; i--;)
        claim_loop(function, function->blocks.items[i]);
    EACH_BLOCK (block, function) {
        const IrBlock *around = block->loop == block ? block->outer_loop : block->loop;
        block->loop_depth = (around ? around->loop_depth : 0) + (block->loop == block);
        if (block->loop_depth > FRONTEND_MAX_LOOP_DEPTH)
            FAIL(function->failure, "%s: the kernel's loops are nested deeper than the limit of %d",
                 function->files.items[0], FRONTEND_MAX_LOOP_DEPTH);
    }
}

IrBlockList ir_dominator_preorder(IrFunction *function) {
    uint32_t count = function->blocks.count;
    IrBlockList preorder = {ARENA_NEW(&function->scratch, IrBlock *, count), count, count};
    EACH_BLOCK (block, function)
        preorder.items[block->tree_entry] = block;
    return preorder;
}

bool ir_in_loop(const IrBlock *block, const IrBlock *header) {
    const IrBlock *loop = block->loop;
    while (loop && loop != header)
        loop = loop->outer_loop;
    return loop != NULL;
}
