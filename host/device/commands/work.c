// A library's work as a command: the host computes it, and it is checked as a copy is.
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "host/device/commands/transfer.h"
#include "host/device/state.h"
#include "sim/memory/marks.h"

typedef struct {
    Command command;
    DeviceWork work;
    DeviceWorkRange *ranges; // their allocations are held
    void **bytes;
    void *arguments;
} WorkCommand;

static void check(WorkCommand *self, const DeviceWorkRange *range, bool is_write) {
    Command *command = &self->command;
    MemoryAllocation *allocation = range->place.allocation;
    const Box *box = &range->place.box;
    if (!allocation || !(is_write ? range->is_written : range->is_read))
        return;
    HazardScan scan = {.command = command};
    HazardAccess access = hazard_access_of_box(allocation, box, is_write);
    access.param_name = range->name;
    if (self->work.compute)
        transfer_charge(command, allocation, box, is_write);
    if (!command->device->options.checks_commands)
        return;
    hazard_check_use(&scan, access);
    if (!is_write)
        hazard_check_read(&scan, access, box);
    for (size_t row = 0; is_write && row < box_row_count(box) && !memory_is_all_set(allocation); row++)
        memory_mark_set(allocation,
                        (MemorySpan){box_row_offset(box, row), box_row_offset(box, row) + box->size[0]});
}

static bool run(Command *command, DeviceReport *report, Error *error) {
    WorkCommand *self = (WorkCommand *)command;
    for (int is_write = 0; is_write < 2; is_write++) {
        for (uint32_t i = 0; i < self->work.range_count; i++)
            check(self, &self->ranges[i], is_write);
    }
    command->duration_us = self->work.time_us;
    if (!self->work.compute)
        return true;
    report->estimated_us = &command->duration_us;
    return self->work.compute(self->arguments, self->bytes) ||
           error_set_as(error, ERROR_OUT_OF_MEMORY, "the host has run out of memory");
}

static void release(Command *command) {
    WorkCommand *self = (WorkCommand *)command;
    for (uint32_t i = 0; self->ranges && i < self->work.range_count; i++)
        memory_drop(self->ranges[i].place.allocation);
    free(self->ranges);
    free((void *)self->bytes);
    free(self->arguments);
}

static bool copy_work(WorkCommand *self, const DeviceWork *work, Error *error) {
    self->work = *work;
    if (!(self->ranges = command_allocate(work->range_count + 1, sizeof *self->ranges, error)) ||
        !(self->bytes = command_allocate(work->range_count + 1, sizeof *self->bytes, error)) ||
        !(self->arguments = command_allocate(1, MAX(work->argument_bytes, 1), error)))
        return false;
    if (work->argument_bytes)
        memcpy(self->arguments, work->arguments, work->argument_bytes);
    for (uint32_t i = 0; i < work->range_count; i++) {
        const DevicePlace *place = &work->ranges[i].place;
        if (place->allocation && !transfer_check_place(place, error))
            return false;
        self->ranges[i] = work->ranges[i];
        self->bytes[i] = place->allocation ? memory_hold(place->allocation)->bytes + place->box.offset_bytes
                                           : place->host_bytes;
    }
    return true;
}

DeviceEvent *device_submit_work(const DeviceSubmission *submission, const DeviceWork *work, Error *error) {
    static const CommandKind kind = {run, release};
    WorkCommand *self = command_create(submission, &kind, sizeof *self, error);
    if (!self)
        return NULL;
    if (copy_work(self, work, error))
        return command_submit(submission, &self->command, error);
    command_discard(&self->command);
    return NULL;
}
