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
} JournalEntry;

// A zeroed Journal is empty.
typedef struct {
    LIST(JournalEntry) entries;
    Text saved;
    size_t applied_count, applied_bytes;
} Journal;

// Notes that memory is about to change from `old_bytes`. All notes come before the first seek.
// Their steps never decrease.
void journal_note(Journal *journal, uint32_t step, void *at, const void *old_bytes, uint32_t size_bytes);
// Leaves memory as it is at the step.
void journal_seek(Journal *journal, uint32_t step);
size_t journal_size_bytes(const Journal *journal);
// Leaves it empty and ready.
void journal_release(Journal *journal);
