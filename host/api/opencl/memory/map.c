#include "host/api/opencl/memory/map.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/unwind.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/image.h"
#include "host/api/opencl/queue/command.h"

// Guarded by the state lock. It lasts from the call that maps to the call that unmaps.
typedef struct Mapping {
    cl_mem memory;
    DevicePlace place;
    DeviceMapAccess access;
    DeviceMapping *device_mapping;
    bool is_out; // the program has its pointer, and no call is taking that back
} Mapping;

static cl_mem root_of(cl_mem memory) {
    while (memory->parent)
        memory = memory->parent;
    return memory;
}

cl_uint map_count(cl_mem memory) {
    cl_uint count = 0;
    state_lock();
    LIST_EACH (mapping, root_of(memory)->mappings)
        count += (*mapping)->memory == memory;
    state_unlock();
    return count;
}

// `only` is NULL for all of the object's.
static void forget(cl_mem memory, const Mapping *only) {
    cl_mem root = root_of(memory);
    state_lock();
    for (uint32_t i = root->mappings.count; i-- > 0;) {
        Mapping *mapping = root->mappings.items[i];
        if (only ? mapping != only : mapping->memory != memory)
            continue;
        root->mappings.items[i] = LIST_POP(root->mappings);
        if (mapping->device_mapping)
            device_mapping_forget(mapping->device_mapping);
        free(mapping);
    }
    state_unlock();
}

void map_forget_all(cl_mem memory) {
    forget(memory, NULL);
    free(memory->mappings.items);
}

static bool check_flags(Call *call, cl_mem memory, cl_map_flags flags) {
    return REQUIRE(call, flags <= (CL_MAP_READ | CL_MAP_WRITE) || flags == CL_MAP_WRITE_INVALIDATE_REGION,
                   CL_INVALID_VALUE, "0x%" PRIX64 " is no set of map flags that go together", flags) &&
           memory_check_host_access(call, memory, flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ);
}

// NULL where it is for writing, and overlaps another such.
static Mapping *add_mapping(Mapping wanted) {
    cl_mem root = root_of(wanted.memory);
    bool clashes = false;
    state_lock();
    LIST_EACH (other, root->mappings)
        clashes |= wanted.access != DEVICE_MAP_READ && (*other)->access != DEVICE_MAP_READ &&
                   device_places_overlap(wanted.place, (*other)->place);
    Mapping *mapping = clashes ? NULL : alloc_zeroed(1, sizeof *mapping);
    if (mapping) {
        *mapping = wanted;
        LIST_PUSH(NULL, root->mappings, mapping);
    }
    state_unlock();
    return mapping;
}

static void hand_out(void *mapping) {
    state_lock();
    ((Mapping *)mapping)->is_out = true;
    state_unlock();
}

static void withdraw(void *mapping) {
    forget(((Mapping *)mapping)->memory, mapping);
}

static DeviceEvent *submit_map(const DeviceSubmission *submission, void *details, Error *error) {
    Mapping *mapping = details;
    return device_submit_map(submission, mapping->place, mapping->access, &mapping->device_mapping, error);
}

static void *map_box(Call *call, const Submission *submission, cl_mem memory, Box box, cl_map_flags flags) {
    if (!check_flags(call, memory, flags))
        return NULL;
    DeviceMapAccess access = flags == CL_MAP_READ                      ? DEVICE_MAP_READ
                             : flags == CL_MAP_WRITE_INVALIDATE_REGION ? DEVICE_MAP_OVERWRITE
                                                                       : DEVICE_MAP_WRITE;
    Mapping *mapping = add_mapping((Mapping){memory, {memory->allocation, .box = box}, .access = access});
    if (!REQUIRE(call, mapping, CL_INVALID_OPERATION, "some of these bytes are still mapped for writing"))
        return NULL;
    Cleanup added;
    cleanup_push(&added, withdraw, mapping);
    bool is_mapped = command_enqueue(call, submission,
                                     (Command){submit_map, mapping, (void *[]){memory}, .object_count = 1});
    cleanup_pop(&added);
    (is_mapped ? hand_out : withdraw)(mapping);
    return is_mapped ? memory_bytes(memory) + box.offset_bytes : NULL;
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
    LIST_EACH (item, root_of(memory)->mappings) {
        Mapping *mapping = *item;
        if (mapping->memory == memory && mapping->is_out &&
            memory_bytes(memory) + mapping->place.box.offset_bytes == pointer)
            found = mapping;
    }
    if (found)
        found->is_out = false;
    state_unlock();
    return found;
}

static DeviceEvent *submit_unmap(const DeviceSubmission *submission, void *details, Error *error) {
    Mapping *mapping = details;
    DeviceEvent *event = device_submit_unmap(submission, mapping->device_mapping, error);
    if (event)
        mapping->device_mapping = NULL;
    return event;
}

// If the command is refused, the program still has the mapping.
static void unmap(Call *call, const Submission *submission, Mapping *mapping) {
    Cleanup taken;
    cleanup_push(&taken, hand_out, mapping);
    command_enqueue(call, submission,
                    (Command){submit_unmap, mapping, (void *[]){mapping->memory}, .object_count = 1});
    cleanup_pop(&taken);
    (mapping->device_mapping ? hand_out : withdraw)(mapping);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_UNMAP_MEM_OBJECT, queue, wait_count, waits, .event = event};
    if (command_check(&call, &submission) && object_check(&call, &memory_class, memory)) {
        Mapping *mapping = take_back(memory, pointer);
        if (REQUIRE(&call, mapping, CL_INVALID_VALUE,
                    "the pointer is not one at which this memory object is mapped"))
            unmap(&call, &submission, mapping);
    }
    return call_end(&call);
}
