// Changes to an instance: of one node, or of all from a graph of the same shape. Nodes pair up by their age.
#include "host/api/cuda/graph/graph.h"

static const char *const causes[] = {
    [cudaGraphExecUpdateErrorTopologyChanged] = "the graph has other nodes or edges than the instance",
    [cudaGraphExecUpdateErrorNodeTypeChanged] = "a node is of another type than in the instance",
    [cudaGraphExecUpdateErrorParametersChanged] = "a copy or a fill changes its shape or direction",
    [cudaGraphExecUpdateErrorAttributesChanged] = "a kernel is cooperative in only one of the two",
};

static bool is_flat(const size_t size[3]) {
    return size[1] <= 1 && size[2] <= 1;
}

static bool can_replace(const CudaOperation *old, const CudaOperation *new) {
    if (old->kind == CUDA_FILL)
        return is_flat(old->fill.size) == is_flat(new->fill.size);
    if (old->kind != CUDA_COPY)
        return true;
    enum cudaMemcpyKind was = old->copy.kind, is = new->copy.kind;
    return is_flat(old->copy.size) == is_flat(new->copy.size) &&
           (was == is || was == cudaMemcpyDefault || is == cudaMemcpyDefault);
}

static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *new);

static cudaGraphExecUpdateResultInfo compare_nodes(const GraphNode *old, GraphNode *new) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateErrorTopologyChanged, new, NULL};
    if (old->dependencies.count != new->dependencies.count)
        return info;
    LIST_EACH (dependency, new->dependencies) {
        info.errorFromNode = *dependency;
        if (!graph_nodes_contain(&old->dependencies, old->graph->nodes.items[(*dependency)->index]))
            return info;
    }
    info.errorFromNode = NULL;
    if (graph_node_type(old) != graph_node_type(new))
        info.result = cudaGraphExecUpdateErrorNodeTypeChanged;
    else if (!can_replace(&old->action->operation, &new->action->operation))
        info.result = cudaGraphExecUpdateErrorParametersChanged;
    else if (!old->attributes.is_cooperative != !new->attributes.is_cooperative)
        info.result = cudaGraphExecUpdateErrorAttributesChanged;
    else
        return old->child ? compare(old->child, new->child) : (cudaGraphExecUpdateResultInfo){0};
    return info;
}

static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *new) {
    cudaGraphExecUpdateResultInfo info = {0};
    if (old->nodes.count != new->nodes.count)
        info.result = cudaGraphExecUpdateErrorTopologyChanged;
    for (uint32_t i = 0; !info.result && i < old->nodes.count; i++)
        info = compare_nodes(old->nodes.items[i], new->nodes.items[i]);
    return info;
}

static void take_actions(Graph *old, const Graph *new) {
    LIST_EACH (node, new->nodes) {
        GraphNode *twin = old->nodes.items[(*node)->index];
        graph_node_set_action(twin, graph_action_hold((*node)->action));
        twin->attributes = (*node)->attributes;
        if (twin->child)
            take_actions(twin->child, (*node)->child);
    }
    graph_release_objects(old);
    graph_copy_objects(old, new);
}

static bool update(Graph *old, const Graph *new, cudaGraphExecUpdateResultInfo *info, cudaError_t failure) {
    *info = compare(old, new);
    if (info->result)
        return CUDA_FAIL(failure, "%s", causes[info->result]);
    take_actions(old, new);
    return true;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info) {
    return CUDA_CALL(CUDA_RETURN(info, (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError}) &&
                     graph_check_exec(exec) && graph_check(graph) &&
                     update(exec->graph, graph, info, cudaErrorGraphExecUpdateFailure));
}

bool graph_exec_set(GraphExec *exec, const GraphNode *node, const NodeParams *params) {
    GraphNode *twin = graph_exec_node(exec, node);
    if (!twin)
        return false;
    if (twin->action->memory)
        return CUDA_FAIL(cudaErrorNotSupported, "a node that allocates or frees cannot be changed");
    if (twin->child)
        return graph_check(params->graph.graph) &&
               update(twin->child, params->graph.graph, &(cudaGraphExecUpdateResultInfo){0},
                      cudaErrorInvalidValue);
    GraphAction *action = graph_action_create(params);
    if (action && !can_replace(&twin->action->operation, &action->operation)) {
        graph_action_release(action);
        return CUDA_FAIL(cudaErrorInvalidValue, "%s", causes[cudaGraphExecUpdateErrorParametersChanged]);
    }
    if (action)
        graph_node_set_action(twin, action);
    return action;
}
