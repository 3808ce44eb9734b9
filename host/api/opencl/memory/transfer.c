#include "host/api/opencl/memory/transfer.h"

#include "host/api/opencl/memory/memory.h"

typedef struct {
    DevicePlace to, from;
    const void *pattern; // NULL for a copy
    size_t pattern_bytes;
} Transfer;

static DevicePlace place_of(TransferEnd end) {
    return (DevicePlace){end.memory ? end.memory->allocation : NULL, end.host_bytes, end.box};
}

static DeviceEvent *submit(const DeviceSubmission *submission, void *details, Error *error) {
    const Transfer *transfer = details;
    return transfer->pattern ? device_submit_fill(submission, transfer->to, transfer->pattern,
                                                  transfer->pattern_bytes, error)
                             : device_submit_copy(submission, transfer->to, transfer->from, error);
}

void transfer_copy(Call *call, const Submission *submission, TransferEnd to, TransferEnd from) {
    Transfer transfer = {.to = place_of(to), .from = place_of(from)};
    if (REQUIRE(call, !device_places_overlap(transfer.to, transfer.from), CL_MEM_COPY_OVERLAP,
                "the source and the destination overlap"))
        command_enqueue(call, submission,
                        (Command){submit, &transfer, (void *[]){to.memory, from.memory}, .object_count = 2});
}

void transfer_fill(Call *call, const Submission *submission, TransferEnd to, const void *pattern,
                   size_t pattern_bytes) {
    Transfer transfer = {.to = place_of(to), .pattern = pattern, .pattern_bytes = pattern_bytes};
    command_enqueue(call, submission, (Command){submit, &transfer, (void *[]){to.memory}, .object_count = 1});
}

void transfer_with_host(Call *call, const Submission *submission, TransferEnd device, TransferEnd host) {
    bool reads = submission->type == CL_COMMAND_READ_BUFFER ||
                 submission->type == CL_COMMAND_READ_BUFFER_RECT || submission->type == CL_COMMAND_READ_IMAGE;
    if (REQUIRE(call, host.host_bytes, CL_INVALID_VALUE, "the host pointer is NULL") &&
        REQUIRE(call, host.box.offset_bytes <= PTRDIFF_MAX && box_extent(&host.box) <= PTRDIFF_MAX,
                CL_INVALID_VALUE, "the host's origin and pitches reach past the end of memory") &&
        memory_check_host_access(call, device.memory, reads, !reads))
        transfer_copy(call, submission, reads ? host : device, reads ? device : host);
}
