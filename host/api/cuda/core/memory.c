// The program's allocations, and the memory of its variables.
#include <search.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/bugs/bugs.h"
#include "host/api/cuda/driver/current.h"
#include "host/api/cuda/driver/ranges.h"

static void *allocations; // a tree, by address

static int compare(const void *first, const void *second) {
    uint64_t a = ((const CudaAllocation *)first)->memory->address,
             b = ((const CudaAllocation *)second)->memory->address;
    return (a > b) - (a < b);
}

CudaAllocation *cuda_allocate_as(CudaMemoryKind kind, MemoryRequest request, const CudaOperation *maker) {
    static const char *const names[] = {[CUDA_ARRAY_MEMORY] = "array"};
    bool is_host_visible = kind != CUDA_DEVICE_MEMORY && kind != CUDA_ARRAY_MEMORY;
    CudaAllocation *allocation = alloc_zeroed(1, sizeof *allocation);
    *allocation = (CudaAllocation){.kind = kind,
                                   .call_name = maker ? maker->call_name : cuda_call()->name,
                                   .site = maker ? maker->site : cuda_call_site(),
                                   .context = driver_current_context()};
    // What the host writes to its own memory goes unseen, so all of that counts as set.
    request.traits = (MemoryTraits){.name = request.traits.name ? request.traits.name : names[kind],
                                    .origin = allocation->site->text,
                                    .is_host_visible = is_host_visible,
                                    .is_pinned = is_host_visible && kind != CUDA_MANAGED_MEMORY,
                                    .is_read_only = request.traits.is_read_only,
                                    .starts_unset = !is_host_visible && !request.host_bytes,
                                    .belongs_to_program = is_host_visible || !request.host_bytes};
    Error error;
    allocation->memory = device_allocate(cuda_context.device, &request, &error);
    if (allocation->memory && tsearch(allocation, &allocations, compare))
        return allocation;
    if (allocation->memory) {
        device_free(cuda_context.device, allocation->memory, NULL);
        cuda_fail_for_memory();
    } else {
        cuda_fail_for(kind == CUDA_REGISTERED_MEMORY ? cudaErrorHostMemoryAlreadyRegistered
                                                     : cudaErrorMemoryAllocation,
                      &error);
    }
    free(allocation);
    return NULL;
}

CudaAllocation *cuda_allocate(CudaMemoryKind kind, size_t size_bytes, void *host_bytes) {
    return cuda_allocate_as(kind, (MemoryRequest){size_bytes, .host_bytes = host_bytes}, NULL);
}

static void forget(CudaAllocation *allocation) {
    tdelete(allocation, &allocations, compare);
    if (allocation->pool)
        cuda_pool_give_back(allocation->pool, allocation->memory->size_bytes);
    free(allocation->advice);
    free(allocation);
}

void cuda_free(CudaAllocation *allocation) {
    MemoryAllocation *memory = allocation->memory;
    const char *freed_at = cuda_call_site()->text;
    forget(allocation);
    device_free(cuda_context.device, memory, freed_at);
}

typedef struct {
    MemoryAllocation *memory;
    const HostSite *site;
} LateFree;

static void free_late(void *context) {
    LateFree *late = context;
    device_free(cuda_context.device, late->memory, late->site->text);
    free(late);
}

// It counts as a write of the whole, and so races with whatever other streams do there.
DeviceEvent *cuda_submit_free(DeviceSubmission submission, CudaAllocation *allocation) {
    MemoryAllocation *memory = allocation->memory;
    LateFree *late = alloc_zeroed(1, sizeof *late);
    *late = (LateFree){memory, submission.site};
    submission.context = late;
    submission.ended = free_late;
    DeviceWorkRange whole = {.place = {memory, .box = box_of_range(0, memory->size_bytes)},
                             .is_written = true};
    memory_hold(memory);
    Error error;
    DeviceEvent *end = cuda_submitted(
        device_submit_work(&submission, &(DeviceWork){&whole, .range_count = 1}, &error), &error);
    if (end)
        forget(allocation);
    else
        free(late);
    memory_drop(memory);
    return end;
}

void cuda_free_in_stream(CudaStream *stream, CudaAllocation *allocation) {
    if (!cuda_submit_after(stream, NULL, 0, &(CudaOperation){.kind = CUDA_MARKER}))
        return;
    DeviceSubmission submission = {stream->commands, .call_name = cuda_call()->name,
                                   .site = cuda_call_site()};
    DeviceEvent *end = cuda_submit_free(submission, allocation);
    if (end) {
        device_event_release(stream->last);
        stream->last = end;
    }
}

typedef struct {
    void (*visit)(CudaAllocation *allocation, void *context);
    void *context;
} Visitor;

static void visit_node(const void *node, VISIT visit, void *context) {
    const Visitor *visitor = context;
    if (visit == postorder || visit == leaf)
        visitor->visit(*(CudaAllocation *const *)node, visitor->context);
}

void cuda_each_allocation(void (*visit)(CudaAllocation *allocation, void *context), void *context) {
    twalk_r(allocations, visit_node, &(Visitor){visit, context});
}

void cuda_free_all(void) {
    while (allocations)
        cuda_free(*(CudaAllocation **)allocations);
}

typedef struct {
    const struct CUctx_st *context;
    LIST(CudaAllocation *) found;
} ContextSearch;

static void note_if_in_context(CudaAllocation *allocation, void *context) {
    ContextSearch *search = context;
    if (allocation->context == search->context && allocation->kind != CUDA_ARRAY_MEMORY &&
        !allocation->is_kept_by_owner)
        LIST_PUSH(NULL, search->found, allocation);
}

void cuda_free_context(const struct CUctx_st *context) {
    ContextSearch search = {.context = context};
    cuda_each_allocation(note_if_in_context, &search);
    LIST_EACH (allocation, search.found)
        cuda_free(*allocation);
    free((void *)search.found.items);
}

bool cuda_is_device_address(const void *pointer) {
    return (uintptr_t)pointer >= RANGES_ZONE.begin && (uintptr_t)pointer < MEMORY_DEVICE_ZONE.end;
}

// Beside registered memory, and in its place once it is unregistered, lies the host's own.
MemoryAllocation *cuda_memory_near(const void *pointer) {
    MemoryAllocation *memory = memory_find(device_space(cuda_context.device), (uintptr_t)pointer);
    if (!memory || memory->has_gaps || cuda_is_device_address(pointer) ||
        (!memory->is_freed && memory_contains(memory, (uintptr_t)pointer, 1)))
        return memory;
    memory_drop(memory);
    return NULL;
}

MemoryAllocation *cuda_memory_at(const void *pointer) {
    MemoryAllocation *memory = cuda_memory_near(pointer);
    if (memory && !memory->is_freed && memory_contains(memory, (uintptr_t)pointer, 1))
        return memory;
    memory_drop(memory);
    return NULL;
}

CudaAllocation *cuda_allocation_at(const void *pointer) {
    MemoryAllocation *memory = cuda_memory_at(pointer);
    CudaAllocation **found =
        memory ? tfind(&(CudaAllocation){.memory = memory}, &allocations, compare) : NULL;
    memory_drop(memory);
    return found ? *found : NULL;
}

MemoryAllocation *cuda_variable(RegistryVariable variable) {
    if (!variable.module->variables)
        variable.module->variables = memory_variables_create(device_space(cuda_context.device));
    Error error;
    MemoryAllocation *memory =
        memory_variable(variable.module->variables, variable.program, variable.variable, &error);
    if (!memory)
        cuda_fail_for(cudaErrorInvalidSymbol, &error);
    return memory;
}

void *cuda_symbol_address(const void *symbol, size_t offset_bytes, size_t size_bytes) {
    RegistryVariable variable;
    Error error;
    if (!registry_find_variable(symbol, &variable, &error)) {
        if (error.code == ERROR_INVALID)
            cuda_refuse(cudaErrorInvalidSymbol, "the symbol is no __device__ or __constant__ variable; pass "
                                                "the variable itself, with no & and no quotes");
        else
            cuda_fail_for(cudaErrorInvalidSymbol, &error);
        return NULL;
    }
    const MemoryAllocation *memory = cuda_variable(variable);
    if (!memory || !cuda_check_bounds(memory, offset_bytes, size_bytes, "copies"))
        return NULL;
    return cuda_pointer(memory->address + offset_bytes);
}
