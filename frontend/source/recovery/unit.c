// The preprocessor keeps lines but not columns. They are recovered by aligning each line's tokens with those
// that the file has on that line, as diff aligns lines: by a longest common subsequence. What is left over
// came from a macro, and gets the column of the first token that was passed over, which is the macro's name.
#include "frontend/source/recovery/unit.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "frontend/source/recovery/shift_counts.h"
#include "frontend/source/source.h"

enum { MAX_ALIGNMENT_CELLS = 1 << 22 };

typedef struct {
    Unit *unit;
    const char *main_path, *main_text;
    StringList unopened; // the dependencies that no line marker names
    UnitFile *file;      // NULL within a system header
    uint32_t line;
    Text preamble, loop_pragma; // for the next token
} Reader;

// Reading

static char *unquote(Arena *arena, const char *quote) {
    char *path = arena_alloc(arena, strcspn(quote, "\n") + 1, 1), *next = path;
    for (const char *at = quote + 1; *at && *at != '"' && *at != '\n'; at++) {
        if (*at != '\\' || !at[1]) {
            *next++ = *at;
        } else if (strspn(++at, "01234567") >= 3) {
            *next++ = (char)((at[0] - '0') * 64 + (at[1] - '0') * 8 + (at[2] - '0'));
            at += 2;
        } else {
            *next++ = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
    }
    return path;
}

static const char *without_dots(const char *path) {
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

static bool is_marker(const char *line) {
    return starts_with(line, "# ") && isdigit((unsigned char)line[2]) &&
           line[2 + strspn(line + 2, "0123456789 ")] == '"';
}

static StringList find_unopened(Arena *arena, const char *text, const StringList *dependencies) {
    bool *is_opened = ARENA_NEW(arena, bool, dependencies->count);
    for (const char *at = text; (at = strstr(at, "\n# 1 \"")); at++) {
        const char *path = without_dots(unquote(arena, strchr(at, '"')));
        for (uint32_t i = 0; i < dependencies->count; i++)
            is_opened[i] |= strcmp(without_dots(dependencies->items[i]), path) == 0;
    }
    StringList unopened = {0};
    for (uint32_t i = 0; i < dependencies->count; i++) {
        if (!is_opened[i])
            LIST_PUSH(arena, unopened, without_dots(dependencies->items[i]));
    }
    return unopened;
}

static UnitFile *open_file(Reader *reader, const char *quoted_path) {
    Arena *arena = reader->unit->arena;
    LIST_EACH (file, reader->unit->files) {
        if (strcmp((*file)->quoted_path, quoted_path) == 0)
            return *file;
    }
    UnitFile *file = ARENA_NEW(arena, UnitFile, 1);
    *file = (UnitFile){
        .quoted_path = quoted_path, .path = unquote(arena, quoted_path), .text = reader->main_text};
    if (strcmp(without_dots(file->path), without_dots(reader->main_path)) != 0) {
        Text text = {0};
        Error ignored;
        bool is_read = text_file_read(file->path, SOURCE_MAX_BYTES, &text, &ignored);
        file->text = is_read ? arena_string(arena, text_string(&text)) : "";
        text_release(&text);
    }
    tokens_scan(arena, file->text, &file->written);
    LIST_PUSH(arena, reader->unit->files, file);
    return file;
}

static void note_missing_before(const Reader *reader) {
    if (reader->file && reader->unit->missing_headers.count && !reader->file->first_line_after_missing)
        reader->file->first_line_after_missing = reader->line;
}

// `# LINE "FILE" FLAGS`, where flag 3 means a system header. The flags that nest includes are left behind.
static void read_marker(Reader *reader, const char *marker) {
    const char *quote = strchr(marker, '"'), *flags = quote + token_length(quote);
    int path_length = (int)(flags - quote);
    reader->line = (uint32_t)strtoul(marker + 1, NULL, 10);
    reader->file = NULL;
    if (memchr(flags, '3', strcspn(flags, "\n")))
        text_format(&reader->preamble, "# %u %.*s 3\n", reader->line, path_length, quote);
    else
        reader->file = open_file(reader, arena_format(reader->unit->arena, "%.*s", path_length, quote));
    note_missing_before(reader);
}

static void read_include(Reader *reader, const char *directive) {
    Unit *unit = reader->unit;
    const char *start = directive + strcspn(directive, "<\"\n");
    if (*start != '<' && *start != '"')
        return;
    const char *name =
        arena_format(unit->arena, "%.*s", (int)strcspn(start + 1, *start == '<' ? ">\n" : "\"\n"), start + 1);
    if (strings_contain(&reader->unopened, without_dots(name)))
        strings_add_once(unit->arena, &unit->missing_headers, name);
    note_missing_before(reader);
}

static UnitMacro *find_macro(const Unit *unit, const char *name, size_t length) {
    for (uint32_t i = unit->macros.count; i-- > 0;) {
        UnitMacro *macro = &unit->macros.items[i];
        if (*macro->name == *name && strncmp(macro->name, name, length) == 0 && !macro->name[length])
            return macro;
    }
    return NULL;
}

// The macros that a line names, those that they name, and so on.
static void define_macros_of(const Unit *unit, const char *line, StringList *names, Text *text) {
    for (const char *at = line; *(at += strspn(at, " \t")) && *at != '\n'; at += token_length(at)) {
        const UnitMacro *macro = find_macro(unit, at, token_length(at));
        if (!macro || !macro->directive || strings_contain(names, macro->name))
            continue;
        LIST_PUSH(unit->arena, *names, macro->name);
        text_format(text, "%s\n", macro->directive);
        define_macros_of(unit, macro->directive + strlen("#define"), names, text);
    }
}

// The preprocessor leaves the macros in a pragma, as in `#pragma unroll N`, so they are defined again for it.
static void keep_pragma(const Reader *reader, const char *line, size_t length, Text *kept) {
    StringList names = {0};
    const char *kind = line + strlen("#pragma ");
    define_macros_of(reader->unit, kind + strcspn(kind, " (\n"), &names, kept);
    if (names.count)
        text_format(kept, "#line %u\n", reader->line);
    text_append(kept, line, length);
    LIST_EACH (name, names)
        text_format(kept, "\n#undef %s", *name);
    if (names.count)
        text_format(kept, "\n#line %u", reader->line + 1);
}

// Macros have done their work and headers are in place, so only pragmas go back to the compiler,
// except one that would hide the shifts that must be edited.
static void read_directive(Reader *reader, const char *line, size_t length) {
    static const char *const loop_pragmas[] = {"#pragma unroll", "#pragma nounroll", "#pragma clang loop"};
    Unit *unit = reader->unit;
    Text *kept = &reader->preamble;
    for (size_t i = 0; i < COUNT_OF(loop_pragmas); i++)
        kept = reader->file && starts_with(line, loop_pragmas[i]) ? &reader->loop_pragma : kept;
    if (starts_with(line, "#define ")) {
        const char *name = line + strlen("#define ");
        name = arena_format(unit->arena, "%.*s", (int)strcspn(name, " (\n"), name);
        LIST_PUSH(unit->arena, unit->macros,
                  (UnitMacro){name, arena_format(unit->arena, "%.*s", (int)length, line), reader->file,
                              reader->line});
    } else if (starts_with(line, "#undef ")) {
        UnitMacro *macro = find_macro(unit, line + strlen("#undef "), length - strlen("#undef "));
        if (macro)
            macro->directive = NULL;
    } else if (starts_with(line, "#include")) {
        read_include(reader, line);
    } else if (starts_with(line, "#pragma") && !shift_counts_are_named(line, length)) {
        keep_pragma(reader, line, length, kept);
    }
    text_append(kept, "\n", !reader->file || starts_with(line, "#pragma"));
}

static const char *take_text(Arena *arena, Text *text) {
    const char *taken = text->length ? arena_string(arena, text_string(text)) : NULL;
    text_release(text);
    *text = (Text){0};
    return taken;
}

static void add_token(Reader *reader, const char *text, size_t length, size_t column) {
    Arena *arena = reader->unit->arena;
    LIST_PUSH(arena, reader->unit->tokens,
              (Token){.text = memcpy(arena_alloc(arena, length + 1, 1), text, length),
                      .file = reader->file ? reader->file->quoted_path : "\"\"",
                      .line = reader->line,
                      .column = (uint32_t)column,
                      .preamble = take_text(arena, &reader->preamble),
                      .loop_pragma = take_text(arena, &reader->loop_pragma)});
    for (size_t i = 0; i < length; i++)
        reader->line += text[i] == '\n';
}

// Returns the line's end, which a raw string may carry past the first newline.
static const char *read_line(Reader *reader, const char *line) {
    const char *at = line + strspn(line, " \t");
    size_t length = strcspn(at, "\n");
    if (is_marker(at)) {
        read_marker(reader, at);
        return at + length;
    }
    if (*at == '#') {
        read_directive(reader, at, length);
        at += length;
    } else if (!reader->file) {
        at += length;
        text_format(&reader->preamble, "%.*s\n", (int)(at - line), line);
    }
    for (; *at && *at != '\n'; at += strspn(at, " \t")) {
        length = token_length(at);
        add_token(reader, at, length, (size_t)(at - line) + 1);
        at += length;
    }
    reader->line++;
    return at;
}

// Columns

static void align_line(Token *tokens, size_t count, const Token *written, size_t written_count) {
    size_t width = written_count + 1;
    if (!written_count || (count + 1) * width > MAX_ALIGNMENT_CELLS)
        return;
    // The length of the longest common subsequence of what follows each pair of positions.
    uint16_t *common = alloc_zeroed((count + 1) * width, sizeof *common);
    for (size_t i = count; i-- > 0;) {
        for (size_t j = written_count; j-- > 0;) {
            uint16_t *cell = &common[i * width + j];
            *cell = token_is(&tokens[i], written[j].text) ? cell[width + 1] + 1 : MAX(cell[width], cell[1]);
        }
    }
    for (size_t i = 0, j = 0, macro = 0; i < count;) {
        const uint16_t *cell = &common[i * width + j];
        if (j < written_count && token_is(&tokens[i], written[j].text)) {
            tokens[i].is_as_written = true;
            tokens[i++].column = written[j++].column;
            macro = j < written_count && token_is_word(&written[j]) ? j : macro;
        } else if (j < written_count && cell[1] > cell[width]) {
            j++;
        } else {
            tokens[i++].column = written[macro].column;
        }
    }
    free(common);
}

static uint32_t first_on_line(const TokenList *written, uint32_t line) {
    uint32_t low = 0;
    for (uint32_t high = written->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (written->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void restore_columns(const Unit *unit) {
    Token *end = unit->tokens.items + unit->tokens.count;
    for (Token *first = unit->tokens.items, *after = first; first < end; first = after) {
        while (after < end && after->file == first->file && after->line == first->line)
            after++;
        const TokenList *written = &unit_file_of(unit, first)->written;
        uint32_t start = first_on_line(written, first->line);
        if (written->count)
            align_line(first, (size_t)(after - first), written->items + start,
                       first_on_line(written, first->line + 1) - start);
    }
}

void unit_read(Unit *unit, const char *text, const StringList *dependencies, const char *main_path,
               const char *main_text) {
    Reader reader = {.unit = unit,
                     .main_path = main_path,
                     .main_text = main_text,
                     .unopened = find_unopened(unit->arena, text, dependencies)};
    for (const char *at = text; *at; at += *at == '\n')
        at = read_line(&reader, at);
    restore_columns(unit);
    reader.file = open_file(&reader, "\"\"");
    add_token(&reader, "", 0, 1);
}

const UnitFile *unit_file_of(const Unit *unit, const Token *token) {
    uint32_t i = 0;
    while (unit->files.items[i]->quoted_path != token->file)
        i++;
    return unit->files.items[i];
}

// Writing

static void write_preamble(const Token *token, const char *file, uint32_t line, Text *text) {
    if (token->preamble)
        text_format(text, "\n# %u %s\n%s", line, file, token->preamble);
    if (token->loop_pragma)
        text_format(text, "\n# %u %s\n%s", line, file, token->loop_pragma);
    text_format(text, "\n# %u %s%s\n", line, file, token->is_quiet ? " 3" : "");
}

// Whether a line marker with the file's name must come between the two.
static bool changes_file(const Token *last, const Token *token) {
    return !last || token->preamble || token->loop_pragma || token->is_quiet != last->is_quiet ||
           token->file != last->file || strchr(last->text, '\n');
}

void unit_write(const Unit *unit, Text *text) {
    const Token *last = NULL;
    LIST_EACH (token, unit->tokens) {
        size_t column = 1;
        if (changes_file(last, token)) {
            write_preamble(token, token->file, token->line, text);
        } else if (token->line == last->line + 1) {
            text_append(text, "\n", 1);
        } else {
            // Two tokens may touch only where they did in the file, or they could fuse into one.
            column = last->column + strlen(last->text);
            if (token->line != last->line ||
                token->column < column + !(last->is_as_written && token->is_as_written)) {
                text_format(text, "\n#line %u\n", token->line);
                column = 1;
            }
        }
        text_format(text, "%*s%s", (int)(token->column - column), "", token->text);
        last = token;
    }
}

void unit_write_numbered(const Unit *unit, Text *text) {
    for (uint32_t i = 0; i < unit->tokens.count; i++) {
        const Token *token = &unit->tokens.items[i];
        if (changes_file(i ? token - 1 : NULL, token))
            write_preamble(token, "\"" UNIT_NUMBERED_FILE "\"", i + 1, text);
        text_format(text, "%s\n", token->text);
    }
}
