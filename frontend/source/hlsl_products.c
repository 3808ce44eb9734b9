// glslang makes the same instruction of `a * b` as of `mul(b, a)`. hlsl_rewrite has put `* 1 * 1` after each
// call of mul, so a product of matrices without that mark comes from the operator. The marks are removed
// here.
#include "frontend/source/hlsl_passes.h"

enum { MAX_COLUMNS = 4 };

static bool is_times_one(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpMatrixTimesScalar && instr->op != SpvOpVectorTimesScalar && instr->op != SpvOpFMul)
        return false;
    const SpirvInstr *factor = spirv_def(module, spirv_word(module, instr, 4));
    if (factor->op != SpvOpConstant)
        return false;
    uint32_t bits = spirv_word(module, spirv_def(module, factor->type), 2),
             low = spirv_word(module, factor, 3);
    return bits == 16   ? low == 0x3c00
           : bits == 32 ? low == 0x3f800000
                        : !low && spirv_word(module, factor, 4) == 0x3ff00000;
}

static void write_componentwise(SpirvWriter *writer, const SpirvInstr *product) {
    const SpirvInstr *matrix = spirv_def(writer->module, product->type);
    uint32_t column = matrix->words[2], count = MIN(matrix->words[3], MAX_COLUMNS);
    uint32_t operands[2 + MAX_COLUMNS] = {product->type, product->result};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t left = SPIRV_VALUE(writer, SpvOpCompositeExtract, column, product->words[3], i);
        uint32_t right = SPIRV_VALUE(writer, SpvOpCompositeExtract, column, product->words[4], i);
        operands[2 + i] = SPIRV_VALUE(writer, SpvOpFMul, column, left, right);
    }
    spirv_write(writer, SpvOpCompositeConstruct, operands, 2 + count);
}

SpirvCode hlsl_correct_products(SpirvModule *module) {
    SpirvWriter writer = spirv_writer(module);
    bool *is_marked = ARENA_NEW(&module->arena, bool, module->id_bound);
    LIST_EACH (instr, module->instrs) {
        const SpirvInstr *inner = is_times_one(module, instr) ? spirv_def(module, instr->words[3]) : NULL;
        if (inner && is_times_one(module, inner))
            is_marked[instr->result] = is_marked[inner->result] =
                is_marked[spirv_def(module, inner->words[3])->result] = true;
    }
    LIST_EACH (instr, module->instrs) {
        spirv_writer_follow(&writer, instr);
        if (is_marked[instr->result] && is_times_one(module, instr))
            SPIRV_WRITE(&writer, SpvOpCopyObject, instr->type, instr->result, instr->words[3]);
        else if (instr->op == SpvOpMatrixTimesMatrix && !is_marked[instr->result])
            write_componentwise(&writer, instr);
        else
            spirv_write_copy(&writer, instr);
    }
    return spirv_writer_finish(&writer);
}
