#include "host/api/opencl/memory/transfer.h"

#include <string.h>

#include "base/bits.h"
#include "host/api/opencl/log.h"
#include "host/api/opencl/memory/memory.h"
#include "host/api/opencl/simulator.h"

// Its boxes count from the start of the storage.
typedef struct {
    Command command;
    TransferEnd to, from;
    uint8_t pattern[TRANSFER_MAX_PATTERN_BYTES];
    size_t pattern_bytes; // 0 for a copy
} Transfer;

static uint8_t *bytes_of(const TransferEnd *end) {
    return end->memory ? end->memory->storage->bytes : end->host_bytes;
}

static void fill_row(uint8_t *row, size_t size_bytes, const uint8_t *pattern, size_t pattern_bytes) {
    memcpy(row, pattern, MIN(pattern_bytes, size_bytes));
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2)
        memcpy(row + done, row, MIN(done, size_bytes - done));
}

static void mark_written(const TransferEnd *to, const TransferEnd *from) {
    Storage *storage = to->memory->storage;
    for (size_t row = 0; storage->is_set && row < box_row_count(&to->box); row++) {
        size_t offset = box_row_offset(&to->box, row), size_bytes = to->box.size[0];
        if (from->memory)
            storage_copy_marks(storage, offset, from->memory->storage, box_row_offset(&from->box, row),
                               size_bytes);
        else
            storage_mark_set(storage, offset, size_bytes);
    }
    storage_settle_marks(storage);
}

static void check(const Transfer *transfer) {
    const TransferEnd *to = &transfer->to, *from = &transfer->from;
    HazardScan scan = {.command = &transfer->command};
    if (from->memory)
        hazard_check_use(&scan, hazard_access_of_box(from->memory, &from->box, false));
    if (to->memory) {
        hazard_check_use(&scan, hazard_access_of_box(to->memory, &to->box, true));
        mark_written(to, from);
    } else {
        hazard_check_host_read(&scan, from->memory, &from->box);
    }
    log_command_findings(scan.command->call_name, &scan.findings);
}

static cl_int run(Command *command) {
    const Transfer *transfer = (Transfer *)command;
    const TransferEnd *to = &transfer->to, *from = &transfer->from;
    if (!simulator->setup.settings.no_check)
        check(transfer);
    if (!transfer->pattern_bytes)
        box_copy(bytes_of(to), &to->box, bytes_of(from), &from->box);
    for (size_t row = 0; transfer->pattern_bytes && row < box_row_count(&to->box); row++)
        fill_row(bytes_of(to) + box_row_offset(&to->box, row), to->box.size[0], transfer->pattern,
                 transfer->pattern_bytes);
    size_t size_bytes = box_byte_count(&to->box);
    command->duration_us = simulator_transfer_us(from->memory ? size_bytes : 0, to->memory ? size_bytes : 0);
    return CL_COMPLETE;
}

static void release(Command *command) {
    const Transfer *transfer = (Transfer *)command;
    object_drop(transfer->to.memory);
    object_drop(transfer->from.memory);
}

static TransferEnd in_storage(TransferEnd end) {
    if (end.memory)
        end.box.offset_bytes += end.memory->offset_bytes;
    return end;
}

static Transfer *create(TransferEnd to, TransferEnd from) {
    Transfer *transfer = command_create(sizeof *transfer, run, release);
    transfer->to = to;
    transfer->from = from;
    object_hold(to.memory);
    object_hold(from.memory);
    return transfer;
}

void transfer_copy(Call *call, const Submission *submission, TransferEnd to, TransferEnd from) {
    to = in_storage(to);
    from = in_storage(from);
    bool share_storage = to.memory && from.memory && to.memory->storage == from.memory->storage;
    if (REQUIRE(call, !share_storage || !box_overlaps(&to.box, &from.box), CL_MEM_COPY_OVERLAP,
                "the source and the destination overlap"))
        command_submit(call, submission, &create(to, from)->command);
}

void transfer_fill(Call *call, const Submission *submission, TransferEnd to, const void *pattern,
                   size_t pattern_bytes) {
    Transfer *transfer = create(in_storage(to), (TransferEnd){0});
    memcpy(transfer->pattern, pattern, pattern_bytes);
    transfer->pattern_bytes = pattern_bytes;
    command_submit(call, submission, &transfer->command);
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
