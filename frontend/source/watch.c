// A compiler lists the files that it read, but not the places where it looked in vain. So every name that it
// may have looked for is watched in every folder where it may have looked. The names are those of the headers
// that it read, of those that it did without, and of those that __has_include asks about. Where a name's
// folder does not exist, watching that folder serves for all names within it, which keeps the list short.
#include "frontend/source/watch.h"

#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/prefix.h"
#include "isa/library_files.h"

typedef struct {
    Arena *arena;
    StringList names, folders, paths;
    bool is_repeatable;
} Search;

static WatchState state_of(const char *path, bool is_of_contents) {
    WatchState state = {.is_of_contents = is_of_contents};
    Text contents = {0};
    Error ignored;
    struct stat status;
    if (is_of_contents && file_read(path, SOURCE_MAX_BYTES, &contents, &ignored)) {
        XXH128_hash_t hash = XXH3_128bits(contents.bytes, contents.length);
        state = (WatchState){true, {hash.low64, hash.high64}};
    } else if (!is_of_contents && stat(path, &status) == 0) {
        state.digest[0] = (uint64_t)status.st_size + 1;
        state.digest[1] = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    }
    text_release(&contents);
    return state;
}

bool watch_is_unchanged(const char *path, const WatchState *state) {
    WatchState now = state_of(path, state->is_of_contents);
    return now.digest[0] == state->digest[0] && now.digest[1] == state->digest[1];
}

// How `#include` would name the file if it was found in this folder; otherwise NULL.
static const char *name_within(const char *folder, const char *path) {
    while (starts_with(folder, "./"))
        folder += 2;
    if (!*folder || strcmp(folder, ".") == 0)
        return path[0] == '/' ? NULL : path;
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/';
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

// Some versions of clang resolve the links and dots of a system header's path in their list.
static StringList system_folders_of(Arena *arena, const RecipeInputs *inputs) {
    StringList folders = {0};
    LIST_EACH (folder, inputs->system_folders) {
        char *resolved = realpath(*folder, NULL);
        strings_add_once(arena, &folders, *folder);
        if (resolved)
            strings_add_once(arena, &folders, arena_string(arena, resolved));
        free(resolved);
    }
    return folders;
}

static bool is_within(const StringList *folders, const char *path) {
    LIST_EACH (folder, *folders) {
        if (name_within(*folder, path))
            return true;
    }
    return false;
}

static bool follows_word(const char *text, const char *at, const char *word) {
    while (at > text && strchr(" \t(", at[-1]))
        at--;
    return (size_t)(at - text) >= strlen(word) && starts_with(at - strlen(word), word);
}

// Where a macro supplies the operand, or stands for the operator, the name cannot be told.
static void read_questions(Search *search, const char *text, const char *operator) {
    for (const char *at = text; (at = strstr(at, operator)); at++) {
        const char *operand = at + strspn(at, "_abcdefghijklmnopqrstuvwxyz");
        operand += strspn(operand, " \t(");
        if (*operand == '"' || *operand == '<') {
            int length = (int)strcspn(operand + 1, "\">\n");
            strings_add_once(search->arena, &search->names,
                             arena_format(search->arena, "%.*s", length, operand + 1));
        } else if (!follows_word(text, at, "defined") && !follows_word(text, at, "def")) {
            search->is_repeatable = false;
        }
    }
}

static void read_source(Search *search, const char *text) {
    static const char *const clocks[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        search->is_repeatable &= !strstr(text, clocks[i]);
    read_questions(search, text, "__has_include");
    read_questions(search, text, "__has_embed");
}

static void read_recipe(Search *search, const Recipe *recipe) {
    LIST_EACH (file, recipe->files) {
        Text text = {0};
        text_append(&text, file->bytes, file->size_bytes);
        read_source(search, text_string(&text));
        text_release(&text);
    }
    LIST_EACH (argument, recipe->steps.items[0].arguments)
        read_source(search, argument->text);
}

// An #include in quotes looks beside the file that has it first.
static void read_user_header(Search *search, const char *path) {
    Text text = {0};
    Error ignored;
    search->is_repeatable &= file_read(path, SOURCE_MAX_BYTES, &text, &ignored);
    read_source(search, text_string(&text));
    text_release(&text);
    strings_add_once(search->arena, &search->folders, dirname(arena_string(search->arena, path)));
}

static void add_names_of(Search *search, const StringList *folders, const char *header) {
    LIST_EACH (folder, *folders) {
        const char *name = name_within(*folder, header);
        if (name)
            strings_add_once(search->arena, &search->names, name);
    }
}

// Adds the path, or else the first of its folders that does not exist.
static void add_place(Search *search, const char *folder, const char *name) {
    char *path = arena_format(search->arena, "%s/%s", *name == '/' ? "" : folder, name);
    struct stat status;
    for (char *slash = path + strlen(path) - strlen(name) - 1; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*path && stat(path, &status) != 0)
            break;
        *slash = '/';
    }
    LIST_PUSH(search->arena, search->paths, path);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Fills in the paths, in order.
static void list_places(Search *search, const RecipeInputs *inputs, const StringList *system_folders) {
    LIST_EACH (header, inputs->headers) {
        add_names_of(search, &search->folders, *header);
        add_names_of(search, system_folders, *header);
    }
    LIST_EACH (name, search->names) {
        LIST_EACH (folder, search->folders)
            add_place(search, *folder, *name);
    }
    // There are too many places in the system's folders to watch each. Those folders seldom change, so their
    // dates serve: a folder's date changes when a file arrives in it or leaves.
    LIST_EACH (name, search->names) {
        const char *parent = dirname(arena_string(search->arena, *name));
        LIST_EACH (folder, inputs->system_folders)
            add_place(search, *folder, **name == '/' ? *name : parent);
    }
    if (search->paths.count)
        qsort(search->paths.items, search->paths.count, sizeof *search->paths.items, compare_strings);
}

// A file that changed after the compiler started may not be the one that it read.
static bool add_watch(Arena *arena, WatchList *watches, const char *path, bool is_of_contents,
                      struct timespec start) {
    LIST_PUSH(arena, *watches, (Watch){path, state_of(path, is_of_contents)});
    struct stat status;
    return stat(path, &status) != 0 || status.st_ctim.tv_sec < start.tv_sec ||
           (status.st_ctim.tv_sec == start.tv_sec && status.st_ctim.tv_nsec <= start.tv_nsec);
}

// The user's headers are hashed, since an editor or a test may change one within a tick of the clock. The
// system's and a library's are many, and for them the size and date suffice.
bool watch_inputs(Recipe *recipe, const RecipeInputs *inputs, struct timespec start, WatchList *watches) {
    Arena *arena = &recipe->arena;
    Search search = {.arena = arena, .is_repeatable = true};
    StringList system_folders = system_folders_of(arena, inputs);
    read_recipe(&search, recipe);
    LIST_EACH (folder, recipe->include_folders)
        strings_add_once(arena, &search.folders, *folder);
    LIST_EACH (header, inputs->headers) {
        bool is_users = !is_within(&system_folders, *header) && !isa_is_library_file(*header);
        if (is_users)
            read_user_header(&search, *header);
        search.is_repeatable &= add_watch(arena, watches, *header, is_users, start);
    }
    LIST_EACH (name, inputs->missing_headers)
        strings_add_once(arena, &search.names, *name);
    // Our own headers are found like the system's, and a file of the user's can hide them as well.
    LIST_EACH (file, recipe->files) {
        if (strchr(file->name, '/'))
            strings_add_once(arena, &search.names, strchr(file->name, '/') + 1);
    }
    list_places(&search, inputs, &system_folders);
    for (uint32_t i = 0; i < search.paths.count; i++) {
        const char *path = search.paths.items[i];
        if (!i || strcmp(path, search.paths.items[i - 1]) != 0)
            search.is_repeatable &=
                strings_contain(&inputs->headers, starts_with(path, "./") ? path + 2 : path) ||
                add_watch(arena, watches, path, false, start);
    }
    return search.is_repeatable;
}
