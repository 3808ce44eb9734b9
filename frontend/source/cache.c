// An entry is named by the hash of its recipe. It holds a checksum and then fields, each after its length:
// the code, the log, the kernels left out, and a path with its state for each file that is watched.
#include "frontend/source/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "frontend/source/watch.h"

// Entries are spread over shelves, each with its share of the size, so making room reads one small folder.
enum { FORMAT_VERSION = 4, SHELF_COUNT = 16, MAX_ENTRY_BYTES = 2 * SOURCE_MAX_BYTES };
#define ENTRY_ENDING ".simt-cache"

typedef struct {
    const char *shelf, *path;
    uint64_t shelf_limit_bytes;
} Slot;

typedef struct {
    const char *bytes;
    size_t length;
} Field;

static void put_field(Text *text, const void *bytes, uint64_t length) {
    text_append(text, (const char *)&length, sizeof length);
    if (length)
        text_append(text, bytes, length);
}

static void put_string(Text *text, const char *string) {
    put_field(text, string, string ? strlen(string) + 1 : 0);
}

static bool take_field(Field *rest, Field *field) {
    uint64_t length = 0;
    if (rest->length < sizeof length)
        return false;
    memcpy(&length, rest->bytes, sizeof length);
    if (length > rest->length - sizeof length)
        return false;
    *field = (Field){rest->bytes + sizeof length, length};
    *rest = (Field){field->bytes + length, rest->length - sizeof length - length};
    return true;
}

// Keys

// An upgraded compiler has a new size or date, and another one lies elsewhere, perhaps behind the same link.
static void describe_tool(Text *key, const char *path) {
    struct stat status = {0};
    (void)stat(path, &status);
    int64_t identity[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    char *target = realpath(path, NULL);
    put_string(key, path);
    put_string(key, target);
    free(target);
    put_field(key, identity, sizeof identity);
}

static XXH128_hash_t key_of(const Recipe *recipe) {
    Text key = {0};
    put_string(&key, recipe->name);
    put_string(&key, getenv("LD_LIBRARY_PATH")); // most of a compiler is in its libraries
    LIST_EACH (file, recipe->files) {
        put_string(&key, file->name);
        put_field(&key, file->bytes, file->size_bytes);
    }
    LIST_EACH (step, recipe->steps) {
        if (!step->rewrite)
            describe_tool(&key, recipe->tool_paths[step->tool]);
        put_string(&key, step->input);
        LIST_EACH (argument, step->arguments)
            put_string(&key, argument->text);
    }
    XXH128_hash_t hash = XXH3_128bits_withSeed(key.bytes, key.length, FORMAT_VERSION);
    text_release(&key);
    return hash;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *cache_folder(Arena *arena) {
    const char *chosen = variable("SIMT_CACHE_DIR"), *caches = variable("XDG_CACHE_HOME"),
               *home = variable("HOME");
    if (chosen)
        return chosen;
    if (caches && caches[0] == '/')
        return arena_format(arena, "%s/simt", caches);
    return home ? arena_format(arena, "%s/.cache/simt", home) : NULL;
}

static bool read_limit(uint64_t *limit_bytes, Error *error) {
    const char *text = variable("SIMT_CACHE_MB");
    if (text && (text[strspn(text, "0123456789")] || strlen(text) > 9))
        return error_set(error, "SIMT_CACHE_MB must be a whole number of megabytes, not '%s'", text);
    *limit_bytes = (text ? strtoull(text, NULL, 10) : CACHE_DEFAULT_MB) << 20;
    return true;
}

static Slot slot_of(Recipe *recipe, const char *folder, uint64_t limit_bytes) {
    XXH128_hash_t key = key_of(recipe);
    const char *shelf = arena_format(&recipe->arena, "%s/%x", folder, (unsigned)(key.low64 % SHELF_COUNT));
    const char *path = arena_format(&recipe->arena, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_ENDING, shelf,
                                    key.high64, key.low64);
    return (Slot){shelf, path, limit_bytes / SHELF_COUNT};
}

// Reading

static bool files_are_unchanged(Field rest) {
    for (Field path, stored; take_field(&rest, &path) && take_field(&rest, &stored);) {
        WatchState state;
        if (!memchr(path.bytes, '\0', path.length) || stored.length != sizeof state)
            return false;
        memcpy(&state, stored.bytes, sizeof state);
        if (!watch_is_unchanged(path.bytes, &state))
            return false;
    }
    return rest.length == 0;
}

static bool is_intact(Field *rest) {
    Field stored;
    if (!take_field(rest, &stored))
        return false;
    XXH64_hash_t checksum = XXH3_64bits(rest->bytes, rest->length);
    return stored.length == sizeof checksum && memcmp(stored.bytes, &checksum, sizeof checksum) == 0;
}

static bool fetch(const Slot *slot, SourceOutput *output) {
    Text entry = {0};
    Error ignored;
    bool is_read = file_read(slot->path, MAX_ENTRY_BYTES, &entry, &ignored);
    Field rest = {entry.bytes, entry.length}, code, log, left_out;
    bool is_valid = is_read && is_intact(&rest) && take_field(&rest, &code) && take_field(&rest, &log) &&
                    take_field(&rest, &left_out) && files_are_unchanged(rest);
    if (is_valid) {
        text_append(&output->code, code.bytes, code.length);
        text_append(&output->log, log.bytes, log.length);
        text_append(&output->left_out, left_out.bytes, left_out.length);
        (void)utimensat(AT_FDCWD, slot->path, NULL, 0); // its date is when it was last used
    }
    text_release(&entry);
    return is_valid;
}

// Writing

typedef struct {
    const char *path;
    struct timespec used;
    uint64_t size_bytes;
} Stored;

static int compare_times(struct timespec a, struct timespec b) {
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static int latest_first(const void *a, const void *b) {
    return compare_times(((const Stored *)b)->used, ((const Stored *)a)->used);
}

// Removes the entries that have gone unused the longest, and no file that is not an entry.
static void trim_shelf(Arena *arena, const Slot *slot) {
    DIR *folder = opendir(slot->shelf);
    if (!folder)
        return;
    LIST(Stored) entries = {0};
    for (const struct dirent *found; (found = readdir(folder));) {
        const char *ending = strrchr(found->d_name, '.');
        const char *path = arena_format(arena, "%s/%s", slot->shelf, found->d_name);
        struct stat status;
        if (ending && strcmp(ending, ENTRY_ENDING) == 0 && stat(path, &status) == 0)
            LIST_PUSH(arena, entries, (Stored){path, status.st_mtim, (uint64_t)status.st_size});
    }
    closedir(folder);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    uint64_t total_bytes = 0;
    LIST_EACH (entry, entries) {
        total_bytes += entry->size_bytes;
        if (total_bytes > slot->shelf_limit_bytes)
            (void)unlink(entry->path);
    }
}

static Text entry_of(const SourceOutput *output, const WatchList *watches) {
    Text body = {0}, entry = {0};
    put_field(&body, output->code.bytes, output->code.length);
    put_field(&body, output->log.bytes, output->log.length);
    put_field(&body, output->left_out.bytes, output->left_out.length);
    LIST_EACH (watch, *watches) {
        put_string(&body, watch->path);
        put_field(&body, &watch->state, sizeof watch->state);
    }
    XXH64_hash_t checksum = XXH3_64bits(body.bytes, body.length);
    put_field(&entry, &checksum, sizeof checksum);
    text_append(&entry, body.bytes, body.length);
    text_release(&body);
    return entry;
}

static bool run(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    return (recipe->run ? recipe->run : recipe_run_steps)(recipe, output, inputs, error);
}

static bool run_and_store(Recipe *recipe, const Slot *slot, SourceOutput *output, Error *error) {
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    RecipeInputs inputs = {0};
    WatchList watches = {0};
    if (!run(recipe, output, &inputs, error))
        return false;
    if (!watch_inputs(recipe, &inputs, start, &watches))
        return true;
    Text entry = entry_of(output, &watches);
    Error ignored;
    if (entry.length <= slot->shelf_limit_bytes && folder_make(slot->shelf, &ignored) &&
        file_write(slot->path, entry.bytes, entry.length, &ignored))
        trim_shelf(&recipe->arena, slot);
    text_release(&entry);
    return true;
}

bool cache_run(Recipe *recipe, SourceOutput *output, Error *error) {
    uint64_t limit_bytes = 0;
    if (!read_limit(&limit_bytes, error))
        return false;
    const char *folder = cache_folder(&recipe->arena);
    if (!folder || !limit_bytes)
        return run(recipe, output, &(RecipeInputs){0}, error);
    Slot slot = slot_of(recipe, folder, limit_bytes);
    return fetch(&slot, output) || run_and_store(recipe, &slot, output, error);
}

void cache_forget(Recipe *recipe) {
    const char *folder = cache_folder(&recipe->arena);
    if (folder && recipe->steps.count)
        (void)unlink(slot_of(recipe, folder, 0).path);
}
