#include "frontend/source/llvm_ir/conversions.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"
#include "frontend/source/llvm_ir/line.h"

#define MANGLED_INTEGERS "cahstijlm"

enum { MODE_LENGTH = sizeof "_rtz" - 1 };

// A mangled name such as @_Z18convert_uchar4_rtzDv4_i, taken apart.
typedef struct {
    LlvmText name, parameter;
} Conversion;

static bool read_integer_conversion(LlvmText token, Conversion *conversion) {
    if (!starts_with(token.start, "@_Z"))
        return false;
    char *name = NULL;
    long length = strtol(token.start + strlen("@_Z"), &name, 10);
    const char *end = token.start + token.length;
    if (!starts_with(name, "convert_") || length <= MODE_LENGTH || length >= end - name)
        return false;
    const char *target = name + strlen("convert_"), *parameter = name + length, *element = parameter;
    target += *target == 'u';
    if (starts_with(parameter, "Dv"))
        element += strlen("Dv") + strspn(parameter + strlen("Dv"), "0123456789_");
    *conversion = (Conversion){{name, (int)length}, {parameter, (int)(end - parameter)}};
    return element + 1 == end && strchr(MANGLED_INTEGERS, *element) &&
           (starts_with(target, "char") || starts_with(target, "short") || starts_with(target, "int") ||
            starts_with(target, "long"));
}

typedef struct {
    Arena arena;
    LIST(const char *) declared;
} Declarations;

static bool is_first_declaration(Declarations *declarations, const char *name) {
    LIST_EACH (known, declarations->declared) {
        if (strcmp(*known, name) == 0)
            return false;
    }
    LIST_PUSH(&declarations->arena, declarations->declared, name);
    return true;
}

// Several functions become one, which may be declared only once.
static bool rename_conversion(void *context, const LlvmLine *line, Text *out) {
    Declarations *declarations = context;
    bool declares = llvm_is(line, 0, "declare");
    uint32_t at = declares ? llvm_function_name(line, 0) : llvm_callee(line);
    Conversion conversion;
    if (!at || !read_integer_conversion(llvm_token(line, at), &conversion))
        return false;
    LlvmText name = conversion.name;
    const char *mode = name.start + name.length - MODE_LENGTH;
    if (starts_with(mode, "_rt") && strchr("ezpn", mode[MODE_LENGTH - 1]))
        name.length -= MODE_LENGTH;
    const char *plain = arena_format(&declarations->arena, "@_Z%d%.*s%.*s", name.length, LLVM_TEXT(name),
                                     LLVM_TEXT(conversion.parameter));
    if (!declares || is_first_declaration(declarations, plain))
        llvm_write_replacing(out, line, (LlvmRange){at, at + 1}, plain);
    return true;
}

void llvm_drop_integer_rounding(const char *module, Text *out) {
    Declarations declarations = {0};
    llvm_map_lines(module, out, rename_conversion, &declarations);
    arena_release(&declarations.arena);
}
