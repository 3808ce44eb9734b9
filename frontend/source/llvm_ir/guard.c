#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"

// The optimised build needs the types in the debug information, but not where each variable is.
static bool locates_variable(const LlvmLine *line) {
    return llvm_starts(line, 0, "#dbg_") || llvm_starts(line, llvm_callee(line), "@llvm.dbg.");
}

void llvm_guard(const char *module, Text *out) {
    LlvmLine line = {0};
    while (llvm_read_line(&module, &line)) {
        if (!llvm_is_instruction(&line) || !locates_variable(&line))
            text_format(out, "%.*s\n", LLVM_TEXT(line.text));
    }
    llvm_line_release(&line);
}
