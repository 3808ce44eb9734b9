// The life of graphs and their nodes.
#include "host/api/cuda/graph/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

#define GRAPH "graph"
#define NODE "graph node"

static uint64_t last_node_id;

bool graph_check(const Graph *graph) {
    return CUDA_REQUIRE(cuda_handle_is(GRAPH, graph), cudaErrorInvalidValue,
                        "%p is no graph; it may have been destroyed", (const void *)graph);
}

bool graph_check_node(const GraphNode *node) {
    return CUDA_REQUIRE(cuda_handle_is(NODE, node), cudaErrorInvalidValue,
                        "%p is no node; it or its graph may have been destroyed", (const void *)node);
}

bool graph_check_nodes(const Graph *graph, GraphNode *const *nodes, size_t count) {
    if (count && !CUDA_GIVEN(nodes))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!graph_check_node(nodes[i]))
            return false;
        if (nodes[i]->graph != graph)
            return CUDA_FAIL(cudaErrorInvalidValue, "dependency %zu is a node of another graph", i);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (nodes[earlier] == nodes[i])
                return CUDA_FAIL(cudaErrorInvalidValue, "dependencies %zu and %zu are one node", earlier, i);
        }
    }
    return true;
}

bool graph_nodes_contain(const GraphNodes *nodes, const GraphNode *node) {
    LIST_EACH (other, *nodes) {
        if (*other == node)
            return true;
    }
    return false;
}

Graph *graph_make(bool is_named) {
    Graph *graph = alloc_zeroed(1, sizeof *graph);
    graph->is_named = is_named;
    if (is_named)
        cuda_handle_add(GRAPH, graph);
    return graph;
}

static GraphNode *create_node(Graph *graph, GraphAction *action, const Graph *child) {
    GraphNode *node = alloc_zeroed(1, sizeof *node);
    *node = (GraphNode){graph, graph->nodes.count, ++last_node_id, .action = action};
    LIST_PUSH(NULL, graph->nodes, node);
    graph->memory_node_count += action->memory != NULL;
    if (graph->is_named)
        cuda_handle_add(NODE, node);
    if (child) {
        node->child = graph_clone(child, graph->is_named);
        node->child->is_embedded = true;
    }
    return node;
}

static void destroy_node(GraphNode *node) {
    if (node->graph->is_named)
        cuda_handle_remove(node);
    graph_destroy(node->child);
    graph_action_release(node->action);
    free(node->dependencies.items);
    free(node->dependents.items);
    free(node);
}

void graph_destroy(Graph *graph) {
    if (!graph)
        return;
    if (graph->is_named)
        cuda_handle_remove(graph);
    LIST_EACH (node, graph->nodes)
        destroy_node(*node);
    graph_release_objects(graph);
    free(graph->nodes.items);
    free(graph);
}

Graph *graph_clone(const Graph *graph, bool is_named) {
    Graph *clone = graph_make(is_named);
    LIST_EACH (node, graph->nodes) {
        GraphNode *twin = create_node(clone, graph_action_hold((*node)->action), (*node)->child);
        twin->origin_id = (*node)->id;
        twin->attributes = (*node)->attributes;
    }
    LIST_EACH (node, graph->nodes) {
        GraphNode *twin = clone->nodes.items[(*node)->index];
        LIST_EACH (other, (*node)->dependencies)
            LIST_PUSH(NULL, twin->dependencies, clone->nodes.items[(*other)->index]);
        LIST_EACH (other, (*node)->dependents)
            LIST_PUSH(NULL, twin->dependents, clone->nodes.items[(*other)->index]);
    }
    graph_copy_objects(clone, graph);
    return clone;
}

// The cloned nodes come first, in the order of their origins.
GraphNode *graph_find_twin(const Graph *clone, const GraphNode *origin) {
    for (uint32_t low = 0, high = clone->nodes.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        GraphNode *node = clone->nodes.items[middle];
        if (node->origin_id == origin->id)
            return node;
        if (node->origin_id && node->origin_id < origin->id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool check_child(const Graph *child, const Graph *parent) {
    return CUDA_REQUIRE(child != parent, cudaErrorInvalidValue, "a graph cannot be its own child");
}

GraphNode *graph_add(Graph *graph, GraphNode *const *after, size_t count, GraphAction *action) {
    if (!action)
        return NULL;
    const Graph *child = action->params.type == cudaGraphNodeTypeGraph ? action->params.graph.graph : NULL;
    if (!graph_check(graph) || !graph_check_nodes(graph, after, count) || !check_child(child, graph) ||
        (action->memory && !graph_memory_join(action, graph))) {
        graph_action_release(action);
        return NULL;
    }
    GraphNode *node = create_node(graph, action, child);
    node->attributes.is_cooperative =
        action->operation.kind == CUDA_LAUNCH && action->operation.launch.is_cooperative;
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(NULL, node->dependencies, after[i]);
        LIST_PUSH(NULL, after[i]->dependents, node);
    }
    return node;
}

// A node comes as early as its age allows, so a graph that was captured runs in the order of its calls.
void graph_sort(const Graph *graph, Arena *arena, GraphNodes *sorted) {
    uint32_t *placed_counts = ARENA_NEW(arena, uint32_t, graph->nodes.count); // of each node's dependencies
    for (uint32_t index = 0, next = sorted->count; index < graph->nodes.count; index++) {
        if (placed_counts[index] == graph->nodes.items[index]->dependencies.count)
            LIST_PUSH(arena, *sorted, graph->nodes.items[index]);
        for (; next < sorted->count; next++) {
            LIST_EACH (dependent, sorted->items[next]->dependents) {
                uint32_t at = (*dependent)->index;
                if (++placed_counts[at] == (*dependent)->dependencies.count && at <= index)
                    LIST_PUSH(arena, *sorted, *dependent);
            }
        }
    }
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    return CUDA_CALL(cuda_check_flags(flags, 0) && CUDA_RETURN(graph, graph_make(true)));
}

static bool destroy(Graph *graph) {
    if (graph->is_embedded)
        return CUDA_FAIL(cudaErrorInvalidValue, "the graph belongs to a node, and goes with that");
    if (graph->is_captured)
        return CUDA_FAIL(cudaErrorIllegalState, "a stream is being captured to the graph");
    graph_destroy(graph);
    return true;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return CUDA_QUERY(graph_check(graph) && destroy(graph));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    return CUDA_CALL(graph_check(graph) &&
                     CUDA_REQUIRE(!graph->memory_node_count, cudaErrorNotSupported,
                                  "a graph that allocates or frees cannot be cloned") &&
                     CUDA_RETURN(clone, graph_clone(graph, true)));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *twin, cudaGraphNode_t node, cudaGraph_t clone) {
    return CUDA_CALL(graph_check_node(node) && graph_check(clone) &&
                     CUDA_REQUIRE(graph_find_twin(clone, node), cudaErrorInvalidValue,
                                  "the graph has no clone of the node") &&
                     CUDA_RETURN(twin, graph_find_twin(clone, node)));
}

void graph_nodes_remove(GraphNodes *nodes, const GraphNode *node) {
    uint32_t kept = 0;
    LIST_EACH (other, *nodes) {
        if (*other != node)
            nodes->items[kept++] = *other;
    }
    nodes->count = kept;
}

static bool remove_node(GraphNode *node) {
    Graph *graph = node->graph;
    if (graph->memory_node_count)
        return CUDA_FAIL(cudaErrorNotSupported, "a graph that allocates or frees cannot lose a node");
    if (graph->is_captured)
        return CUDA_FAIL(cudaErrorIllegalState, "a stream is being captured to the node's graph");
    LIST_EACH (other, node->dependencies)
        graph_nodes_remove(&(*other)->dependents, node);
    LIST_EACH (other, node->dependents)
        graph_nodes_remove(&(*other)->dependencies, node);
    graph_nodes_remove(&graph->nodes, node);
    for (uint32_t i = node->index; i < graph->nodes.count; i++)
        graph->nodes.items[i]->index = i;
    destroy_node(node);
    return true;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    return CUDA_CALL(graph_check_node(node) && remove_node(node));
}
