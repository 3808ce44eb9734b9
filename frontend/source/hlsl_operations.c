#include <spirv/unified1/GLSL.std.450.h>

#include "frontend/source/hlsl_passes.h"

enum { OPERATION_WORD = 4 };

// HLSL uses only the low bits of a shift's count, where SPIR-V leaves a large count undefined.
static void write_shift(SpirvWriter *writer, const SpirvInstr *shift) {
    const SpirvModule *module = writer->module;
    const SpirvInstr *count = spirv_def(module, spirv_word(module, shift, 4));
    const SpirvInstr *type = spirv_def(module, count->type), *shifted = spirv_def(module, shift->type);
    bool is_vector = type->op == SpvOpTypeVector;
    const SpirvInstr *scalar = is_vector ? spirv_def(module, type->words[2]) : type;
    uint32_t bits = spirv_word(
        module, shifted->op == SpvOpTypeVector ? spirv_def(module, shifted->words[2]) : shifted, 2);
    uint32_t masked = count->result;
    if (count->op != SpvOpConstant || count->words[3] >= bits) {
        uint32_t mask = spirv_declare(writer, SpvOpConstant, scalar->result, (uint32_t[]){bits - 1, 0},
                                      spirv_word(module, scalar, 2) > 32 ? 2 : 1);
        if (is_vector)
            mask = spirv_declare(writer, SpvOpConstantComposite, type->result,
                                 (uint32_t[]){mask, mask, mask, mask}, MIN(type->words[3], 4));
        masked = SPIRV_VALUE(writer, SpvOpBitwiseAnd, type->result, count->result, mask);
    }
    spirv_write_copy(writer, shift)[4] = masked;
}

// A struct has one type in a buffer and another in a variable, and a buffer holds a boolean as an integer.
static uint32_t write_as_type(SpirvWriter *writer, uint32_t value, const SpirvInstr *from,
                              const SpirvInstr *to) {
    SpirvModule *module = writer->module;
    bool is_struct = to->op == SpvOpTypeStruct;
    if (from == to)
        return value;
    if (!is_struct && to->op != SpvOpTypeArray)
        return SPIRV_VALUE(writer, SpvOpINotEqual, to->result, value,
                           spirv_declare(writer, SpvOpConstantNull, from->result, NULL, 0));
    LIST(uint32_t) parts = {0};
    uint32_t count = is_struct ? to->word_count - 2 : spirv_word(module, spirv_def(module, to->words[3]), 3);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = is_struct ? 2 + i : 2;
        const SpirvInstr *part_type = spirv_def(module, spirv_word(module, from, word));
        uint32_t part = SPIRV_VALUE(writer, SpvOpCompositeExtract, part_type->result, value, i);
        LIST_PUSH(&module->arena, parts,
                  write_as_type(writer, part, part_type, spirv_def(module, to->words[word])));
    }
    return spirv_write_value(writer, SpvOpCompositeConstruct, to->result, parts.items, parts.count);
}

// glslang stores an arm of ?: that comes from a buffer without converting it.
static void write_store(SpirvWriter *writer, const SpirvInstr *store) {
    const SpirvModule *module = writer->module;
    uint32_t value = spirv_word(module, store, 2);
    const SpirvInstr *pointer = spirv_def(module, spirv_def(module, store->words[1])->type);
    const SpirvInstr *to = spirv_def(module, spirv_word(module, pointer, 3));
    const SpirvInstr *from = spirv_def(module, spirv_def(module, value)->type);
    if (to->op == from->op && (to->op == SpvOpTypeStruct || to->op == SpvOpTypeArray))
        value = write_as_type(writer, value, from, to);
    spirv_write_copy(writer, store)[2] = value;
}

// The conversion that glslang gives modf in place of a variable of integers, or NULL. Its modules import no
// other set of instructions with one of that number. Newer versions store the whole part themselves, to the
// same conversion.
static const SpirvInstr *converted_whole_part(const SpirvModule *module, const SpirvInstr *instr) {
    bool is_modf = instr->op == SpvOpExtInst && instr->word_count == 7 && instr->words[4] == GLSLstd450Modf;
    if (!is_modf && instr->op != SpvOpStore)
        return NULL;
    const SpirvInstr *whole = spirv_def(module, spirv_word(module, instr, is_modf ? 6 : 1));
    return whole->op == SpvOpConvertSToF || whole->op == SpvOpConvertUToF ? whole : NULL;
}

static void store_whole_part(SpirvWriter *writer, const SpirvInstr *conversion, uint32_t number) {
    const SpirvInstr *load = spirv_def(writer->module, conversion->words[3]);
    if (load->op != SpvOpLoad) {
        spirv_write_refusal(writer, "modf into a swizzle of integers");
        return;
    }
    SpvOp to_integer = conversion->op == SpvOpConvertSToF ? SpvOpConvertFToS : SpvOpConvertFToU;
    uint32_t whole = SPIRV_VALUE(writer, to_integer, load->type, number);
    SPIRV_WRITE(writer, SpvOpStore, load->words[3], whole);
}

static void write_modf(SpirvWriter *writer, const SpirvInstr *instr, const SpirvInstr *conversion) {
    spirv_writer_follow(writer, instr);
    if (instr->op == SpvOpStore) {
        store_whole_part(writer, conversion, spirv_word(writer->module, instr, 2));
        return;
    }
    uint32_t pair = spirv_declare(writer, SpvOpTypeStruct, 0, SPIRV_OPERANDS(instr->type, instr->type));
    uint32_t parts =
        SPIRV_VALUE(writer, SpvOpExtInst, pair, instr->words[3], GLSLstd450ModfStruct, instr->words[5]);
    SPIRV_WRITE(writer, SpvOpCompositeExtract, instr->type, instr->result, parts, 0);
    store_whole_part(writer, conversion, instr->words[5]);
}

// HLSL's % and fmod take the sign of the dividend, but glslang gives them the divisor's, as GLSL has it.
static uint32_t with_sign_of_dividend(uint32_t op) {
    return op == SpvOpSMod ? SpvOpSRem : op == SpvOpFMod ? SpvOpFRem : op;
}

SpirvCode hlsl_correct_operations(SpirvModule *module) {
    SpirvWriter writer = spirv_writer(module);
    LIST_EACH (instr, module->instrs) {
        SpvOp op = instr->op;
        if (converted_whole_part(module, instr)) {
            write_modf(&writer, instr, converted_whole_part(module, instr));
            continue;
        }
        if (op == SpvOpStore || (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical)) {
            (op == SpvOpStore ? write_store : write_shift)(&writer, instr);
            continue;
        }
        uint32_t *words = spirv_write_copy(&writer, instr);
        // All of HLSL's WavePrefix functions are exclusive, but glslang makes inclusive scans of them.
        bool can_scan = op == SpvOpGroupNonUniformBallotBitCount ||
                        (op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformLogicalXor);
        if (can_scan && spirv_word(module, instr, OPERATION_WORD) == SpvGroupOperationInclusiveScan)
            words[OPERATION_WORD] = SpvGroupOperationExclusiveScan;
        if (op == SpvOpSpecConstantOp)
            words[3] = with_sign_of_dividend(spirv_word(module, instr, 3));
        words[0] += with_sign_of_dividend(op) - op;
    }
    return spirv_writer_finish(&writer);
}
