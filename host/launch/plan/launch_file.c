#include "host/launch/plan/launch_file.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/ini.h"
#include "base/text_file.h"
#include "host/launch/data/scalar.h"
#include "host/launch/plan/plan.h"

enum { MAX_FILE_BYTES = 16 << 20, MAX_LAUNCHES = 10000, MAX_LAUNCH_KEYS = 4096, MAX_KEYS = 1000000 };

// Splits "arg n" into "arg", in lower case, and "n".
static const char *first_word(const char *text, const char **rest, Arena *arena) {
    size_t length = strcspn(text, " \t");
    char *word = arena_format(arena, "%.*s", (int)length, text);
    for (char *letter = word; *letter; letter++)
        *letter = (char)(*letter == '_' ? '-' : tolower((unsigned char)*letter));
    *rest = text + length + strspn(text + length, " \t");
    return word;
}

static OptionValue value_of(const IniEntry *entry, const char *path, Arena *arena) {
    const char *subject = NULL, *text = entry->value;
    const char *name = first_word(entry->key ? entry->key : "", &subject, arena);
    return (OptionValue){*subject ? arena_format(arena, "%s=%s", subject, text) : text, name, path,
                         entry->line};
}

static bool check_format(const IniEntries *entries, const char *path, Arena *arena, Error *error) {
    for (uint32_t i = 0; i < entries->count && entries->items[i].key; i++) {
        OptionValue value = value_of(&entries->items[i], path, arena);
        uint64_t format = 0;
        if (strcmp(value.option_name, "format") != 0)
            continue;
        if (scalar_parse_count(value.text, &format) && format == PLAN_FILE_FORMAT)
            return true;
        error_set(error, "this simt reads launch files of format %d, not '%s'", PLAN_FILE_FORMAT, value.text);
        return option_blame(&value, error);
    }
    return error_set(error, "%s: a launch file starts with the line 'format = %d'", path, PLAN_FILE_FORMAT);
}

static bool begin_section(const IniEntry *entry, Arena *arena, LaunchFile *file, Error *error) {
    const char *name = NULL;
    if (strcmp(first_word(entry->section, &name, arena), "launch") != 0)
        return error_set(error, "unknown section [%s]; write [launch] or [launch NAME]", entry->section);
    if (file->sections.count == MAX_LAUNCHES)
        return error_set_as(error, ERROR_LIMIT, "a file may have at most %d launches", MAX_LAUNCHES);
    LIST_PUSH(arena, file->sections, (LaunchSection){.name = *name ? name : NULL, .line = entry->line});
    return true;
}

static bool read_entry(const IniEntry *entry, const char *path, Arena *arena, LaunchFile *file,
                       Error *error) {
    OptionValue value = value_of(entry, path, arena);
    if (!entry->key)
        return begin_section(entry, arena, file, error) || option_blame(&value, error);
    if (!file->sections.count && strcmp(value.option_name, "format") == 0)
        return true;
    OptionTable table =
        launch_option_table(file->sections.count ? &LIST_LAST(file->sections).options : &file->shared);
    return option_set(&table, 1, value, arena, error);
}

// Every launch gets a copy of the keys before the first heading, so they count again for each.
static bool check_size(const IniEntries *entries, const char *path, Error *error) {
    uint32_t shared = 0, own = 0, total = 0;
    LIST_EACH (entry, *entries) {
        shared += !*entry->section;
        own = entry->key && *entry->section ? own + 1 : 0;
        total += entry->key ? 1 : shared;
        if (shared + own > MAX_LAUNCH_KEYS || total > MAX_KEYS)
            return error_set_as(
                error, ERROR_LIMIT,
                "%s:%u: a launch may have at most %d keys, and all together %d; those before the "
                "first heading count for each",
                path, entry->line, MAX_LAUNCH_KEYS, MAX_KEYS);
    }
    return true;
}

bool launch_file_read(const char *path, Arena *arena, LaunchFile *file, Error *error) {
    Text text = {0};
    IniEntries entries = {0};
    bool is_read = text_file_read(path, MAX_FILE_BYTES, &text, error) &&
                   ini_read(text_string(&text), path, arena, &entries, error) &&
                   check_format(&entries, path, arena, error) && check_size(&entries, path, error);
    text_release(&text);
    for (uint32_t i = 0; is_read && i < entries.count; i++)
        is_read = read_entry(&entries.items[i], path, arena, file, error);
    return is_read;
}
