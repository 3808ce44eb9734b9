// C++ text as tokens, with the few questions about brackets and words that can be answered without parsing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/list.h"

#define NO_TOKEN UINT32_MAX

typedef struct {
    const char *text; // empty only for the token that ends a list
    const char *file; // in quotes and with escapes, as a line marker has it
    uint32_t line, column;
    uint32_t partner; // of a bracket: the index of the one that matches it
    // Lines that come before the token. The text of system headers and most pragmas stay even if the token
    // goes; a loop's pragma goes with it.
    const char *preamble, *loop_pragma;
    bool is_as_written;  // the file has it at this column, so no macro or repair made it
    bool is_inserted;    // by a repair
    bool is_quiet;       // the compiler must not warn about it
    uint8_t blame_count; // the rounds in which an error here was laid on the code that instantiated it

    // Edits, which tokens_apply_edits carries out.
    bool is_dropped;
    const char *insertion; // text to put before the token, even if that is dropped
    bool is_faulty;        // marks the token for the repair of host code
} Token;

typedef LIST(Token) TokenList;

// The length of the token at `at`, which must be neither a blank nor the end.
size_t token_length(const char *at);
// Appends the text's tokens, with their lines and columns. Directives are read like any other text.
void tokens_scan(Arena *arena, const char *text, TokenList *tokens);
// Sets the partners. False when the brackets do not balance.
bool tokens_match_brackets(TokenList *tokens);
// Drops the tokens from `begin` up to but not including `end`, and puts the text, if any, in their place.
void tokens_replace(TokenList *tokens, uint32_t begin, uint32_t end, const char *text);
// False when there were none.
bool tokens_apply_edits(Arena *arena, TokenList *tokens);

bool token_is(const Token *token, const char *text);
// `words` has a space between each two.
bool token_is_any(const Token *token, const char *words);
// An identifier or a keyword.
bool token_is_word(const Token *token);
// The index after the token, or after all that it encloses if it opens a bracket.
uint32_t tokens_skip(const TokenList *tokens, uint32_t at);
// The index after the template arguments that `<` opens at this index; NO_TOKEN if it opens none.
uint32_t tokens_skip_angles(const TokenList *tokens, uint32_t at);
// The first of the words from `begin` on that is outside any brackets; `end` if there is none.
uint32_t tokens_find(const TokenList *tokens, uint32_t begin, uint32_t end, const char *words);
