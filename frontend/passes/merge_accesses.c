// Neighbouring words of a local or private array move in one access where their alignment can be proved.
// Of a buffer's alignment only the source's promise is known, which pass_join_accesses uses.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

// A merged access keeps a value in a register all the way to its partner, so only near ones are worth it.
enum { MAX_DEPTH = 8, MAX_DISTANCE = 64, WORD_BITS = 32 };

// How many of a word's low bits are surely zero. For a loop's phi this is an induction: the phi, `assumed`,
// counts as having all of them while its own next value is examined.
static unsigned zero_bits(const IrValue *value, const IrValue *assumed, unsigned depth) {
    if (ir_is_constant(value))
        return lowest_bit(value->bits | UINT64_C(1) << WORD_BITS);
    if (value == assumed || !ir_is_result(value) || !depth)
        return value == assumed ? WORD_BITS : 0;
    IrValue *const *src = value->def->src;
    IsaOp op = value->def->op;
    if (op == OP_PHI && value->def->src_count == 2 && !assumed)
        assumed = value;
    else if (op != OP_ADD32 && op != OP_SUB32 && op != OP_MUL32 && op != OP_AND32 && op != OP_SHL32)
        return 0;
    unsigned a = zero_bits(src[0], assumed, depth - 1), b = zero_bits(src[1], assumed, depth - 1);
    if (op == OP_SHL32)
        return a + (ir_is_constant(src[1]) ? (unsigned)src[1]->bits % WORD_BITS : 0);
    return op == OP_MUL32 ? a + b : op == OP_AND32 ? MAX(a, b) : MIN(a, b);
}

static bool is_aligned(const IrInstr *instr, int64_t offset_bytes, uint32_t size_bytes) {
    const IrValue *base = instr->src[ISA_SRC_BASE], *index = instr->src[ISA_SRC_INDEX];
    uint64_t offset_bits = base->variable->declared.size_bytes | (base->bits + (uint64_t)offset_bytes);
    if (index)
        offset_bits |= (uint64_t)instr->access.scale_bytes
                       << MIN(zero_bits(index, NULL, MAX_DEPTH), WORD_BITS - 1);
    return offset_bits % size_bytes == 0;
}

static bool is_candidate(const IrInstr *instr) {
    return (instr->op == OP_LOAD || instr->op == OP_STORE) && !instr->flags && !instr->src[ISA_SRC_GUARD] &&
           instr->src[ISA_SRC_BASE]->kind == IR_ADDRESS && instr->access.element_bytes >= 4 &&
           (instr->access.space == ISA_LOCAL || instr->access.space == ISA_PRIVATE);
}

static bool can_pair(const IrInstr *a, const IrInstr *b) {
    int64_t size_bytes = (int64_t)a->access.element_bytes * a->access.element_count;
    int64_t distance = (int64_t)b->access.offset_bytes - a->access.offset_bytes;
    return b->op == a->op && is_candidate(b) && ir_same_address_terms(a, b) &&
           b->access.element_bytes == a->access.element_bytes &&
           b->access.element_count == a->access.element_count &&
           (distance == size_bytes || distance == -size_bytes) &&
           is_aligned(a, MIN(a->access.offset_bytes, b->access.offset_bytes), 2 * (uint32_t)size_bytes);
}

// The second of two loads moves up to the first, and the first of two stores down to the second. Nothing that
// it passes may depend on their order.
static bool can_meet(const IrInstr *first, const IrInstr *second) {
    for (const IrInstr *between = first->next; between != second; between = between->next) {
        if (ir_must_keep_order(between, first->op == OP_LOAD ? second : first))
            return false;
    }
    return true;
}

static void merge(IrFunction *function, IrInstr *first, IrInstr *second) {
    const IrInstr *lower = first->access.offset_bytes < second->access.offset_bytes ? first : second;
    IrInstr *kept = first->op == OP_LOAD ? first : second;
    uint32_t half = lower->access.element_count;
    IrValue **data = ARENA_NEW(&function->arena, IrValue *, ISA_MAX_SOURCES);
    for (uint32_t i = 0; i < 2 * half; i++) {
        const IrInstr *from = i < half ? lower : lower == first ? second : first;
        uint32_t at = i < half ? i : i - half;
        data[ISA_SRC_DATA + i] = kept->op == OP_LOAD ? from->dst[at] : from->src[ISA_SRC_DATA + at];
    }
    kept->access.offset_bytes = lower->access.offset_bytes;
    kept->access.element_count = (uint8_t)(2 * half);
    if (kept->op == OP_LOAD) {
        for (kept->dst_count = 0; kept->dst_count < 2 * half; kept->dst_count++)
            (kept->dst[kept->dst_count] = data[ISA_SRC_DATA + kept->dst_count])->def = kept;
    } else {
        for (uint32_t i = 0; i < ISA_SRC_DATA; i++)
            data[i] = kept->src[i];
        kept->src = data;
        kept->src_count = ISA_SRC_DATA + 2 * half;
    }
    ir_remove(kept == first ? second : first);
}

static void pair_accesses(IrFunction *function, const IrBlock *block, uint32_t size_bytes) {
    for (IrInstr *instr = block->first; instr; instr = instr->next) {
        if (!is_candidate(instr) ||
            (uint32_t)instr->access.element_bytes * instr->access.element_count != size_bytes)
            continue;
        IrInstr *partner = instr->next;
        for (unsigned distance = 0; partner && !can_pair(instr, partner); distance++)
            partner = distance < MAX_DISTANCE ? partner->next : NULL;
        if (partner && can_meet(instr, partner))
            merge(function, instr, partner);
    }
}

void pass_merge_accesses(IrFunction *function) {
    assert(function->knows & IR_KNOWS_ADDRESSES);
    EACH_BLOCK (block, function) {
        for (uint32_t size_bytes = 4; size_bytes < ISA_MAX_ACCESS_BYTES; size_bytes *= 2)
            pair_accesses(function, block, size_bytes);
    }
}
