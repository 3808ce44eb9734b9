#include "host/tools/lab/lab.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/ini.h"
#include "base/os/os.h"
#include "base/path.h"
#include "base/text_file.h"

#define MARKER_NAME ".simt-lab"
enum { MAX_FILE_BYTES = 64 << 20 };

const char *const lab_part_names[LAB_PART_COUNT] = {"results", "findings", "measure"};

static const char *join(Arena *arena, const char *folder, const char *name) {
    return strcmp(folder, ".") == 0 ? name : arena_format(arena, "%s/%s", folder, name);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool folder_names(const char *folder, Arena *arena, NameList *names, Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, by_bytes);
    if (count < 0)
        return error_set_as(error, ERROR_SYSTEM, "cannot read the folder %s: %m", folder);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            LIST_PUSH(arena, *names, arena_string(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

// Reads a file that has a format and exactly these keys.
static bool read_keys(const char *path, const char *const *keys, const char **values, size_t count,
                      Arena *arena, Error *error) {
    Text text = {0};
    IniEntries entries = {0};
    bool is_read = text_file_read(path, MAX_FILE_BYTES, &text, error) &&
                   ini_read(text_string(&text), path, arena, &entries, error);
    text_release(&text);
    if (!is_read)
        return false;
    const IniEntry *first = entries.items;
    if (!first || !first->key || strcasecmp(first->key, "format") != 0 ||
        strtol(first->value, NULL, 10) != LAB_FORMAT)
        return error_set(error, "%s must begin with 'format = %d', the only format that this version reads",
                         path, LAB_FORMAT);
    for (const IniEntry *entry = first + 1; entry < first + entries.count; entry++) {
        size_t i = 0;
        while (i < count && (!entry->key || strcasecmp(entry->key, keys[i]) != 0))
            i++;
        if (i == count)
            return error_set(error, "%s:%u: '%s' means nothing here", path, entry->line,
                             entry->key ? entry->key : entry->section);
        values[i] = entry->value;
    }
    for (size_t i = 0; i < count; i++) {
        if (!values[i])
            return error_set(error, "%s has no '%s'", path, keys[i]);
    }
    return true;
}

static const char *resolved(const char *path, Arena *arena) {
    char *absolute = realpath(path, NULL);
    const char *copy = absolute ? arena_string(arena, absolute) : NULL;
    free(absolute);
    return copy;
}

static const char *own_labs(Arena *arena) {
    const char *self = os_program_path(arena);
    const char *as_built = path_beside(arena, self ? self : ".", "labs");
    return is_folder(as_built) ? as_built : path_beside(arena, as_built, "../share/simt/labs");
}

static bool read_marks(const char *text, unsigned *marks) {
    unsigned total = 0;
    for (LabPart part = 0; part < LAB_PART_COUNT; part++) {
        char *end;
        unsigned long value = strtoul(text, &end, 10);
        if (end == text || value > LAB_FULL_MARKS)
            return false;
        total += marks[part] = (unsigned)value;
        text = end + strspn(end, ", \t");
    }
    return !*text && total == LAB_FULL_MARKS;
}

static bool read_lab(const char *path, Arena *arena, Lab *lab, Error *error) {
    static const char *const keys[] = {"title", "advice", "marks"};
    const char *values[COUNT_OF(keys)] = {0};
    if (!read_keys(path, keys, values, COUNT_OF(keys), arena, error))
        return false;
    lab->title = values[0];
    lab->advice = values[1];
    if (read_marks(values[2], lab->marks))
        return true;
    return error_set(
        error,
        "%s: 'marks' wants three whole numbers that add up to %d: for results, findings and the measure",
        path, LAB_FULL_MARKS);
}

bool lab_list(const char *root, Arena *arena, LabList *labs, Error *error) {
    NameList names = {0};
    root = root ? root : own_labs(arena);
    if (!folder_names(root, arena, &names, error))
        return false;
    LIST_EACH (name, names) {
        Lab lab = {.name = *name, .folder = resolved(join(arena, root, *name), arena)};
        const char *path = lab.folder ? lab_file(&lab, "lab.ini", arena) : NULL;
        if (!path || access(path, F_OK) != 0)
            continue;
        if (!read_lab(path, arena, &lab, error))
            return false;
        LIST_PUSH(arena, *labs, lab);
    }
    return labs->count || error_set(error, "%s holds no lab: each is a folder with a lab.ini", root);
}

static bool is_called(const Lab *lab, const char *name) {
    char *title, *rest;
    long number = strtol(lab->name, &title, 10);
    if (strcasecmp(name, lab->name) == 0)
        return true;
    return title > lab->name && *title == '-' &&
           (strcasecmp(name, title + 1) == 0 || (strtol(name, &rest, 10) == number && !*rest && *name));
}

bool lab_find(const char *root, const char *name, Arena *arena, Lab *lab, Error *error) {
    LabList labs = {0};
    if (!lab_list(root, arena, &labs, error))
        return false;
    LIST_EACH (candidate, labs) {
        *lab = *candidate;
        if (is_called(lab, name))
            return true;
    }
    return error_set(error, "there is no lab '%s'; simt-lab list names them", name);
}

const char *lab_file(const Lab *lab, const char *name, Arena *arena) {
    return join(arena, lab->folder, name);
}

// What a student's copy of a lab's file is called; NULL for one that stays behind.
static const char *handed_out_as(const char *name, const char *ending, Arena *arena) {
    if (strncmp(name, "starter.", strlen("starter.")) == 0)
        return path_has_ending(name, ending) ? arena_format(arena, "kernel%s", ending) : NULL;
    bool is_private =
        strncmp(name, "solution", strlen("solution")) == 0 || strncmp(name, "grade", strlen("grade")) == 0;
    return is_private || strcmp(name, "lab.ini") == 0 ? NULL : name;
}

// Launch files name the OpenCL C starter, so that they run where they lie. A copy names the kernel instead.
static bool copy_file(const char *from, const char *to, const char *ending, Error *error) {
    static const char starter[] = "starter.cl";
    Text original = {0}, copy = {0};
    bool is_read = file_read(from, MAX_FILE_BYTES, &original, error);
    const char *rest = text_string(&original), *end = rest + original.length;
    for (const char *found; path_has_ending(from, ".launch") && (found = strstr(rest, starter));
         rest = found + strlen(starter))
        text_format(&copy, "%.*skernel%s", (int)(found - rest), rest, ending);
    text_append(&copy, rest, (size_t)(end - rest));
    bool is_copied = is_read && file_write(to, text_string(&copy), copy.length, error);
    text_release(&original);
    text_release(&copy);
    return is_copied;
}

bool lab_start(const Lab *lab, const char *ending, const char *folder, Arena *arena, Error *error) {
    NameList names = {0}, present = {0};
    if (access(lab_file(lab, arena_format(arena, "starter%s", ending), arena), R_OK) != 0)
        return error_set(error, "%s has no starter%s", lab->name, ending);
    if (!folder_names(lab->folder, arena, &names, error) || !folder_make(folder, error) ||
        !folder_names(folder, arena, &present, error))
        return false;
    if (present.count)
        return error_set(error,
                         "%s already holds %s; start in a new or empty folder, so that no work is lost",
                         folder, present.items[0]);
    LIST_EACH (name, names) {
        const char *from = lab_file(lab, *name, arena), *copy_name = handed_out_as(*name, ending, arena);
        if (copy_name && !is_folder(from) && !copy_file(from, join(arena, folder, copy_name), ending, error))
            return false;
    }
    const char *marker = arena_format(arena, "format = %d\nlab = %s\n", LAB_FORMAT, lab->name);
    return file_write(join(arena, folder, MARKER_NAME), marker, strlen(marker), error);
}

const char *lab_started_in(const char *path, Arena *arena, Error *error) {
    const char *marker =
        is_folder(path) ? join(arena, path, MARKER_NAME) : path_beside(arena, path, MARKER_NAME);
    const char *name = NULL;
    if (access(path, F_OK) != 0)
        error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    else if (access(marker, F_OK) != 0)
        error_set(error,
                  "'%s' was not made by simt-lab start; name a folder that was, or say which lab it is "
                  "for with --lab NAME",
                  path);
    else if (read_keys(marker, (const char *const[]){"lab"}, &name, 1, arena, error))
        return name;
    return NULL;
}

const char *lab_submission(const char *path, Arena *arena, Error *error) {
    NameList names = {0}, kernels = {0};
    if (!is_folder(path))
        return path;
    if (!folder_names(path, arena, &names, error))
        return NULL;
    LIST_EACH (name, names) {
        if (strcasecmp(*name, "kernel.cl") == 0 || strcasecmp(*name, "kernel.cu") == 0)
            LIST_PUSH(arena, kernels, join(arena, path, *name));
    }
    if (kernels.count == 1)
        return kernels.items[0];
    error_set(error, "%s holds %s", path,
              kernels.count ? "both kernel.cl and kernel.cu; keep one" : "no kernel.cl or kernel.cu");
    return NULL;
}
