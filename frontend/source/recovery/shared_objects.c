#include "frontend/source/recovery/shared_objects.h"

#include "frontend/source/recovery/diagnostics.h"

#define REFUSAL "error: initialization is not supported for __shared__ variables"
#define MISPLACED "error: an attribute list cannot appear here"
#define ATTRIBUTE_REFUSAL "error: variable with 'loader_uninitialized' attribute must have a trivial default"

enum { WORD_OFFSET = 3 }; // of `shared` in `__attribute__((shared))`

static bool starts_attribute(const TokenList *tokens, uint32_t at) {
    const Token *token = &tokens->items[at];
    return at + WORD_OFFSET + 1 < tokens->count && token_is(token, "__attribute__") &&
           token_is(token + WORD_OFFSET, "shared");
}

static void add_attribute(TokenList *tokens, uint32_t attribute, uint32_t end) {
    uint32_t begin = attribute, after = attribute + WORD_OFFSET + 1;
    if (!token_is(&tokens->items[after], ")"))
        return;
    while (begin && !token_is_any(&tokens->items[begin - 1], "; { }"))
        begin--;
    if (tokens_find(tokens, begin, end, "static") == end)
        tokens_replace(tokens, attribute, attribute, "static");
    tokens_replace(tokens, after, after, ", loader_uninitialized");
}

// The attribute takes an array of any type, so the object becomes the only element of one.
static void make_array(Unit *unit, uint32_t name, uint32_t end) {
    TokenList *tokens = &unit->tokens;
    const char *text = tokens->items[name].text, *earlier = tokens->items[end].insertion;
    if (!token_is_word(&tokens->items[name]) || !token_is_any(&tokens->items[name + 1], ", ;"))
        return;
    tokens_replace(tokens, name, name + 1, arena_format(unit->arena, "%s_[1]", text));
    tokens_replace(
        tokens, end, end,
        arena_format(unit->arena, "%s; constexpr auto &%s = %s_[0]", earlier ? earlier : "", text, text));
}

// An initialiser that the user wrote stays an error, as it is for nvcc.
static void rewrite(Unit *unit, uint32_t attribute, const char *message) {
    TokenList *tokens = &unit->tokens;
    uint32_t end = attribute;
    while (end + 1 < tokens->count && !token_is_any(&tokens->items[end], "; = {"))
        end++;
    for (uint32_t at = attribute; at < end && token_is(&tokens->items[end], ";"); at++) {
        if (!diagnostic_is_about(unit, message, at))
            continue;
        if (strstr(message, REFUSAL))
            add_attribute(tokens, attribute, end);
        else
            make_array(unit, at, end);
    }
}

// C's spelling may stand anywhere among the specifiers, and clang takes it in C++ too.
static void respell_alignment(const Unit *unit, TokenList *tokens, uint32_t at, const char *message) {
    if (token_is(&tokens->items[at], "alignas") && diagnostic_is_about(unit, message, at))
        tokens_replace(tokens, at, at + 1, "_Alignas");
}

bool shared_objects_rewrite(Unit *unit, const char *log) {
    TokenList *tokens = &unit->tokens;
    char *rest = arena_string(unit->arena, log);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        bool is_refusal = strstr(line, REFUSAL) || strstr(line, ATTRIBUTE_REFUSAL);
        for (uint32_t at = 0; is_refusal && at < tokens->count; at++) {
            if (starts_attribute(tokens, at))
                rewrite(unit, at, line);
        }
        for (uint32_t at = 0; strstr(line, MISPLACED) && at < tokens->count; at++)
            respell_alignment(unit, tokens, at, line);
    }
    return tokens_apply_edits(unit->arena, tokens) && tokens_match_brackets(tokens);
}
