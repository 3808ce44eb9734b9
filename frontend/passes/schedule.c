// List scheduling within each block. A warp issues in order and waits at the first use of a load, so loads
// and other long chains should start early.
//
// Each instruction has a height: the cycles from its issue to the end of the longest chain that depends on
// it. A model clock then runs, and each step issues the instruction that can start soonest, and of those the
// highest. The original order is the fallback, and needs the fewest registers. An instruction that moves
// ahead of it keeps its result live for longer, so it may do so only if the budget of registers holds at
// every point that it passes.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/liveness.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

// Latencies only rank the choices, so orders of magnitude will do for any GPU.
enum { FAR_CYCLES = 200, NEAR_CYCLES = 24, ARITHMETIC_CYCLES = 4 };

typedef struct {
    IrInstr *instr;
    LIST(uint32_t) followers; // must come later for another reason than an operand
    uint32_t leaders_left;
    uint32_t height;  // cycles from its issue to the end of the block's longest chain
    int32_t pressure; // after it, were all that remain issued in order
} Node;

typedef struct {
    IrFunction *function;
    LiveSet live;
    uint32_t *uses_left; // by value: in the block in hand, and one more if it is live after it
    uint32_t *ready_at;  // by value; UINT32_MAX until its instruction is issued
    uint32_t *heights;   // by value: the greatest of its users'
    Node *nodes;
    uint32_t count, now, window;
    int32_t budget;
} Scheduler;

static uint32_t latency(const IrInstr *instr) {
    if (instr->flags & ISA_FOLDED || (instr->flags & ISA_DEFERRED && instr->op == OP_LOAD))
        return 0;
    if ((ir_has_address(instr) || instr->op == OP_TEXTURE) && instr->dst_count)
        return instr->access.space == ISA_LOCAL || instr->access.space == ISA_CONSTANT ? NEAR_CYCLES
                                                                                       : FAR_CYCLES;
    IsaClass class = isa_ops[instr->op].cost_class;
    bool is_slow = ir_weight(instr) > 1 || class == ISA_CLASS_SPECIAL || class == ISA_CLASS_FLOAT_NATIVE ||
                   class == ISA_CLASS_CONVERT || class == ISA_CLASS_SHUFFLE || class == ISA_CLASS_MATRIX;
    return is_slow ? NEAR_CYCLES : ARITHMETIC_CYCLES;
}

static int32_t vector_words(const IrValue *value) {
    return ir_is_result(value) && value->file == ISA_FILE_VECTOR ? (int32_t)ir_words(value) : 0;
}

// Makes a node of each instruction between the phis and the last, and returns the block's greatest pressure.
static int32_t survey(Scheduler *scheduler, const IrBlock *block) {
    scheduler->count = 0;
    for (const IrInstr *instr = ir_after_phis(block); instr != block->last; instr = instr->next)
        scheduler->count++;
    scheduler->nodes = ARENA_NEW(&scheduler->function->scratch, Node, scheduler->count);
    live_set_reset(&scheduler->live, &block->live_out);
    int32_t greatest = 0;
    IrInstr *instr = block->last->prev;
    for (uint32_t at = scheduler->count; at--; instr = instr->prev) {
        scheduler->nodes[at] =
            (Node){.instr = instr, .pressure = (int32_t)scheduler->live.words[ISA_FILE_VECTOR]};
        greatest = MAX(greatest, scheduler->nodes[at].pressure);
        for (uint32_t i = 0; i < instr->dst_count; i++)
            live_set_remove(&scheduler->live, instr->dst[i]);
        for (uint32_t i = 0; i < instr->src_count; i++)
            live_set_add(&scheduler->live, instr->src[i]);
    }
    return greatest;
}

// The phi of a one-block loop whose next value this instruction makes. It must stay after the last use of the
// phi's old value, or the two could not share a register and each iteration would pay for a move.
static const IrValue *replaced_by(const IrInstr *instr) {
    EACH_PHI (phi, instr->block) {
        for (uint32_t i = 0; i < phi->src_count && instr->dst_count; i++) {
            if (phi->src[i] == instr->dst[0])
                return phi->dst[0];
        }
    }
    return NULL;
}

static uint32_t times_read(const IrInstr *instr, const IrValue *value, uint32_t src_count) {
    uint32_t times = 0;
    for (uint32_t i = 0; value && i < src_count; i++)
        times += instr->src[i] == value;
    return times;
}

// Nothing passes more others than the window holds, so orders that span more need no edge.
static void link_nodes(Scheduler *scheduler) {
    for (uint32_t at = scheduler->count; at--;) {
        Node *node = &scheduler->nodes[at];
        const IrInstr *instr = node->instr;
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            node->height = MAX(node->height, scheduler->heights[instr->dst[i]->id] + latency(instr));
            scheduler->ready_at[instr->dst[i]->id] = UINT32_MAX;
        }
        for (uint32_t i = 0; i < instr->src_count; i++) {
            if (!ir_is_result(instr->src[i]))
                continue;
            scheduler->uses_left[instr->src[i]->id]++;
            scheduler->heights[instr->src[i]->id] = MAX(scheduler->heights[instr->src[i]->id], node->height);
        }
        const IrValue *replaced = replaced_by(instr);
        for (uint32_t before = at - MIN(at, scheduler->window); before < at; before++) {
            Node *leader = &scheduler->nodes[before];
            if (!ir_must_keep_order(leader->instr, instr) &&
                !times_read(leader->instr, replaced, leader->instr->src_count))
                continue;
            LIST_PUSH(&scheduler->function->scratch, leader->followers, at);
            leader->height = MAX(leader->height, node->height);
            node->leaders_left++;
        }
    }
}

static uint32_t earliest_start(const Scheduler *scheduler, const Node *node) {
    uint32_t start = node->leaders_left ? UINT32_MAX : scheduler->now;
    for (uint32_t i = 0; i < node->instr->src_count; i++) {
        const IrValue *value = node->instr->src[i];
        if (ir_is_result(value) && value->def->block == node->instr->block)
            start = MAX(start, scheduler->ready_at[value->id]);
    }
    return start;
}

// What issuing it now adds to the pressure at the points that it passes.
static int32_t growth(const Scheduler *scheduler, const IrInstr *instr) {
    int32_t words = 0;
    for (uint32_t i = 0; i < instr->dst_count; i++)
        words += vector_words(instr->dst[i]);
    for (uint32_t i = 0; i < instr->src_count; i++) {
        const IrValue *value = instr->src[i];
        // A source that is read twice frees its registers only once.
        if (vector_words(value) &&
            scheduler->uses_left[value->id] == times_read(instr, value, instr->src_count) &&
            !times_read(instr, value, i))
            words -= vector_words(value);
    }
    return words;
}

// A half of a register is picked within the instruction that uses it, so it moves up only if that can follow
// at once. The user is the next instruction that is no such pick.
static bool waits_for_user(const Scheduler *scheduler, uint32_t at, uint32_t start) {
    const IrInstr *user = scheduler->nodes[at].instr;
    if (!user->is_operand_modifier)
        return false;
    while (user->is_operand_modifier)
        user = user->next;
    for (uint32_t i = 0; i < user->src_count; i++) {
        const IrValue *value = user->src[i];
        if (ir_is_result(value) && value->def->block == user->block && !value->def->is_operand_modifier &&
            scheduler->ready_at[value->id] > start)
            return true;
    }
    return false;
}

static uint32_t choose(const Scheduler *scheduler, uint32_t front) {
    const Node *nodes = scheduler->nodes;
    uint32_t best = front, best_start = earliest_start(scheduler, &nodes[front]);
    int32_t passed = nodes[front].pressure - MIN(growth(scheduler, nodes[front].instr), 0);
    for (uint32_t at = front + 1; at < MIN(scheduler->count, front + scheduler->window); at++) {
        if (!nodes[at].instr)
            continue;
        uint32_t start = earliest_start(scheduler, &nodes[at]);
        if (start < best_start || (start == best_start && nodes[at].height > nodes[best].height)) {
            int32_t words = growth(scheduler, nodes[at].instr);
            // Only a chain that is long enough to matter earns a register.
            bool is_urgent = nodes[at].height + NEAR_CYCLES >= nodes[front].height ||
                             nodes[at].height >= FAR_CYCLES || latency(nodes[at].instr) >= NEAR_CYCLES;
            is_urgent &= !waits_for_user(scheduler, at, start);
            if (words <= 0 || (is_urgent && passed + words <= scheduler->budget)) {
                best = at;
                best_start = start;
            }
        }
        passed = MAX(passed, nodes[at].pressure);
    }
    return best;
}

static void issue(Scheduler *scheduler, uint32_t front, uint32_t at) {
    Node *node = &scheduler->nodes[at];
    IrInstr *instr = node->instr;
    int32_t words = growth(scheduler, instr);
    for (uint32_t passed = front; passed < at; passed++)
        scheduler->nodes[passed].pressure += words;
    scheduler->now = earliest_start(scheduler, node) + !(instr->flags & ISA_FOLDED);
    for (uint32_t i = 0; i < instr->dst_count; i++)
        scheduler->ready_at[instr->dst[i]->id] = scheduler->now + latency(instr);
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (ir_is_result(instr->src[i]))
            scheduler->uses_left[instr->src[i]->id]--;
    }
    LIST_EACH (follower, node->followers)
        scheduler->nodes[*follower].leaders_left--;
    ir_remove(instr);
    ir_insert(instr->block, instr->block->last, instr);
    node->instr = NULL;
}

static void schedule_block(Scheduler *scheduler, const IrBlock *block) {
    survey(scheduler, block);
    LIST_EACH (value, block->live_out)
        scheduler->uses_left[(*value)->id]++;
    link_nodes(scheduler);
    scheduler->now = 0;
    for (uint32_t front = 0; front < scheduler->count; front++) {
        while (scheduler->nodes[front].instr)
            issue(scheduler, front, choose(scheduler, front));
    }
    LIST_EACH (value, block->live_out)
        scheduler->uses_left[(*value)->id]--;
}

// A kernel may grow by a share of what it needs, and then to the end of its step. So one that only just keeps
// full occupancy gives that up, rather than wait for each load in turn.
static uint32_t register_budget(const FrontendTarget *target, uint32_t needed) {
    needed += needed * target->habits.register_growth_permille / 1000;
    return frontend_registers_at_no_cost(target, needed);
}

void pass_schedule(IrFunction *function) {
    assert(function->knows & IR_KNOWS_FILES);
    if (!function->target.cheap_registers || !function->target.habits.schedule_window)
        return;
    ir_find_liveness(function);
    Scheduler scheduler = {.function = function,
                           .window = function->target.habits.schedule_window,
                           .live = live_set_create(function),
                           .uses_left = ARENA_NEW(&function->scratch, uint32_t, function->value_count),
                           .ready_at = ARENA_NEW(&function->scratch, uint32_t, function->value_count),
                           .heights = ARENA_NEW(&function->scratch, uint32_t, function->value_count)};
    int32_t needed = 0;
    EACH_BLOCK (block, function) {
        int32_t pressure = survey(&scheduler, block);
        needed = MAX(needed, pressure);
    }
    scheduler.budget = (int32_t)register_budget(&function->target, (uint32_t)needed);
    EACH_BLOCK (block, function)
        schedule_block(&scheduler, block);
}
