// The calls for each kind of node. All of them put their parameters in the general form, cudaGraphNodeParams.
#include <string.h>

#include "host/api/cuda/graph/graph.h"

static bool add(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
                const NodeParams *params) {
    GraphNode *added = CUDA_GIVEN(node) ? graph_add(graph, after, count, graph_action_create(params)) : NULL;
    return added && (*node = added);
}

static bool check_type(const GraphNode *node, enum cudaGraphNodeType type) {
    return graph_check_node(node) &&
           CUDA_REQUIRE(graph_node_type(node) == type, cudaErrorInvalidValue,
                        "the node is of type %d, and the call is for type %d", graph_node_type(node), type);
}

static bool set(GraphNode *node, const NodeParams *params) {
    if (!check_type(node, params->type))
        return false;
    if (node->action->memory)
        return CUDA_FAIL(cudaErrorNotSupported, "a node that allocates or frees cannot be changed");
    GraphAction *action = graph_action_create(params);
    if (action && node->child) {
        Graph *old = node->child;
        node->child = graph_clone(params->graph.graph, true);
        node->child->is_embedded = true;
        graph_destroy(old);
    }
    if (action)
        graph_node_set_action(node, action);
    return action;
}

static bool set_in_exec(GraphExec *exec, const GraphNode *node, const NodeParams *params) {
    return check_type(node, params->type) && graph_exec_set(exec, node, params);
}

// `describe` fills in `general` from the call's own parameters, which follow it.
#define NODE_CALLS(add_name, set_name, describe, ...)                                              \
    cudaError_t cudaGraphAdd##add_name(__SIMT_NEW_NODE, __VA_ARGS__) {                             \
        NodeParams general;                                                                        \
        return CUDA_CALL((describe) && add(node, graph, after, count, &general));                  \
    }                                                                                              \
    cudaError_t cudaGraph##set_name(cudaGraphNode_t node, __VA_ARGS__) {                           \
        NodeParams general;                                                                        \
        return CUDA_CALL((describe) && set(node, &general));                                       \
    }                                                                                              \
    cudaError_t cudaGraphExec##set_name(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__) { \
        NodeParams general;                                                                        \
        return CUDA_CALL((describe) && set_in_exec(exec, node, &general));                         \
    }
#define AS(type, ...) (general = (NodeParams){cudaGraphNodeType##type, __VA_ARGS__}, true)

static bool describe_copy(NodeParams *params, __SIMT_COPY_1D) {
    *params =
        (NodeParams){cudaGraphNodeTypeMemcpy, .memcpy.copyParams = {.srcPtr = {(void *)from, size, size, 1},
                                                                    .dstPtr = {to, size, size, 1},
                                                                    .extent = {size, 1, 1},
                                                                    .kind = kind}};
    return true;
}

static bool describe_symbol_copy(NodeParams *params, const void *symbol, const void *other, bool is_written,
                                 __SIMT_COPY_REST) {
    void *variable = cuda_symbol_address(symbol, offset, size);
    return variable && describe_copy(params, is_written ? variable : (void *)other,
                                     is_written ? other : variable, size, kind);
}

// clang-format off
NODE_CALLS(KernelNode, KernelNodeSetParams, CUDA_GIVEN(params) && AS(Kernel, .kernel = *params),
           const struct cudaKernelNodeParams *params)
NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, CUDA_GIVEN(params) && AS(Memcpy, .memcpy.copyParams = *params),
           const struct cudaMemcpy3DParms *params)
NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D, describe_copy(&general, to, from, size, kind), __SIMT_COPY_1D)
NODE_CALLS(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
           describe_symbol_copy(&general, symbol, from, true, size, offset, kind),
           const void *symbol, const void *from, __SIMT_COPY_REST)
NODE_CALLS(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
           describe_symbol_copy(&general, symbol, to, false, size, offset, kind),
           void *to, const void *symbol, __SIMT_COPY_REST)
NODE_CALLS(MemsetNode, MemsetNodeSetParams, CUDA_GIVEN(params) && AS(Memset, .memset = *params),
           const struct cudaMemsetParams *params)
NODE_CALLS(HostNode, HostNodeSetParams, CUDA_GIVEN(params) && AS(Host, .host = *params),
           const struct cudaHostNodeParams *params)
NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, AS(EventRecord, .eventRecord = {event}), cudaEvent_t event)
NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, AS(WaitEvent, .eventWait = {event}), cudaEvent_t event)

cudaError_t cudaGraphAddEmptyNode(__SIMT_NEW_NODE) {
    // clang-format on
    return CUDA_CALL(add(node, graph, after, count, &(NodeParams){.type = cudaGraphNodeTypeEmpty}));
}

cudaError_t cudaGraphAddChildGraphNode(__SIMT_NEW_NODE, cudaGraph_t child) {
    return CUDA_CALL(add(node, graph, after, count, &(NodeParams){cudaGraphNodeTypeGraph, .graph = {child}}));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
    return CUDA_CALL(set_in_exec(exec, node, &(NodeParams){cudaGraphNodeTypeGraph, .graph = {child}}));
}

cudaError_t cudaGraphAddMemAllocNode(__SIMT_NEW_NODE, struct cudaMemAllocNodeParams *params) {
    return CUDA_CALL(
        CUDA_GIVEN(params) &&
        add(node, graph, after, count, &(NodeParams){cudaGraphNodeTypeMemAlloc, .alloc = *params}) &&
        (params->dptr = (*node)->action->params.alloc.dptr));
}

cudaError_t cudaGraphAddMemFreeNode(__SIMT_NEW_NODE, void *pointer) {
    return CUDA_CALL(
        add(node, graph, after, count, &(NodeParams){cudaGraphNodeTypeMemFree, .free = {pointer}}));
}

cudaError_t cudaGraphAddNode(__SIMT_NEW_NODE, NodeParams *params) {
    return CUDA_CALL(CUDA_GIVEN(params) && add(node, graph, after, count, params) &&
                     params->type == cudaGraphNodeTypeMemAlloc &&
                     (params->alloc.dptr = (*node)->action->params.alloc.dptr));
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                const cudaGraphEdgeData *edges, size_t count, NodeParams *params) {
    return CUDA_CALL(graph_check_edge_data(edges, count) &&
                     cudaGraphAddNode(node, graph, after, count, params));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, NodeParams *params) {
    return CUDA_CALL(CUDA_GIVEN(params) && set(node, params));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, NodeParams *params) {
    return CUDA_CALL(CUDA_GIVEN(params) && set_in_exec(exec, node, params));
}

// NOLINTNEXTLINE(readability-non-const-parameter)
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned value, unsigned flags) {
    (void)handle, (void)graph, (void)value, (void)flags;
    return CUDA_CALL(CUDA_LACKING("conditional nodes"));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    return CUDA_CALL(graph_check_node(node) && CUDA_RETURN(type, graph_node_type(node)));
}

#define GET(type, result, member) \
    CUDA_CALL(check_type(node, cudaGraphNodeType##type) && CUDA_RETURN(result, node->action->params.member))

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params) {
    return CUDA_CALL(check_type(node, cudaGraphNodeTypeKernel) &&
                     CUDA_REQUIRE(node->action->operation.kind == CUDA_LAUNCH, cudaErrorNotSupported,
                                  "the node is a call of %s, which simt computes with no kernel",
                                  node->action->operation.work.name) &&
                     CUDA_RETURN(params, node->action->params.kernel));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *params) {
    return GET(Memcpy, params, memcpy.copyParams);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params) {
    return GET(Memset, params, memset);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *params) {
    return GET(Host, params, host);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return GET(EventRecord, event, eventRecord.event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return GET(WaitEvent, event, eventWait.event);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, struct cudaMemAllocNodeParams *params) {
    return GET(MemAlloc, params, alloc);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
    void **freed = pointer;
    return GET(MemFree, freed, free.dptr);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
    return CUDA_CALL(check_type(node, cudaGraphNodeTypeGraph) && CUDA_RETURN(child, node->child));
}

// NULL for an attribute that nodes do not have.
static void *find_attribute(GraphNode *node, cudaLaunchAttributeID id, size_t *size_bytes) {
    KernelAttributes *attributes = &node->attributes;
    *size_bytes =
        id == cudaLaunchAttributeAccessPolicyWindow ? sizeof attributes->access_window : sizeof(int);
    switch (id) {
    case cudaLaunchAttributeAccessPolicyWindow: return &attributes->access_window;
    case cudaLaunchAttributeCooperative: return &attributes->is_cooperative;
    case cudaLaunchAttributePriority: return &attributes->priority;
    default:
        cuda_refuse(cudaErrorNotSupported, "simt does not have attribute %d for a node", id);
        return NULL;
    }
}

static bool copy_attribute(GraphNode *node, cudaLaunchAttributeID id, void *value, bool is_set) {
    size_t size_bytes = 0;
    void *kept = check_type(node, cudaGraphNodeTypeKernel) && CUDA_GIVEN(value)
                     ? find_attribute(node, id, &size_bytes)
                     : NULL;
    return kept && memcpy(is_set ? kept : value, is_set ? value : kept, size_bytes);
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue *value) {
    return CUDA_CALL(copy_attribute(node, id, value, false));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue *value) {
    return CUDA_CALL(copy_attribute(node, id, (void *)value, true));
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
    return CUDA_CALL(check_type(to, cudaGraphNodeTypeKernel) && check_type(from, cudaGraphNodeTypeKernel) &&
                     (to->attributes = from->attributes, true));
}
