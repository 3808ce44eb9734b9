// The module is read twice, by tokens. The first reading decides what becomes of each global's name. The
// second copies the text, with those names and the target's address spaces and calling conventions. A user's
// names and strings are single tokens, and are never looked into.
#include "host/compare/opencl/retarget.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/empty_array.h"
#include "host/compare/opencl/builtins.h"

#define DYNAMIC_SHARED "@simt.dynamic_shared"

enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC }; // as SPIR numbers them
enum { SPACE_TOKENS = 4 };                                                        // addrspace ( N )

typedef struct {
    const Retargeting *target;
    Arena arena;
    json_t *replacements; // by the token that names a global
    Builtins builtins;
} Rewriter;

// In bitcode and in PTX a private pointer reaches every space, so it serves as the generic one. In PTX
// constant memory becomes global memory, so that buffers can be passed for it.
static unsigned target_space(const Rewriter *rewriter, unsigned space) {
    Route route = rewriter->target->route;
    return space == SPACE_GENERIC && route != ROUTE_SPIRV  ? SPACE_PRIVATE
           : space == SPACE_CONSTANT && route == ROUTE_PTX ? SPACE_GLOBAL
                                                           : space;
}

// The first address space that is named within the range, as the target numbers it.
static unsigned space_within(const Rewriter *rewriter, const LlvmLine *line, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (llvm_is(line, i, "addrspace"))
            return target_space(rewriter, (unsigned)strtoul(llvm_token(line, i + 2).start, NULL, 10));
    }
    return SPACE_PRIVATE;
}

static void replace_name(Rewriter *rewriter, LlvmText name, const char *replacement) {
    json_object_set_new(rewriter->replacements, arena_format(&rewriter->arena, "%.*s", LLVM_TEXT(name)),
                        json_string(replacement));
}

// NULL where the name stays.
static const char *replacement_of(Rewriter *rewriter, LlvmText name) {
    return json_string_value(json_object_getn(rewriter->replacements, name.start, (size_t)name.length));
}

// Without the sigil, and without the quotes and escapes that LLVM gives an unusual name.
static const char *symbol_of(Arena *arena, LlvmText name) {
    char *symbol = arena_alloc(arena, (size_t)name.length, 1), *end = symbol;
    for (const char *at = name.start + 1; at < name.start + name.length; at++) {
        if (*at == '\\' && *++at != '\\') {
            *end++ = (char)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
            at++;
        } else if (*at != '"') {
            *end++ = *at;
        }
    }
    return symbol;
}

static const ExecArgument *dynamic_shared_argument(const PlanStep *step) {
    uint32_t count = step->signature->param_count;
    return count && step->signature->params[count - 1].is_dynamic_shared ? &step->launch.arguments[count - 1]
                                                                         : NULL;
}

// All `extern __shared__` arrays name the same memory, and a variable that was moved out becomes its address.
static void name_variable(Rewriter *rewriter, const LlvmLine *line) {
    const Retargeting *target = rewriter->target;
    LlvmText name = llvm_token(line, 0);
    unsigned space =
        space_within(rewriter, line, 0, MIN(llvm_find(line, 0, "global"), llvm_find(line, 0, "constant")));
    if (space == SPACE_LOCAL && llvm_is_among(line, 2, " external addrspace ") &&
        dynamic_shared_argument(target->step))
        replace_name(rewriter, name, DYNAMIC_SHARED);
    const char *symbol = symbol_of(&rewriter->arena, name);
    LIST_EACH (placed, target->variables->list) {
        if (placed->source == target->step->source->first && strcmp(placed->symbol, symbol) == 0)
            replace_name(rewriter, name,
                         arena_format(&rewriter->arena, "inttoptr (i64 %" PRIuPTR " to ptr addrspace(%u))",
                                      (uintptr_t)placed->address, space));
    }
}

// A function without a body is a built-in one, whose mangled name spells out the spaces of its pointers.
static void name_builtin(Rewriter *rewriter, LlvmText name) {
    static const char qualifier[] = "PU3AS";
    const char *next = arena_format(&rewriter->arena, "%.*s", LLVM_TEXT(name)), *renamed = "";
    for (const char *found; (found = strstr(next, qualifier)) && found[strlen(qualifier)];) {
        unsigned space = target_space(rewriter, (unsigned)(found[strlen(qualifier)] - '0'));
        renamed = arena_format(&rewriter->arena, "%s%.*s%s%.0u", renamed, (int)(found - next), next,
                               space ? qualifier : "P", space);
        next = found + strlen(qualifier) + 1;
    }
    replace_name(rewriter, name, arena_format(&rewriter->arena, "%s%s", renamed, next));
}

// A user's function may have the name of one that the target's library defines, so all but kernels are
// numbered.
static void choose_names(Rewriter *rewriter, const LlvmLine *line) {
    LlvmText function = llvm_token(line, builtin_name_index(line));
    if (llvm_starts(line, 0, "@"))
        name_variable(rewriter, line);
    else if (llvm_is(line, 0, "declare"))
        name_builtin(rewriter, function);
    else if (llvm_is(line, 0, "define") && llvm_find(line, 0, "spir_kernel") == line->tokens.count &&
             llvm_find(line, 0, "comdat") == line->tokens.count)
        replace_name(
            rewriter, function,
            arena_format(&rewriter->arena, "@simt.function.%zu", json_object_size(rewriter->replacements)));
}

// As an instruction or as a constant, which has its operand in brackets.
static bool casts_within_one_space(const Rewriter *rewriter, const LlvmLine *line, uint32_t keyword) {
    uint32_t from = keyword + 1 + llvm_is(line, keyword + 1, "("), to = llvm_find(line, from, "to") + 1;
    return space_within(rewriter, line, from, llvm_skip_type(line, from)) ==
           space_within(rewriter, line, to, llvm_skip_type(line, to));
}

// SPIR-V has no empty arrays, so on that route they keep the length that stands for none. LLVM counts sizes
// in 64 bits, which gives such an array no room in a driver either.
static bool is_length_of_empty_array(const Rewriter *rewriter, const LlvmLine *line, uint32_t index) {
    return rewriter->target->route != ROUTE_SPIRV && index && llvm_is(line, index - 1, "[") &&
           llvm_is(line, index + 1, "x") &&
           strtoull(llvm_token(line, index).start, NULL, 10) == SPIRV_EMPTY_ARRAY_LENGTH;
}

// NULL where the token stays. An address space is replaced with the tokens that follow it.
static const char *replacement_at(Rewriter *rewriter, const LlvmLine *line, uint32_t index) {
    if (llvm_starts(line, index, "@"))
        return replacement_of(rewriter, llvm_token(line, index));
    if (llvm_is(line, index, "addrspace")) {
        unsigned space = space_within(rewriter, line, index, index + 1);
        return space ? arena_format(&rewriter->arena, "addrspace(%u)", space) : "";
    }
    if (is_length_of_empty_array(rewriter, line, index))
        return "0";
    if (llvm_is(line, index, "addrspacecast"))
        return casts_within_one_space(rewriter, line, index) ? "bitcast" : NULL;
    if (rewriter->target->route != ROUTE_PTX)
        return NULL;
    return llvm_is(line, index, "spir_func") ? "" : llvm_is(line, index, "spir_kernel") ? "ptx_kernel" : NULL;
}

static void copy_line(Rewriter *rewriter, const LlvmLine *line, Text *output) {
    const char *copied = line->text.start;
    for (uint32_t i = 0; i < line->tokens.count; i++) {
        const char *replacement = replacement_at(rewriter, line, i);
        if (!replacement)
            continue;
        LlvmText old =
            llvm_span(line, (LlvmRange){i, i + (llvm_is(line, i, "addrspace") ? SPACE_TOKENS : 1)});
        text_format(output, "%.*s%s", (int)(old.start - copied), copied, replacement);
        copied = old.start + old.length;
    }
    text_format(output, "%.*s\n", (int)(line->text.start + line->text.length - copied), copied);
}

static void rewrite_line(Rewriter *rewriter, const LlvmLine *line, Text *output) {
    if (rewriter->target->route == ROUTE_PTX && llvm_is(line, 0, "target")) {
        if (llvm_is(line, 1, "triple"))
            text_format(output, "target triple = \"nvptx64-nvidia-nvcl\"\n");
    } else if (llvm_is(line, 0, "declare")) {
        Text declaration = {0};
        copy_line(rewriter, line, &declaration);
        builtins_declare(&rewriter->builtins, text_string(&declaration));
        text_release(&declaration);
    } else if (!llvm_starts(line, 0, "@") || !replacement_of(rewriter, llvm_token(line, 0))) {
        copy_line(rewriter, line, output);
    }
}

void retarget_module(const char *text, const Retargeting *target, Text *output) {
    Rewriter rewriter = {.target = target, .replacements = json_object()};
    rewriter.builtins = (Builtins){.arena = &rewriter.arena,
                                   .is_ptx = target->route == ROUTE_PTX,
                                   .is_spirv = target->route == ROUTE_SPIRV,
                                   .grid = &target->step->launch.grid,
                                   .output = output};
    LlvmLine line = {0};
    for (const char *rest = text; llvm_read_line(&rest, &line);)
        choose_names(&rewriter, &line);
    for (const char *rest = text; llvm_read_line(&rest, &line);)
        rewrite_line(&rewriter, &line, output);
    builtins_finish(&rewriter.builtins);
    const ExecArgument *shared = dynamic_shared_argument(target->step);
    if (shared)
        text_format(output,
                    DYNAMIC_SHARED " = internal addrspace(3) global [%" PRIu64 " x i8] undef, align 16\n",
                    MAX(shared->size_bytes, 1));
    llvm_line_release(&line);
    json_decref(rewriter.replacements);
    arena_release(&rewriter.arena);
}
