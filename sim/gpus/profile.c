// Reads profiles, and changes to them. Headings in a profile only arrange it for the reader.
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/ini.h"
#include "base/path.h"
#include "base/text_file.h"
#include "sim/gpus/assign.h"

enum { MAX_PROFILE_BYTES = 1 << 20 };

typedef struct {
    Gpu gpu;
    uint32_t *lines; // by setting: where the profile gave it, or 0
    bool has_format, has_base, has_settings;
} Reader;

static const char *builtin_named(const char *name) {
    for (size_t i = 0; gpu_builtin_name(i); i++) {
        if (!strcasecmp(name, gpu_builtin_name(i)))
            return gpu_builtin_text(i);
    }
    return NULL;
}

static bool refuse_name(const char *name, const char *alternative, Error *error) {
    Text names = {0};
    for (size_t i = 0; gpu_builtin_name(i); i++)
        text_format(&names, "%s%s", i ? ", " : "", gpu_builtin_name(i));
    error_set(error, "'%s' is not a built-in GPU (%s)%s", name, text_string(&names), alternative);
    text_release(&names);
    return false;
}

static void forget_device(Gpu *gpu) {
    gpu->calibrated = false;
    gpu->device[0] = '\0';
}

static bool read_format(Reader *reader, const IniEntry *entry, Error *error) {
    char known[16];
    (void)snprintf(known, sizeof known, "%d", GPU_FORMAT);
    if (strcasecmp(entry->key, "format") != 0)
        return error_set(error, "a GPU profile begins with 'format = %s'", known);
    if (strcmp(entry->value, known) != 0)
        return error_set(error, "this version reads profiles of format %s, not '%s'", known, entry->value);
    reader->has_format = true;
    return true;
}

static bool read_base(Reader *reader, const char *name, Error *error) {
    if (reader->has_base || reader->has_settings)
        return error_set(error, "'base' may stand only once, before every setting");
    if (!builtin_named(name))
        return refuse_name(name, "", error);
    reader->has_base = true;
    bool is_read = gpu_parse(&reader->gpu, builtin_named(name), name, error);
    forget_device(&reader->gpu);
    return is_read;
}

static bool read_entry(Reader *reader, const IniEntry *entry, Error *error) {
    if (!reader->has_format)
        return read_format(reader, entry, error);
    if (!strcasecmp(entry->key, "base"))
        return read_base(reader, entry->value, error);
    size_t index;
    if (!gpu_find_setting(entry->key, &index, error))
        return false;
    if (reader->lines[index])
        return error_set(error, "%s was already set on line %u", gpu_setting_key(index),
                         reader->lines[index]);
    reader->lines[index] = entry->line;
    reader->has_settings = true;
    return gpu_assign(&reader->gpu, index, entry->value, error);
}

static bool read_entries(Reader *reader, IniEntries entries, const char *origin, Error *error) {
    LIST_EACH (entry, entries) {
        if (entry->key && !read_entry(reader, entry, error))
            return error_reword(error, "%s:%u: %s", origin, entry->line, error->message);
    }
    if (!reader->has_format)
        return error_set(error, "%s: the GPU profile is empty", origin);
    for (size_t i = 0; !reader->has_base && i < gpu_setting_count(); i++) {
        if (reader->lines[i] || gpu_is_label(i))
            continue;
        if (!gpu_setting_default(i) || !gpu_assign(&reader->gpu, i, gpu_setting_default(i), error))
            return error_set(error, "%s: %s is missing; set it, or take the rest from a GPU with 'base = %s'",
                             origin, gpu_setting_key(i), GPU_DEFAULT);
    }
    size_t name;
    if (gpu_find_setting("name", &name, error) && !(reader->lines[name] && *reader->gpu.name))
        (void)snprintf(reader->gpu.name, sizeof reader->gpu.name, "%s", path_base_name(origin));
    return true;
}

bool gpu_parse(Gpu *gpu, const char *text, const char *origin, Error *error) {
    Arena arena = {0};
    IniEntries entries = {0};
    Reader reader = {.lines = ARENA_NEW(&arena, uint32_t, gpu_setting_count())};
    bool is_read =
        ini_read(text, origin, &arena, &entries, error) && read_entries(&reader, entries, origin, error);
    if (is_read)
        *gpu = reader.gpu;
    arena_release(&arena);
    return is_read;
}

bool gpu_read_text(const char *name_or_path, Text *text, Error *error) {
    if (builtin_named(name_or_path)) {
        text_format(text, "%s", builtin_named(name_or_path));
        return true;
    }
    if (access(name_or_path, F_OK))
        return refuse_name(name_or_path, ", and there is no such profile file", error);
    return text_file_read(name_or_path, MAX_PROFILE_BYTES, text, error);
}

bool gpu_load(Gpu *gpu, const char *name_or_path, Error *error) {
    Text text = {0};
    bool is_read =
        gpu_read_text(name_or_path, &text, error) && gpu_parse(gpu, text_string(&text), name_or_path, error);
    text_release(&text);
    return is_read;
}

static const char *trimmed(Arena *arena, const char *start, const char *end) {
    while (start < end && strchr(" \t", *start))
        start++;
    while (start < end && strchr(" \t", end[-1]))
        end--;
    return arena_format(arena, "%.*s", (int)(end - start), start);
}

static bool differ_in(const Gpu *a, const Gpu *b, size_t index) {
    Text first = {0}, second = {0};
    gpu_format_setting(&first, a, index);
    gpu_format_setting(&second, b, index);
    bool differ = strcmp(text_string(&first), text_string(&second)) != 0;
    text_release(&first);
    text_release(&second);
    return differ;
}

bool gpu_set(Gpu *gpu, const char *assignment, Error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return error_set(error, "expected KEY=VALUE, such as warp_size=16, not '%s'", assignment);
    Arena arena = {0};
    Gpu changed = *gpu;
    size_t index;
    bool is_set = gpu_find_setting(trimmed(&arena, assignment, equals), &index, error) &&
                  gpu_assign(&changed, index, trimmed(&arena, equals + 1, strchr(equals, '\0')), error);
    arena_release(&arena);
    if (!is_set)
        return false;
    if (!gpu_is_label(index) && differ_in(gpu, &changed, index))
        forget_device(&changed);
    *gpu = changed;
    return true;
}
