#include "frontend/spirv/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/types.h"

// Without debug information there are only LLVM's names: "sum.addr" or "v.i" inside a function, and
// "kernel.tile" or "kernel(float*)::tile" for what it moved out of one.
static const char *plain_name(SpirvModule *module, uint32_t id, IsaSpace space) {
    const SpirvId *entry = spirv_id(module, id);
    if (!entry->name || !*entry->name)
        return NULL;
    if ((entry->is_declared && !cxx_is_mangled(entry->name)) || module->is_shader)
        return entry->name;
    char *name = arena_string(&module->arena, cxx_declaration(&module->arena, entry->name));
    for (char *scope; (scope = strstr(name, ")::"));)
        name = scope + 3;
    char *dot = strchr(name, '.');
    if (!dot || dot == name)
        return name;
    if (space != ISA_PRIVATE && (dot[1] < '0' || dot[1] > '9'))
        return dot + 1;
    *dot = '\0';
    return name;
}

const char *spirv_variable_name(SpirvModule *module, uint32_t id, IsaSpace space) {
    const char *name = plain_name(module, id, space);
    uint32_t before = module->ids[id].namesakes_before;
    return before ? arena_format(&module->arena, "%s#%u", name, before + 1) : name;
}

typedef struct {
    const char *name;
    bool is_exported;
    SpirvId *entry;
} NamedVariable;

static int by_name(const void *left, const void *right) {
    const NamedVariable *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (order || a->is_exported != b->is_exported)
        return order ? order : b->is_exported - a->is_exported;
    return (a->entry->def > b->entry->def) - (a->entry->def < b->entry->def);
}

void spirv_count_namesakes(SpirvModule *module) {
    NamedVariable *named = ARENA_NEW(&module->arena, NamedVariable, module->variables.count);
    uint32_t count = 0;
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result;
        const char *name =
            spirv_is_program_variable(module, *variable) ? plain_name(module, id, ISA_GLOBAL) : NULL;
        if (name)
            named[count++] = (NamedVariable){
                name, spirv_decoration(module, id, SpvDecorationLinkageAttributes), &module->ids[id]};
    }
    qsort(named, count, sizeof *named, by_name);
    for (uint32_t i = 1; i < count; i++) {
        if (strcmp(named[i].name, named[i - 1].name) == 0)
            named[i].entry->namesakes_before = named[i - 1].entry->namesakes_before + 1;
    }
}

// The scalar's name, and the letters that start the name of a vector or a matrix of it.
typedef struct {
    const char *scalar, *prefix;
} Spelling;

static Spelling spelling_of(const SpirvModule *module, const SpirvType *type) {
    static const char *const opencl[2][4] = {{"char", "short", "int", "long"},
                                             {"float8", "half", "float", "double"}};
    static const Spelling glsl[3][4] = {
        {{"uint8_t", "u8"}, {"uint16_t", "u16"}, {"uint", "u"}, {"uint64_t", "u64"}},
        {{"int8_t", "i8"}, {"int16_t", "i16"}, {"int", "i"}, {"int64_t", "i64"}},
        {{"float8_t", "f8"}, {"float16_t", "f16"}, {"float", ""}, {"double", "d"}}};
    bool is_float = type->op == SpvOpTypeFloat;
    unsigned size = lowest_bit(type->size_bytes);
    if (type->op == SpvOpTypeBool)
        return (Spelling){"bool", "b"};
    return module->is_shader ? glsl[is_float ? 2 : type->is_signed][size]
                             : (Spelling){opencl[is_float][size], ""};
}

static const char *image_name(SpirvModule *module, const SpirvType *type) {
    IsaImageType image = spirv_image_type(module, type);
    if (!module->is_shader)
        return arena_format(&module->arena, "image%ud%s_t", image.dimensions,
                            image.is_array    ? "_array"
                            : image.is_buffer ? "_buffer"
                                              : "");
    const SpirvInstr *def = spirv_def(module, type->id);
    if (type->op == SpvOpTypeSampledImage)
        def = spirv_def(module, def->words[2]);
    const SpirvType *component = spirv_type(module, def->words[2]);
    const char *prefix = component->op != SpvOpTypeInt ? "" : component->is_signed ? "i" : "u";
    const char *stem = type->op == SpvOpTypeSampledImage ? "sampler"
                       : image.is_writable               ? "image"
                                                         : "texture";
    if (image.is_buffer)
        return arena_format(&module->arena, "%s%sBuffer", prefix, stem);
    return arena_format(&module->arena, "%s%s%uD%s", prefix, stem, image.dimensions,
                        image.is_array ? "Array" : "");
}

static const char *array_name(SpirvModule *module, const SpirvType *type) {
    const char *name = spirv_type_name(module, spirv_innermost(type));
    for (; type != spirv_innermost(type); type = type->element)
        name = arena_format(&module->arena, "%s[%.0llu]", name, (unsigned long long)type->length);
    return name;
}

static const char *vector_or_matrix_name(SpirvModule *module, const SpirvType *type) {
    Spelling spelling = spelling_of(module, spirv_scalar(type->element));
    unsigned length = (unsigned)type->length, rows = (unsigned)type->element->length;
    if (type->op == SpvOpTypeMatrix)
        return arena_format(&module->arena, rows == length ? "%smat%u" : "%smat%ux%u", spelling.prefix,
                            length, rows);
    return module->is_shader ? arena_format(&module->arena, "%svec%u", spelling.prefix, length)
                             : arena_format(&module->arena, "%s%u", spelling.scalar, length);
}

const char *spirv_type_name(SpirvModule *module, const SpirvType *type) {
    const char *name = module->ids[type->id].name;
    if (type->unsupported)
        return spirv_op_name(type->unsupported->op);
    switch (type->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeBool: return spelling_of(module, type).scalar;
    case SpvOpTypePointer: return "pointer";
    case SpvOpTypeSampler: return module->is_shader ? "sampler" : "sampler_t";
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage: return image_name(module, type);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return vector_or_matrix_name(module, type);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return array_name(module, type);
    case SpvOpTypeStruct:
        return name && strchr(name, '.') ? strchr(name, '.') + 1 : name && *name ? name : "struct";
    default: return "void";
    }
}
