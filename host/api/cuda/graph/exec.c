// Instances of graphs, and their launches.
//
// A launch submits the nodes one by one to a stream that is out of order, each waiting for its dependencies
// alone. Nodes with no path between them are thus unordered to the device's checks, as they are on a GPU. Two
// markers in the program's stream stand for the launch's beginning and its end.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/graph/graph.h"

#define EXEC "instance of a graph"

bool graph_check_exec(const GraphExec *exec) {
    return CUDA_REQUIRE(cuda_handle_is(EXEC, exec), cudaErrorInvalidValue,
                        "%p is no instance of a graph; it may have been destroyed", (const void *)exec);
}

static GraphNode *find_within(const Graph *graph, const GraphNode *node) {
    GraphNode *twin = graph_find_twin(graph, node);
    for (uint32_t i = 0; !twin && node->graph->is_embedded && i < graph->nodes.count; i++)
        twin = graph->nodes.items[i]->child ? find_within(graph->nodes.items[i]->child, node) : NULL;
    return twin;
}

GraphNode *graph_exec_node(const GraphExec *exec, const GraphNode *node) {
    if (!graph_check_exec(exec) || !graph_check_node(node))
        return NULL;
    GraphNode *twin = find_within(exec->graph, node);
    if (!twin)
        cuda_refuse(cudaErrorInvalidValue, "the node was not in the graph when that was instantiated");
    return twin;
}

static bool has_cycle(const Graph *graph) {
    Arena arena = {0};
    GraphNodes sorted = {0};
    graph_sort(graph, &arena, &sorted);
    arena_release(&arena);
    LIST_EACH (node, graph->nodes) {
        if ((*node)->child && has_cycle((*node)->child))
            return true;
    }
    return sorted.count < graph->nodes.count;
}

// Such a graph is never cloned, so only an instance can share its actions.
static bool has_instance_with_memory(const Graph *graph) {
    LIST_EACH (node, graph->nodes) {
        if ((*node)->action->memory && (*node)->action->hold_count > 1)
            return true;
    }
    return false;
}

static void destroy_exec(void *object) {
    GraphExec *exec = object;
    cuda_handle_remove(exec);
    graph_destroy(exec->graph);
    device_event_release(exec->last);
    device_stream_release(exec->stream);
    free(exec);
}

static void destroy_all(void) {
    cuda_handles_destroy(EXEC, destroy_exec);
}

static bool instantiate(GraphExec **result, const Graph *graph, unsigned long long flags,
                        cudaGraphInstantiateResult *outcome) {
    *outcome = cudaGraphInstantiateError;
    if (!CUDA_GIVEN(result) || !graph_check(graph) ||
        !cuda_check_flags((unsigned)flags, 2 * cudaGraphInstantiateFlagUseNodePriority - 1))
        return false;
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
        return CUDA_LACKING("launches of graphs from the device");
    if (has_instance_with_memory(graph))
        return CUDA_FAIL(cudaErrorNotSupported, "a graph that allocates or frees has one instance at a time");
    if (has_cycle(graph)) {
        *outcome = cudaGraphInstantiateInvalidStructure;
        return CUDA_FAIL(cudaErrorInvalidValue, "the graph's edges form a cycle");
    }
    Error error;
    DeviceStream *stream = device_stream_create(
        cuda_context.device, (DeviceStreamOptions){.is_out_of_order = true, .is_eager = true}, &error);
    if (!stream)
        return cuda_fail_for(cudaErrorUnknown, &error);
    GraphExec *exec = alloc_zeroed(1, sizeof *exec);
    *exec = (GraphExec){graph_clone(graph, false),
                        flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload, .stream = stream};
    cuda_at_reset(destroy_all);
    cuda_handle_add(EXEC, exec);
    *result = exec;
    *outcome = cudaGraphInstantiateSuccess;
    return true;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags) {
    cudaGraphInstantiateResult outcome;
    return CUDA_CALL(instantiate(exec, graph, flags, &outcome));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return CUDA_CALL(cudaGraphInstantiate(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
    return CUDA_CALL(CUDA_GIVEN(params) && !(params->errNode_out = NULL) &&
                     instantiate(exec, graph, params->flags, &params->result_out));
}

// A launch keeps the graph's user objects alive until it ends, which it normally has by now.
static bool destroy(GraphExec *exec) {
    if (exec->last && device_event_peek(exec->last) == DEVICE_PENDING && exec->graph->objects.count)
        cuda_wait(exec->last);
    destroy_exec(exec);
    return true;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    return CUDA_QUERY(graph_check_exec(exec) && destroy(exec));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
    return CUDA_CALL(graph_check_exec(exec) && CUDA_RETURN(flags, exec->flags));
}

static GraphNode *switchable_node(const GraphExec *exec, const GraphNode *node) {
    GraphNode *twin = graph_exec_node(exec, node);
    return twin && CUDA_REQUIRE(graph_node_type(twin) <= cudaGraphNodeTypeMemset, cudaErrorInvalidValue,
                                "only a kernel, a copy or a fill can be disabled")
               ? twin
               : NULL;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
    return CUDA_CALL(switchable_node(exec, node) && (switchable_node(exec, node)->is_disabled = !is_enabled));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *is_enabled) {
    return CUDA_CALL(switchable_node(exec, node) &&
                     CUDA_RETURN(is_enabled, !switchable_node(exec, node)->is_disabled));
}

typedef LIST(DeviceEvent *) Events;

typedef struct {
    GraphExec *exec;
    Arena arena;
    Events submitted; // held until the launch has been made
} GraphLaunch;

static const CudaOperation marker = {.kind = CUDA_MARKER};

static DeviceEvent *submit(GraphLaunch *launch, const Events *waits, const CudaOperation *operation) {
    LIST_PUSH(&launch->arena, launch->submitted, NULL);
    return LIST_LAST(launch->submitted) =
               cuda_submit_to(launch->exec->stream, waits->items, waits->count, operation);
}

static DeviceEvent *submit_kernel(GraphLaunch *launch, const Events *waits, const GraphNode *node) {
    CudaOperation operation = node->action->operation;
    operation.launch.is_cooperative = node->attributes.is_cooperative;
    return CUDA_REQUIRE(cuda_handle_is("function", operation.launch.function), cudaErrorInvalidResourceHandle,
                        "the module of the kernel in node %u has been unloaded", node->index)
               ? submit(launch, waits, &operation)
               : NULL;
}

static DeviceEvent *submit_record(GraphLaunch *launch, const Events *waits, CudaEvent *event) {
    DeviceEvent *end = cuda_handle_check("event", event) ? submit(launch, waits, &marker) : NULL;
    if (end) {
        device_event_release(event->recorded);
        event->recorded = device_event_hold(end);
        event->capture = NULL;
    }
    return end;
}

static DeviceEvent *submit_wait(GraphLaunch *launch, Events *waits, const CudaEvent *event) {
    if (!cuda_handle_check("event", event))
        return NULL;
    if (event->recorded)
        LIST_PUSH(&launch->arena, *waits, event->recorded);
    return submit(launch, waits, &marker);
}

static DeviceEvent *submit_free(GraphLaunch *launch, const Events *waits, const GraphAction *action) {
    CudaAllocation *allocation = graph_memory_allocation(action->memory);
    const CudaOperation *maker = &action->operation;
    if (!CUDA_REQUIRE(allocation, cudaErrorInvalidValue,
                      "the node from %s frees memory that is not allocated", maker->site->text))
        return NULL;
    DeviceSubmission submission = {launch->exec->stream, waits->items, waits->count,
                                   .call_name = maker->call_name, .site = maker->site};
    LIST_PUSH(&launch->arena, launch->submitted, NULL);
    return LIST_LAST(launch->submitted) = cuda_submit_free(submission, allocation);
}

static DeviceEvent *submit_graph(GraphLaunch *launch, const Events *first_waits, const Graph *graph);

static DeviceEvent *submit_node(GraphLaunch *launch, Events *waits, const GraphNode *node) {
    const GraphAction *action = node->action;
    if (node->is_disabled)
        return submit(launch, waits, &marker);
    if (action->operation.kind == CUDA_LAUNCH)
        return submit_kernel(launch, waits, node);
    switch (action->params.type) {
    case cudaGraphNodeTypeGraph: return submit_graph(launch, waits, node->child);
    case cudaGraphNodeTypeEventRecord: return submit_record(launch, waits, action->params.eventRecord.event);
    case cudaGraphNodeTypeWaitEvent: return submit_wait(launch, waits, action->params.eventWait.event);
    case cudaGraphNodeTypeMemAlloc:
        return graph_memory_allocate(action) ? submit(launch, waits, &marker) : NULL;
    case cudaGraphNodeTypeMemFree: return submit_free(launch, waits, action);
    default: return submit(launch, waits, &action->operation);
    }
}

// Returns the end of all its nodes.
static DeviceEvent *submit_graph(GraphLaunch *launch, const Events *first_waits, const Graph *graph) {
    Arena *arena = &launch->arena;
    GraphNodes sorted = {0};
    graph_sort(graph, arena, &sorted);
    DeviceEvent **ends = ARENA_NEW(arena, DeviceEvent *, graph->nodes.count);
    Events waits = {0}, leaves = {0};
    LIST_EACH (item, sorted) {
        const GraphNode *node = *item;
        waits.count = 0;
        LIST_EACH (dependency, node->dependencies)
            LIST_PUSH(arena, waits, ends[(*dependency)->index]);
        for (uint32_t i = 0; !node->dependencies.count && i < first_waits->count; i++)
            LIST_PUSH(arena, waits, first_waits->items[i]);
        if (!(ends[node->index] = submit_node(launch, &waits, node)))
            return NULL;
        if (!node->dependents.count)
            LIST_PUSH(arena, leaves, ends[node->index]);
    }
    return leaves.count == 1 ? leaves.items[0]
                             : submit(launch, leaves.count ? &leaves : first_waits, &marker);
}

static void release_launch(void *context) {
    GraphLaunch *launch = context;
    LIST_EACH (event, launch->submitted)
        device_event_release(*event);
    arena_release(&launch->arena);
}

static bool free_leftovers(const GraphExec *exec) {
    LIST_EACH (node, exec->graph->nodes) {
        const GraphMemory *memory = (*node)->action->memory;
        if (graph_node_type(*node) != cudaGraphNodeTypeMemAlloc || !graph_memory_allocation(memory))
            continue;
        if (!(exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch))
            return CUDA_FAIL(cudaErrorInvalidValue,
                             "what the last launch allocated at %s has not been freed; free it, or "
                             "instantiate with cudaGraphInstantiateFlagAutoFreeOnLaunch",
                             (*node)->action->operation.site->text);
        cuda_free(graph_memory_allocation(memory));
    }
    return true;
}

// Launches of one instance follow each other, whatever their streams. One that fails part of the way still
// has its end, so that what it did submit is ordered before the stream's next work.
static bool launch_in(GraphExec *exec, CudaStream *stream) {
    if (!stream ||
        (stream->capture &&
         !graph_capture_refuse(
             stream,
             "a graph cannot be launched in a stream that is being captured; add it as a child node")))
        return false;
    if (!free_leftovers(exec) || !cuda_submit_after(stream, &exec->last, exec->last != NULL, &marker))
        return false;
    GraphLaunch launch = {.exec = exec};
    Cleanup cleanup;
    cleanup_push(&cleanup, release_launch, &launch);
    LIST_PUSH(&launch.arena, launch.submitted, NULL);
    DeviceEvent *begin = LIST_LAST(launch.submitted) = device_event_hold(stream->last);
    DeviceEvent *end = submit_graph(&launch, &(Events){&begin, 1, 1}, exec->graph);
    if (!LIST_LAST(launch.submitted))
        launch.submitted.count--;
    if (cuda_submit_after(stream, end ? &end : launch.submitted.items, end ? 1 : launch.submitted.count,
                          &marker)) {
        device_event_release(exec->last);
        exec->last = device_event_hold(stream->last);
    }
    cleanup_run(&cleanup);
    return end;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    return CUDA_CALL(graph_check_exec(exec) && launch_in(exec, cuda_stream(stream)));
}

// The kernels were compiled as their nodes were made, so nothing is left to prepare.
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    return CUDA_CALL(graph_check_exec(exec) && cuda_stream(stream));
}
