// An undo log that also redoes. Each entry holds the bytes that are not in memory now: the old ones while its
// change is applied, and the new ones while it is undone.
#pragma once

#include <stddef.h>

#include "base/list.h"
#include "base/text.h"

typedef struct {
    uint8_t *at;
    uint32_t size_bytes;
    uint32_t step; // the first at which the change shows
} UndoLogEntry;

// A zeroed UndoLog is empty.
typedef struct {
    LIST(UndoLogEntry) entries;
    Text saved;
    size_t applied_count, applied_bytes;
} UndoLog;

// Notes that memory is about to change from `old_bytes`. All notes come before the first seek.
// Their steps never decrease.
void undo_log_note(UndoLog *undo_log, uint32_t step, void *at, const void *old_bytes, uint32_t size_bytes);
// Leaves memory as it is at the step.
void undo_log_seek(UndoLog *undo_log, uint32_t step);
size_t undo_log_size_bytes(const UndoLog *undo_log);
// Leaves it empty and ready.
void undo_log_release(UndoLog *undo_log);
