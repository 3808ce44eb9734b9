#include "host/debug/watch.h"

#include <string.h>
#include <sys/stat.h>

#include "base/bits.h"

static uint64_t stamp_of(const char *path, uint64_t if_missing) {
    struct stat status;
    if (stat(path, &status))
        return if_missing;
    uint64_t time = hash_mix((uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec << 32);
    return hash_mix(hash_mix(time, (uint64_t)status.st_size), status.st_ino);
}

void watch_add(Watch *watch, const char *path) {
    LIST_EACH (file, watch->files) {
        if (strcmp(file->path, path) == 0)
            return;
    }
    LIST_PUSH(&watch->arena, watch->files,
              (WatchedFile){arena_string(&watch->arena, path), stamp_of(path, 0)});
}

bool watch_has_changed(Watch *watch) {
    bool has_changed = false;
    LIST_EACH (file, watch->files) {
        uint64_t stamp = stamp_of(file->path, file->stamp);
        has_changed |= stamp != file->stamp;
        file->stamp = stamp;
    }
    return has_changed;
}
