#include "host/api/opencl/memory/map.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/log.h"
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/image.h"
#include "host/api/opencl/queue/command.h"
#include "host/api/opencl/simulator.h"

// It has a copy of the mapping, which an unmapping in another queue may end first.
typedef struct {
    Command command;
    Mapping *mapping, copy;
} MapCommand;

cl_uint map_count(cl_mem memory) {
    cl_uint count = 0;
    state_lock();
    LIST_EACH (mapping, memory->storage->mappings)
        count += (*mapping)->memory == memory && !(*mapping)->is_returned;
    state_unlock();
    return count;
}

// `only` is NULL for all of the object's.
static void forget(cl_mem memory, const Mapping *only) {
    Storage *storage = memory->storage;
    state_lock();
    for (uint32_t i = storage->mappings.count; i-- > 0;) {
        Mapping *mapping = storage->mappings.items[i];
        if (only ? mapping != only : mapping->memory != memory)
            continue;
        storage->mappings.items[i] = LIST_POP(storage->mappings);
        free(mapping);
    }
    state_unlock();
}

void map_forget_all(cl_mem memory) {
    forget(memory, NULL);
}

static void open_mapping(const MapCommand *map) {
    state_lock();
    LIST_EACH (mapping, map->copy.memory->storage->mappings)
        (*mapping)->is_open |= *mapping == map->mapping;
    state_unlock();
}

// What the host does through the pointer is unseen, so all that it may write counts as written.
static void check_mapping(const MapCommand *map) {
    const Mapping *mapping = &map->copy;
    HazardScan scan = {.command = &map->command};
    hazard_check_order(&scan, hazard_access_of_box(mapping->memory, &mapping->box, false));
    if (!map_writes(mapping))
        hazard_check_host_read(&scan, mapping->memory, &mapping->box);
    for (size_t row = 0; map_writes(mapping) && row < box_row_count(&mapping->box); row++)
        storage_mark_set(mapping->memory->storage, box_row_offset(&mapping->box, row), mapping->box.size[0]);
    log_command_findings(scan.command->call_name, &scan.findings);
}

static cl_int run_map(Command *command) {
    const MapCommand *map = (MapCommand *)command;
    open_mapping(map);
    if (!simulator->setup.settings.no_check)
        check_mapping(map);
    bool moves_bytes = map->copy.flags != CL_MAP_WRITE_INVALIDATE_REGION;
    command->duration_us = simulator_transfer_us(moves_bytes ? box_byte_count(&map->copy.box) : 0, 0);
    return CL_COMPLETE;
}

static cl_int run_unmap(Command *command) {
    const Mapping *mapping = &((MapCommand *)command)->copy;
    if (!simulator->setup.settings.no_check && map_writes(mapping)) {
        HazardScan scan = {.command = command};
        hazard_check_order(&scan, hazard_access_of_box(mapping->memory, &mapping->box, true));
        log_command_findings(scan.command->call_name, &scan.findings);
    }
    command->duration_us = simulator_transfer_us(0, map_writes(mapping) ? box_byte_count(&mapping->box) : 0);
    return CL_COMPLETE;
}

static void release_map(Command *command) {
    object_drop(((MapCommand *)command)->copy.memory);
}

static void release_unmap(Command *command) {
    const MapCommand *unmap = (MapCommand *)command;
    forget(unmap->copy.memory, unmap->mapping);
    release_map(command);
}

static Command *create(Mapping *mapping, CommandRun *run, CommandRelease *release) {
    MapCommand *map = command_create(sizeof *map, run, release);
    map->mapping = mapping;
    map->copy =
        (Mapping){.memory = object_hold(mapping->memory), .box = mapping->box, .flags = mapping->flags};
    return &map->command;
}

static bool check_flags(Call *call, cl_mem memory, cl_map_flags flags) {
    return REQUIRE(call, flags <= (CL_MAP_READ | CL_MAP_WRITE) || flags == CL_MAP_WRITE_INVALIDATE_REGION,
                   CL_INVALID_VALUE, "0x%" PRIX64 " is no set of map flags that go together", flags) &&
           memory_check_host_access(call, memory, flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ);
}

// NULL where it is for writing, and overlaps another such.
static Mapping *add_mapping(Mapping wanted) {
    Storage *storage = wanted.memory->storage;
    bool clashes = false;
    state_lock();
    LIST_EACH (other, storage->mappings)
        clashes |= map_writes(&wanted) && map_writes(*other) && !(*other)->is_returned &&
                   box_overlaps(&wanted.box, &(*other)->box);
    Mapping *mapping = clashes ? NULL : alloc_zeroed(1, sizeof *mapping);
    if (mapping) {
        *mapping = wanted;
        LIST_PUSH(NULL, storage->mappings, mapping);
    }
    state_unlock();
    return mapping;
}

static void *map_box(Call *call, const Submission *submission, cl_mem memory, Box box, cl_map_flags flags) {
    if (!check_flags(call, memory, flags))
        return NULL;
    box.offset_bytes += memory->offset_bytes;
    Mapping *mapping = add_mapping((Mapping){.memory = memory, .box = box, .flags = flags});
    if (!REQUIRE(call, mapping, CL_INVALID_OPERATION, "some of these bytes are still mapped for writing"))
        return NULL;
    if (command_submit(call, submission, create(mapping, run_map, release_map)))
        return memory->storage->bytes + box.offset_bytes;
    forget(memory, mapping);
    return NULL;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                         cl_event *event, cl_int *status) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_MAP_BUFFER, queue, wait_count, waits, event, is_blocking};
    void *pointer = NULL;
    if (command_check(&call, &submission) && buffer_check(&call, buffer) &&
        REQUIRE(&call, size, CL_INVALID_VALUE, "the size is 0") &&
        buffer_check_range(&call, buffer, offset, size))
        pointer = map_box(&call, &submission, buffer, box_of_range(offset, size), flags);
    return call_end_with(&call, pointer, status);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool is_blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                        cl_uint wait_count, const cl_event *waits, cl_event *event, cl_int *status) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_MAP_IMAGE, queue, wait_count, waits, event, is_blocking};
    Box box;
    void *pointer = NULL;
    if (command_check(&call, &submission) && image_take_box(&call, image, origin, region, &box) &&
        REQUIRE(&call, row_pitch && (slice_pitch || !image_slice_pitch(image)), CL_INVALID_VALUE,
                "there is no place to return the image's pitches")) {
        *row_pitch = box.pitch_bytes[0];
        if (slice_pitch)
            *slice_pitch = image_slice_pitch(image);
        pointer = map_box(&call, &submission, image, box, flags);
    }
    return call_end_with(&call, pointer, status);
}

static Mapping *take_back(cl_mem memory, const void *pointer) {
    Mapping *found = NULL;
    state_lock();
    LIST_EACH (item, memory->storage->mappings) {
        Mapping *mapping = *item;
        if (mapping->memory == memory && !mapping->is_returned &&
            memory->storage->bytes + mapping->box.offset_bytes == pointer)
            found = mapping;
    }
    if (found)
        found->is_returned = true;
    state_unlock();
    return found;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_UNMAP_MEM_OBJECT, queue, wait_count, waits, .event = event};
    if (command_check(&call, &submission) && object_check(&call, &memory_class, memory)) {
        Mapping *mapping = take_back(memory, pointer);
        if (REQUIRE(&call, mapping, CL_INVALID_VALUE,
                    "the pointer is not one at which this memory object is mapped"))
            command_submit(&call, &submission, create(mapping, run_unmap, release_unmap));
    }
    return call_end(&call);
}
