// Allocations, pools, and what the driver tells of a pointer.
#include <string.h>

#include "host/api/cuda/driver/current.h"
#include "host/api/cuda/driver/driver.h"

static bool check_size(size_t size_bytes) {
    return CUDA_REQUIRE(size_bytes, cudaErrorInvalidValue, "the size is 0");
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    size_t unwanted;
    return DRIVER_CALL(
        cudaMemGetInfo(free_bytes ? free_bytes : &unwanted, total_bytes ? total_bytes : &unwanted));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size_bytes) {
    return DRIVER_CALL(check_size(size_bytes) && cudaMalloc(AS(void *, address), size_bytes));
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch_bytes, size_t width_bytes, size_t height,
                         unsigned element_bytes) {
    return DRIVER_CALL(check_size(width_bytes && height) &&
                       CUDA_REQUIRE(element_bytes == 4 || element_bytes == 8 || element_bytes == 16,
                                    cudaErrorInvalidValue, "an element has 4, 8 or 16 bytes, not %u",
                                    element_bytes) &&
                       cudaMallocPitch(AS(void *, address), pitch_bytes, width_bytes, height));
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size_bytes, unsigned flags) {
    return DRIVER_CALL(check_size(size_bytes) && cudaMallocManaged(AS(void *, address), size_bytes, flags));
}

CUresult cuMemFree(CUdeviceptr address) {
    return DRIVER_CALL(cudaFree(cuda_pointer(address)));
}

CUresult cuMemAllocHost(void **pointer, size_t size_bytes) {
    return DRIVER_CALL(cudaMallocHost(pointer, size_bytes));
}

CUresult cuMemHostAlloc(void **pointer, size_t size_bytes, unsigned flags) {
    return DRIVER_CALL(cudaHostAlloc(pointer, size_bytes, flags));
}

CUresult cuMemFreeHost(void *pointer) {
    return DRIVER_CALL(cudaFreeHost(pointer));
}

CUresult cuMemHostRegister(void *pointer, size_t size_bytes, unsigned flags) {
    return DRIVER_CALL(cudaHostRegister(pointer, size_bytes, flags));
}

CUresult cuMemHostUnregister(void *pointer) {
    return DRIVER_CALL(cudaHostUnregister(pointer));
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags) {
    return DRIVER_CALL(cudaHostGetDevicePointer(AS(void *, address), host, flags));
}

CUresult cuMemHostGetFlags(unsigned *flags, void *host) {
    return DRIVER_CALL(cudaHostGetFlags(flags, host));
}

// Managed memory

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size_bytes, CUdevice device, CUstream stream) {
    return DRIVER_CALL(cudaMemPrefetchAsync(cuda_pointer(address), size_bytes, device, stream));
}

static struct cudaMemLocation location_of(CUmemLocation place) {
    return (struct cudaMemLocation){(enum cudaMemLocationType)place.type, place.id};
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size_bytes, CUmemLocation place, unsigned flags,
                               CUstream stream) {
    return DRIVER_CALL(
        cudaMemPrefetchAsync_v2(cuda_pointer(address), size_bytes, location_of(place), flags, stream));
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size_bytes, CUmem_advise advice, CUdevice device) {
    return DRIVER_CALL(
        cudaMemAdvise(cuda_pointer(address), size_bytes, (enum cudaMemoryAdvise)advice, device));
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t size_bytes, CUmem_advise advice, CUmemLocation place) {
    return DRIVER_CALL(cudaMemAdvise_v2(cuda_pointer(address), size_bytes, (enum cudaMemoryAdvise)advice,
                                        location_of(place)));
}

CUresult cuMemRangeGetAttribute(void *answer, size_t room, CUmem_range_attribute attribute,
                                CUdeviceptr address, size_t size_bytes) {
    return DRIVER_CALL(cudaMemRangeGetAttribute(answer, room, (enum cudaMemRangeAttribute)attribute,
                                                cuda_pointer(address), size_bytes));
}

CUresult cuMemRangeGetAttributes(void **answers, size_t *rooms, CUmem_range_attribute *attributes,
                                 size_t count, CUdeviceptr address, size_t size_bytes) {
    return DRIVER_CALL(cudaMemRangeGetAttributes(answers, rooms, AS(enum cudaMemRangeAttribute, attributes),
                                                 count, cuda_pointer(address), size_bytes));
}

// Pools

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size_bytes, CUstream stream) {
    return DRIVER_CALL(cudaMallocAsync(AS(void *, address), size_bytes, stream));
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size_bytes, CUmemoryPool pool,
                                 CUstream stream) {
    return DRIVER_CALL(cudaMallocFromPoolAsync(AS(void *, address), size_bytes, pool, stream));
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return DRIVER_CALL(cudaFreeAsync(cuda_pointer(address), stream));
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
    return DRIVER_QUERY(cudaMemPoolCreate(pool, AS(const struct cudaMemPoolProps, properties)));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    return DRIVER_QUERY(cudaMemPoolDestroy(pool));
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept_bytes) {
    return DRIVER_QUERY(cudaMemPoolTrimTo(pool, kept_bytes));
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    return DRIVER_QUERY(cudaMemPoolGetAttribute(pool, (enum cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    return DRIVER_QUERY(cudaMemPoolSetAttribute(pool, (enum cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *rights, size_t count) {
    return DRIVER_QUERY(cudaMemPoolSetAccess(pool, AS(const struct cudaMemAccessDesc, rights), count));
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *place) {
    return DRIVER_QUERY(
        cudaMemPoolGetAccess(AS(enum cudaMemAccessFlags, flags), pool, AS(struct cudaMemLocation, place)));
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    return DRIVER_QUERY(cudaDeviceGetDefaultMemPool(pool, device));
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    return DRIVER_QUERY(cudaDeviceGetMemPool(pool, device));
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
    return DRIVER_QUERY(cudaDeviceSetMemPool(device, pool));
}

// Pointers

// All zeros for one that is in no allocation.
typedef struct {
    CUcontext context;
    CUmemoryPool pool;
    CUdeviceptr device_address, host_address, base;
    uint64_t size_bytes, id;
    unsigned type, is_managed, is_mapped, access;
} PointerFacts;

static PointerFacts facts_of(CUdeviceptr address) {
    MemoryAllocation *memory = cuda_memory_at(cuda_pointer(address));
    if (!memory)
        return (PointerFacts){0};
    const CudaAllocation *allocation = cuda_allocation_at(cuda_pointer(address));
    bool is_on_host =
        allocation && (allocation->kind == CUDA_PINNED_MEMORY || allocation->kind == CUDA_REGISTERED_MEMORY);
    PointerFacts facts = {.context = allocation ? allocation->context : driver_current_context(),
                          .pool = allocation ? allocation->pool : NULL,
                          .device_address = address,
                          .host_address = memory->traits.is_host_visible ? address : 0,
                          .base = memory->address,
                          .size_bytes = memory->size_bytes,
                          .id = memory->physical_address + 1,
                          .type = is_on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                          .is_managed = memory->traits.is_host_visible && !is_on_host,
                          .is_mapped = true,
                          .access = memory->traits.is_read_only ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                                                : CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    memory_drop(memory);
    return facts;
}

static bool get_range(CUdeviceptr *base, size_t *size_bytes, CUdeviceptr address) {
    PointerFacts facts = facts_of(address);
    if (base)
        *base = facts.base;
    if (size_bytes)
        *size_bytes = facts.size_bytes;
    return CUDA_REQUIRE(facts.type, cudaErrorSymbolNotFound, "0x%llx is in no allocation", address);
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size_bytes, CUdeviceptr address) {
    return DRIVER_CALL(get_range(base, size_bytes, address));
}

static bool tell(void *answer, CUpointer_attribute attribute, const PointerFacts *facts) {
#define TELL(member) (CUDA_GIVEN(answer) && memcpy(answer, &facts->member, sizeof facts->member))
    // NOLINTBEGIN(bugprone-sizeof-expression)
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return TELL(context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return TELL(type);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return TELL(device_address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return TELL(host_address);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return TELL(id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return TELL(is_managed);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return TELL(base);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return TELL(size_bytes);
    case CU_POINTER_ATTRIBUTE_MAPPED: return TELL(is_mapped);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS: return TELL(access);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return TELL(pool);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return CUDA_RETURN((int *)answer, facts->type ? 0 : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: return CUDA_RETURN((bool *)answer, false);
    default:
        return CUDA_FAIL(cudaErrorNotSupported, "simt does not have attribute %d of a pointer", attribute);
    }
    // NOLINTEND(bugprone-sizeof-expression)
}

// Programs ask in order to learn what a pointer is, so a failure is no news.
static bool tell_one(void *answer, CUpointer_attribute attribute, CUdeviceptr address) {
    PointerFacts facts = facts_of(address);
    bool is_known = attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER ? facts.host_address : facts.type;
    return is_known ? tell(answer, attribute, &facts) : cuda_fail_quietly(cudaErrorInvalidValue);
}

CUresult cuPointerGetAttribute(void *answer, CUpointer_attribute attribute, CUdeviceptr address) {
    return DRIVER_QUERY(tell_one(answer, attribute, address));
}

static bool tell_all(unsigned count, const CUpointer_attribute *attributes, void **answers,
                     CUdeviceptr address) {
    PointerFacts facts = facts_of(address);
    for (unsigned i = 0; i < count; i++) {
        if (!tell(answers[i], attributes[i], &facts))
            return false;
    }
    return true;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **answers,
                                CUdeviceptr address) {
    return DRIVER_QUERY(CUDA_GIVEN(attributes) && CUDA_GIVEN(answers) &&
                        tell_all(count, attributes, answers, address));
}
