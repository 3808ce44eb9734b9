// A module's variables are known only through the kernels that use them, yet the host may copy to one before
// any launch, or to one that no kernel uses. So each gets a kernel of its own, which stores its address.
#include "frontend/source/llvm_ir/host_variables.h"

#include "frontend/source/fatbin.h"
#include "frontend/source/llvm_ir/line.h"

// clang exports every variable that host code uses, static ones too. Symbols that begin with _ZT are the
// compiler's tables.
static bool is_exported_definition(const LlvmLine *line, uint32_t keyword) {
    uint32_t space = llvm_find(line, 0, "addrspace");
    if (!llvm_starts(line, 0, "@") || keyword == line->tokens.count || space > keyword ||
        !llvm_is(line, space + 2, "1"))
        return false;
    return !llvm_is_among(line, 2,
                          " internal private external extern_weak appending available_externally ") &&
           !llvm_starts(line, 0, "@_ZT") && !llvm_starts(line, 0, "@__hip_cuid_");
}

static void add_kernel(const LlvmLine *line, uint32_t keyword, Text *out) {
    LlvmText symbol = llvm_token(line, 0);
    int quote = llvm_starts(line, 0, "@\"");
    LlvmText name = {symbol.start + 1 + quote, symbol.length - 1 - 2 * quote};
    LlvmText type = llvm_span(line, (LlvmRange){keyword + 1, llvm_skip_type(line, keyword + 1)});
    text_format(out,
                "define spir_kernel void @\"" FATBIN_VARIABLE_KERNEL "%.*s\"(i64 addrspace(1)* %%place) {\n"
                "  %%address = ptrtoint %.*s addrspace(1)* %.*s to i64\n"
                "  store i64 %%address, i64 addrspace(1)* %%place, align 8\n"
                "  ret void\n"
                "}\n",
                LLVM_TEXT(name), LLVM_TEXT(type), LLVM_TEXT(symbol));
}

void llvm_expose_variables(const char *module, Text *out) {
    text_format(out, "%s", module);
    LlvmLine line = {0};
    while (llvm_read_line(&module, &line)) {
        uint32_t keyword = llvm_find(&line, 0, llvm_has(&line, "global") ? "global" : "constant");
        if (is_exported_definition(&line, keyword))
            add_kernel(&line, keyword, out);
    }
    llvm_line_release(&line);
}
