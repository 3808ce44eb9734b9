// Submits copies, fills and the work of libraries: all that names memory by pointers and sizes.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/bugs/bugs.h"

static bool is_empty(const size_t size[3]) {
    return !size[0] || !size[1] || !size[2];
}

static Box box_of(CudaRegion region, const size_t size[3]) {
    size_t row_pitch = size[1] > 1 ? region.pitch_bytes[0] : size[0];
    return (Box){
        .size = {size[0], size[1], size[2]},
        .pitch_bytes = {row_pitch, size[2] > 1 ? region.pitch_bytes[1] : box_product(row_pitch, size[1])}};
}

static bool check_region(CudaRegion region, const size_t size[3], const char *role, cudaError_t bad_pitch) {
    Box box = box_of(region, size), slice = box;
    slice.size[2] = 1;
    return is_empty(size) || (CUDA_REQUIRE(box.pitch_bytes[0] >= size[0], bad_pitch,
                                           "the %s's rows have %zu bytes, but its pitch is only %zu", role,
                                           size[0], box.pitch_bytes[0]) &&
                              CUDA_REQUIRE(box.pitch_bytes[1] >= box_extent(&slice), bad_pitch,
                                           "the %s's slices overlap", role) &&
                              CUDA_REQUIRE(region.pointer, cudaErrorInvalidValue, "the %s is NULL", role));
}

bool cuda_check_copy(const CudaCopy *copy) {
    return CUDA_REQUIRE(copy->kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
                        "%d is no direction", (int)copy->kind) &&
           check_region(copy->to, copy->size, "destination", cudaErrorInvalidPitchValue) &&
           check_region(copy->from, copy->size, "source", cudaErrorInvalidPitchValue);
}

bool cuda_check_fill(const CudaFill *fill) {
    return check_region(fill->to, fill->size, "destination", cudaErrorInvalidValue) &&
           CUDA_REQUIRE(fill->value_bytes && fill->value_bytes <= sizeof fill->value &&
                            fill->size[0] % fill->value_bytes == 0,
                        cudaErrorInvalidValue, "a row of %zu bytes does not hold whole values of %u",
                        fill->size[0], fill->value_bytes);
}

// The caller drops the allocation.
static DevicePlace place_of(CudaRegion region, const size_t size[3]) {
    DevicePlace place = {cuda_memory_near(region.pointer), (void *)region.pointer, box_of(region, size)};
    if (place.allocation)
        place.box.offset_bytes = (uintptr_t)region.pointer - place.allocation->address;
    return place;
}

static DeviceEvent *submit_marker(const DeviceSubmission *submission) {
    Error error;
    return cuda_submitted(device_submit_marker(submission, DEVICE_MARKER_ALONE, &error), &error);
}

// Through a buffer of the host's, so that the result is that of memmove.
static DeviceEvent *submit_overlapping(DeviceSubmission submission, DevicePlace to, DevicePlace from) {
    if (to.box.offset_bytes == from.box.offset_bytes && to.box.pitch_bytes[0] == from.box.pitch_bytes[0])
        return submit_marker(&submission);
    cuda_report_overlap(to.allocation);
    const size_t *size = to.box.size;
    DevicePlace between = {.host_bytes = alloc_zeroed(box_byte_count(&to.box), 1),
                           .box = {0, {size[0], size[1], size[2]}, {size[0], size[0] * size[1]}}};
    Error error;
    DeviceEvent *first = device_submit_copy(&submission, between, from, &error);
    submission.waits = &first;
    submission.wait_count = 1;
    submission.context = between.host_bytes;
    submission.ended = free;
    DeviceEvent *second = first ? device_submit_copy(&submission, to, between, &error) : NULL;
    if (!first)
        free(between.host_bytes);
    device_event_release(first);
    return cuda_submitted(second, &error);
}

DeviceEvent *cuda_submit_copy(DeviceSubmission submission, const CudaCopy *copy) {
    if (!cuda_check_copy(copy))
        return NULL;
    if (is_empty(copy->size))
        return submit_marker(&submission);
    DevicePlace to = place_of(copy->to, copy->size), from = place_of(copy->from, copy->size);
    DeviceEvent *end = NULL;
    Error error;
    if (cuda_check_direction(&to, &from, copy->kind) && cuda_check_place(&from, "reads") &&
        cuda_check_place(&to, "writes")) {
        bool reaches_host = !to.allocation || to.allocation->traits.is_pinned;
        end = reaches_host && cuda_fault() ? submit_marker(&submission)
              : device_places_overlap(to, from)
                  ? submit_overlapping(submission, to, from)
                  : cuda_submitted(device_submit_copy(&submission, to, from, &error), &error);
    }
    memory_drop(to.allocation);
    memory_drop(from.allocation);
    return end;
}

DeviceEvent *cuda_submit_fill(DeviceSubmission submission, const CudaFill *fill) {
    if (!cuda_check_fill(fill))
        return NULL;
    if (is_empty(fill->size))
        return submit_marker(&submission);
    DevicePlace to = place_of(fill->to, fill->size);
    DeviceEvent *end = NULL;
    Error error;
    if (cuda_check_on_device(&to, "the destination") && cuda_check_place(&to, "writes"))
        end = cuda_submitted(device_submit_fill(&submission, to, &fill->value, fill->value_bytes, &error),
                             &error);
    memory_drop(to.allocation);
    return end;
}

static bool resolve_range(const SimtCudaRange *given, DeviceWorkRange *range) {
    CudaRegion region = {given->pointer, {given->pitch_bytes[0], given->pitch_bytes[1]}};
    const char *name = given->name ? given->name : "an argument";
    if (is_empty(given->size))
        return true;
    *range = (DeviceWorkRange){place_of(region, given->size), given->name, given->is_read, given->is_written};
    char role[80], action[96];
    snprintf(role, sizeof role, "'%s'", name);
    snprintf(action, sizeof action, "%s, as %s,", given->is_written ? "writes" : "reads", role);
    return check_region(region, given->size, "argument", cudaErrorInvalidValue) &&
           (given->may_be_on_host || cuda_check_on_device(&range->place, role)) &&
           cuda_check_place(&range->place, action);
}

DeviceEvent *cuda_submit_work(DeviceSubmission submission, const SimtCudaWork *work) {
    DeviceWorkRange *ranges = alloc_zeroed(work->range_count + 1, sizeof *ranges);
    bool is_valid = true;
    for (unsigned i = 0; is_valid && i < work->range_count; i++)
        is_valid = resolve_range(&work->ranges[i], &ranges[i]);
    DeviceWork resolved = {ranges,        work->range_count, work->time_us,
                           work->compute, work->arguments,   work->argument_bytes};
    Error error;
    DeviceEvent *end =
        is_valid ? cuda_submitted(device_submit_work(&submission, &resolved, &error), &error) : NULL;
    for (unsigned i = 0; i < work->range_count; i++)
        memory_drop(ranges[i].place.allocation);
    free(ranges);
    return end;
}
