#include "frontend/spirv/legalize.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "frontend/spirv/writer.h"

enum { MAX_OPERANDS = 3, MAX_COMPONENTS = 4, EXT_INST_OPERANDS = 5 };

// A componentwise operation on scalars or vectors.
typedef struct {
    SpvOp op;
    uint32_t set, set_opcode; // for OpExtInst
    uint32_t type, operands[MAX_OPERANDS], operand_types[MAX_OPERANDS], count;
} Operation;

static const SpirvInstr *type_of(const SpirvModule *module, uint32_t value) {
    return spirv_def(module, spirv_def(module, value)->type);
}

static bool has_parts(const SpirvInstr *type) {
    return type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix;
}

// A matrix's column, a vector's component, or the type itself.
static const SpirvInstr *part_of(const SpirvModule *module, const SpirvInstr *type) {
    return has_parts(type) ? spirv_def(module, spirv_word(module, type, 2)) : type;
}

static const SpirvInstr *scalar_of(const SpirvModule *module, const SpirvInstr *type) {
    return part_of(module, part_of(module, type));
}

static uint32_t part_count(const SpirvModule *module, const SpirvInstr *type) {
    return has_parts(type) ? MIN(spirv_word(module, type, 3), MAX_COMPONENTS) : 1;
}

static bool is_glsl(const SpirvModule *module, const SpirvInstr *instr) {
    return instr->op == SpvOpExtInst && spirv_instruction_set(module, instr) == SPIRV_SET_GLSL;
}

static bool read_operation(const SpirvModule *module, const SpirvInstr *instr, Operation *operation) {
    bool is_extended = is_glsl(module, instr);
    bool is_plain =
        (instr->op >= SpvOpIsNan && instr->op <= SpvOpFUnordGreaterThanEqual && instr->op != SpvOpSelect) ||
        (instr->op >= SpvOpConvertFToU && instr->op <= SpvOpFConvert) || instr->op == SpvOpBitcast;
    uint32_t first = is_extended ? EXT_INST_OPERANDS : 3;
    if (!(is_extended || is_plain) || instr->word_count <= first || instr->word_count > first + MAX_OPERANDS)
        return false;
    *operation = (Operation){.op = instr->op, .type = instr->type, .count = instr->word_count - first};
    if (is_extended) {
        operation->set = instr->words[3];
        operation->set_opcode = instr->words[4];
    }
    for (uint32_t i = 0; i < operation->count; i++) {
        const SpirvInstr *def = spirv_id(module, instr->words[first + i])->def;
        if (!def || !def->type)
            return false;
        operation->operands[i] = def->result;
        operation->operand_types[i] = def->type;
    }
    return operation->set_opcode != GLSLstd450MatrixInverse;
}

// In HLSL the exponent is a float.
static bool is_ldexp_of_floats(const Operation *operation) {
    return operation->set_opcode == GLSLstd450Ldexp && operation->count == 2 &&
           operation->operand_types[1] == operation->type;
}

static bool is_mad_of_integers(const SpirvModule *module, const Operation *operation) {
    return operation->set_opcode == GLSLstd450Fma && operation->count == 3 &&
           scalar_of(module, spirv_def(module, operation->type))->op == SpvOpTypeInt;
}

static uint32_t write_operation(SpirvWriter *writer, const Operation *operation) {
    const uint32_t *x = operation->operands, type = operation->type;
    if (is_ldexp_of_floats(operation)) {
        uint32_t power = SPIRV_VALUE(writer, SpvOpExtInst, type, operation->set, GLSLstd450Exp2, x[1]);
        return SPIRV_VALUE(writer, SpvOpFMul, type, x[0], power);
    }
    if (is_mad_of_integers(writer->module, operation)) {
        uint32_t product = SPIRV_VALUE(writer, SpvOpIMul, type, x[0], x[1]);
        return SPIRV_VALUE(writer, SpvOpIAdd, type, product, x[2]);
    }
    uint32_t head[] = {operation->set, operation->set_opcode};
    uint32_t result =
        spirv_write_value(writer, operation->op, type, head, operation->set ? COUNT_OF(head) : 0);
    spirv_write_more(writer, x, operation->count);
    return result;
}

// Beside a matrix, glslang leaves a scalar as it is, or spreads it over a vector of the wrong length.
static uint32_t write_column(SpirvWriter *writer, uint32_t value, uint32_t index, const SpirvInstr *column) {
    const SpirvModule *module = writer->module;
    const SpirvInstr *type = type_of(module, value);
    if (has_parts(type))
        value = SPIRV_VALUE(writer, SpvOpCompositeExtract, part_of(module, type)->result, value,
                            type->op == SpvOpTypeMatrix ? index : 0);
    uint32_t copies[MAX_COMPONENTS] = {value, value, value, value};
    return type->op == SpvOpTypeMatrix ? value
                                       : spirv_write_value(writer, SpvOpCompositeConstruct, column->result,
                                                           copies, part_count(module, column));
}

static uint32_t write_by_columns(SpirvWriter *writer, const Operation *whole) {
    const SpirvModule *module = writer->module;
    const SpirvInstr *matrix = spirv_def(module, whole->type), *operand_column = part_of(module, matrix);
    for (uint32_t i = 0; i < whole->count; i++) {
        const SpirvInstr *type = spirv_def(module, whole->operand_types[i]);
        operand_column = type->op == SpvOpTypeMatrix ? part_of(module, type) : operand_column;
    }
    uint32_t columns[MAX_COMPONENTS];
    for (uint32_t index = 0; index < part_count(module, matrix); index++) {
        Operation operation = *whole;
        operation.type = part_of(module, matrix)->result;
        for (uint32_t i = 0; i < whole->count; i++) {
            operation.operands[i] = write_column(writer, whole->operands[i], index, operand_column);
            operation.operand_types[i] = operand_column->result;
        }
        columns[index] = write_operation(writer, &operation);
    }
    return spirv_write_value(writer, SpvOpCompositeConstruct, whole->type, columns,
                             part_count(module, matrix));
}

// HLSL's any and all also take scalars, matrices and numbers.
static bool is_loose_any_or_all(const SpirvModule *module, const SpirvInstr *instr) {
    if ((instr->op != SpvOpAny && instr->op != SpvOpAll) || instr->word_count != 4)
        return false;
    const SpirvInstr *type = type_of(module, instr->words[3]);
    return type->op != SpvOpTypeVector || scalar_of(module, type)->op != SpvOpTypeBool;
}

static uint32_t write_truth(SpirvWriter *writer, const SpirvInstr *instr, uint32_t value,
                            const SpirvInstr *scalar) {
    if (scalar->op == SpvOpTypeBool)
        return value;
    return SPIRV_VALUE(writer, scalar->op == SpvOpTypeFloat ? SpvOpFUnordNotEqual : SpvOpINotEqual,
                       instr->type, value, spirv_declare(writer, SpvOpConstantNull, scalar->result, NULL, 0));
}

static uint32_t write_any_or_all(SpirvWriter *writer, const SpirvInstr *instr) {
    const SpirvModule *module = writer->module;
    const SpirvInstr *type = type_of(module, instr->words[3]), *scalar = scalar_of(module, type);
    uint32_t rows = part_count(module, part_of(module, type)), result = 0;
    for (uint32_t i = 0; i < part_count(module, type) * rows; i++) {
        uint32_t value = instr->words[3], operands[] = {value, i / rows, i % rows};
        if (has_parts(type))
            value = spirv_write_value(writer, SpvOpCompositeExtract, scalar->result, operands,
                                      type->op == SpvOpTypeMatrix ? 3 : 2);
        value = write_truth(writer, instr, value, scalar);
        result = i ? SPIRV_VALUE(writer, instr->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd,
                                 instr->type, result, value)
                   : value;
    }
    return result;
}

// An HLSL atomic gets its operands with whatever signedness they had, and in a byte address buffer its result
// too.
static bool write_atomic(SpirvWriter *writer, const SpirvInstr *atomic) {
    SpirvModule *module = writer->module;
    const SpirvInstr *pointer = type_of(module, spirv_word(module, atomic, 3));
    if (pointer->op != SpvOpTypePointer)
        return false;
    const SpirvInstr *type = spirv_def(module, spirv_word(module, pointer, 3));
    if (type->op != SpvOpTypeInt || spirv_def(module, atomic->type)->op != SpvOpTypeInt)
        return false;
    uint32_t *words = arena_copy(&module->arena, atomic->words, atomic->word_count, sizeof *words);
    bool is_changed = false;
    for (uint32_t at = atomic->op == SpvOpAtomicCompareExchange ? 7 : 6; at < atomic->word_count; at++) {
        if (type_of(module, words[at]) == type || type_of(module, words[at])->op != SpvOpTypeInt)
            continue;
        words[at] = SPIRV_VALUE(writer, SpvOpBitcast, type->result, words[at]);
        is_changed = true;
    }
    if (atomic->type != type->result) {
        uint32_t old = spirv_write_value(writer, atomic->op, type->result, words + 3, atomic->word_count - 3);
        SPIRV_WRITE(writer, SpvOpBitcast, atomic->type, atomic->result, old);
        return true;
    }
    if (is_changed)
        spirv_write(writer, atomic->op, words + 1, atomic->word_count - 1);
    return is_changed;
}

static bool is_matrix_of_no_floats(const SpirvModule *module, const SpirvInstr *type) {
    return type->op == SpvOpTypeMatrix && part_of(module, type)->op == SpvOpTypeVector &&
           scalar_of(module, type)->op != SpvOpTypeFloat;
}

// SPIR-V's matrices hold floats only. An array of the columns is indexed and taken apart in the same way.
static void write_as_array(SpirvWriter *writer, const SpirvInstr *matrix, uint32_t *length_type) {
    if (!*length_type)
        *length_type = SPIRV_VALUE(writer, SpvOpTypeInt, 0, 32, 0);
    uint32_t length = SPIRV_VALUE(writer, SpvOpConstant, *length_type, part_count(writer->module, matrix));
    SPIRV_WRITE(writer, SpvOpTypeArray, matrix->result, matrix->words[2], length);
}

// An array cannot lie in a buffer as a matrix does.
static void require_float_matrix(const SpirvModule *module, const SpirvInstr *stride) {
    const SpirvInstr *block = spirv_def(module, stride->words[1]);
    const SpirvInstr *type =
        spirv_def(module, spirv_word(module, block, 2 + MIN(stride->words[2], UINT16_MAX)));
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) {
        const SpirvInstr *element = spirv_def(module, spirv_word(module, type, 2));
        if (element >= type) // which the validator refuses
            return;
        type = element;
    }
    if (is_matrix_of_no_floats(module, type))
        FAIL(module->failure, "a matrix of integers or booleans in a buffer is not supported");
}

static bool is_uint(const SpirvInstr *instr) {
    return instr->op == SpvOpTypeInt && instr->word_count == 4 && instr->words[2] == 32 && !instr->words[3];
}

// The length of an array needs an integer type, which may not be declared twice. So the module's own moves
// up.
static bool write_type(SpirvWriter *writer, const SpirvInstr *instr, uint32_t *uint_type) {
    const SpirvModule *module = writer->module;
    if (is_uint(instr) && instr->result == *uint_type)
        return true;
    if (is_uint(instr))
        *uint_type = instr->result;
    if (!is_matrix_of_no_floats(module, instr))
        return false;
    for (const SpirvInstr *later = instr; !*uint_type && later <= &LIST_LAST(module->instrs); later++) {
        if (is_uint(later))
            *uint_type = spirv_write_copy(writer, later)[1];
    }
    write_as_array(writer, instr, uint_type);
    return true;
}

static bool write_if_invalid(SpirvWriter *writer, const SpirvInstr *instr) {
    const SpirvModule *module = writer->module;
    Operation operation;
    uint32_t result = 0;
    if (instr->op >= SpvOpAtomicExchange && instr->op <= SpvOpAtomicXor)
        return write_atomic(writer, instr);
    if (is_loose_any_or_all(module, instr))
        result = write_any_or_all(writer, instr);
    else if (!read_operation(module, instr, &operation))
        return false;
    else if (spirv_def(module, instr->type)->op == SpvOpTypeMatrix)
        result = write_by_columns(writer, &operation);
    else if (is_ldexp_of_floats(&operation) || is_mad_of_integers(module, &operation))
        result = write_operation(writer, &operation);
    if (result)
        SPIRV_WRITE(writer, SpvOpCopyObject, instr->type, instr->result, result);
    return result != 0;
}

SpirvCode spirv_legalize(SpirvModule *module) {
    LIST_EACH (instr, module->instrs) {
        if (instr->op == SpvOpCapability && spirv_word(module, instr, 1) == SpvCapabilityKernel)
            return (SpirvCode){0};
    }
    SpirvWriter writer = spirv_writer(module);
    uint32_t uint_type = 0;
    bool is_changed = false;
    LIST_EACH (instr, module->instrs) {
        spirv_writer_follow(&writer, instr);
        if (instr->op == SpvOpMemberDecorate && spirv_word(module, instr, 3) == SpvDecorationMatrixStride)
            require_float_matrix(module, instr);
        if (write_type(&writer, instr, &uint_type) || write_if_invalid(&writer, instr))
            is_changed = true;
        else
            spirv_write_copy(&writer, instr);
    }
    return is_changed ? spirv_writer_finish(&writer) : (SpirvCode){0};
}
