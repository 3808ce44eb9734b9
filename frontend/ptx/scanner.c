// Cuts PTX into tokens, one at a time.
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/ptx/parser.h"
#include "isa/semantics.h"

enum { MAX_QUOTED_BYTES = 60 };

void ptx_syntax_error(const PtxParser *p, uint32_t line, const char *problem, ...) {
    char text[sizeof(Error) / 2];
    va_list arguments;
    va_start(arguments, problem);
    (void)vsnprintf(text, sizeof text, problem, arguments);
    va_end(arguments);
    if (p->is_inline)
        FAIL(p->failure, "%s: %s", p->place, text);
    FAIL(p->failure, "%s:%u: %s", p->place, line, text);
}

// What is missing at the end of a line is that line's fault.
void ptx_expected(const PtxParser *p, const char *what) {
    bool blames_previous = p->token.kind == PTX_TOKEN_END || strcmp(what, "';'") == 0;
    uint32_t line = blames_previous ? MAX(p->previous_line, 1) : p->token.line;
    if (p->token.kind == PTX_TOKEN_END)
        ptx_syntax_error(p, line, "expected %s, but the text ends", what);
    ptx_syntax_error(p, line, "expected %s, not '%.*s'", what, (int)MIN(p->token.length, MAX_QUOTED_BYTES),
                     p->token.start);
}

static bool continues_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           isdigit((unsigned char)letter) || letter == '_' || letter == '$';
}

static void skip_block_comment(PtxParser *p) {
    uint32_t line = p->line;
    for (p->next += 2; p->next[0] != '*' || p->next[1] != '/'; p->next++) {
        if (!*p->next)
            ptx_syntax_error(p, line, "the comment has no end");
        p->line += *p->next == '\n';
    }
    p->next += 2;
}

static void skip_blanks(PtxParser *p) {
    for (;;) {
        if (p->next[0] == '/' && p->next[1] == '/')
            p->next += strcspn(p->next, "\n");
        else if (p->next[0] == '/' && p->next[1] == '*')
            skip_block_comment(p);
        else if (*p->next == ' ' || (*p->next >= '\t' && *p->next <= '\r'))
            p->line += *p->next++ == '\n';
        else
            return;
    }
}

static const char *end_of_name(const char *at, bool takes_scopes) {
    while (continues_name(*at) || (takes_scopes && at[0] == ':' && at[1] == ':'))
        at += *at == ':' ? 2 : 1;
    return at;
}

static const char *end_of_number(const char *at) {
    bool is_decimal = at[0] != '0' || !at[1] || !strchr("xXfFdD", at[1]);
    while (continues_name(*at) ||
           (is_decimal && (*at == '.' || ((*at == '+' || *at == '-') && (at[-1] | ' ') == 'e'))))
        at++;
    return at;
}

static const char *end_of_string(const PtxParser *p, const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\' && at[1];
        if (!*at || *at == '\n')
            ptx_syntax_error(p, p->line, "the string has no end");
    }
    return at + 1;
}

static const char *end_of_mark(const PtxParser *p, const char *at) {
    static const char pairs[][2] = {{'<', '<'}, {'>', '>'}, {'<', '='}, {'>', '='},
                                    {'=', '='}, {'!', '='}, {'&', '&'}, {'|', '|'}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (at[0] == pairs[i][0] && at[1] == pairs[i][1])
            return at + 2;
    }
    if (*at == '#')
        ptx_syntax_error(p, p->line, "a line for the C preprocessor; run that over the file first");
    if (!strchr("{}()[],;:@!|+-*/%<>=&^~?", *at))
        ptx_syntax_error(p, p->line, *at > ' ' && *at <= '~' ? "a stray '%c'" : "a stray byte, 0x%02x",
                         (unsigned char)*at);
    return at + 1;
}

void ptx_advance(PtxParser *p) {
    const char *previous_end = p->next;
    bool follows_name = p->token.kind == PTX_TOKEN_WORD || p->token.kind == PTX_TOKEN_DOTTED;
    p->previous_line = p->token.line;
    skip_blanks(p);
    const char *at = p->next;
    // The point of ".5" starts a number, and that of "tex.2d" a modifier.
    bool is_fraction = *at == '.' && isdigit((unsigned char)at[1]) && !(follows_name && at == previous_end);
    PtxTokenKind kind = PTX_TOKEN_END;
    if (isdigit((unsigned char)*at) || is_fraction) {
        kind = PTX_TOKEN_NUMBER;
        p->next = end_of_number(at);
    } else if (continues_name(*at) || ((*at == '%' || *at == '.') && continues_name(at[1]))) {
        kind = *at == '.' ? PTX_TOKEN_DOTTED : PTX_TOKEN_WORD;
        p->next = end_of_name(at + 1, *at == '.');
    } else if (*at) {
        kind = *at == '"' ? PTX_TOKEN_STRING : PTX_TOKEN_MARK;
        p->next = *at == '"' ? end_of_string(p, at) : end_of_mark(p, at);
    }
    if (p->next - at > PTX_MAX_NAME_BYTES)
        ptx_syntax_error(p, p->line, "a word is longer than the limit of %d bytes", PTX_MAX_NAME_BYTES);
    p->token = (PtxToken){kind, at, (uint32_t)(p->next - at), p->line};
}

bool ptx_at(const PtxParser *p, const char *text) {
    return *text == *p->token.start && strncmp(text, p->token.start, p->token.length) == 0 &&
           !text[p->token.length];
}

bool ptx_accept(PtxParser *p, const char *text) {
    if (!ptx_at(p, text))
        return false;
    ptx_advance(p);
    return true;
}

void ptx_expect(PtxParser *p, const char *text) {
    if (!ptx_accept(p, text))
        ptx_expected(p, arena_format(p->arena, "'%s'", text));
}

char *ptx_expect_text(PtxParser *p, PtxTokenKind kind, const char *what) {
    if (p->token.kind != kind)
        ptx_expected(p, what);
    char *text = memcpy(arena_alloc(p->arena, p->token.length + 1, 1), p->token.start, p->token.length);
    ptx_advance(p);
    return text;
}

const char *ptx_expect_string(PtxParser *p) {
    char *text = ptx_expect_text(p, PTX_TOKEN_STRING, "a string"), *to = text;
    for (const char *from = text + 1; *from != '"'; from++) {
        bool is_octal = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        from += *from == '\\';
        *to++ = is_octal ? (char)((from[0] & 7) << 6 | (from[1] & 7) << 3 | (from[2] & 7)) : *from;
        from += is_octal ? 2 : 0;
    }
    *to = '\0';
    return text;
}

PtxOperand ptx_parse_number(PtxParser *p) {
    if (p->token.kind != PTX_TOKEN_NUMBER)
        ptx_expected(p, "a number");
    const char *start = p->token.start, *token_end = start + p->token.length;
    int letter = *start == '0' && p->token.length > 2 ? start[1] | ' ' : 0;
    PtxOperand number = {.kind = letter == 'f'   ? PTX_SINGLE
                                 : letter == 'd' ? PTX_DOUBLE
                                                 : PTX_INTEGER,
                         .suffix = ""};
    bool is_hex_float = number.kind != PTX_INTEGER;
    char *end;
    errno = 0;
    number.bits = is_hex_float || letter == 'b' ? strtoull(start + 2, &end, is_hex_float ? 16 : 2)
                                                : strtoull(start, &end, 0);
    bool is_valid = !errno && (!is_hex_float || p->token.length == (letter == 'f' ? 10 : 18));
    end += !is_hex_float && *end == 'U';
    if (end != token_end && !is_hex_float && letter != 'x' && strspn(start, "0123456789") < p->token.length) {
        number.kind = PTX_DOUBLE;
        number.bits = isa_bits_F64(strtod(start, &end));
        is_valid = true;
    }
    if (!is_valid || end != token_end)
        ptx_syntax_error(p, p->token.line, "'%.*s' is no valid number",
                         (int)MIN(p->token.length, MAX_QUOTED_BYTES), start);
    ptx_advance(p);
    return number;
}

uint64_t ptx_expect_count(PtxParser *p, uint64_t limit) {
    PtxOperand number = ptx_parse_number(p);
    if (number.kind != PTX_INTEGER || number.bits > limit)
        ptx_syntax_error(p, p->previous_line, "expected a whole number up to %llu",
                         (unsigned long long)limit);
    return number.bits;
}

void ptx_nest(PtxParser *p) {
    if (++p->nesting > PTX_MAX_NESTING)
        ptx_syntax_error(p, p->token.line, "brackets nest deeper than the limit of %d", PTX_MAX_NESTING);
}

void ptx_unnest(PtxParser *p) {
    p->nesting--;
}
