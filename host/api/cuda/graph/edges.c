// A graph's shape: adding and removing edges, and listing nodes and edges.
//
// An edge may let a kernel start before the one that it follows has ended. That is a permission, so here
// every edge waits for the end, and is listed as a plain one.
#include <string.h>

#include "host/api/cuda/graph/graph.h"

bool graph_check_edge_data(const cudaGraphEdgeData *edges, size_t count) {
    for (size_t i = 0; edges && i < count; i++) {
        if (edges[i].from_port > cudaGraphKernelNodePortLaunchCompletion || edges[i].to_port ||
            edges[i].type > cudaGraphDependencyTypeProgrammatic)
            return CUDA_FAIL(cudaErrorInvalidValue, "edge %zu has an unknown port or type", i);
    }
    return true;
}

// Counts items, and stores as many as the program has room for.
typedef struct {
    GraphNode **nodes, **ends; // either may be NULL; the second is for the ends of edges
    cudaGraphEdgeData *edges;
    size_t *count; // the room at first, and then what is filled; with no nodes, all that there are
    size_t seen;
} Listing;

static void list_item(Listing *listing, GraphNode *node, GraphNode *end) {
    size_t at = listing->seen++;
    if (!listing->nodes || at >= *listing->count)
        return;
    listing->nodes[at] = node;
    if (listing->ends)
        listing->ends[at] = end;
    if (listing->edges)
        listing->edges[at] = (cudaGraphEdgeData){0};
}

static bool finish_listing(Listing *listing) {
    size_t total = listing->seen;
    while (listing->nodes && listing->seen < *listing->count)
        list_item(listing, NULL, NULL);
    if (!listing->nodes || total < *listing->count)
        *listing->count = total;
    return true;
}

static bool list_nodes(Listing listing, const GraphNodes *nodes, bool only_roots) {
    LIST_EACH (node, *nodes) {
        if (!only_roots || !(*node)->dependencies.count)
            list_item(&listing, *node, NULL);
    }
    return finish_listing(&listing);
}

static bool list_edges(Listing listing, const Graph *graph) {
    if (!listing.nodes != !listing.ends)
        return CUDA_FAIL(cudaErrorInvalidValue, "only one of 'from' and 'to' is NULL");
    LIST_EACH (node, graph->nodes) {
        LIST_EACH (dependency, (*node)->dependencies)
            list_item(&listing, *dependency, *node);
    }
    return finish_listing(&listing);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return CUDA_CALL(graph_check(graph) && CUDA_GIVEN(count) &&
                     list_nodes((Listing){nodes, .count = count}, &graph->nodes, false));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return CUDA_CALL(graph_check(graph) && CUDA_GIVEN(count) &&
                     list_nodes((Listing){nodes, .count = count}, &graph->nodes, true));
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *edges, size_t *count) {
    return CUDA_CALL(graph_check(graph) && CUDA_GIVEN(count) &&
                     list_edges((Listing){from, to, edges, .count = count}, graph));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count) {
    return CUDA_CALL(cudaGraphGetEdges_v2(graph, from, to, NULL, count));
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *edges, size_t *count) {
    return CUDA_CALL(
        graph_check_node(node) && CUDA_GIVEN(count) &&
        list_nodes((Listing){nodes, .edges = edges, .count = count}, &node->dependencies, false));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
    return CUDA_CALL(cudaGraphNodeGetDependencies_v2(node, nodes, NULL, count));
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *edges, size_t *count) {
    return CUDA_CALL(graph_check_node(node) && CUDA_GIVEN(count) &&
                     list_nodes((Listing){nodes, .edges = edges, .count = count}, &node->dependents, false));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
    return CUDA_CALL(cudaGraphNodeGetDependentNodes_v2(node, nodes, NULL, count));
}

static void set_edge(GraphNode *from, GraphNode *to, bool exists) {
    if (exists) {
        LIST_PUSH(NULL, to->dependencies, from);
        LIST_PUSH(NULL, from->dependents, to);
    } else {
        graph_nodes_remove(&to->dependencies, from);
        graph_nodes_remove(&from->dependents, to);
    }
}

static bool can_set_edge(const Graph *graph, GraphNode *from, GraphNode *to, bool exists) {
    if (!graph_check_nodes(graph, &from, 1) || !graph_check_nodes(graph, &to, 1))
        return false;
    if (from == to)
        return CUDA_FAIL(cudaErrorInvalidValue, "a node cannot depend on itself");
    return CUDA_REQUIRE(graph_nodes_contain(&to->dependencies, from) != exists, cudaErrorInvalidValue,
                        "the graph %s edge from node %u to node %u", exists ? "already has an" : "has no",
                        from->index, to->index);
}

// All of them, or none.
static bool set_edges(const Graph *graph, GraphNode *const *from, GraphNode *const *to, size_t count,
                      bool exist) {
    if (!graph_check(graph) || (count && !(CUDA_GIVEN(from) && CUDA_GIVEN(to))))
        return false;
    if (!exist && graph->memory_node_count)
        return CUDA_FAIL(cudaErrorNotSupported, "a graph that allocates or frees cannot lose an edge");
    for (size_t i = 0; i < count; i++) {
        if (!can_set_edge(graph, from[i], to[i], exist)) {
            while (i--)
                set_edge(from[i], to[i], !exist);
            return false;
        }
        set_edge(from[i], to[i], exist);
    }
    return true;
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
    return CUDA_CALL(graph_check_edge_data(edges, count) && set_edges(graph, from, to, count, true));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
    return CUDA_CALL(set_edges(graph, from, to, count, true));
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                           size_t count) {
    return CUDA_CALL(graph_check_edge_data(edges, count) && set_edges(graph, from, to, count, false));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count) {
    return CUDA_CALL(set_edges(graph, from, to, count, false));
}
