#include "host/debug/journal.h"

#include <assert.h>
#include <stdlib.h>

void journal_note(Journal *journal, uint32_t step, void *at, const void *old_bytes, uint32_t size_bytes) {
    assert(journal->applied_count == journal->entries.count);
    assert(!journal->entries.count || LIST_LAST(journal->entries).step <= step);
    LIST_PUSH(NULL, journal->entries, (JournalEntry){at, size_bytes, step});
    text_append(&journal->saved, old_bytes, size_bytes);
    journal->applied_count++;
    journal->applied_bytes += size_bytes;
}

// Swaps the first entry that is not applied with memory.
static void exchange(Journal *journal) {
    const JournalEntry *entry = &journal->entries.items[journal->applied_count];
    uint8_t *saved = (uint8_t *)journal->saved.bytes + journal->applied_bytes;
    for (uint32_t i = 0; i < entry->size_bytes; i++) {
        uint8_t byte = entry->at[i];
        entry->at[i] = saved[i];
        saved[i] = byte;
    }
}

void journal_seek(Journal *journal, uint32_t step) {
    const JournalEntry *entries = journal->entries.items;
    while (journal->applied_count && entries[journal->applied_count - 1].step > step) {
        journal->applied_bytes -= entries[--journal->applied_count].size_bytes;
        exchange(journal);
    }
    while (journal->applied_count < journal->entries.count && entries[journal->applied_count].step <= step) {
        exchange(journal);
        journal->applied_bytes += entries[journal->applied_count++].size_bytes;
    }
}

size_t journal_size_bytes(const Journal *journal) {
    return journal->entries.count * sizeof(JournalEntry) + journal->saved.length;
}

void journal_release(Journal *journal) {
    free(journal->entries.items);
    text_release(&journal->saved);
    *journal = (Journal){0};
}
