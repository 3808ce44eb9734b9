#include "frontend/spirv/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/unwind.h"
#include "frontend/spirv/types.h"

// From the C++ library that SPIRV-Tools needs anyway.
char *cxx_demangle(const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

bool spirv_is_mangled(const char *name) {
    return strncmp(name, "_Z", 2) == 0;
}

const char *spirv_demangle(SpirvModule *module, const char *symbol) {
    enum { OUT_OF_MEMORY = -1 };
    int status = 0;
    char *declaration = spirv_is_mangled(symbol) ? cxx_demangle(symbol, NULL, NULL, &status) : NULL;
    if (status == OUT_OF_MEMORY)
        unwind_out_of_memory();
    if (!declaration)
        return symbol;
    bool states_result = strncmp(declaration, "void ", 5) == 0; // as only templates do
    const char *kept = arena_string(&module->arena, declaration + (states_result ? 5 : 0));
    free(declaration);
    return kept;
}

static int bracket_step(char letter) {
    return letter == '(' || letter == '<' ? 1 : letter == ')' || letter == '>' ? -1 : 0;
}

NameList spirv_split_list(SpirvModule *module, const char *text) {
    NameList items = {0};
    char *item = arena_string(&module->arena, text);
    int depth = 0;
    for (char *at = item; *at; at++) {
        depth += bracket_step(*at);
        if (*at == ',' && !depth) {
            *at = '\0';
            LIST_PUSH(&module->arena, items, item + strspn(item, " "));
            item = at + 1;
        }
    }
    if (*item)
        LIST_PUSH(&module->arena, items, item + strspn(item, " "));
    return items;
}

const char *spirv_function_name(SpirvModule *module, const char *symbol, NameList *param_types) {
    const char *declaration = spirv_demangle(module, symbol);
    char *name = arena_string(&module->arena, declaration), *close = strrchr(name, ')');
    if (declaration == symbol || !close)
        return name;
    char *open = close;
    for (int depth = -1; depth && open > name;)
        depth += bracket_step(*--open);
    *open = *close = '\0';
    *param_types = spirv_split_list(module, open + 1);
    return name;
}

// Without debug information there are only LLVM's names: "sum.addr" or "v.i" inside a function, and
// "kernel.tile" or "kernel(float*)::tile" for what it moved out of one.
static const char *plain_name(SpirvModule *module, uint32_t id, IsaSpace space) {
    const SpirvId *entry = spirv_id(module, id);
    if (!entry->name || !*entry->name)
        return NULL;
    if ((entry->is_declared && !spirv_is_mangled(entry->name)) || module->is_shader)
        return entry->name;
    char *name = arena_string(&module->arena, spirv_demangle(module, entry->name));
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
