// llvm-spirv 15 does not know the checked sum. For the product it compares a quotient with the wrong factor,
// and so sees an overflow in nearly every one. Here each compares `a` with the greatest that would fit beside
// `b`.
#include "frontend/source/llvm_ir/overflow.h"

#include "frontend/source/llvm_ir/line.h"

static bool is_product(const LlvmLine *line, uint32_t name) {
    return llvm_starts(line, name, "@llvm.umul.with.overflow.i");
}

// %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %a, i64 %b)
static bool expand_line(void *context, const LlvmLine *line, Text *out) {
    bool declares = llvm_is(line, 0, "declare");
    uint32_t callee = declares ? llvm_function_name(line, 0) : llvm_callee(line);
    if (!is_product(line, callee) && !llvm_starts(line, callee, "@llvm.uadd.with.overflow.i"))
        return false;
    if (declares)
        return true;
    uint32_t comma = llvm_find(line, callee + 2, ","), end = llvm_find(line, comma, ")");
    LlvmText type = llvm_token(line, callee + 2), a = llvm_span(line, (LlvmRange){callee + 3, comma}),
             b = llvm_span(line, (LlvmRange){comma + 2, end}), location = llvm_debug_location(line);
    unsigned n = (*(unsigned *)context)++;
#define STEP(name, format, ...) \
    text_format(out, "  %%\"" name " %u\" = " format "%.*s\n", n, __VA_ARGS__, LLVM_TEXT(location))
    STEP("wrapped", "%s %.*s %.*s, %.*s", is_product(line, callee) ? "mul" : "add", LLVM_TEXT(type),
         LLVM_TEXT(a), LLVM_TEXT(b));
    if (is_product(line, callee)) {
        STEP("has factor", "icmp ne %.*s %.*s, 0", LLVM_TEXT(type), LLVM_TEXT(b));
        STEP("divisor", "select i1 %%\"has factor %u\", %.*s %.*s, %.*s 1", n, LLVM_TEXT(type), LLVM_TEXT(b),
             LLVM_TEXT(type));
        STEP("greatest", "udiv %.*s -1, %%\"divisor %u\"", LLVM_TEXT(type), n);
    } else {
        STEP("greatest", "sub %.*s -1, %.*s", LLVM_TEXT(type), LLVM_TEXT(b));
    }
    STEP("overflows", "icmp ugt %.*s %.*s, %%\"greatest %u\"", LLVM_TEXT(type), LLVM_TEXT(a), n);
    STEP("pair", "insertvalue { %.*s, i1 } zeroinitializer, %.*s %%\"wrapped %u\", 0", LLVM_TEXT(type),
         LLVM_TEXT(type), n);
#undef STEP
    text_format(out, "  %.*s = insertvalue { %.*s, i1 } %%\"pair %u\", i1 %%\"overflows %u\", 1%.*s\n",
                LLVM_TEXT(llvm_token(line, 0)), LLVM_TEXT(type), n, n, LLVM_TEXT(location));
    return true;
}

void llvm_expand_checked_arithmetic(const char *module, Text *out) {
    unsigned count = 0;
    llvm_map_lines(module, out, expand_line, &count);
}
