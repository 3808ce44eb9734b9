// Conversions between number types.
#include "frontend/ptx/lower.h"

enum {
    INTEGERS = PTX_INT_TYPES | PTX_SET(U8) | PTX_SET(S8),
    SCALAR_FLOATS = PTX_FLOAT_TYPES | PTX_SET(F16) | PTX_SET(BF16),
    BYTE_PAIRS = PTX_SET(E4M3X2) | PTX_SET(E5M2X2),
};

static BuildInteger integer_of(PtxType type) {
    return (BuildInteger){ptx_bits(type), ptx_is_signed(type)};
}

// Rounding twice is harmless if an inexact first result is made odd.
static IrValue *integer_to_odd_double(IrBuilder *b, IrValue *x, PtxType from) {
    if (ptx_bits(from) < 64)
        return build_integer_to_float(b, x, integer_of(from), 64, ISA_TO_NEAREST);
    IrValue *up = build_integer_to_float(b, x, integer_of(from), 64, ISA_TO_POSITIVE),
            *down = build_integer_to_float(b, x, integer_of(from), 64, ISA_TO_NEGATIVE);
    return ir_select(b, ir_with(b, OP_NE32, ir_with(b, OP_AND32, ir_unary(b, OP_LOW, up), 1), 0), up, down);
}

static IrValue *from_integer(PtxLowering *l, IrValue *x, PtxType from) {
    IrBuilder *b = l->b;
    PtxType to = l->type;
    bool saturates = ptx_take(l, "sat");
    if (!ptx_is_float(to))
        return build_convert_integer(b, x, integer_of(from), integer_of(to), saturates);
    IsaRounding rounding = ptx_take_one(l, "rn rz rp rm");
    ptx_take(l, "ftz");
    if (saturates)
        return ptx_round_float(
            b, ptx_saturate(b, build_integer_to_float(b, x, integer_of(from), 32, rounding)), to, rounding);
    return to == PTX_BF16 ? ptx_round_float(b, integer_to_odd_double(b, x, from), to, rounding)
                          : build_integer_to_float(b, x, integer_of(from), ptx_bits(to), rounding);
}

// It always saturates. NaN gives 0, or only the top bit where either type has 64 bits.
static IrValue *float_to_integer(PtxLowering *l, IrValue *x) {
    IrBuilder *b = l->b;
    BuildInteger to = integer_of(l->type);
    ptx_take(l, "sat");
    IrValue *result =
        build_float_to_integer(b, x, 32 * ir_words(x), to, ptx_take_one(l, "rni rzi rpi rmi"), BUILD_OPEN);
    if (to.bits >= 32 || x->width != IR_WIDE)
        return result;
    return ir_select(b, IR2(b, FNE, x, x), ir_word(b, 1U << (to.bits - 1)), result);
}

static IrValue *without_negatives(IrBuilder *b, IrValue *x) {
    IrValue *zero = build_float_like(b, x, 0);
    return ir_select(b, IR2(b, FLE, x, zero), zero, x);
}

// An infinity becomes the code below it.
static IrValue *kept_finite(IrBuilder *b, IrValue *half, uint32_t infinity) {
    IrValue *is_infinite = ir_with(b, OP_EQ32, ir_with(b, OP_AND32, half, 0x7fff), infinity);
    return ir_select(b, is_infinite, ir_with(b, OP_SUB32, half, 1), half);
}

// A tf32 is an f32 whose low 13 bits are zero.
static IrValue *round_to_tf32(PtxLowering *l, IrValue *x) {
    enum { AWAY, EVEN, TOWARD_ZERO, STEP = 1 << 13 };
    IrBuilder *b = l->b;
    int rounding = ptx_take_one(l, "rna rn rz");
    x = ptx_take(l, "relu") ? without_negatives(b, x) : x;
    IrValue *bias = ir_word(b, rounding == TOWARD_ZERO ? 0 : rounding == AWAY ? STEP / 2 : STEP / 2 - 1);
    if (rounding == EVEN)
        bias = IR2(b, ADD, bias, ir_with(b, OP_AND32, ir_with(b, OP_USHR32, x, 13), 1));
    IrValue *rounded =
        ir_select(b, IR2(b, FNE, x, x), rounding == AWAY ? x : ir_word(b, INT32_MAX), IR2(b, ADD, x, bias));
    rounded = ir_with(b, OP_AND32, rounded, (uint32_t)-STEP);
    if (!ptx_take(l, "satfinite"))
        return rounded;
    IrValue *is_finite = ir_with(b, OP_ULT32, IR1(b, FABS, rounded), 0x7f800000);
    return ir_select(b, is_finite, rounded, ir_with(b, OP_SUB32, rounded, STEP));
}

// The modifiers of a conversion to a float.
typedef struct {
    int rounding, whole_rounding; // -1 where it has none
    bool flushes, saturates, drops_negatives, stays_finite;
} Narrowing;

static Narrowing take_narrowing(PtxLowering *l, bool flushes) {
    Narrowing how = {.rounding = ptx_take_rounding(l), .flushes = flushes};
    how.whole_rounding = ptx_take_any(l, "rni rzi rpi rmi");
    how.saturates = ptx_take(l, "sat");
    how.drops_negatives = ptx_take(l, "relu");
    how.stays_finite = ptx_take(l, "satfinite");
    return how;
}

// One element of the type.
static IrValue *narrow(IrBuilder *b, IrValue *x, PtxType to, const Narrowing *how) {
    x = how->whole_rounding < 0 ? x : build_round(b, x, how->whole_rounding);
    x = how->saturates ? ptx_saturate(b, x) : how->drops_negatives ? without_negatives(b, x) : x;
    if (BYTE_PAIRS >> to & 1)
        return ir_unary(b, to == PTX_E4M3X2 ? OP_F32_TO_E4M3 : OP_F32_TO_E5M2, x);
    IsaRounding rounding = MAX(how->rounding, ISA_TO_NEAREST);
    IrValue *twice = how->flushes && to == PTX_F32 && x->width == IR_WIDE
                         ? ptx_round_float(b, IR2(b, FADD, x, x), to, rounding)
                         : NULL;
    x = ptx_round_float(b, x, to, rounding);
    if (to == PTX_F32)
        return twice ? ptx_flush_by_double(b, x, twice, to) : how->flushes ? ir_unary(b, OP_FLUSH32, x) : x;
    return how->stays_finite && to != PTX_F64
               ? kept_finite(b, x, ptx_types[to].kind == ISA_BFLOAT ? 0x7f80 : 0x7c00)
               : x;
}

// An e5m2 is the upper byte of a half. An e4m3 in the same place is a half 2^8 times too small, and has no
// infinity.
static IrValue *byte_to_float(IrBuilder *b, IrValue *byte, PtxType type) {
    if (type == PTX_E5M2X2)
        return build_from_half(b, ir_with(b, OP_SHL32, byte, 8));
    IrValue *size = ir_with(b, OP_AND32, byte, 0x7f),
            *sign = ir_with(b, OP_SHL32, ir_with(b, OP_AND32, byte, 0x80), 8);
    IrValue *small = build_from_half(b, IR2(b, OR, sign, ir_with(b, OP_SHL32, size, 7)));
    return IR3(b, SELECT, ir_with(b, OP_EQ32, size, 0x7f), ir_word(b, INT32_MAX),
               IR2(b, FMUL, small, build_float_like(b, small, 0x1p8)));
}

// Of two sources, the first goes to the upper element.
static void lower_to_pair(PtxLowering *l) {
    IrBuilder *b = l->b;
    PtxType from = ptx_take_type(l, PTX_SET(F32) | (l->type == PTX_F16X2    ? BYTE_PAIRS
                                                    : l->type == PTX_BF16X2 ? 0
                                                                            : PTX_SET(F16X2)));
    Narrowing how = take_narrowing(l, false);
    IrValue *result = NULL;
    ptx_require_operands(l, from == PTX_F32 ? 3 : 2);
    if (BYTE_PAIRS >> l->type & 1 && (how.rounding != ISA_TO_NEAREST || !how.stays_finite))
        ptx_refuse(l);
    for (uint32_t i = 0; i < 2; i++) {
        IrValue *x = ptx_source(l, from == PTX_F32 ? 2 - i : 1, from);
        x = BYTE_PAIRS >> from & 1 ? byte_to_float(b, ir_extract_bytes(b, x, i, 1), from)
                                   : ptx_unpack_float(b, x, from, i, false);
        result =
            ir_deposit_bytes(b, result, IR_WORD, i * ptx_bits(l->type) / 16, narrow(b, x, l->type, &how));
    }
    ptx_result(l, l->type, result);
}

static void lower_convert(PtxLowering *l) {
    PtxType from = ptx_take_type(l, l->type == PTX_TF32 ? PTX_SET(F32) : INTEGERS | SCALAR_FLOATS);
    IrValue *x = ptx_source(l, 1, from);
    if (!ptx_is_float(from) || l->type == PTX_TF32) {
        ptx_result(l, l->type, l->type == PTX_TF32 ? round_to_tf32(l, x) : from_integer(l, x, from));
        return;
    }
    bool flushes = ptx_take(l, "ftz");
    x = ptx_unpack_float(l->b, x, from, 0, flushes && from == PTX_F32 && l->type != PTX_F16);
    if (ptx_is_float(l->type)) {
        Narrowing how = take_narrowing(l, flushes);
        ptx_result(l, l->type, narrow(l->b, x, l->type, &how));
    } else {
        ptx_result(l, l->type, float_to_integer(l, x));
    }
}

// Two saturated integers, below what a third operand holds.
static void lower_pack(PtxLowering *l) {
    static const BuildInteger targets[] = {{16, false}, {16, true}, {8, false}, {8, true},
                                           {4, false},  {4, true},  {2, false}, {2, true}};
    IrBuilder *b = l->b;
    BuildInteger to = targets[ptx_take_one(l, "u16 s16 u8 s8 u4 s4 u2 s2")];
    uint32_t greatest = (uint32_t)low_bits(to.bits - to.is_signed);
    ptx_take_one(l, "sat");
    ptx_take_one(l, "s32");
    ptx_require_operands(l, to.bits < 16 && ptx_take_one(l, "b32") == 0 ? 4 : 3);
    IrValue *result = to.bits < 16 ? ptx_source(l, 3, PTX_B32) : ir_word(b, 0);
    for (uint32_t i = 1; i <= 2; i++) {
        IrValue *x =
            ir_with(b, OP_SMIN32,
                    ir_with(b, OP_SMAX32, ptx_source(l, i, PTX_S32), to.is_signed ? ~greatest : 0), greatest);
        result =
            IR2(b, OR, ir_with(b, OP_SHL32, result, to.bits), ir_with(b, OP_AND32, x, low_bits(to.bits)));
    }
    ptx_result(l, PTX_B32, result);
}

const PtxRow ptx_convert_rows[] = {
    {"cvt", lower_convert, INTEGERS | SCALAR_FLOATS | PTX_SET(TF32), 2, 2, PTX_SIMPLE, 0},
    {"cvt", lower_to_pair, PTX_SET(F16X2) | PTX_SET(BF16X2) | BYTE_PAIRS, 2, 3, PTX_SIMPLE, 0},
    {"cvt.pack", lower_pack, 0, 3, 4, PTX_SIMPLE, 0},
    {0},
};
