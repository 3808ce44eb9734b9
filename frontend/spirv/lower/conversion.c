// Conversions between number types, with rounding modes and saturation, and casts of bits and pointers.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/lower/open_results.h"

IsaRounding lower_rounding(SpvFPRoundingMode mode) {
    static const IsaRounding roundings[] = {[SpvFPRoundingModeRTE] = ISA_TO_NEAREST,
                                            [SpvFPRoundingModeRTZ] = ISA_TO_ZERO,
                                            [SpvFPRoundingModeRTP] = ISA_TO_POSITIVE,
                                            [SpvFPRoundingModeRTN] = ISA_TO_NEGATIVE};
    return roundings[mode % COUNT_OF(roundings)];
}

static IsaRounding rounding_of(const Lowering *lowering, IsaRounding otherwise) {
    const SpirvInstr *decoration =
        spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationFPRoundingMode);
    return decoration ? lower_rounding(spirv_word(lowering->module, decoration, 3)) : otherwise;
}

IrValue *lower_convert_float(IrBuilder *builder, IrValue *value, unsigned from_bits, unsigned to_bits,
                             IsaRounding rounding) {
    if (from_bits == to_bits)
        return value;
    if (from_bits == 16)
        return lower_convert_float(builder, ir_unary(builder, OP_F16_TO_F32, value), 32, to_bits, rounding);
    if (to_bits == 16)
        return ir_with(builder, from_bits == 64 ? OP_F64_ROUND_F16 : OP_F32_ROUND_F16, value, rounding);
    if (to_bits == 64)
        return ir_unary(builder, OP_F32_TO_F64, value);
    return rounding == ISA_TO_NEAREST ? ir_unary(builder, OP_F64_TO_F32, value)
                                      : ir_with(builder, OP_F64_ROUND_F32, value, rounding);
}

IrValue *lower_from_normalized(IrBuilder *b, IrValue *integer, IrValue *greatest, bool is_signed) {
    IrValue *number = ir_unary(b, OP_S32_TO_F32, integer);
    number = ir_arithmetic(b, OP_FDIV32, number, ir_unary(b, OP_S32_TO_F32, greatest), NULL, ISA_NATIVE);
    return is_signed ? IR2(b, FMAX, number, lower_float_like(b, number, -1)) : number;
}

// NaN becomes 0.
IrValue *lower_to_normalized(IrBuilder *b, IrValue *number, IrValue *least, IrValue *greatest) {
    IrValue *integer =
        ir_unary(b, OP_F32_TO_S32, IR1(b, RINT, IR2(b, FMUL, number, ir_unary(b, OP_S32_TO_F32, greatest))));
    return IR2(b, SMAX, IR2(b, SMIN, integer, greatest), least);
}

// The value is already extended to its full register.
static IrValue *clamp_to_range(IrBuilder *b, IrValue *value, bool is_signed, unsigned to_bits,
                               bool to_signed) {
    unsigned value_bits = 32 * ir_words(value) - is_signed, limit_bits = to_bits - to_signed;
    if (is_signed && (!to_signed || limit_bits < value_bits))
        value = IR2(b, SMAX, value, lower_integer_like(b, value, to_signed ? ~low_bits(limit_bits) : 0));
    if (limit_bits >= value_bits)
        return value;
    IrValue *limit = lower_integer_like(b, value, low_bits(limit_bits));
    return is_signed ? IR2(b, SMIN, value, limit) : IR2(b, UMIN, value, limit);
}

static IrValue *convert_integer(const Component *component, bool is_signed, bool to_signed, bool saturates) {
    IrBuilder *b = component->builder;
    IrValue *value = is_signed ? lower_sign_extended(b, component->x, component->bits) : component->x;
    if (saturates)
        value = clamp_to_range(b, value, is_signed, component->result_bits, to_signed);
    if (is_signed && component->result_bits == 64 && value->width != IR_WIDE)
        return ir_unary(b, OP_SEXT, value);
    return lower_wrapped(b, ir_resize(b, value, ir_width_of_bytes(component->result_bits / 8)),
                         component->result_bits);
}

// A GPU that wraps converts to a wider integer first: to 16 bits under OpenCL, where only casts wrap, and
// otherwise to 32. OpenCL's convert_ functions are known by their rounding mode (see opencl_prelude.h).
static unsigned narrow_range_bits(const Component *component) {
    const Lowering *lowering = component->lowering;
    const IsaSignature *kernel = &lowering->kernel->signature;
    if (!lowering->function->target.open.wraps_narrow_conversions ||
        spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationFPRoundingMode))
        return component->result_bits;
    return kernel->is_cuda || kernel->is_shader ? 32 : 16;
}

// The machine's conversions give 32 or 64 bits, and saturate. Where the source does not ask for saturation,
// the result for NaN or a number out of range is the GPU's choice.
static IrValue *float_to_integer(const Component *component, bool is_signed, bool saturates) {
    static const IsaOp conversions[2][2][2] = {
        {{OP_F32_TO_U32, OP_F32_TO_S32}, {OP_F32_TO_U64, OP_F32_TO_S64}},
        {{OP_F64_TO_U32, OP_F64_TO_S32}, {OP_F64_TO_U64, OP_F64_TO_S64}}};
    IrBuilder *b = component->builder;
    IrValue *x =
        lower_convert_float(b, component->x, component->bits, MAX(component->bits, 32), ISA_TO_NEAREST);
    IsaRounding rounding = rounding_of(component->lowering, ISA_TO_ZERO);
    if (rounding != ISA_TO_ZERO)
        x = rounding == ISA_TO_NEAREST    ? IR1(b, RINT, x)
            : rounding == ISA_TO_POSITIVE ? IR1(b, CEIL, x)
                                          : IR1(b, FLOOR, x);
    IrValue *value =
        ir_unary(b, conversions[component->bits == 64][component->result_bits == 64][is_signed], x);
    unsigned range_bits = component->result_bits;
    if (!saturates && range_bits >= 32)
        value = open_nan_conversion(b, x, value);
    else if (!saturates)
        range_bits = narrow_range_bits(component);
    return lower_wrapped(b, clamp_to_range(b, value, is_signed, range_bits, is_signed),
                         component->result_bits);
}

static IrValue *integer_to_float(const Component *component, bool is_signed) {
    static const IsaOp nearest[2][2][2] = {{{OP_U32_TO_F32, OP_S32_TO_F32}, {OP_U32_TO_F64, OP_S32_TO_F64}},
                                           {{OP_U64_TO_F32, OP_S64_TO_F32}, {OP_U64_TO_F64, OP_S64_TO_F64}}};
    static const IsaOp directed[2][2] = {{OP_U64_ROUND_F32, OP_S64_ROUND_F32},
                                         {OP_U64_ROUND_F64, OP_S64_ROUND_F64}};
    IrBuilder *b = component->builder;
    IrValue *x = is_signed ? lower_sign_extended(b, component->x, component->bits) : component->x;
    IsaRounding rounding = rounding_of(component->lowering, ISA_TO_NEAREST);
    bool to_double = component->result_bits == 64;
    if (rounding == ISA_TO_NEAREST) {
        x = ir_unary(b, nearest[x->width == IR_WIDE][to_double][is_signed], x);
    } else {
        x = is_signed && x->width != IR_WIDE ? ir_unary(b, OP_SEXT, x) : ir_resize(b, x, IR_WIDE);
        x = ir_with(b, directed[to_double][is_signed], x, rounding);
    }
    return lower_convert_float(b, x, to_double ? 64 : 32, component->result_bits, rounding);
}

static IrValue *pointer_space(IrBuilder *builder, IrValue *pointer) {
    if (pointer->width != IR_WIDE)
        return NULL;
    IrInstr *instr = ir_append(builder, OP_SPACE, 1);
    instr->src[0] = pointer;
    return ir_add_result(builder->function, instr, IR_WORD);
}

static IrValue *conversion_rule(Component *component) {
    const Lowering *lowering = component->lowering;
    bool saturates =
        spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationSaturatedConversion);
    switch (component->opcode) {
    case SpvOpConvertFToU: return float_to_integer(component, false, saturates);
    case SpvOpConvertFToS: return float_to_integer(component, true, saturates);
    case SpvOpConvertUToF: return integer_to_float(component, false);
    case SpvOpConvertSToF: return integer_to_float(component, true);
    case SpvOpSConvert: return convert_integer(component, true, true, saturates);
    case SpvOpSatConvertSToU: return convert_integer(component, true, false, true);
    case SpvOpSatConvertUToS: return convert_integer(component, false, true, true);
    case SpvOpUConvert:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return convert_integer(component, false, false, saturates);
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr: return component->x;
    case SpvOpFConvert:
        return lower_convert_float(component->builder, component->x, component->bits, component->result_bits,
                                   rounding_of(lowering, ISA_TO_NEAREST));
    default: return NULL;
    }
}

static void lower_bitcast(Lowering *lowering) {
    IrBuilder *builder = &lowering->builder;
    Value from = lower_operand(lowering, 3), to = lower_result(lowering);
    uint32_t from_bytes = from.type->bits / 8, to_bytes = to.type->bits / 8;
    if (!from_bytes || from_bytes * from.type->scalar_count != to_bytes * to.type->scalar_count)
        lower_invalid(lowering, "the two types differ in size");
    for (uint32_t i = 0; i < to.type->scalar_count; i++) {
        uint32_t start = i * to_bytes;
        if (to_bytes <= from_bytes) {
            IrValue *whole = from.parts[start / from_bytes];
            to.parts[i] = to_bytes == from_bytes
                              ? whole
                              : ir_extract_bytes(builder, whole, start % from_bytes, to_bytes);
        }
        for (uint32_t at = 0; to_bytes > from_bytes && at < to_bytes; at += from_bytes)
            to.parts[i] = ir_deposit_bytes(builder, to.parts[i], ir_width_of_bytes(to_bytes), at,
                                           from.parts[(start + at) / from_bytes]);
    }
}

static void lower_space_query(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    IrValue *pointer = lower_scalar(lowering, 3), *space = pointer_space(b, pointer);
    if (!space)
        lower_invalid(lowering, "the operand is no pointer");
    if (lowering->instr->op == SpvOpGenericCastToPtrExplicit) {
        IsaSpace wanted = spirv_space(lower_word(lowering, 4));
        // A global variable that is const lives in constant memory.
        IrValue *fits = wanted == ISA_GLOBAL ? ir_with(b, OP_ULE32, space, ISA_CONSTANT)
                                             : ir_with(b, OP_EQ32, space, wanted);
        lower_set_result(lowering, ir_select(b, fits, pointer, ir_wide(b, 0)));
    } else {
        lower_set_result(lowering, ir_select(b, ir_with(b, OP_EQ32, space, ISA_LOCAL),
                                             ir_word(b, SpvMemorySemanticsWorkgroupMemoryMask),
                                             ir_word(b, SpvMemorySemanticsCrossWorkgroupMemoryMask)));
    }
}

bool lower_conversion(Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    if (op == SpvOpBitcast)
        lower_bitcast(lowering);
    else if (op == SpvOpGenericCastToPtrExplicit || op == SpvOpGenericPtrMemSemantics)
        lower_space_query(lowering);
    else
        return op >= SpvOpConvertFToU && op <= SpvOpGenericCastToPtr &&
               lower_components(lowering, op, 3, HALVES_AS_BITS, conversion_rule);
    return true;
}
