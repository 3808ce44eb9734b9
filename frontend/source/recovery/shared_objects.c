#include "frontend/source/recovery/shared_objects.h"

#include "frontend/source/recovery/diagnostics.h"

#define REFUSAL "error: initialization is not supported for __shared__ variables"
#define MISPLACED "error: an attribute list cannot appear here"

// `__attribute__((shared))` has its word at this offset, and the edit adds a second word.
enum { WORD_OFFSET = 3 };

static bool starts_attribute(const TokenList *tokens, uint32_t at) {
    const Token *token = &tokens->items[at];
    return at + WORD_OFFSET + 1 < tokens->count && token_is(token, "__attribute__") &&
           token_is(token + WORD_OFFSET, "shared") && token_is(token + WORD_OFFSET + 1, ")");
}

// An initialiser that the user wrote stays an error, as it is for nvcc.
static void rewrite(const Unit *unit, TokenList *tokens, uint32_t attribute, const char *message) {
    uint32_t begin = attribute, end = attribute;
    while (begin && !token_is_any(&tokens->items[begin - 1], "; { }"))
        begin--;
    bool is_refused = false;
    for (; end + 1 < tokens->count && !token_is_any(&tokens->items[end], "; = {"); end++)
        is_refused |= diagnostic_is_about(unit, message, end);
    if (!is_refused || !token_is(&tokens->items[end], ";"))
        return;
    if (tokens_find(tokens, begin, end, "static") == end)
        tokens_replace(tokens, attribute, attribute, "static");
    tokens_replace(tokens, attribute + WORD_OFFSET + 1, attribute + WORD_OFFSET + 1,
                   ", loader_uninitialized");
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
        for (uint32_t at = 0; strstr(line, REFUSAL) && at < tokens->count; at++) {
            if (starts_attribute(tokens, at))
                rewrite(unit, tokens, at, line);
        }
        for (uint32_t at = 0; strstr(line, MISPLACED) && at < tokens->count; at++)
            respell_alignment(unit, tokens, at, line);
    }
    return tokens_apply_edits(unit->arena, tokens) && tokens_match_brackets(tokens);
}
