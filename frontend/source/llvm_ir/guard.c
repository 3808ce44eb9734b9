// The optimised build must give the bits of the build as written, whatever the input. LLVM, though, assumes
// that a program never overflows, never reads an unset variable and never falls off a function's end, and
// deletes the code that would. So the promises that clang makes on the program's behalf are taken out before
// the optimiser runs. Arithmetic that it would evaluate by its own rules is the subject of opaque.c.
#include "base/bits.h"
#include "frontend/source/llvm_ir/cast_alignment.h"
#include "frontend/source/llvm_ir/line.h"
#include "frontend/source/llvm_ir/opaque.h"
#include "frontend/source/llvm_ir/rewrite.h"

// Flags and attributes with which a wrong guess gives poison.
#define PROMISES " nuw exact nneg disjoint samesign noundef fast nnan ninf nsz arcp contract afn reassoc "
// Our own passes use `nsw` to fold addresses, so the fact crosses the optimiser in the result's name.
#define NO_SIGNED_WRAP "%simt-nsw-"
// clang's own calls of memset have 64-bit lengths. LLVM gives this one its proper name, which ends in .i32.
#define CLEAR "@llvm.memset.simt"
#define STAY "@llvm.simt.stay"

// The attribute nofpclass(nan inf).
static bool is_in_float_class(const LlvmLine *line, uint32_t index) {
    for (uint32_t back = 0; back <= MIN(index, 4); back++) {
        if (llvm_is(line, index - back, "nofpclass"))
            return llvm_find(line, index - back + 2, ")") >= index;
    }
    return false;
}

static bool drop_promise(const LlvmLine *line, uint32_t index, Text *out) {
    bool is_code = llvm_is_instruction(line) || llvm_is_among(line, 0, " define declare ");
    if (!is_code)
        return false;
    if (llvm_is_among(line, index, " undef poison ")) {
        // In a shuffle's mask, the last operand, it stands for a component that nothing uses.
        if (llvm_is(line, line->opcode, "shufflevector") &&
            index > llvm_find(line, llvm_find(line, 0, ",") + 1, ","))
            return false;
        text_format(out, "zeroinitializer");
        return true;
    }
    bool is_opcode_flag = llvm_is_among(line, line->opcode, " add sub mul ") && index <= line->opcode + 2;
    return llvm_is_among(line, index, PROMISES) || (llvm_is(line, index, "nsw") && !is_opcode_flag) ||
           is_in_float_class(line, index);
}

static void drop_promises(const char *module, Text *out) {
    llvm_map_tokens(module, out, drop_promise);
}

// The optimised build needs the types in the debug information, but not where each variable is.
static bool locates_variable(const LlvmLine *line) {
    return llvm_starts(line, 0, "#dbg_") || llvm_starts(line, llvm_callee(line), "@llvm.dbg.");
}

// A bool in memory can hold any byte.
static bool drop_range(const LlvmLine *line, Text *out) {
    uint32_t at = llvm_find(line, 0, "!range");
    if (!llvm_is(line, at, "!range"))
        return false;
    llvm_write_replacing(out, line, (LlvmRange){at - 1, at + 2}, "");
    return true;
}

static bool rename_signed_result(const LlvmLine *line, unsigned number, Text *out) {
    if (!llvm_has_result(line) || !llvm_is(line, line->opcode + 1, "nsw"))
        return false;
    LlvmRange type = {line->opcode + 2, llvm_skip_type(line, line->opcode + 2)};
    text_format(out, "  %s%u = %.*s %.*s\n", NO_SIGNED_WRAP, number,
                LLVM_TEXT(llvm_token(line, line->opcode)),
                LLVM_TEXT(llvm_span(line, (LlvmRange){type.first, line->tokens.count})));
    text_format(out, "  %.*s = bitcast %.*s %s%u to %.*s\n", LLVM_TEXT(llvm_token(line, 0)),
                LLVM_TEXT(llvm_span(line, type)), NO_SIGNED_WRAP, number, LLVM_TEXT(llvm_span(line, type)));
    return true;
}

// An unset variable reads as zero. Where the optimiser makes registers of it, the clearing is their first
// value. Where it stays in memory, which starts as zeros, the clearing is removed again.
static bool clear_variable(const LlvmLine *line, unsigned number, Text *out) {
    LlvmRange range = {line->opcode + 1, llvm_skip_type(line, line->opcode + 1)};
    if (!llvm_is(line, line->opcode, "alloca") || !llvm_is(line, range.end + 1, "align") ||
        llvm_is(line, range.first, "target"))
        return false;
    LlvmText type = llvm_span(line, range), variable = llvm_token(line, 0);
    text_format(out, "%.*s\n", LLVM_TEXT(line->text));
    if (llvm_is(line, range.first, "ptr")) {
        text_format(out, "  store %.*s null, ptr %.*s\n", LLVM_TEXT(type), LLVM_TEXT(variable));
        return true;
    }
    if (!llvm_is_among(line, range.first, " [ { ") &&
        (range.end > range.first + 1 || !llvm_starts(line, range.first, "%"))) {
        text_format(out, "  store %.*s zeroinitializer, %.*s* %.*s\n", LLVM_TEXT(type), LLVM_TEXT(type),
                    LLVM_TEXT(variable));
        return true;
    }
    text_format(out, "  %%simt-end-%u = getelementptr %.*s, %.*s* null, i32 1\n", number, LLVM_TEXT(type),
                LLVM_TEXT(type));
    text_format(out, "  %%simt-size-%u = ptrtoint %.*s* %%simt-end-%u to i32\n", number, LLVM_TEXT(type),
                number);
    text_format(out, "  %%simt-bytes-%u = bitcast %.*s* %.*s to i8*\n", number, LLVM_TEXT(type),
                LLVM_TEXT(variable));
    text_format(out, "  call void " CLEAR "(i8* %%simt-bytes-%u, i8 0, i32 %%simt-size-%u, i1 false)\n",
                number, number);
    return true;
}

// A call that may never return keeps the way to `unreachable` open, for the finding that ends it.
static bool keep_unreachable(const LlvmLine *line, Text *out) {
    LlvmText location = llvm_debug_location(line);
    if (llvm_is(line, 0, "unreachable"))
        text_format(out, "  call void " STAY "()%.*s\n%.*s\n", LLVM_TEXT(location), LLVM_TEXT(line->text));
    return llvm_is(line, 0, "unreachable");
}

static bool guard_instruction(void *context, const LlvmLine *line, Text *out) {
    unsigned number = ++*(unsigned *)context;
    return llvm_is_instruction(line) &&
           (locates_variable(line) || llvm_is(line, llvm_callee(line), "@llvm.assume") ||
            drop_range(line, out) || rename_signed_result(line, number, out) ||
            clear_variable(line, number, out) || keep_unreachable(line, out));
}

static void guard_instructions(const char *module, Text *out) {
    llvm_map_lines(module, out, guard_instruction, &(unsigned){0});
    text_format(out, "declare void " CLEAR "(i8*, i8, i32, i1)\ndeclare void " STAY "() nounwind\n");
}

void llvm_guard(const char *module, Text *out) {
    llvm_run_passes(module, out,
                    (LlvmPass *const[]){drop_promises, llvm_align_vector_copies, guard_instructions,
                                        llvm_hide_operations, NULL});
}

static bool is_clearing(const LlvmLine *line) {
    uint32_t callee = llvm_callee(line),
             length = llvm_find(line, llvm_find(line, callee + 2, ",") + 1, ",") + 1;
    return llvm_starts(line, callee, "@llvm.memset.") && llvm_is(line, length, "i32");
}

static bool unguard_instruction(void *context, const LlvmLine *line, Text *out) {
    (void)context;
    if (!llvm_is_instruction(line))
        return false;
    if (llvm_starts(line, 0, NO_SIGNED_WRAP) && llvm_is_among(line, line->opcode, " add sub mul ") &&
        !llvm_has(line, "nsw")) {
        llvm_write_replacing(out, line, (LlvmRange){line->opcode + 1, line->opcode + 1}, "nsw ");
        return true;
    }
    return is_clearing(line) || llvm_is(line, llvm_callee(line), STAY);
}

static void unguard_instructions(const char *module, Text *out) {
    llvm_map_lines(module, out, unguard_instruction, NULL);
}

void llvm_unguard(const char *module, Text *out) {
    llvm_run_passes(module, out, (LlvmPass *const[]){llvm_reveal_operations, unguard_instructions, NULL});
}
