#include "frontend/spirv/shader_types.h"

#include "base/bits.h"
#include "frontend/spirv/debug_types.h"
#include "frontend/spirv/names.h"
#include "frontend/spirv/types.h"

static IsaSourceType *new_type(SpirvModule *module, IsaSourceKind kind, uint64_t size_bytes) {
    IsaSourceType *type = ARENA_NEW(&module->arena, IsaSourceType, 1);
    *type = (IsaSourceType){
        .kind = kind, .name = "", .size_bytes = (uint32_t)size_bytes, .is_solid = kind == ISA_SOURCE_SCALAR};
    return type;
}

static IsaSourceType *new_scalar(SpirvModule *module, IsaField field) {
    IsaSourceType *type = new_type(module, ISA_SOURCE_SCALAR, field.size_bytes);
    type->scalar_kind = field.kind;
    return type;
}

// Members that a malformed module puts out of order or out of bounds only make the struct less than solid.
static IsaSourceType *new_struct(SpirvModule *module, const IsaSourceMember *members, uint32_t count,
                                 uint64_t size_bytes) {
    IsaSourceType *type = new_type(module, ISA_SOURCE_STRUCT, size_bytes);
    uint64_t end_bits = 0;
    type->members = members;
    type->length = count;
    type->is_solid = true;
    for (const IsaSourceMember *member = members; member < members + count; member++) {
        type->is_solid &= member->offset_bits == end_bits && member->type->is_solid && !member->is_filler;
        end_bits = member->offset_bits + member->size_bits;
    }
    type->is_solid &= end_bits == 8 * size_bytes;
    return type;
}

static IsaSourceMember member_of(const char *name, const IsaSourceType *type, uint64_t offset_bytes) {
    return (IsaSourceMember){.name = name ? name : "",
                             .type = type,
                             .offset_bits = 8 * offset_bytes,
                             .size_bits = UINT64_C(8) * type->size_bytes,
                             .is_filler = name && spirv_names_filler(name)};
}

// For what is no array of its parts: a matrix whose columns interleave, or a number with padding after
// it.
static IsaSourceType *describe_by_fields(SpirvModule *module, const SpirvType *type, uint64_t size_bytes) {
    IsaLayout layout = spirv_layout(module, type);
    IsaSourceMember *members = ARENA_NEW(&module->arena, IsaSourceMember, layout.field_count);
    for (uint32_t i = 0; i < layout.field_count; i++)
        members[i] = member_of(NULL, new_scalar(module, layout.fields[i]), layout.fields[i].offset_bytes);
    return new_struct(module, members, layout.field_count, size_bytes);
}

static const IsaSourceType *describe(SpirvModule *module, const SpirvType *type, uint64_t size_bytes);

static IsaSourceType *describe_struct(SpirvModule *module, const SpirvType *type, uint64_t size_bytes) {
    IsaSourceMember *members = ARENA_NEW(&module->arena, IsaSourceMember, type->length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        const SpirvType *member = type->members[i];
        if (member->scalar_count)
            members[count++] =
                member_of(spirv_member_name(module, type->id, i),
                          describe(module, member, member->size_bytes), type->member_offsets[i]);
    }
    return new_struct(module, members, count, size_bytes);
}

static bool interleaves_columns(const SpirvType *type) {
    return type->op == SpvOpTypeMatrix && type->element->stride_bytes != type->element->element->size_bytes;
}

static IsaSourceType *describe_shape(SpirvModule *module, const SpirvType *type, uint64_t size_bytes) {
    if (type->op == SpvOpTypeStruct)
        return describe_struct(module, type, size_bytes);
    if (!type->length && size_bytes == type->size_bytes)
        return new_scalar(module, spirv_layout(module, type).fields[0]);
    if (!type->length || interleaves_columns(type) || !type->stride_bytes)
        return describe_by_fields(module, type, size_bytes);
    IsaSourceType *sequence =
        new_type(module, type->op == SpvOpTypeVector ? ISA_SOURCE_VECTOR : ISA_SOURCE_ARRAY, size_bytes);
    sequence->length = (uint32_t)type->length;
    sequence->target = describe(module, type->element, type->stride_bytes);
    sequence->is_solid = sequence->target->is_solid && type->length * type->stride_bytes == size_bytes;
    return sequence;
}

// The type has at least one scalar.
static const IsaSourceType *describe(SpirvModule *module, const SpirvType *type, uint64_t size_bytes) {
    IsaSourceType *described = describe_shape(module, type, size_bytes);
    described->name = described->kind == ISA_SOURCE_ARRAY && type->op != SpvOpTypeMatrix
                          ? ""
                          : spirv_type_name(module, type);
    return described;
}

const IsaSourceType *spirv_type_from_shape(SpirvModule *module, const SpirvType *type) {
    bool has_shape =
        type->scalar_count && !type->unsupported && type->size_bytes && type->size_bytes < UINT32_MAX;
    return has_shape ? describe(module, type, type->size_bytes) : NULL;
}

IsaLayout spirv_shader_layout(SpirvModule *module, const SpirvType *type, uint64_t size_bytes) {
    IsaLayout layout = spirv_layout(module, type);
    layout.size_bytes = (uint32_t)MIN(size_bytes, UINT32_MAX);
    if (type->op == SpvOpTypeStruct && layout.field_count && size_bytes && size_bytes < UINT32_MAX)
        layout.type = describe(module, type, size_bytes);
    return layout;
}
