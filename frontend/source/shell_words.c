#include "frontend/source/shell_words.h"

#include <ctype.h>

// Returns where the word ends, or NULL when a quote is not closed.
static const char *read_word(const char *at, char *word) {
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
            continue;
        }
        if (*at == '\\' && at[1] && quote != '\'' && strchr(quote ? "\"\\" : "\"\\' ", at[1]))
            at++;
        *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

bool shell_words_split(Arena *arena, const char *text, StringList *words, Error *error) {
    char *storage = arena_string(arena, text);
    for (const char *at = text; *(at += strspn(at, " \t\n\v\f\r"));) {
        char *word = storage + (at - text);
        at = read_word(at, word);
        if (!at)
            return error_set(error, "the build options have a quote that is not closed: %s", text);
        LIST_PUSH(arena, *words, word);
    }
    return true;
}

void shell_word_quote(Text *text, const char *word) {
    if (*word && !word[strcspn(word, " \t\n\v\f\r\"'\\")]) {
        text_format(text, "%s", word);
        return;
    }
    text_format(text, "\"");
    for (; *word; word++)
        text_format(text, strchr("\"\\", *word) ? "\\%c" : "%c", *word);
    text_format(text, "\"");
}
