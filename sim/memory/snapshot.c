// A snapshot is a layer for each extent that was touched through it; layer.c does the work.
#include "sim/memory/snapshot.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/thread.h"
#include "sim/memory/layer.h"
#include "sim/memory/marks.h"
#include "sim/memory/shadow.h"
#include "sim/memory/table.h"

enum { WIDEST_ATOMIC_BYTES = 16 };

struct MemorySnapshot {
    MemorySnapshotKind kind;
    MemorySnapshot *base;
    pthread_mutex_t lock;
    ShadowArena shadows;
    KeyMap by_root, by_extent; // to layers
    LIST(MemoryLayer *) layers;
    LIST(MemoryAllocation *) roots; // held
};

MemorySnapshot *memory_snapshot_create(MemorySnapshotKind kind, MemorySnapshot *base) {
    assert(kind != MEMORY_VIEW_OF_PAST || (base && base->kind == MEMORY_UNDO_LOG));
    MemorySnapshot *snapshot = alloc_zeroed(1, sizeof *snapshot);
    snapshot->kind = kind;
    snapshot->base = base;
    pthread_mutex_init(&snapshot->lock, NULL);
    return snapshot;
}

void memory_snapshot_destroy(MemorySnapshot *snapshot) {
    if (!snapshot)
        return;
    LIST_EACH (root, snapshot->roots)
        memory_drop(*root);
    shadow_release(&snapshot->shadows);
    pthread_mutex_destroy(&snapshot->lock);
    free(snapshot);
}

bool memory_snapshot_is_private(const MemorySnapshot *snapshot) {
    return snapshot && (snapshot->kind != MEMORY_UNDO_LOG || memory_snapshot_is_private(snapshot->base));
}

static MemoryLayer *create_layer(MemorySnapshot *snapshot, MemoryLayer *base, MemoryExtent extent) {
    ShadowArena *shadows = &snapshot->shadows;
    MemoryLayer *layer = ARENA_NEW(&shadows->arena, MemoryLayer, 1);
    // The copy is aligned as the original is, since that decides whether an atomic is allowed.
    size_t skew_bytes = (uintptr_t)extent.bytes % WIDEST_ATOMIC_BYTES;
    *layer = (MemoryLayer){.kind = snapshot->kind,
                           .is_private = memory_snapshot_is_private(snapshot),
                           .base = base,
                           .extent = extent,
                           .copy = (uint8_t *)shadow_alloc(shadows, skew_bytes + extent.size_bytes, 1) +
                                   skew_bytes,
                           .pages = shadow_alloc(shadows, divide_up(extent.size_bytes, LAYER_PAGE_BYTES), 1),
                           .written = shadow_alloc(shadows, bitmap_bytes(extent.size_bytes), 1)};
    layer->bytes = snapshot->kind != MEMORY_UNDO_LOG ? layer->copy : base ? base->bytes : extent.bytes;
    LIST_PUSH(&shadows->arena, snapshot->layers, layer);
    return layer;
}

// Returns where the bytes lie in the layer.
static MemorySpan prepare(MemoryLayer *layer, const MemoryAllocation *allocation, MemorySpan span,
                          LayerPageState wanted) {
    uint64_t start = (uint64_t)(allocation->bytes - layer->extent.bytes);
    span = (MemorySpan){start + span.begin, start + span.end};
    if (!memory_span_is_empty(span))
        layer_prepare(layer, span, wanted);
    return span;
}

static MemoryLayer *add_root(MemorySnapshot *snapshot, MemoryAllocation *root) {
    Arena *arena = &snapshot->shadows.arena;
    MemoryLayer *base = snapshot->base ? memory_layer(snapshot->base, root) : NULL;
    MemoryExtent extent = base ? base->extent : memory_extent(root);
    MemoryLayer *layer = key_map_find(&snapshot->by_extent, (uintptr_t)extent.bytes);
    // The host may have borrowed further bytes since, and so made the extent longer.
    if (!layer || layer->base != base || layer->extent.size_bytes < extent.size_bytes) {
        layer = create_layer(snapshot, base, extent);
        key_map_set(&snapshot->by_extent, arena, (uintptr_t)extent.bytes, layer);
    }
    LIST_PUSH(arena, snapshot->roots, root);
    memory_hold(root);
    key_map_set(&snapshot->by_root, arena, (uintptr_t)root, layer);
    return layer;
}

MemoryLayer *memory_layer(MemorySnapshot *snapshot, MemoryAllocation *allocation) {
    Cleanup locked;
    thread_lock(&snapshot->lock, &locked);
    MemoryLayer *layer = key_map_find(&snapshot->by_root, (uintptr_t)allocation->root);
    if (!layer)
        layer = add_root(snapshot, allocation->root);
    cleanup_run(&locked);
    return layer;
}

void memory_snapshot_revert(MemorySnapshot *snapshot) {
    LIST_EACH (layer, snapshot->layers)
        layer_revert(*layer);
}

void memory_snapshot_commit(MemorySnapshot *view) {
    assert(view->kind != MEMORY_UNDO_LOG);
    if (view->kind == MEMORY_VIEW_OF_PAST)
        memory_snapshot_revert(view->base);
    LIST_EACH (layer, view->layers)
        layer_commit(*layer);
}

void memory_snapshot_mark_set(MemorySnapshot *snapshot) {
    LIST_EACH (root, snapshot->roots) {
        const MemoryLayer *layer = key_map_find(&snapshot->by_root, (uintptr_t)*root);
        uint64_t start = (uint64_t)((*root)->bytes - layer->extent.bytes), end = start + (*root)->size_bytes;
        for (MemorySpan run = {start, start}; !memory_is_all_set(*root);) {
            run = layer_next_written(layer, run.end);
            if (memory_span_is_empty(run) || run.begin >= end)
                break;
            memory_mark_set(*root, (MemorySpan){run.begin - start, MIN(run.end, end) - start});
        }
    }
}

void memory_snapshot_read(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t offset_bytes,
                          void *bytes, uint64_t size_bytes) {
    if (!snapshot) {
        memcpy(bytes, allocation->bytes + offset_bytes, size_bytes);
        return;
    }
    const MemoryLayer *layer = memory_layer(snapshot, allocation);
    layer_read(layer, (uint64_t)(allocation->bytes - layer->extent.bytes) + offset_bytes, bytes, size_bytes);
}

void memory_snapshot_write(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t offset_bytes,
                           const void *bytes, uint64_t size_bytes) {
    MemoryLayer *layer = memory_layer(snapshot, allocation);
    MemorySpan span = prepare(layer, allocation, (MemorySpan){offset_bytes, offset_bytes + size_bytes},
                              LAYER_PAGE_WRITABLE);
    layer_note_written(layer, span);
    memcpy(layer->bytes + span.begin, bytes, size_bytes);
}

uint8_t *memory_snapshot_bytes(MemorySnapshot *snapshot, MemoryAllocation *allocation) {
    MemoryLayer *layer = memory_layer(snapshot, allocation);
    return layer->bytes +
           prepare(layer, allocation, (MemorySpan){0, allocation->size_bytes}, LAYER_PAGE_READABLE).begin;
}

MemoryAllocation *memory_snapshot_allocation(MemorySnapshot *snapshot, uint32_t index) {
    pthread_mutex_lock(&snapshot->lock);
    MemoryAllocation *root = index < snapshot->roots.count ? snapshot->roots.items[index] : NULL;
    pthread_mutex_unlock(&snapshot->lock);
    return root;
}
