#include "host/launch/plan/capture_index.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text_file.h"

#define INDEX_FORMAT "%s/launches.txt"

enum { MAX_INDEX_BYTES = 1 << 30 };

bool capture_index_create(const char *folder, Error *error) {
    Arena arena = {0};
    bool is_made =
        folder_make(folder, error) && file_write(arena_format(&arena, INDEX_FORMAT, folder), "", 0, error);
    arena_release(&arena);
    return is_made;
}

bool capture_index_add(const char *folder, CapturedLaunch launch, Error *error) {
    Arena arena = {0};
    const char *path = arena_format(&arena, INDEX_FORMAT, folder);
    FILE *file = fopen(path, "ae");
    if (file)
        (void)fprintf(file, "%" PRIu64 " %" PRIu64 "/%s\n", launch.number, launch.number,
                      path_base_name(launch.path));
    bool is_added =
        (file && fclose(file) == 0) || error_set_as(error, ERROR_SYSTEM, "cannot write %s: %m", path);
    arena_release(&arena);
    return is_added;
}

static int by_number(const void *first, const void *second) {
    uint64_t a = ((const CapturedLaunch *)first)->number, b = ((const CapturedLaunch *)second)->number;
    return (a > b) - (a < b);
}

bool capture_index_read(const char *folder, Arena *arena, CapturedLaunches *launches, Error *error) {
    Text text = {0};
    bool is_read = text_file_read(arena_format(arena, INDEX_FORMAT, folder), MAX_INDEX_BYTES, &text, error);
    for (char *rest = text.bytes, *line, *name; is_read && (line = strsep(&rest, "\n"));) {
        uint64_t number = strtoull(line, &name, 10);
        if (*name == ' ')
            LIST_PUSH(arena, *launches,
                      (CapturedLaunch){number, arena_format(arena, "%s/%s", folder, name + 1)});
    }
    text_release(&text);
    if (launches->count)
        qsort(launches->items, launches->count, sizeof *launches->items, by_number);
    return is_read;
}
