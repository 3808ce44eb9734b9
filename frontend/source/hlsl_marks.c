// hlsl_rewrite multiplies some operands by a variable that holds 1, which keeps glslang from working out an
// operation on constants. Those products are removed here. One also shows that a conversion is glslang's own:
// it makes `i *= (int)x` of `i *= x`, where HLSL multiplies as floats and converts the result.
#include <string.h>

#include "frontend/source/hlsl_passes.h"
#include "frontend/source/hlsl_rewrite.h"

enum { MAX_COMPONENTS = 4 };

static const SpirvInstr *operand(const SpirvModule *module, const SpirvInstr *instr, uint32_t word) {
    return spirv_def(module, spirv_word(module, instr, word));
}

// The scalar that a vector was filled with.
static const SpirvInstr *before_spreading(const SpirvModule *module, const SpirvInstr *value) {
    return value->op == SpvOpCompositeConstruct ? operand(module, value, 3) : value;
}

static bool is_mark(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpMatrixTimesScalar && instr->op != SpvOpVectorTimesScalar && instr->op != SpvOpFMul)
        return false;
    const SpirvInstr *factor = operand(module, instr, 4);
    if (factor->op != SpvOpConvertSToF || operand(module, factor, 3)->op != SpvOpLoad)
        return false;
    const char *name = module->ids[operand(module, operand(module, factor, 3), 3)->result].name;
    return name && strcmp(name, HLSL_MARK) == 0;
}

static SpvOp float_operation(SpvOp op) {
    switch (op) {
    case SpvOpIAdd: return SpvOpFAdd;
    case SpvOpISub: return SpvOpFSub;
    case SpvOpIMul: return SpvOpFMul;
    case SpvOpSDiv:
    case SpvOpUDiv: return SpvOpFDiv;
    case SpvOpSRem:
    case SpvOpUMod: return SpvOpFRem;
    default: return SpvOpNop;
    }
}

// glslang's conversion of the right side of a compound assignment, if the instruction is one; or NULL.
static const SpirvInstr *early_conversion(const SpirvModule *module, const SpirvInstr *instr) {
    if (float_operation(instr->op) == SpvOpNop)
        return NULL;
    const SpirvInstr *right = before_spreading(module, operand(module, instr, 4));
    bool is_conversion = right->op == SpvOpConvertFToS || right->op == SpvOpConvertFToU;
    return is_conversion && is_mark(module, before_spreading(module, operand(module, right, 3))) ? right
                                                                                                 : NULL;
}

// Each component is worked out alone, since the module may have no type for a vector of floats.
static void write_as_floats(SpirvWriter *writer, const SpirvInstr *instr, const SpirvInstr *conversion) {
    const SpirvModule *module = writer->module;
    const SpirvInstr *type = spirv_def(module, instr->type), *right = operand(module, conversion, 3);
    const SpirvInstr *right_type = spirv_def(module, right->type);
    bool is_vector = type->op == SpvOpTypeVector, is_right_vector = right_type->op == SpvOpTypeVector;
    uint32_t integer = is_vector ? type->words[2] : instr->type;
    uint32_t real = is_right_vector ? right_type->words[2] : right->type;
    uint32_t count = is_vector ? MIN(type->words[3], MAX_COMPONENTS) : 1;
    uint32_t operands[2 + MAX_COMPONENTS] = {instr->type, instr->result};
    SpvOp to_float = conversion->op == SpvOpConvertFToS ? SpvOpConvertSToF : SpvOpConvertUToF;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = instr->words[3], y = right->result;
        x = is_vector ? SPIRV_VALUE(writer, SpvOpCompositeExtract, integer, x, i) : x;
        y = is_right_vector ? SPIRV_VALUE(writer, SpvOpCompositeExtract, real, y, i) : y;
        x = SPIRV_VALUE(writer, to_float, real, x);
        x = SPIRV_VALUE(writer, float_operation(instr->op), real, x, y);
        operands[2 + i] = SPIRV_VALUE(writer, conversion->op, integer, x);
    }
    spirv_write(writer, is_vector ? SpvOpCompositeConstruct : SpvOpCopyObject, operands, 2 + count);
}

SpirvCode hlsl_remove_marks(SpirvModule *module) {
    SpirvWriter writer = spirv_writer(module);
    LIST_EACH (instr, module->instrs) {
        const SpirvInstr *conversion = early_conversion(module, instr);
        spirv_writer_follow(&writer, instr);
        if (conversion)
            write_as_floats(&writer, instr, conversion);
        else if (is_mark(module, instr))
            SPIRV_WRITE(&writer, SpvOpCopyObject, instr->type, instr->result, instr->words[3]);
        else
            spirv_write_copy(&writer, instr);
    }
    return spirv_writer_finish(&writer);
}
