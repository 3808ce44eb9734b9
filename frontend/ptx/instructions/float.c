// Floating-point arithmetic. Sums and products of halves are the machine's own instructions on pairs; the
// rest of theirs goes through single precision, an element at a time. An approximate instruction gives the
// accurate value, at the approximate one's cost.
#include <math.h>

#include "frontend/ptx/lower.h"

enum { ANY_FLOAT = PTX_FLOAT_TYPES | PTX_HALF_TYPES };
typedef enum { SUM, DIFFERENCE, PRODUCT, MULTIPLY_ADD } Arithmetic;

static bool is_bfloat(PtxType type) {
    return ptx_types[type].kind == ISA_BFLOAT;
}

static unsigned element_bits(PtxType type) {
    return ptx_bits(type) / ptx_types[type].count;
}

// The same bits in each element of a half type.
static IrValue *repeated(IrBuilder *b, PtxType type, uint32_t bits) {
    return ir_word(b, ptx_types[type].count == 2 ? bits << 16 | bits : bits);
}

static IrValue *flush_half(IrBuilder *b, IrValue *half, PtxType type) {
    IrValue *is_tiny = ir_with(b, OP_EQ32, ir_with(b, OP_AND32, half, is_bfloat(type) ? 0x7f80 : 0x7c00), 0);
    return ir_select(b, is_tiny, ir_with(b, OP_AND32, half, 0x8000), half);
}

static IrValue *flush(IrBuilder *b, IrValue *value, PtxType type, bool flushes) {
    if (!flushes)
        return value;
    if (type == PTX_F32)
        return ir_unary(b, OP_FLUSH32, value);
    if (type == PTX_F64)
        return IR3(b, SELECT, IR2(b, FLT, IR1(b, FABS, value), build_float_like(b, value, 0x1p-1022)),
                   ir_with(b, OP_AND64, value, UINT64_C(1) << 63), value);
    IrValue *whole = NULL;
    for (unsigned i = 0; i < ptx_types[type].count; i++)
        whole = ir_deposit_bytes(b, whole, IR_WORD, 2 * i,
                                 flush_half(b, ir_extract_bytes(b, value, 2 * i, 2), type));
    return whole;
}

IrValue *ptx_unpack_float(IrBuilder *b, IrValue *value, PtxType type, unsigned index, bool flushes) {
    if (element_bits(type) > 16)
        return flush(b, value, type, flushes);
    IrValue *half = ptx_types[type].count == 1 ? value : ir_extract_bytes(b, value, 2 * index, 2);
    half = flushes ? flush_half(b, half, type) : half;
    return is_bfloat(type) ? ir_with(b, OP_SHL32, half, 16) : build_from_half(b, half);
}

IrValue *ptx_round_float(IrBuilder *b, IrValue *number, PtxType type, IsaRounding rounding) {
    if (is_bfloat(type))
        return ir_with(b, number->width == IR_WIDE ? OP_F64_ROUND_BF16 : OP_F32_ROUND_BF16, number, rounding);
    return build_convert_float(b, number, 32 * ir_words(number), element_bits(type), rounding);
}

IrValue *ptx_saturate(IrBuilder *b, IrValue *number) {
    return IR2(b, FMIN, IR2(b, FMAX, number, build_float_like(b, number, 0)), build_float_like(b, number, 1));
}

// Puts a result in its place among those before it, which are NULL at first.
static IrValue *repack(IrBuilder *b, IrValue *whole, IrValue *number, PtxType type, unsigned index) {
    IrValue *element = ptx_round_float(b, number, type, ISA_TO_NEAREST);
    return index ? ir_deposit_bytes(b, whole, IR_WORD, 2 * index, element) : element;
}

static IrValue *flushed_source(PtxLowering *l, uint32_t index, bool flushes) {
    return flush(l->b, ptx_source(l, index, l->type), l->type, flushes);
}

// `op` is a multiply-add that rounds so.
static IrValue *as_multiply_add(IrBuilder *b, IsaOp op, Arithmetic which, IrValue *const *x, int rounding) {
    if (which == MULTIPLY_ADD)
        return ir_ternary(b, op, x[0], x[1], x[2]);
    // This zero leaves either zero as it is, in this mode.
    if (which == PRODUCT)
        return ir_ternary(b, op, x[0], x[1],
                          build_float_like(b, x[0], rounding == ISA_TO_NEGATIVE ? 0.0 : -0.0));
    return ir_ternary(b, op, x[1], build_float_like(b, x[0], which == SUM ? 1 : -1), x[0]);
}

static IrValue *directed(IrBuilder *b, Arithmetic which, IrValue *const *x, int rounding) {
    static const IsaOp ops[][2] = {[ISA_TO_ZERO] = {OP_FMA_ZERO32, OP_FMA_ZERO64},
                                   [ISA_TO_POSITIVE] = {OP_FMA_UP32, OP_FMA_UP64},
                                   [ISA_TO_NEGATIVE] = {OP_FMA_DOWN32, OP_FMA_DOWN64}};
    return as_multiply_add(b, ops[rounding][x[0]->width == IR_WIDE], which, x, rounding);
}

static IrValue *nearest(IrBuilder *b, Arithmetic which, IrValue *const *x) {
    switch (which) {
    case SUM: return IR2(b, FADD, x[0], x[1]);
    case DIFFERENCE: return IR2(b, FSUB, x[0], x[1]);
    case PRODUCT: return IR2(b, FMUL, x[0], x[1]);
    default: return IR3(b, FMA, x[0], x[1], x[2]);
    }
}

// A lone half is a pair whose upper element is zero.
static IrValue *on_halves(IrBuilder *b, Arithmetic which, IrValue *const *x, PtxType type) {
    IsaOp fma = is_bfloat(type) ? OP_FMA_BF16X2 : OP_FMA_F16X2;
    switch (which) {
    case SUM: return ir_binary(b, is_bfloat(type) ? OP_ADD_BF16X2 : OP_ADD_F16X2, x[0], x[1]);
    case DIFFERENCE:
        return ir_ternary(b, fma, x[1], repeated(b, type, is_bfloat(type) ? 0xbf80 : 0xbc00), x[0]);
    case PRODUCT: return ir_ternary(b, fma, x[0], x[1], repeated(b, type, 0x8000));
    default: return ir_ternary(b, fma, x[0], x[1], x[2]);
    }
}

// .sat, or else .relu, which leaves NaN alone.
static IrValue *clamped(IrBuilder *b, IrValue *value, PtxType type, bool saturates) {
    IrValue *whole = NULL;
    for (unsigned i = 0; i < ptx_types[type].count; i++) {
        IrValue *x = ptx_unpack_float(b, value, type, i, false), *zero = build_float_like(b, x, 0);
        whole = repack(b, whole, saturates ? ptx_saturate(b, x) : ir_select(b, IR2(b, FLE, x, zero), zero, x),
                       type, i);
    }
    return whole;
}

static IrValue *compute(IrBuilder *b, Arithmetic which, IrValue *const *x, PtxType type, int rounding) {
    return element_bits(type) == 16    ? on_halves(b, which, x, type)
           : rounding > ISA_TO_NEAREST ? directed(b, which, x, rounding)
                                       : nearest(b, which, x);
}

static IrValue *doubled(IrBuilder *b, IrValue *x, PtxType type) {
    return x ? compute(b, SUM, (IrValue *[]){x, x}, type, ISA_TO_NEAREST) : NULL;
}

// The hardware rounds as if exponents had no lower end, and flushes what is then too small. So it flushes
// some results that would have rounded up to the least normal number. Twice the result, computed anew, shows
// which.
IrValue *ptx_flush_by_double(IrBuilder *b, IrValue *result, IrValue *twice, PtxType type) {
    unsigned bits = element_bits(type);
    IrValue *kept = NULL;
    for (unsigned at = 0; at < ptx_bits(type); at += bits) {
        uint32_t upper_exponent = type == PTX_F32 ? 0x7f000000 : (is_bfloat(type) ? 0x7f00U : 0x7800U) << at;
        IrValue *is_tiny = ir_with(b, OP_EQ32, ir_with(b, OP_AND32, twice, upper_exponent), 0);
        IrValue *mask = IR3(b, SELECT, is_tiny, ir_word(b, 1U << (at + bits - 1)),
                            ir_word(b, (uint32_t)low_bits(bits) << at));
        kept = kept ? IR2(b, OR, kept, mask) : mask;
    }
    return IR2(b, AND, result, kept);
}

static void lower_arithmetic(PtxLowering *l) {
    IrBuilder *b = l->b;
    Arithmetic which = l->row->variant;
    bool is_half = element_bits(l->type) == 16, flushes = l->type != PTX_F64 && ptx_take(l, "ftz");
    int rounding = is_half ? ptx_take_any(l, "rn") : ptx_take_rounding(l),
        clamp = l->type == PTX_F64 ? -1 : ptx_take_any(l, "sat relu");
    // Fast math makes every operation so, and the machine has one instruction that flushes by itself.
    bool is_fast = flushes && l->type == PTX_F32 && rounding <= ISA_TO_NEAREST;
    flushes &= !is_fast;
    IrValue *x[3] = {0};
    for (uint32_t i = 0; i < (which == MULTIPLY_ADD ? 3 : 2); i++)
        x[i] = flushed_source(l, 1 + i, flushes);
    IrValue *result = is_fast ? as_multiply_add(b, OP_FMA_FLUSH32, which, x, rounding)
                              : compute(b, which, x, l->type, rounding);
    if (flushes && which >= PRODUCT) {
        x[0] = doubled(b, x[0], l->type);
        x[2] = doubled(b, x[2], l->type);
        result = ptx_flush_by_double(b, result, compute(b, which, x, l->type, rounding), l->type);
    }
    result = flush(b, result, l->type, flushes);
    ptx_result(l, l->type, clamp < 0 ? result : clamped(b, result, l->type, clamp == 0));
}

static IrValue *native(IrBuilder *b, IsaOp op, IrValue *x, IrValue *y) {
    return ir_arithmetic(b, op, x, y, NULL, ISA_NATIVE);
}

// The approximations of doubles that flush see and give only upper words.
static IrValue *upper_word(IrBuilder *b, IrValue *x) {
    return ir_binary(b, OP_PACK, ir_word(b, 0), ir_unary(b, OP_HIGH, x));
}

static IrValue *rounded_quotient(IrBuilder *b, IrValue *x, IrValue *y, int rounding) {
    return rounding ? ir_ternary(b, IR_LIKE(FDIV_ROUND, x), x, y, ir_word(b, (uint32_t)rounding))
                    : IR2(b, FDIV, x, y);
}

// `variant` tells whether it is a reciprocal.
static void lower_divide(PtxLowering *l) {
    enum { APPROXIMATE, FULL };
    IrBuilder *b = l->b;
    bool flushes = ptx_take(l, "ftz"), is_reciprocal = l->row->variant;
    int mode = ptx_take_any(l, is_reciprocal ? "approx" : "approx full"),
        rounding = mode < 0 ? ptx_take_one(l, "rn rz rp rm") : 0;
    IrValue *y = flushed_source(l, is_reciprocal ? 1 : 2, flushes),
            *x = is_reciprocal ? build_float_like(b, y, 1) : flushed_source(l, 1, flushes);
    IrValue *quotient;
    if (mode < 0)
        quotient = rounded_quotient(b, x, y, rounding);
    else if (l->type == PTX_F64)
        quotient = upper_word(b, native(b, OP_FDIV64, x, upper_word(b, y)));
    else
        quotient =
            mode == APPROXIMATE && !is_reciprocal ? build_fast_divide(b, x, y) : native(b, OP_FDIV32, x, y);
    if (flushes && mode < 0 && l->type == PTX_F32)
        quotient = ptx_flush_by_double(b, quotient, rounded_quotient(b, doubled(b, x, PTX_F32), y, rounding),
                                       PTX_F32);
    ptx_result(l, l->type, flush(b, quotient, l->type, flushes));
}

static void lower_root(PtxLowering *l) {
    IrBuilder *b = l->b;
    IrValue *x = flushed_source(l, 1, ptx_take(l, "ftz"));
    int rounding = l->type == PTX_F32 && ptx_take(l, "approx") ? -1 : ptx_take_one(l, "rn rz rp rm");
    ptx_result(l, l->type,
               rounding < 0 ? native(b, OP_SQRT32, x, NULL)
               : rounding   ? ir_with(b, IR_LIKE(SQRT_ROUND, x), x, (uint64_t)rounding)
                            : IR1(b, SQRT, x));
}

static void lower_reciprocal_root(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool flushes = ptx_take(l, "ftz");
    IrValue *x = flushed_source(l, 1, flushes);
    ptx_take_one(l, "approx");
    ptx_result(l, l->type,
               l->type == PTX_F64 && flushes ? upper_word(b, native(b, OP_RSQRT64, upper_word(b, x), NULL))
                                             : IR1(b, RSQRT, x));
}

// `variant` is the opcode.
static void lower_function(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool flushes = ptx_take(l, "ftz");
    IrValue *x = ptx_source(l, 1, l->type), *result = NULL;
    ptx_take_one(l, "approx");
    for (unsigned i = 0; i < ptx_types[l->type].count; i++)
        result =
            repack(b, result, native(b, l->row->variant, ptx_unpack_float(b, x, l->type, i, flushes), NULL),
                   l->type, i);
    ptx_result(l, l->type, flush(b, result, l->type, flushes));
}

// `variant` tells whether it negates.
static void lower_sign(PtxLowering *l) {
    IrBuilder *b = l->b;
    IrValue *x = flushed_source(l, 1, ptx_take(l, "ftz"));
    if (element_bits(l->type) > 16)
        x = l->row->variant ? IR1(b, FNEG, x) : IR1(b, FABS, x);
    else
        x = l->row->variant ? IR2(b, XOR, x, repeated(b, l->type, 0x8000))
                            : IR2(b, AND, x, repeated(b, l->type, 0x7fff));
    ptx_result(l, l->type, x);
}

static IrValue *sign_of(IrBuilder *b, IrValue *x) {
    return IR2(b, AND, x, build_float_like(b, x, -0.0));
}

static void lower_copy_sign(PtxLowering *l) {
    ptx_result(
        l, l->type,
        IR2(l->b, OR, sign_of(l->b, ptx_source(l, 1, l->type)), IR1(l->b, FABS, ptx_source(l, 2, l->type))));
}

static IrValue *is_nan(IrBuilder *b, IrValue *x) {
    return IR2(b, FNE, x, x);
}

// `variant` tells whether it is the maximum.
static void lower_extreme(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool flushes = ptx_take(l, "ftz"), keeps_nan = ptx_take(l, "NaN"),
         mixes_signs = ptx_take(l, "xorsign") && ptx_take_one(l, "abs") == 0;
    IrValue *first = ptx_source(l, 1, l->type), *second = ptx_source(l, 2, l->type), *result = NULL;
    if (element_bits(l->type) == 16 && !flushes && !keeps_nan && !mixes_signs) {
        static const IsaOp ops[2][2] = {{OP_MIN_F16X2, OP_MAX_F16X2}, {OP_MIN_BF16X2, OP_MAX_BF16X2}};
        ptx_result(l, l->type, ir_binary(b, ops[is_bfloat(l->type)][l->row->variant], first, second));
        return;
    }
    for (unsigned i = 0; i < ptx_types[l->type].count; i++) {
        IrValue *x = ptx_unpack_float(b, first, l->type, i, flushes),
                *y = ptx_unpack_float(b, second, l->type, i, flushes);
        IrValue *size_x = mixes_signs ? IR1(b, FABS, x) : x, *size_y = mixes_signs ? IR1(b, FABS, y) : y;
        IrValue *chosen = l->row->variant ? IR2(b, FMAX, size_x, size_y) : IR2(b, FMIN, size_x, size_y);
        if (keeps_nan)
            chosen =
                ir_select(b, IR2(b, OR, is_nan(b, x), is_nan(b, y)), build_float_like(b, x, NAN), chosen);
        if (mixes_signs) { // from the operands themselves, since converting a NaN loses its sign
            IrValue *sign = sign_of(b, IR2(b, SHL, IR2(b, XOR, first, second),
                                           ir_word(b, element_bits(l->type) == 16 && !i ? 16 : 0)));
            chosen = ir_select(b, is_nan(b, chosen), chosen, IR2(b, OR, chosen, sign));
        }
        result = repack(b, result, chosen, l->type, i);
    }
    ptx_result(l, l->type, result);
}

// PTX counts zero as a normal number.
static void lower_test(PtxLowering *l) {
    enum { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL };
    IrBuilder *b = l->b;
    int class = ptx_take_one(l, "finite infinite number notanumber normal subnormal");
    IrValue *size = IR1(b, FABS, ptx_source(l, 1, l->type)), *infinity = build_float_like(b, size, INFINITY),
            *result;
    if (class == FINITE || class == INFINITE) {
        result = class == FINITE ? IR2(b, FLT, size, infinity) : IR2(b, FEQ, size, infinity);
    } else if (class == NUMBER || class == NOT_A_NUMBER) {
        result = class == NUMBER ? IR2(b, FEQ, size, size) : is_nan(b, size);
    } else {
        IrValue *least = build_float_like(b, size, l->type == PTX_F64 ? 0x1p-1022 : 0x1p-126);
        result = IR2(b, AND, IR2(b, FLT, size, least), IR2(b, FNE, size, build_float_like(b, size, 0)));
        result = class == NORMAL ? IR2(b, AND, ir_not(b, result), IR2(b, FLT, size, infinity)) : result;
    }
    ptx_result(l, PTX_PRED, result);
}

const PtxRow ptx_float_rows[] = {
    {"add", lower_arithmetic, ANY_FLOAT, 3, 3, PTX_SIMPLE, SUM},
    {"sub", lower_arithmetic, ANY_FLOAT, 3, 3, PTX_SIMPLE, DIFFERENCE},
    {"mul", lower_arithmetic, ANY_FLOAT, 3, 3, PTX_SIMPLE, PRODUCT},
    {"fma", lower_arithmetic, ANY_FLOAT, 4, 4, PTX_SIMPLE, MULTIPLY_ADD},
    {"mad", lower_arithmetic, PTX_FLOAT_TYPES, 4, 4, PTX_SIMPLE, MULTIPLY_ADD},
    {"div", lower_divide, PTX_FLOAT_TYPES, 3, 3, PTX_SIMPLE, false},
    {"rcp", lower_divide, PTX_FLOAT_TYPES, 2, 2, PTX_SIMPLE, true},
    {"sqrt", lower_root, PTX_FLOAT_TYPES, 2, 2, PTX_SIMPLE, 0},
    {"rsqrt", lower_reciprocal_root, PTX_FLOAT_TYPES, 2, 2, PTX_SIMPLE, 0},
    {"sin", lower_function, PTX_SET(F32), 2, 2, PTX_SIMPLE, OP_SIN32},
    {"cos", lower_function, PTX_SET(F32), 2, 2, PTX_SIMPLE, OP_COS32},
    {"lg2", lower_function, PTX_SET(F32), 2, 2, PTX_SIMPLE, OP_LOG232},
    {"ex2", lower_function, PTX_SET(F32) | PTX_HALF_TYPES, 2, 2, PTX_SIMPLE, OP_EXP232},
    {"tanh", lower_function, PTX_SET(F32) | PTX_HALF_TYPES, 2, 2, PTX_SIMPLE, OP_TANH32},
    {"abs", lower_sign, ANY_FLOAT, 2, 2, PTX_SIMPLE, false},
    {"neg", lower_sign, ANY_FLOAT, 2, 2, PTX_SIMPLE, true},
    {"copysign", lower_copy_sign, PTX_FLOAT_TYPES, 3, 3, PTX_SIMPLE, 0},
    {"min", lower_extreme, ANY_FLOAT, 3, 3, PTX_SIMPLE, false},
    {"max", lower_extreme, ANY_FLOAT, 3, 3, PTX_SIMPLE, true},
    {"testp", lower_test, PTX_FLOAT_TYPES, 2, 2, PTX_SIMPLE, 0},
    {0},
};
