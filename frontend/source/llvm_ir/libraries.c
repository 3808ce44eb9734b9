// The functions that come from libraries' headers (isa/library_files.h). Debug information tells which they
// are:
//
//     define weak_odr spir_kernel void @_ZN3cub11EmptyKernelIvEEvv() comdat !dbg !7 {
//     !7 = distinct !DISubprogram(name: "EmptyKernel<void>", file: !8, line: 1, type: !9, ...)
//     !8 = !DIFile(filename: "/usr/include/cub/util_device.cuh", ...)
//
// What they do is reported at the user's call, so nothing reads their lines, variables and types. With Thrust
// those are most of a module, and of the time that it takes to translate. So a library's functions lose their
// debug information, but for the lines of its kernels, and all metadata goes that nothing else refers to.
//
// CUB computes with unset variables where it will drop the result, as in the lanes past a partial tile. The
// user can do nothing about that, so in the build as written a library's variables start as zeros. In the
// other, guard.c does so with all.
#include <stdlib.h>
#include <string.h>

#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "isa/library_files.h"

typedef struct {
    LlvmText text; // after "!7 = "; empty for a number that is not used
    bool is_reached;
} Node;

typedef struct {
    LIST(Node) nodes;         // by number
    LIST(uint32_t) unwritten; // nodes that are reached
    bool drops_kernels;
    bool is_in_library, is_in_kernel, is_optimized; // of the function in hand
} Module;

static bool is_node(const char *line) {
    return line[0] == '!' && line[1] >= '0' && line[1] <= '9';
}

static uint32_t number_of(const char *reference) {
    return (uint32_t)strtoul(reference + 1, NULL, 10);
}

static void read_nodes(Module *module, const char *text) {
    for (const char *end; *text; text = end + (*end == '\n')) {
        end = strchrnul(text, '\n');
        if (!is_node(text))
            continue;
        while (module->nodes.count <= number_of(text))
            LIST_PUSH(NULL, module->nodes, (Node){{"", 0}, false});
        const char *start = text + strcspn(text, " ") + strlen(" = ");
        module->nodes.items[number_of(text)].text = (LlvmText){start, (int)(end - start)};
    }
}

static LlvmText node_text(const Module *module, LlvmText reference) {
    bool is_known =
        reference.length && is_node(reference.start) && number_of(reference.start) < module->nodes.count;
    return is_known ? module->nodes.items[number_of(reference.start)].text : (LlvmText){"", 0};
}

// The end of the string or the single character at `at`.
static const char *skip(const char *at) {
    return *at == '"' ? strchr(at + 1, '"') + 1 : at + 1;
}

// The value after a key such as "file: ". Empty if the node has none.
static LlvmText field(LlvmText node, const char *key) {
    for (const char *at = node.start; at < node.start + node.length; at = skip(at)) {
        if (!strchr("( ", *at) || strncmp(at + 1, key, strlen(key)) != 0)
            continue;
        const char *value = at + 1 + strlen(key);
        return (LlvmText){value, (int)(*value == '"' ? (size_t)(skip(value) - value) : strcspn(value, ",)"))};
    }
    return (LlvmText){"", 0};
}

static bool is_of_library(const Module *module, LlvmText node) {
    LlvmText name = field(node_text(module, field(node, "file: ")), "filename: ");
    Text path = {0};
    text_append(&path, name.start, (size_t)name.length);
    bool is_library = isa_is_library_file(text_string(&path));
    text_release(&path);
    return is_library;
}

// Code

// Lets LLVM remove the kernel.
static void write_discardable(const LlvmLine *line, Text *out) {
    bool has_linkage = llvm_is_among(line, 1, " weak_odr linkonce_odr internal ");
    llvm_write_replacing(out, line, (LlvmRange){0, 1 + has_linkage}, "define linkonce_odr");
}

static bool strip_definition(Module *module, const LlvmLine *line, Text *out) {
    uint32_t at = llvm_find(line, 0, "!dbg");
    LlvmText subprogram = node_text(module, llvm_token(line, at + 1)), flags = field(subprogram, "spFlags: ");
    module->is_in_library = is_of_library(module, subprogram);
    module->is_optimized = memmem(flags.start, (size_t)flags.length, "Optimized", strlen("Optimized"));
    module->is_in_kernel = llvm_has(line, "spir_kernel");
    if (!module->is_in_library || (module->is_in_kernel && !module->drops_kernels))
        return false;
    if (module->is_in_kernel)
        write_discardable(line, out);
    else
        llvm_write_replacing(out, line, (LlvmRange){at, at + 2}, "");
    return true;
}

static bool names_pointer(const LlvmLine *line, LlvmRange type) {
    while (type.first < type.end && !llvm_is(line, type.first, "ptr"))
        type.first++;
    return type.first < type.end;
}

// A parameter's copy, such as %x.addr, is set at once. For opaque pointers llvm-spirv infers types, and would
// give an array of them and its zeros different ones.
static bool clear_variable(const LlvmLine *line, Text *out) {
    LlvmRange range = {line->opcode + 1, llvm_skip_type(line, line->opcode + 1)};
    LlvmText type = llvm_span(line, range), variable = llvm_token(line, 0);
    if (!llvm_is(line, range.end + 1, "align") || names_pointer(line, range) ||
        memmem(variable.start, (size_t)variable.length, ".addr", strlen(".addr")))
        return false;
    text_format(out, "%.*s\n  store %.*s zeroinitializer, %.*s* %.*s\n", LLVM_TEXT(line->text),
                LLVM_TEXT(type), LLVM_TEXT(type), LLVM_TEXT(variable));
    return true;
}

static bool strip_line(void *context, const LlvmLine *line, Text *out) {
    Module *module = context;
    if (is_node(line->text.start))
        return true;
    if (llvm_is(line, 0, "define"))
        return strip_definition(module, line, out);
    if (!module->is_in_library || !llvm_is_instruction(line))
        return false;
    if (llvm_starts(line, 0, "#dbg_") || llvm_starts(line, llvm_callee(line), "@llvm.dbg."))
        return true;
    if (llvm_is(line, line->opcode, "alloca") && !module->is_optimized && clear_variable(line, out))
        return true;
    // From the end, since the last line of a switch begins with a bracket that closes.
    uint32_t at = line->tokens.count;
    while (at && !llvm_is(line, at, "!dbg"))
        at--;
    if (!at || module->is_in_kernel)
        return false;
    llvm_write_replacing(out, line, (LlvmRange){at - 1, at + 2}, "");
    return true;
}

// Metadata

static void reach_from(Module *module, const char *at, const char *end) {
    for (; at < end; at = skip(at)) {
        if (*at == ';') // a comment, whose quotes need not match
            at = strchrnul(at, '\n');
        Node *node =
            is_node(at) && number_of(at) < module->nodes.count ? &module->nodes.items[number_of(at)] : NULL;
        if (node && !node->is_reached) {
            node->is_reached = true;
            LIST_PUSH(NULL, module->unwritten, number_of(at));
        }
    }
}

static void write_fields(LlvmText node, const char *const *keys, Text *out) {
    for (; *keys; keys++) {
        if (field(node, *keys).length)
            text_format(out, ", %s%.*s", *keys, LLVM_TEXT(field(node, *keys)));
    }
    text_format(out, ")");
}

static bool is_a(LlvmText node, const char *start) {
    return (size_t)node.length > strlen(start) && strncmp(node.start, start, strlen(start)) == 0;
}

// A unit's lists of enumerations, types and using-declarations are of no use to us, and reach nearly all.
static void write_node(const Module *module, LlvmText node, Text *out) {
    if (is_a(node, "distinct !DICompileUnit(")) {
        text_format(out, "distinct !DICompileUnit(language: %.*s", LLVM_TEXT(field(node, "language: ")));
        write_fields(node,
                     (const char *const[]){
                         "file: ", "producer: ", "isOptimized: ", "emissionKind: ", "globals: ", NULL},
                     out);
    } else if (is_a(node, "distinct !DISubprogram(") && is_of_library(module, node)) {
        text_format(out, "distinct !DISubprogram(scope: %.*s, type: !DISubroutineType(types: !{null})",
                    LLVM_TEXT(field(node, "file: ")));
        write_fields(
            node,
            (const char *const[]){"name: ", "linkageName: ", "file: ", "line: ", "spFlags: ", "unit: ", NULL},
            out);
    } else {
        text_append(out, node.start, (size_t)node.length);
    }
}

static void strip(const char *text, bool drops_kernels, Text *out) {
    Module module = {.drops_kernels = drops_kernels};
    read_nodes(&module, text);
    size_t start = out->length;
    llvm_map_lines(text, out, strip_line, &module);
    while (reach_from(&module, text_string(out) + start, text_string(out) + out->length),
           module.unwritten.count) {
        uint32_t number = LIST_POP(module.unwritten);
        text_format(out, "!%u = ", number);
        start = out->length;
        write_node(&module, module.nodes.items[number].text, out);
        text_format(out, "\n");
    }
    free(module.nodes.items);
    free(module.unwritten.items);
}

void llvm_strip_libraries(const char *module, Text *out) {
    strip(module, false, out);
}

void llvm_strip_libraries_and_their_kernels(const char *module, Text *out) {
    strip(module, true, out);
}
