// The machine has one meaning for each instruction. Another GPU's meaning is made from it with comparisons
// and selects, which stand for what that GPU does within the one instruction, and so are marked to take no
// time.
#include <math.h>

#include "frontend/builder/builder.h"

#define FOLDED(b, name, x, y) ir_arithmetic(b, IR_LIKE(name, x), x, y, NULL, ISA_FOLDED)

static IrValue *folded_select(IrBuilder *b, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    return ir_arithmetic(b, IR_LIKE(SELECT, if_true), condition, if_true, if_false, ISA_FOLDED);
}

static IrValue *equals(IrBuilder *b, IrValue *x, double value) {
    return FOLDED(b, FEQ, x, build_float_like(b, x, value));
}

// As OpenCL C and many programs do before each shift.
static bool is_masked_below(const IrValue *count, uint32_t limit) {
    const IrInstr *mask = ir_made_by(count, OP_AND32);
    return mask && ir_is_constant(mask->src[1]) && mask->src[1]->bits < limit;
}

IrValue *build_shift(IrBuilder *b, IsaOp shift, IrValue *x, IrValue *count) {
    uint32_t width = 32 * ir_words(x);
    if (!b->function->target.open.clamps_shift_counts || is_masked_below(count, width))
        return ir_binary(b, shift, x, count);
    if (shift == IR_LIKE(SSHR, x))
        return ir_binary(b, shift, x, FOLDED(b, UMIN, count, ir_word(b, width - 1)));
    IrValue *shifted = ir_binary(b, shift, x, count);
    return folded_select(b, FOLDED(b, ULT, count, ir_word(b, width)), shifted, build_integer_like(b, x, 0));
}

IrValue *build_remainder(IrBuilder *b, IsaOp remainder, IrValue *x, IrValue *y) {
    IrValue *rest = ir_binary(b, remainder, x, y);
    if (!b->function->target.open.zero_remainder_is_ones)
        return rest;
    return folded_select(b, FOLDED(b, EQ, y, build_integer_like(b, y, 0)),
                         build_integer_like(b, y, UINT64_MAX), rest);
}

IrValue *build_nan_conversion(IrBuilder *b, IrValue *number, IrValue *converted) {
    if (!b->function->target.open.nan_converts_to_sign_bit ||
        (number->width != IR_WIDE && converted->width != IR_WIDE))
        return converted;
    IrValue *sign_bit = build_integer_like(b, converted, UINT64_C(1) << (32 * ir_words(converted) - 1));
    return folded_select(b, FOLDED(b, FNE, number, number), sign_bit, converted);
}

// The value is the accurate one. Only where y * log2(x) is NaN does the detour show: for a negative x, and
// where zero meets infinity.
IrValue *build_fast_power(IrBuilder *b, IrValue *x, IrValue *y) {
    if (!b->function->target.open.fast_pow_takes_logarithm)
        return ir_arithmetic(b, IR_LIKE(POW, x), x, y, NULL, ISA_NATIVE);
    IrValue *size = IR1(b, FABS, x), *power = ir_arithmetic(b, IR_LIKE(POW, x), size, y, NULL, ISA_NATIVE);
    // This is zero, infinite or NaN just where the logarithm is.
    IrValue *like_logarithm = FOLDED(b, FSUB, size, build_float_like(b, x, 1));
    like_logarithm = folded_select(b, equals(b, x, 0), build_float_like(b, x, INFINITY), like_logarithm);
    IrValue *product = FOLDED(b, FMUL, y, like_logarithm), *is_nan = FOLDED(b, FNE, product, product);
    IrValue *is_negative = FOLDED(b, FLT, x, build_float_like(b, x, 0));
    return folded_select(b, FOLDED(b, OR, is_nan, is_negative), build_float_like(b, x, NAN), power);
}

// The reciprocal of such a divisor is too small to be a normal number, and dividing by infinity does the
// same.
IrValue *build_fast_divide(IrBuilder *b, IrValue *x, IrValue *y) {
    if (b->function->target.open.fast_divide_flushes && y->width != IR_WIDE) {
        IrValue *is_huge = FOLDED(b, FLT, build_float_like(b, y, 0x1p126), IR1(b, FABS, y));
        IrValue *quotient = ir_arithmetic(b, OP_FDIV32, x, y, NULL, ISA_NATIVE);
        IrValue *zero = FOLDED(b, AND, y, build_float_like(b, y, -0.0));
        return folded_select(b, is_huge, FOLDED(b, FMUL, x, zero), quotient);
    }
    return ir_arithmetic(b, IR_LIKE(FDIV, x), x, y, NULL, ISA_NATIVE);
}
