// A snapshot's part for one extent, as the executor uses it. Offsets count from the start of the extent.
// Threads may call these at once.
#pragma once

#include "sim/memory/bitmap.h"
#include "sim/memory/snapshot.h"

enum { LAYER_PAGE_BYTES = 4096 };
typedef enum { LAYER_PAGE_ABSENT, LAYER_PAGE_BUSY, LAYER_PAGE_READABLE, LAYER_PAGE_WRITABLE } LayerPageState;

typedef struct MemoryLayer {
    MemorySnapshotKind kind;
    bool is_private; // a view is at or under it, so that even a read needs its page prepared
    struct MemoryLayer *base;
    MemoryExtent extent;
    uint8_t *bytes;      // what a run works on
    uint8_t *copy;       // a view's bytes, or the pages that an undo log has saved
    atomic_uchar *pages; // LayerPageState
    BitmapWord *written;
} MemoryLayer;

// Makes it at the first call. The snapshot holds the allocation from then on.
MemoryLayer *memory_layer(MemorySnapshot *snapshot, MemoryAllocation *allocation);
void layer_prepare_page(MemoryLayer *layer, uint64_t page, LayerPageState wanted);
// Copies out bytes as a run would see them, without preparing any page.
void layer_read(const MemoryLayer *layer, uint64_t offset_bytes, uint8_t *bytes, uint64_t size_bytes);
void layer_revert(MemoryLayer *layer);
void layer_commit(const MemoryLayer *layer);
// The first run of written bytes from an offset on, or else an empty span. It ends with its page at the
// latest.
MemorySpan layer_next_written(const MemoryLayer *layer, uint64_t offset_bytes);

// Before a run reads or writes the bytes of a span, which must not be empty.
static inline void layer_prepare(MemoryLayer *layer, MemorySpan span, LayerPageState wanted) {
    for (uint64_t page = span.begin / LAYER_PAGE_BYTES; page <= (span.end - 1) / LAYER_PAGE_BYTES; page++) {
        if (atomic_load_explicit(&layer->pages[page], memory_order_acquire) < wanted)
            layer_prepare_page(layer, page, wanted);
    }
}

// For the prepared bytes that it does write.
static inline void layer_note_written(MemoryLayer *layer, MemorySpan span) {
    for (; layer; layer = layer->kind == MEMORY_UNDO_LOG ? layer->base : NULL)
        bitmap_set(layer->written, span.begin, span.end);
}
