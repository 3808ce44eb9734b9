// Gives each access the machine's form of address, base + index * scale + offset. The address is taken apart
// into a sum of scaled terms and a constant (ir/linear.h), and built again with the terms that change least
// added first. Loop iterations then share the partial sums, which other passes move out of the loop.
//
// In an optimised build, an access that lies a constant or one stride away from a recent one starts from that
// one's address. So the copies of a[i] in an unrolled loop share one base and differ in their offsets.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/linear.h"
#include "frontend/passes/passes.h"
#include "isa/semantics.h"

enum { MAX_SCALE = 1 << 20, MAX_OFFSET = 1 << 24, RECENT_COUNT = 32, MAX_INDEX_DEPTH = 6 };

typedef struct {
    const IrInstr *instr;
    Linear address;
} Recent;

typedef struct {
    IrFunction *function;
    Recent recent[RECENT_COUNT]; // a ring
    uint32_t recent_count;
} Folder;

static bool is_small(uint64_t offset) {
    return (int64_t)offset > -MAX_OFFSET && (int64_t)offset < MAX_OFFSET;
}

static bool is_word(const LinearTerm *term) {
    return term->factors[0]->width != IR_WIDE;
}

static bool can_index(const LinearTerm *term) {
    return is_word(term) && term->coefficient <= MAX_SCALE;
}

// The deeper the loop that computes a term, the later it is added. Within a depth, words come after wide
// values, since only the last term can be the index, and that must be a word.
static uint64_t term_rank(const LinearTerm *term) {
    const IrValue *value = term->factors[0];
    return (ir_is_result(value) ? 2 + 2 * (uint64_t)value->def->block->loop_depth : 0) + is_word(term);
}

static void sort_terms(Linear *sum) {
    for (unsigned i = 1; i < sum->count; i++) {
        for (unsigned at = i; at && term_rank(&sum->terms[at - 1]) > term_rank(&sum->terms[at]); at--) {
            LinearTerm later = sum->terms[at - 1];
            sum->terms[at - 1] = sum->terms[at];
            sum->terms[at] = later;
        }
    }
    // A lone word before a pointer that moves would leave the loop as a 64-bit offset. Added after it, it
    // takes one register, and still one instruction.
    if (sum->count > 1 && is_word(&sum->terms[0]) && !is_word(&sum->terms[1])) {
        LinearTerm word = sum->terms[0];
        sum->terms[0] = sum->terms[1];
        sum->terms[1] = word;
    }
}

static IrValue *accumulate(IrBuilder *builder, IrValue *total, const LinearTerm *term) {
    IrValue *value = term->factors[0];
    if (can_index(term) || (is_word(term) && !term->is_unsigned && is_small(term->coefficient)))
        return ir_ternary(builder, term->is_unsigned ? OP_UMAD_WIDE : OP_SMAD_WIDE, value,
                          ir_word(builder, (uint32_t)term->coefficient), total);
    if (is_word(term))
        value = term->is_unsigned ? ir_resize(builder, value, IR_WIDE) : ir_unary(builder, OP_SEXT, value);
    IrValue *scaled = is_power_of_two(term->coefficient)
                          ? ir_with(builder, OP_SHL64, value, lowest_bit(term->coefficient))
                          : ir_with(builder, OP_MUL64, value, term->coefficient);
    return ir_binary(builder, OP_ADD64, total, scaled);
}

// GPUs address local and private memory in 32 bits: all the indices into such an array become one.
static void combine_indices(IrBuilder *builder, Linear *sum) {
    uint64_t scale_bits = MAX_SCALE;
    for (uint32_t i = 1; i < sum->count; i++) {
        if (!is_word(&sum->terms[i]) || !is_small(sum->terms[i].coefficient))
            return;
        scale_bits |= sum->terms[i].coefficient;
    }
    int64_t scale = INT64_C(1) << lowest_bit(scale_bits);
    IrValue *index = ir_word(builder, 0);
    for (uint32_t i = 1; i < sum->count; i++)
        index = IR2(builder, ADD,
                    ir_with(builder, OP_MUL32, sum->terms[i].factors[0],
                            (uint64_t)((int64_t)sum->terms[i].coefficient / scale)),
                    index);
    sum->terms[1] = (LinearTerm){{index}, (uint64_t)scale, false};
    sum->count = 2;
}

// x[i + 1] needs no addition of its own, where the source promises that the sum does not wrap.
static void peel_constants(Linear *sum) {
    for (LinearTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        for (const IrInstr *def; !term->is_unsigned && (def = ir_made_by(term->factors[0], OP_ADD32)) &&
                                 def->flags & ISA_NO_SIGNED_WRAP && ir_is_constant(def->src[1]);) {
            sum->constant += (uint64_t)(int64_t)(int32_t)def->src[1]->bits * term->coefficient;
            term->factors[0] = def->src[0];
        }
    }
}

// The index less the constant in it, modulo 2^32: (row + 1) * 8 + x is row * 8 + x, and 8.
static IrValue *without_constant(IrBuilder *builder, IrValue *index, uint32_t *constant, unsigned depth) {
    *constant = ir_is_constant(index) ? (uint32_t)index->bits : 0;
    if (ir_is_constant(index))
        return ir_word(builder, 0);
    const IrInstr *def = ir_is_result(index) && depth ? index->def : NULL;
    IsaOp op = def ? def->op : OP_COUNT;
    bool adds = op == OP_ADD32 || op == OP_SUB32;
    if (!adds && !((op == OP_MUL32 || op == OP_SHL32) && ir_is_constant(def->src[1])))
        return index;
    uint32_t left, right = (uint32_t)def->src[1]->bits;
    IrValue *a = without_constant(builder, def->src[0], &left, depth - 1);
    IrValue *b = adds ? without_constant(builder, def->src[1], &right, depth - 1) : def->src[1];
    *constant = (uint32_t)isa_evaluate(op, left, right, 0);
    return a == def->src[0] && b == def->src[1] ? index : ir_binary(builder, op, a, b);
}

// In a local or private array no promise is needed. An index that lies inside is small, so what remains of it
// without a small constant is small too, when read as signed, whatever wrapped on the way.
static void peel_array_constants(IrBuilder *builder, Linear *sum) {
    for (LinearTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (!can_index(term) || !is_small(sum->constant))
            continue;
        uint32_t constant;
        IrValue *rest = without_constant(builder, term->factors[0], &constant, MAX_INDEX_DEPTH);
        uint64_t offset = sum->constant + (uint64_t)(int64_t)(int32_t)constant * term->coefficient;
        if (is_small(offset)) {
            *term = (LinearTerm){{rest}, term->coefficient, false};
            sum->constant = offset;
        }
    }
}

static bool has_indexing(const IrFunction *function, const IsaAccess *access) {
    return function->target.indexed_global_access ||
           (access->space != ISA_GLOBAL && access->space != ISA_GENERIC);
}

static void rebuild(IrBuilder *builder, IrInstr *instr, Linear sum) {
    IsaAccess *access = &instr->access;
    bool optimize = builder->function->target.optimize;
    bool is_array = access->space == ISA_LOCAL || access->space == ISA_PRIVATE;
    if (optimize && is_array)
        peel_array_constants(builder, &sum);
    else if (optimize)
        peel_constants(&sum);
    sort_terms(&sum);
    if (optimize && sum.count > 2 && is_array)
        combine_indices(builder, &sum);
    const LinearTerm *last = &sum.terms[sum.count - 1];
    if (has_indexing(builder->function, access) && can_index(last)) {
        instr->src[ISA_SRC_INDEX] = last->factors[0];
        access->scale_bytes = (uint32_t)last->coefficient;
        access->index_is_unsigned = last->is_unsigned;
        sum.count--;
    }
    IrValue *base = ir_wide(builder, 0);
    for (unsigned i = 0; i < sum.count; i++)
        base = accumulate(builder, base, &sum.terms[i]);
    access->offset_bytes = is_small(sum.constant) ? (int32_t)sum.constant : 0;
    instr->src[ISA_SRC_BASE] =
        ir_with(builder, OP_ADD64, base, sum.constant - (uint64_t)access->offset_bytes);
}

// How much work it takes to get from one address to another; UINT64_MAX where starting afresh is better.
static uint64_t step_cost(const Linear *step, bool may_stride) {
    const LinearTerm *term = step->terms;
    if (step->is_too_long || step->count > may_stride)
        return UINT64_MAX;
    if (!step->count)
        return 0;
    bool is_stride = is_word(term) && !term->factors[1] && !term->is_unsigned && is_small(term->coefficient);
    return !is_stride ? UINT64_MAX : (int64_t)term->coefficient < 0 ? -term->coefficient : term->coefficient;
}

static bool follow_recent(const Folder *folder, IrBuilder *builder, IrInstr *instr, const Linear *address) {
    const IrInstr *nearest = NULL;
    Linear best = {0};
    bool may_stride = !has_indexing(folder->function, &instr->access);
    for (uint32_t age = 1; age <= MIN(folder->recent_count, RECENT_COUNT); age++) {
        const Recent *recent = &folder->recent[(folder->recent_count - age) % RECENT_COUNT];
        if (recent->instr->block != instr->block)
            break;
        Linear step = linear_difference(address, &recent->address);
        step.constant += (uint64_t)recent->instr->access.offset_bytes;
        if (is_small(step.constant) && step_cost(&step, may_stride && !recent->instr->src[ISA_SRC_INDEX]) <
                                           (nearest ? step_cost(&best, true) : UINT64_MAX)) {
            nearest = recent->instr;
            best = step;
        }
    }
    if (!nearest)
        return false;
    instr->src[ISA_SRC_BASE] =
        best.count ? accumulate(builder, nearest->src[ISA_SRC_BASE], best.terms) : nearest->src[ISA_SRC_BASE];
    instr->src[ISA_SRC_INDEX] = nearest->src[ISA_SRC_INDEX];
    instr->access.scale_bytes = nearest->access.scale_bytes;
    instr->access.index_is_unsigned = nearest->access.index_is_unsigned;
    instr->access.offset_bytes = (int32_t)best.constant;
    return true;
}

static void fold(Folder *folder, IrInstr *instr) {
    IrFunction *function = folder->function;
    IrBuilder builder = ir_builder_before(function, instr);
    Linear terms = {.constant = (uint64_t)instr->access.offset_bytes}, exact = terms;
    linear_add_value(function, &terms, instr->src[ISA_SRC_BASE], false);
    if (terms.is_too_long || !terms.count)
        return;
    if (!function->target.optimize) {
        rebuild(&builder, instr, terms);
        return;
    }
    linear_add_value(function, &exact, instr->src[ISA_SRC_BASE], true);
    if (!follow_recent(folder, &builder, instr, &exact))
        rebuild(&builder, instr, terms);
    // Where a guard fails, the source promises nothing of the address.
    if (!instr->src[ISA_SRC_GUARD])
        folder->recent[folder->recent_count++ % RECENT_COUNT] = (Recent){instr, exact};
}

void pass_fold_addresses(IrFunction *function) {
    assert(!(function->knows & IR_KNOWS_ADDRESSES)); // an index that is already there would be lost
    Folder *folder = ARENA_NEW(&function->scratch, Folder, 1);
    folder->function = function;
    ir_analyze_cfg(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (ir_has_address(instr))
                fold(folder, instr);
        }
    }
    function->knows |= IR_KNOWS_ADDRESSES;
}
