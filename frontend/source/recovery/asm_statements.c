#include "frontend/source/recovery/asm_statements.h"

#include <ctype.h>
#include <string.h>

#include "frontend/source/recovery/tokens.h"

typedef struct {
    const char *copied; // the text before this is in `out`
    Text *out;
    bool has_changed;
} Editor;

// Past blanks, and the lines that the preprocessor leaves.
static const char *next_token(const char *at) {
    while (isspace((unsigned char)*at) || *at == '#')
        at += *at == '#' ? strcspn(at, "\n") : 1;
    return at;
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && strncmp(at, word, length) == 0;
}

static void replace_letter(Editor *editor, const char *at, const char *replacement) {
    text_append(editor->out, editor->copied, (size_t)(at - editor->copied));
    text_append(editor->out, replacement, strlen(replacement));
    editor->copied = at + 1;
    editor->has_changed = true;
}

// One letter before a digit is a modifier of that operand.
static void correct_string(Editor *editor, const char *at, const char *end, bool is_constraint) {
    for (; at < end; at++) {
        if (is_constraint && strchr("hlfdq", *at))
            replace_letter(editor, at, "r");
        else if (!is_constraint && *at == '%' && at[1] == '%')
            at++;
        else if (!is_constraint && *at == '%' && (isalpha((unsigned char)at[1]) || at[1] == '_') &&
                 !isdigit((unsigned char)at[2]))
            replace_letter(editor, at, "%%");
    }
}

// From after the opening parenthesis; returns how many colons the statement has. `editor` may be NULL.
static unsigned visit_statement(Editor *editor, const char *at) {
    unsigned colons = 0;
    for (unsigned depth = 1; depth && *(at = next_token(at)) && *at != ';'; at += token_length(at)) {
        depth += (*at == '(') - (*at == ')');
        colons += depth == 1 && *at == ':' ? (unsigned)token_length(at) : 0;
        if (editor && depth == 1 && colons <= 1 && (*at == '"' || (at[0] == 'R' && at[1] == '"')))
            correct_string(editor, at, at + token_length(at), colons == 1);
    }
    return colons;
}

bool asm_statements_correct(const char *text, Text *out) {
    Editor editor = {.copied = text, .out = out};
    bool follows_keyword = false;
    for (const char *at = text; *(at = next_token(at)); at += token_length(at)) {
        size_t length = token_length(at);
        // Without a colon the text is taken as it is, and may be a symbol's name.
        if (follows_keyword && *at == '(' && at >= editor.copied && visit_statement(NULL, at + 1))
            visit_statement(&editor, at + 1);
        follows_keyword = is_word(at, length, "asm") || is_word(at, length, "__asm") ||
                          is_word(at, length, "__asm__") ||
                          (follows_keyword && (isalpha((unsigned char)*at) || *at == '_'));
    }
    text_append(out, editor.copied, strlen(editor.copied));
    return editor.has_changed;
}
