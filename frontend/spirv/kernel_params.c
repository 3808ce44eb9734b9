// The parameters of a kernel. Its SPIR-V keeps neither signedness nor type names, and may not say what a
// pointer points to. Debug information tells all that. The source's spelling also survives in a mangled name,
// or in strings such as "kernel_arg_type.saxpy.float,float*,"; it names the type, and where a module has no
// debug information it still tells the built-in types apart.
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/params.h"
#include "frontend/spirv/reach.h"
#include "frontend/spirv/source_types.h"
#include "frontend/spirv/types.h"

// What the source says of one parameter. Any of the strings may be empty, and the type may be void.
typedef struct {
    const char *spelling, *qualifiers;
    SpirvSourceParam described;
} Declaration;

static StringList translator_notes(SpirvModule *module, const char *kind, const char *symbol) {
    const char *prefix = arena_format(&module->arena, "%s.%s.", kind, symbol);
    for (const SpirvInstr *instr = module->instrs.items; instr->op != SpvOpFunction; instr++) {
        if (instr->op == SpvOpString && strncmp(spirv_string(module, instr, 2), prefix, strlen(prefix)) == 0)
            return cxx_split_list(&module->arena, spirv_string(module, instr, 2) + strlen(prefix));
    }
    return (StringList){0};
}

// For a parameter without debug information. A pointer that the spelling contradicts was an opaque one.
static IsaLayout spelt_layout(SpirvModule *module, const SpirvType *type, const char *spelling,
                              bool is_pointer, bool is_cuda) {
    IsaLayout layout = spirv_undeclared_layout(module, type);
    uint32_t count = 0;
    IsaField scalar = cxx_spelt_scalar(spelling, &count);
    uint32_t size_bytes = scalar.size_bytes * (count == 3 && !is_cuda ? 4 : count);
    if (is_pointer && count && type->op != SpvOpTypeStruct)
        layout = (IsaLayout){.size_bytes = size_bytes, .field_count = count};
    if (!count || layout.field_count != count || layout.size_bytes != size_bytes)
        return layout;
    IsaField *fields = ARENA_NEW(&module->arena, IsaField, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = (IsaField){i * scalar.size_bytes, scalar.size_bytes, scalar.kind};
    layout.fields = fields;
    return layout;
}

// The scalar of the source that lies at an offset of a type, if it is a whole one of this size; otherwise
// void.
static const IsaSourceType *scalar_at(const IsaSourceType *type, uint64_t offset_bytes, uint64_t size_bytes) {
    IsaSourcePlace place = isa_source_place(type, 8 * offset_bytes, NULL);
    return place.leaf && !place.is_bit_field && place.leaf->size_bytes == size_bytes ? place.leaf
                                                                                     : &isa_void_type;
}

// A value is passed as its SPIR-V type says. The source, of whose `whole` it is a part, tells what its
// integers mean.
static IsaLayout value_layout(SpirvModule *module, const SpirvType *type, const IsaSourceType *whole,
                              uint32_t offset_bytes) {
    IsaLayout layout = spirv_layout(module, type);
    IsaField *fields = arena_copy(&module->arena, layout.fields, layout.field_count, sizeof *fields);
    for (uint32_t i = 0; i < layout.field_count; i++) {
        uint64_t at = (uint64_t)offset_bytes + fields[i].offset_bytes;
        const IsaSourceType *scalar = scalar_at(whole, at, fields[i].size_bytes);
        if (fields[i].kind != ISA_POINTER && scalar->size_bytes &&
            !isa_source_place(whole, 8 * at, NULL).union_size_bytes)
            fields[i].kind = scalar->scalar_kind;
    }
    layout.fields = fields;
    layout.type = whole->size_bytes == layout.size_bytes ? whole : NULL;
    return layout;
}

// Takes the pointer and its qualifiers off a spelling such as "float const*". One that ends otherwise, as
// that of a pointer to an array does, is of no use.
static const char *read_spelling(SpirvModule *module, Declaration declaration, IsaParam *param) {
    char *spelling = arena_string(&module->arena, declaration.spelling);
    if (!cxx_cut_suffix(spelling, "*"))
        cxx_cut_suffix(spelling, "&");
    param->is_volatile = cxx_cut_suffix(spelling, " volatile") || strstr(declaration.qualifiers, "volatile");
    param->is_const = cxx_cut_suffix(spelling, " const") || strstr(declaration.qualifiers, "const");
    param->is_restrict = strstr(declaration.qualifiers, "restrict");
    return param->kind != ISA_PARAM_VALUE && strstr(spelling, "(*)") ? "" : spelling;
}

// Gives a pointer parameter its qualifiers, and returns what it points to: void, if that is not known.
static const IsaSourceType *read_pointer(const IsaSourceType *type, IsaParam *param) {
    if (isa_source_bare(type)->kind != ISA_SOURCE_POINTER)
        return &isa_void_type;
    const IsaSourceType *target = isa_source_bare(type)->target;
    param->is_const |= (isa_source_qualifiers(target) & ISA_CONST_TYPE) != 0;
    param->is_volatile |= (isa_source_qualifiers(target) & ISA_VOLATILE_TYPE) != 0;
    return target;
}

// Such as a struct that is only declared. A pointer to one takes any buffer.
static bool is_incomplete(const IsaSourceType *type) {
    const char *name = isa_source_bare(type)->name;
    return !type->size_bytes && *name && strcmp(name, isa_void_type.name) != 0;
}

static const char *type_name_of(SpirvModule *module, const SpirvType *type, const IsaSourceType *described) {
    return described->size_bytes || (type->size_bytes <= 1 && is_incomplete(described))
               ? spirv_source_type_name(module, described)
               : spirv_type_name(module, type);
}

// The translator's entry point only calls the real kernel, whose parameters may be the ones with names.
static const char *param_name(SpirvModule *module, const SpirvFunction *function, uint32_t index) {
    const char *name = spirv_variable_name(module, function->params.items[index]->result, ISA_PRIVATE);
    const SpirvInstr *call = function->blocks.count == 1 ? function->blocks.items[0].last - 1 : NULL;
    if (!name && call && call->op == SpvOpFunctionCall) {
        const SpirvFunction *callee = spirv_function(module, spirv_word(module, call, 3));
        if (callee->params.count == function->params.count)
            name = spirv_variable_name(module, callee->params.items[index]->result, ISA_PRIVATE);
    }
    return name ? name : arena_format(&module->arena, "arg%u", index);
}

// Sets the kind and the space, and returns the type of the value or the element.
static const SpirvType *classify(SpirvModule *module, const SpirvInstr *declared, IsaParam *param) {
    const SpirvType *type = spirv_type(module, declared->type);
    if (type->op == SpvOpTypePointer) {
        bool is_by_value = spirv_param_has(module, declared->result, SpvFunctionParameterAttributeByVal);
        param->space = is_by_value ? ISA_PRIVATE : spirv_space(type->storage);
        param->space = param->space == ISA_GENERIC ? ISA_GLOBAL : param->space;
        param->kind = param->space == ISA_LOCAL     ? ISA_PARAM_LOCAL
                      : param->space == ISA_PRIVATE ? ISA_PARAM_VALUE
                                                    : ISA_PARAM_BUFFER;
        type = spirv_pointee(module, type);
    }
    if (type->op == SpvOpTypeImage && param->kind == ISA_PARAM_VALUE) {
        param->kind = ISA_PARAM_IMAGE;
        param->space = ISA_GLOBAL;
    } else if (type->op == SpvOpTypeSampler && param->kind == ISA_PARAM_VALUE) {
        param->kind = ISA_PARAM_SAMPLER;
    }
    return type;
}

static IsaParam read_param(SpirvModule *module, const SpirvKernel *kernel, uint32_t index,
                           Declaration declaration) {
    const SpirvInstr *declared = kernel->function->params.items[index];
    const char *name = declaration.described.name;
    IsaParam param = {.name = *name ? name : param_name(module, kernel->function, index),
                      .space = ISA_PRIVATE};
    const SpirvType *type = classify(module, declared, &param);
    const char *spelling = read_spelling(module, declaration, &param);
    bool is_pointer = param.kind == ISA_PARAM_BUFFER || param.kind == ISA_PARAM_LOCAL;
    const IsaSourceType *described = declaration.described.type;
    if (is_pointer)
        described = read_pointer(described, &param);
    else if (param.kind != ISA_PARAM_VALUE || described->size_bytes != type->size_bytes)
        described = &isa_void_type;
    param.is_const |= param.space == ISA_CONSTANT;
    param.is_restrict |= spirv_param_has(module, declared->result, SpvFunctionParameterAttributeNoAlias);
    param.type_name = *spelling ? spelling : type_name_of(module, type, described);
    if (param.kind == ISA_PARAM_IMAGE)
        param.image = spirv_image_type(module, type);
    else if (param.kind == ISA_PARAM_SAMPLER)
        param.layout = isa_sampler_layout();
    else if (is_pointer && type->size_bytes == 1 && is_incomplete(described))
        param.layout = (IsaLayout){0};
    else if (!described->size_bytes)
        param.layout = spelt_layout(module, type, spelling, is_pointer, kernel->signature.is_cuda);
    else
        param.layout =
            is_pointer ? spirv_source_layout(module, described) : value_layout(module, type, described, 0);
    return param;
}

static const IsaSourceMember *member_holding(const IsaSourceType *type, uint64_t offset_bytes,
                                             uint64_t size_bytes) {
    for (uint32_t i = 0; type->members && i < type->length; i++) {
        const IsaSourceMember *member = &type->members[i];
        if (!member->is_bit_field && member->offset_bits <= 8 * offset_bytes &&
            8 * (offset_bytes + size_bytes) <= member->offset_bits + UINT64_C(8) * member->type->size_bytes)
            return member;
    }
    return NULL;
}

// The innermost member or element that holds these bytes. Appends the way there to `path`.
static const IsaSourceType *part_holding(const IsaSourceType *type, uint64_t offset_bytes,
                                         uint64_t size_bytes, Text *path) {
    const IsaSourceType *bare = isa_source_bare(type);
    const IsaSourceMember *member = member_holding(bare, offset_bytes, size_bytes);
    if (member) {
        text_format(path, "%s%s", *member->name ? "." : "", member->name);
        return part_holding(member->type, offset_bytes - member->offset_bits / 8, size_bytes, path);
    }
    uint32_t stride_bytes = bare->kind == ISA_SOURCE_ARRAY ? bare->target->size_bytes : 0;
    if (!stride_bytes || offset_bytes % stride_bytes + size_bytes > stride_bytes)
        return type;
    text_format(path, "[%u]", (unsigned)(offset_bytes / stride_bytes));
    return part_holding(bare->target, offset_bytes % stride_bytes, size_bytes, path);
}

// A member has its name in the source where debug information gives one. Its numbered name needs none.
static void name_member(SpirvModule *module, IsaParam *member, const char *struct_name,
                        const IsaSourceType *whole, uint64_t size_bytes) {
    Text path = {0};
    const IsaSourceType *part = part_holding(whole, member->binding.offset_bytes, size_bytes, &path);
    if (path.length && part->size_bytes == size_bytes) {
        member->numbered_name = member->name;
        member->name = arena_format(&module->arena, "%s%s", struct_name, path.bytes);
        if (member->kind == ISA_PARAM_VALUE)
            member->layout.type = part;
    }
    text_release(&path);
}

// A union is declared as one of its members, whose padding may be where the others keep their values.
static void add_padding(SpirvModule *module, SpirvKernel *kernel, const SpirvInstr *declared, IsaParam param,
                        uint64_t begin, uint64_t end, const IsaSourceType *whole) {
    bool holds_value = false;
    for (uint64_t at = begin; at < end && end <= whole->size_bytes; at++)
        holds_value |= isa_source_member_bits(whole, 8 * (int64_t)at) & 0xff;
    if (!holds_value)
        return;
    IsaField *fields = ARENA_NEW(&module->arena, IsaField, end - begin);
    for (uint32_t i = 0; i < end - begin; i++)
        fields[i] = (IsaField){i, 1, ISA_UNSIGNED};
    IsaParam bytes = {.name = arena_format(&module->arena, "%s_at_%u", param.name, (unsigned)begin),
                      .type_name = arena_format(&module->arena, "uchar[%u]", (unsigned)(end - begin)),
                      .space = ISA_PRIVATE,
                      .is_member = true,
                      .layout = {(uint32_t)(end - begin), (uint32_t)(end - begin), fields, NULL},
                      .binding = param.binding};
    bytes.binding.offset_bytes = (uint32_t)begin;
    spirv_add_param(module, kernel, bytes, declared);
}

// A pointer needs a buffer of its own, so its struct, `whole` in the source, becomes a parameter for each
// member.
static void add_members(SpirvModule *module, SpirvKernel *kernel, const SpirvInstr *declared, IsaParam param,
                        const SpirvType *type, const char *struct_name, const IsaSourceType *whole) {
    if (type->op != SpvOpTypePointer && type->holds_generic_pointer) {
        uint64_t covered = param.binding.offset_bytes;
        for (uint32_t i = 0; i < type->length; i++) {
            uint64_t offset_bytes = param.binding.offset_bytes, first_scalar = 0;
            const SpirvType *part = spirv_part(module, type, i, &offset_bytes, &first_scalar);
            IsaParam member = {.name = arena_format(&module->arena, "%s_%u", param.name, i),
                               .space = ISA_PRIVATE,
                               .is_member = true,
                               .binding = param.binding};
            member.binding.offset_bytes = (uint32_t)offset_bytes;
            add_padding(module, kernel, declared, param, covered, offset_bytes, whole);
            covered = offset_bytes + part->size_bytes;
            if (part->size_bytes)
                add_members(module, kernel, declared, member, part, struct_name, whole);
        }
        add_padding(module, kernel, declared, param, covered, param.binding.offset_bytes + type->size_bytes,
                    whole);
        return;
    }
    uint64_t size_bytes = type->size_bytes;
    const IsaSourceType *described = scalar_at(whole, param.binding.offset_bytes, size_bytes);
    if (type->op == SpvOpTypePointer) {
        param.kind = ISA_PARAM_BUFFER;
        param.space = ISA_GLOBAL;
        type = spirv_pointee(module, type);
        described = read_pointer(described, &param);
        param.layout = described->size_bytes ? spirv_source_layout(module, described)
                                             : spirv_undeclared_layout(module, type);
    } else {
        param.layout = value_layout(module, type, whole, param.binding.offset_bytes);
        described = type->length ? &isa_void_type : described;
    }
    param.type_name = type_name_of(module, type, described);
    name_member(module, &param, struct_name, whole, size_bytes);
    spirv_add_param(module, kernel, param, declared);
}

// Only CUDA's pointers can be generic, so the OpenCL API's numbering of arguments is never changed.
static void add_declared(SpirvModule *module, SpirvKernel *kernel, uint32_t index, Declaration declaration) {
    const SpirvInstr *declared = kernel->function->params.items[index];
    const SpirvType *type = spirv_type(module, declared->type);
    IsaParam param = read_param(module, kernel, index, declaration);
    param.binding.binding = index;
    bool is_struct = param.kind == ISA_PARAM_VALUE && type->op == SpvOpTypePointer &&
                     spirv_pointee(module, type)->op == SpvOpTypeStruct;
    param.binding.struct_bytes = is_struct ? (uint32_t)spirv_pointee(module, type)->size_bytes : 0;
    uint32_t first = kernel->params.count;
    if (is_struct && spirv_pointee(module, type)->holds_generic_pointer)
        add_members(module, kernel, declared, param, spirv_pointee(module, type), param.name,
                    declaration.described.type);
    else
        spirv_add_param(module, kernel, param, declared);
    uint32_t alignment = MAX((is_struct ? spirv_pointee(module, type) : type)->alignment_bytes, 1);
    kernel->params.items[first].argument_alignment =
        is_struct ? spirv_decoration_value(module, declared->result, SpvDecorationAlignment, alignment)
                  : alignment;
}

// CUDA's `extern __shared__` arrays are imports, and all are the same memory, sized by the launch.
static void add_dynamic_shared(SpirvModule *module, SpirvKernel *kernel) {
    bool is_marked = false;
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result;
        if (spirv_word(module, *variable, 3) != SpvStorageClassWorkgroup || !spirv_import_name(module, id))
            continue;
        if (!is_marked)
            spirv_mark_reached(module, kernel->entry_point);
        is_marked = true;
        if (!module->ids[id].is_reached)
            continue;
        const SpirvType *element = spirv_innermost(spirv_contents(module, *variable));
        const char *name = spirv_variable_name(module, id, ISA_LOCAL);
        IsaParam param = {.name = name ? name : "shared",
                          .type_name = spirv_type_name(module, element),
                          .kind = ISA_PARAM_LOCAL,
                          .space = ISA_LOCAL,
                          .is_dynamic_shared = true,
                          .layout = spirv_undeclared_layout(module, element)};
        spirv_add_param(module, kernel, param, *variable);
        return;
    }
}

// A library's kernel has its pointers deep within iterators, where they would have names such as x0_0_0_0_0.
static void number_buffers(SpirvModule *module, SpirvKernel *kernel) {
    unsigned count = 0;
    LIST_EACH (param, kernel->params) {
        if (param->kind == ISA_PARAM_BUFFER && param->is_member)
            param->name = arena_format(&module->arena, "buffer%u", ++count);
    }
}

void spirv_read_kernel_params(SpirvModule *module, SpirvKernel *kernel, StringList declared_types) {
    StringList types = translator_notes(module, "kernel_arg_type", kernel->signature.symbol);
    StringList qualifiers = translator_notes(module, "kernel_arg_type_qual", kernel->signature.symbol);
    const SpirvSourceFunction *function = spirv_source_function(module, kernel->signature.symbol);
    uint32_t count = kernel->function->params.count;
    types = declared_types.count == count ? declared_types : types;
    for (uint32_t i = 0; i < count; i++) {
        Declaration declaration = {.spelling = i < types.count ? types.items[i] : "",
                                   .qualifiers = i < qualifiers.count ? qualifiers.items[i] : "",
                                   .described = {.name = "", .type = &isa_void_type}};
        if (function && function->param_count == count)
            declaration.described = function->params[i];
        add_declared(module, kernel, i, declaration);
    }
    if (function && function->is_of_library)
        number_buffers(module, kernel);
    add_dynamic_shared(module, kernel);
}
