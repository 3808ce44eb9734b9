// Calls that are given the wrong memory.
#include <inttypes.h>

#include "base/os/faults.h"
#include "host/api/cuda/bugs/bugs.h"

// A finding, and the error that a GPU gives for all of these.
#define MISUSE(memory_, advice_, ...)                                                             \
    (cuda_report(&(CudaBug){FINDING_API, .memory = (memory_), .advice = (advice_)}, __VA_ARGS__), \
     cuda_fail_quietly(cudaErrorInvalidValue))

static const char *call_name(void) {
    return cuda_call()->name;
}

static const char *freed_at(const MemoryAllocation *memory) {
    return memory->freed_at ? memory->freed_at : "a reset";
}

bool cuda_check_bounds(const MemoryAllocation *memory, size_t offset_bytes, size_t size_bytes,
                       const char *action) {
    if (memory_contains(memory, memory->address + offset_bytes, size_bytes))
        return true;
    const char *advice = "Check the size against the allocation's. Both count bytes, not elements, but an "
                         "offset that is added to a pointer counts elements.";
    if ((ptrdiff_t)offset_bytes < 0)
        return MISUSE(memory, advice, "%s %s %zu bytes from %zu bytes before the start of %s", call_name(),
                      action, size_bytes, -offset_bytes, cuda_describe(memory).text);
    return MISUSE(memory, advice, "%s %s %zu bytes at offset %zu, which runs past the end of %s", call_name(),
                  action, size_bytes, offset_bytes, cuda_describe(memory).text);
}

// The bounds of the host's own buffers are not known, but a copy that would crash can be told.
static bool check_host_bytes(const DevicePlace *place, const char *action) {
    size_t extent = box_extent(&place->box);
    const char *first = place->host_bytes;
    return (os_is_mapped((uintptr_t)first) && extent - 1 <= UINTPTR_MAX - (uintptr_t)first &&
            os_is_mapped((uintptr_t)first + extent - 1)) ||
           MISUSE(NULL, "Check the host pointer, and the size against that of the host's buffer.",
                  "%s %s %zu bytes of host memory, of which some do not exist", call_name(), action, extent);
}

bool cuda_check_place(const DevicePlace *place, const char *action) {
    const MemoryAllocation *memory = place->allocation;
    const char *advice = "Free memory only after its last use.";
    if (!memory && cuda_is_device_address(place->host_bytes))
        return MISUSE(NULL, advice, "%s %s device memory that is not allocated, or was freed long ago",
                      call_name(), action);
    if (!memory)
        return check_host_bytes(place, action);
    if (memory->is_freed)
        return MISUSE(memory, advice, "use after free: %s %s %s, which were freed at %s", call_name(), action,
                      cuda_describe(memory).text, freed_at(memory));
    return cuda_check_bounds(memory, place->box.offset_bytes, box_extent(&place->box), action);
}

static bool is_pageable(const DevicePlace *place) {
    return !place->allocation && !cuda_is_device_address(place->host_bytes);
}

static bool is_device_only(const DevicePlace *place) {
    return !is_pageable(place) && !(place->allocation && place->allocation->traits.is_host_visible);
}

static bool is_on_host(const DevicePlace *place) {
    return is_pageable(place) || (place->allocation && place->allocation->traits.is_pinned);
}

static bool check_no_shadow(const DevicePlace *place, const char *role) {
    return !is_pageable(place) || !registry_shadow_name(place->host_bytes) ||
           MISUSE(NULL,
                  "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get the device's address with "
                  "cudaGetSymbolAddress.",
                  "%s of %s is the host's address of the device variable '%s'", role, call_name(),
                  registry_shadow_name(place->host_bytes));
}

bool cuda_check_on_device(const DevicePlace *place, const char *role) {
    return check_no_shadow(place, role) &&
           (!is_pageable(place) ||
            MISUSE(
                NULL,
                "Pass the pointer that cudaMalloc gave, and not a host array or the pointer's own address.",
                "%s of %s is a host pointer, where device memory is needed", role, call_name()));
}

// A GPU fails the copy only where pageable memory is said to be the device's. Otherwise it goes by the
// pointers.
bool cuda_check_direction(const DevicePlace *to, const DevicePlace *from, enum cudaMemcpyKind kind) {
    static const char *const kinds[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    enum { TO_DEVICE = cudaMemcpyHostToDevice, FROM_DEVICE = cudaMemcpyDeviceToHost };
    if (kind == cudaMemcpyDefault)
        return true;
    if ((kind & TO_DEVICE && !check_no_shadow(to, "the destination")) ||
        (kind & FROM_DEVICE && !check_no_shadow(from, "the source")))
        return false;
    bool fails = (kind & TO_DEVICE && is_pageable(to)) || (kind & FROM_DEVICE && is_pageable(from));
    if (!fails && (kind & TO_DEVICE || !is_device_only(to)) && (kind & FROM_DEVICE || !is_device_only(from)))
        return true;
    unsigned actual = (is_on_host(to) ? 0 : TO_DEVICE) | (is_on_host(from) ? 0 : FROM_DEVICE);
    bool is_reversed =
        actual && actual != cudaMemcpyDeviceToDevice && (actual ^ kind) == cudaMemcpyDeviceToDevice;
    char advice[256];
    snprintf(advice, sizeof advice,
             !actual
                 ? "Pass the pointer that cudaMalloc gave, and not its address; between host arrays, use %s."
                 : "The destination comes first. If the pointers are the right ones, use %s.",
             kinds[actual]);
    const MemoryAllocation *memory =
        is_device_only(to) || !from->allocation ? to->allocation : from->allocation;
    cuda_report(
        &(CudaBug){FINDING_API, .is_warning = !fails && !is_reversed, .memory = memory, .advice = advice},
        "wrong direction: %s is given %s, but its destination is %s and its source is %s", call_name(),
        kinds[kind],
        to->allocation    ? cuda_describe(to->allocation).text
        : is_pageable(to) ? "host memory"
                          : "device memory",
        from->allocation    ? cuda_describe(from->allocation).text
        : is_pageable(from) ? "host memory"
                            : "device memory");
    return !fails || cuda_fail_quietly(cudaErrorInvalidValue);
}

void cuda_report_overlap(const MemoryAllocation *memory) {
    cuda_report(&(CudaBug){FINDING_API, .memory = memory,
                           .advice = "A GPU copies in no particular order: go through a second buffer."},
                "the source and the destination of %s overlap, in %s", call_name(),
                cuda_describe(memory).text);
}

static bool check_free(const void *pointer, const MemoryAllocation *memory, const CudaAllocation *allocation,
                       unsigned kinds) {
    static const char *const frees[] = {
        [CUDA_DEVICE_MEMORY] = "Free it with cudaFree.",
        [CUDA_MANAGED_MEMORY] = "Free it with cudaFree.",
        [CUDA_PINNED_MEMORY] = "Free it with cudaFreeHost.",
        [CUDA_REGISTERED_MEMORY] = "Release it with cudaHostUnregister, and then as it was allocated.",
        [CUDA_ARRAY_MEMORY] = "Free it with cudaFreeArray."};
    if (!memory)
        return MISUSE(
            NULL, "Pass the very pointer that CUDA gave. Memory from malloc or new goes to free or delete.",
            "%s is given %s", call_name(),
            cuda_is_device_address(pointer) ? "device memory that is not allocated, or was freed long ago"
                                            : "a host pointer that CUDA did not allocate");
    if (memory->is_freed)
        return MISUSE(memory,
                      "Free each allocation once. A copied object that owns a pointer is a common cause, and "
                      "so is a free after cudaDeviceReset.",
                      "double free: %s is given %s, which were already freed at %s", call_name(),
                      cuda_describe(memory).text, freed_at(memory));
    if ((uintptr_t)pointer != memory->address)
        return MISUSE(memory, "Pass the very pointer that the allocation gave.",
                      "%s is given a pointer to byte %" PRId64 " of %s, and not to their start", call_name(),
                      (int64_t)((uintptr_t)pointer - memory->address), cuda_describe(memory).text);
    if (!allocation)
        return MISUSE(memory,
                      "A variable is never freed, and a block from malloc in a kernel is freed in a kernel.",
                      "%s cannot free %s", call_name(), cuda_describe(memory).text);
    return kinds >> allocation->kind & 1 ||
           MISUSE(memory, frees[allocation->kind], "%s cannot free %s, which came from %s", call_name(),
                  cuda_describe(memory).text, allocation->call_name);
}

CudaAllocation *cuda_check_free(const void *pointer, unsigned kinds) {
    MemoryAllocation *memory = cuda_memory_near(pointer);
    CudaAllocation *allocation = cuda_allocation_at(pointer);
    bool is_valid = check_free(pointer, memory, allocation, kinds);
    memory_drop(memory);
    return is_valid ? allocation : NULL;
}
