// A function that names no template just loses its body. Any other is repaired a statement at a time. A
// faulty statement gives up as little as may be enough, and more each time that the compiler still objects:
//
//     k<T, 4><<<blocks(x), 256>>>(out, x.size());    as it was written
//     k<T, 4><<<1, 1>>>(out, __simt_any());          without its faulty operands
//     { (void)&k<T, 4>; }                            only the instances that it spells out
//     ;
//
// The names that a lost statement or parameter declared make the later statements that use them faulty at
// once. That saves rounds of compiling, and keeps such a name from coming to mean another of the same
// spelling.
#include "frontend/source/recovery/host_code.h"

#include "base/bits.h"
#include "base/text.h"

#define ANY_VALUE "__simt_any()"
#define EMPTY_BODY "{ __builtin_trap(); }"

enum { MAX_LAMBDA_NESTING = 64 };

typedef struct {
    Arena *arena;
    TokenList *tokens;
    const StringList *templates, *unknown;
    StringList lost;      // the local names whose declarations are gone
    bool returns_nothing; // the return type has just become void
    unsigned depth;
} Repair;

static void repair_statements(Repair *repair, uint32_t at, uint32_t end);

static Token *token_at(const Repair *repair, uint32_t at) {
    return &repair->tokens->items[MIN(at, repair->tokens->count - 1)];
}

static bool is(const Repair *repair, uint32_t at, const char *words) {
    return token_is_any(token_at(repair, at), words);
}

static bool is_named_in(const Repair *repair, uint32_t at, const StringList *names) {
    return token_is_word(token_at(repair, at)) && !is(repair, at - 1, ". ->") &&
           strings_contain(names, token_at(repair, at)->text);
}

// Device code inside a repaired function, such as a lambda, could see other names than it did. It must go.
static bool is_faulty(const Repair *repair, uint32_t begin, uint32_t end) {
    for (uint32_t at = begin; at < end; at++) {
        bool is_device_code = at >= 3 && is(repair, at, "device") && is(repair, at - 3, "__attribute__");
        if (token_at(repair, at)->is_faulty || is_device_code || is_named_in(repair, at, &repair->lost) ||
            is_named_in(repair, at, repair->unknown))
            return true;
    }
    return false;
}

static bool names_template(const Repair *repair, uint32_t begin, uint32_t end) {
    while (begin < end && !is_named_in(repair, begin, repair->templates))
        begin++;
    return begin < end;
}

// Like tokens_find, but it passes over template arguments too.
static uint32_t find(const Repair *repair, uint32_t at, uint32_t end, const char *words) {
    while (at < end && !is(repair, at, words)) {
        uint32_t after = tokens_skip_angles(repair->tokens, at);
        at = after <= end ? after : tokens_skip(repair->tokens, at);
    }
    return MIN(at, end);
}

// The name in one declarator, such as the `p` of `float *p = q`; NO_TOKEN if this is an expression.
static uint32_t declared_name(const Repair *repair, uint32_t begin, uint32_t end, bool is_first) {
    uint32_t name = find(repair, begin, end, "= ( { [ : . -> << <<<") - 1;
    if (name < begin || name >= end || !token_is_word(token_at(repair, name)) || is(repair, begin, "return"))
        return NO_TOKEN;
    bool follows_type = name > begin && (token_is_word(token_at(repair, name - 1)) ||
                                         (name > begin + 1 && is(repair, name - 1, "* & && > >>")));
    return follows_type || !is_first ? name : NO_TOKEN;
}

static void lose_names(Repair *repair, uint32_t begin, uint32_t end) {
    for (uint32_t at = begin, next; at < end; at = next + 1) {
        next = find(repair, at, end, ", ;");
        uint32_t name = declared_name(repair, at, next, at == begin);
        if (name == NO_TOKEN)
            return;
        strings_add_once(repair->arena, &repair->lost, token_at(repair, name)->text);
    }
}

// A variable with a type of its own can do without its value, and template arguments may be deduced from it.
static bool replace_initializer(Repair *repair, uint32_t begin, uint32_t end) {
    uint32_t sign = find(repair, begin, end, "=");
    if (sign == end || declared_name(repair, begin, end, true) != sign - 1 ||
        is_faulty(repair, begin, sign) || token_at(repair, sign + 1)->is_inserted ||
        find(repair, sign, end, ",") != end || find(repair, begin, sign, "auto constexpr using &") != sign)
        return false;
    tokens_replace(repair->tokens, sign + 1, end, ANY_VALUE);
    return true;
}

// For a statement that is one call or launch of a template, with nothing wrong before its operands.
static bool replace_operands(Repair *repair, uint32_t begin, uint32_t end) {
    uint32_t sizes = find(repair, begin, end, "<<< ("), open = token_at(repair, end - 1)->partner;
    if (!is(repair, end - 1, ")") ||
        (open != sizes && !(is(repair, sizes, "<<<") && is(repair, open - 1, ">>>"))) ||
        !names_template(repair, begin, sizes) || is_faulty(repair, begin, sizes))
        return false;
    for (uint32_t at = sizes; at < end; at++) {
        if (token_at(repair, at)->is_inserted && token_at(repair, at)->is_faulty)
            return false;
    }
    bool is_replaced = is_faulty(repair, sizes, open);
    if (is_replaced)
        tokens_replace(repair->tokens, sizes, open, "<<<1, 1>>>");
    for (uint32_t at = open + 1, next; at < end - 1; at = next + 1) {
        next = find(repair, at, end - 1, ",");
        if (is_faulty(repair, at, next)) {
            tokens_replace(repair->tokens, at, next, ANY_VALUE);
            is_replaced = true;
        }
    }
    return is_replaced;
}

// The end of the instance, such as `ns::k<float>`, that starts at this index; NO_TOKEN if none does.
static uint32_t end_of_instance(const Repair *repair, uint32_t at) {
    while (token_is_word(token_at(repair, at)) && is(repair, at + 1, "::"))
        at += 2;
    return is_named_in(repair, at, repair->templates) ? tokens_skip_angles(repair->tokens, at + 1) : NO_TOKEN;
}

// Makes a block of the statement, with the instances that it spells out and the bodies of its lambdas.
static void keep_instances(Repair *repair, uint32_t begin, uint32_t end) {
    bool is_last_resort = token_at(repair, begin)->is_inserted || repair->depth > MAX_LAMBDA_NESTING ||
                          is(repair, begin, "struct class union");
    Text kept = {0};
    text_format(&kept, "{");
    for (uint32_t at = begin, after; at < end; at = after) {
        after = is_last_resort ? NO_TOKEN : end_of_instance(repair, at);
        if (after <= end && !is_faulty(repair, at, after)) {
            text_format(&kept, " (void)&");
            for (uint32_t i = at; i < after; i++)
                text_format(&kept, " %s", token_at(repair, i)->text);
            text_format(&kept, ";");
            tokens_replace(repair->tokens, at, after, NULL);
        } else if (!is_last_resort && at > begin && is(repair, at, "{") &&
                   is(repair, at - 1, "] ) mutable") &&
                   names_template(repair, at, tokens_skip(repair->tokens, at))) {
            after = tokens_skip(repair->tokens, at);
            repair->depth++;
            repair_statements(repair, at + 1, after - 1);
            repair->depth--;
        } else {
            after = at + 1;
            tokens_replace(repair->tokens, at, after, NULL);
        }
    }
    token_at(repair, begin)->insertion = arena_string(repair->arena, text_string(&kept));
    text_release(&kept);
    tokens_replace(repair->tokens, end, end + is(repair, end, ";"), is(repair, end, ";") ? "}" : "} ;");
}

// `end` is the index of its semicolon, or of the brace that closes the block.
static void repair_statement(Repair *repair, uint32_t begin, uint32_t end) {
    if (repair->returns_nothing && is(repair, begin, "return"))
        token_at(repair, begin)->is_faulty = true;
    if (!is_faulty(repair, begin, end + is(repair, end, ";")))
        return;
    if (is(repair, end, ";") &&
        (replace_initializer(repair, begin, end) || replace_operands(repair, begin, end)))
        return;
    lose_names(repair, begin, end);
    keep_instances(repair, begin, end);
}

// The parentheses after `if`, `for` and their kin. What they control stays.
static uint32_t repair_condition(Repair *repair, uint32_t keyword) {
    uint32_t open = keyword + 1 + is(repair, keyword + 1, "constexpr");
    uint32_t after = tokens_skip(repair->tokens, open);
    if (is(repair, open, "(") && is_faulty(repair, keyword, after)) {
        lose_names(repair, open + 1, after - 1);
        tokens_replace(repair->tokens, keyword + 1, after,
                       is(repair, keyword, "for")     ? "(;;)"
                       : is(repair, keyword, "catch") ? "(int)"
                                                      : "(1)");
    }
    return after;
}

static void repair_statements(Repair *repair, uint32_t at, uint32_t end) {
    while (at < end) {
        uint32_t begin = at;
        if (is(repair, at, "{ } ; else do try")) {
            at++;
        } else if (is(repair, at, "if while switch for catch") && is(repair, at + 1, "( constexpr")) {
            at = repair_condition(repair, at);
        } else if (is(repair, at, "case default")) {
            at = MIN(tokens_find(repair->tokens, at, end, ":") + 1, end);
            if (is_faulty(repair, begin, at))
                tokens_replace(repair->tokens, begin, at, NULL);
        } else {
            at = tokens_find(repair->tokens, at, end, "; }");
            repair_statement(repair, begin, at);
        }
    }
}

// Callers may still pass an argument for a faulty parameter, so it comes to take anything.
static bool repair_signature(Repair *repair, const Declaration *function) {
    uint32_t close = token_at(repair, function->parameters)->partner;
    if (is_faulty(repair, function->begin, function->specifiers) ||
        is_faulty(repair, close, function->body) ||
        is_faulty(repair, function->name_begin, function->parameters + 1))
        return false;
    for (uint32_t at = function->parameters + 1, next; at < close; at = next + 1) {
        next = find(repair, at, close, ",");
        if (!is_faulty(repair, at, next + (next < close)))
            continue;
        if (token_at(repair, at)->is_inserted)
            return false;
        lose_names(repair, at, next);
        tokens_replace(repair->tokens, at, next, "__simt_any = {}");
        if (find(repair, at, next, "=") == next)
            token_at(repair, at)->insertion = "__simt_any";
    }
    repair->returns_nothing = is_faulty(repair, function->specifiers, function->name_begin);
    if (repair->returns_nothing)
        tokens_replace(repair->tokens, function->specifiers, function->name_begin, "void");
    return !repair->returns_nothing || !token_at(repair, function->specifiers)->is_inserted;
}

bool host_code_repair(Arena *arena, TokenList *tokens, const Declaration *function,
                      const StringList *templates, const StringList *unknown) {
    Repair repair = {.arena = arena, .tokens = tokens, .templates = templates, .unknown = unknown};
    if (function->body == NO_TOKEN || token_at(&repair, function->body)->is_inserted)
        return false;
    for (Token *token = tokens->items + function->begin; token < tokens->items + function->end; token++) {
        token->is_quiet = true;
        token->loop_pragma = NULL;
    }
    bool has_edits = false;
    if (names_template(&repair, function->body, function->end) && is(&repair, function->body, "{")) {
        if (!repair_signature(&repair, function))
            return false;
        repair_statements(&repair, function->body + 1, function->end - 1);
        for (uint32_t at = function->begin; at < function->end; at++)
            has_edits |= tokens->items[at].is_dropped;
    } else if (is_faulty(&repair, function->begin, function->body)) {
        return false;
    }
    if (!has_edits)
        tokens_replace(tokens, function->body, function->end, EMPTY_BODY);
    return true;
}
