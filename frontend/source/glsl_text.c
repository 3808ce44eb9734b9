#include "frontend/source/glsl_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "base/prefix.h"

// The highest that glslang takes. They are given out downward, away from those that shaders choose.
enum { FIRST_CONSTANT_ID = 2046 };

const char *glsl_skip_blanks(const char *at) {
    for (const char *end;; at = end) {
        at += strspn(at, " \t\n");
        if (starts_with(at, "//"))
            end = at + strcspn(at, "\n");
        else if (starts_with(at, "/*") && strstr(at + 2, "*/"))
            end = strstr(at + 2, "*/") + 2;
        else
            return at;
    }
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

// Nothing but comments may come before GLSL's #version.
size_t glsl_version_length(const char *text) {
    const char *first = glsl_skip_blanks(text);
    bool is_version = *first == '#' && starts_with(glsl_skip_blanks(first + 1), "version");
    return is_version ? (size_t)(first - text) + strcspn(first, "\n") : 0;
}

// A string is one token.
static const char *next_token(const char *at) {
    const char *end = *at == '"' ? at + 1 + strcspn(at + 1, "\"\n") : at;
    if (*end == '"')
        at = end;
    return glsl_skip_blanks(at + MAX(word_length(at), 1));
}

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && starts_with(at, word);
}

// Each is the last word before a bracket outside attributes. The attribute means nothing on a function that
// returns a value.
StringList hlsl_entries(Arena *arena, const char *text) {
    StringList entries = {0};
    const char *name = "", *type = "";
    bool is_awaited = false;
    int depth = 0;
    for (const char *at = glsl_skip_blanks(text); *at; at = next_token(at)) {
        depth += (*at == '[') - (*at == ']');
        if (depth && word_length(at) == strlen("numthreads") &&
            strncasecmp(at, "numthreads", word_length(at)) == 0)
            is_awaited = true;
        if (is_awaited && !depth && *at == '(') {
            if (is_word(type, "void"))
                LIST_PUSH(arena, entries, arena_format(arena, "%.*s", (int)word_length(name), name));
            is_awaited = false;
        }
        type = word_length(at) ? name : type;
        name = word_length(at) ? at : name;
    }
    return entries;
}

// A declaration has the name after a type, and a call after an operator or a keyword.
bool hlsl_calls_undeclared(const char *text, const char *function) {
    bool is_called = false;
    for (const char *before = "", *at = glsl_skip_blanks(text); *at; before = at, at = next_token(at)) {
        if (!is_word(at, function) || *next_token(at) != '(')
            continue;
        if (*before == '.' || (word_length(before) && !is_word(before, "return") && !is_word(before, "else")))
            return false;
        is_called = true;
    }
    return is_called;
}

// The first of the characters that is outside all brackets, or the end of the text.
static const char *find_outside_brackets(const char *at, const char *wanted) {
    for (int depth = 0; *at && (depth > 0 || !strchr(wanted, *at)); at = next_token(at))
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    return at;
}

static const char *skip_qualifiers(const char *at, bool *has_uniform) {
    for (;; at = next_token(at)) {
        if (is_word(at, "uniform"))
            *has_uniform = true;
        else if (is_word(at, "layout") && strchr(at, ')'))
            at = strchr(at, ')');
        else if (!is_word(at, "highp") && !is_word(at, "mediump") && !is_word(at, "lowp"))
            return at;
    }
}

static bool is_scalar_type(const char *at) {
    return is_word(at, "float") || is_word(at, "double") || is_word(at, "int") || is_word(at, "uint") ||
           is_word(at, "bool");
}

// Makes a declaration of each name, since only some may have a value. Returns the place past the semicolon.
static const char *write_declarations(Text *copy, const char *type, unsigned *constant_id) {
    const char *names = next_token(type);
    while (*names == '[' && strchr(names, ']'))
        names = next_token(strchr(names, ']'));
    int type_length = (int)(names - type);
    for (const char *name = names, *end;; name = end + 1) {
        end = find_outside_brackets(glsl_skip_blanks(name), ",;");
        bool has_value = find_outside_brackets(glsl_skip_blanks(name), "=,;") < end;
        bool is_array = memchr(type, '[', (size_t)type_length) || *next_token(glsl_skip_blanks(name)) == '[';
        if (has_value && is_scalar_type(type) && !is_array)
            text_format(copy, "layout(constant_id = %u) ", (*constant_id)--);
        text_format(copy, "%s ", has_value ? "const" : "uniform");
        for (const char *at = type; name != names && at < names; at = next_token(at))
            text_format(copy, "%.*s ", (int)MAX(word_length(at), 1), at);
        const char *from = name == names ? type : name;
        text_format(copy, "%.*s;", (int)(end - from), from);
        if (*end != ',')
            return *end ? end + 1 : end;
    }
}

// Every line stays where it was.
const char *glsl_keep_uniform_initializers(Arena *arena, const char *text) {
    Text copy = {0};
    const char *copied = text;
    unsigned constant_id = FIRST_CONSTANT_ID;
    for (const char *at = glsl_skip_blanks(text); *at;) {
        bool is_uniform = false;
        const char *type = skip_qualifiers(at, &is_uniform);
        if (!is_uniform || *find_outside_brackets(type, "={;#") != '=') {
            at = type == at ? next_token(at) : type;
            continue;
        }
        text_append(&copy, copied, (size_t)(at - copied));
        for (; at < type; at++)
            text_append(&copy, at, *at == '\n');
        copied = write_declarations(&copy, type, &constant_id);
        at = glsl_skip_blanks(copied);
    }
    const char *changed = copied == text ? NULL : arena_format(arena, "%s%s", text_string(&copy), copied);
    text_release(&copy);
    return changed;
}
