// Lanes that split at a branch meet again at its immediate post-dominator.
//
// Lanes that leave the kernel need no meeting place, so early returns are cut from the graph first. Otherwise
// one `return` that never happens would keep a warp split until the end, across its shuffles. The same
// goes for a failed assertion. Each routine is a graph of its own, which ends at its return.
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

static bool only_exits(const IrBlock *block) {
    if (block->first != block->last)
        return block->first->op == OP_TRAP;
    return ir_ends_in(block, OP_EXIT) || (block->succ_count == 1 && block->succs[0]->first->op == OP_EXIT);
}

static uint32_t first_own_edge(const IrBlock *block) {
    return ir_ends_in(block, OP_CALL) ? IR_PAST_CALL : 0;
}

// With one more node after the blocks.
static Graph graph_without_calls(IrFunction *function) {
    Graph graph = graph_create(&function->scratch, function->blocks.count + 1);
    EACH_BLOCK (block, function) {
        for (uint32_t i = first_own_edge(block); i < block->succ_count; i++)
            graph_add_edge(&graph, block->index, block->succs[i]->index);
    }
    return graph;
}

// What lies beyond a call or a return may do so.
static bool works_across_lanes(const IrBlock *block) {
    EACH_INSTR (instr, block) {
        if (isa_has(instr->op, ISA_CROSS_LANE) || instr->op == OP_CALL || instr->op == OP_RETURN)
            return true;
    }
    return false;
}

static bool *nodes_that_reach(const Graph *graph, uint32_t goal) {
    Graph reversed = graph_reversed(graph);
    NodeList found = graph_order(&reversed, goal);
    bool *reaches = ARENA_NEW(graph->arena, bool, graph->node_count);
    LIST_EACH (node, found)
        reaches[*node] = true;
    return reaches;
}

// Rates each edge as an early return: 2 if it leads straight to the exit, 1 if it leads away from all
// operations across lanes while the branch's other edge does not, and 0 otherwise.
static unsigned *rate_early_returns(IrFunction *function) {
    uint32_t goal = function->blocks.count;
    Graph graph = graph_without_calls(function);
    EACH_BLOCK (block, function) {
        if (works_across_lanes(block))
            graph_add_edge(&graph, block->index, goal);
    }
    const bool *cooperates = nodes_that_reach(&graph, goal);
    unsigned *rating = ARENA_NEW(&function->scratch, unsigned, 2 * (size_t)goal);
    EACH_BLOCK (block, function) {
        for (uint32_t i = 0; ir_ends_in(block, OP_BRANCH) && i < 2; i++) {
            const IrBlock *to = block->succs[i], *other = block->succs[!i];
            rating[2 * block->index + i] =
                only_exits(to) ? 2 : !cooperates[to->index] && cooperates[other->index];
        }
    }
    return rating;
}

static void find_post_dominators(IrFunction *function, const Graph *graph, bool only_where_missing) {
    uint32_t exit = function->blocks.count;
    Graph reversed = graph_reversed(graph);
    const uint32_t *post_dominators = graph_dominators(&reversed, exit);
    EACH_BLOCK (block, function) {
        uint32_t node = post_dominators[block->index];
        if (only_where_missing && block->reconverge)
            continue;
        bool meets = ir_ends_in(block, OP_BRANCH) && node < exit && !only_exits(function->blocks.items[node]);
        block->reconverge = meets ? function->blocks.items[node] : NULL;
    }
}

static void connect_exits(IrFunction *function, Graph *graph) {
    EACH_BLOCK (block, function) {
        if (!block->succ_count)
            graph_add_edge(graph, block->index, function->blocks.count);
    }
}

// Edges are added in the order of their ratings, and only to blocks that cannot reach the exit yet. So an
// early return stays cut unless it is a loop's only way out. An endless loop gets edges to the exit from its
// latches.
static Graph graph_without_early_returns(IrFunction *function) {
    uint32_t exit = function->blocks.count;
    const unsigned *rating = rate_early_returns(function);
    Graph graph = graph_create(&function->scratch, exit + 1);
    connect_exits(function, &graph);
    for (unsigned level = 0; level <= 3; level++) {
        const bool *ends = nodes_that_reach(&graph, exit);
        EACH_BLOCK (block, function) {
            for (uint32_t i = first_own_edge(block); i < block->succ_count && !ends[block->index]; i++) {
                if (rating[2 * block->index + i] == level)
                    graph_add_edge(&graph, block->index, block->succs[i]->index);
                else if (level == 3 && block->succs[i]->index <= block->index)
                    graph_add_edge(&graph, block->index, exit);
            }
        }
    }
    return graph;
}

// The innermost loop that both sides of the branch stay in, if the lanes would otherwise meet only after it.
static IrBlock *loop_to_rejoin_in(const IrBlock *block) {
    IrBlock *loop = ir_ends_in(block, OP_BRANCH) ? block->loop : NULL;
    while (loop && !(ir_in_loop(block->succs[0], loop) && ir_in_loop(block->succs[1], loop)))
        loop = loop->outer_loop;
    return loop && !(block->reconverge && ir_in_loop(block->reconverge, loop)) ? loop : NULL;
}

// Post-dominators over one iteration, ignoring the ways out of the loop. A block's node is its place in the
// loop's list, which `node_of` has room for; the node past the last is the next iteration.
static void find_rejoins_in(IrFunction *function, IrBlockList members, uint32_t *node_of) {
    IrBlock *header = members.items[0];
    Graph reversed = graph_create(&function->scratch, members.count + 1);
    for (uint32_t node = 0; node < members.count; node++)
        node_of[members.items[node]->index] = node;
    for (uint32_t node = 0; node < members.count; node++) {
        for (uint32_t i = 0; i < members.items[node]->succ_count; i++) {
            const IrBlock *succ = members.items[node]->succs[i];
            if (ir_in_loop(succ, header))
                graph_add_edge(&reversed, succ == header ? members.count : node_of[succ->index], node);
        }
    }
    const uint32_t *post_dominators = graph_dominators(&reversed, members.count);
    for (uint32_t node = 0; node < members.count; node++) {
        uint32_t meeting = post_dominators[node];
        if (loop_to_rejoin_in(members.items[node]) == header)
            members.items[node]->rejoin = meeting < members.count ? members.items[meeting] : header;
    }
}

// A `break` on one side puts a branch's post-dominator after the loop. Lanes that stay need not wait so long.
static void find_rejoins(IrFunction *function) {
    bool *has_rejoins = ARENA_NEW(&function->scratch, bool, function->blocks.count);
    IrBlockList *members = ARENA_NEW(&function->scratch, IrBlockList, function->blocks.count);
    uint32_t *node_of = ARENA_NEW(&function->scratch, uint32_t, function->blocks.count);
    EACH_BLOCK (block, function) {
        const IrBlock *loop = loop_to_rejoin_in(block);
        if (loop)
            has_rejoins[loop->index] = true;
    }
    EACH_BLOCK (block, function) {
        for (const IrBlock *loop = block->loop; loop; loop = loop->outer_loop) {
            if (has_rejoins[loop->index])
                LIST_PUSH(&function->scratch, members[loop->index], block);
        }
    }
    EACH_BLOCK (header, function) {
        if (has_rejoins[header->index])
            find_rejoins_in(function, members[header->index], node_of);
    }
}

void pass_find_reconvergence(IrFunction *function) {
    ir_analyze_cfg(function);
    Graph whole = graph_without_calls(function);
    connect_exits(function, &whole);
    find_post_dominators(function, &whole, false);
    Graph pruned = graph_without_early_returns(function);
    find_post_dominators(function, &pruned, true);
    find_rejoins(function);
    function->knows |= IR_KNOWS_RECONVERGENCE;
}
