// The parameters of a shader: its descriptors by set and binding, then its push constants, a member each.
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/params.h"
#include "frontend/spirv/reach.h"
#include "frontend/spirv/shader_types.h"
#include "frontend/spirv/types.h"

enum { MAX_LISTED_MEMBERS = 1024 };

typedef LIST(IsaMember) MemberList;

typedef struct {
    const SpirvInstr *variable;
    IsaBinding binding;
} Descriptor;

static const char *member_name(SpirvModule *module, const SpirvType *block, uint32_t index) {
    const char *name = spirv_member_name(module, block->id, index);
    return name && *name ? name : arena_format(&module->arena, "member%u", index);
}

static uint64_t listed_stride(const SpirvType *type) {
    if (type->op == SpvOpTypeMatrix)
        return MAX(type->stride_bytes, type->element->stride_bytes);
    return type->op == SpvOpTypeVector ? 0 : type->stride_bytes;
}

static void list_members(SpirvModule *module, const SpirvType *block, uint64_t offset_bytes, uint32_t depth,
                         MemberList *list) {
    for (uint32_t i = 0;
         block->op == SpvOpTypeStruct && i < block->length && list->count < MAX_LISTED_MEMBERS; i++) {
        const SpirvType *type = block->members[i];
        IsaMember member = {.name = member_name(module, block, i),
                            .type_name = spirv_type_name(module, type),
                            .depth = depth,
                            .offset_bytes = (uint32_t)(offset_bytes + block->member_offsets[i]),
                            .size_bytes = (uint32_t)type->size_bytes,
                            .stride_bytes = (uint32_t)listed_stride(type)};
        LIST_PUSH(&module->arena, *list, member);
        list_members(module, spirv_innermost(type), member.offset_bytes, depth + 1, list);
    }
}

// On the variable, or on every member of its block.
static bool is_decorated(const SpirvModule *module, uint32_t variable, const SpirvType *type,
                         SpvDecoration decoration) {
    bool is_on_all = type->op == SpvOpTypeStruct;
    for (uint32_t i = 0; is_on_all && i < type->length; i++)
        is_on_all = spirv_member_decoration(module, type->id, i, decoration);
    return is_on_all || spirv_decoration(module, variable, decoration);
}

// Coherent accesses pass by the caches that other work-groups cannot see, just as volatile ones do.
static bool is_coherent(const SpirvModule *module, uint32_t variable, const SpirvType *type) {
    return is_decorated(module, variable, type, SpvDecorationVolatile) ||
           is_decorated(module, variable, type, SpvDecorationCoherent);
}

static IsaParam describe_block(SpirvModule *module, uint32_t variable, const SpirvType *block,
                               IsaSpace space) {
    MemberList members = {0};
    list_members(module, block, 0, 0, &members);
    IsaParam param = {.type_name = spirv_type_name(module, block),
                      .kind = ISA_PARAM_BUFFER,
                      .space = space,
                      .is_const = space == ISA_CONSTANT ||
                                  is_decorated(module, variable, block, SpvDecorationNonWritable),
                      .is_restrict = is_decorated(module, variable, block, SpvDecorationRestrict),
                      .is_volatile = is_coherent(module, variable, block),
                      .layout = spirv_shader_layout(module, block, block->size_bytes),
                      .members = members.items,
                      .member_count = members.count};
    const SpirvType *last =
        block->op == SpvOpTypeStruct && block->length ? block->members[block->length - 1] : NULL;
    if (last && last->op == SpvOpTypeRuntimeArray) {
        param.type_name = spirv_type_name(module, last->element);
        param.header = param.layout;
        param.layout = spirv_shader_layout(module, last->element, last->stride_bytes);
        spirv_require_within(module, param.layout);
    }
    return param;
}

// A block without an instance name is known by its only member, or else by its type.
static const char *descriptor_name(SpirvModule *module, const Descriptor *descriptor, const SpirvType *type) {
    const char *name = spirv_variable_name(module, descriptor->variable->result, ISA_GLOBAL);
    if (!name && type->op == SpvOpTypeStruct)
        name = type->length == 1 ? spirv_member_name(module, type->id, 0) : module->ids[type->id].name;
    return name && *name ? name : arena_format(&module->arena, "binding%u", descriptor->binding.binding);
}

static IsaParam describe_image(SpirvModule *module, uint32_t variable, const SpirvType *type) {
    IsaParam param = {.type_name = spirv_type_name(module, type),
                      .kind = ISA_PARAM_IMAGE,
                      .space = ISA_GLOBAL,
                      .is_volatile = is_coherent(module, variable, type),
                      .image = spirv_image_type(module, type)};
    bool has_sampler = type->op == SpvOpTypeSampledImage && !param.image.is_buffer;
    param.binding.kind = has_sampler               ? ISA_BOUND_COMBINED
                         : param.image.is_writable ? ISA_BOUND_STORAGE
                                                   : ISA_BOUND_UNIFORM;
    param.image.is_readable &= !spirv_decoration(module, variable, SpvDecorationNonReadable);
    param.image.is_writable &= !spirv_decoration(module, variable, SpvDecorationNonWritable);
    return param;
}

static IsaParam describe_sampler(IsaBindingKind kind) {
    return (IsaParam){.type_name = "sampler",
                      .kind = ISA_PARAM_SAMPLER,
                      .space = ISA_PRIVATE,
                      .layout = isa_sampler_layout(),
                      .binding.kind = kind};
}

static IsaParam describe_descriptor(SpirvModule *module, const SpirvInstr *variable, const SpirvType *type) {
    if (type->op == SpvOpTypeSampler)
        return describe_sampler(ISA_BOUND_UNIFORM);
    if (type->op == SpvOpTypeImage || type->op == SpvOpTypeSampledImage)
        return describe_image(module, variable->result, type);
    if (type->op != SpvOpTypeStruct || variable->words[3] == SpvStorageClassUniformConstant)
        FAIL(module->failure, "a descriptor of Op%s is not supported; values belong in a uniform block",
             spirv_op_name(type->op));
    bool is_uniform = variable->words[3] == SpvStorageClassUniform &&
                      !spirv_decoration(module, type->id, SpvDecorationBufferBlock);
    IsaParam param = describe_block(module, variable->result, type, is_uniform ? ISA_CONSTANT : ISA_GLOBAL);
    param.binding.kind = is_uniform ? ISA_BOUND_UNIFORM : ISA_BOUND_STORAGE;
    return param;
}

static void add_descriptor(SpirvModule *module, SpirvKernel *kernel, const Descriptor *descriptor) {
    const SpirvType *whole = spirv_contents(module, descriptor->variable), *type = spirv_innermost(whole);
    const char *name = descriptor_name(module, descriptor, type);
    if (whole != type && (!whole->length || whole->element != type))
        FAIL(module->failure, "the descriptor array '%s' must have one dimension and a fixed length", name);
    if (whole != type && type->op == SpvOpTypeStruct && !spirv_is_block(module, type->id))
        FAIL(module->failure,
             "invalid SPIR-V: the elements of the descriptor array '%s' lack the decoration Block", name);
    IsaParam param = describe_descriptor(module, descriptor->variable, type);
    param.binding.set = descriptor->binding.set;
    param.binding.binding = descriptor->binding.binding;
    for (uint32_t element = 0; element < (whole == type ? 1 : whole->length); element++) {
        param.name = whole == type ? name : arena_format(&module->arena, "%s[%u]", name, element);
        param.binding.element = element;
        spirv_add_param(module, kernel, param, descriptor->variable);
        if (param.binding.kind != ISA_BOUND_COMBINED)
            continue;
        IsaParam sampler = describe_sampler(ISA_BOUND_COMBINED);
        sampler.name = arena_format(&module->arena, "%s.sampler", param.name);
        sampler.binding = param.binding;
        spirv_add_param(module, kernel, sampler, descriptor->variable);
    }
}

static void add_push_constants(SpirvModule *module, SpirvKernel *kernel, const SpirvInstr *variable) {
    const SpirvType *block = spirv_contents(module, variable);
    if (block->op != SpvOpTypeStruct)
        FAIL(module->failure, "invalid SPIR-V: the push constants are not a block");
    for (uint32_t i = 0; i < block->length; i++) {
        const SpirvType *type = block->members[i];
        IsaParam param = {.type_name = spirv_type_name(module, type),
                          .space = ISA_PRIVATE,
                          .layout = spirv_layout(module, type)};
        if (type->op == SpvOpTypePointer)
            param = describe_block(module, variable->result, spirv_pointee(module, type), ISA_GLOBAL);
        param.name = member_name(module, block, i);
        param.binding =
            (IsaBinding){.kind = ISA_BOUND_PUSH, .offset_bytes = (uint32_t)block->member_offsets[i]};
        spirv_add_param(module, kernel, param, variable);
    }
}

// Push constants go last. Ties keep the module's order.
static int by_binding(const void *left, const void *right) {
    const Descriptor *a = left, *b = right;
    if (a->binding.kind != b->binding.kind)
        return a->binding.kind == ISA_BOUND_PUSH ? 1 : -1;
    if (a->binding.set != b->binding.set)
        return a->binding.set < b->binding.set ? -1 : 1;
    if (a->binding.binding != b->binding.binding)
        return a->binding.binding < b->binding.binding ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

// The only entry point has all that the module declares, so that removing a use does not move the arguments.
void spirv_read_shader_params(SpirvModule *module, SpirvKernel *kernel) {
    LIST(Descriptor) descriptors = {0};
    spirv_mark_reached(module, kernel->entry_point);
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result, storage = spirv_word(module, *variable, 3);
        bool is_bound = storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant ||
                        storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant;
        IsaBinding binding = {.kind =
                                  storage == SpvStorageClassPushConstant ? ISA_BOUND_PUSH : ISA_BOUND_STORAGE,
                              .set = spirv_decoration_value(module, id, SpvDecorationDescriptorSet, 0),
                              .binding = spirv_decoration_value(module, id, SpvDecorationBinding, 0)};
        if (is_bound && (module->entry_points.count == 1 || module->ids[id].is_reached))
            LIST_PUSH(&module->arena, descriptors, (Descriptor){*variable, binding});
    }
    if (descriptors.count)
        qsort(descriptors.items, descriptors.count, sizeof(Descriptor), by_binding);
    LIST_EACH (descriptor, descriptors) {
        if (descriptor->binding.kind == ISA_BOUND_PUSH)
            add_push_constants(module, kernel, descriptor->variable);
        else
            add_descriptor(module, kernel, descriptor);
    }
}
