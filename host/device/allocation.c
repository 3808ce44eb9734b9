#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/thread.h"
#include "host/device/state.h"

// One allocation in the making. A window has a parent.
typedef struct {
    Device *device;
    MemoryRequest request;
    MemoryAllocation *parent;
    MemorySpan span;
    AllocationRecord *record;
    Error *error;
} Allocating;

static bool check_room(const Device *device, uint64_t size_bytes, Error *error) {
    uint64_t limit = device->options.memory_bytes, used = device->reserved_bytes;
    return !limit || size_bytes <= limit - used ||
           error_set_as(error, ERROR_OUT_OF_MEMORY,
                        "there is no room for %" PRIu64 " bytes; %" PRIu64 " of the device's %" PRIu64
                        " are in use",
                        size_bytes, used, limit);
}

static void allocate(void *context) {
    Allocating *job = context;
    Device *device = job->device;
    MemoryRequest *request = &job->request;
    AllocationRecord *record = job->record = alloc_zeroed(1, sizeof *record);
    request->traits.owner = record;
    request->traits.starts_unset &= device->options.checks_commands;
    Cleanup held;
    thread_lock(&device->queue.mutex, &held);
    // Which addresses are free must not depend on how far the device's thread has come.
    if (device->last_due)
        queue_settle(device, device->last_due->last_ticket);
    if (job->parent)
        record->allocation = memory_allocate_window(device->space, job->parent, job->span, request->address,
                                                    &request->traits, job->error);
    else if (check_room(device, request->size_bytes, job->error))
        record->allocation = memory_allocate(device->space, request, job->error);
    if (record->allocation && !job->parent) {
        record->is_always_shared =
            request->traits.is_host_visible || (request->host_bytes && request->traits.belongs_to_program);
        device->shared_count += record->is_always_shared;
        device->reserved_bytes += request->size_bytes;
    }
    cleanup_run(&held);
}

static MemoryAllocation *try_to_allocate(Allocating job) {
    if (unwind_catch(allocate, &job, job.error) && job.record->allocation)
        return job.record->allocation;
    free(job.record);
    return NULL;
}

MemoryAllocation *device_allocate(Device *device, const MemoryRequest *request, Error *error) {
    return try_to_allocate((Allocating){.device = device, .request = *request, .error = error});
}

MemoryAllocation *device_allocate_window(Device *device, MemoryAllocation *parent, MemorySpan span,
                                         uint64_t address, const MemoryTraits *traits, Error *error) {
    return try_to_allocate(
        (Allocating){device, {.address = address, .traits = *traits}, parent, span, .error = error});
}

static void release_record(AllocationRecord *record) {
    free(record->uses.items);
    free(record->freed_at);
    free(record);
}

void allocations_free_due(Device *device, uint64_t first_ticket_left) {
    while (device->first_due && device->first_due->last_ticket < first_ticket_left) {
        AllocationRecord *record = device->first_due;
        device->first_due = record->next_due;
        device->last_due = device->first_due ? device->last_due : NULL;
        device->shared_count -= record->is_always_shared;
        guard_forget(device, record->allocation);
        record->allocation->traits.owner = NULL;
        memory_free(device->space, record->allocation, record->freed_at);
        release_record(record);
    }
}

void device_free(Device *device, MemoryAllocation *allocation, const char *freed_at) {
    CommandQueue *queue = &device->queue;
    AllocationRecord *record = allocation->traits.owner;
    record->freed_at = freed_at ? strdup(freed_at) : NULL;
    pthread_mutex_lock(&queue->mutex);
    device->reserved_bytes -= allocation->root == allocation ? allocation->size_bytes : 0;
    record->last_ticket = queue->last_ticket;
    *(device->last_due ? &device->last_due->next_due : &device->first_due) = record;
    device->last_due = record;
    if (!queue->running && !queue->first)
        allocations_free_due(device, UINT64_MAX);
    pthread_mutex_unlock(&queue->mutex);
}

static void release_record_of(void *context, MemoryAllocation *allocation) {
    (void)context;
    if (allocation->traits.owner)
        release_record(allocation->traits.owner);
}

void allocations_release_records(Device *device) {
    memory_each(device->space, release_record_of, NULL);
}

bool allocation_is_shared(const MemoryAllocation *allocation) {
    const AllocationRecord *record = allocation_record(allocation);
    return record && (record->is_always_shared || record->mappings);
}

uint64_t device_used_bytes(Device *device) {
    pthread_mutex_lock(&device->queue.mutex);
    uint64_t used_bytes = device->reserved_bytes;
    pthread_mutex_unlock(&device->queue.mutex);
    return used_bytes;
}

MemorySpace *device_space(const Device *device) {
    return device->space;
}
