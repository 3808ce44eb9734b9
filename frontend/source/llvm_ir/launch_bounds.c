// clang ignores its own launch_bounds attribute for SPIR-V, so simt.cuh makes __launch_bounds__ an
// annotation, whose arguments may depend on a template's. clang lists annotations in one array, and each
// entry names the function, the annotation's text, the file and the arguments:
//
//     @.str = private constant [21 x i8] c"__simt_launch_bounds\00", section "llvm.metadata"
//     @.args = private constant { i32, i32 } { i32 128, i32 2 }, section "llvm.metadata"
//     @llvm.global.annotations = appending global [1 x { ... }] [{ ... } { ptr @k, ptr @.str, ..., ptr @.args
//     }]
//
// They become max_work_group_size(threads, blocks + 1, registers + 1), which reaches the frontend as an
// execution mode. The registers are a fourth argument, which only __maxnreg__ gives.
#include <stdlib.h>

#include "base/bits.h"
#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"

#define ANNOTATION "c\"__simt_launch_bounds\\00\""

// Bounds, under the name of a list of arguments or of a kernel. The annotation's text has an entry too.
typedef struct {
    LlvmText name;
    bool is_text;
    long threads, blocks, registers;
} Entry;

typedef struct {
    LIST(Entry) entries;
    unsigned long next_metadata; // a number that the module does not use
    Text metadata;
} Bounds;

static const Entry *find(const Bounds *bounds, LlvmText name) {
    LIST_EACH (entry, bounds->entries) {
        if (llvm_equal(entry->name, name))
            return entry;
    }
    return NULL;
}

static long number_at(const LlvmLine *line, uint32_t index) {
    return llvm_is(line, index, "true")
               ? 1
               : MIN(MAX(strtol(llvm_token(line, index).start, NULL, 10), 0), 1 << 20);
}

static void read_constant(Bounds *bounds, const LlvmLine *line) {
    uint32_t value = llvm_skip_type(line, llvm_find(line, 0, "constant") + 1);
    Entry entry = {.name = llvm_token(line, 0), .is_text = llvm_is(line, value, ANNOTATION)};
    if (llvm_is(line, value, "{")) {
        entry.threads = number_at(line, value + 2);
        entry.blocks = llvm_is(line, value + 3, ",") ? number_at(line, value + 5) : 0;
        entry.registers = llvm_find(line, value + 1, "}") == value + 12 ? number_at(line, value + 11) : 0;
    }
    LIST_PUSH(NULL, bounds->entries, entry);
}

static void read_annotation(Bounds *bounds, const LlvmLine *line, LlvmRange fields) {
    LlvmText names[4] = {0};
    size_t count = 0;
    for (uint32_t i = fields.first; i < fields.end && count < COUNT_OF(names); i++) {
        if (llvm_starts(line, i, "@"))
            names[count++] = llvm_token(line, i);
    }
    const Entry *text = find(bounds, names[1]), *arguments = find(bounds, names[3]);
    if (text && text->is_text && arguments) {
        Entry kernel = {names[0], false, arguments->threads, arguments->blocks, arguments->registers};
        LIST_PUSH(NULL, bounds->entries, kernel);
    }
}

static void read_annotations(Bounds *bounds, const LlvmLine *line) {
    for (uint32_t at = llvm_skip_type(line, llvm_find(line, 0, "global") + 1);
         llvm_is_among(line, at, " [ , ");) {
        uint32_t fields = llvm_skip_type(line, at + 1);
        at = llvm_skip_type(line, fields);
        read_annotation(bounds, line, (LlvmRange){fields, at});
    }
}

static void read_module(Bounds *bounds, const char *module) {
    LlvmLine line = {0};
    while (llvm_read_line(&module, &line)) {
        if (llvm_is(&line, 0, "@llvm.global.annotations"))
            read_annotations(bounds, &line);
        else if (llvm_is(&line, llvm_find(&line, 0, "section") + 1, "\"llvm.metadata\""))
            read_constant(bounds, &line);
        else if (llvm_starts(&line, 0, "!"))
            bounds->next_metadata = MAX(bounds->next_metadata, strtoul(line.text.start + 1, NULL, 10) + 1);
    }
    llvm_line_release(&line);
}

static bool apply(void *context, const LlvmLine *line, Text *out) {
    Bounds *bounds = context;
    uint32_t name = llvm_is(line, 0, "define") ? llvm_function_name(line, 0) : 0;
    const Entry *entry = name ? find(bounds, llvm_token(line, name)) : NULL;
    if (!entry)
        return llvm_is(line, 0, "@llvm.global.annotations");
    text_format(out, "%.*s !max_work_group_size !%lu {\n",
                LLVM_TEXT(llvm_span(line, (LlvmRange){0, line->tokens.count - 1})), bounds->next_metadata);
    text_format(&bounds->metadata, "!%lu = !{i32 %ld, i32 %ld, i32 %ld}\n", bounds->next_metadata++,
                entry->threads, entry->blocks + 1, entry->registers + 1);
    return true;
}

void llvm_apply_launch_bounds(const char *module, Text *out) {
    Bounds bounds = {0};
    read_module(&bounds, module);
    llvm_map_lines(module, out, apply, &bounds);
    text_format(out, "%s", text_string(&bounds.metadata));
    text_release(&bounds.metadata);
    free(bounds.entries.items);
}
