#include "frontend/source/llvm_ir/conversions.h"
#include "frontend/source/llvm_ir/function_addresses.h"
#include "frontend/source/llvm_ir/inline_assembly.h"
#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/odd_integers.h"
#include "frontend/source/llvm_ir/overflow.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "frontend/spirv/empty_array.h"

const char llvm_rewrite_version[] = LLVM_REWRITE_VERSION;

#define TRAP_TEXT "__builtin_trap()"
#define TRAP_TEXT_TYPE "[17 x i8]"
#define TRAP "void @_Z18__simt_assert_failPU3AS2c(" TRAP_TEXT_TYPE " addrspace(2)*"
_Static_assert(sizeof TRAP_TEXT == 17, "the text's type has its length");

// The lists that keep variables alive for the host, and the variable by which it would know the file.
static bool is_for_host(const LlvmLine *line) {
    return llvm_is_among(line, 0, " @llvm.used @llvm.compiler.used ") || llvm_starts(line, 0, "@__hip_cuid_");
}

// A `__constant__` variable would pass for a `__device__` one, but for the section that our header gives it.
static bool mark_constant(const LlvmLine *line, Text *out) {
    uint32_t keyword = llvm_find(line, 0, "global");
    if (!llvm_starts(line, 0, "@") || keyword == line->tokens.count ||
        !llvm_starts(line, llvm_find(line, keyword, "section") + 1, "\"simt.constant."))
        return false;
    // A static one is exported too, since the host may set it.
    LlvmRange qualifiers = {llvm_is(line, 2, "internal") ? 3 : 2, keyword};
    text_format(out, "%.*s = %.*s constant %.*s\n", LLVM_TEXT(llvm_token(line, 0)),
                LLVM_TEXT(llvm_span(line, qualifiers)),
                LLVM_TEXT(llvm_span(line, (LlvmRange){keyword + 1, line->tokens.count})));
    return true;
}

// llvm-spirv would drop a trap, and the thread would go on.
static bool report_trap(const LlvmLine *line, Text *out) {
    bool is_trap = llvm_is_among(line, llvm_callee(line), " @llvm.trap @llvm.debugtrap @llvm.ubsantrap ");
    if (is_trap)
        text_format(out, "  call spir_func " TRAP " @__simt_trap)%.*s\n",
                    LLVM_TEXT(llvm_debug_location(line)));
    return is_trap;
}

// clang is asked for saturating casts only because it does not evaluate those itself.
static bool restore_cast(const LlvmLine *line, Text *out) {
    bool declares = llvm_is(line, 0, "declare");
    uint32_t callee = declares ? llvm_function_name(line, 0) : llvm_callee(line);
    bool is_signed = llvm_starts(line, callee, "@llvm.fptosi.sat.");
    if (!is_signed && !llvm_starts(line, callee, "@llvm.fptoui.sat."))
        return false;
    if (!llvm_has_result(line))
        return declares;
    text_format(out, "  %.*s = %s %.*s to %.*s%.*s\n", LLVM_TEXT(llvm_token(line, 0)),
                is_signed ? "fptosi" : "fptoui",
                LLVM_TEXT(llvm_span(line, (LlvmRange){callee + 2, llvm_find(line, callee + 2, ")")})),
                LLVM_TEXT(llvm_span(line, (LlvmRange){line->opcode + 1, callee})),
                LLVM_TEXT(llvm_debug_location(line)));
    return true;
}

// Where it sees this version, which newer clangs record, llvm-spirv no longer knows OpenCL's built-in
// functions. Without it the module passes for the OpenCL C that it is compatible with.
static bool is_cpp_for_opencl_version(const LlvmLine *line) {
    return llvm_is(line, 0, "!opencl.cxx.version");
}

static bool legalize_line(void *context, const LlvmLine *line, Text *out) {
    (void)context;
    return is_for_host(line) || is_cpp_for_opencl_version(line) || mark_constant(line, out) ||
           report_trap(line, out) || restore_cast(line, out);
}

// What nothing calls is removed before the translation.
static void legalize_lines(const char *module, Text *out) {
    llvm_map_lines(module, out, legalize_line, NULL);
    text_format(out,
                "declare spir_func " TRAP ")\n"
                "@__simt_trap = private addrspace(2) constant " TRAP_TEXT_TYPE " c\"" TRAP_TEXT "\\00\"\n");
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
    llvm_run_passes(module, out,
                    (LlvmPass *const[]){legalize_lines, llvm_import_inline_assembly,
                                        llvm_legalize_function_addresses, llvm_expand_checked_arithmetic,
                                        llvm_split_odd_integers, llvm_drop_integer_rounding,
                                        lengthen_empty_arrays, NULL});
}
