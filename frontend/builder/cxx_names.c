#include "frontend/builder/cxx_names.h"

#include <stdlib.h>

#include "base/bits.h"
#include "base/unwind.h"

// From the C++ library that SPIRV-Tools needs anyway.
char *demangle(const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

bool cxx_is_mangled(const char *name) {
    return strncmp(name, "_Z", 2) == 0;
}

const char *cxx_declaration(Arena *arena, const char *symbol) {
    enum { OUT_OF_MEMORY = -1 };
    int status = 0;
    // In relocatable device code, the name of a static kernel or variable ends with that of its file.
    const char *suffix = strstr(symbol, ".intern.") ? strstr(symbol, ".intern.") : strstr(symbol, ".static.");
    const char *mangled = suffix ? arena_format(arena, "%.*s", (int)(suffix - symbol), symbol) : symbol;
    char *declaration = cxx_is_mangled(symbol) ? demangle(mangled, NULL, NULL, &status) : NULL;
    if (status == OUT_OF_MEMORY)
        unwind_out_of_memory();
    if (!declaration)
        return symbol;
    // No source spells these. Numba's hold a hundred letters of its settings.
    for (char *tag, *end; (tag = strstr(declaration, "[abi:")) && (end = strchr(tag, ']'));)
        memmove(tag, end + 1, strlen(end + 1) + 1);
    bool states_result = strncmp(declaration, "void ", 5) == 0; // as only templates do
    const char *kept = arena_string(arena, declaration + (states_result ? 5 : 0));
    free(declaration);
    return kept;
}

static int bracket_step(char letter) {
    return letter == '(' || letter == '<' ? 1 : letter == ')' || letter == '>' ? -1 : 0;
}

StringList cxx_split_list(Arena *arena, const char *text) {
    StringList items = {0};
    char *item = arena_string(arena, text);
    int depth = 0;
    for (char *at = item; *at; at++) {
        depth += bracket_step(*at);
        if (*at == ',' && !depth) {
            *at = '\0';
            LIST_PUSH(arena, items, item + strspn(item, " "));
            item = at + 1;
        }
    }
    if (*item)
        LIST_PUSH(arena, items, item + strspn(item, " "));
    return items;
}

const char *cxx_function_name(Arena *arena, const char *symbol, StringList *param_types) {
    const char *declaration = cxx_declaration(arena, symbol);
    char *name = arena_string(arena, declaration), *close = strrchr(name, ')');
    if (declaration == symbol || !close)
        return name;
    char *open = close;
    for (int depth = -1; depth && open > name;)
        depth += bracket_step(*--open);
    *open = *close = '\0';
    *param_types = cxx_split_list(arena, open + 1);
    return name;
}

bool cxx_cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    bool is_there = length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
    if (is_there)
        text[length - suffix_length] = '\0';
    return is_there;
}

IsaField cxx_spelt_scalar(const char *spelling, uint32_t *count) {
    static const struct {
        const char *name;
        uint8_t size_bytes, kind;
    } scalars[] = {{"char", 1, ISA_SIGNED}, {"short", 2, ISA_SIGNED},     {"int", 4, ISA_SIGNED},
                   {"long", 8, ISA_SIGNED}, {"long long", 8, ISA_SIGNED}, {"longlong", 8, ISA_SIGNED},
                   {"half", 2, ISA_FLOAT},  {"float", 4, ISA_FLOAT},      {"double", 8, ISA_FLOAT}};
    bool is_unsigned = spelling[0] == 'u';
    const char *after_sign = strstr(spelling, "signed ");
    const char *stem = after_sign ? after_sign + strlen("signed ") : spelling + is_unsigned;
    for (unsigned i = 0; i < COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        if (strncmp(stem, scalars[i].name, length) != 0 || stem[length + strspn(stem + length, "0123456789")])
            continue;
        unsigned long stated = stem[length] ? strtoul(stem + length, NULL, 10) : 1;
        if (!stated || stated > 16)
            break;
        *count = (uint32_t)stated;
        return (IsaField){0, scalars[i].size_bytes, is_unsigned ? ISA_UNSIGNED : scalars[i].kind};
    }
    return (IsaField){.kind = ISA_INTEGER};
}
