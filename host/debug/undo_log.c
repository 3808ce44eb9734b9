#include "host/debug/undo_log.h"

#include <assert.h>
#include <stdlib.h>

void undo_log_note(UndoLog *undo_log, uint32_t step, void *at, const void *old_bytes, uint32_t size_bytes) {
    assert(undo_log->applied_count == undo_log->entries.count);
    assert(!undo_log->entries.count || LIST_LAST(undo_log->entries).step <= step);
    LIST_PUSH(NULL, undo_log->entries, (UndoLogEntry){at, size_bytes, step});
    text_append(&undo_log->saved, old_bytes, size_bytes);
    undo_log->applied_count++;
    undo_log->applied_bytes += size_bytes;
}

// Swaps the first entry that is not applied with memory.
static void exchange(UndoLog *undo_log) {
    const UndoLogEntry *entry = &undo_log->entries.items[undo_log->applied_count];
    uint8_t *saved = (uint8_t *)undo_log->saved.bytes + undo_log->applied_bytes;
    for (uint32_t i = 0; i < entry->size_bytes; i++) {
        uint8_t byte = entry->at[i];
        entry->at[i] = saved[i];
        saved[i] = byte;
    }
}

void undo_log_seek(UndoLog *undo_log, uint32_t step) {
    const UndoLogEntry *entries = undo_log->entries.items;
    while (undo_log->applied_count && entries[undo_log->applied_count - 1].step > step) {
        undo_log->applied_bytes -= entries[--undo_log->applied_count].size_bytes;
        exchange(undo_log);
    }
    while (undo_log->applied_count < undo_log->entries.count &&
           entries[undo_log->applied_count].step <= step) {
        exchange(undo_log);
        undo_log->applied_bytes += entries[undo_log->applied_count++].size_bytes;
    }
}

size_t undo_log_size_bytes(const UndoLog *undo_log) {
    return undo_log->entries.count * sizeof(UndoLogEntry) + undo_log->saved.length;
}

void undo_log_release(UndoLog *undo_log) {
    free(undo_log->entries.items);
    text_release(&undo_log->saved);
    *undo_log = (UndoLog){0};
}
