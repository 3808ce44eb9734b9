// Virtual memory: a program reserves addresses, creates physical memory, maps one to the other and grants
// access, each in a call of its own.
//
// Physical memory is a file in the host's memory, so it keeps its bytes while it is unmapped, can be mapped
// twice, and can go to another process. The host's side of a mapping lies at the same offset in one large
// window as its device address does in the zone of ranges.c, so mappings that adjoin on the device adjoin
// there too. The device has one allocation for each run of adjoining mappings with the same rights, since a
// kernel may take them for one array.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/os/os.h"
#include "host/api/cuda/driver/driver.h"
#include "host/api/cuda/driver/ranges.h"

#define PHYSICAL "handle of physical memory"

enum { GRANULARITY_BYTES = 2 << 20 };

typedef struct {
    int file;
    uint64_t size_bytes;
    CUmemAllocationProp properties;
    unsigned handle_count, mapping_count;
} Physical;

typedef struct {
    MemorySpan span;
    Physical *physical;
    CUmemAccess_flags access;
} Mapping;

static LIST(MemorySpan) reservations;
static LIST(Mapping) mappings; // in rising order
static LIST(uint64_t) run_addresses;
static char *window;
static uint64_t created_bytes;

static char *in_window(uint64_t address) {
    return window + (address - RANGES_ZONE.begin);
}

static bool check_granular(uint64_t value, const char *what) {
    return CUDA_REQUIRE(value % GRANULARITY_BYTES == 0, cudaErrorInvalidValue,
                        "the %s must be a multiple of the granularity, %d", what, GRANULARITY_BYTES);
}

static bool check_span(CUdeviceptr address, size_t size_bytes) {
    return CUDA_REQUIRE(size_bytes && address + size_bytes > address, cudaErrorInvalidValue, "%zu is no size",
                        size_bytes) &&
           check_granular(address, "address") && check_granular(size_bytes, "size");
}

static bool check_location(CUmemLocation location) {
    return (location.type == CU_MEM_LOCATION_TYPE_DEVICE ||
            CUDA_LACKING("virtual memory anywhere but on the device")) &&
           cuda_check_device(location.id);
}

static bool check_properties(const CUmemAllocationProp *properties) {
    return CUDA_GIVEN(properties) &&
           CUDA_REQUIRE(properties->type == CU_MEM_ALLOCATION_TYPE_PINNED, cudaErrorInvalidValue,
                        "the type must be CU_MEM_ALLOCATION_TYPE_PINNED") &&
           check_location(properties->location);
}

CUresult cuMemGetAllocationGranularity(size_t *size_bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags flags) {
    return DRIVER_QUERY(check_properties(properties) &&
                        cuda_check_flags(flags, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED) &&
                        CUDA_RETURN(size_bytes, GRANULARITY_BYTES));
}

// Physical memory

static Physical *physical_of(CUmemGenericAllocationHandle handle) {
    return CUDA_REQUIRE(cuda_handle_is(PHYSICAL, cuda_pointer(handle)), cudaErrorInvalidValue,
                        "0x%llx is no " PHYSICAL "; it may have been released", handle)
               ? cuda_pointer(handle)
               : NULL;
}

static CUmemGenericAllocationHandle retain(Physical *physical) {
    if (!physical->handle_count)
        cuda_handle_add(PHYSICAL, physical);
    physical->handle_count++;
    return (uintptr_t)physical;
}

static CUmemGenericAllocationHandle adopt(int file, uint64_t size_bytes, CUmemAllocationProp properties) {
    Physical *physical = alloc_zeroed(1, sizeof *physical);
    properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE; // a request, which may be denied
    *physical = (Physical){file, size_bytes, .properties = properties};
    created_bytes += size_bytes;
    return retain(physical);
}

static void destroy_if_unused(Physical *physical) {
    if (physical->handle_count || physical->mapping_count)
        return;
    created_bytes -= physical->size_bytes;
    close(physical->file);
    free(physical);
}

static bool create(CUmemGenericAllocationHandle *handle, size_t size_bytes,
                   const CUmemAllocationProp *properties) {
    if (!CUDA_GIVEN(handle) || !check_properties(properties) || !check_span(0, size_bytes))
        return false;
    if (properties->requestedHandleTypes > CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return CUDA_LACKING("shared handles other than file descriptors");
    uint64_t total_bytes = cuda_context.monitor.memory_bytes;
    int file = size_bytes <= total_bytes && created_bytes <= total_bytes - size_bytes
                   ? os_memory_file(size_bytes)
                   : -1;
    return CUDA_REQUIRE(file >= 0, cudaErrorMemoryAllocation,
                        "there is no room for %zu bytes, or no file descriptor left", size_bytes) &&
           (*handle = adopt(file, size_bytes, *properties));
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size_bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    return DRIVER_QUERY(cuda_check_flags((unsigned)flags, 0) && create(handle, size_bytes, properties));
}

static bool release(Physical *physical) {
    if (!physical)
        return false;
    if (!--physical->handle_count)
        cuda_handle_remove(physical);
    destroy_if_unused(physical);
    return true;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
    return DRIVER_QUERY(release(physical_of(handle)));
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
    return DRIVER_QUERY(physical_of(handle) && CUDA_RETURN(properties, physical_of(handle)->properties));
}

static bool check_shared_type(CUmemAllocationHandleType type) {
    return type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ||
           CUDA_LACKING("shared handles other than file descriptors");
}

static bool export(int *file, const Physical *physical) {
    return physical &&
           CUDA_REQUIRE(physical->properties.requestedHandleTypes, cudaErrorInvalidValue,
                        "the memory was created without requestedHandleTypes") &&
           CUDA_RETURN(file, dup(physical->file)) &&
           CUDA_REQUIRE(*file >= 0, cudaErrorOperatingSystem, "there is no file descriptor left");
}

CUresult cuMemExportToShareableHandle(void *shared, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
    return DRIVER_QUERY(check_shared_type(type) && cuda_check_flags((unsigned)flags, 0) &&
                        export(shared, physical_of(handle)));
}

static bool import(CUmemGenericAllocationHandle *handle, int shared) {
    struct stat status;
    bool is_memory = fstat(shared, &status) == 0 && S_ISREG(status.st_mode) && status.st_size &&
                     status.st_size % GRANULARITY_BYTES == 0;
    int file = is_memory ? dup(shared) : -1;
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    return CUDA_REQUIRE(file >= 0, cudaErrorInvalidValue, "file descriptor %d is no exported memory",
                        shared) &&
           (*handle = adopt(file, (uint64_t)status.st_size, properties));
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shared,
                                        CUmemAllocationHandleType type) {
    return DRIVER_QUERY(check_shared_type(type) && CUDA_GIVEN(handle) &&
                        import(handle, (int)(intptr_t)shared));
}

// Addresses

static bool reserve(CUdeviceptr *address, size_t size_bytes, size_t alignment, CUdeviceptr hint) {
    if (!CUDA_GIVEN(address) || !check_span(0, size_bytes) ||
        !CUDA_REQUIRE(!(alignment & (alignment - 1)), cudaErrorInvalidValue,
                      "the alignment must be a power of two"))
        return false;
    if ((*address = ranges_reserve(size_bytes, alignment, hint)))
        LIST_PUSH(NULL, reservations, (MemorySpan){*address, *address + size_bytes});
    return *address;
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size_bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
    return DRIVER_QUERY(cuda_check_flags((unsigned)flags, 0) &&
                        reserve(address, size_bytes, alignment, hint));
}

// The first mapping that ends after the address.
static uint32_t mapping_from(uint64_t address) {
    uint32_t at = 0;
    while (at < mappings.count && mappings.items[at].span.end <= address)
        at++;
    return at;
}

static bool check_unmapped(MemorySpan span) {
    uint32_t at = mapping_from(span.begin);
    return CUDA_REQUIRE(at == mappings.count || mappings.items[at].span.begin >= span.end,
                        cudaErrorInvalidValue, "0x%" PRIx64 " is mapped; call cuMemUnmap first",
                        mappings.items[at].span.begin);
}

static bool unreserve(MemorySpan span) {
    LIST_EACH (reservation, reservations) {
        if (reservation->begin != span.begin || reservation->end != span.end)
            continue;
        if (!check_unmapped(span))
            return false;
        ranges_release(span.begin);
        *reservation = reservations.items[reservations.count - 1];
        reservations.count--;
        return true;
    }
    return CUDA_FAIL(cudaErrorInvalidValue, "the address and the size are not those of a reservation");
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size_bytes) {
    return DRIVER_QUERY(unreserve((MemorySpan){address, address + size_bytes}));
}

// Mappings

// The run that begins with a mapping, which moves past it.
static Mapping take_run(uint32_t *at) {
    Mapping run = mappings.items[(*at)++];
    for (; *at < mappings.count && mappings.items[*at].span.begin == run.span.end &&
           mappings.items[*at].access == run.access;
         ++*at)
        run.span.end = mappings.items[*at].span.end;
    return run;
}

static bool is_run(const MemoryAllocation *memory) {
    for (uint32_t at = 0; at < mappings.count;) {
        Mapping run = take_run(&at);
        if (run.access && run.span.begin == memory->address)
            return run.span.end - run.span.begin == memory->size_bytes &&
                   memory->traits.is_read_only == (run.access == CU_MEM_ACCESS_FLAGS_PROT_READ);
    }
    return false;
}

// Frees the allocations that are runs no more, and makes those that are missing.
static bool update_allocations(void) {
    LIST_EACH (address, run_addresses) {
        CudaAllocation *allocation = cuda_allocation_at(cuda_pointer(*address));
        if (allocation && !is_run(allocation->memory))
            cuda_free(allocation);
    }
    run_addresses.count = 0;
    bool are_made = true;
    for (uint32_t at = 0; at < mappings.count;) {
        Mapping run = take_run(&at);
        if (!run.access)
            continue;
        LIST_PUSH(NULL, run_addresses, run.span.begin);
        if (cuda_allocation_at(cuda_pointer(run.span.begin)))
            continue;
        CudaAllocation *allocation = cuda_allocate_as(
            CUDA_ARRAY_MEMORY,
            (MemoryRequest){run.span.end - run.span.begin,
                            in_window(run.span.begin),
                            run.span.begin,
                            {"mapped memory", .is_read_only = run.access == CU_MEM_ACCESS_FLAGS_PROT_READ}},
            NULL);
        if (allocation)
            allocation->is_kept_by_owner = true;
        are_made &= allocation != NULL;
    }
    return are_made;
}

// Reservations that adjoin count as one.
static bool is_reserved(MemorySpan span) {
    uint64_t covered_bytes = 0;
    LIST_EACH (reservation, reservations) {
        MemorySpan shared = {MAX(span.begin, reservation->begin), MIN(span.end, reservation->end)};
        covered_bytes += memory_span_is_empty(shared) ? 0 : shared.end - shared.begin;
    }
    return covered_bytes == span.end - span.begin;
}

static bool map(MemorySpan span, size_t offset_bytes, Physical *physical) {
    uint64_t size_bytes = span.end - span.begin;
    if (!physical || !check_granular(offset_bytes, "offset") || !check_unmapped(span))
        return false;
    if (!is_reserved(span))
        return CUDA_FAIL(cudaErrorInvalidValue,
                         "the addresses have not been reserved with cuMemAddressReserve");
    if (offset_bytes > physical->size_bytes || size_bytes > physical->size_bytes - offset_bytes)
        return CUDA_FAIL(cudaErrorInvalidValue, "the physical memory has only %" PRIu64 " bytes",
                         physical->size_bytes);
    window = window ? window : os_reserve_pages(NULL, RANGES_ZONE.end - RANGES_ZONE.begin);
    uint32_t at = mapping_from(span.begin);
    if (!window || mmap(in_window(span.begin), size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                        physical->file, (off_t)offset_bytes) == MAP_FAILED)
        return CUDA_FAIL(cudaErrorMemoryAllocation, "the system refuses to map the memory");
    LIST_PUSH(NULL, mappings, (Mapping){0});
    memmove(mappings.items + at + 1, mappings.items + at, (mappings.count - 1 - at) * sizeof *mappings.items);
    mappings.items[at] = (Mapping){span, physical, CU_MEM_ACCESS_FLAGS_PROT_NONE};
    physical->mapping_count++;
    return true;
}

CUresult cuMemMap(CUdeviceptr address, size_t size_bytes, size_t offset_bytes,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
    return DRIVER_QUERY(check_span(address, size_bytes) && cuda_check_flags((unsigned)flags, 0) &&
                        map((MemorySpan){address, address + size_bytes}, offset_bytes, physical_of(handle)));
}

// Finds the mappings that make up exactly this span.
static bool find_whole(MemorySpan span, uint32_t *first, uint32_t *end) {
    uint64_t reached = span.begin;
    *first = mapping_from(span.begin);
    for (*end = *first;
         *end < mappings.count && reached < span.end && mappings.items[*end].span.begin == reached;)
        reached = mappings.items[(*end)++].span.end;
    return CUDA_REQUIRE(reached == span.end, cudaErrorInvalidValue,
                        "the range is not made of whole mappings");
}

static bool set_access(MemorySpan span, CUmemAccess_flags access) {
    uint32_t first, end;
    if (!find_whole(span, &first, &end))
        return false;
    for (uint32_t at = first; at < end; at++)
        mappings.items[at].access = access;
    return update_allocations();
}

static bool check_rights(const CUmemAccessDesc *rights, size_t count) {
    for (size_t i = 0; rights && i < count; i++) {
        if (!check_location(rights[i].location) ||
            !cuda_check_flags(rights[i].flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE))
            return false;
    }
    return CUDA_REQUIRE(rights && count, cudaErrorInvalidValue, "no rights are given");
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size_bytes, const CUmemAccessDesc *rights, size_t count) {
    return DRIVER_QUERY(check_span(address, size_bytes) && check_rights(rights, count) &&
                        set_access((MemorySpan){address, address + size_bytes}, rights[count - 1].flags));
}

static bool unmap(MemorySpan span) {
    uint32_t first, end;
    driver_settle();
    if (!set_access(span, CU_MEM_ACCESS_FLAGS_PROT_NONE) || !find_whole(span, &first, &end))
        return false;
    os_reserve_pages(in_window(span.begin), span.end - span.begin);
    for (uint32_t at = first; at < end; at++) {
        mappings.items[at].physical->mapping_count--;
        destroy_if_unused(mappings.items[at].physical);
    }
    memmove(mappings.items + first, mappings.items + end, (mappings.count - end) * sizeof *mappings.items);
    mappings.count -= end - first;
    return true;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size_bytes) {
    return DRIVER_QUERY(check_span(address, size_bytes) &&
                        unmap((MemorySpan){address, address + size_bytes}));
}

static const Mapping *mapping_at(uint64_t address) {
    uint32_t at = mapping_from(address);
    return CUDA_REQUIRE(at < mappings.count && mappings.items[at].span.begin <= address,
                        cudaErrorInvalidValue, "0x%" PRIx64 " is not mapped", address)
               ? &mappings.items[at]
               : NULL;
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr address) {
    return DRIVER_QUERY(CUDA_GIVEN(location) && check_location(*location) && mapping_at(address) &&
                        CUDA_RETURN(flags, mapping_at(address)->access));
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address) {
    return DRIVER_QUERY(mapping_at((uintptr_t)address) &&
                        CUDA_RETURN(handle, retain(mapping_at((uintptr_t)address)->physical)));
}
