// LLVM 15 goes by the first pointer in a module's text, and after a typed one, such as our other rewrites
// add, it refuses `ptr`. Its linker gives opaque pointers whenever the first object has no pointer at all.
#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"

static bool find_opaque_pointer(void *is_found, const LlvmLine *line, Text *out) {
    (void)out;
    *(bool *)is_found |= llvm_is_instruction(line) && llvm_has(line, "ptr");
    return true;
}

static bool name_pointer_type(void *is_due, const LlvmLine *line, Text *out) {
    if (*(bool *)is_due && llvm_is(line, 0, "define")) {
        text_format(out, "%%simt-pointer = type ptr\n");
        *(bool *)is_due = false;
    }
    return false;
}

void llvm_keep_pointers_opaque(const char *module, Text *out) {
    bool is_opaque = false;
    llvm_map_lines(module, out, find_opaque_pointer, &is_opaque);
    llvm_map_lines(module, out, name_pointer_type, &is_opaque);
}
