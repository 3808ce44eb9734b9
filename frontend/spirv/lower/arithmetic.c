// The core instructions for arithmetic, bits, comparison and logic.
#include <float.h>
#include <math.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { IS_DIRECT = 1, SIGNED = 2, SWAPPED = 4, SHIFTS = 8, REMAINDER = 16 };

// Instructions that are one machine operation.
#define DIRECT(spirv, name, traits) [SpvOp##spirv] = {OP_##name##32, OP_##name##64, IS_DIRECT | (traits)}
static const struct {
    IsaOp narrow, wide;
    unsigned traits;
} direct[] = {
    // clang-format off
    DIRECT(IAdd, ADD, 0), DIRECT(ISub, SUB, 0), DIRECT(IMul, MUL, 0),
    DIRECT(UDiv, UDIV, 0), DIRECT(SDiv, SDIV, SIGNED),
    DIRECT(UMod, UREM, REMAINDER), DIRECT(SRem, SREM, REMAINDER | SIGNED),
    DIRECT(BitwiseAnd, AND, 0), DIRECT(BitwiseOr, OR, 0), DIRECT(BitwiseXor, XOR, 0),
    DIRECT(LogicalAnd, AND, 0), DIRECT(LogicalOr, OR, 0), DIRECT(LogicalNotEqual, XOR, 0),
    DIRECT(ShiftLeftLogical, SHL, SHIFTS), DIRECT(ShiftRightLogical, USHR, SHIFTS),
    DIRECT(ShiftRightArithmetic, SSHR, SHIFTS | SIGNED),
    DIRECT(IEqual, EQ, 0), DIRECT(INotEqual, NE, 0), DIRECT(PtrEqual, EQ, 0), DIRECT(PtrNotEqual, NE, 0),
    DIRECT(ULessThan, ULT, 0), DIRECT(ULessThanEqual, ULE, 0),
    DIRECT(UGreaterThan, ULT, SWAPPED), DIRECT(UGreaterThanEqual, ULE, SWAPPED),
    DIRECT(SLessThan, SLT, SIGNED), DIRECT(SLessThanEqual, SLE, SIGNED),
    DIRECT(SGreaterThan, SLT, SIGNED | SWAPPED), DIRECT(SGreaterThanEqual, SLE, SIGNED | SWAPPED),
    DIRECT(FAdd, FADD, 0), DIRECT(FSub, FSUB, 0), DIRECT(FMul, FMUL, 0), DIRECT(FDiv, FDIV, 0),
    DIRECT(FRem, FMOD, 0), DIRECT(FNegate, FNEG, 0), DIRECT(VectorTimesScalar, FMUL, 0),
    DIRECT(MatrixTimesScalar, FMUL, 0),
    DIRECT(FOrdEqual, FEQ, 0), DIRECT(FUnordNotEqual, FNE, 0),
    DIRECT(FOrdLessThan, FLT, 0), DIRECT(FOrdLessThanEqual, FLE, 0),
    DIRECT(FOrdGreaterThan, FLT, SWAPPED), DIRECT(FOrdGreaterThanEqual, FLE, SWAPPED),
    DIRECT(FUnordGreaterThanEqual, FNLT, 0), DIRECT(FUnordGreaterThan, FNLE, 0),
    DIRECT(FUnordLessThanEqual, FNLT, SWAPPED), DIRECT(FUnordLessThan, FNLE, SWAPPED),
    // clang-format on
};

static IrValue *direct_rule(Component *component) {
    IrBuilder *builder = component->builder;
    unsigned traits = direct[component->opcode].traits;
    IrValue *x = traits & SWAPPED ? component->y : component->x,
            *y = traits & SWAPPED ? component->x : component->y;
    IsaOp op = x->width == IR_WIDE ? direct[component->opcode].wide : direct[component->opcode].narrow;
    if (traits & SIGNED)
        x = build_sign_extended(builder, x, component->bits);
    if (traits & SHIFTS)
        y = ir_resize(builder, y, IR_WORD);
    else if (traits & SIGNED)
        y = build_sign_extended(builder, y, component->bits);
    const Lowering *lowering = component->lowering;
    bool cannot_wrap = component->bits == 32 &&
                       spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationNoSignedWrap);
    bool may_approximate = op == OP_FDIV32 && lowering->module->is_shader;
    IrValue *result = NULL;
    if (traits & SHIFTS)
        result = build_shift(builder, op, x, y);
    else if (traits & REMAINDER)
        result = build_remainder(builder, op, x, y);
    else if (may_approximate)
        result = build_fast_divide(builder, x, y);
    else
        result = ir_arithmetic(builder, op, x, y, NULL, cannot_wrap ? ISA_NO_SIGNED_WRAP : 0);
    bool is_float = isa_ops[op].result == ISA_F32 || op == OP_FNEG32;
    return is_float ? result : build_wrapped(builder, result, component->result_bits);
}

// The remainder with the sign of the divisor.
static IrValue *signed_modulo(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *rest = IR2(b, SREM, x, y), *zero = build_integer_like(b, x, 0);
    IrValue *is_off = IR2(b, AND, IR2(b, NE, rest, zero), IR2(b, SLT, IR2(b, XOR, rest, y), zero));
    return IR3(b, SELECT, is_off, IR2(b, ADD, rest, y), rest);
}

static IrValue *float_modulo(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *rest = IR2(b, FMOD, x, y), *zero = build_integer_like(b, x, 0);
    IrValue *is_off = IR2(b, AND, IR2(b, FNE, rest, zero), IR2(b, SLT, IR2(b, XOR, rest, y), zero));
    return IR3(b, SELECT, is_off, IR2(b, FADD, rest, y), rest);
}

static IrValue *extract_field(const Component *component, bool is_signed) {
    IrBuilder *b = component->builder;
    IrValue *offset = ir_resize(b, component->y, IR_WORD), *count = ir_resize(b, component->z, IR_WORD);
    return build_wrapped(b, build_extract_field(b, component->x, offset, count, is_signed), component->bits);
}

static IrValue *integer_rule(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x, *y = component->y;
    unsigned bits = component->bits;
    switch (component->opcode) {
    case SpvOpSelect: return ir_select(b, x, y, component->z);
    case SpvOpLogicalNot: return ir_not(b, x);
    case SpvOpLogicalEqual: return ir_not(b, IR2(b, XOR, x, y));
    case SpvOpNot: return IR2(b, XOR, x, build_integer_like(b, x, low_bits(bits)));
    case SpvOpSNegate: return build_wrapped(b, IR2(b, SUB, build_integer_like(b, x, 0), x), bits);
    case SpvOpBitCount:
        return ir_resize(b, IR1(b, POPCOUNT, x), ir_width_of_bytes(component->result_bits / 8));
    case SpvOpBitReverse: return IR2(b, USHR, IR1(b, REVERSE, x), ir_word(b, 32 * ir_words(x) - bits));
    case SpvOpBitFieldSExtract: return extract_field(component, true);
    case SpvOpBitFieldUExtract: return extract_field(component, false);
    case SpvOpSignBitSet: return IR2(b, ULE, build_integer_like(b, x, UINT64_C(1) << (bits - 1)), x);
    case SpvOpSMod:
        x = build_sign_extended(b, x, bits);
        return build_wrapped(b, signed_modulo(b, x, build_sign_extended(b, y, bits)), bits);
    default: return NULL;
    }
}

static IrValue *float_rule(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x, *y = component->y, *infinity = build_float_like(b, x, INFINITY);
    double least_normal = component->bits == 16 ? 0x1p-14 : component->bits == 32 ? FLT_MIN : DBL_MIN;
    switch (component->opcode) {
    case SpvOpFMod: return float_modulo(b, x, y);
    case SpvOpIsNan: return IR2(b, FNE, x, x);
    case SpvOpIsInf: return IR2(b, FEQ, IR1(b, FABS, x), infinity);
    case SpvOpIsFinite: return IR2(b, FLT, IR1(b, FABS, x), infinity);
    case SpvOpIsNormal:
        x = IR1(b, FABS, x);
        return IR2(b, AND, IR2(b, FLT, x, infinity), IR2(b, FLE, build_float_like(b, x, least_normal), x));
    case SpvOpOrdered: return IR2(b, AND, IR2(b, FEQ, x, x), IR2(b, FEQ, y, y));
    case SpvOpUnordered: return IR2(b, OR, IR2(b, FNE, x, x), IR2(b, FNE, y, y));
    case SpvOpLessOrGreater:
    case SpvOpFOrdNotEqual: return IR2(b, OR, IR2(b, FLT, x, y), IR2(b, FLT, y, x));
    case SpvOpFUnordEqual: return IR2(b, AND, IR2(b, FNLT, x, y), IR2(b, FNLT, y, x));
    default: return NULL;
    }
}

// What is too small to be a normal half becomes zero.
static IrValue *quantize_rule(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *half = ir_with(b, OP_F32_ROUND_F16, component->x, ISA_TO_NEAREST);
    IrValue *is_small = ir_with(b, OP_EQ32, ir_with(b, OP_AND32, half, 0x7c00), 0);
    return ir_unary(b, OP_F16_TO_F32, ir_select(b, is_small, ir_with(b, OP_AND32, half, 0x8000), half));
}

static void lower_any_or_all(Lowering *lowering, IsaOp combine) {
    IrBuilder *b = &lowering->builder;
    Value operand = lower_operand(lowering, 3);
    IrValue *result = operand.parts[0];
    for (uint64_t i = 1; i < operand.type->scalar_count; i++)
        result = ir_binary(b, combine, result, operand.parts[i]);
    lower_set_result(lowering, result);
}

// The result is a struct of the low halves, then the high halves or carries.
static void lower_double_width(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    SpvOp op = lowering->instr->op;
    Value left = lower_operand(lowering, 3), right = lower_operand(lowering, 4),
          result = lower_result(lowering);
    uint64_t count = left.type->scalar_count;
    if (right.type != left.type || result.type->scalar_count != 2 * count)
        lower_invalid(lowering, "its types do not fit");
    for (uint64_t i = 0; i < count; i++) {
        IrValue *x = left.parts[i], *y = right.parts[i];
        IrValue *low = op == SpvOpIAddCarry    ? IR2(b, ADD, x, y)
                       : op == SpvOpISubBorrow ? IR2(b, SUB, x, y)
                                               : IR2(b, MUL, x, y);
        result.parts[i] = low = build_wrapped(b, low, left.type->bits);
        if (op == SpvOpIAddCarry || op == SpvOpISubBorrow)
            result.parts[count + i] =
                ir_resize(b, op == SpvOpIAddCarry ? IR2(b, ULT, low, x) : IR2(b, ULT, x, y), x->width);
        else
            result.parts[count + i] = build_high_product(b, x, y, left.type->bits, op == SpvOpSMulExtended);
    }
}

static void lower_insert_field(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value base = lower_operand(lowering, 3), insert = lower_operand(lowering, 4),
          result = lower_result(lowering);
    IrValue *offset = lower_index(lowering, 5, IR_WORD, false),
            *count = lower_index(lowering, 6, IR_WORD, false);
    if (base.type != result.type || insert.type != result.type)
        lower_invalid(lowering, "its types do not fit");
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = build_wrapped(
            b, build_insert_field(b, base.parts[i], insert.parts[i], offset, count), result.type->bits);
}

bool lower_arithmetic(Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    if (op < COUNT_OF(direct) && direct[op].traits)
        return lower_components(lowering, op, 3, HALVES_AS_FLOATS, direct_rule);
    switch (op) {
    case SpvOpAny: lower_any_or_all(lowering, OP_OR32); return true;
    case SpvOpAll: lower_any_or_all(lowering, OP_AND32); return true;
    case SpvOpBitFieldInsert: lower_insert_field(lowering); return true;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: lower_double_width(lowering); return true;
    case SpvOpQuantizeToF16: return lower_components(lowering, op, 3, HALVES_AS_FLOATS, quantize_rule);
    default:
        // The arithmetic, relational and bit instructions have adjacent opcodes, and only values as operands.
        return op >= SpvOpSNegate && op <= SpvOpBitCount &&
               (lower_components(lowering, op, 3, HALVES_AS_BITS, integer_rule) ||
                lower_components(lowering, op, 3, HALVES_AS_FLOATS, float_rule));
    }
}
