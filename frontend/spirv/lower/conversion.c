// Conversions between number types, with rounding modes and saturation, and casts of bits and pointers.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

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

static IrValue *convert_integer(const Component *component, bool is_signed, bool to_signed, bool saturates) {
    return build_convert_integer(component->builder, component->x, (BuildInteger){component->bits, is_signed},
                                 (BuildInteger){component->result_bits, to_signed}, saturates);
}

// Under OpenCL only casts wrap, by way of 16 bits. Its convert_ functions are known by their rounding mode
// (see opencl_prelude.h).
static BuildOverflow open_overflow(const Lowering *lowering) {
    const IsaSignature *kernel = &lowering->kernel->signature;
    if (spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationFPRoundingMode))
        return BUILD_OPEN;
    return kernel->is_cuda || kernel->is_shader ? BUILD_OPEN_VIA_32 : BUILD_OPEN_VIA_16;
}

static IrValue *float_to_integer(const Component *component, bool is_signed, bool saturates) {
    return build_float_to_integer(component->builder, component->x, component->bits,
                                  (BuildInteger){component->result_bits, is_signed},
                                  rounding_of(component->lowering, ISA_TO_ZERO),
                                  saturates ? BUILD_SATURATE : open_overflow(component->lowering));
}

static IrValue *integer_to_float(const Component *component, bool is_signed) {
    return build_integer_to_float(component->builder, component->x,
                                  (BuildInteger){component->bits, is_signed}, component->result_bits,
                                  rounding_of(component->lowering, ISA_TO_NEAREST));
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
        return build_convert_float(component->builder, component->x, component->bits, component->result_bits,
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
    build_repack(builder, from.parts, from_bytes, to.parts, to_bytes, (uint32_t)to.type->scalar_count);
}

static void lower_space_query(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    IrValue *pointer = lower_scalar(lowering, 3);
    if (pointer->width != IR_WIDE)
        lower_invalid(lowering, "the operand is no pointer");
    IrValue *space = build_pointer_space(b, pointer);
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
