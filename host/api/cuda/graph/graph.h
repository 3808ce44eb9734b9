// Graphs of operations, for the files of this folder. As in context.h, all of it is for use within a call,
// and a function that returns false or NULL has failed that call.
//
// A node's place in its graph is kept apart from its action, which is what it does. An action never changes,
// so clones and instances share it, and setting a node's parameters gives the node a new one.
#pragma once

#include "host/api/cuda/context.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st GraphNode;
typedef struct CUgraphExec_st GraphExec;
typedef struct CUuserObject_st UserObject;
typedef struct GraphMemory GraphMemory;
typedef struct cudaGraphNodeParams NodeParams;
typedef LIST(GraphNode *) GraphNodes;

typedef struct {
    NodeParams params;       // as the program reads them back
    CudaOperation operation; // a marker, for the nodes that the device has no work for
    GraphMemory *memory;     // held, for a node that allocates or frees
    uint32_t hold_count;
    Arena arena;
} GraphAction;

// What a program may set on a kernel's node. Only the first makes a difference here.
typedef struct {
    int is_cooperative, priority;
    struct cudaAccessPolicyWindow access_window;
} KernelAttributes;

struct CUgraphNode_st {
    Graph *graph;
    uint32_t index; // in the graph's list
    uint64_t id,
        origin_id; // ids rise through a graph. The origin is the node that this was cloned from, or 0
    GraphNodes dependencies, dependents;
    GraphAction *action;
    Graph *child; // its own, if it is of that type
    KernelAttributes attributes;
    bool is_disabled;
};

struct CUgraph_st {
    GraphNodes nodes;           // oldest first
    LIST(UserObject *) objects; // once for each reference
    uint32_t memory_node_count;
    bool is_named;    // it and its nodes are handles; an instance's copy is not
    bool is_embedded; // in a node
    bool is_captured; // to, just now
};

struct CUgraphExec_st {
    Graph *graph;
    unsigned long long flags;
    DeviceStream *stream; // out of order, so that only the edges order its nodes
    DeviceEvent *last;    // the end of the latest launch, or NULL
};

static inline enum cudaGraphNodeType graph_node_type(const GraphNode *node) {
    return node->action->params.type;
}

// graph.c

bool graph_check(const Graph *graph);
bool graph_check_node(const GraphNode *node);
// Whether these are different nodes of the graph.
bool graph_check_nodes(const Graph *graph, GraphNode *const *nodes, size_t count);
Graph *graph_make(bool is_named);
Graph *graph_clone(const Graph *graph, bool is_named);
// Accepts NULL.
void graph_destroy(Graph *graph);
// Takes over the action, even if it fails; with NULL for it, it only fails.
GraphNode *graph_add(Graph *graph, GraphNode *const *after, size_t count, GraphAction *action);
// The node that was cloned from this one; NULL, which is no failure, if the graph has none.
GraphNode *graph_find_twin(const Graph *clone, const GraphNode *origin);
bool graph_nodes_contain(const GraphNodes *nodes, const GraphNode *node);
void graph_nodes_remove(GraphNodes *nodes, const GraphNode *node);
// Appends the nodes so that each follows its dependencies. Those on or after a cycle are left out.
void graph_sort(const Graph *graph, Arena *arena, GraphNodes *sorted);

// edges.c

// `edges` may be NULL.
bool graph_check_edge_data(const cudaGraphEdgeData *edges, size_t count);

// action.c

GraphAction *graph_action_create(const NodeParams *params);
GraphAction *graph_action_of_operation(const CudaOperation *operation);
GraphAction *graph_action_hold(GraphAction *action);
void graph_action_release(GraphAction *action);
// Takes over the action.
void graph_node_set_action(GraphNode *node, GraphAction *action);

// exec.c

bool graph_check_exec(const GraphExec *exec);
// The instance's copy of one of the program's nodes.
GraphNode *graph_exec_node(const GraphExec *exec, const GraphNode *node);

// update.c

bool graph_exec_set(GraphExec *exec, const GraphNode *node, const NodeParams *params);

// memory.c

// For a node that allocates: it has an address from now on, but bytes only when the node has run.
GraphMemory *graph_memory_create(size_t size_bytes, void **pointer);
// For a node that frees. The result is held.
GraphMemory *graph_memory_find(const void *pointer);
void graph_memory_release(GraphMemory *memory);
// Notes a node that is about to be added to a graph.
bool graph_memory_join(const GraphAction *action, const Graph *graph);
// NULL, which is no failure, while it has none.
CudaAllocation *graph_memory_allocation(const GraphMemory *memory);
bool graph_memory_allocate(const GraphAction *action);

// capture.c

// Fails the call, and with it the capture that the stream is in.
bool graph_capture_refuse(const CudaStream *stream, const char *cause);

// objects.c

void graph_copy_objects(Graph *to, const Graph *from);
void graph_release_objects(Graph *graph);
