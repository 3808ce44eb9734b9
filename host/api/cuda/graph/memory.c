// The memory that nodes allocate. Its address is fixed when the node is made, and each launch makes a fresh
// allocation there. So the checks see it unset after the node that allocates, and gone after the one that
// frees.
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/api/cuda/driver/ranges.h"
#include "host/api/cuda/graph/graph.h"

struct GraphMemory {
    uint64_t address, size_bytes;
    uint32_t hold_count;
    bool is_freed_by_owner; // by a node of the graph that allocates it
};

// An entry outlasts its nodes while it is allocated, since a node of another graph may yet free it.
static LIST(GraphMemory *) memories;
// A GPU keeps what graphs have needed at once until it is trimmed.
static uint64_t kept_bytes, most_kept_bytes;

CudaAllocation *graph_memory_allocation(const GraphMemory *memory) {
    return cuda_allocation_at(cuda_pointer(memory->address));
}

// Drops the entries that are of no more use, and returns the bytes that are allocated.
static uint64_t sweep(void) {
    uint64_t allocated_bytes = 0;
    uint32_t kept = 0;
    LIST_EACH (memory, memories) {
        bool is_allocated = graph_memory_allocation(*memory);
        allocated_bytes += is_allocated ? (*memory)->size_bytes : 0;
        if (is_allocated || (*memory)->hold_count) {
            memories.items[kept++] = *memory;
        } else {
            ranges_release((*memory)->address);
            free(*memory);
        }
    }
    memories.count = kept;
    return allocated_bytes;
}

GraphMemory *graph_memory_create(size_t size_bytes, void **pointer) {
    sweep();
    uint64_t address = ranges_reserve(size_bytes, 0, 0);
    if (!address)
        return NULL;
    GraphMemory *memory = alloc_zeroed(1, sizeof *memory);
    *memory = (GraphMemory){address, size_bytes, .hold_count = 1};
    LIST_PUSH(NULL, memories, memory);
    *pointer = cuda_pointer(address);
    return memory;
}

GraphMemory *graph_memory_find(const void *pointer) {
    LIST_EACH (memory, memories) {
        if ((*memory)->address == (uintptr_t)pointer) {
            (*memory)->hold_count++;
            return *memory;
        }
    }
    cuda_refuse(cudaErrorInvalidValue, "a graph frees only what a graph allocates, and no node gave %p",
                pointer);
    return NULL;
}

void graph_memory_release(GraphMemory *memory) {
    memory->hold_count--;
}

static bool has_node(const Graph *graph, const GraphMemory *memory, enum cudaGraphNodeType type) {
    LIST_EACH (node, graph->nodes) {
        if ((*node)->action->memory == memory && graph_node_type(*node) == type)
            return true;
    }
    return false;
}

bool graph_memory_join(const GraphAction *action, const Graph *graph) {
    GraphMemory *memory = action->memory;
    if (graph->is_embedded)
        return CUDA_FAIL(cudaErrorNotSupported, "a child graph cannot allocate or free");
    if (action->params.type == cudaGraphNodeTypeMemAlloc)
        return true;
    if (memory->is_freed_by_owner || has_node(graph, memory, cudaGraphNodeTypeMemFree))
        return CUDA_FAIL(cudaErrorInvalidValue, "a node already frees %p", cuda_pointer(memory->address));
    memory->is_freed_by_owner = has_node(graph, memory, cudaGraphNodeTypeMemAlloc);
    return true;
}

// The last launch's allocation is still there if a host function holds back the node that frees it.
bool graph_memory_allocate(const GraphAction *action) {
    const GraphMemory *memory = action->memory;
    MemoryAllocation *earlier = cuda_memory_at(cuda_pointer(memory->address));
    memory_drop(earlier);
    if (earlier && !cuda_wait_for_device())
        return false;
    if (!cuda_allocate_as(CUDA_DEVICE_MEMORY, (MemoryRequest){memory->size_bytes, .address = memory->address},
                          &action->operation))
        return false;
    uint64_t allocated_bytes = sweep();
    kept_bytes = MAX(kept_bytes, allocated_bytes);
    most_kept_bytes = MAX(most_kept_bytes, kept_bytes);
    return true;
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return CUDA_CALL(cuda_check_device(device) && (kept_bytes = sweep()));
}

static bool is_high_mark(enum cudaGraphMemAttributeType attribute) {
    return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    uint64_t *size_bytes = value;
    return CUDA_CALL(cuda_check_device(device) &&
                     CUDA_REQUIRE(attribute <= cudaGraphMemAttrReservedMemHigh, cudaErrorInvalidValue,
                                  "%d is no attribute of the graphs' memory", attribute) &&
                     CUDA_RETURN(size_bytes, is_high_mark(attribute) ? most_kept_bytes : kept_bytes));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    return CUDA_CALL(cuda_check_device(device) && CUDA_GIVEN(value) &&
                     CUDA_REQUIRE(is_high_mark(attribute) && !*(uint64_t *)value, cudaErrorInvalidValue,
                                  "only a high-water mark can be set, and only to 0") &&
                     (most_kept_bytes = kept_bytes));
}
