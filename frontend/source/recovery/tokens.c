#include "frontend/source/recovery/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (unsigned char)letter > 127;
}

static const char *skip_word(const char *at) {
    while (is_word_letter(*at))
        at++;
    return at;
}

// A quote that is never closed, as in the prose of an `#if 0`, ends with its line.
static const char *skip_quoted(const char *at) {
    char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return *at == quote ? skip_word(at + 1) : at;
}

static const char *skip_raw_string(const char *quote) {
    size_t tag_length = strcspn(quote + 1, "(\n");
    for (const char *at = quote; (at = strchr(at + 1, ')'));) {
        if (strncmp(at + 1, quote + 1, tag_length) == 0 && at[tag_length + 1] == '"')
            return skip_word(at + tag_length + 2);
    }
    return skip_quoted(quote);
}

static const char *skip_number(const char *at) {
    while (is_word_letter(*at) || *at == '.' || (*at == '\'' && is_word_letter(at[1])))
        at += strchr("eEpP", *at) && (at[1] == '+' || at[1] == '-') ? 2 : 1;
    return at;
}

static bool is_among(const char *text, size_t length, const char *words) {
    for (const char *word = words; *word; word += strspn(word, " ")) {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && strncmp(word, text, length) == 0)
            return true;
        word += word_length;
    }
    return false;
}

static const char *skip_token(const char *at) {
    if (isdigit((unsigned char)at[*at == '.']))
        return skip_number(at);
    const char *end = skip_word(at);
    size_t length = (size_t)(end - at);
    if (*end == '"' && is_among(at, length, "R LR uR UR u8R"))
        return skip_raw_string(end);
    if ((*end == '"' || *end == '\'') && (!length || is_among(at, length, "L u U u8")))
        return skip_quoted(end);
    if (length)
        return end;
    if (!at[1] || !strchr("<>=.-+:&|*", at[1]))
        return at + 1;
    if (is_among(at, 3, "<<< >>> <<= >>= <=> ->* ..."))
        return at + 3;
    return at + (is_among(at, 2, ":: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= .*") ? 2 : 1);
}

size_t token_length(const char *at) {
    return (size_t)(skip_token(at) - at);
}

// The length of the blank or the comment at `at`; 0 if a token starts there.
static size_t blank_length(const char *at) {
    if (starts_with(at, "//"))
        return strcspn(at, "\n");
    if (!starts_with(at, "/*"))
        return isspace((unsigned char)*at) != 0;
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

void tokens_scan(Arena *arena, const char *text, TokenList *tokens) {
    uint32_t line = 1;
    for (const char *at = text, *line_start = text; *at;) {
        size_t length = blank_length(at);
        if (!length) {
            length = token_length(at);
            LIST_PUSH(arena, *tokens,
                      (Token){.text = memcpy(arena_alloc(arena, length + 1, 1), at, length),
                              .line = line,
                              .column = (uint32_t)(at - line_start) + 1});
        }
        for (; length; length--) {
            if (*at++ == '\n') {
                line++;
                line_start = at;
            }
        }
    }
}

// An open bracket's partner holds the bracket around it until its own is found, which makes a stack.
bool tokens_match_brackets(TokenList *tokens) {
    static const char openers[] = "([{", closers[] = ")]}";
    uint32_t open = NO_TOKEN;
    for (uint32_t i = 0; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        char first = *token->text;
        token->partner = NO_TOKEN;
        if (first && strchr(openers, first)) {
            token->partner = open;
            open = i;
        } else if (first && strchr(closers, first)) {
            if (open == NO_TOKEN || *tokens->items[open].text != openers[strchr(closers, first) - closers])
                return false;
            token->partner = open;
            open = tokens->items[open].partner;
            tokens->items[token->partner].partner = i;
        }
    }
    return open == NO_TOKEN;
}

void tokens_replace(TokenList *tokens, uint32_t begin, uint32_t end, const char *text) {
    for (Token *token = tokens->items + begin; token < tokens->items + end; token++) {
        token->is_dropped = true;
        token->insertion = NULL;
    }
    if (text)
        tokens->items[begin].insertion = text;
}

static void append_insertion(Arena *arena, TokenList *edited, const Token *place) {
    uint32_t first = edited->count;
    tokens_scan(arena, place->insertion, edited);
    for (Token *token = edited->items + first; token < edited->items + edited->count; token++)
        *token = (Token){.text = token->text,
                         .file = place->file,
                         .line = place->line,
                         .column = place->column,
                         .is_inserted = true,
                         .is_quiet = true};
}

bool tokens_apply_edits(Arena *arena, TokenList *tokens) {
    TokenList edited = {0};
    const char *preamble = NULL; // waits for the next token that stays
    bool has_edits = false;
    LIST_EACH (token, *tokens) {
        uint32_t first = edited.count;
        has_edits |= token->is_dropped || token->insertion;
        if (token->preamble)
            preamble = preamble ? arena_format(arena, "%s%s", preamble, token->preamble) : token->preamble;
        if (token->insertion)
            append_insertion(arena, &edited, token);
        token->preamble = token->insertion = NULL;
        token->is_faulty = false;
        if (!token->is_dropped)
            LIST_PUSH(arena, edited, *token);
        if (edited.count > first) {
            edited.items[first].preamble = preamble;
            preamble = NULL;
        }
    }
    *tokens = edited;
    return has_edits;
}

bool token_is(const Token *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

bool token_is_any(const Token *token, const char *words) {
    return is_among(token->text, strlen(token->text), words);
}

bool token_is_word(const Token *token) {
    return *token->text && !isdigit((unsigned char)*token->text) && !*skip_word(token->text);
}

uint32_t tokens_skip(const TokenList *tokens, uint32_t at) {
    uint32_t partner = tokens->items[at].partner;
    return (partner != NO_TOKEN && partner > at ? partner : at) + 1;
}

uint32_t tokens_skip_angles(const TokenList *tokens, uint32_t at) {
    if (!token_is(&tokens->items[at], "<"))
        return NO_TOKEN;
    for (size_t depth = 0; at < tokens->count; at = tokens_skip(tokens, at)) {
        const Token *token = &tokens->items[at];
        if (token_is_any(token, "; ) ] } <<<"))
            break;
        depth += token_is(token, "<") && token_is_word(token - 1);
        if (!token_is_any(token, "> >> >>>"))
            continue;
        depth -= MIN(depth, strlen(token->text));
        if (!depth)
            return at + 1;
    }
    return NO_TOKEN;
}

uint32_t tokens_find(const TokenList *tokens, uint32_t begin, uint32_t end, const char *words) {
    while (begin < end && !token_is_any(&tokens->items[begin], words))
        begin = tokens_skip(tokens, begin);
    return MIN(begin, end);
}
