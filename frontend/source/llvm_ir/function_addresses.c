// Variables of the module have an address space, so a global name of the plain type `ptr` is a function.
#include "frontend/source/llvm_ir/function_addresses.h"

#include <stdlib.h>

#include "frontend/source/llvm_ir/line.h"

// The address space of the type that ends before this token; 0 if it names none.
static unsigned long space_of(const LlvmLine *line, uint32_t end) {
    end -= llvm_is(line, end - 1, "*");
    return llvm_is(line, end - 4, "addrspace") ? strtoul(llvm_token(line, end - 2).start, NULL, 10) : 0;
}

static bool correct_cast(const LlvmLine *line, uint32_t index, Text *out) {
    if (!llvm_is(line, index, "bitcast"))
        return false;
    uint32_t value_at = llvm_skip_type(line, index + 1 + llvm_is(line, index + 1, "("));
    uint32_t end = llvm_skip_type(line, llvm_find(line, value_at, "to") + 1);
    if (space_of(line, value_at) == space_of(line, end))
        return false;
    text_format(out, "addrspacecast");
    return true;
}

void llvm_correct_casts(const char *module, Text *out) {
    llvm_map_tokens(module, out, correct_cast);
}

// With opaque pointers a vtable is in global memory, and so its entries are `addrspacecast (ptr @f to ptr
// addrspace(1))`. SPIR-V casts only to and from the generic space.
static bool cast_through_integers(const LlvmLine *line, Text *out) {
    enum { TYPE_AT = 2, FUNCTION_AT = 3, TARGET_AT = 5, SPACE_AT = 8 };
    const char *copied = line->text.start;
    for (uint32_t i = 0; i < line->tokens.count; i++) {
        if (!llvm_is(line, i, "addrspacecast") || !llvm_is(line, i + TYPE_AT, "ptr") ||
            !llvm_starts(line, i + FUNCTION_AT, "@") || !llvm_is(line, i + SPACE_AT, "1"))
            continue;
        text_append(out, copied, (size_t)(llvm_token(line, i).start - copied));
        text_format(out, "inttoptr (i64 ptrtoint (ptr %.*s to i64) to ",
                    LLVM_TEXT(llvm_token(line, i + FUNCTION_AT)));
        copied = llvm_token(line, i + TARGET_AT).start;
    }
    if (copied == line->text.start)
        return false;
    text_format(out, "%.*s\n", (int)(line->text.start + line->text.length - copied), copied);
    return true;
}

// A `select` is one of the instructions where the translator takes a function's name for its address.
static void write_address(uint32_t number, LlvmText type, LlvmText name, Text *out) {
    text_format(out, "  %%\"address %u\" = select i1 true, %.*s %.*s, %.*s %.*s\n", number, LLVM_TEXT(type),
                LLVM_TEXT(name), LLVM_TEXT(type), LLVM_TEXT(name));
}

// In `ret ptr @f` and `icmp eq ptr %p, @f` it would name the function itself, which is no value.
static bool take_addresses_first(uint32_t *address_count, const LlvmLine *line, Text *out) {
    bool is_return = llvm_is(line, line->opcode, "ret");
    if (!llvm_is_instruction(line) || !(is_return || llvm_is(line, line->opcode, "icmp")))
        return false;
    uint32_t type_at = line->opcode + (is_return ? 1 : 2), first = llvm_skip_type(line, type_at);
    if (space_of(line, first))
        return false;
    uint32_t operands[] = {first, llvm_find(line, first, ",") + 1};
    const char *copied = line->text.start;
    Text changed = {0};
    for (unsigned i = 0; i < 2; i++) {
        LlvmText name = llvm_token(line, operands[i]);
        if (!llvm_starts(line, operands[i], "@"))
            continue;
        write_address(*address_count, llvm_span(line, (LlvmRange){type_at, first}), name, out);
        text_format(&changed, "%.*s%%\"address %u\"", (int)(name.start - copied), copied, (*address_count)++);
        copied = name.start + name.length;
    }
    text_format(out, "%s%.*s\n", text_string(&changed), (int)(line->text.start + line->text.length - copied),
                copied);
    text_release(&changed);
    return true;
}

// So it would in `call void @g(ptr @f)`, where f is defined later.
static bool pass_addresses(uint32_t *address_count, const LlvmLine *line, Text *out) {
    uint32_t callee = llvm_callee(line);
    if (!callee || llvm_starts(line, callee, "@llvm."))
        return false;
    const char *copied = line->text.start;
    Text changed = {0};
    for (uint32_t at = callee + 2, end = llvm_find(line, at, ")"), next; at < end; at = next + 1) {
        uint32_t type_end = llvm_skip_type(line, at), comma = llvm_find(line, at, ",");
        next = comma < end ? comma : end;
        if (!llvm_starts(line, next - 1, "@") || space_of(line, type_end))
            continue;
        LlvmText name = llvm_token(line, next - 1);
        write_address(*address_count, llvm_span(line, (LlvmRange){at, type_end}), name, out);
        text_format(&changed, "%.*s%%\"address %u\"", (int)(name.start - copied), copied, (*address_count)++);
        copied = name.start + name.length;
    }
    if (!changed.length)
        return false;
    text_format(out, "%s%.*s\n", text_string(&changed), (int)(line->text.start + line->text.length - copied),
                copied);
    text_release(&changed);
    return true;
}

static bool legalize_line(void *context, const LlvmLine *line, Text *out) {
    return cast_through_integers(line, out) || take_addresses_first(context, line, out) ||
           pass_addresses(context, line, out);
}

void llvm_legalize_function_addresses(const char *module, Text *out) {
    uint32_t address_count = 0;
    llvm_map_lines(module, out, legalize_line, &address_count);
}
