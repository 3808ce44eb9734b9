// Types, laid out as their decorations say, or else as OpenCL C lays them out: naturally aligned, a
// three-component vector as large as four.
#include "frontend/spirv/types.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/cooperative.h"
#include "frontend/spirv/empty_array.h"
#include "frontend/target.h"

#define HUGE_COUNT (UINT64_C(1) << 47) // where sizes and scalar counts saturate

const SpirvType *spirv_type(const SpirvModule *module, uint32_t type_id) {
    if (!spirv_id(module, type_id)->type)
        FAIL(module->failure, "invalid SPIR-V: id %u is not a type", type_id);
    return module->ids[type_id].type;
}

const SpirvType *spirv_pointee(const SpirvModule *module, const SpirvType *pointer) {
    if (pointer->op != SpvOpTypePointer)
        FAIL(module->failure, "invalid SPIR-V: an Op%s is used as a pointer", spirv_op_name(pointer->op));
    return spirv_type(module, pointer->pointee);
}

const SpirvType *spirv_contents(const SpirvModule *module, const SpirvInstr *variable) {
    return spirv_pointee(module, spirv_type(module, variable->type));
}

const SpirvType *spirv_innermost(const SpirvType *type) {
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray)
        type = type->element;
    return type;
}

const SpirvType *spirv_scalar(const SpirvType *type) {
    return type->op == SpvOpTypeVector || type->op == SPIRV_OP_MATRIX_TYPE ? type->element : type;
}

const SpirvType *spirv_part(const SpirvModule *module, const SpirvType *type, uint64_t index,
                            uint64_t *offset_bytes, uint64_t *first_scalar) {
    if (index >= type->length)
        FAIL(module->failure, "invalid SPIR-V: an Op%s has no part %llu", spirv_op_name(type->op),
             (unsigned long long)index);
    if (type->element) {
        *offset_bytes += index * type->stride_bytes;
        *first_scalar += index * type->element->scalar_count;
        return type->element;
    }
    *offset_bytes += type->member_offsets[index];
    for (uint64_t i = 0; i < index; i++)
        *first_scalar += type->members[i]->scalar_count;
    return type->members[index];
}

static uint64_t times(uint64_t a, uint64_t b) {
    return a && b > HUGE_COUNT / a ? HUGE_COUNT : a * b;
}

static void make_scalar(SpirvType *type, uint32_t bits) {
    type->bits = bits;
    type->size_bytes = type->alignment_bytes = MAX(bits / 8, 1);
    type->scalar_count = 1;
    if (type->op != SpvOpTypeBool && (bits < 8 || bits > 64 || !is_power_of_two(bits)))
        type->unsupported = type;
}

static void contain(SpirvType *type, const SpirvType *part) {
    type->holds_pointer |= part->holds_pointer;
    type->holds_generic_pointer |= part->holds_generic_pointer;
    type->unsupported = type->unsupported ? type->unsupported : part->unsupported;
}

static void make_sequence(const SpirvModule *module, SpirvType *type, const SpirvType *element,
                          uint64_t length) {
    bool is_vector = type->op == SpvOpTypeVector;
    contain(type, element);
    type->element = element;
    type->length = length;
    type->bits =
        is_vector || type->op == SpvOpTypeMatrix || type->op == SPIRV_OP_MATRIX_TYPE ? element->bits : 0;
    type->stride_bytes = spirv_decoration_value(module, type->id, SpvDecorationArrayStride, 0);
    if (!type->stride_bytes)
        type->stride_bytes = element->size_bytes;
    type->size_bytes = times(type->stride_bytes, is_vector && length == 3 ? 4 : length);
    type->alignment_bytes = is_vector ? (uint32_t)MAX(type->size_bytes, 1) : element->alignment_bytes;
    type->scalar_count = times(element->scalar_count, length);
}

static SpirvType *variant_of(SpirvModule *module, const SpirvType *type) {
    SpirvType *variant = arena_copy(&module->arena, type, 1, sizeof *type);
    variant->fields = NULL;
    return variant;
}

// The member of a block decides how the matrices in it lie, so it gets a variant of their type. In row-major
// order it is the components of a column that are a stride apart.
static const SpirvType *with_matrix_layout(SpirvModule *module, const SpirvType *type, uint32_t stride_bytes,
                                           bool is_row_major) {
    if (spirv_innermost(type)->op != SpvOpTypeMatrix)
        return type;
    SpirvType *variant = variant_of(module, type);
    if (type->op != SpvOpTypeMatrix) {
        variant->element = with_matrix_layout(module, type->element, stride_bytes, is_row_major);
    } else if (is_row_major) {
        SpirvType *column = variant_of(module, type->element);
        column->stride_bytes = stride_bytes;
        column->size_bytes = times(stride_bytes, column->length - 1) + column->element->size_bytes;
        variant->element = column;
        variant->stride_bytes = column->element->size_bytes;
        variant->size_bytes = times(stride_bytes, column->length);
    } else {
        variant->stride_bytes = stride_bytes;
        variant->size_bytes = times(stride_bytes, type->length);
    }
    return variant;
}

// In a block, another member may follow a three-component vector at once.
static const SpirvType *as_block_member(SpirvModule *module, const SpirvType *type, uint32_t block,
                                        uint32_t member) {
    const SpirvInstr *stride = spirv_member_decoration(module, block, member, SpvDecorationMatrixStride);
    if (stride)
        return with_matrix_layout(module, type, spirv_word(module, stride, 4),
                                  spirv_member_decoration(module, block, member, SpvDecorationRowMajor));
    if (type->op != SpvOpTypeVector || type->length != 3)
        return type;
    SpirvType *variant = variant_of(module, type);
    variant->size_bytes = 3 * type->stride_bytes;
    return variant;
}

static void make_struct(SpirvModule *module, SpirvType *type, const SpirvInstr *instr) {
    bool is_packed = spirv_decoration(module, type->id, SpvDecorationCPacked);
    type->length = instr->word_count - 2;
    const SpirvType **members = ARENA_NEW(&module->arena, const SpirvType *, type->length);
    uint64_t *offsets = ARENA_NEW(&module->arena, uint64_t, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const SpirvInstr *stated = spirv_member_decoration(module, type->id, i, SpvDecorationOffset);
        members[i] = spirv_type(module, instr->words[2 + i]);
        if (stated)
            members[i] = as_block_member(module, members[i], type->id, i);
        contain(type, members[i]);
        uint32_t alignment = is_packed || stated ? 1 : members[i]->alignment_bytes;
        offsets[i] = stated ? spirv_word(module, stated, 4) : round_up(type->size_bytes, alignment);
        type->size_bytes = MIN(MAX(type->size_bytes, offsets[i] + members[i]->size_bytes), HUGE_COUNT);
        type->scalar_count = MIN(type->scalar_count + members[i]->scalar_count, HUGE_COUNT);
        type->alignment_bytes = MAX(type->alignment_bytes, stated ? members[i]->alignment_bytes : alignment);
    }
    if (!spirv_member_decoration(module, type->id, 0, SpvDecorationOffset))
        type->size_bytes = round_up(type->size_bytes, type->alignment_bytes);
    type->members = members;
    type->member_offsets = offsets;
}

static uint64_t positive_constant(SpirvModule *module, uint32_t id) {
    const SpirvType *type = spirv_type(module, spirv_def(module, id)->type);
    uint64_t length = spirv_constant_bits(module, id);
    if (!length || (type->is_signed && sign_extend(length, type->bits) < 0))
        FAIL(module->failure, "the specialisation constants give an array the length %lld",
             (long long)sign_extend(length, type->bits));
    return length;
}

static bool try_length(SpirvModule *module, uint32_t id, uint64_t *length) {
    if (setjmp(module->failure->exit))
        return false;
    *length = positive_constant(module, id);
    return true;
}

// Specialisation constants are set one by one, and their defaults may be mere placeholders. So a length that
// makes no sense counts as 1, and is an error only if it is still there when a kernel is compiled.
static uint64_t constant_length(SpirvModule *module, uint32_t id) {
    Failure *outer = module->failure, failure = {.error = outer->error};
    uint64_t length = 1;
    module->failure = &failure;
    if (!try_length(module, id, &length) && !module->length_error)
        module->length_error = arena_string(&module->arena, failure.error->message);
    module->failure = outer;
    return length;
}

static uint64_t length_of(SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpTypeArray)
        return instr->op == SpvOpTypeRuntimeArray ? 0 : spirv_word(module, instr, 3);
    uint64_t length = constant_length(module, spirv_word(module, instr, 3));
    return length == SPIRV_EMPTY_ARRAY_LENGTH ? 0 : length;
}

// To each lane, a cooperative matrix is an array of its own elements.
static void make_cooperative_matrix(SpirvModule *module, SpirvType *type, const SpirvInstr *instr) {
    uint64_t rows = constant_length(module, spirv_word(module, instr, SPIRV_MATRIX_ROWS)),
             columns = constant_length(module, spirv_word(module, instr, SPIRV_MATRIX_COLUMNS));
    make_sequence(module, type, spirv_type(module, spirv_word(module, instr, SPIRV_MATRIX_COMPONENT)),
                  MAX(times(rows, columns) / ISA_MATRIX_LANES, 1));
}

static void read_type(SpirvModule *module, const SpirvInstr *instr) {
    // A forward declaration names a pointer that structs may hold before its pointee exists.
    bool is_forward = instr->op == SpvOpTypeForwardPointer;
    uint32_t id = is_forward ? spirv_word(module, instr, 1) : instr->result;
    if (!id || spirv_id(module, id)->type)
        return;
    instr = spirv_def(module, id);
    SpirvType *type = ARENA_NEW(&module->arena, SpirvType, 1);
    *type = (SpirvType){.op = instr->op, .id = id, .alignment_bytes = 1};
    switch (instr->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeOpaque: break;
    case SpvOpTypeBool:
        make_scalar(type, 1);
        type->size_bytes = type->alignment_bytes = module->is_shader ? 4 : 1;
        break;
    case SpvOpTypeInt:
        make_scalar(type, spirv_word(module, instr, 2));
        type->is_signed = spirv_word(module, instr, 3);
        break;
    case SpvOpTypeFloat: make_scalar(type, spirv_word(module, instr, 2)); break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeEvent: make_scalar(type, 64); break;
    case SpvOpTypeStruct: make_struct(module, type, instr); break;
    case SpvOpTypePointer:
        make_scalar(type, 64);
        type->holds_pointer = true;
        type->storage = spirv_word(module, instr, 2);
        type->holds_generic_pointer = type->storage == SpvStorageClassGeneric;
        type->pointee = spirv_word(module, instr, 3);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        make_sequence(module, type, spirv_type(module, spirv_word(module, instr, 2)),
                      length_of(module, instr));
        break;
    default:
        if (instr->op == SPIRV_OP_MATRIX_TYPE) {
            make_cooperative_matrix(module, type, instr);
        } else {
            make_scalar(type, 64);
            type->unsupported = type;
        }
    }
    module->ids[id].type = type;
}

void spirv_read_types(SpirvModule *module) {
    module->length_error = NULL;
    LIST_EACH (instr, module->instrs)
        module->ids[instr->result].type = NULL;
    LIST_EACH (instr, module->instrs) {
        const char *name = spirv_op_name(instr->op);
        if (instr->op == SpvOpFunction)
            return;
        if (strncmp(name, "Type", 4) == 0)
            read_type(module, instr);
    }
}

static IsaScalarKind kind_of(const SpirvModule *module, const SpirvType *scalar) {
    switch (scalar->op) {
    case SpvOpTypeFloat: return ISA_FLOAT;
    case SpvOpTypeBool: return ISA_BOOL;
    case SpvOpTypeInt:
        return !module->is_shader ? ISA_INTEGER : scalar->is_signed ? ISA_SIGNED : ISA_UNSIGNED;
    default: return ISA_POINTER;
    }
}

static IsaField *list_fields(const SpirvModule *module, const SpirvType *type, uint64_t offset_bytes,
                             IsaField *next) {
    if (!type->scalar_count)
        return next;
    if (!type->length) {
        *next = (IsaField){(uint32_t)offset_bytes, (uint8_t)type->size_bytes, (uint8_t)kind_of(module, type)};
        return next + 1;
    }
    for (uint64_t i = 0; i < type->length; i++)
        next = type->element
                   ? list_fields(module, type->element, offset_bytes + i * type->stride_bytes, next)
                   : list_fields(module, type->members[i], offset_bytes + type->member_offsets[i], next);
    return next;
}

void spirv_require_within(const SpirvModule *module, IsaLayout layout) {
    for (uint32_t i = 0; i < layout.field_count; i++) {
        if ((uint64_t)layout.fields[i].offset_bytes + layout.fields[i].size_bytes > layout.size_bytes)
            FAIL(module->failure,
                 "invalid SPIR-V: a stride is shorter than its elements, or a type has over 4 GiB");
    }
}

IsaLayout spirv_layout(SpirvModule *module, const SpirvType *type) {
    IsaLayout layout = {.size_bytes = (uint32_t)MIN(type->size_bytes, UINT32_MAX)};
    if (type->scalar_count > FRONTEND_MAX_VALUE_SCALARS)
        return layout;
    if (!type->fields) {
        IsaField *fields = ARENA_NEW(&module->arena, IsaField, type->scalar_count);
        list_fields(module, type, 0, fields);
        spirv_require_within(module, (IsaLayout){.size_bytes = layout.size_bytes,
                                                 .field_count = (uint32_t)type->scalar_count,
                                                 .fields = fields});
        ((SpirvType *)type)->fields = fields; // a cache, which changes nothing that the type means
    }
    layout.fields = type->fields;
    layout.field_count = (uint32_t)type->scalar_count;
    return layout;
}

static bool is_stated(SpvOp op) {
    return op == SpvOpConstant || op == SpvOpSpecConstant || op == SpvOpConstantTrue ||
           op == SpvOpSpecConstantTrue || op == SpvOpConstantFalse || op == SpvOpSpecConstantFalse;
}

static uint64_t stated_bits(const SpirvModule *module, const SpirvInstr *instr) {
    const SpirvId *entry = spirv_id(module, instr->result);
    const SpirvType *type = spirv_type(module, instr->type);
    if (entry->is_specialized)
        return type->op == SpvOpTypeBool ? entry->specialized_bits != 0
                                         : entry->specialized_bits & low_bits(type->bits);
    if (type->op == SpvOpTypeBool)
        return instr->op == SpvOpConstantTrue || instr->op == SpvOpSpecConstantTrue;
    uint64_t high = type->bits > 32 ? spirv_word(module, instr, 4) : 0;
    return (high << 32 | spirv_word(module, instr, 3)) & low_bits(type->bits);
}

bool spirv_stated_bits(const SpirvModule *module, const SpirvInstr *instr, uint64_t *bits) {
    if (is_stated(instr->op))
        *bits = stated_bits(module, instr);
    return is_stated(instr->op);
}

uint64_t spirv_constant_bits(SpirvModule *module, uint32_t id) {
    uint64_t bits = 0;
    return spirv_stated_bits(module, spirv_def(module, id), &bits) ? bits : module->fold_constant(module, id);
}
