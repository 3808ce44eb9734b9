// Allocating and freeing, and what a program may ask about a pointer.
#include "host/api/cuda/bugs/bugs.h"

enum { PITCH_STEP_BYTES = 512 };

static bool allocate(void **pointer, CudaMemoryKind kind, size_t size_bytes, unsigned flags) {
    if (!CUDA_RETURN(pointer, NULL) || !cuda_capture_permits(CUDA_ALLOCATES_OR_FREES, NULL, NULL))
        return false;
    CudaAllocation *allocation = size_bytes ? cuda_allocate(kind, size_bytes, NULL) : NULL;
    if (allocation) {
        allocation->flags = flags;
        *pointer = cuda_pointer(allocation->memory->address);
    }
    return allocation || !size_bytes;
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
    return CUDA_CALL(allocate(pointer, CUDA_DEVICE_MEMORY, size, 0));
}

static size_t pitch_for(size_t width) {
    return width > SIZE_MAX - PITCH_STEP_BYTES ? SIZE_MAX : round_up(width, PITCH_STEP_BYTES);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return CUDA_CALL(CUDA_RETURN(pitch, pitch_for(width)) &&
                     allocate(pointer, CUDA_DEVICE_MEMORY, box_product(*pitch, height), 0));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent) {
    struct cudaPitchedPtr shape = {.xsize = extent.width, .ysize = extent.height};
    return CUDA_CALL(CUDA_RETURN(pitched, shape) &&
                     cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width,
                                     box_product(extent.height, extent.depth)));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return CUDA_CALL(CUDA_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
                                  cudaErrorInvalidValue,
                                  "the flags must be cudaMemAttachGlobal or cudaMemAttachHost") &&
                     allocate(pointer, CUDA_MANAGED_MEMORY, size, flags));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    return CUDA_CALL(
        cuda_check_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined) &&
        allocate(pointer, CUDA_PINNED_MEMORY, size, flags | cudaHostAllocMapped));
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
    return CUDA_CALL(cudaHostAlloc(pointer, size, cudaHostAllocDefault));
}

static void register_memory(void *pointer, size_t size_bytes, unsigned flags) {
    if (!cuda_check_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                                     cudaHostRegisterIoMemory | cudaHostRegisterReadOnly) ||
        !CUDA_GIVEN(pointer) || !CUDA_REQUIRE(size_bytes, cudaErrorInvalidValue, "the size is 0"))
        return;
    const CudaAllocation *known = cuda_allocation_at(pointer);
    if (known) {
        cuda_refuse(known->kind == CUDA_REGISTERED_MEMORY ? cudaErrorHostMemoryAlreadyRegistered
                                                          : cudaErrorInvalidValue,
                    "the pointer is to %s", cuda_describe(known->memory).text);
        return;
    }
    CudaAllocation *allocation = cuda_allocate(CUDA_REGISTERED_MEMORY, size_bytes, pointer);
    if (!allocation)
        return;
    allocation->flags = flags | cudaHostRegisterMapped;
    allocation->memory->traits.is_read_only = flags & cudaHostRegisterReadOnly;
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    return CUDA_CALL(register_memory(pointer, size, flags));
}

// Other threads may free it during the wait, so it is looked up after that.
static void release(void *pointer, unsigned kinds) {
    if (!pointer || !cuda_capture_permits(CUDA_ALLOCATES_OR_FREES, NULL, NULL) ||
        (!cuda_wait_for_device() && !cuda_known_fault()))
        return;
    CudaAllocation *allocation = cuda_check_free(pointer, kinds);
    if (allocation)
        cuda_free(allocation);
}

cudaError_t cudaFree(void *pointer) {
    return CUDA_CALL(release(pointer, 1 << CUDA_DEVICE_MEMORY | 1 << CUDA_MANAGED_MEMORY));
}

cudaError_t cudaFreeHost(void *pointer) {
    return CUDA_CALL(release(pointer, 1 << CUDA_PINNED_MEMORY));
}

static void unregister(void *pointer) {
    const CudaAllocation *allocation = cuda_allocation_at(pointer);
    if (CUDA_REQUIRE(allocation && allocation->kind == CUDA_REGISTERED_MEMORY,
                     cudaErrorHostMemoryNotRegistered, "the pointer is not to registered memory"))
        release(pointer, 1 << CUDA_REGISTERED_MEMORY);
}

cudaError_t cudaHostUnregister(void *pointer) {
    return CUDA_CALL(unregister(pointer));
}

static const CudaAllocation *find_host_visible(const void *pointer) {
    const CudaAllocation *allocation = cuda_allocation_at(pointer);
    return CUDA_REQUIRE(allocation && allocation->memory->traits.is_host_visible, cudaErrorInvalidValue,
                        "the pointer is not to pinned or registered memory")
               ? allocation
               : NULL;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
    return CUDA_CALL(cuda_check_flags(flags, 0) && find_host_visible(on_host) &&
                     CUDA_RETURN(on_device, on_host));
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
    return CUDA_CALL(find_host_visible(pointer) && CUDA_RETURN(flags, find_host_visible(pointer)->flags));
}

static struct cudaPointerAttributes attributes_of(const void *pointer) {
    MemoryAllocation *memory = cuda_memory_at(pointer);
    if (!memory)
        return (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL,
                                              (void *)pointer};
    MemoryTraits traits = memory->traits;
    memory_drop(memory);
    return (struct cudaPointerAttributes){.type = traits.is_pinned         ? cudaMemoryTypeHost
                                                  : traits.is_host_visible ? cudaMemoryTypeManaged
                                                                           : cudaMemoryTypeDevice,
                                          .devicePointer = (void *)pointer,
                                          .hostPointer = traits.is_host_visible ? (void *)pointer : NULL};
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer) {
    return CUDA_CALL(CUDA_RETURN(attributes, attributes_of(pointer)));
}

static void get_sizes(size_t *free_bytes, size_t *total_bytes) {
    if (free_bytes)
        *free_bytes = cuda_context.monitor.memory_bytes - device_used_bytes(cuda_context.device);
    if (total_bytes)
        *total_bytes = cuda_context.monitor.memory_bytes;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    return CUDA_CALL(get_sizes(free_bytes, total_bytes));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    return CUDA_CALL(CUDA_RETURN(pointer, cuda_symbol_address(symbol, 0, 0)));
}

static void get_symbol_size(size_t *size, const void *symbol) {
    const void *pointer = CUDA_GIVEN(size) ? cuda_symbol_address(symbol, 0, 0) : NULL;
    MemoryAllocation *memory = pointer ? cuda_memory_near(pointer) : NULL;
    if (memory)
        *size = memory->size_bytes;
    memory_drop(memory);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    return CUDA_CALL(get_symbol_size(size, symbol));
}
