// Memory that is allocated and freed in the order of a stream. Each allocation is a fresh one, so that a use
// after its free is always found, and a pool only keeps the accounts.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/bugs/bugs.h"

enum { RESERVE_STEP_BYTES = 32 << 20 }; // an H100's

typedef struct CUmemPoolHandle_st {
    int reuses[cudaMemPoolReuseAllowInternalDependencies + 1]; // by attribute
    uint64_t threshold_bytes, limit_bytes;
    uint64_t used_bytes, reserved_bytes, most_used_bytes, most_reserved_bytes;
    bool is_destroyed; // it goes with its last allocation
} MemoryPool;

static MemoryPool *default_pool, *chosen_pool;

static void destroy_pool(void *object) {
    MemoryPool *pool = object;
    cuda_handle_remove(pool);
    chosen_pool = chosen_pool == pool ? NULL : chosen_pool;
    pool->is_destroyed = true;
    if (!pool->used_bytes)
        free(pool);
}

static void destroy_pools(void) {
    cuda_handles_destroy("pool", destroy_pool);
    default_pool = NULL;
}

static MemoryPool *create_pool(uint64_t limit_bytes) {
    MemoryPool *pool = alloc_zeroed(1, sizeof *pool);
    *pool =
        (MemoryPool){.reuses = {0, true, true, true}, .limit_bytes = limit_bytes ? limit_bytes : UINT64_MAX};
    cuda_at_reset(destroy_pools);
    cuda_handle_add("pool", pool);
    return pool;
}

static MemoryPool *get_default_pool(void) {
    return default_pool = default_pool ? default_pool : create_pool(0);
}

static MemoryPool *current_pool(void) {
    return chosen_pool ? chosen_pool : get_default_pool();
}

static void trim(MemoryPool *pool, uint64_t kept_bytes) {
    if (kept_bytes < pool->reserved_bytes)
        pool->reserved_bytes = round_up(MAX(pool->used_bytes, kept_bytes), RESERVE_STEP_BYTES);
}

void cuda_pool_give_back(cudaMemPool_t pool, size_t size_bytes) {
    pool->used_bytes -= size_bytes;
    trim(pool, pool->threshold_bytes);
    if (pool->is_destroyed && !pool->used_bytes)
        free(pool);
}

static bool allocate(void **pointer, size_t size_bytes, MemoryPool *pool, cudaStream_t handle) {
    CudaStream *stream = cuda_stream(handle);
    if (!stream || !CUDA_RETURN(pointer, NULL) || !cuda_handle_check("pool", pool) || !size_bytes)
        return false;
    if (stream->capture)
        return cuda_context.capture_hooks->allocate(stream, pointer, size_bytes);
    if (size_bytes > pool->limit_bytes - pool->used_bytes)
        return CUDA_FAIL(cudaErrorMemoryAllocation, "the pool has no room for %zu bytes", size_bytes);
    CudaAllocation *allocation = cuda_allocate(CUDA_DEVICE_MEMORY, size_bytes, NULL);
    if (!allocation)
        return false;
    allocation->pool = pool;
    pool->used_bytes += size_bytes;
    pool->reserved_bytes = MAX(pool->reserved_bytes, round_up(pool->used_bytes, RESERVE_STEP_BYTES));
    pool->most_used_bytes = MAX(pool->most_used_bytes, pool->used_bytes);
    pool->most_reserved_bytes = MAX(pool->most_reserved_bytes, pool->reserved_bytes);
    *pointer = cuda_pointer(allocation->memory->address);
    return true;
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
    return CUDA_CALL(allocate(pointer, size, current_pool(), stream));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return CUDA_CALL(allocate(pointer, size, pool, stream));
}

static void release(void *pointer, cudaStream_t handle) {
    CudaStream *stream = cuda_stream(handle);
    if (!stream || !pointer)
        return;
    if (stream->capture) {
        cuda_context.capture_hooks->free(stream, pointer);
        return;
    }
    CudaAllocation *allocation = cuda_check_free(pointer, 1 << CUDA_DEVICE_MEMORY | 1 << CUDA_MANAGED_MEMORY);
    if (allocation)
        cuda_free_in_stream(stream, allocation);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    return CUDA_CALL(release(pointer, stream));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    return CUDA_CALL(cuda_check_device(device) && CUDA_RETURN(pool, get_default_pool()));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    return CUDA_CALL(cuda_check_device(device) && CUDA_RETURN(pool, current_pool()));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return CUDA_CALL(cuda_check_device(device) && cuda_handle_check("pool", pool) && (chosen_pool = pool));
}

static bool check_place(const struct cudaMemLocation *place) {
    return (place->type == cudaMemLocationTypeDevice ||
            CUDA_LACKING("pools of anything but device memory")) &&
           cuda_check_device(place->id);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
    return CUDA_CALL(CUDA_GIVEN(properties) &&
                     CUDA_REQUIRE(properties->allocType == cudaMemAllocationTypePinned, cudaErrorInvalidValue,
                                  "allocType must be cudaMemAllocationTypePinned") &&
                     check_place(&properties->location) &&
                     (!properties->handleTypes || CUDA_LACKING("pools that processes share")) &&
                     CUDA_RETURN(pool, create_pool(properties->maxSize)));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return CUDA_CALL(
        cuda_handle_check("pool", pool) &&
        CUDA_REQUIRE(pool != default_pool, cudaErrorInvalidValue, "the default pool cannot be destroyed") &&
        (destroy_pool(pool), true));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
    return CUDA_CALL(cuda_handle_check("pool", pool) && (trim(pool, kept_bytes), true));
}

static bool check_attribute(const MemoryPool *pool, enum cudaMemPoolAttr attribute, const void *value) {
    return cuda_handle_check("pool", pool) && CUDA_GIVEN(value) &&
           CUDA_REQUIRE(attribute > 0 && attribute <= cudaMemPoolAttrUsedMemHigh, cudaErrorInvalidValue,
                        "there is no attribute number %d", (int)attribute);
}

static void set_attribute(MemoryPool *pool, enum cudaMemPoolAttr attribute, const void *value) {
    if (attribute < COUNT_OF(pool->reuses))
        pool->reuses[attribute] = *(const int *)value != 0;
    else if (attribute == cudaMemPoolAttrReleaseThreshold)
        pool->threshold_bytes = *(const uint64_t *)value;
    else if (attribute == cudaMemPoolAttrReservedMemHigh && !*(const uint64_t *)value)
        pool->most_reserved_bytes = pool->reserved_bytes;
    else if (attribute == cudaMemPoolAttrUsedMemHigh && !*(const uint64_t *)value)
        pool->most_used_bytes = pool->used_bytes;
    else
        cuda_refuse(cudaErrorInvalidValue, "of a pool's sizes only the high marks can be set, and only to 0");
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    return CUDA_CALL(check_attribute(pool, attribute, value) &&
                     (set_attribute(pool, attribute, value), true));
}

static void get_attribute(const MemoryPool *pool, enum cudaMemPoolAttr attribute, void *value) {
    const uint64_t sizes[] = {pool->threshold_bytes, pool->reserved_bytes, pool->most_reserved_bytes,
                              pool->used_bytes, pool->most_used_bytes};
    if (attribute < COUNT_OF(pool->reuses))
        *(int *)value = pool->reuses[attribute];
    else
        *(uint64_t *)value = sizes[attribute - cudaMemPoolAttrReleaseThreshold];
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    return CUDA_CALL(check_attribute(pool, attribute, value) &&
                     (get_attribute(pool, attribute, value), true));
}

static void check_rights(const struct cudaMemAccessDesc *rights, size_t count) {
    bool are_valid = !count || CUDA_GIVEN(rights);
    for (size_t i = 0; are_valid && i < count; i++)
        are_valid = check_place(&rights[i].location) &&
                    CUDA_REQUIRE(rights[i].flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice,
                                 "a device can always read and write its own pools");
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *rights, size_t count) {
    return CUDA_CALL(cuda_handle_check("pool", pool) && (check_rights(rights, count), true));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *place) {
    return CUDA_CALL(cuda_handle_check("pool", pool) && CUDA_GIVEN(place) && check_place(place) &&
                     CUDA_RETURN(flags, cudaMemAccessFlagsProtReadWrite));
}
