// Integer arithmetic.
#include "frontend/ptx/lower.h"

enum { SUBTRACTS = 1, TAKES_CARRY = 2, ADDS_THIRD = 4 };
enum { LOW_HALF, HIGH_HALF, WHOLE };
enum {
    SIGNED_TYPES = PTX_SET(S16) | PTX_SET(S32) | PTX_SET(S64),
    PAIR_TYPES = PTX_SET(U16X2) | PTX_SET(S16X2)
};

// Extended to its whole register.
static IrValue *extended(PtxLowering *l, uint32_t index) {
    IrValue *value = ptx_source(l, index, l->type);
    return ptx_is_signed(l->type) ? build_sign_extended(l->b, value, ptx_bits(l->type)) : value;
}

static void wrapped_result(PtxLowering *l, IrValue *value) {
    ptx_result(l, l->type, build_wrapped(l->b, value, ptx_bits(l->type)));
}

static IrValue *widened(IrBuilder *b, IrValue *word, bool is_signed) {
    return is_signed ? ir_unary(b, OP_SEXT, word) : ir_resize(b, word, IR_WIDE);
}

// Hardware subtracts by adding the complement, so after a subtraction its flag means "no borrow". That shows
// only in a chain that mixes additions and subtractions.
static IrValue *sum_with_carry(PtxLowering *l, IrValue *x, IrValue *y, int variant) {
    IrBuilder *b = l->b;
    bool subtracts = variant & SUBTRACTS, sets_carry = ptx_take(l, "cc");
    if ((sets_carry || variant & TAKES_CARRY) && ptx_bits(l->type) < 32)
        ptx_refuse(l);
    IrValue *sum = subtracts ? IR2(b, SUB, x, y) : IR2(b, ADD, x, y);
    IrValue *wraps = !sets_carry ? NULL : subtracts ? IR2(b, ULT, x, y) : IR2(b, ULT, sum, x);
    if (variant & TAKES_CARRY) {
        IrValue *carry = ptx_read_carry(l), *partial = sum;
        IrValue *step = ir_resize(b, subtracts ? ir_not(b, carry) : carry, x->width);
        sum = subtracts ? IR2(b, SUB, partial, step) : IR2(b, ADD, partial, step);
        if (sets_carry)
            wraps = IR2(b, OR, wraps, subtracts ? IR2(b, ULT, partial, step) : IR2(b, ULT, sum, partial));
    }
    if (sets_carry)
        ptx_write_carry(l, subtracts ? ir_not(b, wraps) : wraps);
    return sum;
}

static void lower_add(PtxLowering *l) {
    IrValue *x = ptx_source(l, 1, l->type), *y = ptx_source(l, 2, l->type);
    int variant = l->row->variant;
    bool saturates = l->type == PTX_S32 && !(variant & TAKES_CARRY) && ptx_take(l, "sat");
    wrapped_result(l, saturates ? build_saturating_sum(l->b, x, y, 32, true, variant & SUBTRACTS)
                                : sum_with_carry(l, x, y, variant));
}

// A product with a constant is left in the form that pass_fold_addresses knows.
static IrValue *wide_product(IrBuilder *b, IrValue *x, IrValue *y, IrValue *addend, bool is_signed) {
    if (!ir_is_constant(y))
        return ir_ternary(b, is_signed ? OP_SMAD_WIDE : OP_UMAD_WIDE, x, y, addend);
    return IR2(b, ADD, IR2(b, MUL, widened(b, x, is_signed), widened(b, y, is_signed)), addend);
}

static void lower_wide_multiply(PtxLowering *l) {
    IrBuilder *b = l->b;
    if (ptx_bits(l->type) == 64 || l->row->variant & TAKES_CARRY)
        ptx_refuse(l);
    PtxType type = l->type + 1; // of twice the size
    IrValue *x = extended(l, 1), *y = extended(l, 2);
    IrValue *addend = l->row->variant & ADDS_THIRD
                          ? ptx_source(l, 3, type)
                          : ir_constant(b->function, ir_width_of_bytes(ptx_bits(type) / 8), 0);
    ptx_result(l, type,
               ptx_bits(type) == 64 ? wide_product(b, x, y, addend, ptx_is_signed(type))
                                    : IR2(b, ADD, IR2(b, MUL, x, y), addend));
}

static void finish_product(PtxLowering *l, IrValue *product, int half) {
    if (l->row->variant & ADDS_THIRD) {
        IrValue *addend = ptx_source(l, 3, l->type);
        product = half == HIGH_HALF && l->type == PTX_S32 && ptx_take(l, "sat")
                      ? build_saturating_sum(l->b, product, addend, 32, true, false)
                      : sum_with_carry(l, product, addend, l->row->variant);
    }
    wrapped_result(l, product);
}

static void lower_multiply(PtxLowering *l) {
    int half = ptx_take_one(l, "lo hi wide");
    if (half == WHOLE) {
        lower_wide_multiply(l);
        return;
    }
    IrValue *x = ptx_source(l, 1, l->type), *y = ptx_source(l, 2, l->type);
    finish_product(l,
                   half == LOW_HALF
                       ? IR2(l->b, MUL, x, y)
                       : build_high_product(l->b, x, y, ptx_bits(l->type), ptx_is_signed(l->type)),
                   half);
}

static IrValue *field_of(IrBuilder *b, IrValue *word, unsigned offset, unsigned count, bool is_signed) {
    IrValue *shifted = ir_with(b, OP_USHR32, word, offset);
    return is_signed ? ir_with(b, OP_SEXT_BITS, shifted, count)
                     : ir_with(b, OP_AND32, shifted, low_bits(count));
}

static void lower_multiply24(PtxLowering *l) {
    IrBuilder *b = l->b;
    int half = ptx_take_one(l, "lo hi");
    bool is_signed = ptx_is_signed(l->type);
    IrValue *x = field_of(b, ptx_source(l, 1, l->type), 0, 24, is_signed),
            *y = field_of(b, ptx_source(l, 2, l->type), 0, 24, is_signed);
    finish_product(l,
                   half == LOW_HALF
                       ? IR2(b, MUL, x, y)
                       : ir_extract_bytes(b, wide_product(b, x, y, ir_wide(b, 0), is_signed), 2, 4),
                   half);
}

static IrValue *extreme(IrBuilder *b, IrValue *x, IrValue *y, bool is_signed, bool is_max) {
    if (is_signed)
        return is_max ? IR2(b, SMAX, x, y) : IR2(b, SMIN, x, y);
    return is_max ? IR2(b, UMAX, x, y) : IR2(b, UMIN, x, y);
}

static void lower_difference_sum(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool is_signed = ptx_is_signed(l->type);
    IrValue *x = extended(l, 1), *y = extended(l, 2);
    IrValue *difference = IR2(b, SUB, extreme(b, x, y, is_signed, true), extreme(b, x, y, is_signed, false));
    wrapped_result(l, IR2(b, ADD, difference, ptx_source(l, 3, l->type)));
}

static void lower_divide(PtxLowering *l) {
    IrValue *x = extended(l, 1), *y = extended(l, 2);
    wrapped_result(l, ptx_is_signed(l->type) ? IR2(l->b, SDIV, x, y) : IR2(l->b, UDIV, x, y));
}

static void lower_remainder(PtxLowering *l) {
    IrValue *x = extended(l, 1), *y = extended(l, 2);
    wrapped_result(l,
                   build_remainder(l->b, ptx_is_signed(l->type) ? IR_LIKE(SREM, x) : IR_LIKE(UREM, x), x, y));
}

static void lower_abs(PtxLowering *l) {
    wrapped_result(l, IR1(l->b, ABS, extended(l, 1)));
}

static void lower_negate(PtxLowering *l) {
    IrValue *x = ptx_source(l, 1, l->type);
    wrapped_result(l, IR2(l->b, SUB, build_integer_like(l->b, x, 0), x));
}

enum { LEAST, GREATEST, SUM };

static IrValue *combine(IrBuilder *b, int how, IrValue *x, IrValue *y, bool is_signed, bool clamps_at_zero) {
    IrValue *result = how == SUM ? IR2(b, ADD, x, y) : extreme(b, x, y, is_signed, how == GREATEST);
    return clamps_at_zero ? IR2(b, SMAX, result, build_integer_like(b, x, 0)) : result;
}

static void lower_extreme(PtxLowering *l) {
    bool is_signed = ptx_is_signed(l->type);
    IrValue *x = extended(l, 1), *y = extended(l, 2);
    wrapped_result(l, combine(l->b, l->row->variant, x, y, is_signed, is_signed && ptx_take(l, "relu")));
}

static void lower_pair(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool is_signed = ptx_is_signed(l->type),
         clamps = is_signed && l->row->variant != SUM && ptx_take(l, "relu");
    IrValue *x = ptx_source(l, 1, l->type), *y = ptx_source(l, 2, l->type), *result = NULL;
    for (unsigned at = 0; at < 32; at += 16) {
        IrValue *first = field_of(b, x, at, 16, is_signed), *second = field_of(b, y, at, 16, is_signed);
        result = ir_deposit_bytes(
            b, result, IR_WORD, at / 8,
            build_wrapped(b, combine(b, l->row->variant, first, second, is_signed, clamps), 16));
    }
    ptx_result(l, l->type, result);
}

// `variant` is the number of products.
static void lower_dot_product(PtxLowering *l) {
    static const IsaOp ops[2][2][2] = {{{OP_DOT2_UU, OP_DOT2_US}, {OP_DOT2_SU, OP_DOT2_SS}},
                                       {{OP_DOT4_UU, OP_DOT4_US}, {OP_DOT4_SU, OP_DOT4_SS}}};
    bool has_four = l->row->variant == 4, takes_upper_bytes = !has_four && ptx_take_one(l, "lo hi");
    IsaOp op = ops[has_four][ptx_is_signed(l->type)][ptx_is_signed(ptx_take_type(l, PTX_INT32_TYPES))];
    IrValue *x = ptx_source(l, 1, PTX_B32),
            *y = ir_with(l->b, OP_USHR32, ptx_source(l, 2, PTX_B32), takes_upper_bytes ? 16 : 0);
    ptx_result(l, PTX_B32, ir_ternary(l->b, op, x, y, ptx_source(l, 3, PTX_B32)));
}

const PtxRow ptx_integer_rows[] = {
    {"add", lower_add, PTX_INT_TYPES, 3, 3, PTX_SIMPLE, 0},
    {"sub", lower_add, PTX_INT_TYPES, 3, 3, PTX_SIMPLE, SUBTRACTS},
    {"addc", lower_add, PTX_LARGE_INT_TYPES, 3, 3, PTX_SIMPLE, TAKES_CARRY},
    {"subc", lower_add, PTX_LARGE_INT_TYPES, 3, 3, PTX_SIMPLE, SUBTRACTS | TAKES_CARRY},
    {"mul", lower_multiply, PTX_INT_TYPES, 3, 3, PTX_SIMPLE, 0},
    {"mad", lower_multiply, PTX_INT_TYPES, 4, 4, PTX_SIMPLE, ADDS_THIRD},
    {"madc", lower_multiply, PTX_LARGE_INT_TYPES, 4, 4, PTX_SIMPLE, ADDS_THIRD | TAKES_CARRY},
    {"mul24", lower_multiply24, PTX_INT32_TYPES, 3, 3, PTX_PURE, 0},
    {"mad24", lower_multiply24, PTX_INT32_TYPES, 4, 4, PTX_PURE, ADDS_THIRD},
    {"sad", lower_difference_sum, PTX_INT_TYPES, 4, 4, PTX_SIMPLE, 0},
    // A guard may be what keeps the divisor from being zero, so these are not pure.
    {"div", lower_divide, PTX_INT_TYPES, 3, 3, 0, 0},
    {"rem", lower_remainder, PTX_INT_TYPES, 3, 3, 0, 0},
    {"abs", lower_abs, SIGNED_TYPES, 2, 2, PTX_SIMPLE, 0},
    {"neg", lower_negate, SIGNED_TYPES, 2, 2, PTX_SIMPLE, 0},
    {"min", lower_extreme, PTX_INT_TYPES, 3, 3, PTX_SIMPLE, LEAST},
    {"max", lower_extreme, PTX_INT_TYPES, 3, 3, PTX_SIMPLE, GREATEST},
    {"add", lower_pair, PAIR_TYPES, 3, 3, PTX_SIMPLE, SUM},
    {"min", lower_pair, PAIR_TYPES, 3, 3, PTX_SIMPLE, LEAST},
    {"max", lower_pair, PAIR_TYPES, 3, 3, PTX_SIMPLE, GREATEST},
    {"dp4a", lower_dot_product, PTX_INT32_TYPES, 4, 4, PTX_SIMPLE, 4},
    {"dp2a", lower_dot_product, PTX_INT32_TYPES, 4, 4, PTX_SIMPLE, 2},
    {0},
};
