// Mapping. The host gets a pointer to the allocation's own bytes, so nothing is copied.
#include <stdlib.h>

#include "host/device/commands/transfer.h"
#include "host/device/state.h"
#include "sim/memory/marks.h"

typedef struct {
    Command command;
    DeviceMapping *mapping; // held
} MapCommand;

static void drop(DeviceMapping *mapping) {
    if (--mapping->hold_count)
        return;
    memory_drop(mapping->allocation);
    free(mapping);
}

void device_mapping_forget(DeviceMapping *mapping) {
    Device *device = mapping->device;
    pthread_mutex_lock(&device->queue.mutex);
    AllocationRecord *record = allocation_record(mapping->allocation);
    DeviceMapping **link = record ? &record->mappings : &mapping->next;
    while (*link && *link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    device->shared_count--;
    pthread_mutex_unlock(&device->queue.mutex);
    drop(mapping);
}

// What the host does through the pointer is unseen, so all that it may write counts as written.
static void check_map(Command *command, const DeviceMapping *mapping) {
    HazardScan scan = {.command = command};
    hazard_check_order(&scan, hazard_access_of_box(mapping->allocation, &mapping->box, false));
    if (mapping->access == DEVICE_MAP_READ) {
        hazard_check_host_read(&scan, mapping->allocation, &mapping->box);
        return;
    }
    for (size_t row = 0; row < box_row_count(&mapping->box); row++) {
        size_t offset = box_row_offset(&mapping->box, row);
        memory_mark_set(mapping->allocation, (MemorySpan){offset, offset + mapping->box.size[0]});
    }
}

static bool run_map(Command *command, DeviceReport *report, Error *error) {
    (void)report, (void)error;
    DeviceMapping *mapping = ((MapCommand *)command)->mapping;
    mapping->is_open = true;
    command->duration_us = command->device->options.gpu.launch_us;
    if (mapping->access != DEVICE_MAP_OVERWRITE)
        transfer_charge(command, mapping->allocation, &mapping->box, false);
    if (command->device->options.checks_commands)
        check_map(command, mapping);
    return true;
}

static bool run_unmap(Command *command, DeviceReport *report, Error *error) {
    (void)report, (void)error;
    const DeviceMapping *mapping = ((MapCommand *)command)->mapping;
    command->duration_us = command->device->options.gpu.launch_us;
    if (mapping->access == DEVICE_MAP_READ)
        return true;
    transfer_charge(command, mapping->allocation, &mapping->box, true);
    if (command->device->options.checks_commands)
        hazard_check_order(&(HazardScan){.command = command},
                           hazard_access_of_box(mapping->allocation, &mapping->box, true));
    return true;
}

static void release_map(Command *command) {
    drop(((MapCommand *)command)->mapping);
}

// The mapping stays the caller's if the command could not be submitted.
static void release_unmap(Command *command) {
    if (command->ticket)
        device_mapping_forget(((MapCommand *)command)->mapping);
}

static DeviceMapping *create_mapping(Device *device, DevicePlace place, DeviceMapAccess access,
                                     Error *error) {
    DeviceMapping *mapping = command_allocate(1, sizeof *mapping, error);
    if (!mapping)
        return NULL;
    *mapping = (DeviceMapping){device, memory_hold(place.allocation), place.box, access, .hold_count = 2};
    pthread_mutex_lock(&device->queue.mutex);
    AllocationRecord *record = allocation_record(place.allocation);
    if (record) {
        mapping->next = record->mappings;
        record->mappings = mapping;
    }
    device->shared_count++;
    pthread_mutex_unlock(&device->queue.mutex);
    return mapping;
}

DeviceEvent *device_submit_map(const DeviceSubmission *submission, DevicePlace place, DeviceMapAccess access,
                               DeviceMapping **mapping, Error *error) {
    static const CommandKind kind = {run_map, release_map};
    MapCommand *map =
        transfer_check_place(&place, error) ? command_create(submission, &kind, sizeof *map, error) : NULL;
    *mapping = map ? create_mapping(submission->stream->device, place, access, error) : NULL;
    if (!*mapping) {
        free(map);
        return NULL;
    }
    map->mapping = *mapping;
    DeviceEvent *event = command_submit(submission, &map->command, error);
    if (!event) {
        device_mapping_forget(*mapping);
        *mapping = NULL;
    }
    return event;
}

DeviceEvent *device_submit_unmap(const DeviceSubmission *submission, DeviceMapping *mapping, Error *error) {
    static const CommandKind kind = {run_unmap, release_unmap};
    MapCommand *unmap = command_create(submission, &kind, sizeof *unmap, error);
    if (!unmap)
        return NULL;
    unmap->mapping = mapping;
    return command_submit(submission, &unmap->command, error);
}
