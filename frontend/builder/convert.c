// Conversions between number types, with rounding and saturation.
#include "base/bits.h"
#include "frontend/builder/builder.h"

// The value is already extended to its full register.
static IrValue *clamp_to_range(IrBuilder *b, IrValue *value, bool is_signed, unsigned to_bits,
                               bool to_signed) {
    unsigned value_bits = 32 * ir_words(value) - is_signed, limit_bits = to_bits - to_signed;
    if (is_signed && (!to_signed || limit_bits < value_bits))
        value = IR2(b, SMAX, value, build_integer_like(b, value, to_signed ? ~low_bits(limit_bits) : 0));
    if (limit_bits >= value_bits)
        return value;
    IrValue *limit = build_integer_like(b, value, low_bits(limit_bits));
    return is_signed ? IR2(b, SMIN, value, limit) : IR2(b, UMIN, value, limit);
}

IrValue *build_convert_integer(IrBuilder *b, IrValue *value, BuildInteger from, BuildInteger to,
                               bool saturates) {
    if (from.is_signed)
        value = build_sign_extended(b, value, from.bits);
    if (saturates)
        value = clamp_to_range(b, value, from.is_signed, to.bits, to.is_signed);
    if (from.is_signed && to.bits == 64 && value->width != IR_WIDE)
        return ir_unary(b, OP_SEXT, value);
    return build_wrapped(b, ir_resize(b, value, ir_width_of_bytes(to.bits / 8)), to.bits);
}

IrValue *build_convert_float(IrBuilder *builder, IrValue *value, unsigned from_bits, unsigned to_bits,
                             IsaRounding rounding) {
    if (from_bits == to_bits)
        return value;
    if (from_bits == 16)
        return build_convert_float(builder, ir_unary(builder, OP_F16_TO_F32, value), 32, to_bits, rounding);
    if (to_bits == 16)
        return ir_with(builder, from_bits == 64 ? OP_F64_ROUND_F16 : OP_F32_ROUND_F16, value, rounding);
    if (to_bits == 64)
        return ir_unary(builder, OP_F32_TO_F64, value);
    return rounding == ISA_TO_NEAREST ? ir_unary(builder, OP_F64_TO_F32, value)
                                      : ir_with(builder, OP_F64_ROUND_F32, value, rounding);
}

IrValue *build_round(IrBuilder *b, IrValue *number, IsaRounding rounding) {
    switch (rounding) {
    case ISA_TO_NEAREST: return IR1(b, RINT, number);
    case ISA_TO_POSITIVE: return IR1(b, CEIL, number);
    case ISA_TO_NEGATIVE: return IR1(b, FLOOR, number);
    default: return IR1(b, TRUNC, number);
    }
}

// The machine's conversions round toward zero, give 32 or 64 bits, and saturate.
IrValue *build_float_to_integer(IrBuilder *b, IrValue *value, unsigned from_bits, BuildInteger to,
                                IsaRounding rounding, BuildOverflow overflow) {
    static const IsaOp conversions[2][2][2] = {
        {{OP_F32_TO_U32, OP_F32_TO_S32}, {OP_F32_TO_U64, OP_F32_TO_S64}},
        {{OP_F64_TO_U32, OP_F64_TO_S32}, {OP_F64_TO_U64, OP_F64_TO_S64}}};
    IrValue *x = build_convert_float(b, value, from_bits, MAX(from_bits, 32), ISA_TO_NEAREST);
    if (rounding != ISA_TO_ZERO)
        x = build_round(b, x, rounding);
    value = ir_unary(b, conversions[from_bits == 64][to.bits == 64][to.is_signed], x);
    unsigned range_bits = to.bits;
    if (overflow != BUILD_SATURATE && to.bits >= 32)
        value = build_nan_conversion(b, x, value);
    else if (overflow >= BUILD_OPEN_VIA_16 && b->function->target.open.wraps_narrow_conversions)
        range_bits = overflow == BUILD_OPEN_VIA_16 ? 16 : 32;
    return build_wrapped(b, clamp_to_range(b, value, to.is_signed, range_bits, to.is_signed), to.bits);
}

IrValue *build_integer_to_float(IrBuilder *b, IrValue *value, BuildInteger from, unsigned to_bits,
                                IsaRounding rounding) {
    static const IsaOp nearest[2][2][2] = {{{OP_U32_TO_F32, OP_S32_TO_F32}, {OP_U32_TO_F64, OP_S32_TO_F64}},
                                           {{OP_U64_TO_F32, OP_S64_TO_F32}, {OP_U64_TO_F64, OP_S64_TO_F64}}};
    static const IsaOp directed[2][2] = {{OP_U64_ROUND_F32, OP_S64_ROUND_F32},
                                         {OP_U64_ROUND_F64, OP_S64_ROUND_F64}};
    IrValue *x = from.is_signed ? build_sign_extended(b, value, from.bits) : value;
    bool to_double = to_bits == 64;
    if (rounding == ISA_TO_NEAREST) {
        x = ir_unary(b, nearest[x->width == IR_WIDE][to_double][from.is_signed], x);
    } else {
        x = from.is_signed && x->width != IR_WIDE ? ir_unary(b, OP_SEXT, x) : ir_resize(b, x, IR_WIDE);
        x = ir_with(b, directed[to_double][from.is_signed], x, rounding);
    }
    return build_convert_float(b, x, to_double ? 64 : 32, to_bits, rounding);
}

IrValue *build_from_normalized(IrBuilder *b, IrValue *integer, IrValue *greatest, bool is_signed) {
    IrValue *number = ir_unary(b, OP_S32_TO_F32, integer);
    number = ir_arithmetic(b, OP_FDIV32, number, ir_unary(b, OP_S32_TO_F32, greatest), NULL, ISA_NATIVE);
    return is_signed ? IR2(b, FMAX, number, build_float_like(b, number, -1)) : number;
}

// NaN becomes 0.
IrValue *build_to_normalized(IrBuilder *b, IrValue *number, IrValue *least, IrValue *greatest) {
    IrValue *integer =
        ir_unary(b, OP_F32_TO_S32, IR1(b, RINT, IR2(b, FMUL, number, ir_unary(b, OP_S32_TO_F32, greatest))));
    return IR2(b, SMAX, IR2(b, SMIN, integer, greatest), least);
}

void build_repack(IrBuilder *b, IrValue *const *from, uint32_t from_bytes, IrValue **to, uint32_t to_bytes,
                  uint32_t to_count) {
    for (uint32_t i = 0; i < to_count; i++) {
        uint32_t start = i * to_bytes;
        to[i] = to_bytes > from_bytes ? NULL : from[start / from_bytes];
        if (to_bytes < from_bytes)
            to[i] = ir_extract_bytes(b, to[i], start % from_bytes, to_bytes);
        for (uint32_t at = 0; to_bytes > from_bytes && at < to_bytes; at += from_bytes)
            to[i] =
                ir_deposit_bytes(b, to[i], ir_width_of_bytes(to_bytes), at, from[(start + at) / from_bytes]);
    }
}
