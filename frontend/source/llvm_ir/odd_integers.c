// A value of an odd width is held in limbs of 64 bits, lowest first, with zeros above its width. The first
// limb keeps the value's name, since LLVM wants numbered values in sequence; the names of the others follow
// from it, so a phi can use them before they are defined. Loads and stores touch exactly the value's bytes.
// Where an odd width remains, in a struct or behind a pointer, it becomes a type of the same size and
// alignment.
#include "frontend/source/llvm_ir/odd_integers.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/source/llvm_ir/line.h"

// The arithmetic of __int128 is done by functions of cuda/int128.cuh, on vectors of two limbs.
#define WIDE_FUNCTION "@__simt_wide_"
#define PAIR "<2 x i64>"

enum { LIMB_BITS = 64, MAX_LIMBS = 16, WIDE_BITS = 128 };

typedef struct {
    uint32_t bits;
    const char *limbs[MAX_LIMBS]; // as operands
} Number;

typedef struct {
    Arena arena;
    const LlvmLine *line;
    Text *out;
    uint32_t temporary_count;
} Splitter;

// 0 if the token is no integer type.
static uint32_t width_at(const LlvmLine *line, uint32_t index) {
    LlvmText token = llvm_token(line, index);
    if (token.length < 2 || token.length > 5 || *token.start != 'i' ||
        strspn(token.start + 1, "0123456789") != (size_t)token.length - 1)
        return 0;
    return (uint32_t)strtoul(token.start + 1, NULL, 10);
}

static bool is_odd(uint32_t bits) {
    return bits > 16 && bits != 32 && bits != 64 && bits % 8 == 0 && bits <= LIMB_BITS * MAX_LIMBS;
}

// The same for a type that no pointer's marks follow.
static uint32_t value_width_at(const LlvmLine *line, uint32_t index) {
    return llvm_skip_type(line, index) == index + 1 ? width_at(line, index) : 0;
}

static uint32_t limb_count(uint32_t bits) {
    return (uint32_t)divide_up(bits, LIMB_BITS);
}

static const char *string_of(Splitter *splitter, LlvmText text) {
    return arena_format(&splitter->arena, "%.*s", LLVM_TEXT(text));
}

// No name from the source has a space.
static const char *limb_name(Splitter *splitter, LlvmText value, uint32_t limb) {
    int quotes = value.start[1] == '"';
    return limb ? arena_format(&splitter->arena, "%%\"limb %u of %.*s\"", limb, value.length - 1 - 2 * quotes,
                               value.start + 1 + quotes)
                : string_of(splitter, value);
}

static void write_instruction(Splitter *splitter, const char *result, const char *text) {
    text_format(splitter->out, "  %s%s%s%.*s\n", result ? result : "", result ? " = " : "", text,
                LLVM_TEXT(llvm_debug_location(splitter->line)));
}

static const char *compute(Splitter *splitter, const char *text) {
    const char *result = arena_format(&splitter->arena, "%%\"part %u\"", splitter->temporary_count++);
    write_instruction(splitter, result, text);
    return result;
}

#define FORMAT(...) arena_format(&splitter->arena, __VA_ARGS__)
#define COMPUTE(...) compute(splitter, FORMAT(__VA_ARGS__))

static const char *shifted(Splitter *splitter, const char *opcode, const char *limb, uint32_t count) {
    return count ? COMPUTE("%s i64 %s, %u", opcode, limb, count) : limb;
}

static const char *joined(Splitter *splitter, const char *a, const char *b) {
    return strcmp(a, "0") == 0 ? b : COMPUTE("or i64 %s, %s", a, b);
}

static uint64_t mask_of_limb(uint32_t bits, uint32_t limb) {
    return low_bits(bits - limb * LIMB_BITS);
}

// Decimal, and perhaps negative. `undef` and `poison` have no digits, and give 0.
static Number read_constant(Splitter *splitter, uint32_t bits, LlvmText text) {
    uint64_t limbs[MAX_LIMBS] = {0};
    bool is_negative = *text.start == '-';
    for (int at = is_negative; at < text.length && text.start[at] >= '0' && text.start[at] <= '9'; at++) {
        __uint128_t carry = (unsigned)(text.start[at] - '0');
        for (uint32_t i = 0; i < MAX_LIMBS; i++, carry >>= LIMB_BITS)
            limbs[i] = (uint64_t)(carry += (__uint128_t)limbs[i] * 10);
    }
    Number number = {.bits = bits};
    bool carries = true;
    for (uint32_t i = 0; i < limb_count(bits); i++) {
        uint64_t limb = is_negative ? ~limbs[i] + carries : limbs[i];
        carries &= !limbs[i];
        number.limbs[i] = FORMAT("%lld", (long long)(limb & mask_of_limb(bits, i)));
    }
    return number;
}

static Number read_number(Splitter *splitter, uint32_t bits, uint32_t index) {
    LlvmText text = llvm_token(splitter->line, index);
    if (!is_odd(bits))
        return (Number){bits,
                        {bits == LIMB_BITS ? string_of(splitter, text)
                                           : COMPUTE("zext i%u %.*s to i64", bits, LLVM_TEXT(text))}};
    if (*text.start != '%')
        return read_constant(splitter, bits, text);
    Number number = {.bits = bits};
    for (uint32_t i = 0; i < limb_count(bits); i++)
        number.limbs[i] = limb_name(splitter, text, i);
    return number;
}

static void write_limb(Splitter *splitter, uint32_t limb, const char *text) {
    write_instruction(splitter, limb_name(splitter, llvm_token(splitter->line, 0), limb), text);
}

// The limbs may have any bits above the width.
static void write_result(Splitter *splitter, const Number *number) {
    if (number->bits < LIMB_BITS && !is_odd(number->bits)) {
        write_limb(splitter, 0, FORMAT("trunc i64 %s to i%u", number->limbs[0], number->bits));
        return;
    }
    for (uint32_t i = 0; i < limb_count(number->bits); i++)
        write_limb(splitter, i,
                   FORMAT("and i64 %s, %lld", number->limbs[i], (long long)mask_of_limb(number->bits, i)));
}

// Fills all the limbs, with zeros or with the sign.
static Number extended(Splitter *splitter, Number number, bool is_signed) {
    uint32_t top = limb_count(number.bits) - 1, spare_bits = (top + 1) * LIMB_BITS - number.bits;
    if (is_signed)
        number.limbs[top] =
            shifted(splitter, "ashr", shifted(splitter, "shl", number.limbs[top], spare_bits), spare_bits);
    const char *fill = is_signed ? shifted(splitter, "ashr", number.limbs[top], LIMB_BITS - 1) : "0";
    for (uint32_t i = top + 1; i < MAX_LIMBS; i++)
        number.limbs[i] = fill;
    return number;
}

static void split_shift(Splitter *splitter, uint32_t type_at) {
    const LlvmLine *line = splitter->line;
    uint32_t bits = width_at(line, type_at);
    bool is_left = llvm_is(line, line->opcode, "shl");
    Number from =
        extended(splitter, read_number(splitter, bits, type_at + 1), llvm_is(line, line->opcode, "ashr"));
    Number result = {.bits = bits};
    int count = (int)MIN(strtoul(llvm_token(line, type_at + 3).start, NULL, 10), bits);
    for (uint32_t i = 0; i < limb_count(bits); i++) {
        // Each limb is 64 bits of the operand, from a start that may lie below its first limb.
        int start = (int)(i + MAX_LIMBS) * LIMB_BITS + (is_left ? -count : count);
        int low = start / LIMB_BITS - MAX_LIMBS;
        uint32_t skipped = (uint32_t)start % LIMB_BITS;
        result.limbs[i] =
            low < 0 ? "0" : shifted(splitter, "lshr", from.limbs[MIN(low, MAX_LIMBS - 1)], skipped);
        if (skipped && low + 1 >= 0)
            result.limbs[i] = joined(
                splitter, result.limbs[i],
                shifted(splitter, "shl", from.limbs[MIN(low + 1, MAX_LIMBS - 1)], LIMB_BITS - skipped));
    }
    write_result(splitter, &result);
}

static void split_bitwise(Splitter *splitter, uint32_t type_at) {
    const LlvmLine *line = splitter->line;
    uint32_t bits = width_at(line, type_at);
    Number a = read_number(splitter, bits, type_at + 1), b = read_number(splitter, bits, type_at + 3);
    for (uint32_t i = 0; i < limb_count(bits); i++)
        write_limb(
            splitter, i,
            FORMAT("%.*s i64 %s, %s", LLVM_TEXT(llvm_token(line, line->opcode)), a.limbs[i], b.limbs[i]));
}

static void split_conversion(Splitter *splitter, uint32_t type_at) {
    const LlvmLine *line = splitter->line;
    Number number = extended(splitter, read_number(splitter, width_at(line, type_at), type_at + 1),
                             llvm_is(line, line->opcode, "sext"));
    number.bits = width_at(line, type_at + 3);
    write_result(splitter, &number);
}

// select i1 %c, iN %a, iN %b
static void split_select(Splitter *splitter, uint32_t type_at) {
    uint32_t bits = width_at(splitter->line, type_at);
    Number a = read_number(splitter, bits, type_at + 1), b = read_number(splitter, bits, type_at + 4);
    for (uint32_t i = 0; i < limb_count(bits); i++)
        write_limb(splitter, i,
                   FORMAT("select i1 %.*s, i64 %s, i64 %s",
                          LLVM_TEXT(llvm_token(splitter->line, type_at - 2)), a.limbs[i], b.limbs[i]));
}

// phi iN [ %a, %block ], ...
static void split_phi(Splitter *splitter, uint32_t type_at) {
    enum { TOKENS_PER_SOURCE = 6 };
    const LlvmLine *line = splitter->line;
    uint32_t bits = width_at(line, type_at);
    for (uint32_t i = 0; i < limb_count(bits); i++) {
        const char *text = "phi i64";
        for (uint32_t at = type_at + 1; llvm_is(line, at, "["); at += TOKENS_PER_SOURCE)
            text = FORMAT("%s%s [ %s, %.*s ]", text, at > type_at + 1 ? "," : "",
                          read_number(splitter, bits, at + 1).limbs[i], LLVM_TEXT(llvm_token(line, at + 3)));
        write_limb(splitter, i, text);
    }
}

// The operands of a load or a store of some bytes at an offset: the pointer with its type, and the alignment.
// The instruction in hand has its own pointer at `pointer_at`.
static const char *address_of_piece(Splitter *splitter, uint32_t pointer_at, uint32_t offset_bytes,
                                    uint32_t size_bytes) {
    const LlvmLine *line = splitter->line;
    uint32_t value_at = llvm_skip_type(line, pointer_at), end = llvm_find(line, value_at, ",");
    const char *marks = string_of(splitter, llvm_span(line, (LlvmRange){pointer_at + 1, value_at}));
    bool is_opaque = llvm_is(line, pointer_at, "ptr");
    const char *to_bytes = FORMAT("%s %s", is_opaque ? "ptr" : "i8", marks);
    const char *to_piece = is_opaque ? to_bytes : FORMAT("i%u %s", 8 * size_bytes, marks);
    const char *pointer =
        COMPUTE("bitcast %.*s to %s", LLVM_TEXT(llvm_span(line, (LlvmRange){pointer_at, end})), to_bytes);
    pointer = COMPUTE("getelementptr i8, %s %s, i64 %u", to_bytes, pointer, offset_bytes);
    pointer = COMPUTE("bitcast %s %s to %s", to_bytes, pointer, to_piece);
    uint64_t alignment =
        llvm_is(line, end + 1, "align") ? strtoul(llvm_token(line, end + 2).start, NULL, 10) : 1;
    return FORMAT("%s %s, align %u", to_piece, pointer,
                  1U << lowest_bit(alignment | offset_bytes | size_bytes));
}

static uint32_t piece_bytes(uint32_t bits, uint32_t offset_bytes) {
    uint32_t left_bytes = bits / 8 - offset_bytes;
    return left_bytes >= 8 ? 8 : left_bytes >= 4 ? 4 : left_bytes >= 2 ? 2 : 1;
}

static const char *volatility(const LlvmLine *line) {
    return llvm_is(line, line->opcode + 1, "volatile") ? "volatile " : "";
}

static void split_load(Splitter *splitter, uint32_t type_at) {
    Number number = {.bits = width_at(splitter->line, type_at)};
    for (uint32_t at = 0, size; at < number.bits / 8; at += size) {
        size = piece_bytes(number.bits, at);
        const char *piece = COMPUTE("load %si%u, %s", volatility(splitter->line), 8 * size,
                                    address_of_piece(splitter, type_at + 2, at, size));
        piece = size == 8 ? piece : COMPUTE("zext i%u %s to i64", 8 * size, piece);
        number.limbs[at / 8] =
            at % 8 ? joined(splitter, number.limbs[at / 8], shifted(splitter, "shl", piece, 8 * (at % 8)))
                   : piece;
    }
    write_result(splitter, &number);
}

static void split_store(Splitter *splitter, uint32_t type_at) {
    Number number = read_number(splitter, width_at(splitter->line, type_at), type_at + 1);
    for (uint32_t at = 0, size; at < number.bits / 8; at += size) {
        size = piece_bytes(number.bits, at);
        const char *piece = shifted(splitter, "lshr", number.limbs[at / 8], 8 * (at % 8));
        piece = size == 8 ? piece : COMPUTE("trunc i64 %s to i%u", piece, 8 * size);
        write_instruction(splitter, NULL,
                          FORMAT("store %si%u %s, %s", volatility(splitter->line), 8 * size, piece,
                                 address_of_piece(splitter, type_at + 3, at, size)));
    }
}

static const char *as_pair(Splitter *splitter, uint32_t index) {
    Number number = read_number(splitter, WIDE_BITS, index);
    const char *low = COMPUTE("insertelement " PAIR " zeroinitializer, i64 %s, i32 0", number.limbs[0]);
    return FORMAT(PAIR " %s", COMPUTE("insertelement " PAIR " %s, i64 %s, i32 1", low, number.limbs[1]));
}

static void write_pair(Splitter *splitter, const char *pair) {
    for (uint32_t i = 0; i < limb_count(WIDE_BITS); i++)
        write_limb(splitter, i, FORMAT("extractelement " PAIR " %s, i32 %u", pair, i));
}

// The function is named after the opcode, or after a comparison's predicate.
static void call_for_operation(Splitter *splitter, uint32_t type_at) {
    const LlvmLine *line = splitter->line;
    bool compares = llvm_is(line, line->opcode, "icmp");
    const char *a = as_pair(splitter, type_at + 1), *b = as_pair(splitter, type_at + 3);
    const char *result = COMPUTE("call spir_func %s " WIDE_FUNCTION "%.*s(%s, %s)", compares ? "i32" : PAIR,
                                 LLVM_TEXT(llvm_token(line, compares ? type_at - 1 : line->opcode)), a, b);
    if (compares)
        write_limb(splitter, 0, FORMAT("icmp ne i32 %s, 0", result));
    else
        write_pair(splitter, result);
}

// sitofp i128 %a to float, or fptosi float %a to i128
static void call_for_conversion(Splitter *splitter, uint32_t type_at) {
    const LlvmLine *line = splitter->line;
    bool makes_float = width_at(line, type_at);
    const char *real = string_of(splitter, llvm_token(line, makes_float ? type_at + 3 : type_at));
    const char *function = FORMAT(WIDE_FUNCTION "%.*s_%s", LLVM_TEXT(llvm_token(line, line->opcode)), real);
    if (makes_float)
        write_limb(splitter, 0,
                   FORMAT("call spir_func %s %s(%s)", real, function, as_pair(splitter, type_at + 1)));
    else
        write_pair(splitter, COMPUTE("call spir_func " PAIR " %s(%s %.*s)", function, real,
                                     LLVM_TEXT(llvm_token(line, type_at + 1))));
}

typedef void Rule(Splitter *splitter, uint32_t type_at);

// NULL for an instruction that has no value of an odd width, or that neither bit-fields nor __int128 need.
static Rule *rule_for(const LlvmLine *line, uint32_t type_at) {
    uint32_t bits = value_width_at(line, type_at);
    if (llvm_is_among(line, line->opcode, " trunc zext sext ")) {
        uint32_t to_bits = llvm_is(line, type_at + 2, "to") ? value_width_at(line, type_at + 3) : 0;
        bool are_known = bits && to_bits && (is_odd(bits) || bits <= LIMB_BITS) &&
                         (is_odd(to_bits) || to_bits <= LIMB_BITS);
        return are_known && (is_odd(bits) || is_odd(to_bits)) ? split_conversion : NULL;
    }
    if (llvm_is_among(line, line->opcode, " sitofp uitofp fptosi fptoui "))
        return bits == WIDE_BITS || width_at(line, type_at + 3) == WIDE_BITS ? call_for_conversion : NULL;
    if (!is_odd(bits))
        return NULL;
    if (llvm_is_among(line, line->opcode, " shl lshr ashr ") && !llvm_starts(line, type_at + 3, "%"))
        return split_shift;
    if (llvm_is_among(line, line->opcode, " add sub mul udiv sdiv urem srem shl lshr ashr icmp "))
        return bits == WIDE_BITS ? call_for_operation : NULL;
    return llvm_is_among(line, line->opcode, " and or xor ") ? split_bitwise
           : llvm_is(line, line->opcode, "load")             ? split_load
           : llvm_is(line, line->opcode, "store")            ? split_store
           : llvm_is(line, line->opcode, "select")           ? split_select
           : llvm_is(line, line->opcode, "phi")              ? split_phi
                                                             : NULL;
}

static void split_values(const char *module, Text *out) {
    LlvmLine line = {0};
    Splitter splitter = {.line = &line, .out = out};
    while (llvm_read_line(&module, &line)) {
        uint32_t type_at = line.opcode + (llvm_is(&line, line.opcode, "select") ? 4 : 1);
        while (llvm_is_among(&line, type_at, " volatile nuw nsw exact disjoint nneg samesign "))
            type_at++;
        type_at += llvm_is(&line, line.opcode, "icmp");
        Rule *rule = llvm_is_instruction(&line) ? rule_for(&line, type_at) : NULL;
        if (rule)
            rule(&splitter, type_at);
        else
            text_format(out, "%.*s\n", LLVM_TEXT(line.text));
        arena_release(&splitter.arena);
    }
    llvm_line_release(&line);
}

static bool is_constant(const LlvmLine *line, uint32_t index) {
    LlvmText token = llvm_token(line, index);
    return llvm_is_among(line, index, " undef poison ") ||
           (token.length && strspn(token.start, "-0123456789") == (size_t)token.length);
}

static void write_initializer(LlvmText value, Text *out) {
    Splitter splitter = {0};
    Number number = read_constant(&splitter, WIDE_BITS, value);
    if (strchr("up", *value.start))
        text_format(out, " %.*s", LLVM_TEXT(value));
    else
        text_format(out, " [i64 %s, i64 %s]", number.limbs[0], number.limbs[1]);
    arena_release(&splitter.arena);
}

// Returns false if a value still has an odd width.
static bool replace_types(const char *module, Text *out) {
    LlvmLine line = {0};
    const char *copied = module;
    bool has_values = false;
    while (llvm_read_line(&module, &line)) {
        for (uint32_t i = 0; i < line.tokens.count; i++) {
            uint32_t bits = width_at(&line, i);
            if (!is_odd(bits))
                continue;
            bool is_initializer =
                bits == WIDE_BITS && llvm_starts(&line, 0, "@") && is_constant(&line, i + 1);
            has_values |= (!llvm_is_among(&line, i + 1, " , } ] ) * addrspace ") && !is_initializer) ||
                          (llvm_is(&line, i - 1, "to") && llvm_is_among(&line, i + 1, " , ) "));
            text_append(out, copied, (size_t)(line.tokens.items[i].start - copied));
            if (bits < LIMB_BITS)
                text_format(out, bits < 32 ? "i32" : "i64");
            else
                text_format(out, "[%u x i64]", limb_count(bits));
            if (is_initializer)
                write_initializer(llvm_token(&line, ++i), out);
            copied = line.tokens.items[i].start + line.tokens.items[i].length;
        }
    }
    text_append(out, copied, (size_t)(module - copied));
    llvm_line_release(&line);
    return !has_values;
}

static bool has_odd_integer(const char *module) {
    LlvmLine line = {0};
    bool is_found = false;
    while (!is_found && llvm_read_line(&module, &line)) {
        for (uint32_t i = 0; i < line.tokens.count; i++)
            is_found |= is_odd(width_at(&line, i));
    }
    llvm_line_release(&line);
    return is_found;
}

void llvm_split_odd_integers(const char *module, Text *out) {
    Text split = {0}, replaced = {0};
    if (has_odd_integer(module)) {
        split_values(module, &split);
        module = replace_types(text_string(&split), &replaced) ? text_string(&replaced) : module;
    }
    text_append(out, module, strlen(module));
    text_release(&split);
    text_release(&replaced);
}
