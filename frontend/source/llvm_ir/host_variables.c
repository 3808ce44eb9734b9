// A module's variables are known only through the kernels that use them, yet the host may copy to one before
// any launch, or to one that no kernel uses. So each gets a kernel of its own, which stores its address.
#include "frontend/source/llvm_ir/host_variables.h"

#include <stdlib.h>

#include "frontend/source/fatbin.h"
#include "frontend/source/llvm_ir/line.h"

// Symbols that begin with _ZT are the compiler's tables, and those with _ZZ lie within functions.
static bool is_definition(const LlvmLine *line, uint32_t keyword) {
    uint32_t space = llvm_find(line, 0, "addrspace");
    if (!llvm_starts(line, 0, "@") || keyword == line->tokens.count || space > keyword ||
        !llvm_is(line, space + 2, "1"))
        return false;
    return !llvm_is_among(line, 2, " private external extern_weak appending available_externally ") &&
           !llvm_starts(line, 0, "@_ZT") && !llvm_starts(line, 0, "@_ZZ") &&
           !llvm_starts(line, 0, "@__hip_cuid_");
}

static void add_kernel(const LlvmLine *line, uint32_t keyword, const char *unit, Text *out) {
    LlvmText symbol = llvm_token(line, 0);
    int quote = llvm_starts(line, 0, "@\"");
    LlvmText name = {symbol.start + 1 + quote, symbol.length - 1 - 2 * quote};
    LlvmText type = llvm_span(line, (LlvmRange){keyword + 1, llvm_skip_type(line, keyword + 1)});
    if (llvm_is(line, keyword + 1, "ptr")) // where pointers are opaque, any type will do but that one
        type = (LlvmText){"i8", 2};
    text_format(out,
                "define spir_kernel void @\"" FATBIN_VARIABLE_KERNEL "%.*s%s\"(i64 addrspace(1)* %%place) {\n"
                "  %%address = ptrtoint %.*s addrspace(1)* %.*s to i64\n"
                "  store i64 %%address, i64 addrspace(1)* %%place, align 8\n"
                "  ret void\n"
                "}\n",
                LLVM_TEXT(name), unit, LLVM_TEXT(type), LLVM_TEXT(symbol));
}

void llvm_expose_unit_variables(const char *module, const char *unit, Text *out) {
    text_format(out, "%s", module);
    LlvmLine line = {0};
    while (llvm_read_line(&module, &line)) {
        uint32_t keyword = llvm_find(&line, 0, llvm_has(&line, "global") ? "global" : "constant");
        if (is_definition(&line, keyword) && (!*unit || llvm_is(&line, 2, "internal")))
            add_kernel(&line, keyword, unit, out);
    }
    llvm_line_release(&line);
}

void llvm_expose_variables(const char *module, Text *out) {
    llvm_expose_unit_variables(module, "", out);
}

#define STATIC_MARK ".static."

typedef LIST(LlvmText) Names;

// The new name; otherwise an empty text.
static LlvmText renamed(const Names *statics, LlvmText name) {
    LIST_EACH (longer, *statics) {
        if (longer->length > name.length && strncmp(longer->start, name.start, (size_t)name.length) == 0 &&
            strncmp(longer->start + name.length, STATIC_MARK, strlen(STATIC_MARK)) == 0)
            return *longer;
    }
    return (LlvmText){0};
}

static bool rename_statics(void *statics, const LlvmLine *line, Text *out) {
    if (llvm_is(line, 2, "external") && renamed(statics, llvm_token(line, 0)).length)
        return true;
    const char *copied = line->text.start;
    LIST_EACH (token, line->tokens) {
        LlvmText name = *token->start == '@' ? renamed(statics, *token) : (LlvmText){0};
        if (name.length) {
            text_format(out, "%.*s%.*s", (int)(token->start - copied), copied, LLVM_TEXT(name));
            copied = token->start + token->length;
        }
    }
    text_format(out, "%.*s\n", (int)(line->text.start + line->text.length - copied), copied);
    return true;
}

void llvm_join_static_variables(const char *module, Text *out) {
    Names statics = {0};
    LlvmLine line = {0};
    for (const char *rest = module; llvm_read_line(&rest, &line);) {
        LlvmText name = llvm_token(&line, 0);
        if (llvm_starts(&line, 0, "@") &&
            memmem(name.start, (size_t)name.length, STATIC_MARK, strlen(STATIC_MARK)))
            LIST_PUSH(NULL, statics, name);
    }
    llvm_line_release(&line);
    llvm_map_lines(module, out, rename_statics, &statics);
    free(statics.items);
}
