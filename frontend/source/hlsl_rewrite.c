// The text is split into tokens, and each rule replaces some of them or adds text around them. Types are not
// known here, so what a rule writes must mean the same as the original for operands of every type.
#include "frontend/source/hlsl_rewrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/source/glsl_text.h"

#define UNUSED_VARIABLE "simt_unused_original"

typedef struct {
    const char *start, *word;          // in the text, and as a string
    const char *before, *text, *after; // what is written for it
    uint32_t partner;                  // of a bracket; 0 if it has none
} Token;

typedef struct {
    Arena *arena;
    LIST(Token) tokens;   // the first and the last are empty, so each real one has two neighbours
    StringList functions; // that the text defines
    // The names that it declares with such a type, in any scope: variables, members and other types.
    StringList floats, matrices;
    bool is_changed, needs_unused_variable, has_marks;
} Rewriter;

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static size_t token_length(const char *at) {
    static const char *const operators[] = {"<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
                                            "^=",  "==",  "!=", "<=", ">=", "++", "--", "::"};
    size_t length = 0;
    if (*at == '"') {
        length = 1 + strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    bool is_number = isdigit((unsigned char)at[*at == '.']);
    while (is_word_letter(at[length]) || (is_number && at[length] == '.'))
        length++;
    for (size_t i = 0; !length && i < COUNT_OF(operators); i++)
        length = starts_with(at, operators[i]) ? strlen(operators[i]) : 0;
    return MAX(length, 1);
}

// The preprocessor leaves #line and #pragma behind.
static const char *skip_to_token(const char *at) {
    for (at = glsl_skip_blanks(at); *at == '#';)
        at = glsl_skip_blanks(at + strcspn(at, "\n"));
    return at;
}

static void add_token(Rewriter *rewriter, const char *start, size_t length) {
    const char *word = arena_format(rewriter->arena, "%.*s", (int)length, start);
    LIST_PUSH(rewriter->arena, rewriter->tokens, (Token){start, word, "", word, "", 0});
}

static void read_tokens(Rewriter *rewriter, const char *text) {
    LIST(uint32_t) open = {0};
    add_token(rewriter, text, 0);
    for (const char *at = skip_to_token(text); *at; at = skip_to_token(at + token_length(at))) {
        uint32_t index = rewriter->tokens.count;
        add_token(rewriter, at, token_length(at));
        if (strchr("([{", *at)) {
            LIST_PUSH(rewriter->arena, open, index);
        } else if (strchr(")]}", *at) && open.count) {
            uint32_t partner = open.items[--open.count];
            rewriter->tokens.items[index].partner = partner;
            rewriter->tokens.items[partner].partner = index;
        }
    }
    add_token(rewriter, text + strlen(text), 0);
}

static Token *token(const Rewriter *rewriter, uint32_t index) {
    return &rewriter->tokens.items[MIN(index, rewriter->tokens.count - 1)];
}

// `words` has a space before and after each.
static bool is_among(const Rewriter *rewriter, uint32_t index, const char *words) {
    const char *word = token(rewriter, index)->word;
    for (const char *at = words; *word && (at = strstr(at, word)); at++) {
        if (at > words && at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    }
    return false;
}

static bool is_name(const Rewriter *rewriter, uint32_t index) {
    char first = *token(rewriter, index)->word;
    return is_word_letter(first) && !isdigit((unsigned char)first);
}

// The bracket that ends the call that starts here, or 0 if none does.
static uint32_t end_of_call(const Rewriter *rewriter, uint32_t index) {
    return is_name(rewriter, index) && is_among(rewriter, index + 1, " ( ")
               ? token(rewriter, index + 1)->partner
               : 0;
}

static bool is_defined(const Rewriter *rewriter, const char *name) {
    LIST_EACH (function, rewriter->functions) {
        if (strcmp(*function, name) == 0)
            return true;
    }
    return false;
}

// A definition may have a semantic, as in `float f(float x) : RESULT {`.
static void find_functions(Rewriter *rewriter) {
    for (uint32_t i = 1; i < rewriter->tokens.count; i++) {
        uint32_t end = end_of_call(rewriter, i), body = end + (is_among(rewriter, end + 1, " : ") ? 3 : 1);
        if (end && is_among(rewriter, body, " { ") && !is_defined(rewriter, token(rewriter, i)->word))
            LIST_PUSH(rewriter->arena, rewriter->functions, token(rewriter, i)->word);
    }
}

// Whether the tokens from `first` up to `end` may change something.
static bool has_side_effect(const Rewriter *rewriter, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (is_among(rewriter, i,
                     " ++ -- = += -= *= /= %= &= |= ^= <<= >>= IncrementCounter DecrementCounter Consume ") ||
            (end_of_call(rewriter, i) && is_defined(rewriter, token(rewriter, i)->word)))
            return true;
    }
    return false;
}

// The start of the variable, member or element that ends before `end`, if it can be evaluated twice; or 0.
static uint32_t start_of_place(const Rewriter *rewriter, uint32_t end) {
    for (uint32_t at = end - 1;; at -= 2) {
        while (is_among(rewriter, at, " ] ") && token(rewriter, at)->partner)
            at = token(rewriter, at)->partner - 1;
        if (!is_name(rewriter, at))
            return 0;
        if (!is_among(rewriter, at - 1, " . :: "))
            return has_side_effect(rewriter, at, end) ? 0 : at;
    }
}

// Past a name, and the arguments of `vector<float, 2>`.
static uint32_t end_of_name(const Rewriter *rewriter, uint32_t at) {
    bool has_arguments = is_among(rewriter, at, " vector matrix ") && is_among(rewriter, at + 1, " < ");
    while (has_arguments && *token(rewriter, at)->word && !is_among(rewriter, at, " > "))
        at++;
    return at + 1;
}

// The token after an argument, or after the right side of an assignment.
static uint32_t end_of_value(const Rewriter *rewriter, uint32_t at) {
    int conditions = 0;
    for (; *token(rewriter, at)->word && !is_among(rewriter, at, " ; , ) ] } "); at++) {
        conditions += is_among(rewriter, at, " ? ") - is_among(rewriter, at, " : ");
        if (conditions < 0)
            break;
        at = MAX(end_of_name(rewriter, at) - 1, token(rewriter, at)->partner);
    }
    return at;
}

// As rewritten so far, and on one line.
static const char *copy_of(const Rewriter *rewriter, uint32_t first, uint32_t end) {
    Text copy = {0};
    for (const Token *at = token(rewriter, first); at < token(rewriter, end); at++)
        text_format(&copy, " %s%s%s", at->before, at->text, at->after);
    const char *kept = arena_string(rewriter->arena, text_string(&copy));
    text_release(&copy);
    return kept;
}

static void replace(Rewriter *rewriter, uint32_t index, const char *text) {
    token(rewriter, index)->text = text;
    rewriter->is_changed = true;
}

static void surround(Rewriter *rewriter, uint32_t first, uint32_t last, const char *before,
                     const char *after) {
    token(rewriter, first)->before =
        arena_format(rewriter->arena, "%s%s", before, token(rewriter, first)->before);
    token(rewriter, last)->after = arena_format(rewriter->arena, "%s%s", token(rewriter, last)->after, after);
    rewriter->is_changed = true;
}

// For an expression that starts here. glslang takes a plain bracket before `vector<float, 2>(...)` for a
// cast.
static const char *opening_bracket(const Rewriter *rewriter, uint32_t first) {
    return is_among(rewriter, first, " vector matrix ") ? "(+" : "(";
}

// False for a float, and for an integer with a suffix.
static bool read_integer(const Rewriter *rewriter, uint32_t index, uint64_t *value) {
    const char *word = token(rewriter, index)->word;
    char *end = NULL;
    *value = strtoull(word, &end, 0);
    return isdigit((unsigned char)*word) && !*end;
}

// glslang takes 0xffffffff for the int -1, also where it is shifted or becomes a float.
static void keep_literal_positive(Rewriter *rewriter, uint32_t index) {
    uint64_t value = 0;
    if (read_integer(rewriter, index, &value) && value > INT32_MAX && value <= UINT32_MAX &&
        !(value == (uint64_t)INT32_MAX + 1 && is_among(rewriter, index - 1, " - ")))
        replace(rewriter, index, arena_format(rewriter->arena, "%su", token(rewriter, index)->word));
}

// glslang evaluates the arguments of InterlockedCompareStore, and stores nothing.
static void exchange_for_store(Rewriter *rewriter, uint32_t index) {
    uint32_t end = end_of_call(rewriter, index);
    if (!end || !is_among(rewriter, index, " InterlockedCompareStore ") ||
        is_defined(rewriter, token(rewriter, index)->word))
        return;
    replace(rewriter, index, "InterlockedCompareExchange");
    replace(rewriter, end, ", " UNUSED_VARIABLE ")");
    rewriter->needs_unused_variable = true;
}

// glslang does not spread the scalar of `bytes.Store2(0, 7)` over the components.
static void widen_stored_value(Rewriter *rewriter, uint32_t index) {
    const char *name = token(rewriter, index)->word;
    uint32_t end = end_of_call(rewriter, index);
    if (!end || !is_among(rewriter, index, " Store2 Store3 Store4 ") || is_defined(rewriter, name))
        return;
    uint32_t comma = end_of_value(rewriter, index + 2);
    if (comma + 1 < end)
        surround(rewriter, comma + 1, end - 1, opening_bracket(rewriter, comma + 1),
                 arena_format(rewriter->arena, ") * (int%s)1", name + strlen("Store")));
}

// The number of elements that a matrix swizzle such as _m00_m11 or _11_22 names; 0 for any other word.
static size_t swizzle_length(const char *word) {
    size_t count = 0, step = strlen(starts_with(word, "_m") ? "_m00" : "_11");
    for (; *word; word += step, count++) {
        if (*word != '_' || strcspn(word + 1, "_") != step - 1 || strspn(word + step - 2, "01234") != 2)
            return 0;
    }
    return count;
}

static bool is_swizzle(const Rewriter *rewriter, uint32_t index) {
    enum { MAX_COMPONENTS = 4 };
    size_t count = is_among(rewriter, index - 1, " . ") ? swizzle_length(token(rewriter, index)->word) : 0;
    return count > 1 && count <= MAX_COMPONENTS;
}

// An expression that reads the place. glslang reads several elements of a matrix only if they are a whole
// row, so they are read one by one, and joined by ?: since a constructor would need their type.
static const char *value_of(const Rewriter *rewriter, uint32_t first, uint32_t end) {
    if (!is_swizzle(rewriter, end - 1))
        return copy_of(rewriter, first, end);
    const char *matrix = copy_of(rewriter, first, end - 2), *word = token(rewriter, end - 1)->word,
               *value = "";
    int count = (int)swizzle_length(word), step = (int)strlen(word) / count;
    for (int i = 0; i < count; i++, word += step) {
        const char *element =
            arena_format(rewriter->arena, "%s.%.*s.%.*s", matrix, step, word, count, "xxxx");
        value = i ? arena_format(rewriter->arena, "(int%d(%.*s) == %d ?%s : %s)", count, 2 * count - 1,
                                 "0,1,2,3", i, element, value)
                  : element;
    }
    return value;
}

static void split_swizzle(Rewriter *rewriter, uint32_t index) {
    if (!is_swizzle(rewriter, index) || is_among(rewriter, index + 1, " = += -= *= /= %= ++ -- "))
        return;
    uint32_t first = start_of_place(rewriter, index + 1);
    if (!first)
        return;
    const char *value = value_of(rewriter, first, index + 1);
    for (uint32_t i = first; i <= index; i++)
        token(rewriter, i)->before = token(rewriter, i)->text = token(rewriter, i)->after = "";
    replace(rewriter, index, value);
}

static void mark_product(Rewriter *rewriter, uint32_t index) {
    if (is_among(rewriter, index, " mul ") && end_of_call(rewriter, index) && !is_defined(rewriter, "mul"))
        surround(rewriter, index, end_of_call(rewriter, index), "(", " * 1 * 1)");
}

// Whether the word is one of the types, or such a type with a size, as float2x3 is.
static bool is_type_among(const char *word, const char *types) {
    for (const char *type = types + 1, *end; (end = strchr(type, ' ')); type = end + 1) {
        size_t length = (size_t)(end - type);
        if (strncmp(word, type, length) == 0 && !word[length + strspn(word + length, "1234x")])
            return true;
    }
    return false;
}

typedef bool TokenTest(const Rewriter *rewriter, uint32_t index);

static bool may_be_float(const Rewriter *rewriter, uint32_t index) {
    const char *word = token(rewriter, index)->word;
    if (isdigit((unsigned char)word[*word == '.']))
        return !strpbrk(word, "xX") && strpbrk(word, ".eEfFhH");
    return is_type_among(word, " float half double min16float min10float vector matrix asfloat asdouble ") ||
           strings_contain(&rewriter->floats, word);
}

static bool may_be_matrix(const Rewriter *rewriter, uint32_t index) {
    const char *word = token(rewriter, index)->word;
    return (is_type_among(word, " float half double min16float min10float matrix ") && strchr(word, 'x')) ||
           strings_contain(&rewriter->matrices, word);
}

// After a comma, two names in a row are the next parameter's type and name.
static void find_declared(Rewriter *rewriter, TokenTest *is_of_kind, StringList *names) {
    for (uint32_t type = 1; type < rewriter->tokens.count; type++) {
        if (!is_name(rewriter, type) || !is_of_kind(rewriter, type))
            continue;
        uint32_t at = end_of_name(rewriter, type);
        for (at += is_among(rewriter, at, " const "); is_name(rewriter, at) && !is_name(rewriter, at + 1);) {
            strings_add_once(rewriter->arena, names, token(rewriter, at)->word);
            at = is_among(rewriter, at + 1, " ( ") ? 0 : end_of_value(rewriter, at);
            at = is_among(rewriter, at, " , ") ? at + 1 : 0;
        }
    }
}

// The token after an operand, with its signs, casts, indices and members.
static uint32_t end_of_operand(const Rewriter *rewriter, uint32_t at) {
    while (is_among(rewriter, at, " + - ! ~ "))
        at++;
    while (is_word_letter(*token(rewriter, at)->word) || *token(rewriter, at)->word == '.' ||
           is_among(rewriter, at, " ( [ :: "))
        at = MAX(end_of_name(rewriter, at), token(rewriter, at)->partner + 1);
    return at;
}

// The start of the left operand of a `*`, `/` or `%`, which takes in those operators before it.
static uint32_t start_of_factors(const Rewriter *rewriter, uint32_t at) {
    while (is_word_letter(*token(rewriter, at - 1)->word) || *token(rewriter, at - 1)->word == '.' ||
           is_among(rewriter, at - 1, " ) ] :: * / % ") ||
           (is_among(rewriter, at - 1, " + - ") && is_among(rewriter, at - 2, " * / % ")))
        at = is_among(rewriter, at - 1, " ) ] ") ? MAX(token(rewriter, at - 1)->partner, 1) : at - 1;
    return at;
}

// What is converted to an integer does not count, so that it can still give the length of an array.
static bool mentions(const Rewriter *rewriter, uint32_t first, uint32_t end, TokenTest *test) {
    for (uint32_t at = first; at < end;) {
        if (is_type_among(token(rewriter, at)->word, " int uint "))
            at = end_of_operand(rewriter, at + 1 + is_among(rewriter, at + 1, " ) "));
        else if (test(rewriter, at++))
            return true;
    }
    return false;
}

static void mark_operand(Rewriter *rewriter, uint32_t first, uint32_t end) {
    surround(rewriter, first, end - 1, opening_bracket(rewriter, first), ") * " HLSL_MARK);
    rewriter->has_marks = true;
}

// Between constants, glslang takes the % of floats as if they were integers, fmod as GLSL's mod, and the *
// of matrices as mul. With a variable in one operand, it leaves the operation to be corrected in the SPIR-V.
static void prevent_folding(Rewriter *rewriter, uint32_t index) {
    if (is_among(rewriter, index, " fmod ") && end_of_call(rewriter, index) && !is_defined(rewriter, "fmod"))
        mark_operand(rewriter, index + 2, end_of_value(rewriter, index + 2));
    if (!is_among(rewriter, index, " * % "))
        return;
    uint32_t end = end_of_operand(rewriter, index + 1);
    if (is_among(rewriter, index, " * ")
            ? mentions(rewriter, index + 1, end, may_be_matrix)
            : mentions(rewriter, start_of_factors(rewriter, index), end, may_be_float)) {
        surround(rewriter, index, index, "* " HLSL_MARK " ", "");
        rewriter->has_marks = true;
    }
}

// glslang converts the right side of `i *= 0.5` to the type of the left before it multiplies. The right side
// is evaluated first, so one with side effects must stay in front, and must not be able to change an index.
// Where the assignment cannot be spelt out, its right side is marked, and the SPIR-V is corrected.
static void expand_compound_assignment(Rewriter *rewriter, uint32_t index) {
    if (!is_among(rewriter, index, " += -= *= /= %= "))
        return;
    uint32_t first = start_of_place(rewriter, index), end = end_of_value(rewriter, index + 1);
    uint64_t value = 0;
    bool is_plain_integer =
        end == index + 2 && read_integer(rewriter, index + 1, &value) && value <= INT32_MAX;
    if (is_plain_integer && !is_swizzle(rewriter, index - 1))
        return;
    const char *place = first ? value_of(rewriter, first, index) : NULL;
    char sign = *token(rewriter, index)->word;
    const char *bracket = opening_bracket(rewriter, index + 1);
    if (place && !has_side_effect(rewriter, index + 1, end)) {
        replace(rewriter, index, arena_format(rewriter->arena, "=%s %c %s", place, sign, bracket));
        surround(rewriter, index, end - 1, "", ")");
    } else if (place && strchr("+*", sign) && !strchr(place, '[')) {
        replace(rewriter, index, arena_format(rewriter->arena, "= %s", bracket));
        surround(rewriter, index, end - 1, "", arena_format(rewriter->arena, ") %c%s", sign, place));
    } else {
        mark_operand(rewriter, index + 1, end);
    }
}

static const char *rewritten_text(const Rewriter *rewriter) {
    Text copy = {0};
    const char *copied = rewriter->tokens.items->start;
    text_format(&copy, "%s", rewriter->needs_unused_variable ? "static uint " UNUSED_VARIABLE ";\n" : "");
    text_format(&copy, "%s", rewriter->has_marks ? "static int " HLSL_MARK " = 1;\n" : "");
    LIST_EACH (at, rewriter->tokens) {
        text_format(&copy, "%.*s%s%s%s", (int)(at->start - copied), copied, at->before, at->text, at->after);
        copied = at->start + strlen(at->word);
    }
    const char *kept = arena_string(rewriter->arena, text_string(&copy));
    text_release(&copy);
    return kept;
}

// Assignments go last and from the right, since each encloses what the other rules and later assignments add.
HlslRewrite hlsl_rewrite(Arena *arena, const char *text) {
    static void (*const rules[])(Rewriter *, uint32_t) = {keep_literal_positive, exchange_for_store,
                                                          mark_product,          prevent_folding,
                                                          split_swizzle,         widen_stored_value};
    Rewriter rewriter = {.arena = arena};
    read_tokens(&rewriter, text);
    find_functions(&rewriter);
    find_declared(&rewriter, may_be_float, &rewriter.floats);
    find_declared(&rewriter, may_be_matrix, &rewriter.matrices);
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        for (uint32_t i = 1; i < rewriter.tokens.count; i++)
            rules[rule](&rewriter, i);
    }
    for (uint32_t i = rewriter.tokens.count - 1; i; i--)
        expand_compound_assignment(&rewriter, i);
    return (HlslRewrite){rewriter.is_changed ? rewritten_text(&rewriter) : NULL,
                         !is_defined(&rewriter, "mul")};
}
