// The life of an allocation. It is live until it is freed, and then in quarantine until later frees push it
// out. Its bytes go once it is freed and nobody holds it; its record and address, once it has left the
// quarantine too.
#include "sim/memory/space.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/os/os.h"
#include "base/thread.h"
#include "sim/memory/addresses.h"
#include "sim/memory/heap.h"
#include "sim/memory/shadow.h"

enum { PHYSICAL_ALIGNMENT_BYTES = 4096 };
#define MAX_ALLOCATION_BYTES (UINT64_C(1) << 41)

typedef struct {
    MemoryRecord *oldest, *newest;
    uint64_t count;
} RecordQueue;

struct MemorySpace {
    pthread_mutex_t lock;
    Addresses addresses;
    RecordQueue live, quarantine;
    MemoryRecords borrowers;
    uint64_t used_bytes, physical_bytes, host_visible_count;
    _Atomic(MemoryHeap *) heap;
    bool has_asked_for_host_zone;
    uint8_t *host_zone; // NULL unless the system has given this space those very addresses
};

static void enqueue(RecordQueue *queue, MemoryRecord *record) {
    record->older = queue->newest;
    record->newer = NULL;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = record;
    queue->newest = record;
    queue->count++;
}

static void dequeue(RecordQueue *queue, const MemoryRecord *record) {
    *(record->older ? &record->older->newer : &queue->oldest) = record->newer;
    *(record->newer ? &record->newer->older : &queue->newest) = record->older;
    queue->count--;
}

MemorySpace *memory_space_create(void) {
    MemorySpace *space = alloc_zeroed(1, sizeof *space);
    pthread_mutex_init(&space->lock, NULL);
    space->addresses = addresses_create();
    return space;
}

MemoryHeap *space_heap(MemorySpace *space, bool is_needed) {
    if (is_needed) {
        Cleanup locked;
        thread_lock(&space->lock, &locked);
        if (!space->heap)
            space->heap = heap_create(space);
        cleanup_run(&locked);
    }
    return space->heap;
}

// The whole zone is one mapping, since a process may have only some 65,000. The system may refuse it, or
// another space may have it already.
static bool has_host_zone(MemorySpace *space) {
    if (!space->has_asked_for_host_zone)
        space->host_zone =
            os_map_pages_at(MEMORY_HOST_ZONE.begin, MEMORY_HOST_ZONE.end - MEMORY_HOST_ZONE.begin);
    space->has_asked_for_host_zone = true;
    return space->host_zone;
}

static uint8_t *in_host_zone(const MemorySpace *space, uint64_t address) {
    return space->host_zone + (address - MEMORY_HOST_ZONE.begin);
}

static void release_unused(MemoryRecord *record);

// A program that goes on using such bytes faults, until their addresses are free for another allocation.
static void protect_freed(MemoryRecord *record, int protection) {
    if (record->allocation.traits.belongs_to_program)
        record->is_protected =
            mprotect(record->allocation.bytes, record->allocation.size_bytes, protection) == 0;
}

static void release_bytes(MemoryRecord *record) {
    MemorySpace *space = record->space;
    const MemoryAllocation *allocation = &record->allocation;
    if (record->source == BYTES_OWNED) {
        free_pages(allocation->bytes, allocation->size_bytes);
    } else if (record->source == BYTES_IN_HOST_ZONE) {
        os_clear_pages(in_host_zone(space, record->reach.begin), record->reach.end - record->reach.begin);
        protect_freed(record, PROT_NONE);
    } else if (record->source == BYTES_BORROWED) {
        aliasing_remove(&space->borrowers, record);
    } else if (record->source == BYTES_OF_ROOT) {
        memory_record(allocation->root)->hold_count--;
        release_unused(memory_record(allocation->root));
    }
    record->source = BYTES_GONE;
    free_pages((void *)record->set_bits, bitmap_bytes(allocation->size_bytes));
    record->set_bits = NULL;
}

static void destroy_record(void *context) {
    MemoryRecord *record = context;
    release_bytes(record);
    if (record->is_protected)
        protect_freed(record, PROT_READ | PROT_WRITE);
    if (record->is_listed)
        addresses_remove(&record->space->addresses, record);
    free((char *)record->allocation.freed_at);
    free(record);
}

static void release_unused(MemoryRecord *record) {
    if (record->hold_count || !record->allocation.is_freed)
        return;
    if (record->is_in_quarantine)
        release_bytes(record);
    else
        destroy_record(record);
}

static const char *copy_text(char **room, const char *text) {
    if (!text)
        return NULL;
    char *copy = *room;
    *room = stpcpy(copy, text) + 1;
    return copy;
}

static MemoryRecord *create_record(MemorySpace *space, const MemoryRequest *request) {
    MemoryTraits traits = request->traits;
    size_t text_bytes = (traits.name ? strlen(traits.name) : 0) + (traits.origin ? strlen(traits.origin) : 0);
    MemoryRecord *record = alloc_zeroed(1, sizeof *record + text_bytes + 2);
    char *room = (char *)(record + 1);
    traits.name = copy_text(&room, traits.name);
    traits.origin = copy_text(&room, traits.origin);
    traits.is_read_only |= traits.is_constant;
    record->space = space;
    record->allocation = (MemoryAllocation){.address = request->address,
                                            .size_bytes = request->size_bytes,
                                            .traits = traits,
                                            .root = &record->allocation};
    return record;
}

static bool refuse_size(uint64_t size_bytes, Error *error) {
    return error_set_as(error, ERROR_OUT_OF_MEMORY, "there is no memory for a buffer of %" PRIu64 " bytes",
                        size_bytes);
}

static bool give_address(MemoryRecord *record, bool is_in_host_zone, Error *error) {
    Addresses *addresses = &record->space->addresses;
    MemoryAllocation *allocation = &record->allocation;
    if (!allocation->address)
        allocation->address = addresses_choose(addresses, is_in_host_zone, allocation->size_bytes);
    if (!allocation->address)
        return refuse_size(allocation->size_bytes, error);
    if (!addresses_can_hold(addresses, allocation->address, allocation->size_bytes))
        return error_set(error, "a buffer of %" PRIu64 " bytes cannot lie at the address 0x%" PRIx64,
                         allocation->size_bytes, allocation->address);
    const MemoryRecord *obstacle = addresses_add(addresses, record);
    return !obstacle || error_set(error, "the address 0x%" PRIx64 " is too near to the buffer at 0x%" PRIx64,
                                  allocation->address, obstacle->allocation.address);
}

static bool give_bytes_and_address(MemoryRecord *record, void *host_bytes, Error *error) {
    MemorySpace *space = record->space;
    MemoryAllocation *allocation = &record->allocation;
    bool is_at_host_pointer = allocation->traits.is_host_visible;
    if (is_at_host_pointer && allocation->address && allocation->address != (uintptr_t)host_bytes)
        return error_set(error, "the address of host-visible memory cannot be chosen");
    if (is_at_host_pointer && !host_bytes && has_host_zone(space)) {
        if (!give_address(record, true, error))
            return false;
        allocation->bytes = in_host_zone(space, allocation->address);
        record->source = BYTES_IN_HOST_ZONE;
    } else if (host_bytes) {
        records_reserve(&space->borrowers);
        allocation->bytes = host_bytes;
        record->source = BYTES_BORROWED;
        aliasing_add(&space->borrowers, record);
    } else {
        allocation->bytes = shadow_pages(allocation->size_bytes);
        if (!allocation->bytes)
            return refuse_size(allocation->size_bytes, error);
        record->source = BYTES_OWNED;
    }
    if (!host_bytes)
        record->extent = (MemoryExtent){allocation->bytes, allocation->size_bytes};
    if (is_at_host_pointer)
        allocation->address = (uintptr_t)allocation->bytes;
    return record->is_listed || give_address(record, false, error);
}

static bool set_up_root(MemoryRecord *record, void *host_bytes, Error *error) {
    MemorySpace *space = record->space;
    MemoryAllocation *allocation = &record->allocation;
    uint64_t size_bytes = allocation->size_bytes;
    if (size_bytes > MAX_ALLOCATION_BYTES)
        return refuse_size(size_bytes, error);
    if (allocation->traits.starts_unset && !(record->set_bits = alloc_sparse_pages(bitmap_bytes(size_bytes))))
        return refuse_size(size_bytes, error);
    if (!give_bytes_and_address(record, host_bytes, error))
        return false;
    uint64_t step_bytes = allocation->traits.heap_entry ? MEMORY_HEAP_STEP_BYTES : PHYSICAL_ALIGNMENT_BYTES;
    allocation->physical_address = round_up(space->physical_bytes, step_bytes);
    space->physical_bytes = allocation->physical_address + size_bytes;
    space->used_bytes += size_bytes;
    space->host_visible_count += allocation->traits.is_host_visible;
    return true;
}

static bool set_up_window(MemoryRecord *record, MemoryAllocation *parent, uint64_t offset_bytes,
                          Error *error) {
    MemoryAllocation *window = &record->allocation;
    if (!give_address(record, false, error))
        return false;
    window->root = parent->root;
    window->offset_bytes = parent->offset_bytes + offset_bytes;
    window->bytes = parent->bytes + offset_bytes;
    window->physical_address = parent->physical_address + offset_bytes;
    record->source = BYTES_OF_ROOT;
    memory_record(window->root)->hold_count++;
    return true;
}

static MemoryAllocation *allocate(MemorySpace *space, const MemoryRequest *request, MemoryAllocation *parent,
                                  uint64_t offset_bytes, Error *error) {
    Cleanup locked, unfinished;
    thread_lock(&space->lock, &locked);
    MemoryRecord *record = create_record(space, request);
    cleanup_push(&unfinished, destroy_record, record);
    bool is_made = parent ? set_up_window(record, parent, offset_bytes, error)
                          : set_up_root(record, request->host_bytes, error);
    if (is_made)
        enqueue(&space->live, record);
    (is_made ? cleanup_pop : cleanup_run)(&unfinished);
    cleanup_run(&locked);
    return is_made ? &record->allocation : NULL;
}

MemoryAllocation *memory_allocate(MemorySpace *space, const MemoryRequest *request, Error *error) {
    return allocate(space, request, NULL, 0, error);
}

MemoryAllocation *memory_allocate_window(MemorySpace *space, MemoryAllocation *parent, MemorySpan span,
                                         uint64_t address, const MemoryTraits *traits, Error *error) {
    assert(span.begin <= span.end && span.end <= parent->size_bytes && !traits->is_host_visible);
    MemoryRequest request = {.size_bytes = span.end - span.begin, .address = address, .traits = *traits};
    return allocate(space, &request, parent, span.begin, error);
}

static void shrink_quarantine(MemorySpace *space, uint64_t count) {
    for (MemoryRecord *record = space->quarantine.oldest, *newer; record && space->quarantine.count > count;
         record = newer) {
        newer = record->newer;
        dequeue(&space->quarantine, record);
        record->is_in_quarantine = false;
        release_unused(record);
    }
}

// Cleanups call this, so it must not unwind: without memory for `freed_at`, it does without.
void memory_free(MemorySpace *space, MemoryAllocation *allocation, const char *freed_at) {
    MemoryRecord *record = memory_record(allocation);
    pthread_mutex_lock(&space->lock);
    assert(record->space == space && !allocation->is_freed);
    allocation->freed_at = freed_at ? strdup(freed_at) : NULL;
    allocation->is_freed = true;
    space->used_bytes -= allocation->root == allocation ? allocation->size_bytes : 0;
    space->host_visible_count -= allocation->traits.is_host_visible;
    dequeue(&space->live, record);
    enqueue(&space->quarantine, record);
    record->is_in_quarantine = true;
    release_unused(record);
    shrink_quarantine(space, MEMORY_QUARANTINE_COUNT);
    pthread_mutex_unlock(&space->lock);
}

void memory_space_destroy(MemorySpace *space) {
    if (!space)
        return;
    while (space->live.newest)
        memory_free(space, &space->live.newest->allocation, NULL);
    shrink_quarantine(space, 0);
    heap_destroy(space->heap);
    if (space->host_zone)
        munmap(space->host_zone, MEMORY_HOST_ZONE.end - MEMORY_HOST_ZONE.begin);
    addresses_release(&space->addresses);
    free(space->borrowers.items);
    pthread_mutex_destroy(&space->lock);
    free(space);
}

MemoryAllocation *memory_find(MemorySpace *space, uint64_t address) {
    pthread_mutex_lock(&space->lock);
    MemoryRecord *record = addresses_find(&space->addresses, address);
    if (record)
        record->hold_count++;
    pthread_mutex_unlock(&space->lock);
    return record ? &record->allocation : NULL;
}

MemoryAllocation *memory_hold(MemoryAllocation *allocation) {
    MemoryRecord *record = memory_record(allocation);
    pthread_mutex_lock(&record->space->lock);
    record->hold_count++;
    pthread_mutex_unlock(&record->space->lock);
    return allocation;
}

void memory_drop(MemoryAllocation *allocation) {
    if (!allocation)
        return;
    MemoryRecord *record = memory_record(allocation);
    MemorySpace *space = record->space;
    pthread_mutex_lock(&space->lock);
    assert(record->hold_count);
    record->hold_count--;
    release_unused(record);
    pthread_mutex_unlock(&space->lock);
}

void memory_each(MemorySpace *space, void (*visit)(void *context, MemoryAllocation *allocation),
                 void *context) {
    Cleanup locked;
    thread_lock(&space->lock, &locked);
    for (MemoryRecord *record = space->live.oldest; record; record = record->newer)
        visit(context, &record->allocation);
    cleanup_run(&locked);
}

uint64_t memory_used_bytes(MemorySpace *space) {
    pthread_mutex_lock(&space->lock);
    uint64_t used_bytes = space->used_bytes;
    pthread_mutex_unlock(&space->lock);
    return used_bytes;
}

bool memory_has_host_visible(MemorySpace *space) {
    pthread_mutex_lock(&space->lock);
    bool has_any = space->host_visible_count;
    pthread_mutex_unlock(&space->lock);
    return has_any;
}

MemoryExtent memory_extent(const MemoryAllocation *allocation) {
    const MemoryRecord *root = memory_record(allocation->root);
    pthread_mutex_lock(&root->space->lock);
    MemoryExtent extent = root->extent;
    pthread_mutex_unlock(&root->space->lock);
    return extent;
}
