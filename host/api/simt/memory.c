// Allocations, and copies between them and the host.
#include <inttypes.h>

#include "host/api/simt/handles.h"

static simt_status allocate(simt_context *context, const MemoryRequest *request, simt_address *address) {
    Error error;
    const MemoryAllocation *allocation = device_allocate(context->device, request, &error);
    *address = allocation ? allocation->address : 0;
    return allocation ? SIMT_OK : api_fail(&error);
}

simt_status simt_allocate(simt_context *context, uint64_t size_bytes, const char *name,
                          simt_address *address) {
    if (!context || !address)
        return API_REFUSE_NULL();
    MemoryTraits traits = {.name = name, .starts_unset = true, .belongs_to_program = true};
    return allocate(context, &(MemoryRequest){.size_bytes = size_bytes, .traits = traits}, address);
}

simt_status simt_wrap(simt_context *context, void *memory, uint64_t size_bytes, unsigned flags,
                      const char *name, simt_address *address) {
    if (!context || !address || (!memory && size_bytes))
        return API_REFUSE_NULL();
    if (flags & ~(unsigned)(SIMT_READ_ONLY | SIMT_SHARED))
        return api_refuse(SIMT_ERROR_INVALID, "simt_wrap knows no flags %#x", flags);
    MemoryTraits traits = {
        .name = name, .is_read_only = flags & SIMT_READ_ONLY, .belongs_to_program = flags & SIMT_SHARED};
    return allocate(
        context, &(MemoryRequest){.size_bytes = size_bytes, .host_bytes = memory, .traits = traits}, address);
}

static const char *name_of(const MemoryAllocation *allocation) {
    return allocation->traits.name ? allocation->traits.name : "the allocation";
}

MemoryAllocation *api_find_memory(const simt_context *context, simt_address address, uint64_t size_bytes,
                                  Error *error) {
    MemoryAllocation *allocation = memory_find(device_space(context->device), address);
    if (!allocation)
        error_set(error, "0x%" PRIx64 " is in no allocation of this context", address);
    else if (allocation->is_freed)
        error_set(error, "%s at 0x%" PRIx64 " has been freed", name_of(allocation), allocation->address);
    else if (!memory_contains(allocation, address, size_bytes))
        error_set(error, "%" PRIu64 " bytes at offset %" PRId64 " are not within %s, which has %" PRIu64,
                  size_bytes, (int64_t)(address - allocation->address), name_of(allocation),
                  allocation->size_bytes);
    else
        return allocation;
    if (allocation)
        memory_drop(allocation);
    return NULL;
}

simt_status simt_free(simt_context *context, simt_address address) {
    if (!context)
        return API_REFUSE_NULL();
    if (!address)
        return SIMT_OK;
    Error error;
    MemoryAllocation *allocation = api_find_memory(context, address, 0, &error);
    if (!allocation)
        return api_fail(&error);
    bool is_own = address == allocation->address && !context_has_variable(context, allocation) &&
                  !allocation->traits.heap_entry;
    if (is_own) {
        device_free(context->device, allocation, NULL);
        device_synchronize(context->device);
    }
    memory_drop(allocation);
    return is_own
               ? SIMT_OK
               : api_refuse(SIMT_ERROR_INVALID,
                            "0x%" PRIx64 " is not an address that simt_allocate or simt_wrap gave", address);
}

// One side of a transfer: an address, or else the host's bytes.
typedef struct {
    simt_address address;
    void *host_bytes;
} Side;

typedef struct {
    const char *call_name;
    simt_stream *stream;
    Side to, from;
    const uint8_t *pattern; // for a fill, in place of `from`
    uint64_t size_bytes;
    Error error;
    bool has_failed;
} Transfer;

// A transfer has no result to hold findings, so one that races with a launch in another stream fails instead.
static void note_fault(void *context, DeviceReport *report) {
    Transfer *transfer = context;
    if (report->error)
        transfer->error = *report->error;
    transfer->has_failed = report->error;
    for (uint32_t i = 0; report->findings && i < report->findings->list.count && !transfer->has_failed; i++) {
        const Finding *finding = &report->findings->list.items[i];
        transfer->has_failed = !finding->is_warning;
        LIST_EACH (suppression, transfer->stream->handle.context->suppressions)
            transfer->has_failed &= !finding_pattern_matches(suppression, finding);
        error_set(&transfer->error, "%s: %s", finding_kind_names[finding->kind], finding->message);
    }
}

static bool find_place(Transfer *transfer, Side side, DevicePlace *place) {
    uint64_t offset_bytes = 0;
    *place = (DevicePlace){.host_bytes = side.host_bytes};
    if (!side.host_bytes) {
        place->allocation = api_find_memory(transfer->stream->handle.context, side.address,
                                            transfer->size_bytes, &transfer->error);
        if (!place->allocation)
            return false;
        offset_bytes = side.address - place->allocation->address;
    }
    place->box = box_of_range(offset_bytes, transfer->size_bytes);
    return true;
}

static bool submit(Transfer *transfer, DevicePlace to, DevicePlace from) {
    Error *error = &transfer->error;
    if (to.allocation && to.allocation->traits.is_read_only && !to.allocation->traits.is_constant)
        return error_set(error, "%s is read-only", name_of(to.allocation));
    if (device_places_overlap(to, from))
        return error_set(error, "the source and the destination overlap");
    DeviceSubmission submission = {.stream = transfer->stream->stream,
                                   .is_blocking = true,
                                   .call_name = transfer->call_name,
                                   .context = transfer,
                                   .ran = note_fault};
    DeviceEvent *event = transfer->pattern ? device_submit_fill(&submission, to, transfer->pattern, 1, error)
                                           : device_submit_copy(&submission, to, from, error);
    device_event_release(event);
    return event && !transfer->has_failed;
}

static simt_status run_transfer(Transfer *transfer) {
    DevicePlace to = {0}, from = {0};
    bool is_done =
        !transfer->size_bytes ||
        (find_place(transfer, transfer->to, &to) &&
         (transfer->pattern || find_place(transfer, transfer->from, &from)) && submit(transfer, to, from));
    if (to.allocation)
        memory_drop(to.allocation);
    if (from.allocation)
        memory_drop(from.allocation);
    return is_done ? SIMT_OK : api_fail(&transfer->error);
}

simt_status simt_write(simt_stream *stream, simt_address to, const void *from, uint64_t size_bytes) {
    if (!stream || (!from && size_bytes))
        return API_REFUSE_NULL();
    return run_transfer(&(Transfer){.call_name = __func__,
                                    .stream = stream,
                                    .to.address = to,
                                    .from.host_bytes = (void *)from,
                                    .size_bytes = size_bytes});
}

simt_status simt_read(simt_stream *stream, void *to, simt_address from, uint64_t size_bytes) {
    if (!stream || (!to && size_bytes))
        return API_REFUSE_NULL();
    return run_transfer(&(Transfer){.call_name = __func__,
                                    .stream = stream,
                                    .to.host_bytes = to,
                                    .from.address = from,
                                    .size_bytes = size_bytes});
}

simt_status simt_copy(simt_stream *stream, simt_address to, simt_address from, uint64_t size_bytes) {
    if (!stream)
        return API_REFUSE_NULL();
    return run_transfer(&(Transfer){.call_name = __func__,
                                    .stream = stream,
                                    .to.address = to,
                                    .from.address = from,
                                    .size_bytes = size_bytes});
}

simt_status simt_fill(simt_stream *stream, simt_address to, uint8_t byte, uint64_t size_bytes) {
    if (!stream)
        return API_REFUSE_NULL();
    return run_transfer(&(Transfer){.call_name = __func__,
                                    .stream = stream,
                                    .to.address = to,
                                    .pattern = &byte,
                                    .size_bytes = size_bytes});
}
