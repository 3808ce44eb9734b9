// A file is compiled anew for each instance of a template that the user names. It often launches dozens of
// others, unrolled for every size, and those would take most of the time. So all kernels but the named one
// become declarations.
#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"

#define POINTER "@" LLVM_WANTED_KERNEL

typedef struct {
    LlvmText wanted; // empty until the variable has been seen; variables come before functions
    bool is_in_other;
} Filter;

static bool filter_line(void *context, const LlvmLine *line, Text *out) {
    Filter *filter = context;
    if (filter->is_in_other) {
        filter->is_in_other = !llvm_is(line, 0, "}");
        return true;
    }
    if (llvm_is(line, 0, POINTER)) {
        for (uint32_t i = 1; i < line->tokens.count; i++)
            filter->wanted = llvm_starts(line, i, "@") ? llvm_token(line, i) : filter->wanted;
        return true;
    }
    uint32_t name =
        llvm_is(line, 0, "define") && llvm_has(line, "spir_kernel") ? llvm_function_name(line, 0) : 0;
    if (!name || !filter->wanted.length || llvm_equal(llvm_token(line, name), filter->wanted))
        return false;
    uint32_t end = llvm_find(line, name + 2, ")");
    text_format(out, "declare spir_kernel void %.*s\n",
                LLVM_TEXT(llvm_span(line, (LlvmRange){name, end + 1})));
    return filter->is_in_other = true;
}

void llvm_keep_wanted_kernel(const char *module, Text *out) {
    llvm_map_lines(module, out, filter_line, &(Filter){0});
}
