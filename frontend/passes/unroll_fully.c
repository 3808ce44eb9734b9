// Unrolls in full the loops of constant length that index a private array, so that the array can become
// registers. A shader's tile of sums depends on that. LLVM does the same for the other languages, but glslang
// optimises nothing.
//
// The loop's test is evaluated pass by pass, to count the passes that stay in it. That many copies of its
// blocks go before it, without the test. The loop itself then runs only as far as its exit. So no copy leaves
// the loop, and what comes after is unchanged.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

enum { MAX_PASSES = 256, MAX_LOOP_INSTRUCTIONS = 1 << 13, MAX_FUNCTION_INSTRUCTIONS = 1 << 17 };

typedef struct {
    IrBlockList blocks; // in order, from the header
    IrBlock *exiting;
    uint32_t staying;     // which of its successors is in the loop
    uint32_t entry, back; // among the header's predecessors
    uint32_t size;
    bool indexes_private;
} Loop;

typedef struct {
    IrFunction *function;
    Loop *loops;      // by the index of the header
    IrValue **values; // by id: what a value of the loop is in the pass in hand; NULL where unknown
    uint32_t value_count;
    IrBlock **block_copies; // by index
    uint8_t *taken_edges;   // likewise: a bit for each successor that the pass in hand may go to
} Unroller;

static void add_block(Unroller *unroller, Loop *loop, IrBlock *block) {
    LIST_PUSH(&unroller->function->scratch, loop->blocks, block);
    EACH_INSTR (instr, block) {
        loop->size++;
        loop->indexes_private |= ir_has_address(instr) && instr->access.space == ISA_PRIVATE &&
                                 ir_is_result(instr->src[ISA_SRC_BASE]);
    }
}

// One way in, one way round, and one way out, which every pass comes by.
static bool has_plain_shape(Loop *loop) {
    IrBlock *header = loop->blocks.items[0];
    if (header->preds.count != 2 || header->keeps_rolled)
        return false;
    // In a cycle that has several ways in, a later block could be the first to reach an earlier one.
    LIST_EACH (block, loop->blocks) {
        LIST_EACH (pred, (*block)->preds) {
            if ((*pred)->index >= (*block)->index && !ir_dominates(*block, *pred))
                return false;
        }
    }
    loop->back = ir_dominates(header, header->preds.items[1]);
    loop->entry = !loop->back;
    LIST_EACH (block, loop->blocks) {
        for (uint32_t i = 0; i < (*block)->succ_count; i++) {
            if (ir_in_loop((*block)->succs[i], header))
                continue;
            if (loop->exiting)
                return false;
            loop->exiting = *block;
            loop->staying = !i;
        }
    }
    return loop->exiting && loop->exiting->loop == header &&
           ir_dominates(loop->exiting, header->preds.items[loop->back]);
}

static IrValue *in_this_pass(const Unroller *unroller, const Loop *loop, IrValue *value) {
    bool is_inside = ir_is_result(value) && value->id < unroller->value_count &&
                     ir_in_loop(value->def->block, loop->blocks.items[0]);
    return is_inside ? unroller->values[value->id] : value;
}

// What the header's phis get in a pass, all at once.
static IrValueList next_values(const Unroller *unroller, const Loop *loop, uint32_t pass) {
    IrValueList next = {0};
    EACH_PHI (phi, loop->blocks.items[0])
        LIST_PUSH(&unroller->function->scratch, next,
                  pass ? in_this_pass(unroller, loop, phi->src[loop->back]) : phi->src[loop->entry]);
    return next;
}

static void begin_pass(Unroller *unroller, const Loop *loop, uint32_t pass) {
    IrValueList next = next_values(unroller, loop, pass);
    const IrInstr *phi = loop->blocks.items[0]->first;
    for (uint32_t i = 0; i < next.count; i++, phi = phi->next)
        unroller->values[phi->dst[0]->id] = next.items[i];
}

static IrValue *evaluate(const Unroller *unroller, const Loop *loop, const IrInstr *instr) {
    uint64_t bits[3] = {0};
    if (!isa_has(instr->op, ISA_EVALUABLE) || instr->src_count > COUNT_OF(bits))
        return NULL;
    for (uint32_t i = 0; i < instr->src_count; i++) {
        const IrValue *source = in_this_pass(unroller, loop, instr->src[i]);
        if (!ir_is_constant(source))
            return NULL;
        bits[i] = source->bits;
    }
    return ir_constant(unroller->function, instr->dst[0]->width,
                       isa_evaluate(instr->op, bits[0], bits[1], bits[2]));
}

static bool may_come_from(const Unroller *unroller, const IrBlock *block, const IrBlock *pred) {
    return pred->index >= block->index || unroller->taken_edges[pred->index] >> (pred->succs[0] != block) & 1;
}

// A shader leaves a loop by way of phis that say where its lanes are going; see spirv/lower/constructs.c.
static IrValue *evaluate_phi(const Unroller *unroller, const Loop *loop, const IrInstr *phi) {
    IrValue *only = NULL;
    for (uint32_t i = 0; i < phi->src_count; i++) {
        const IrBlock *pred = phi->block->preds.items[i];
        if (!may_come_from(unroller, phi->block, pred))
            continue;
        IrValue *value = pred->index < phi->block->index ? in_this_pass(unroller, loop, phi->src[i]) : NULL;
        if (!ir_is_constant(value) || (only && only->bits != value->bits))
            return NULL;
        only = value;
    }
    return only;
}

static void evaluate_block(Unroller *unroller, const Loop *loop, const IrBlock *block) {
    bool is_header = block == loop->blocks.items[0], is_reached = is_header;
    LIST_EACH (pred, block->preds)
        is_reached |= (*pred)->index < block->index && may_come_from(unroller, block, *pred);
    for (IrInstr *instr = is_header ? ir_after_phis(block) : block->first; instr; instr = instr->next) {
        for (uint32_t i = 0; i < instr->dst_count; i++)
            unroller->values[instr->dst[i]->id] =
                (instr->op == OP_PHI ? evaluate_phi : evaluate)(unroller, loop, instr);
    }
    const IrValue *condition =
        block->succ_count > 1 ? in_this_pass(unroller, loop, block->last->src[0]) : NULL;
    unroller->taken_edges[block->index] = !is_reached                  ? 0
                                          : !ir_is_constant(condition) ? 3
                                          : condition->bits            ? 1
                                                                       : 2;
}

// False if that is unknown, or too many.
static bool count_passes(Unroller *unroller, const Loop *loop, uint32_t *count) {
    for (*count = 0; *count <= MIN(MAX_PASSES, MAX_LOOP_INSTRUCTIONS / loop->size); ++*count) {
        begin_pass(unroller, loop, *count);
        LIST_EACH (block, loop->blocks)
            evaluate_block(unroller, loop, *block);
        const IrValue *condition = in_this_pass(unroller, loop, loop->exiting->last->src[0]);
        if (!ir_is_constant(condition))
            return false;
        if ((condition->bits == 0) != loop->staying)
            return true;
    }
    return false;
}

// Its operands are still those of the original.
static void copy_block(Unroller *unroller, const Loop *loop, const IrBlock *block) {
    IrFunction *function = unroller->function;
    IrBlock *copy = unroller->block_copies[block->index] = ir_add_block(function);
    bool is_header = block == loop->blocks.items[0];
    IrBuilder builder = {.function = function, .block = copy};
    copy->source_rank = block->source_rank;
    copy->keeps_rolled = block->keeps_rolled;
    for (uint32_t i = 0; i < (is_header ? 1 : block->preds.count); i++)
        LIST_PUSH(&function->arena, copy->preds, NULL);
    for (const IrInstr *instr = is_header ? ir_after_phis(block) : block->first; instr; instr = instr->next) {
        IrInstr *like = ir_append_like(&builder, instr);
        for (uint32_t i = 0; i < instr->dst_count; i++)
            unroller->values[instr->dst[i]->id] = like->dst[i];
    }
    if (block == loop->exiting) {
        copy->last->op = OP_JUMP;
        copy->last->src_count = 0;
    }
}

typedef struct {
    IrBlock *from;
    uint32_t succ_index;
} Edge;

// Makes the edge lead to a copy of the loop's blocks, and returns the edge that leaves the copy.
static Edge copy_pass(Unroller *unroller, const Loop *loop, Edge edge) {
    LIST_EACH (block, loop->blocks)
        copy_block(unroller, loop, *block);
    const IrBlock *header = loop->blocks.items[0];
    ir_link(edge.from, edge.succ_index, unroller->block_copies[header->index], 0);
    LIST_EACH (at, loop->blocks) {
        IrBlock *block = *at, *copy = unroller->block_copies[block->index];
        EACH_INSTR (instr, copy) {
            for (uint32_t i = 0; i < instr->src_count; i++)
                instr->src[i] = in_this_pass(unroller, loop, instr->src[i]);
        }
        for (uint32_t i = 0; i < block->succ_count; i++) {
            if (block->succs[i] == header)
                edge = (Edge){copy, copy->succ_count++};
            else if (block != loop->exiting || i == loop->staying)
                ir_link(copy, copy->succ_count++, unroller->block_copies[block->succs[i]->index],
                        block->pred_indices[i]);
        }
    }
    return edge;
}

static void unroll(Unroller *unroller, const Loop *loop, uint32_t count) {
    IrBlock *header = loop->blocks.items[0], *before = header->preds.items[loop->entry];
    Edge edge = {before, before->succs[0] != header};
    for (uint32_t pass = 0; pass < count; pass++) {
        begin_pass(unroller, loop, pass);
        edge = copy_pass(unroller, loop, edge);
    }
    IrValueList next = next_values(unroller, loop, count);
    IrInstr *phi = header->first;
    for (uint32_t i = 0; i < next.count; i++, phi = phi->next)
        phi->src[loop->entry] = next.items[i];
    ir_link(edge.from, edge.succ_index, header, loop->entry);
    ir_keep_one_edge(loop->exiting, !loop->staying);
}

// Inner loops come later in the order, and go first. The loops around one that has changed wait for the next
// call.
bool pass_unroll_fully(IrFunction *function) {
    ir_resolve_all(function);
    ir_analyze_cfg(function);
    uint32_t block_count = function->blocks.count, size = 0;
    Unroller unroller = {function,
                         ARENA_NEW(&function->scratch, Loop, block_count),
                         ARENA_NEW(&function->scratch, IrValue *, function->value_count),
                         function->value_count,
                         ARENA_NEW(&function->scratch, IrBlock *, block_count),
                         ARENA_NEW(&function->scratch, uint8_t, block_count)};
    EACH_BLOCK (block, function) {
        for (const IrBlock *header = block->loop; header; header = header->outer_loop)
            add_block(&unroller, &unroller.loops[header->index], block);
        EACH_INSTR (instr, block)
            size++;
    }
    bool has_changed = false;
    for (uint32_t index = block_count, count = 0; index-- && size < MAX_FUNCTION_INSTRUCTIONS;) {
        Loop *loop = &unroller.loops[index];
        if (!loop->indexes_private || !has_plain_shape(loop) || !count_passes(&unroller, loop, &count))
            continue;
        unroll(&unroller, loop, count);
        size += count * loop->size;
        has_changed = true;
        for (const IrBlock *outer = loop->blocks.items[0]->outer_loop; outer; outer = outer->outer_loop)
            unroller.loops[outer->index].indexes_private = false;
    }
    return has_changed;
}
