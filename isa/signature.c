#include "isa/signature.h"

#include <string.h>

#include "base/bits.h"

IsaObject isa_param_object(const IsaParam *param) {
    const IsaSourceType *type = param->kind == ISA_PARAM_VALUE ? param->layout.type : NULL;
    for (; type && type->kind == ISA_SOURCE_ALIAS; type = type->target) {
        if (strstr(type->name, "TextureObject_t") || strcmp(type->name, "CUtexObject") == 0)
            return ISA_TEXTURE_OBJECT;
        if (strstr(type->name, "SurfaceObject_t") || strcmp(type->name, "CUsurfObject") == 0)
            return ISA_SURFACE_OBJECT;
    }
    return ISA_NO_OBJECT;
}

uint32_t isa_param_word_count(const IsaParam *param) {
    if (!isa_param_is_memory(param))
        return (uint32_t)divide_up(param->layout.size_bytes, sizeof(uint32_t));
    return ISA_MEMORY_WORDS;
}

void isa_bind_memory(const IsaParam *param, uint64_t pointer, uint32_t size_bytes, uint32_t *launch_words) {
    uint32_t *words = launch_words + param->first_word;
    memcpy(words + ISA_MEMORY_POINTER, &pointer, sizeof pointer);
    words[ISA_MEMORY_SIZE] = size_bytes;
}

const char *isa_space_name(IsaSpace space) {
    static const char *const names[] = {"global", "constant", "local", "private", "generic"};
    return names[space];
}

const IsaSpecConstant *isa_spec_constant(const IsaSignature *signature, uint32_t id) {
    for (uint32_t i = 0; i < signature->spec_constant_count; i++) {
        if (signature->spec_constants[i].id == id)
            return &signature->spec_constants[i];
    }
    return NULL;
}

IsaLayout isa_sampler_layout(void) {
    static const IsaField word = {.size_bytes = sizeof(uint32_t), .kind = ISA_UNSIGNED};
    return (IsaLayout){.size_bytes = word.size_bytes, .field_count = 1, .fields = &word};
}

IsaLayout isa_layout_copy(Arena *arena, IsaLayout layout) {
    layout.fields = arena_copy(arena, layout.fields, layout.field_count, sizeof *layout.fields);
    layout.type = layout.type ? isa_source_copy(arena, layout.type) : NULL;
    return layout;
}

static void own_param(Arena *arena, IsaParam *param) {
    IsaMember *members = arena_copy(arena, param->members, param->member_count, sizeof *members);
    for (uint32_t i = 0; i < param->member_count; i++) {
        members[i].name = arena_string(arena, members[i].name);
        members[i].type_name = arena_string(arena, members[i].type_name);
    }
    param->members = members;
    param->name = arena_string(arena, param->name);
    param->numbered_name = param->numbered_name ? arena_string(arena, param->numbered_name) : NULL;
    param->type_name = arena_string(arena, param->type_name);
    param->layout = isa_layout_copy(arena, param->layout);
    param->header = isa_layout_copy(arena, param->header);
}

IsaSignature isa_signature_copy(Arena *arena, const IsaSignature *signature) {
    IsaSignature copy = *signature;
    IsaParam *params = arena_copy(arena, copy.params, copy.param_count, sizeof *params);
    IsaSpecConstant *constants =
        arena_copy(arena, copy.spec_constants, copy.spec_constant_count, sizeof *constants);
    for (uint32_t i = 0; i < copy.param_count; i++)
        own_param(arena, &params[i]);
    for (uint32_t i = 0; i < copy.spec_constant_count; i++)
        constants[i].name = arena_string(arena, constants[i].name);
    copy.name = arena_string(arena, copy.name);
    copy.symbol = arena_string(arena, copy.symbol);
    copy.attributes = arena_string(arena, copy.attributes);
    copy.params = params;
    copy.spec_constants = constants;
    return copy;
}
