// No INI library reads this format. inih comes closest, but its line length (200 bytes) and comment marks are
// fixed when it is compiled, or else are global variables, which an OpenCL platform shares with its host.
#include "base/ini.h"

#include <string.h>

#include "base/prefix.h"
#include "base/text.h"

// Not isspace, which depends on the host program's locale.
static const char spaces[] = " \t\r\v\f";

typedef struct {
    const char *next;
    Arena *arena;
    IniEntries *entries;
    const char *section;
    uint32_t line_number; // where the line in hand begins
    uint32_t lines_read;
} Reader;

static char *trimmed(Arena *arena, const char *start, const char *end) {
    while (start < end && strchr(spaces, *start))
        start++;
    while (start < end && strchr(spaces, end[-1]))
        end--;
    return arena_format(arena, "%.*s", (int)(end - start), start);
}

static bool is_comment_mark(char character) {
    return character == '#' || character == ';';
}

// Appends one line with its continuations, without the spaces around each. False if it is too long.
static bool join_line(Reader *reader, Text *line) {
    for (;;) {
        const char *start = reader->next + strspn(reader->next, " \t");
        size_t length = strcspn(start, "\n");
        reader->next = start + length + (start[length] != '\0');
        reader->lines_read++;
        while (length && strchr(" \t\r", start[length - 1]))
            length--;
        if (line->length + length >= INI_MAX_LINE_BYTES)
            return false;
        text_append(line, start, length);
        if (!length || start[length - 1] != '\\' || is_comment_mark(line->bytes[0]))
            return true;
        line->bytes[line->length - 1] = ' ';
    }
}

// Where the line's comment begins, or else its end.
static const char *comment_of(const char *line) {
    const char *next = line;
    while (*next && !(is_comment_mark(*next) && (next == line || strchr(spaces, next[-1]))))
        next++;
    return next;
}

static const char *unquoted(char *text) {
    size_t length = strlen(text);
    if (text[0] != '"' || strchr(text + 1, '"') != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

// False if the line is neither empty, a heading nor a key with its value.
static bool add_entry(Reader *reader, const char *line) {
    line += strspn(line, spaces);
    const char *end = comment_of(line);
    if (end == line)
        return true;
    bool is_heading = line[0] == '[';
    const char *mark = line + strcspn(line, is_heading ? "]" : "=:");
    if (mark >= end)
        return false;
    IniEntry entry = {.value = "", .line = reader->line_number};
    if (is_heading) {
        reader->section = trimmed(reader->arena, line + 1, mark);
    } else {
        entry.key = trimmed(reader->arena, line, mark);
        entry.value = unquoted(trimmed(reader->arena, mark + 1, end));
    }
    entry.section = reader->section;
    LIST_PUSH(reader->arena, *reader->entries, entry);
    return true;
}

static const char *with_plain_spaces(Arena *arena, const char *text) {
    static const char no_break_space[] = "\xc2\xa0";
    char *plain = arena_alloc(arena, strlen(text) + 1, 1);
    for (char *next = plain; *text; next++) {
        bool is_no_break = starts_with(text, no_break_space);
        *next = (char)(is_no_break ? ' ' : *text);
        text += is_no_break ? strlen(no_break_space) : 1;
    }
    return plain;
}

static bool read_line(Reader *reader, const char *name, Error *error) {
    Text line = {0};
    reader->line_number = reader->lines_read + 1;
    bool is_read = true;
    if (!join_line(reader, &line))
        is_read = error_set_as(error, ERROR_LIMIT, "%s:%u: the line is longer than the limit of %d bytes",
                               name, reader->line_number, INI_MAX_LINE_BYTES - 1);
    else if (!add_entry(reader, text_string(&line)))
        is_read = error_set(error, "%s:%u: expected 'key = value' or '[section]'", name, reader->line_number);
    text_release(&line);
    return is_read;
}

bool ini_read(const char *text, const char *name, Arena *arena, IniEntries *entries, Error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(text, byte_order_mark))
        text += strlen(byte_order_mark);
    Reader reader = {
        .next = with_plain_spaces(arena, text), .arena = arena, .entries = entries, .section = ""};
    while (*reader.next) {
        if (!read_line(&reader, name, error))
            return false;
    }
    return true;
}
