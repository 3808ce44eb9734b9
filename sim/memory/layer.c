// Both kinds of layer copy a page once, on demand, and differ in which copy the run gets. An undo log copies
// a page before its first write, and the run keeps the original. A view copies a page before its first access
// of any kind, and the run gets the copy. Reverting an undo log and committing a view are then the same step:
// the written bytes go from the copy to the base.
#include "sim/memory/layer.h"

#include <sched.h>
#include <string.h>

static MemorySpan page_span(const MemoryLayer *layer, uint64_t page) {
    return (MemorySpan){page * LAYER_PAGE_BYTES,
                        MIN((page + 1) * LAYER_PAGE_BYTES, layer->extent.size_bytes)};
}

static LayerPageState page_state(const MemoryLayer *layer, uint64_t page) {
    return atomic_load_explicit(&layer->pages[page], memory_order_acquire);
}

static MemorySpan written_within(const MemoryLayer *layer, uint64_t begin, uint64_t end) {
    begin = bitmap_find(layer->written, begin, end, true);
    return (MemorySpan){begin, bitmap_find(layer->written, begin, end, false)};
}

static void read_base(const MemoryLayer *layer, MemorySpan span, uint8_t *bytes) {
    const MemoryLayer *base = layer->base;
    if (!base) {
        memcpy(bytes, layer->extent.bytes + span.begin, span.end - span.begin);
        return;
    }
    layer_read(base, span.begin, bytes, span.end - span.begin);
    for (uint64_t at = span.begin; layer->kind == MEMORY_VIEW_OF_PAST && at < span.end;) {
        MemorySpan run = written_within(base, at, span.end);
        memcpy(bytes + (run.begin - span.begin), base->copy + run.begin, run.end - run.begin);
        at = run.end;
    }
}

void layer_read(const MemoryLayer *layer, uint64_t offset_bytes, uint8_t *bytes, uint64_t size_bytes) {
    for (uint64_t at = offset_bytes, end = offset_bytes + size_bytes; at < end;) {
        uint64_t page = at / LAYER_PAGE_BYTES;
        MemorySpan part = {at, MIN(end, page_span(layer, page).end)};
        if (page_state(layer, page) >= LAYER_PAGE_READABLE)
            memcpy(bytes + (at - offset_bytes), layer->bytes + at, part.end - at);
        else
            read_base(layer, part, bytes + (at - offset_bytes));
        at = part.end;
    }
}

// The thread that makes a page busy prepares it, and any others wait for that.
void layer_prepare_page(MemoryLayer *layer, uint64_t page, LayerPageState wanted) {
    unsigned char state;
    for (;; sched_yield()) {
        state = (unsigned char)page_state(layer, page);
        if (state >= wanted)
            return;
        if (state != LAYER_PAGE_BUSY &&
            atomic_compare_exchange_strong(&layer->pages[page], &state, LAYER_PAGE_BUSY))
            break;
    }
    MemorySpan span = page_span(layer, page);
    if (layer->kind != MEMORY_UNDO_LOG) {
        if (layer->base && layer->base->kind == MEMORY_FROZEN_VIEW)
            layer_prepare(layer->base, span, LAYER_PAGE_READABLE);
        read_base(layer, span, layer->copy + span.begin);
        wanted = LAYER_PAGE_WRITABLE;
    } else {
        if (layer->base)
            layer_prepare(layer->base, span, wanted);
        if (wanted == LAYER_PAGE_WRITABLE)
            memcpy(layer->copy + span.begin, layer->bytes + span.begin, span.end - span.begin);
    }
    atomic_store_explicit(&layer->pages[page], (unsigned char)wanted, memory_order_release);
}

MemorySpan layer_next_written(const MemoryLayer *layer, uint64_t offset_bytes) {
    while (offset_bytes < layer->extent.size_bytes) {
        uint64_t page = offset_bytes / LAYER_PAGE_BYTES, end = page_span(layer, page).end;
        if (page_state(layer, page) == LAYER_PAGE_WRITABLE) {
            MemorySpan run = written_within(layer, offset_bytes, end);
            if (!memory_span_is_empty(run))
                return run;
        }
        offset_bytes = end;
    }
    return (MemorySpan){0};
}

void layer_commit(const MemoryLayer *layer) {
    uint8_t *target = layer->base ? layer->base->bytes : layer->extent.bytes;
    for (MemorySpan run = {0}; !memory_span_is_empty(run = layer_next_written(layer, run.end));) {
        if (layer->base)
            layer_prepare(layer->base, run, LAYER_PAGE_WRITABLE);
        layer_note_written(layer->base, run);
        memcpy(target + run.begin, layer->copy + run.begin, run.end - run.begin);
    }
}

void layer_revert(MemoryLayer *layer) {
    if (layer->kind == MEMORY_UNDO_LOG)
        layer_commit(layer);
    for (uint64_t page = 0; page * LAYER_PAGE_BYTES < layer->extent.size_bytes; page++) {
        if (page_state(layer, page) == LAYER_PAGE_ABSENT)
            continue;
        MemorySpan span = page_span(layer, page);
        bitmap_clear(layer->written, span.begin, span.end);
        atomic_store_explicit(&layer->pages[page], LAYER_PAGE_ABSENT, memory_order_relaxed);
    }
}
