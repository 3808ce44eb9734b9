// For `*(float4 *)&tile[i]`, clang sees that the address lies in a declared array of floats, and promises
// only a float's alignment. NVIDIA's compiler trusts the cast, and makes one wide access. This finds such
// copies by the instruction that makes the address: it names a vector type or, where pointers are opaque and
// a cast leaves no trace, an element of an array of numbers, which no struct's copy could otherwise start at.
// In the optimised build an alignment decides nothing but the width of an access. The build as written is
// checked, so there it takes proof: one side lies in an array of smaller elements, and the other shows the
// alignment of the type that is assigned.
#include "frontend/source/llvm_ir/cast_alignment.h"

#include <stdlib.h>

#include "base/bits.h"
#include "frontend/source/llvm_ir/line.h"

#define VECTORS(name) "%struct." name "2 %struct." name "4 "
#define INTEGER_VECTORS(name) VECTORS(name) VECTORS("u" name)

enum { RECENT_COUNT = 64, MAX_ALIGNMENT = 16 };

static const char vector_types[] =
    " %struct.__half2 %struct.__nv_bfloat162 " VECTORS("float") VECTORS("double") INTEGER_VECTORS("char")
        INTEGER_VECTORS("short") INTEGER_VECTORS("int") INTEGER_VECTORS("long") INTEGER_VECTORS("longlong");
static const char number_types[] =
    " i16 i32 i64 float double %struct.__half %struct.__half2 %struct.__nv_bfloat16 %struct.__nv_bfloat162 ";

// The latest addresses of vectors in the function, in a ring. A copy follows its addresses closely.
typedef struct {
    LlvmText names[RECENT_COUNT];
    uint32_t count;
    bool needs_proof;
} Addresses;

static bool is_recent(const Addresses *addresses, LlvmText name) {
    for (uint32_t i = 0; i < MIN(addresses->count, RECENT_COUNT); i++) {
        if (llvm_equal(addresses->names[i], name))
            return true;
    }
    return false;
}

static bool has_array(const LlvmLine *line, uint32_t index) {
    return llvm_is(line, index, "[") &&
           (llvm_is_among(line, index + 3, number_types) || llvm_is_among(line, index + 3, vector_types));
}

static bool makes_vector_address(const Addresses *addresses, const LlvmLine *line) {
    uint32_t type = line->opcode + 1;
    if (llvm_is(line, line->opcode, "getelementptr")) {
        while (llvm_is_among(line, type, " inbounds nusw nuw "))
            type++;
        return has_array(line, type) || (!addresses->needs_proof && llvm_is_among(line, type, vector_types));
    }
    return llvm_is(line, line->opcode, "bitcast") &&
           (addresses->needs_proof ? is_recent(addresses, llvm_token(line, llvm_skip_type(line, type)))
                                   : llvm_is_among(line, type, vector_types));
}

// An element of a shared array at a constant index is an expression in the operand itself.
static bool is_vector_address(const Addresses *addresses, const LlvmLine *line, uint32_t first,
                              uint32_t end) {
    for (uint32_t i = first; addresses->needs_proof && i < end; i++) {
        if (has_array(line, i))
            return true;
    }
    return first < end && is_recent(addresses, llvm_token(line, first));
}

static uint64_t number_at(const LlvmLine *line, uint32_t index) {
    return index < line->tokens.count ? strtoull(llvm_token(line, index).start, NULL, 10) : 0;
}

// @llvm.memcpy...(TYPE align N %to, TYPE align N %from, i64 SIZE, i1 false)
static void align_copy(const Addresses *addresses, const LlvmLine *line, Text *out) {
    uint32_t first = llvm_callee(line) + 2, to_end = llvm_find(line, first, ",");
    const uint32_t ends[] = {to_end, llvm_find(line, to_end + 1, ",")};
    const uint32_t stated[] = {llvm_find(line, first, "align") + 1, llvm_find(line, to_end + 1, "align") + 1};
    uint64_t size = number_at(line, ends[1] + 2), alignment = MIN(size, MAX_ALIGNMENT);
    const char *copied = line->text.start;
    for (unsigned side = 0; side < 2 && is_power_of_two(size); side++) {
        uint64_t own = number_at(line, stated[side]);
        // An alignment of 1 is that of a packed struct, or of a call of memcpy.
        if (own < 2 || own >= alignment ||
            !is_vector_address(addresses, line, stated[side] + 1, ends[side]) ||
            (addresses->needs_proof && number_at(line, stated[!side]) < size))
            continue;
        LlvmText number = llvm_token(line, stated[side]);
        text_format(out, "%.*s%u", (int)(number.start - copied), copied, (unsigned)alignment);
        copied = number.start + number.length;
    }
    text_format(out, "%.*s\n", (int)(line->text.start + line->text.length - copied), copied);
}

static bool align_line(void *context, const LlvmLine *line, Text *out) {
    Addresses *addresses = context;
    if (llvm_is(line, 0, "define"))
        addresses->count = 0;
    if (!llvm_is_instruction(line))
        return false;
    if (makes_vector_address(addresses, line))
        addresses->names[addresses->count++ % RECENT_COUNT] = llvm_token(line, 0);
    if (!llvm_starts(line, llvm_callee(line), "@llvm.memcpy."))
        return false;
    align_copy(addresses, line, out);
    return true;
}

void llvm_align_vector_copies(const char *module, Text *out) {
    llvm_map_lines(module, out, align_line, &(Addresses){0});
}

void llvm_align_proven_copies(const char *module, Text *out) {
    llvm_map_lines(module, out, align_line, &(Addresses){.needs_proof = true});
}
