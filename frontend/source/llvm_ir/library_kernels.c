// Host code that calls thrust::sort makes kernels of the library's. Where only the file's own kernels can be
// run, the others would cost time to translate and make "the file's only kernel" ambiguous. Debug information
// tells which they are:
//
//     define weak_odr spir_kernel void @_ZN3cub11EmptyKernelIvEEvv() comdat !dbg !7 {
//     !7 = distinct !DISubprogram(name: "EmptyKernel<void>", file: !8, ...)
//     !8 = !DIFile(filename: "/usr/include/cub/util_device.cuh", ...)
//
// They get a linkage that lets LLVM remove what nothing uses.
#include <stdlib.h>
#include <string.h>

#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "isa/library_files.h"

// The line of the metadata that `reference` begins with, as in "!7, "; empty if there is none.
static const char *metadata_line(const char *module, const char *reference) {
    Text start = {0};
    text_format(&start, "\n!%lu = ", strtoul(reference + 1, NULL, 10));
    const char *found = strstr(module, start.bytes);
    text_release(&start);
    return found ? found + 1 : "";
}

// What follows the key in that line; empty if it has no such key.
static const char *field(const char *line, const char *key) {
    const char *found = memmem(line, strcspn(line, "\n"), key, strlen(key));
    return found ? found + strlen(key) : "";
}

static bool is_in_library(const char *module, LlvmText subprogram) {
    const char *file = field(metadata_line(module, subprogram.start), " file: ");
    const char *name = *file ? field(metadata_line(module, file), "filename: \"") : "";
    Text path = {0};
    text_append(&path, name, strcspn(name, "\""));
    bool is_library = isa_is_library_file(text_string(&path));
    text_release(&path);
    return is_library;
}

static bool release_kernel(void *context, const LlvmLine *line, Text *out) {
    const char *const *module = context;
    if (!llvm_is(line, 0, "define") || !llvm_has(line, "spir_kernel") || !llvm_has(line, "!dbg") ||
        !is_in_library(*module, llvm_token(line, llvm_find(line, 0, "!dbg") + 1)))
        return false;
    bool has_linkage = llvm_is_among(line, 1, " weak_odr linkonce_odr internal ");
    llvm_write_replacing(out, line, (LlvmRange){0, 1 + has_linkage}, "define linkonce_odr");
    return true;
}

void llvm_drop_library_kernels(const char *module, Text *out) {
    llvm_map_lines(module, out, release_kernel, &module);
}
