// Hints about managed memory. No page ever moves here, so they are only checked and remembered.
#include <string.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"

enum { PAGE_BYTES = 4096 };

typedef enum { NOWHERE, ON_DEVICE, ON_HOST } Location;
typedef enum { READ_MOSTLY, PREFERRED, PREFETCHED, USED_BY_DEVICE, USED_BY_HOST, HINT_COUNT } Hint;

// One for each page. A hint is a Location, or else a flag.
struct CudaAdvice {
    uint8_t hints[HINT_COUNT];
};

typedef struct {
    struct CudaAdvice *first;
    size_t count;
} Pages;

// A __managed__ variable has no record, and so no pages.
static bool find_pages(const void *pointer, size_t size_bytes, Pages *pages) {
    MemoryAllocation *memory = cuda_memory_at(pointer);
    bool is_managed = memory && memory->traits.is_host_visible && !memory->traits.is_pinned;
    bool fits = is_managed && (uintptr_t)pointer - memory->address + MIN(size_bytes, INT64_MAX) <=
                                  round_up(memory->size_bytes, PAGE_BYTES);
    memory_drop(memory);
    *pages = (Pages){0};
    if (!CUDA_REQUIRE(fits && size_bytes, cudaErrorInvalidValue,
                      "the %zu bytes are not all managed memory of one allocation", size_bytes))
        return false;
    CudaAllocation *allocation = cuda_allocation_at(pointer);
    if (!allocation)
        return true;
    if (!allocation->advice)
        allocation->advice =
            alloc_zeroed(divide_up(allocation->memory->size_bytes, PAGE_BYTES), sizeof *allocation->advice);
    size_t offset_bytes = (uintptr_t)pointer - allocation->memory->address;
    *pages = (Pages){allocation->advice + offset_bytes / PAGE_BYTES,
                     divide_up(offset_bytes % PAGE_BYTES + size_bytes, PAGE_BYTES)};
    return true;
}

static bool set_hint(const void *pointer, size_t size_bytes, Hint hint, unsigned value) {
    Pages pages;
    if (!find_pages(pointer, size_bytes, &pages))
        return false;
    for (size_t i = 0; i < pages.count; i++)
        pages.first[i].hints[hint] = (uint8_t)value;
    return true;
}

// 0 where the pages differ.
static unsigned common_hint(Pages pages, Hint hint) {
    for (size_t i = 1; i < pages.count; i++) {
        if (pages.first[i].hints[hint] != pages.first->hints[hint])
            return 0;
    }
    return pages.count ? pages.first->hints[hint] : 0;
}

// NOWHERE where that fails the call.
static Location location_of(struct cudaMemLocation place) {
    if (place.type == cudaMemLocationTypeDevice)
        return cuda_check_device(place.id) ? ON_DEVICE : NOWHERE;
    return CUDA_REQUIRE(place.type >= cudaMemLocationTypeHost &&
                            place.type <= cudaMemLocationTypeHostNumaCurrent,
                        cudaErrorInvalidValue, "%d is no type of location", (int)place.type)
               ? ON_HOST
               : NOWHERE;
}

static struct cudaMemLocation place_of(int device) {
    return (struct cudaMemLocation){
        device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

static bool prefetch(const void *pointer, size_t size_bytes, struct cudaMemLocation place,
                     cudaStream_t stream) {
    Location location = location_of(place);
    return location && set_hint(pointer, size_bytes, PREFETCHED, location) &&
           cuda_submit(stream, &(CudaOperation){.kind = CUDA_MARKER});
}

cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size, struct cudaMemLocation place,
                                    unsigned flags, cudaStream_t stream) {
    return CUDA_CALL_AS(&cuda_runtime_api, "cudaMemPrefetchAsync", CUDA_USES_DEVICE,
                        cuda_check_flags(flags, 0) && prefetch(pointer, size, place, stream));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream) {
    return CUDA_CALL(prefetch(pointer, size, place_of(device), stream));
}

static bool advise(const void *pointer, size_t size_bytes, enum cudaMemoryAdvise advice,
                   struct cudaMemLocation place) {
    switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
        return set_hint(pointer, size_bytes, READ_MOSTLY, advice == cudaMemAdviseSetReadMostly);
    case cudaMemAdviseSetPreferredLocation:
        return location_of(place) && set_hint(pointer, size_bytes, PREFERRED, location_of(place));
    case cudaMemAdviseUnsetPreferredLocation: return set_hint(pointer, size_bytes, PREFERRED, NOWHERE);
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy:
        return location_of(place) &&
               set_hint(pointer, size_bytes, location_of(place) == ON_HOST ? USED_BY_HOST : USED_BY_DEVICE,
                        advice == cudaMemAdviseSetAccessedBy);
    default: return CUDA_FAIL(cudaErrorInvalidValue, "%d is no advice", (int)advice);
    }
}

cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                             struct cudaMemLocation place) {
    return CUDA_CALL_AS(&cuda_runtime_api, "cudaMemAdvise", CUDA_USES_DEVICE,
                        advise(pointer, size, advice, place));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice, int device) {
    return CUDA_CALL(advise(pointer, size, advice, place_of(device)));
}

static void list_users(Pages pages, int *devices, size_t count) {
    size_t next = 0;
    if (common_hint(pages, USED_BY_DEVICE))
        devices[next++] = 0;
    if (common_hint(pages, USED_BY_HOST) && next < count)
        devices[next++] = cudaCpuDeviceId;
    while (next < count)
        devices[next++] = cudaInvalidDeviceId;
}

static bool get_attribute(int *value, size_t value_bytes, enum cudaMemRangeAttribute attribute, Pages pages) {
    static const int ids[] = {cudaInvalidDeviceId, 0, cudaCpuDeviceId};
    static const int types[] = {cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
                                cudaMemLocationTypeHost};
    bool is_list = attribute == cudaMemRangeAttributeAccessedBy;
    if (!CUDA_GIVEN(value) ||
        !CUDA_REQUIRE(is_list ? value_bytes && value_bytes % sizeof *value == 0
                              : value_bytes == sizeof *value,
                      cudaErrorInvalidValue, "the value cannot have %zu bytes", value_bytes))
        return false;
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly: *value = (int)common_hint(pages, READ_MOSTLY); return true;
    case cudaMemRangeAttributeAccessedBy: list_users(pages, value, value_bytes / sizeof *value); return true;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId: *value = ids[common_hint(pages, PREFERRED)]; return true;
    case cudaMemRangeAttributePreferredLocationType:
        *value = types[common_hint(pages, PREFERRED)];
        return true;
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
        *value = ids[common_hint(pages, PREFETCHED)];
        return true;
    case cudaMemRangeAttributeLastPrefetchLocationType:
        *value = types[common_hint(pages, PREFETCHED)];
        return true;
    default: return CUDA_FAIL(cudaErrorInvalidValue, "there is no attribute number %d", (int)attribute);
    }
}

static void get_attributes(void **values, const size_t *sizes, const enum cudaMemRangeAttribute *attributes,
                           size_t count, const void *pointer, size_t size_bytes) {
    Pages pages;
    bool is_valid = CUDA_GIVEN(values) && CUDA_GIVEN(sizes) && CUDA_GIVEN(attributes) &&
                    find_pages(pointer, size_bytes, &pages);
    for (size_t i = 0; is_valid && i < count; i++)
        is_valid = get_attribute(values[i], sizes[i], attributes[i], pages);
}

cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size, enum cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t size) {
    return CUDA_CALL(get_attributes(&value, &value_size, &attribute, 1, pointer, size));
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes,
                                      enum cudaMemRangeAttribute *attributes, size_t count,
                                      const void *pointer, size_t size) {
    return CUDA_CALL(get_attributes(values, value_sizes, attributes, count, pointer, size));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size, unsigned flags) {
    return CUDA_CALL(CUDA_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                                      flags == cudaMemAttachSingle,
                                  cudaErrorInvalidValue, "the flags must name one way to attach") &&
                     find_pages(pointer, MAX(size, 1), &(Pages){0}) &&
                     cuda_submit(stream, &(CudaOperation){.kind = CUDA_MARKER}));
}
