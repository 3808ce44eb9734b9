#include "host/api/monitor/journal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/file.h"

// Between simt-run and its own library only, so it is in no table of settings.
#define FOLDER_VARIABLE "SIMT_RUN_JOURNAL"

static char *path_in(const Journal *journal, const char *name) {
    Text path = {0};
    text_format(&path, "%s/%s", journal->folder, name);
    return path.bytes;
}

static bool map_counts(Journal *journal, int file) {
    void *counts = mmap(NULL, sizeof *journal->counts, PROT_READ | PROT_WRITE,
                        MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    journal->counts = counts == MAP_FAILED ? NULL : counts;
    return journal->counts != NULL;
}

// The counts are written out in full at once, so that a full disk cannot fault a later store to them.
static bool open_files(Journal *journal, bool creates, Error *error) {
    static const JournalCounts zeros;
    char *counts_path = path_in(journal, "counts");
    journal->entries_path = path_in(journal, "entries");
    bool is_open = !creates || (file_write(counts_path, &zeros, sizeof zeros, error) &&
                                file_write(journal->entries_path, "", 0, error));
    int file = is_open ? open(counts_path, O_RDWR | O_CLOEXEC) : -1;
    if (is_open && (file < 0 || !map_counts(journal, file)))
        is_open = error_set_as(error, ERROR_SYSTEM, "cannot open simt-run's journal, %s: %m", counts_path);
    if (file >= 0)
        close(file);
    free(counts_path);
    return is_open;
}

bool journal_create(Journal *journal, Error *error) {
    char *folder = folder_make_temporary(error);
    if (!folder)
        return false;
    char *absolute = realpath(folder, NULL);
    *journal = (Journal){.folder = alloc_string(absolute ? absolute : folder)};
    free(absolute);
    free(folder);
    setenv(FOLDER_VARIABLE, journal->folder, true);
    if (open_files(journal, true, error))
        return true;
    journal_destroy(journal);
    return false;
}

void journal_destroy(Journal *journal) {
    if (journal->counts)
        munmap(journal->counts, sizeof *journal->counts);
    folder_remove(journal->folder);
    free(journal->folder);
    free(journal->entries_path);
    *journal = (Journal){0};
}

bool journal_join(Journal *journal, Error *error) {
    const char *folder = getenv(FOLDER_VARIABLE);
    *journal = (Journal){.folder = folder ? alloc_string(folder) : NULL};
    return folder ? open_files(journal, false, error)
                  : map_counts(journal, -1) || error_set_as(error, ERROR_OUT_OF_MEMORY, "no memory: %m");
}

// The file is opened each time, since a program may close descriptors that it does not know.
void journal_append(const Journal *journal, JournalEntry entry) {
    if (!journal->entries_path || journal->counts->has_lost_entry)
        return;
    entry.header.name_bytes = (uint32_t)strlen(entry.kernel_name) + 1;
    entry.header.json_bytes = (uint32_t)strlen(entry.json) + 1;
    Text bytes = {0};
    text_append(&bytes, (const char *)&entry.header, sizeof entry.header);
    text_append(&bytes, entry.kernel_name, entry.header.name_bytes);
    text_append(&bytes, entry.json, entry.header.json_bytes);
    int file = open(journal->entries_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || write(file, bytes.bytes, bytes.length) != (ssize_t)bytes.length)
        journal->counts->has_lost_entry = true;
    if (file >= 0)
        close(file);
    text_release(&bytes);
}

bool journal_read(FILE *entries, JournalEntry *entry, Text *room) {
    if (fread(&entry->header, sizeof entry->header, 1, entries) != 1)
        return false;
    room->length = 0;
    char chunk[4096];
    for (size_t left = (size_t)entry->header.name_bytes + entry->header.json_bytes, count; left;
         left -= count) {
        count = fread(chunk, 1, MIN(left, sizeof chunk), entries);
        if (!count)
            return false;
        text_append(room, chunk, count);
    }
    entry->kernel_name = text_string(room);
    entry->json = entry->kernel_name + entry->header.name_bytes;
    return true;
}
