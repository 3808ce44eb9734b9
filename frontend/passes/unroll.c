// Unrolls counted loops of one block, whose trip count need not be known. Stages that each do several
// iterations without a test come first, for as long as that many remain; the loop itself does the rest. With
// factors from 16 down to 4, a loop of 31 iterations runs as 16 + 8 + 4 + 1 + 1 + 1. The profile's [compiler]
// settings choose the loops and the factors. LLVM has already unrolled short loops with constant counts in
// full.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

enum { MAX_STEP = 1 << 16, MAX_STRIDE = 1 << 28, MAX_GROWTH = 1 << 15 };

// do { ... counter += step; } while (counter < bound), or with the comparison the other way where step < 0.
typedef struct {
    IrBlock *body, *exit;
    IrValue *bound;
    IsaOp compare;
    int64_t step;
    IrValue *stride;  // where the step is not a constant; `step` is then 1
    bool until_equal; // the source compares with != instead
    uint32_t counter; // its place among the phis, which begin `carried`
    uint32_t phi_count;
    IrValueList
        carried;       // what an iteration hands on: each phi's next value, then whatever else is used later
    IrValueList after; // for each of them, a phi in the exit block; NULL if it is not used later
} Loop;

static bool is_invariant(const IrValue *value, const IrBlock *body) {
    return !ir_is_result(value) || value->def->block != body;
}

// A real compiler can count the trips of `i += stride` only if it knows that the sum does not wrap.
static bool find_step(Loop *loop, const IrInstr *update, IrValue *amount) {
    bool adds = update->op == IR_LIKE(ADD, amount);
    loop->stride = ir_is_constant(amount) ? NULL : amount;
    if (loop->stride) {
        loop->step = 1;
        return adds && update->flags & ISA_NO_SIGNED_WRAP && !loop->until_equal &&
               is_invariant(amount, loop->body);
    }
    loop->step = sign_extend(amount->bits, 32 * ir_words(amount));
    if (loop->step < -MAX_STEP || loop->step > MAX_STEP)
        return false;
    loop->step *= adds ? 1 : -1;
    return true;
}

static bool find_counter(Loop *loop, const IrValue *tested) {
    const IrInstr *update = is_invariant(tested, loop->body) ? NULL : tested->def;
    if (!update || (update->op != IR_LIKE(ADD, tested) && update->op != IR_LIKE(SUB, tested)))
        return false;
    bool is_swapped = update->op == IR_LIKE(ADD, tested) && is_invariant(update->src[0], loop->body);
    if (!find_step(loop, update, update->src[!is_swapped]))
        return false;
    loop->counter = 0;
    EACH_PHI (phi, loop->body) {
        if (phi->dst[0] == update->src[is_swapped])
            return phi->src[ir_pred_index(loop->body, loop->body)] == tested;
        loop->counter++;
    }
    return false;
}

static bool recognise(Loop *loop, IrBlock *body) {
    // Each row: a comparison, its opposite with the operands exchanged, and the order that implies it.
#define ROWS(N)                                                                                              \
    {OP_SLT##N, OP_SLE##N, OP_SLT##N}, {OP_SLE##N, OP_SLT##N, OP_SLE##N}, {OP_ULT##N, OP_ULE##N, OP_ULT##N}, \
        {OP_ULE##N, OP_ULT##N, OP_ULE##N}, {                                                                 \
        OP_NE##N, OP_EQ##N, OP_ULT##N                                                                        \
    }
    static const IsaOp tests[][3] = {ROWS(32), ROWS(64)};
    if (body->succ_count != 2 || body->preds.count != 2 || body->keeps_rolled ||
        !ir_is_result(body->last->src[0]) || (body->succs[0] != body && body->succs[1] != body))
        return false;
    const IrInstr *test = body->last->src[0]->def;
    bool is_negated = body->succs[1] == body;
    *loop = (Loop){.body = body};
    for (unsigned row = 0; row < COUNT_OF(tests); row++) {
        for (unsigned side = 0; side < 2 && test->op == tests[row][is_negated]; side++) {
            loop->bound = test->src[!side];
            loop->compare = tests[row][2];
            loop->until_equal = tests[row][0] != tests[row][2];
            if (is_invariant(loop->bound, body) && find_counter(loop, test->src[side]))
                return loop->step && (loop->until_equal || (loop->step > 0) == (side == is_negated));
        }
    }
    return false;
}

static IrInstr *add_phi(IrFunction *function, IrBlock *block, IrValue *first, IrValue *second) {
    IrInstr *phi = ir_new_instr(function, OP_PHI, 2);
    phi->src[0] = first;
    phi->src[1] = second;
    ir_insert(block, block->first, phi);
    ir_add_result(function, phi, first->width)->name = first->name;
    return phi;
}

// A value of the loop as later code sees it, through a phi that the stages can add to.
static IrValue *after_loop(IrFunction *function, Loop *loop, IrValue *value) {
    uint32_t i = 0;
    while (i < loop->carried.count && loop->carried.items[i] != value)
        i++;
    if (i == loop->carried.count) {
        LIST_PUSH(&function->scratch, loop->carried, value);
        LIST_PUSH(&function->scratch, loop->after, NULL);
    }
    if (!loop->after.items[i]) {
        loop->after.items[i] = add_phi(function, loop->exit, value, NULL)->dst[0];
        loop->after.items[i]->def->src_count = 1; // until the stages lead here too
    }
    return loop->after.items[i];
}

static void route_results_through_exits(IrFunction *function, Loop *const *loops, uint32_t block_count) {
    for (uint32_t index = 0; index < block_count; index++) {
        EACH_INSTR (instr, function->blocks.items[index]) {
            for (uint32_t i = 0; i < instr->src_count; i++) {
                IrValue *value = instr->src[i];
                if (ir_is_result(value) && value->def->block->index != index &&
                    loops[value->def->block->index])
                    instr->src[i] = after_loop(function, loops[value->def->block->index], value);
            }
        }
    }
}

static IrValue *copy_of(const Loop *loop, IrValue *const *copies, IrValue *value) {
    return value && !is_invariant(value, loop->body) ? copies[value->id] : value;
}

// Appends one iteration, from the carried values in `state` to the next ones.
static void copy_iteration(IrBuilder *builder, const Loop *loop, IrValue **copies, IrValue **state) {
    uint32_t phi_index = 0;
    for (const IrInstr *instr = loop->body->first; instr != loop->body->last; instr = instr->next) {
        if (instr->op == OP_PHI) {
            copies[instr->dst[0]->id] = state[phi_index++];
            continue;
        }
        IrInstr *copy = ir_append_like(builder, instr);
        for (uint32_t i = 0; i < instr->src_count; i++)
            copy->src[i] = copy_of(loop, copies, instr->src[i]);
        for (uint32_t i = 0; i < instr->dst_count; i++)
            copies[instr->dst[i]->id] = copy->dst[i];
    }
    for (uint32_t i = 0; i < loop->carried.count; i++)
        state[i] = copy_of(loop, copies, loop->carried.items[i]);
}

static IrValue *precedes(IrBuilder *builder, const Loop *loop, IrValue *counter, IrValue *bound) {
    return loop->step > 0 ? ir_binary(builder, loop->compare, counter, bound)
                          : ir_binary(builder, loop->compare, bound, counter);
}

static IrBlock *add_block_like(IrFunction *function, const IrBlock *body) {
    IrBlock *block = ir_add_block(function);
    block->source_rank = body->source_rank;
    return block;
}

// How far the counter moves in some iterations; 0 for a stride that is negative or could overflow.
static IrValue *distance(IrBuilder *builder, const Loop *loop, uint32_t iterations) {
    IrWidth width = loop->bound->width;
    IrValue *steps = ir_constant(builder->function, width, (uint64_t)(loop->step * iterations));
    if (!loop->stride)
        return steps;
    IrValue *is_small = ir_with(builder, IR_LIKE(ULT, loop->stride), loop->stride, MAX_STRIDE);
    return ir_select(builder, is_small, IR2(builder, MUL, loop->stride, steps),
                     ir_constant(builder->function, width, 0));
}

// While the counter precedes `limit`, the next factor - 1 tests would pass. If the limit wrapped, it does not
// precede the bound, and the stage is skipped.
static void add_stage(IrBuilder *builder, const Loop *loop, IrValue **copies, IrValue **state,
                      uint32_t factor) {
    IrFunction *function = builder->function;
    IrBlock *stage = add_block_like(function, loop->body), *next = add_block_like(function, loop->body);
    IrValue *limit = IR2(builder, SUB, loop->bound, distance(builder, loop, factor - 1));
    ir_branch(builder,
              IR2(builder, AND, precedes(builder, loop, limit, loop->bound),
                  precedes(builder, loop, state[loop->counter], limit)),
              stage, next);
    IrValue **skipping = arena_copy(&function->scratch, state, loop->carried.count, sizeof(IrValue *));
    for (uint32_t i = 0; i < loop->phi_count; i++)
        state[i] = add_phi(function, stage, state[i], NULL)->dst[0];
    IrValue **entering = arena_copy(&function->scratch, state, loop->phi_count, sizeof(IrValue *));
    builder->block = stage;
    for (uint32_t i = 0; i < factor; i++)
        copy_iteration(builder, loop, copies, state);
    ir_branch(builder, precedes(builder, loop, state[loop->counter], limit), stage, next);
    for (uint32_t i = 0; i < loop->carried.count; i++) {
        if (i < loop->phi_count)
            entering[i]->def->src[1] = state[i];
        state[i] = add_phi(function, next, skipping[i], state[i])->dst[0];
    }
    builder->block = next;
}

static void unroll(IrFunction *function, const Loop *loop, IrValue **copies, uint32_t factor) {
    IrBlock *body = loop->body;
    uint32_t entry = body->preds.items[0] == body, count = 0;
    IrBlock *before = body->preds.items[entry];
    IrBuilder builder = {function, ir_split_edge(function, before, before->succs[0] != body), NULL,
                         .location = body->last->location};
    ir_remove(builder.block->last);
    builder.block->succ_count = 0;
    IrValue **state = ARENA_NEW(&function->scratch, IrValue *, loop->carried.count);
    EACH_PHI (phi, body)
        state[count++] = phi->src[entry];
    for (; count < loop->carried.count; count++)
        state[count] = ir_constant(function, loop->carried.items[count]->width, 0);
    IrValue *start = state[loop->counter];
    for (; factor >= MAX(function->target.habits.unroll_factor, 2); factor /= 2)
        add_stage(&builder, loop, copies, state, factor);

    // The loop's first iteration has no test, so it runs if no stage did.
    IrValue *counter = state[loop->counter];
    IrValue *goes_on = loop->until_equal ? IR2(&builder, NE, counter, loop->bound)
                                         : precedes(&builder, loop, counter, loop->bound);
    IrValue *is_due = IR2(&builder, OR, goes_on, IR2(&builder, EQ, counter, start));
    ir_append(&builder, OP_BRANCH, 1)->src[0] = is_due;
    ir_link(builder.block, builder.block->succ_count++, body, entry);
    ir_add_edge(function, builder.block, loop->exit);
    count = 0;
    EACH_PHI (phi, body)
        phi->src[entry] = state[count++];
    for (uint32_t i = 0; i < loop->carried.count; i++) {
        IrInstr *phi = loop->after.items[i] ? loop->after.items[i]->def : NULL;
        if (phi)
            phi->src[phi->src_count++] = state[i];
    }
}

static bool is_counter(const Loop *loop, const IrValue *value) {
    const IrInstr *phi = ir_made_by(value, OP_PHI);
    return phi && phi->block == loop->body &&
           phi->src[ir_pred_index(loop->body, loop->body)] == loop->carried.items[loop->counter];
}

static bool hides_trip_count(const Loop *loop, const IrInstr *instr) {
    if (instr->op != OP_MUL32 && instr->op != OP_SHL32)
        return false;
    bool is_swapped = is_invariant(instr->src[0], loop->body);
    const IrValue *scale = instr->src[!is_swapped];
    bool is_argument = scale->kind == IR_LAUNCH && scale->bits >= ISA_WORD_FIRST_ARGUMENT;
    return is_counter(loop, instr->src[is_swapped]) && is_invariant(scale, loop->body) &&
           !(is_argument && instr->flags & ISA_NO_SIGNED_WRAP);
}

// Where a compiler unrolls in two steps, as NVIDIA's does, the second must count the trips from the first's
// output.
static bool is_simple(const FrontendHabits *habits, const Loop *loop) {
    bool has_access = false, is_hidden = false;
    EACH_INSTR (instr, loop->body) {
        if (ir_has_address(instr) && instr->src[ISA_SRC_GUARD])
            return false;
        has_access |= ir_has_address(instr);
        is_hidden |= habits->scaled_counter_hides_count && hides_trip_count(loop, instr);
    }
    return !loop->stride && !(has_access && is_hidden) &&
           ir_block_weight(loop->body) * habits->simple_unroll_factor <= habits->unroll_instructions;
}

static bool has_constant_count(const Loop *loop) {
    const IrInstr *counter = loop->body->first;
    for (uint32_t i = 0; i < loop->counter; i++)
        counter = counter->next;
    return !loop->stride && ir_is_constant(loop->bound) &&
           ir_is_constant(counter->src[!ir_pred_index(loop->body, loop->body)]);
}

static bool is_worth_unrolling(const FrontendHabits *habits, const Loop *loop) {
    bool uses_local = false;
    EACH_INSTR (instr, loop->body)
        uses_local |= ir_has_address(instr) && instr->access.space == ISA_LOCAL;
    return habits->unroll_factor > 1 &&
           ir_block_weight(loop->body) * habits->unroll_factor <= habits->unroll_instructions &&
           (habits->unrolls_unknown_counts || (habits->unrolls_local_loops && uses_local) ||
            has_constant_count(loop));
}

void pass_unroll(IrFunction *function) {
    assert(function->knows & IR_KNOWS_OBJECTS);
    const FrontendHabits *habits = &function->target.habits;
    ir_order_blocks(function);
    uint32_t block_count = function->blocks.count;
    Loop **loops = ARENA_NEW(&function->scratch, Loop *, 2 * (size_t)block_count);
    for (uint32_t i = 0; i < block_count; i++) {
        IrBlock *body = function->blocks.items[i];
        Loop loop;
        if (!recognise(&loop, body) || !is_worth_unrolling(habits, &loop))
            continue;
        loop.exit = ir_split_edge(function, body, body->succs[0] == body);
        EACH_PHI (phi, body) {
            LIST_PUSH(&function->scratch, loop.carried, phi->src[ir_pred_index(body, body)]);
            LIST_PUSH(&function->scratch, loop.after, NULL);
        }
        loop.phi_count = loop.carried.count;
        loops[i] = arena_copy(&function->scratch, &loop, 1, sizeof loop);
    }
    route_results_through_exits(function, loops, block_count);
    uint32_t last_instr = MIN(function->instrs_made + MAX_GROWTH, FRONTEND_MAX_INSTRUCTIONS / 2);
    IrValue **copies = ARENA_NEW(&function->scratch, IrValue *, function->value_count);
    for (uint32_t i = 0; i < block_count; i++) {
        // Routing may have changed a bound, or a phi's operand, that an earlier loop computes.
        Loop *loop = loops[i], again;
        if (!loop || function->instrs_made > last_instr || !recognise(&again, loop->body))
            continue;
        uint32_t phi_index = 0;
        EACH_PHI (phi, loop->body)
            loop->carried.items[phi_index++] = phi->src[ir_pred_index(loop->body, loop->body)];
        loop->bound = again.bound;
        loop->stride = again.stride;
        unroll(function, loop, copies,
               MAX(habits->unroll_factor, is_simple(habits, loop) ? habits->simple_unroll_factor : 0));
    }
}
