// Notices when files are saved, by their times and sizes: that also works for editors that replace the file.
#pragma once

#include <stdbool.h>

#include "base/list.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} WatchedFile;

// A zeroed Watch watches nothing. Release its arena.
typedef struct {
    Arena arena;
    LIST(WatchedFile) files;
} Watch;

// Does nothing for a file that is watched already.
void watch_add(Watch *watch, const char *path);
// Since the last call. A file that is missing for the moment has not changed yet.
bool watch_has_changed(Watch *watch);
