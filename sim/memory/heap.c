#include "sim/memory/heap.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/thread.h"
#include "sim/memory/record.h"
#include "sim/memory/table.h"

// A block's entry. One that was freed has ENTRY_FREED plus the number of the site.
enum { ENTRY_UNUSED, ENTRY_IN_USE, ENTRY_FREED };

typedef struct {
    MemoryHeapTime time;
    uint64_t used_bytes;
    uint32_t entries[1 + MEMORY_HEAP_MAX_BLOCKS]; // by MemoryTraits.heap_entry
} Ledger;

struct MemoryHeap {
    MemorySpace *space;
    MemoryAllocation *ledger;
    pthread_mutex_t lock;
    LIST(MemoryAllocation *) blocks; // by entry; NULL where that is spare
    LIST(uint32_t) spare_entries;
    bool is_unsettled;
    Arena keys_arena;
    KeyMap blocks_by_key; // since it was last settled
    Arena arena;
    LIST(const char *) sites;
    KeyMap sites_by_text;
};

static MemoryAllocation *allocate(MemorySpace *space, MemoryRequest request) {
    MemoryAllocation *allocation = memory_allocate(space, &request, &(Error){0});
    if (!allocation)
        unwind_out_of_memory();
    return allocation;
}

MemoryHeap *heap_create(MemorySpace *space) {
    MemoryHeap *heap = alloc_zeroed(1, sizeof *heap);
    heap->space = space;
    pthread_mutex_init(&heap->lock, NULL);
    return heap;
}

void heap_destroy(MemoryHeap *heap) {
    if (!heap)
        return;
    arena_release(&heap->keys_arena);
    arena_release(&heap->arena);
    pthread_mutex_destroy(&heap->lock);
    free(heap);
}

MemoryHeap *memory_heap(MemorySpace *space) {
    MemoryHeap *heap = space_heap(space, true);
    Cleanup locked;
    thread_lock(&heap->lock, &locked);
    if (!heap->blocks.count)
        LIST_PUSH(&heap->arena, heap->blocks, NULL);
    if (!heap->ledger)
        heap->ledger = allocate(space, (MemoryRequest){sizeof(Ledger), .traits.name = "heap ledger"});
    cleanup_run(&locked);
    return heap;
}

static void write_ledger(MemoryHeap *heap, MemorySnapshot *snapshot, size_t offset_bytes, const void *bytes,
                         size_t size_bytes) {
    if (snapshot)
        memory_snapshot_write(snapshot, heap->ledger, offset_bytes, bytes, size_bytes);
    else
        memcpy(heap->ledger->bytes + offset_bytes, bytes, size_bytes);
}

MemoryHeapTime memory_heap_time(MemoryHeap *heap, MemorySnapshot *snapshot) {
    MemoryHeapTime time;
    memory_snapshot_read(snapshot, heap->ledger, offsetof(Ledger, time), &time, sizeof time);
    return time;
}

void memory_heap_set_time(MemoryHeap *heap, MemorySnapshot *snapshot, MemoryHeapTime time) {
    write_ledger(heap, snapshot, offsetof(Ledger, time), &time, sizeof time);
}

static size_t entry_offset(uint32_t number) {
    return offsetof(Ledger, entries) + number * sizeof(uint32_t);
}

static uint32_t entry_of(MemorySnapshot *snapshot, const MemoryAllocation *block) {
    uint32_t entry;
    memory_snapshot_read(snapshot, space_heap(memory_record(block)->space, false)->ledger,
                         entry_offset(block->traits.heap_entry), &entry, sizeof entry);
    return entry;
}

static uint64_t used_bytes(MemoryHeap *heap, MemorySnapshot *snapshot) {
    uint64_t used;
    memory_snapshot_read(snapshot, heap->ledger, offsetof(Ledger, used_bytes), &used, sizeof used);
    return used;
}

static uint64_t taken_bytes(uint64_t size_bytes) {
    return round_up(MAX(size_bytes, 1), MEMORY_HEAP_STEP_BYTES);
}

static void enter(MemoryHeap *heap, MemorySnapshot *snapshot, const MemoryAllocation *block, uint32_t entry) {
    uint64_t used = used_bytes(heap, snapshot), taken = taken_bytes(block->size_bytes);
    used = entry == ENTRY_IN_USE ? used + taken : used - taken;
    write_ledger(heap, snapshot, offsetof(Ledger, used_bytes), &used, sizeof used);
    write_ledger(heap, snapshot, entry_offset(block->traits.heap_entry), &entry, sizeof entry);
    heap->is_unsettled = true;
}

bool memory_heap_has_room(MemoryHeap *heap, MemorySnapshot *snapshot, uint64_t size_bytes,
                          uint64_t capacity_bytes) {
    return size_bytes <= capacity_bytes &&
           used_bytes(heap, snapshot) + taken_bytes(size_bytes) <= capacity_bytes;
}

static MemoryAllocation *add_block(MemoryHeap *heap, const MemoryHeapRequest *request) {
    if (!heap->spare_entries.count) {
        if (heap->blocks.count > MEMORY_HEAP_MAX_BLOCKS)
            return NULL;
        LIST_PUSH(&heap->arena, heap->blocks, NULL);
        LIST_PUSH(&heap->arena, heap->spare_entries, heap->blocks.count - 1);
    }
    uint32_t number = LIST_POP(heap->spare_entries);
    MemoryTraits traits = {.name = "heap block",
                           .origin = request->origin,
                           .starts_unset = request->starts_unset,
                           .heap_entry = number};
    heap->blocks.items[number] =
        allocate(heap->space, (MemoryRequest){request->size_bytes, .traits = traits});
    key_map_set(&heap->blocks_by_key, &heap->keys_arena, request->key, heap->blocks.items[number]);
    return heap->blocks.items[number];
}

const MemoryAllocation *memory_heap_take(MemoryHeap *heap, MemorySnapshot *snapshot,
                                         const MemoryHeapRequest *request) {
    Cleanup locked;
    thread_lock(&heap->lock, &locked);
    const MemoryAllocation *block = key_map_find(&heap->blocks_by_key, request->key);
    if (!block || block->size_bytes != request->size_bytes)
        block = add_block(heap, request);
    if (block)
        enter(heap, snapshot, block, ENTRY_IN_USE);
    cleanup_run(&locked);
    return block;
}

static uint32_t site_number(MemoryHeap *heap, const char *text) {
    uint64_t key = XXH3_64bits(text, strlen(text));
    uint32_t *number = key_map_find(&heap->sites_by_text, key);
    if (!number) {
        number = arena_copy(&heap->arena, &(uint32_t){heap->sites.count}, 1, sizeof *number);
        LIST_PUSH(&heap->arena, heap->sites, arena_string(&heap->arena, text));
        key_map_set(&heap->sites_by_text, &heap->arena, key, number);
    }
    return *number;
}

void memory_heap_give_back(MemoryHeap *heap, MemorySnapshot *snapshot, const MemoryAllocation *block,
                           const char *site) {
    assert(entry_of(snapshot, block) == ENTRY_IN_USE);
    Cleanup locked;
    thread_lock(&heap->lock, &locked);
    enter(heap, snapshot, block, ENTRY_FREED + site_number(heap, site));
    cleanup_run(&locked);
}

bool memory_is_freed_in(MemorySnapshot *snapshot, const MemoryAllocation *allocation) {
    return allocation->is_freed ||
           (allocation->traits.heap_entry && entry_of(snapshot, allocation) != ENTRY_IN_USE);
}

static const char *site_in(const MemoryHeap *heap, uint32_t entry) {
    return entry >= ENTRY_FREED ? heap->sites.items[entry - ENTRY_FREED] : NULL;
}

const char *memory_free_site_in(MemorySnapshot *snapshot, const MemoryAllocation *allocation) {
    if (allocation->is_freed || !allocation->traits.heap_entry)
        return allocation->freed_at;
    MemoryHeap *heap = space_heap(memory_record(allocation)->space, false);
    uint32_t entry = entry_of(snapshot, allocation);
    pthread_mutex_lock(&heap->lock);
    const char *site = site_in(heap, entry);
    pthread_mutex_unlock(&heap->lock);
    return site;
}

void memory_heap_settle(MemorySpace *space, MemorySnapshot *view) {
    MemoryHeap *heap = space_heap(space, false);
    if (!heap || !heap->ledger)
        return;
    Cleanup locked;
    thread_lock(&heap->lock, &locked);
    Ledger *ledger = (Ledger *)heap->ledger->bytes;
    if (view) {
        size_t size_bytes = entry_offset(heap->blocks.count);
        void *copy = arena_alloc(&heap->keys_arena, size_bytes, 1);
        memory_snapshot_read(view, heap->ledger, 0, copy, size_bytes);
        memcpy(ledger, copy, size_bytes);
    }
    heap->blocks_by_key = (KeyMap){0};
    arena_release(&heap->keys_arena);
    for (uint32_t i = 1; heap->is_unsettled && i < heap->blocks.count; i++) {
        if (!heap->blocks.items[i] || ledger->entries[i] == ENTRY_IN_USE)
            continue;
        LIST_PUSH(&heap->arena, heap->spare_entries, i);
        memory_free(space, heap->blocks.items[i], site_in(heap, ledger->entries[i]));
        heap->blocks.items[i] = NULL;
        ledger->entries[i] = ENTRY_UNUSED;
    }
    heap->is_unsettled = false;
    cleanup_run(&locked);
}
