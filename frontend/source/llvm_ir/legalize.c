#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "frontend/spirv/empty_array.h"

const char llvm_rewrite_version[] = LLVM_REWRITE_VERSION;

#define INLINE_PTX "void @\"__simt_unsupported:inline PTX\"()"

// The lists that keep variables alive for the host.
static bool is_use_list(const LlvmLine *line) {
    return llvm_is_among(line, 0, " @llvm.used @llvm.compiler.used ");
}

// A `__constant__` variable would pass for a `__device__` one, but for the section that our header gives it.
static bool mark_constant(const LlvmLine *line, Text *out) {
    uint32_t keyword = llvm_find(line, 0, "global");
    if (!llvm_starts(line, 0, "@") || keyword == line->tokens.count ||
        !llvm_starts(line, llvm_find(line, keyword, "section") + 1, "\"simt.constant."))
        return false;
    llvm_write_replacing(out, line, (LlvmRange){keyword, keyword + 1}, "constant");
    return true;
}

// Inline assembly becomes a call that the frontend refuses, with an undefined result.
static bool refuse_assembly(const LlvmLine *line, Text *out) {
    uint32_t keyword = llvm_find(line, 0, "asm");
    if (!llvm_is(line, line->opcode, "call") || keyword == line->tokens.count)
        return false;
    if (llvm_has_result(line))
        text_format(out, "  %.*s = extractvalue {%.*s} undef, 0\n", LLVM_TEXT(llvm_token(line, 0)),
                    LLVM_TEXT(llvm_span(line, (LlvmRange){line->opcode + 1, keyword})));
    text_format(out, "  call " INLINE_PTX "%.*s\n", LLVM_TEXT(llvm_debug_location(line)));
    return true;
}

static void lengthen_empty_arrays(const char *module, Text *out) {
    LlvmLine line = {0};
    const char *copied = module;
    while (llvm_read_line(&module, &line)) {
        for (uint32_t i = 0; i + 2 < line.tokens.count; i++) {
            if (!llvm_is(&line, i, "[") || !llvm_is(&line, i + 1, "0") || !llvm_is(&line, i + 2, "x"))
                continue;
            const char *length = line.tokens.items[i + 1].start;
            text_append(out, copied, (size_t)(length - copied));
            text_format(out, "%llu", (unsigned long long)SPIRV_EMPTY_ARRAY_LENGTH);
            copied = length + 1;
        }
    }
    text_append(out, copied, (size_t)(module - copied));
    llvm_line_release(&line);
}

void llvm_legalize(const char *module, Text *out) {
    LlvmLine line = {0};
    Text lines = {0};
    while (llvm_read_line(&module, &line)) {
        if (!is_use_list(&line) && !mark_constant(&line, &lines) && !refuse_assembly(&line, &lines))
            text_format(&lines, "%.*s\n", LLVM_TEXT(line.text));
    }
    text_format(&lines, "declare " INLINE_PTX "\n");
    lengthen_empty_arrays(text_string(&lines), out);
    text_release(&lines);
    llvm_line_release(&line);
}
