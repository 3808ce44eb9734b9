// Measurements as a file, so that a profile can be fitted away from the device, and again after a change.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/ini.h"
#include "base/text_file.h"
#include "bench/calibrate/measurements.h"

#define TIMES_FORMAT "1"
enum { MAX_FILE_BYTES = 1 << 20 };

static const char *launch_of(Arena *arena, const Probe *probe) {
    return arena_format(arena, " us for %s %u %u %u %u %u %u %u", probe->kernel, probe->groups,
                        probe->group_size, probe->rounds, probe->a, probe->b, probe->data_kib,
                        probe->local_kib);
}

bool measurements_write(const Measurements *measurements, const char *path, Error *error) {
    Arena arena = {0};
    Text text = {0};
    text_format(&text, "# Measured by simt-calibrate.\nformat = " TIMES_FORMAT "\ndevice = %s\ndriver = %s\n",
                measurements->device, measurements->driver);
#define X(name, key) text_format(&text, #name " = %u\n", measurements->name);
    DEVICE_FACTS(X)
#undef X
    text_format(&text, "\n[times]\n");
    for (size_t i = 0; i < probe_count; i++) {
        if (measurements->times_us[i] > 0)
            text_format(&text, "%s = %.3f%s\n", probes[i].name, measurements->times_us[i],
                        launch_of(&arena, &probes[i]));
    }
    bool is_written = file_write(path, text.bytes, text.length, error);
    text_release(&text);
    arena_release(&arena);
    return is_written;
}

static bool read_fact(const IniEntry *entry, uint32_t *fact, Error *error) {
    char *end;
    unsigned long value = strtoul(entry->value, &end, 10);
    *fact = (uint32_t)value;
    return (!*end && value && value == *fact) ||
           error_set(error, "%s must be a positive whole number", entry->key);
}

static bool read_header(Measurements *measurements, const IniEntry *entry, Error *error) {
#define X(name, opencl_key)             \
    if (!strcasecmp(entry->key, #name)) \
        return read_fact(entry, &measurements->name, error);
    DEVICE_FACTS(X)
#undef X
    if (!strcasecmp(entry->key, "device"))
        device_set_name(measurements->device, entry->value);
    else if (!strcasecmp(entry->key, "driver"))
        device_set_name(measurements->driver, entry->value);
    else if (strcasecmp(entry->key, "format") != 0 || strcmp(entry->value, TIMES_FORMAT) != 0)
        return error_set(error, "'%s = %s' is no part of a times file of format " TIMES_FORMAT, entry->key,
                         entry->value);
    return true;
}

// The time of a probe that has since been dropped or changed is of no use, and is passed over.
static bool read_time(Measurements *measurements, const IniEntry *entry, Arena *arena, Error *error) {
    char *launch;
    double time_us = strtod(entry->value, &launch);
    if (!isfinite(time_us) || time_us <= 0)
        return error_set(error, "%s must begin with a time", entry->key);
    for (size_t i = 0; i < probe_count; i++) {
        if (!strcasecmp(entry->key, probes[i].name) && !strcasecmp(launch, launch_of(arena, &probes[i])))
            measurements->times_us[i] = time_us;
    }
    return true;
}

static bool read_entries(Measurements *measurements, IniEntries entries, const char *path, Arena *arena,
                         Error *error) {
    LIST_EACH (entry, entries) {
        if (entry->key && !(*entry->section ? read_time(measurements, entry, arena, error)
                                            : read_header(measurements, entry, error)))
            return error_reword(error, "%s:%u: %s", path, entry->line, error->message);
    }
#define X(name, key)         \
    if (!measurements->name) \
        return error_set(error, "%s: " #name " is missing", path);
    DEVICE_FACTS(X)
#undef X
    return true;
}

bool measurements_read(Measurements *measurements, const char *path, Error *error) {
    Arena arena = {0};
    Text text = {0};
    IniEntries entries = {0};
    bool is_read = text_file_read(path, MAX_FILE_BYTES, &text, error) &&
                   ini_read(text_string(&text), path, &arena, &entries, error) &&
                   read_entries(measurements, entries, path, &arena, error);
    text_release(&text);
    arena_release(&arena);
    return is_read;
}
