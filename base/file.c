#include "base/file.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

static bool read_stream(FILE *stream, const char *path, size_t max_bytes, Text *contents, Error *error) {
    struct stat status;
    bool fits = fstat(fileno(stream), &status) != 0 || (size_t)status.st_size <= max_bytes;
    char chunk[16384];
    for (size_t total = 0, count; fits && (count = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        total += count;
        fits = total <= max_bytes;
        text_append(contents, chunk, count);
    }
    if (ferror(stream))
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    return fits ||
           error_set_as(error, ERROR_LIMIT, "%s is larger than the limit of %zu bytes", path, max_bytes);
}

bool file_read(const char *path, size_t max_bytes, Text *contents, Error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    bool is_read = read_stream(stream, path, max_bytes, contents, error);
    (void)fclose(stream);
    return is_read;
}

// In the same folder, since a rename cannot cross file systems.
static Text draft_path(const char *path) {
    static atomic_uint draft_count;
    const char *slash = strrchr(path, '/');
    Text draft = {0};
    text_format(&draft, "%.*s.simt-draft-%d-%u", slash ? (int)(slash + 1 - path) : 0, path, (int)getpid(),
                atomic_fetch_add(&draft_count, 1));
    return draft;
}

static bool write_in_place(const char *path, const char *mode, const FilePart *parts, size_t count) {
    FILE *stream = fopen(path, mode);
    if (!stream)
        return false;
    bool is_written = true;
    for (const FilePart *part = parts; is_written && part < parts + count; part++)
        is_written = !part->size_bytes || fwrite(part->bytes, part->size_bytes, 1, stream) == 1;
    return fclose(stream) == 0 && is_written;
}

static bool replace(const char *path, const char *draft) {
    struct stat earlier;
    if (stat(path, &earlier) == 0)
        (void)chmod(draft, earlier.st_mode & ACCESSPERMS);
    return rename(draft, path) == 0;
}

static bool write_by_draft(const char *path, const FilePart *parts, size_t count) {
    Text draft = draft_path(path);
    (void)unlink(draft.bytes); // left by a killed process that had this id
    bool is_written = write_in_place(draft.bytes, "wbxe", parts, count) && replace(path, draft.bytes);
    int cause = errno;
    if (!is_written)
        (void)unlink(draft.bytes);
    text_release(&draft);
    errno = cause;
    return is_written;
}

bool file_write_parts(const char *path, const FilePart *parts, size_t count, Error *error) {
    // A rename would replace a device, a pipe or a link in place of writing to it.
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *target = is_special ? NULL : realpath(path, NULL);
    bool is_written = is_special ? write_in_place(path, "wbe", parts, count)
                                 : write_by_draft(target ? target : path, parts, count);
    if (!is_written)
        error_set_as(error, ERROR_SYSTEM, "cannot write %s: %m", path);
    free(target);
    return is_written;
}

bool file_write(const char *path, const void *bytes, size_t size_bytes, Error *error) {
    return file_write_parts(path, &(FilePart){bytes, size_bytes}, 1, error);
}

static void do_nothing(int signal_number) {
    (void)signal_number;
}

// A handler, since children would inherit SIG_IGN.
void file_let_writes_fail(void) {
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

bool folder_make(const char *path, Error *error) {
    char *parent = alloc_string(path);
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(parent, 0777); // a failure shows below
        *slash = '/';
    }
    free(parent);
    struct stat status;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        return true;
    return error_set_as(error, ERROR_SYSTEM, "cannot make the folder %s: %m", path);
}

char *folder_make_temporary(Error *error) {
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    Text path = {0};
    text_format(&path, "%s/simt-XXXXXX", parent);
    if (mkdtemp(path.bytes))
        return path.bytes;
    error_set_as(error, ERROR_SYSTEM,
                 "cannot make a temporary folder in %s: %m; set TMPDIR to a writable folder", parent);
    text_release(&path);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    (void)remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 8 };
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
