// The instructions of GLSL.std.450 that pack a vector into one scalar, first component lowest, and back.
#include <spirv/unified1/GLSL.std.450.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

typedef struct {
    uint32_t pack, unpack;
    IsaEncoding encoding;
    uint32_t count, bits; // of the components
} Packing;

#define PACKING(name, encoding, count, bits) \
    { GLSLstd450Pack##name, GLSLstd450Unpack##name, ISA_ENCODING_##encoding, count, bits }
static const Packing packings[] = {
    PACKING(Snorm4x8, SNORM, 4, 8),   PACKING(Unorm4x8, UNORM, 4, 8),        PACKING(Snorm2x16, SNORM, 2, 16),
    PACKING(Unorm2x16, UNORM, 2, 16), PACKING(Half2x16, SMALL_FLOAT, 2, 16), PACKING(Double2x32, UINT, 2, 32),
};

static IrValue *encode(IrBuilder *b, const Packing *packing, IrValue *component) {
    bool is_signed = packing->encoding == ISA_ENCODING_SNORM;
    if (packing->encoding == ISA_ENCODING_UINT)
        return component;
    if (packing->encoding == ISA_ENCODING_SMALL_FLOAT)
        return build_convert_float(b, component, 32, 16, ISA_TO_NEAREST);
    uint32_t greatest = (uint32_t)low_bits(packing->bits - is_signed);
    return build_wrapped(
        b, build_to_normalized(b, component, ir_word(b, is_signed ? -greatest : 0), ir_word(b, greatest)),
        packing->bits);
}

static IrValue *decode(IrBuilder *b, const Packing *packing, IrValue *field) {
    bool is_signed = packing->encoding == ISA_ENCODING_SNORM;
    if (packing->encoding == ISA_ENCODING_UINT)
        return field;
    if (packing->encoding == ISA_ENCODING_SMALL_FLOAT)
        return build_convert_float(b, field, 16, 32, ISA_TO_NEAREST);
    IrValue *greatest = ir_word(b, (uint32_t)low_bits(packing->bits - is_signed));
    return build_from_normalized(b, is_signed ? build_sign_extended(b, field, packing->bits) : field,
                                 greatest, is_signed);
}

static void lower_packing(Lowering *lowering, const Packing *packing, bool packs) {
    IrBuilder *b = &lowering->builder;
    Value operand = lower_operand(lowering, EXT_INST_FIRST_OPERAND), result = lower_result(lowering);
    uint32_t size_bytes = packing->bits / 8;
    if ((packs ? operand : result).type->scalar_count != packing->count ||
        (packs ? result : operand).type->scalar_count != 1)
        lower_invalid(lowering, "its types do not fit");
    for (uint32_t i = 0; i < packing->count; i++) {
        if (packs)
            result.parts[0] =
                ir_deposit_bytes(b, result.parts[0], ir_width_of_bytes(packing->count * size_bytes),
                                 i * size_bytes, encode(b, packing, operand.parts[i]));
        else
            result.parts[i] =
                decode(b, packing, ir_extract_bytes(b, operand.parts[0], i * size_bytes, size_bytes));
    }
}

bool lower_glsl_packing(Lowering *lowering, uint32_t opcode) {
    for (const Packing *packing = packings; packing < packings + COUNT_OF(packings); packing++) {
        if (opcode == packing->pack || opcode == packing->unpack) {
            lower_packing(lowering, packing, opcode == packing->pack);
            return true;
        }
    }
    return false;
}
