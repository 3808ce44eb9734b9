// What a node does, made from the parameters that a program gives, or from an operation that was captured.
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/api/cuda/driver/arguments.h"
#include "host/api/cuda/graph/graph.h"

static bool describe_launch(Arena *arena, const struct cudaKernelNodeParams *params, CudaLaunch *launch) {
    *launch = (CudaLaunch){cuda_function(params->func), params->gridDim, params->blockDim,
                           .shared_bytes = params->sharedMemBytes};
    return launch->function && arguments_choose(arena, launch, params->kernelParams, params->extra);
}

static bool describe_fill(const struct cudaMemsetParams *params, CudaFill *fill) {
    unsigned element_bytes = params->elementSize;
    if (element_bytes != 1 && element_bytes != 2 && element_bytes != 4)
        return CUDA_FAIL(cudaErrorInvalidValue, "elementSize is %u, and must be 1, 2 or 4", element_bytes);
    *fill = (CudaFill){{params->dst, {params->pitch}},
                       {box_product(params->width, element_bytes), params->height, 1},
                       params->value,
                       element_bytes};
    return CUDA_REQUIRE(params->dst && params->width && params->height, cudaErrorInvalidValue,
                        "the fill's dst, width or height is 0");
}

static bool check_child(const Graph *child) {
    return graph_check(child) && CUDA_REQUIRE(!child->memory_node_count, cudaErrorNotSupported,
                                              "a graph that allocates or frees cannot be a child");
}

static bool describe_allocation(GraphAction *action) {
    struct cudaMemAllocNodeParams *params = &action->params.alloc;
    const struct cudaMemPoolProps *pool = &params->poolProps;
    if (!params->bytesize || pool->allocType != cudaMemAllocationTypePinned ||
        pool->location.type != cudaMemLocationTypeDevice)
        return CUDA_FAIL(cudaErrorInvalidValue,
                         "a node allocates at least one byte, of the type cudaMemAllocationTypePinned and at "
                         "a location of the type cudaMemLocationTypeDevice");
    if (!cuda_check_device(pool->location.id) ||
        (params->accessDescCount && !CUDA_GIVEN(params->accessDescs)))
        return false;
    if (params->accessDescCount)
        params->accessDescs = arena_copy(&action->arena, params->accessDescs, params->accessDescCount,
                                         sizeof *params->accessDescs);
    return (action->memory = graph_memory_create(params->bytesize, &params->dptr));
}

static bool describe(GraphAction *action, CudaOperation *operation) {
    const NodeParams *params = &action->params;
    switch (params->type) {
    case cudaGraphNodeTypeKernel:
        operation->kind = CUDA_LAUNCH;
        return describe_launch(&action->arena, &params->kernel, &operation->launch);
    case cudaGraphNodeTypeMemcpy:
        operation->kind = CUDA_COPY;
        return cuda_describe_copy_3d(&params->memcpy.copyParams, &operation->copy);
    case cudaGraphNodeTypeMemset:
        operation->kind = CUDA_FILL;
        return describe_fill(&params->memset, &operation->fill);
    case cudaGraphNodeTypeHost:
        *operation =
            (CudaOperation){CUDA_HOST_FUNCTION, .host = {params->host.fn, .data = params->host.userData}};
        return CUDA_GIVEN(params->host.fn);
    case cudaGraphNodeTypeGraph: return check_child(params->graph.graph);
    case cudaGraphNodeTypeEmpty: return true;
    case cudaGraphNodeTypeWaitEvent: return cuda_handle_check("event", params->eventWait.event);
    case cudaGraphNodeTypeEventRecord: return cuda_handle_check("event", params->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc: return describe_allocation(action);
    case cudaGraphNodeTypeMemFree: return (action->memory = graph_memory_find(params->free.dptr));
    case cudaGraphNodeTypeConditional: return CUDA_LACKING("conditional nodes");
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait: return CUDA_LACKING("external semaphores");
    default: return CUDA_FAIL(cudaErrorInvalidValue, "%d is no type of node", params->type);
    }
}

static GraphAction *begin(const NodeParams *params) {
    GraphAction *action = alloc_zeroed(1, sizeof *action);
    action->params = *params;
    action->hold_count = 1;
    return action;
}

static GraphAction *finish(GraphAction *action, const CudaOperation *operation, bool is_described) {
    if (!is_described || !cuda_operation_check(operation)) {
        graph_action_release(action);
        return NULL;
    }
    action->operation = cuda_operation_copy(&action->arena, operation);
    if (operation->kind == CUDA_LAUNCH) {
        action->params.kernel.kernelParams = action->operation.launch.arguments;
        action->params.kernel.extra = NULL;
    }
    return action;
}

GraphAction *graph_action_create(const NodeParams *params) {
    GraphAction *action = begin(params);
    CudaOperation operation = {.kind = CUDA_MARKER};
    return finish(action, &operation, describe(action, &operation));
}

static struct cudaPitchedPtr pitched(const CudaRegion *region, const size_t size[3]) {
    size_t pitch_bytes = size[1] > 1 || size[2] > 1 ? MAX(region->pitch_bytes[0], size[0]) : size[0];
    size_t row_count = size[2] > 1 && pitch_bytes ? region->pitch_bytes[1] / pitch_bytes : size[1];
    return (struct cudaPitchedPtr){(void *)region->pointer, pitch_bytes, size[0], row_count};
}

// A library's work is kernels on a GPU, so it is listed as one.
static NodeParams params_of(const CudaOperation *operation) {
    const CudaLaunch *launch = &operation->launch;
    const CudaCopy *copy = &operation->copy;
    const CudaFill *fill = &operation->fill;
    switch (operation->kind) {
    case CUDA_LAUNCH:
        return (NodeParams){
            cudaGraphNodeTypeKernel,
            .kernel = {launch->function->host_name ? (void *)launch->function->host_name : launch->function,
                       launch->grid, launch->block, .sharedMemBytes = (unsigned)launch->shared_bytes}};
    case CUDA_COPY:
        return (NodeParams){cudaGraphNodeTypeMemcpy,
                            .memcpy.copyParams = {.srcPtr = pitched(&copy->from, copy->size),
                                                  .dstPtr = pitched(&copy->to, copy->size),
                                                  .extent = {copy->size[0], copy->size[1], copy->size[2]},
                                                  .kind = copy->kind}};
    case CUDA_FILL:
        return (NodeParams){cudaGraphNodeTypeMemset,
                            .memset = {(void *)fill->to.pointer, fill->to.pitch_bytes[0], fill->value,
                                       fill->value_bytes, fill->size[0] / fill->value_bytes, fill->size[1]}};
    case CUDA_HOST_FUNCTION:
        return (NodeParams){cudaGraphNodeTypeHost, .host = {operation->host.function, operation->host.data}};
    case CUDA_WORK: return (NodeParams){.type = cudaGraphNodeTypeKernel};
    default: return (NodeParams){.type = cudaGraphNodeTypeEmpty};
    }
}

GraphAction *graph_action_of_operation(const CudaOperation *operation) {
    NodeParams params = params_of(operation);
    return finish(begin(&params), operation, true);
}

GraphAction *graph_action_hold(GraphAction *action) {
    action->hold_count++;
    return action;
}

void graph_action_release(GraphAction *action) {
    if (--action->hold_count)
        return;
    if (action->memory)
        graph_memory_release(action->memory);
    arena_release(&action->arena);
    free(action);
}

void graph_node_set_action(GraphNode *node, GraphAction *action) {
    graph_action_release(node->action);
    node->action = action;
}
