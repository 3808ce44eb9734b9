// CUDA's threadIdx, blockIdx, blockDim, gridDim and warpSize are objects, which a program may copy or take
// the address of, yet each thread has its own. C++ cannot say that, so simt_threads.cuh declares each as an
// external reference, with the symbol simt.index.NAME. Clang begins every use by loading the reference. Here
// that load becomes a call of __simt_index_NAME, which fills a temporary of the caller's and returns its
// address. Each use has a temporary of its own, so that nothing is left of it but the member that was read.
#include "frontend/source/llvm_ir/index_variables.h"

#include <string.h>

#include "frontend/source/llvm_ir/line.h"

#define SYMBOL_START "@simt.index."
#define TEMPORARY_TYPE "{ i32, i32, i32 }"

// The name of the variable whose reference the line loads; otherwise an empty text.
static LlvmText loaded_variable(const LlvmLine *line) {
    int skipped = (int)strlen(SYMBOL_START);
    for (uint32_t i = 0; llvm_is(line, line->opcode, "load") && i < line->tokens.count; i++) {
        LlvmText token = llvm_token(line, i);
        if (llvm_starts(line, i, SYMBOL_START))
            return (LlvmText){token.start + skipped, token.length - skipped};
    }
    return (LlvmText){0};
}

static void write_call(Text *out, const LlvmLine *load, LlvmText name, unsigned use) {
    LlvmRange type = {load->opcode + 1, llvm_skip_type(load, load->opcode + 1)};
    text_format(
        out, "  %%index.address.%u = addrspacecast " TEMPORARY_TYPE "* %%%.*s.use.%u to i8 addrspace(4)*\n",
        use, LLVM_TEXT(name), use);
    text_format(out,
                "  %.*s = call spir_func %.*s @__simt_index_%.*s(i8 addrspace(4)* %%index.address.%u)%.*s\n",
                LLVM_TEXT(llvm_token(load, 0)), LLVM_TEXT(llvm_span(load, type)), LLVM_TEXT(name), use,
                LLVM_TEXT(llvm_debug_location(load)));
}

// Only the temporaries of a function's first block become registers. So they are written out at once, while
// the function's instructions are held back until its end.
void llvm_define_index_variables(const char *module, Text *out) {
    LlvmLine line = {0};
    Text body = {0};
    unsigned use_count = 0;
    while (llvm_read_line(&module, &line)) {
        LlvmText name = loaded_variable(&line);
        if (name.length) {
            text_format(out, "  %%%.*s.use.%u = alloca " TEMPORARY_TYPE ", align 4\n", LLVM_TEXT(name),
                        use_count);
            write_call(&body, &line, name, use_count++);
        } else {
            text_format(body.length || llvm_is_instruction(&line) ? &body : out, "%.*s\n",
                        LLVM_TEXT(line.text));
        }
        if (llvm_is(&line, 0, "}")) {
            text_append(out, text_string(&body), body.length);
            text_release(&body);
        }
    }
    text_append(out, text_string(&body), body.length);
    text_release(&body);
    llvm_line_release(&line);
}
