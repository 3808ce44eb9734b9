#include "frontend/ir/rewrite.h"

#include "base/bits.h"

#define BOTH(name) OP_##name##32 : case OP_##name##64

// How far a truncation is pushed down through 64-bit arithmetic.
enum { MAX_NARROWING_DEPTH = 6 };

bool ir_is_commutative(IsaOp op) {
#define ROW(name) [OP_##name##32] = true, [OP_##name##64] = true
    static const bool commutes[OP_COUNT] = {ROW(ADD),  ROW(MUL),  ROW(AND),  ROW(OR),   ROW(XOR),
                                            ROW(EQ),   ROW(NE),   ROW(UMIN), ROW(UMAX), ROW(SMIN),
                                            ROW(SMAX), ROW(FADD), ROW(FMUL), ROW(FMA),  [OP_MAD32] = true};
    return commutes[op];
}

static IrValue *operand(const IrInstr *instr, unsigned index) {
    return ir_resolve(instr->src[index]);
}

static IrValue *fold_constants(IrBuilder *builder, IsaOp op, IrValue **src, IrWidth width) {
    uint64_t bits[3] = {0};
    for (unsigned i = 0; i < 3 && src[i]; i++) {
        if (!ir_is_constant(src[i]))
            return NULL;
        bits[i] = src[i]->bits;
    }
    // A division by zero stays, to be reported if it runs.
    if (!isa_has(op, ISA_EVALUABLE) || (isa_divides_integers(op) && !bits[1]))
        return NULL;
    return ir_constant(builder->function, width, isa_evaluate(op, bits[0], bits[1], bits[2]));
}

// The bits that can be set, as far as the defining instruction shows.
static uint64_t possible_bits(const IrValue *value) {
    const IrInstr *def = ir_is_result(value) ? value->def : NULL;
    if (value->width == IR_BOOL)
        return 1;
    if (def && def->op == OP_PACK && ir_equals(def->src[1], 0))
        return UINT32_MAX;
    if (def && def->op == OP_LOAD)
        return low_bits(8U * def->access.element_bytes);
    if (def && (def->op == OP_AND32 || def->op == OP_AND64) && ir_is_constant(def->src[1]))
        return def->src[1]->bits;
    return low_bits(32 * ir_words(value));
}

// The predicate p of select(p, nonzero, 0).
static IrValue *widened_predicate(const IrValue *value) {
    const IrInstr *select = ir_made_by(value, IR_LIKE(SELECT, value));
    bool fits =
        select && ir_is_constant(select->src[1]) && select->src[1]->bits && ir_equals(select->src[2], 0);
    return fits ? operand(select, 0) : NULL;
}

static IrValue *negate_comparison(IrBuilder *builder, const IrValue *predicate) {
#define PAIR(a, b, swaps)              \
    {OP_##a##32, OP_##b##32, swaps}, { \
        OP_##a##64, OP_##b##64, swaps  \
    }
    static const struct {
        IsaOp one, other;
        bool swaps;
    } opposites[] = {PAIR(EQ, NE, false),   PAIR(ULT, ULE, true),   PAIR(SLT, SLE, true),
                     PAIR(FEQ, FNE, false), PAIR(FLT, FNLT, false), PAIR(FLE, FNLE, false)};
    for (unsigned i = 0; ir_is_result(predicate) && i < COUNT_OF(opposites); i++) {
        const IrInstr *def = predicate->def;
        if (def->op == opposites[i].one || def->op == opposites[i].other)
            return ir_binary(builder, def->op == opposites[i].one ? opposites[i].other : opposites[i].one,
                             operand(def, opposites[i].swaps), operand(def, !opposites[i].swaps));
    }
    return NULL;
}

// A signed quotient rounds toward zero, so a negative dividend is raised first.
static IrValue *divide_by_shift(IrBuilder *builder, IrValue *a, unsigned shift) {
    unsigned bits = 32 * ir_words(a);
    IrValue *sign = ir_with(builder, IR_LIKE(SSHR, a), a, bits - 1);
    IrValue *raised =
        ir_binary(builder, IR_LIKE(ADD, a), a, ir_with(builder, IR_LIKE(USHR, a), sign, bits - shift));
    return ir_with(builder, IR_LIKE(SSHR, a), raised, shift);
}

// Granlund and Montgomery's multiplication by a reciprocal, for divisors above 2 that are no power of two.
static IrValue *divide_by_reciprocal(IrBuilder *builder, IrValue *a, uint64_t divisor, bool is_signed) {
    unsigned shift = 64 - (unsigned)__builtin_clzll(divisor - 1);
    if (is_signed) {
        IrValue *high = ir_with(builder, OP_SMULHI32, a, (UINT64_C(1) << (31 + shift)) / divisor + 1);
        IrValue *floor = ir_with(builder, OP_SSHR32, ir_binary(builder, OP_ADD32, high, a), shift - 1);
        return ir_binary(builder, OP_SUB32, floor, ir_with(builder, OP_SSHR32, a, 31));
    }
    IrValue *high =
        ir_with(builder, OP_UMULHI32, a, (((UINT64_C(1) << shift) - divisor) << 32) / divisor + 1);
    IrValue *half = ir_with(builder, OP_USHR32, ir_binary(builder, OP_SUB32, a, high), 1);
    return ir_with(builder, OP_USHR32, ir_binary(builder, OP_ADD32, half, high), shift - 1);
}

static IrValue *divide_by_constant(IrBuilder *builder, IsaOp op, IrValue *a, uint64_t divisor) {
    bool is_signed = op == IR_LIKE(SDIV, a) || op == IR_LIKE(SREM, a);
    bool wants_remainder = op == IR_LIKE(UREM, a) || op == IR_LIKE(SREM, a);
    bool is_shift = is_power_of_two(divisor);
    if (divisor < 2 || divisor >> (32 * ir_words(a) - 1) || (!is_shift && a->width == IR_WIDE))
        return NULL;
    if (is_shift && !is_signed)
        return wants_remainder ? ir_with(builder, IR_LIKE(AND, a), a, divisor - 1)
                               : ir_with(builder, IR_LIKE(USHR, a), a, lowest_bit(divisor));
    IrValue *quotient = is_shift ? divide_by_shift(builder, a, lowest_bit(divisor))
                                 : divide_by_reciprocal(builder, a, divisor, is_signed);
    if (!wants_remainder)
        return quotient;
    return ir_binary(builder, IR_LIKE(SUB, a), a, ir_with(builder, IR_LIKE(MUL, a), quotient, divisor));
}

static IrValue *compare_with_constant(IrBuilder *builder, IsaOp op, IrValue *a, uint64_t bits) {
    IrValue *predicate = widened_predicate(a);
    bool is_equal = op == IR_LIKE(EQ, a);
    if (predicate && !bits)
        return is_equal ? ir_not(builder, predicate) : predicate;
    if (a->width == IR_WIDE && !((possible_bits(a) | bits) >> 32))
        return ir_with(builder, is_equal ? OP_EQ32 : OP_NE32, ir_unary(builder, OP_LOW, a), bits);
    return NULL;
}

// (x + c) + d is x + (c + d). If neither sum wrapped and the constants are small, the new one does not.
static IrValue *add_constant(IrBuilder *builder, IsaOp op, IrValue *a, uint64_t bits, unsigned flags) {
    const IrInstr *inner = ir_made_by(a, op);
    if (a->kind == IR_ADDRESS)
        return ir_address(builder->function, a->variable, a->bits + bits);
    if (!bits)
        return a;
    if (!inner || !ir_is_constant(inner->src[1]) || (op == OP_ADD32 && !builder->function->target.optimize))
        return NULL;
    bool are_small =
        (int16_t)bits == (int32_t)bits && (int16_t)inner->src[1]->bits == (int32_t)inner->src[1]->bits;
    IrValue *total = ir_constant(builder->function, a->width, inner->src[1]->bits + bits);
    return ir_arithmetic(builder, op, operand(inner, 0), total, NULL,
                         are_small ? flags & inner->flags & ISA_NO_SIGNED_WRAP : 0);
}

static IrValue *subtract_constant(IrBuilder *builder, IrValue *a, uint64_t bits, unsigned flags) {
    if (!builder->function->target.optimize)
        return bits ? NULL : a;
    IrValue *negated = ir_constant(builder->function, a->width == IR_WIDE ? IR_WIDE : IR_WORD, -bits);
    return ir_arithmetic(builder, IR_LIKE(ADD, a), a, negated, NULL,
                         negated->bits == bits ? 0 : flags & ISA_NO_SIGNED_WRAP);
}

// Dividing by a power of two is exactly multiplying by its reciprocal.
static IrValue *divide_float(IrBuilder *builder, IrValue *a, uint32_t divisor) {
    enum { FRACTION_BITS = 23, GREATEST_EXPONENT = 254 };
    uint32_t exponent = divisor >> FRACTION_BITS;
    if (!builder->function->target.optimize || divisor & low_bits(FRACTION_BITS) || !exponent ||
        exponent >= GREATEST_EXPONENT)
        return NULL;
    return ir_with(builder, OP_FMUL32, a, (GREATEST_EXPONENT - exponent) << FRACTION_BITS);
}

static IrValue *rewrite_with_constant(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b, unsigned flags) {
    const IrInstr *same = ir_made_by(a, op);
    switch (op) {
    case BOTH(ADD): return add_constant(builder, op, a, b->bits, flags);
    case BOTH(SUB): return subtract_constant(builder, a, b->bits, flags);
    case BOTH(SHL):
    case BOTH(USHR):
    case BOTH(SSHR):
    case BOTH(ROTL):
        if (op == OP_USHR64 && b->bits == 32)
            return ir_with(builder, OP_PACK, ir_unary(builder, OP_HIGH, a), 0);
        return b->bits ? NULL : a;
    case BOTH(MUL): return b->bits == 0 ? b : b->bits == 1 ? a : NULL;
    case BOTH(AND):
        if (widened_predicate(a) && !(a->def->src[1]->bits & ~b->bits))
            return a;
        if (op == OP_AND64 && !(b->bits >> 32) && builder->function->target.optimize)
            return ir_resize(builder, ir_with(builder, OP_AND32, ir_unary(builder, OP_LOW, a), b->bits),
                             IR_WIDE);
        return b->bits == 0 ? b : possible_bits(a) & ~b->bits ? NULL : a;
    case BOTH(OR): return b->bits == 0 ? a : possible_bits(a) & ~b->bits ? NULL : b;
    case BOTH(XOR):
        if (same && ir_equals(same->src[1], b->bits))
            return operand(same, 0);
        return b->bits == 0 ? a : b->width == IR_BOOL ? negate_comparison(builder, a) : NULL;
    case BOTH(EQ):
    case BOTH(NE): return compare_with_constant(builder, op, a, b->bits);
    case OP_FDIV32: return divide_float(builder, a, (uint32_t)b->bits);
    default:
        return isa_divides_integers(op) && builder->function->target.optimize
                   ? divide_by_constant(builder, op, a, b->bits)
                   : NULL;
    }
}

// The low word of a value. Index arithmetic is 64-bit in the source, and mostly used as 32.
static IrValue *narrow(IrBuilder *builder, IrValue *value, unsigned depth, bool may_truncate) {
    IrInstr *def = ir_is_result(value) ? value->def : NULL;
    IsaOp op = def ? def->op : OP_COUNT;
    if (value->width != IR_WIDE)
        return value;
    if (value->kind == IR_LAUNCH)
        return ir_launch_word(builder->function, IR_WORD, (uint32_t)value->bits);
    if (value->kind == IR_CONSTANT)
        return ir_word(builder, (uint32_t)value->bits);
    if (op == OP_PACK || op == OP_SEXT)
        return operand(def, 0);
    static const IsaOp narrowed[OP_COUNT] = {
        [OP_SUB64] = OP_SUB32, [OP_MUL64] = OP_MUL32,     [OP_AND64] = OP_AND32,    [OP_OR64] = OP_OR32,
        [OP_XOR64] = OP_XOR32, [OP_UMAD_WIDE] = OP_MAD32, [OP_SMAD_WIDE] = OP_MAD32};
    if (def && depth && (op == OP_ADD64 || narrowed[op])) {
        IrValue *low[3] = {0};
        for (unsigned i = 0; i < def->src_count; i++)
            low[i] = narrow(builder, operand(def, i), depth - 1, true);
        return ir_ternary(builder, op == OP_ADD64 ? OP_ADD32 : narrowed[op], low[0], low[1], low[2]);
    }
    if (!may_truncate)
        return NULL;
    IrInstr *truncation = ir_append(builder, OP_LOW, 1);
    truncation->src[0] = value;
    return ir_add_result(builder->function, truncation, IR_WORD);
}

static IrValue *rewrite_select(IrBuilder *builder, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    if (ir_is_constant(condition))
        return condition->bits ? if_true : if_false;
    if (ir_same(if_true, if_false))
        return if_true;
    if (if_true->width != IR_BOOL || if_false->width != IR_BOOL)
        return NULL;
    if (ir_equals(if_false, 0))
        return ir_binary(builder, OP_AND32, condition, if_true);
    return ir_equals(if_true, 1) ? ir_binary(builder, OP_OR32, condition, if_false) : NULL;
}

static IrValue *rewrite_pack(const IrValue *low, const IrValue *high) {
    const IrInstr *from_low = ir_made_by(low, OP_LOW), *from_high = ir_made_by(high, OP_HIGH);
    return from_low && from_high && ir_same(operand(from_low, 0), operand(from_high, 0))
               ? operand(from_low, 0)
               : NULL;
}

// Sees a value as some bits of a word in their own places, also where they were shifted down and up again.
static IrValue *masked_word(IrValue *value, uint32_t *mask) {
    const IrInstr *up = ir_made_by(value, OP_SHL32);
    uint32_t shift =
        up && ir_is_constant(up->src[1]) && up->src[1]->bits < 32 ? (uint32_t)up->src[1]->bits : 0;
    value = shift ? operand(up, 0) : value;
    const IrInstr *cut = ir_made_by(value, OP_AND32);
    bool is_cut = cut && ir_is_constant(cut->src[1]);
    *mask = (is_cut ? (uint32_t)cut->src[1]->bits : UINT32_MAX) << shift;
    value = is_cut ? operand(cut, 0) : value;
    const IrInstr *down = ir_made_by(value, OP_USHR32);
    return !shift ? value : down && ir_equals(down->src[1], shift) ? operand(down, 0) : NULL;
}

// A word that was taken apart into halves or bytes, and is put together again.
static IrValue *rejoin(IrBuilder *builder, IrValue *a, IrValue *b) {
    uint32_t a_mask, b_mask;
    IrValue *word = masked_word(a, &a_mask);
    if (!builder->function->target.optimize || !word || word->width != IR_WORD ||
        word != masked_word(b, &b_mask))
        return NULL;
    return ir_with(builder, OP_AND32, word, a_mask | b_mask);
}

IrValue *ir_rewrite(IrBuilder *builder, IsaOp op, IrValue **src, IrWidth width, unsigned flags) {
    IrValue *folded = fold_constants(builder, op, src, width);
    if (folded)
        return folded;
    if (ir_is_commutative(op) && ir_is_constant(src[0]) && !ir_is_constant(src[1])) {
        IrValue *constant = src[0];
        src[0] = src[1];
        src[1] = constant;
    }
    if (op == OP_OR32 && !ir_is_constant(src[1]))
        return rejoin(builder, src[0], src[1]);
    switch (op) {
    case BOTH(SELECT): return rewrite_select(builder, src[0], src[1], src[2]);
    case OP_LOW: return narrow(builder, src[0], MAX_NARROWING_DEPTH, false);
    case OP_HIGH: return ir_made_by(src[0], OP_PACK) ? operand(src[0]->def, 1) : NULL;
    case OP_PACK: return rewrite_pack(src[0], src[1]);
    default:
        return ir_is_constant(src[1]) && !src[2] ? rewrite_with_constant(builder, op, src[0], src[1], flags)
                                                 : NULL;
    }
}
