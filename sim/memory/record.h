// What sim/memory keeps of an allocation beyond its public part. Nothing outside this folder includes it.
#pragma once

#include "base/list.h"
#include "sim/memory/bitmap.h"
#include "sim/memory/space.h"

typedef enum { BYTES_GONE, BYTES_OWNED, BYTES_IN_HOST_ZONE, BYTES_BORROWED, BYTES_OF_ROOT } BytesSource;

// The space's lock guards all that changes here, but for the marks.
typedef struct MemoryRecord {
    MemoryAllocation allocation; // first, so that the two convert
    MemorySpace *space;
    struct MemoryRecord *older, *newer; // among the live records, or among those in quarantine
    uint64_t hold_count;
    BytesSource source;
    bool is_listed; // its address leads to it
    bool is_in_quarantine;
    bool is_protected; // it lay in the host zone, and its pages are closed
    MemorySpan reach;  // the addresses that lead to it
    MemoryExtent extent;
    BitmapWord *set_bits;             // a bit for each byte; NULL unless it is a root that started unset
    _Atomic uint64_t known_set_bytes; // all before this are set; once that is all, the bits no longer count
} MemoryRecord;

typedef LIST(MemoryRecord *) MemoryRecords;

static inline MemoryRecord *memory_record(const MemoryAllocation *allocation) {
    return (MemoryRecord *)allocation;
}

// These keep a list in order. Inserting needs room, which records_reserve makes beforehand.
void records_reserve(MemoryRecords *records);
void records_insert(MemoryRecords *records, uint32_t at, MemoryRecord *record);
void records_remove(MemoryRecords *records, uint32_t at);

// space.c owns the heap, which heap.c makes. It is NULL until it is needed.
struct MemoryHeap *space_heap(MemorySpace *space, bool is_needed);
struct MemoryHeap *heap_create(MemorySpace *space);
void heap_destroy(struct MemoryHeap *heap);

// aliasing.c: `borrowers` holds the records with borrowed bytes, in the order of those.
void aliasing_add(MemoryRecords *borrowers, MemoryRecord *record);
void aliasing_remove(MemoryRecords *borrowers, MemoryRecord *record);
