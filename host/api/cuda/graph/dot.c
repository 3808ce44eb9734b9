// A graph as a file for Graphviz. Each node shows what it does and the line that made it.
#include <inttypes.h>

#include "base/file.h"
#include "host/api/cuda/graph/graph.h"

static const char *const type_names[] = {
    [cudaGraphNodeTypeKernel] = "KERNEL",        [cudaGraphNodeTypeMemcpy] = "MEMCPY",
    [cudaGraphNodeTypeMemset] = "MEMSET",        [cudaGraphNodeTypeHost] = "HOST",
    [cudaGraphNodeTypeGraph] = "GRAPH",          [cudaGraphNodeTypeEmpty] = "EMPTY",
    [cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT", [cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
    [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",   [cudaGraphNodeTypeMemFree] = "MEM_FREE",
};

static void write_line(Text *dot, const char *line) {
    text_format(dot, "\\n");
    for (; *line; line++)
        text_format(dot, *line == '"' || *line == '\\' ? "\\%c" : "%c", *line);
}

static void write_launch(Text *dot, const CudaLaunch *launch, bool in_full) {
    bool is_loaded = cuda_handle_is("function", launch->function);
    write_line(dot, is_loaded ? cuda_function_signature(launch->function)->name : "(unloaded)");
    if (in_full)
        text_format(dot, "\\n<<<(%u,%u,%u), (%u,%u,%u), %zu>>>", launch->grid.x, launch->grid.y,
                    launch->grid.z, launch->block.x, launch->block.y, launch->block.z, launch->shared_bytes);
}

static void write_label(Text *dot, const GraphNode *node, unsigned flags) {
    const CudaOperation *operation = &node->action->operation;
    const CudaCopy *copy = &operation->copy;
    const CudaFill *fill = &operation->fill;
    text_format(dot, "%u: %s", node->index, type_names[graph_node_type(node)]);
    if (operation->kind == CUDA_LAUNCH)
        write_launch(dot, &operation->launch, flags & cudaGraphDebugDotFlagsKernelNodeParams);
    if (operation->kind == CUDA_WORK)
        write_line(dot, operation->work.name);
    if (operation->kind == CUDA_COPY && (flags & cudaGraphDebugDotFlagsMemcpyNodeParams))
        text_format(dot, "\\n%zu x %zu x %zu bytes from %p to %p", copy->size[0], copy->size[1],
                    copy->size[2], copy->from.pointer, copy->to.pointer);
    if (operation->kind == CUDA_FILL && (flags & cudaGraphDebugDotFlagsMemsetNodeParams))
        text_format(dot, "\\n%zu x %zu bytes at %p to 0x%" PRIx32, fill->size[0], fill->size[1],
                    fill->to.pointer, fill->value);
    if (operation->kind == CUDA_HOST_FUNCTION && (flags & cudaGraphDebugDotFlagsHostNodeParams))
        text_format(dot, "\\nwith %p", operation->host.data);
    if (graph_node_type(node) == cudaGraphNodeTypeMemAlloc)
        text_format(dot, "\\n%zu bytes", node->action->params.alloc.bytesize);
    if (flags & cudaGraphDebugDotFlagsHandles)
        text_format(dot, "\\nhandle %p", (const void *)node);
    write_line(dot, operation->site->text);
}

static void write_graph(Text *dot, const Graph *graph, unsigned flags) {
    LIST_EACH (item, graph->nodes) {
        const GraphNode *node = *item;
        text_format(dot, "node_%" PRIu64 " [label=\"", node->id);
        write_label(dot, node, flags);
        text_format(dot, "\"];\n");
        LIST_EACH (dependency, node->dependencies)
            text_format(dot, "node_%" PRIu64 " -> node_%" PRIu64 ";\n", (*dependency)->id, node->id);
        if (!node->child)
            continue;
        text_format(dot, "subgraph cluster_%" PRIu64 " {\nlabel=\"the graph of node %u\";\n", node->id,
                    node->index);
        write_graph(dot, node->child, flags);
        text_format(dot, "}\n");
    }
}

static bool print(const Graph *graph, const char *path, unsigned flags) {
    Text dot = {0};
    Error error;
    text_format(&dot, "digraph dot {\nnode [shape=box];\n");
    write_graph(&dot, graph, flags & cudaGraphDebugDotFlagsVerbose ? ~0U : flags);
    text_format(&dot, "}\n");
    bool is_written = file_write(path, dot.bytes, dot.length, &error);
    text_release(&dot);
    return is_written || cuda_fail_for(cudaErrorOperatingSystem, &error);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    return CUDA_CALL(graph_check(graph) && CUDA_GIVEN(path) && print(graph, path, flags));
}
