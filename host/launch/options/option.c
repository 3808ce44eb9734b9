#include "host/launch/options/option.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "base/path.h"
#include "base/prefix.h"
#include "host/launch/data/scalar.h"

enum { HELP_COLUMN = 26, MAX_QUOTED_BYTES = 60 };

// An option of one table, with the field that it fills.
typedef struct {
    const Option *option;
    void *field;
} Found;

static Found find(const OptionTable *tables, size_t table_count, const char *name) {
    for (const OptionTable *table = tables; table < tables + table_count; table++) {
        for (const Option *option = table->options; option < table->options + table->count; option++) {
            if (strcmp(option->name, name) == 0)
                return (Found){option, (char *)table->values + option->offset};
        }
    }
    return (Found){0};
}

// The letters that two names share at their starts and their ends: all but a slip of the finger.
static size_t likeness(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), shorter = MIN(a_length, b_length), start = 0, end = 0;
    while (start < shorter && a[start] == b[start])
        start++;
    while (start + end < shorter && a[a_length - 1 - end] == b[b_length - 1 - end])
        end++;
    return start + end;
}

static bool refuse_name(const OptionTable *tables, size_t table_count, const OptionValue *value,
                        Error *error) {
    const char *name = value->option_name, *nearest = NULL, *dashes = value->file ? "" : "--";
    size_t best = strlen(name) / 2;
    for (const OptionTable *table = tables; table < tables + table_count; table++) {
        for (const Option *option = table->options; option < table->options + table->count; option++) {
            if (likeness(name, option->name) > best) {
                best = likeness(name, option->name);
                nearest = option->name;
            }
        }
    }
    error_set(error, "unknown %s '%s%s'", value->file ? "key" : "option", dashes, name);
    if (nearest)
        error_reword(error, "%s; did you mean '%s%s'?", error->message, dashes, nearest);
    return value->file ? option_blame(value, error) : false;
}

static bool parse_flag(const char *text, bool *flag, Error *error) {
    *flag = strcasecmp(text, "yes") == 0 || strcasecmp(text, "true") == 0;
    return *flag || strcasecmp(text, "no") == 0 || strcasecmp(text, "false") == 0 ||
           error_set(error, "expected yes or no, not '%s'", text);
}

static bool parse_number(const Option *option, const char *text, uint64_t *number, Error *error) {
    if (scalar_parse_count(text, number) && *number >= option->least && *number <= option->most)
        return true;
    return error_set(error, "expected a whole number from %" PRIu64 " to %" PRIu64, option->least,
                     option->most);
}

bool option_set(const OptionTable *tables, size_t table_count, OptionValue value, Arena *arena,
                Error *error) {
    Found found = find(tables, table_count, value.option_name);
    if (!found.option)
        return refuse_name(tables, table_count, &value, error);
    switch (found.option->kind) {
    case OPTION_FLAG: return parse_flag(value.text, found.field, error) || option_blame(&value, error);
    case OPTION_NUMBER:
        return parse_number(found.option, value.text, found.field, error) || option_blame(&value, error);
    case OPTION_LIST: LIST_PUSH(arena, *(OptionList *)found.field, value); break;
    case OPTION_TEXT: {
        OptionValue *field = found.field;
        if (field->text && value.file) {
            error_set(error, "'%s' was already given on line %u", value.option_name, field->line);
            return option_blame(&value, error);
        }
        *field = value;
        break;
    }
    }
    return true;
}

// Takes one option, with its value, from the front of the words.
static bool take_option(const OptionTable *tables, size_t table_count, char *const **words, Arena *arena,
                        Error *error) {
    const char *word = *(*words)++;
    if (strcmp(word, "-h") == 0)
        word = "--help";
    if (word[1] == 'D')
        word = word[2] ? arena_format(arena, "--define=%s", word + 2) : "--define";
    if (word[1] == 'I')
        word = word[2] ? arena_format(arena, "--include=%s", word + 2) : "--include";
    if (word[1] != '-')
        return error_set(error, "unknown option '%s'; options start with two dashes", word);
    const char *equals = strchr(word, '=');
    OptionValue value = {.option_name = arena_format(arena, "%.*s", (int)strcspn(word + 2, "="), word + 2)};
    const Option *option = find(tables, table_count, value.option_name).option;
    if (equals)
        value.text = equals + 1;
    else if (!option || option->kind == OPTION_FLAG)
        value.text = "yes";
    else if (**words && !(starts_with(**words, "--") && find(tables, table_count, **words + 2).option))
        value.text = *(*words)++;
    else
        return error_set(error, "--%s needs a value: %s", option->name, option->value_name);
    return option_set(tables, table_count, value, arena, error);
}

bool option_parse(const OptionTable *tables, size_t table_count, char *const *argv, Arena *arena,
                  OptionRest *rest, Error *error) {
    *rest = (OptionRest){0};
    while (*argv && !rest->program) {
        if (strcmp(*argv, "--") == 0)
            rest->program = argv + 1;
        else if ((*argv)[0] != '-' || !(*argv)[1])
            LIST_PUSH(arena, rest->operands, (OptionValue){.text = *argv++});
        else if (!take_option(tables, table_count, &argv, arena, error))
            return false;
    }
    return true;
}

static void overlay_field(OptionKind kind, void *field, const void *given, Arena *arena) {
    switch (kind) {
    case OPTION_FLAG: *(bool *)field |= *(const bool *)given; break;
    case OPTION_NUMBER:
        if (*(const uint64_t *)given)
            *(uint64_t *)field = *(const uint64_t *)given;
        break;
    case OPTION_TEXT:
        if (((const OptionValue *)given)->text)
            *(OptionValue *)field = *(const OptionValue *)given;
        break;
    case OPTION_LIST:
        LIST_EACH (value, *(const OptionList *)given)
            LIST_PUSH(arena, *(OptionList *)field, *value);
        break;
    }
}

void option_overlay(OptionTable table, const void *from, Arena *arena) {
    for (const Option *option = table.options; option < table.options + table.count; option++)
        overlay_field(option->kind, (char *)table.values + option->offset,
                      (const char *)from + option->offset, arena);
}

static void format_option_help(Text *text, const Option *option) {
    if (option->heading)
        text_format(text, "\n%s\n", option->heading);
    size_t start = text->length;
    text_format(text, "  --%s %s", option->name, option->value_name ? option->value_name : "");
    int width = (int)(text->length - start);
    if (width >= HELP_COLUMN) {
        text_format(text, "\n");
        width = 0;
    }
    for (const char *line = option->help; *line; width = 0) {
        int length = (int)strcspn(line, "\n");
        text_format(text, "%*s%.*s\n", HELP_COLUMN - width, "", length, line);
        line += length + (line[length] != '\0');
    }
}

void option_format_help(Text *text, const OptionTable *tables, size_t table_count) {
    for (const OptionTable *table = tables; table < tables + table_count; table++) {
        for (size_t i = 0; i < table->count; i++)
            format_option_help(text, &table->options[i]);
    }
}

bool option_blame(const OptionValue *value, Error *error) {
    if (value->file)
        return error_reword(error, "%s:%u: %s", value->file, value->line, error->message);
    if (!value->option_name)
        return false;
    return error_reword(error, "--%s %.*s%s: %s", value->option_name, MAX_QUOTED_BYTES, value->text,
                        strlen(value->text) > MAX_QUOTED_BYTES ? "..." : "", error->message);
}

const char *option_path(const OptionValue *value, const char *path, Arena *arena) {
    return value->file ? path_beside(arena, value->file, path) : path;
}

const char *option_trim(const char *text, size_t length, Arena *arena) {
    while (length && strchr(" \t", text[length - 1]))
        length--;
    size_t indent = MIN(strspn(text, " \t"), length);
    return arena_format(arena, "%.*s", (int)(length - indent), text + indent);
}

OptionWords option_split(const char *text, const char *separators, Arena *arena) {
    OptionWords words = {0};
    for (;;) {
        size_t length = strcspn(text, separators);
        LIST_PUSH(arena, words, option_trim(text, length, arena));
        if (!text[length])
            return words;
        text += length + 1;
    }
}

bool option_split_numbers(const char *text, OptionWords *numbers, Arena *arena, Error *error) {
    *numbers = option_split(text, ",", arena);
    for (const char *next = text; (next = strstr(next, ",0")); next++) {
        if (isdigit((unsigned char)next[2]))
            return error_set(error, "a comma parts two numbers; write 1,024 as 1024, and 0,05 as 0.05");
    }
    return true;
}

bool option_split_assignment(const char *text, const char **name, const char **value, Arena *arena) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return false;
    *name = option_trim(text, (size_t)(equals - text), arena);
    *value = option_trim(equals + 1, strlen(equals + 1), arena);
    return true;
}
