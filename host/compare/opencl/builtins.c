#include "host/compare/opencl/builtins.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/compare/opencl/builtin_bodies.h"

const char *builtin_plain_name(const char *symbol, size_t symbol_length, size_t *length) {
    *length = symbol_length;
    if (!starts_with(symbol, "_Z") || !isdigit((unsigned char)symbol[2]))
        return symbol;
    char *name = NULL;
    size_t stated = strtoul(symbol + 2, &name, 10);
    *length = MIN(stated, symbol_length - (size_t)(name - symbol));
    return name;
}

uint32_t builtin_name_index(const LlvmLine *line) {
    uint32_t index = 0;
    while (index < line->tokens.count && !llvm_starts(line, index, "@"))
        index++;
    return index;
}

static const char *text_of(Arena *arena, const LlvmLine *line, uint32_t first, uint32_t end) {
    return arena_format(arena, "%.*s", LLVM_TEXT(llvm_span(line, (LlvmRange){first, end})));
}

// "declare spir_func i32 @symbol(ptr addrspace(1), i32) #0"
static BuiltinDeclaration parse(Arena *arena, const char *text) {
    LlvmLine line = {0};
    llvm_read_line(&text, &line);
    uint32_t at = builtin_name_index(&line), result = 1;
    while (llvm_starts(&line, result, "!") ||
           llvm_is_among(&line, result, " spir_func zeroext signext noundef "))
        result++;
    BuiltinDeclaration declaration = {.result = text_of(arena, &line, result, at),
                                      .symbol = text_of(arena, &line, at, at + 1) + 1};
    size_t length = 0;
    const char *name = builtin_plain_name(declaration.symbol, strlen(declaration.symbol), &length);
    declaration.name = arena_format(arena, "%.*s", (int)length, name);
    declaration.mangled_params = name + length;
    uint32_t end = llvm_find(&line, at + 2, ")");
    for (uint32_t first = at + 2; first < end && declaration.param_count < BUILTIN_MAX_PARAMS;) {
        uint32_t comma = llvm_find(&line, first, ",");
        declaration.params[declaration.param_count++] = text_of(arena, &line, first, comma);
        first = comma + 1;
    }
    llvm_line_release(&line);
    return declaration;
}

static const char *register_class(const char *type) {
    return strcmp(type, "float") == 0    ? "f"
           : strcmp(type, "double") == 0 ? "d"
           : strcmp(type, "i64") == 0    ? "l"
                                         : "r";
}

static void expand(const Builtins *builtins, const BuiltinDeclaration *declaration, char letter) {
    Text *output = builtins->output;
    switch (letter) {
    case 'R': text_format(output, "%s", declaration->result); break;
    case 'V': text_format(output, "%s", declaration->params[1]); break;
    case 'W': text_format(output, "%s", declaration->params[2]); break;
    case 'C': text_format(output, "%s", register_class(declaration->result)); break;
    case 'D': text_format(output, "%u", builtins->grid->dimensions); break;
    case 'N': text_format(output, "%u", exec_group_size(builtins->grid)); break;
    case '0':
    case '1':
    case '2': text_format(output, "%" PRIu64, builtins->grid->offset[letter - '0']); break;
    default: text_format(output, "@%c", letter);
    }
}

static void define(const Builtins *builtins, const BuiltinDeclaration *declaration, const char *body) {
    Text *output = builtins->output;
    text_format(output, "define internal %s%s @%s(", builtins->is_ptx ? "" : "spir_func ",
                declaration->result, declaration->symbol);
    for (uint32_t i = 0; i < declaration->param_count; i++) {
        text_format(output, "%s%s", i ? "," : "", declaration->params[i]);
        if (strcmp(declaration->params[i], "...") != 0)
            text_format(output, " %%a%u", i);
    }
    text_format(output, ") alwaysinline convergent {\n");
    for (const char *at = body; *at; at++) {
        if (*at == '@')
            expand(builtins, declaration, *++at);
        else
            text_append(output, at, 1);
    }
    bool has_result = strcmp(declaration->result, "void") != 0;
    text_format(output, "\nret %s%s\n}\n", declaration->result, has_result ? " %r" : "");
}

// Two functions that differed only in an address space may have become one.
void builtins_declare(Builtins *builtins, const char *line) {
    BuiltinDeclaration declaration = parse(builtins->arena, line);
    LIST_EACH (symbol, builtins->symbols) {
        if (strcmp(*symbol, declaration.symbol) == 0)
            return;
    }
    LIST_PUSH(builtins->arena, builtins->symbols, declaration.symbol);
    bool is_ours = starts_with(declaration.name, "__simt_");
    const char *body = is_ours || !builtins->is_spirv ? builtin_body(builtins, &declaration) : NULL;
    if (body)
        define(builtins, &declaration, body);
    else
        text_format(builtins->output, "%s\n", line);
}

void builtins_finish(Builtins *builtins) {
    text_format(builtins->output, BUILTIN_GROUP_WORD " = internal addrspace(3) global i32 undef, align 4\n");
    for (const char *const *callee = builtin_callees(builtins); *callee; callee++)
        builtins_declare(builtins, *callee);
    for (uint32_t i = 0; i < builtins->needed.count; i++)
        builtins_declare(builtins, builtins->needed.items[i]);
}
