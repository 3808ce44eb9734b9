// Divergence analysis. A value is uniform when all lanes that compute it together get the same bits. Every
// value starts as uniform, and divergence spreads from the lanes' ids until nothing changes. It spreads in
// three ways:
//
// Through operands, to the instructions that read a divergent value. Through a divergent branch, to the phis
// where its two sides meet, since lanes bring different values there even if each side's is uniform. And out
// of a loop with a divergent exit, since lanes leave it in different iterations. For the last two, the blocks
// between the branch and its reconvergence point are marked with the sides that reach them.
#include <assert.h>

#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

enum { FIRST_SIDE = 1, SECOND_SIDE = 2, BOTH_SIDES = 3, ON_CYCLE = 4 };

typedef LIST(IrInstr *) InstrList;

// The edges that leave the blocks which a block dominates: their number, and sums over their targets'
// indices, which tell whether all have one target.
typedef struct {
    uint64_t count, sum, sum_of_squares;
} WaysOut;

typedef struct {
    IrFunction *function;
    InstrList *users;    // by value
    IrValueList pending; // divergent values whose users have yet to be visited
    WaysOut *ways_out;   // by block
    uint8_t *marks;      // by block, for the branch in hand
    IrBlockList region;  // the marked blocks
    IrBlockList stack;   // empty between walks
    bool *is_split;      // by block: its branch is known to diverge
} Analysis;

static bool has_divergent_source(const IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (instr->src[i] && instr->src[i]->is_divergent)
            return true;
    }
    return false;
}

static bool differs_by_lane(const IrInstr *instr) {
    if (instr->flags & ISA_SYNC && instr->op != OP_SHUFFLE)
        return instr->src[instr->src_count - 1]->is_divergent;
    switch (instr->op) {
    case OP_SPECIAL: return instr->special < ISA_SPECIAL_GROUP_X;
    case OP_BALLOT: return false;
    case OP_SHUFFLE: return instr->src[1]->is_divergent;
    case OP_REDUCE: return !ir_equals(instr->src[2], ISA_MAX_LANES);
    case OP_CLOCK:
    case OP_FRAME:
    case OP_MALLOC:
    case OP_SCAN:
    case OP_MMA:
    case OP_MATRIX_MOVE:
    case OP_ATOMIC: return true;
    case OP_LOAD:
    case OP_STORE:
        return instr->access.space == ISA_PRIVATE || instr->access.space == ISA_GENERIC ||
               has_divergent_source(instr);
    default: return has_divergent_source(instr);
    }
}

static void make_divergent(Analysis *analysis, IrValue *value) {
    if (!value->is_divergent)
        LIST_PUSH(&analysis->function->scratch, analysis->pending, value);
    value->is_divergent = true;
}

static void add_ways(WaysOut *total, WaysOut ways, uint64_t times) {
    total->count += ways.count * times;
    total->sum += ways.sum * times;
    total->sum_of_squares += ways.sum_of_squares * times;
}

// An edge leaves every subtree from its source up to, but not including, its target's dominator.
static WaysOut *find_ways_out(IrFunction *function) {
    WaysOut *ways_out = ARENA_NEW(&function->scratch, WaysOut, function->blocks.count);
    for (uint32_t index = function->blocks.count - 1; index; index--) {
        const IrBlock *block = function->blocks.items[index];
        WaysOut edge = {1, index, (uint64_t)index * index};
        LIST_EACH (pred, block->preds)
            add_ways(&ways_out[(*pred)->index], edge, 1);
        add_ways(&ways_out[block->dominator->index], edge, -(uint64_t)block->preds.count);
    }
    for (uint32_t index = function->blocks.count - 1; index; index--)
        add_ways(&ways_out[function->blocks.items[index]->dominator->index], ways_out[index], 1);
    return ways_out;
}

// Whether a side has blocks of its own that lead only to the meeting place. No lanes can mix there, and to
// walk them for each test of a large switch would take quadratic time.
static bool is_apart(const Analysis *analysis, const IrBlock *side, const IrBlock *meeting) {
    WaysOut ways = analysis->ways_out[side->index];
    return meeting && side->preds.count == 1 && !ir_dominates(side, meeting) &&
           ways.sum == ways.count * meeting->index && ways.sum_of_squares == ways.sum * meeting->index;
}

// Marks the blocks that one side reaches before the reconvergence point. Returns how many edges lead there
// from blocks that the other side had not marked.
static uint64_t mark_side(Analysis *analysis, const IrBlock *branch, uint32_t side) {
    Arena *scratch = &analysis->function->scratch;
    IrBlockList *pending = &analysis->stack;
    uint64_t arrivals = 0;
    LIST_PUSH(scratch, *pending, branch->succs[side]);
    while (pending->count) {
        IrBlock *block = LIST_POP(*pending);
        uint8_t *mark = &analysis->marks[block->index];
        if (block == branch->reconverge || *mark & 1U << side)
            continue;
        if (!*mark)
            LIST_PUSH(scratch, analysis->region, block);
        for (uint32_t i = 0; i < block->succ_count; i++) {
            arrivals += !*mark && block != branch && block->succs[i] == branch->reconverge;
            LIST_PUSH(scratch, *pending, block->succs[i]);
        }
        *mark |= 1U << side;
    }
    return arrivals;
}

// Returns the number of edges by which the branch's lanes reach their meeting place.
static uint64_t mark_sides(Analysis *analysis, const IrBlock *branch) {
    uint32_t first = is_apart(analysis, branch->succs[0], branch->reconverge);
    const IrBlock *second = branch->succs[!first];
    uint64_t arrivals = branch->succs[0] == branch->reconverge || branch->succs[1] == branch->reconverge;
    arrivals += is_apart(analysis, branch->succs[first], branch->reconverge)
                    ? analysis->ways_out[branch->succs[first]->index].count
                    : mark_side(analysis, branch, first);
    bool is_on_cycle = analysis->marks[branch->index];
    return arrivals + (!is_on_cycle && is_apart(analysis, second, branch->reconverge)
                           ? analysis->ways_out[second->index].count
                           : mark_side(analysis, branch, !first));
}

static void mark_cycle(Analysis *analysis, IrBlock *branch) {
    LIST_PUSH(&analysis->function->scratch, analysis->stack, branch);
    while (analysis->stack.count) {
        const IrBlock *block = LIST_POP(analysis->stack);
        uint8_t *mark = &analysis->marks[block->index];
        if (!*mark || *mark & ON_CYCLE)
            continue;
        *mark |= ON_CYCLE;
        LIST_EACH (pred, block->preds)
            LIST_PUSH(&analysis->function->scratch, analysis->stack, *pred);
    }
}

// Lanes leave a divergent loop in different iterations, so what they carry out of it differs.
static bool leaves_cycle(const Analysis *analysis, const IrValue *value) {
    LIST_EACH (user, analysis->users[value->id]) {
        if (!(analysis->marks[(*user)->block->index] & ON_CYCLE))
            return true;
    }
    return false;
}

static void spread_from_branch(Analysis *analysis, IrBlock *branch) {
    analysis->region.count = 0;
    bool is_next = branch->succs[0] == branch->reconverge || branch->succs[1] == branch->reconverge;
    uint64_t arrivals = mark_sides(analysis, branch);
    mark_cycle(analysis, branch);
    LIST_EACH (block, analysis->region) {
        uint8_t mark = analysis->marks[(*block)->index];
        EACH_INSTR (instr, *block) {
            for (uint32_t i = 0; i < instr->dst_count; i++) {
                bool mixes = instr->op == OP_PHI && (mark & BOTH_SIDES) == BOTH_SIDES;
                if (mixes || (mark & ON_CYCLE && leaves_cycle(analysis, instr->dst[i])))
                    make_divergent(analysis, instr->dst[i]);
            }
        }
    }
    // With one side gone for good, as after an early return, no lanes mix at the meeting place.
    if (branch->reconverge) {
        EACH_PHI (phi, branch->reconverge) {
            if (arrivals > 1)
                make_divergent(analysis, phi->dst[0]);
        }
        if (is_next && arrivals == 1 && !analysis->marks[branch->index])
            branch->reconverge = NULL;
    }
    LIST_EACH (block, analysis->region)
        analysis->marks[(*block)->index] = 0;
}

static void visit(Analysis *analysis, IrInstr *instr) {
    if ((instr->op == OP_PHI && instr->dst[0]->is_divergent) || !differs_by_lane(instr))
        return;
    for (uint32_t i = 0; i < instr->dst_count; i++)
        make_divergent(analysis, instr->dst[i]);
    if (instr->op == OP_BRANCH && !analysis->is_split[instr->block->index]) {
        analysis->is_split[instr->block->index] = true;
        spread_from_branch(analysis, instr->block);
    }
}

static void note_uses(Analysis *analysis, IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (ir_is_result(instr->src[i]))
            LIST_PUSH(&analysis->function->scratch, analysis->users[instr->src[i]->id], instr);
    }
}

void pass_find_uniforms(IrFunction *function) {
    assert(function->knows & IR_KNOWS_RECONVERGENCE);
    Analysis analysis = {.function = function,
                         .users = ARENA_NEW(&function->scratch, InstrList, function->value_count),
                         .ways_out = find_ways_out(function),
                         .marks = ARENA_NEW(&function->scratch, uint8_t, function->blocks.count),
                         .is_split = ARENA_NEW(&function->scratch, bool, function->blocks.count)};
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            note_uses(&analysis, instr);
    }
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            visit(&analysis, instr);
    }
    while (analysis.pending.count) {
        const IrValue *value = LIST_POP(analysis.pending);
        LIST_EACH (user, analysis.users[value->id])
            visit(&analysis, *user);
    }
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (!differs_by_lane(instr) && !(instr->dst_count && instr->dst[0]->is_divergent))
                instr->flags |= ISA_UNIFORM;
        }
        if (!analysis.is_split[block->index])
            block->reconverge = block->rejoin = NULL;
    }
    function->knows |= IR_KNOWS_UNIFORMS;
}
