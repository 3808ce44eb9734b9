// Where LLVM knows the operands, it works out an operation by its own rules, which are not the machine's: a
// shift by 32 or a cast of 300.0f to a byte becomes poison, 0.0f / 0.0f is another NaN, a sine comes from the
// host's library, and x / x is 1 even for zero. So such operations cross the optimiser as calls of intrinsics
// that it does not know, and our own passes, which fold as the executor computes, get them back unchanged.
//
// Unrolling needs integer operations folded, though. Those keep the plain instruction beside the call, under
// a condition that holds only if the optimiser comes to know the operand and it is a safe one:
//
//     %safe  = is.constant(%count) && %count < 32
//     %value = select %safe, (shl %x, %count), (call @llvm.simt.shl(%x, %count))
//
// Afterwards each condition that is left is made false.
#include "frontend/source/llvm_ir/opaque.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/source/llvm_ir/line.h"
#include "frontend/spirv/flush_mark.h"

#define HIDDEN_INSTRUCTION "@\"llvm.simt." // then the opcode, a space, and the types
#define HIDDEN_INTRINSIC "@llvm.simt.call."
// LLVM gives an intrinsic its proper name when it reads it, so this one need not look for the user's.
#define IS_CONSTANT "@llvm.is.constant."

#define COMPARISON "fcmp." // then its condition
#define FLOAT_ARITHMETIC " fadd fsub fmul fdiv frem "
#define FLOAT_CASTS " fptrunc fpext fptosi fptoui "
#define SHIFTS " shl lshr ashr "
#define DIVISIONS " sdiv udiv srem urem "
#define VECTOR_INDEXING " extractelement insertelement "

enum { MAX_OPERANDS = 3 };

typedef struct {
    LlvmText type, value;
} Operand;

// An instruction, taken apart.
typedef struct {
    LlvmText result, opcode, result_type, location;
    Operand operands[MAX_OPERANDS];
    uint32_t operand_count;
    uint64_t vector_length; // of the first operand; 0 for a scalar
} Operation;

typedef struct {
    Arena arena;
    LIST(const char *) declarations;
    unsigned guard_count;
    bool flushes_subnormals;
    LlvmText masked; // the result of the latest `and` with a constant, and that constant
    uint64_t mask;
} Hider;

static Operation read_operation(const LlvmLine *line) {
    Operation operation = {.result = llvm_token(line, 0),
                           .opcode = llvm_token(line, line->opcode),
                           .location = llvm_debug_location(line)};
    uint32_t at = line->opcode + 1;
    bool is_cast = llvm_is_among(line, line->opcode, FLOAT_CASTS);
    bool has_each_type = is_cast || llvm_is_among(line, line->opcode, VECTOR_INDEXING);
    LlvmRange first_type = {at, llvm_skip_type(line, at)};
    operation.operand_count = is_cast ? 1 : llvm_is(line, line->opcode, "insertelement") ? 3 : 2;
    for (uint32_t i = 0; i < operation.operand_count; i++) {
        LlvmRange type = !i || has_each_type ? (LlvmRange){at, llvm_skip_type(line, at)} : first_type;
        LlvmRange value = {!i || has_each_type ? type.end : at, 0};
        value.end = llvm_find(line, value.first, is_cast ? "to" : ",");
        operation.operands[i] = (Operand){llvm_span(line, type), llvm_span(line, value)};
        at = value.end + 1;
    }
    if (llvm_is(line, first_type.first, "<"))
        operation.vector_length = strtoull(llvm_token(line, first_type.first + 1).start, NULL, 10);
    LlvmRange element = {first_type.first + 3, first_type.end - 1}; // of <4 x float>
    operation.result_type = llvm_span(line, is_cast ? (LlvmRange){at, llvm_skip_type(line, at)}
                                            : llvm_is(line, line->opcode, "extractelement") ? element
                                                                                            : first_type);
    return operation;
}

static void declare(Hider *hider, const char *declaration) {
    LIST_EACH (known, hider->declarations) {
        if (strcmp(*known, declaration) == 0)
            return;
    }
    LIST_PUSH(&hider->arena, hider->declarations, declaration);
}

// A division of integers must not run where the source would not have run it.
static void write_hidden_call(Hider *hider, const LlvmLine *line, const Operation *operation, Text *out) {
    const char *types = "", *arguments = "";
    for (const Operand *operand = operation->operands;
         operand < operation->operands + operation->operand_count; operand++) {
        const char *comma = *types ? ", " : "";
        types = arena_format(&hider->arena, "%s%s%.*s", types, comma, LLVM_TEXT(operand->type));
        arguments = arena_format(&hider->arena, "%s%s%.*s %.*s", arguments, comma, LLVM_TEXT(operand->type),
                                 LLVM_TEXT(operand->value));
    }
    const char *function = arena_format(&hider->arena, "%.*s " HIDDEN_INSTRUCTION "%.*s %.*s, %s\"",
                                        LLVM_TEXT(operation->result_type), LLVM_TEXT(operation->opcode),
                                        LLVM_TEXT(operation->result_type), types);
    declare(hider, arena_format(&hider->arena, "%s(%s) nounwind willreturn readnone%s", function, types,
                                llvm_is_among(line, line->opcode, DIVISIONS) ? "" : " speculatable"));
    text_format(out, " = call %s(%s)%.*s\n", function, arguments, LLVM_TEXT(operation->location));
}

static void write_instruction(const Operation *operation, bool has_each_type, Text *out) {
    LlvmText opcode = operation->opcode;
    int prefix_length = (int)strlen(COMPARISON);
    if (strncmp(opcode.start, COMPARISON, (size_t)prefix_length) == 0)
        text_format(out, " = fcmp %.*s", opcode.length - prefix_length, opcode.start + prefix_length);
    else
        text_format(out, " = %.*s", LLVM_TEXT(opcode));
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        LlvmText type = !i || has_each_type ? operation->operands[i].type : (LlvmText){"", 0};
        text_format(out, "%s %.*s %.*s", i ? "," : "", LLVM_TEXT(type),
                    LLVM_TEXT(operation->operands[i].value));
    }
    if (operation->operand_count == 1)
        text_format(out, " to %.*s", LLVM_TEXT(operation->result_type));
    text_format(out, "%.*s\n", LLVM_TEXT(operation->location));
}

// The last operand is safe if it is one of the `count` values from `least` on.
typedef struct {
    uint64_t least, count;
} SafeRange;

static void write_guarded(Hider *hider, const LlvmLine *line, const Operation *operation, SafeRange safe,
                          Text *out) {
    Operand last = operation->operands[operation->operand_count - 1];
    const char *name = arena_format(&hider->arena, "%%simt-%u", hider->guard_count++);
    const char *type = arena_format(&hider->arena, "%.*s", LLVM_TEXT(last.type));
    const char *value = arena_format(&hider->arena, "%s %.*s", type, LLVM_TEXT(last.value));
    declare(hider, arena_format(&hider->arena, "i1 " IS_CONSTANT "simt.%s(%s)", type, type));
    text_format(out, "  %s.known = call i1 " IS_CONSTANT "simt.%s(%s)\n", name, type, value);
    text_format(out, "  %s.place = sub %s, %d\n", name, value, (int)safe.least);
    text_format(out, "  %s.fits = icmp ult %s %s.place, %d\n", name, type, name, (int)safe.count);
    text_format(out, "  %s.safe = and i1 %s.known, %s.fits\n", name, name, name);
    text_format(out, "  %s.operand = select i1 %s.safe, %s, %s %d\n", name, name, value, type,
                (int)safe.least);
    Operation plain = *operation;
    const char *operand = arena_format(&hider->arena, "%s.operand", name);
    plain.operands[plain.operand_count - 1].value = (LlvmText){operand, (int)strlen(operand)};
    text_format(out, "  %s.plain", name);
    write_instruction(&plain, llvm_is_among(line, line->opcode, VECTOR_INDEXING), out);
    text_format(out, "  %s.hidden", name);
    write_hidden_call(hider, line, operation, out);
    text_format(out, "  %.*s = select i1 %s.safe, %.*s %s.plain, %.*s %s.hidden%.*s\n",
                LLVM_TEXT(operation->result), name, LLVM_TEXT(operation->result_type), name,
                LLVM_TEXT(operation->result_type), name, LLVM_TEXT(operation->location));
}

static bool read_number(LlvmText text, uint64_t *number) {
    char *end = NULL;
    *number = (uint64_t)strtoll(text.start, &end, 10);
    return text.length && end == text.start + text.length;
}

static SafeRange safe_range(const LlvmLine *line, const Operation *operation) {
    if (llvm_is_among(line, line->opcode, DIVISIONS))
        return (SafeRange){1, (uint64_t)-2}; // all but 0 and -1
    if (llvm_is_among(line, line->opcode, SHIFTS))
        return (SafeRange){0, strtoull(operation->result_type.start + strlen("i"), NULL, 10)};
    return (SafeRange){0, operation->vector_length};
}

// OpenCL C masks each shift's count.
static bool is_surely_safe(const Hider *hider, LlvmText value, SafeRange safe) {
    uint64_t number = 0;
    if (read_number(value, &number))
        return number - safe.least < safe.count;
    return !safe.least && llvm_equal(value, hider->masked) && hider->mask < safe.count;
}

static void note_mask(Hider *hider, const LlvmLine *line) {
    bool is_mask = llvm_is(line, line->opcode, "and") &&
                   read_number(read_operation(line).operands[1].value, &hider->mask);
    hider->masked = is_mask ? llvm_token(line, 0) : (LlvmText){0};
}

// %r = fcmp ogt float %a, %b, where LLVM would not take a subnormal constant as zero.
static bool hide_comparison(Hider *hider, const LlvmLine *line, Text *out) {
    uint32_t type = line->opcode + 2;
    if (!hider->flushes_subnormals || !llvm_is(line, line->opcode, "fcmp") || !llvm_is(line, type, "float"))
        return false;
    uint32_t comma = llvm_find(line, type, ",");
    const char *opcode =
        arena_format(&hider->arena, COMPARISON "%.*s", LLVM_TEXT(llvm_token(line, type - 1)));
    Operation operation = {
        .opcode = {opcode, (int)strlen(opcode)},
        .result_type = {"i1", 2},
        .location = llvm_debug_location(line),
        .operands = {{llvm_token(line, type), llvm_span(line, (LlvmRange){type + 1, comma})},
                     {llvm_token(line, type),
                      llvm_span(line, (LlvmRange){comma + 1, llvm_find(line, comma + 1, ",")})}},
        .operand_count = 2};
    text_format(out, "  %.*s", LLVM_TEXT(llvm_token(line, 0)));
    write_hidden_call(hider, line, &operation, out);
    return true;
}

static bool hide_instruction(void *context, const LlvmLine *line, Text *out) {
    Hider *hider = context;
    if (hide_comparison(hider, line, out))
        return true;
    bool is_float =
        llvm_is_among(line, line->opcode, FLOAT_ARITHMETIC) || llvm_is_among(line, line->opcode, FLOAT_CASTS);
    bool indexes = llvm_is_among(line, line->opcode, VECTOR_INDEXING);
    bool is_hidden = is_float || indexes || llvm_is_among(line, line->opcode, SHIFTS) ||
                     llvm_is_among(line, line->opcode, DIVISIONS);
    if (!llvm_has_result(line) || !is_hidden) {
        note_mask(hider, line);
        return false;
    }
    Operation operation = read_operation(line);
    if (is_float || (operation.vector_length && !indexes)) {
        text_format(out, "  %.*s", LLVM_TEXT(operation.result));
        write_hidden_call(hider, line, &operation, out);
        return true;
    }
    SafeRange safe = safe_range(line, &operation);
    if (is_surely_safe(hider, operation.operands[operation.operand_count - 1].value, safe))
        return false;
    write_guarded(hider, line, &operation, safe, out);
    return true;
}

static void hide_instructions(const char *module, Text *out) {
    Hider hider = {.flushes_subnormals = strstr(module, "@" SPIRV_FLUSH_MARK "(")};
    llvm_map_lines(module, out, hide_instruction, &hider);
    LIST_EACH (declaration, hider.declarations)
        text_format(out, "declare %s\n", *declaration);
    arena_release(&hider.arena);
}

// An intrinsic's name ends in its types, as llvm.fmuladd.v4f32 does.
static bool names_float_intrinsic(LlvmText name) {
    const char *type = (const char *)memrchr(name.start, '.', (size_t)name.length) + 1;
    type += *type == 'v' ? 1 + strspn(type + 1, "0123456789") : 0;
    return *type == 'f' && type + 1 + strspn(type + 1, "0123456789") == name.start + name.length;
}

// The integer ones have an operand that makes a zero, or the least integer, give poison.
static bool hide_intrinsic(const LlvmLine *line, uint32_t index, Text *out) {
    LlvmText name = llvm_token(line, index);
    int start_length = (int)strlen("@llvm.");
    if (!llvm_starts(line, index, "@llvm.") || llvm_starts(line, index, IS_CONSTANT) ||
        !(names_float_intrinsic(name) || llvm_starts(line, index, "@llvm.ctlz.") ||
          llvm_starts(line, index, "@llvm.cttz.") || llvm_starts(line, index, "@llvm.abs.")))
        return false;
    text_format(out, HIDDEN_INTRINSIC "%.*s", name.length - start_length, name.start + start_length);
    return true;
}

static void hide_intrinsics(const char *module, Text *out) {
    llvm_map_tokens(module, out, hide_intrinsic);
}

void llvm_hide_operations(const char *module, Text *out) {
    llvm_run_passes(module, out, (LlvmPass *const[]){hide_intrinsics, hide_instructions, NULL});
}

static Operation read_hidden_call(const LlvmLine *line, uint32_t callee) {
    const char *opcode = llvm_token(line, callee).start + strlen(HIDDEN_INSTRUCTION);
    Operation operation = {.result = llvm_token(line, 0),
                           .opcode = {opcode, (int)strcspn(opcode, " ")},
                           .result_type = llvm_span(line, (LlvmRange){line->opcode + 1, callee}),
                           .location = llvm_debug_location(line)};
    for (uint32_t at = callee + 1; !llvm_is(line, at, ")") && operation.operand_count < MAX_OPERANDS;) {
        LlvmRange type = {at + 1, llvm_skip_type(line, at + 1)};
        at = llvm_find(line, type.end, ",");
        operation.operands[operation.operand_count++] =
            (Operand){llvm_span(line, type), llvm_span(line, (LlvmRange){type.end, at})};
    }
    return operation;
}

static bool reveal_instruction(void *context, const LlvmLine *line, Text *out) {
    (void)context;
    bool declares = llvm_is(line, 0, "declare");
    uint32_t callee = declares ? llvm_function_name(line, 0) : llvm_callee(line);
    bool is_condition = llvm_starts(line, callee, IS_CONSTANT);
    if (!is_condition && !llvm_starts(line, callee, HIDDEN_INSTRUCTION))
        return false;
    if (!llvm_has_result(line))
        return declares;
    text_format(out, "  %.*s", LLVM_TEXT(llvm_token(line, 0)));
    if (is_condition) {
        text_format(out, " = icmp ne i32 0, 0\n");
        return true;
    }
    Operation operation = read_hidden_call(line, callee);
    write_instruction(&operation,
                      llvm_starts(line, callee, HIDDEN_INSTRUCTION "extractelement") ||
                          llvm_starts(line, callee, HIDDEN_INSTRUCTION "insertelement"),
                      out);
    return true;
}

static void reveal_instructions(const char *module, Text *out) {
    llvm_map_lines(module, out, reveal_instruction, NULL);
}

static bool reveal_intrinsic(const LlvmLine *line, uint32_t index, Text *out) {
    LlvmText name = llvm_token(line, index);
    int start_length = (int)strlen(HIDDEN_INTRINSIC);
    if (!llvm_starts(line, index, HIDDEN_INTRINSIC))
        return false;
    text_format(out, "@llvm.%.*s", name.length - start_length, name.start + start_length);
    return true;
}

static void reveal_intrinsics(const char *module, Text *out) {
    llvm_map_tokens(module, out, reveal_intrinsic);
}

void llvm_reveal_operations(const char *module, Text *out) {
    llvm_run_passes(module, out, (LlvmPass *const[]){reveal_instructions, reveal_intrinsics, NULL});
}
