// The one command behind every copy and fill.
#include "host/device/commands/transfer.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/device/state.h"
#include "sim/memory/marks.h"

typedef struct {
    Command command;
    DevicePlace to, from; // their allocations are held
    uint8_t pattern[DEVICE_MAX_PATTERN_BYTES];
    size_t pattern_bytes; // 0 for a copy
} Transfer;

void transfer_charge(Command *command, const MemoryAllocation *allocation, const Box *box, bool is_write) {
    const DeviceOptions *options = &command->device->options;
    double gb_per_s = is_write ? options->gpu.dram_write_gb_per_s : options->gpu.dram_read_gb_per_s;
    command->duration_us += (double)box_byte_count(box) / gb_per_s / 1000;
    command->device->last_command = hash_mix(allocation->address, box_byte_count(box));
    for (size_t row = 0; !options->no_timing && row < box_row_count(box); row++) {
        uint64_t begin = box_row_offset(box, row);
        timing_l2_touch(device_l2(command->device), allocation, (MemorySpan){begin, begin + box->size[0]},
                        is_write);
    }
}

static uint8_t *bytes_of(const DevicePlace *place) {
    return place->allocation ? place->allocation->bytes : place->host_bytes;
}

static void fill_row(uint8_t *row, size_t size_bytes, const uint8_t *pattern, size_t pattern_bytes) {
    memcpy(row, pattern, MIN(pattern_bytes, size_bytes));
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2)
        memcpy(row + done, row, MIN(done, size_bytes - done));
}

static void mark_written(const DevicePlace *to, const DevicePlace *from) {
    for (size_t row = 0; row < box_row_count(&to->box) && !memory_is_all_set(to->allocation); row++) {
        size_t offset = box_row_offset(&to->box, row), size_bytes = to->box.size[0];
        if (from->allocation)
            memory_copy_marks(to->allocation, offset, from->allocation, box_row_offset(&from->box, row),
                              size_bytes);
        else
            memory_mark_set(to->allocation, (MemorySpan){offset, offset + size_bytes});
    }
}

static void check(Transfer *transfer) {
    const DevicePlace *to = &transfer->to, *from = &transfer->from;
    HazardScan scan = {.command = &transfer->command};
    if (from->allocation)
        hazard_check_use(&scan, hazard_access_of_box(from->allocation, &from->box, false));
    if (to->allocation) {
        hazard_check_use(&scan, hazard_access_of_box(to->allocation, &to->box, true));
        mark_written(to, from);
    }
    if (from->allocation && (!to->allocation || to->allocation->traits.is_pinned))
        hazard_check_host_read(&scan, from->allocation, &from->box);
}

// A copy between the device and the host takes the bus's time in place of DRAM's.
static void cross_bus(Transfer *transfer) {
    Command *command = &transfer->command;
    const MemoryAllocation *to = transfer->to.allocation, *from = transfer->from.allocation;
    bool is_to_host = !to || to->traits.is_pinned, is_from_host = !from || from->traits.is_pinned;
    if (is_to_host == is_from_host || transfer->pattern_bytes)
        return;
    const Gpu *gpu = &command->device->options.gpu;
    double gb_per_s = to && from ? gpu->pinned_gb_per_s : gpu->pageable_gb_per_s;
    command->engine = is_to_host ? ENGINE_TO_HOST : ENGINE_TO_DEVICE;
    command->duration_us = gpu->launch_us + (double)box_byte_count(&transfer->to.box) / gb_per_s / 1000;
}

static bool run(Command *command, DeviceReport *report, Error *error) {
    (void)report, (void)error;
    Transfer *transfer = (Transfer *)command;
    const DevicePlace *to = &transfer->to, *from = &transfer->from;
    command->duration_us = command->device->options.gpu.launch_us;
    if (from->allocation)
        transfer_charge(command, from->allocation, &from->box, false);
    if (to->allocation)
        transfer_charge(command, to->allocation, &to->box, true);
    if (command->device->options.serves_cuda)
        cross_bus(transfer);
    if (command->device->options.checks_commands)
        check(transfer);
    if (!transfer->pattern_bytes)
        box_copy(bytes_of(to), &to->box, bytes_of(from), &from->box);
    for (size_t row = 0; transfer->pattern_bytes && row < box_row_count(&to->box); row++)
        fill_row(bytes_of(to) + box_row_offset(&to->box, row), to->box.size[0], transfer->pattern,
                 transfer->pattern_bytes);
    return true;
}

static void release(Command *command) {
    const Transfer *transfer = (Transfer *)command;
    if (transfer->to.allocation)
        memory_drop(transfer->to.allocation);
    if (transfer->from.allocation)
        memory_drop(transfer->from.allocation);
}

bool transfer_check_place(const DevicePlace *place, Error *error) {
    const MemoryAllocation *allocation = place->allocation;
    size_t offset = place->box.offset_bytes, extent = box_extent(&place->box);
    if (!allocation)
        return place->host_bytes || error_set(error, "the host's pointer is NULL");
    return (offset <= allocation->size_bytes && extent <= allocation->size_bytes - offset) ||
           error_set(error, "%zu bytes at offset %zu run past the end of an allocation of %" PRIu64 " bytes",
                     extent, offset, allocation->size_bytes);
}

static Transfer *create(const DeviceSubmission *submission, DevicePlace to, DevicePlace from, Error *error) {
    static const CommandKind kind = {run, release};
    Transfer *transfer = command_create(submission, &kind, sizeof *transfer, error);
    if (!transfer)
        return NULL;
    transfer->to = to;
    transfer->from = from;
    if (to.allocation)
        memory_hold(to.allocation);
    if (from.allocation)
        memory_hold(from.allocation);
    return transfer;
}

bool device_places_overlap(DevicePlace a, DevicePlace b) {
    if (!a.allocation || !b.allocation || a.allocation->root != b.allocation->root)
        return false;
    a.box.offset_bytes += a.allocation->offset_bytes;
    b.box.offset_bytes += b.allocation->offset_bytes;
    return box_overlaps(&a.box, &b.box);
}

DeviceEvent *device_submit_copy(const DeviceSubmission *submission, DevicePlace to, DevicePlace from,
                                Error *error) {
    bool is_valid =
        transfer_check_place(&to, error) && transfer_check_place(&from, error) &&
        (!device_places_overlap(to, from) || error_set(error, "the source and the destination overlap"));
    Transfer *transfer = is_valid ? create(submission, to, from, error) : NULL;
    return transfer ? command_submit(submission, &transfer->command, error) : NULL;
}

DeviceEvent *device_submit_fill(const DeviceSubmission *submission, DevicePlace to, const void *pattern,
                                size_t pattern_bytes, Error *error) {
    bool is_valid = transfer_check_place(&to, error) &&
                    ((pattern_bytes && pattern_bytes <= DEVICE_MAX_PATTERN_BYTES) ||
                     error_set(error, "a pattern has from 1 to %d bytes", DEVICE_MAX_PATTERN_BYTES));
    Transfer *transfer = is_valid ? create(submission, to, (DevicePlace){0}, error) : NULL;
    if (!transfer)
        return NULL;
    memcpy(transfer->pattern, pattern, pattern_bytes);
    transfer->pattern_bytes = pattern_bytes;
    return command_submit(submission, &transfer->command, error);
}
