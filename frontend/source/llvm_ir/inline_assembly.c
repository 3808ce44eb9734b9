#include "frontend/source/llvm_ir/inline_assembly.h"

#include "frontend/source/llvm_ir/line.h"
#include "frontend/spirv/inline_ptx.h"

typedef struct {
    Text declarations;
    unsigned count;
} Imports;

static LlvmText without_quotes(LlvmText string) {
    return (LlvmText){string.start + 1, string.length - 2};
}

// %r = call i32 asm sideeffect "TEXT", "CONSTRAINTS"(i32 %x) #3, !dbg !9
static bool import_call(void *context, const LlvmLine *line, Text *out) {
    Imports *imports = context;
    uint32_t keyword = llvm_find(line, 0, "asm"), text = keyword, first_type = line->opcode + 1;
    while (text < line->tokens.count && !llvm_starts(line, text, "\""))
        text++;
    if (!llvm_is(line, line->opcode, "call") || !llvm_is(line, text + 3, "("))
        return false;
    while (
        llvm_is_among(line, first_type, " contract fast reassoc nnan ninf nsz arcp afn noundef spir_func "))
        first_type++;
    Text callee = {0};
    text_format(&callee, "spir_func %.*s @\"" SPIRV_INLINE_PTX "%u:%.*s:%.*s\"",
                LLVM_TEXT(llvm_span(line, (LlvmRange){first_type, keyword})), imports->count++,
                LLVM_TEXT(without_quotes(llvm_token(line, text + 2))),
                LLVM_TEXT(without_quotes(llvm_token(line, text))));
    text_format(out, "  %.*s%scall %s(", LLVM_TEXT(llvm_span(line, (LlvmRange){0, llvm_has_result(line)})),
                llvm_has_result(line) ? " = " : "", callee.bytes);
    text_format(&imports->declarations, "declare %s(", callee.bytes);
    uint32_t end = llvm_find(line, text + 4, ")");
    for (uint32_t at = text + 4, next; at < end; at = next + 1) {
        uint32_t value = llvm_skip_type(line, at);
        LlvmText type = llvm_span(line, (LlvmRange){at, value});
        const char *comma = at > text + 4 ? ", " : "";
        next = llvm_find(line, at, ",");
        if (llvm_is(line, value, "elementtype")) // only asm and intrinsics may have this attribute
            value = llvm_find(line, value + 2, ")") + 1;
        text_format(out, "%s%.*s %.*s", comma, LLVM_TEXT(type),
                    LLVM_TEXT(llvm_span(line, (LlvmRange){value, next})));
        text_format(&imports->declarations, "%s%.*s", comma, LLVM_TEXT(type));
    }
    text_format(out, ")%.*s\n", LLVM_TEXT(llvm_debug_location(line)));
    text_format(&imports->declarations, ")\n");
    text_release(&callee);
    return true;
}

void llvm_import_inline_assembly(const char *module, Text *out) {
    Imports imports = {0};
    llvm_map_lines(module, out, import_call, &imports);
    text_append(out, text_string(&imports.declarations), imports.declarations.length);
    text_release(&imports.declarations);
}
