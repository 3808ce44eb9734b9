// Capture: while a stream is being captured, its operations become nodes and do not run.
//
// Each stream in a capture has a frontier: the nodes that its next operation depends on. Recording an event
// keeps a copy of the frontier, and a stream that waits for the event adds that to its own, joining the
// capture if it was not in it. At the end every frontier must lead into that of the stream that began. A call
// that cannot be captured spoils the whole capture, which then yields no graph.
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/graph/graph.h"

typedef struct Capture Capture;

// What the `capture` of a stream or an event points at.
typedef struct {
    Capture *capture;
    GraphNodes nodes;
    CudaStream *stream; // one of these two; NULL once it is destroyed
    CudaEvent *event;
} Frontier;

struct Capture {
    Arena arena;
    Graph *graph;
    bool owns_graph;
    unsigned long long id;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    LIST(Frontier *) frontiers; // that of the stream that began comes first
    const HostSite *site;
    const char *spoiled_by; // the first call that failed; NULL while all is well
    Capture *next;
};

static Capture *captures;
static unsigned long long last_id;
static Frontier ended; // for an event whose last record was in a capture that has ended
static _Thread_local enum cudaStreamCaptureMode thread_mode;

// It is false.
static bool spoil(Capture *capture) {
    if (!capture->spoiled_by)
        capture->spoiled_by =
            arena_format(&capture->arena, "%s at %s", cuda_call()->name, cuda_call_site()->text);
    return false;
}

static bool check_unspoiled(const Capture *capture) {
    return CUDA_REQUIRE(!capture->spoiled_by, cudaErrorStreamCaptureInvalidated,
                        "the capture failed earlier, in %s", capture->spoiled_by);
}

bool graph_capture_refuse(const CudaStream *stream, const char *cause) {
    const Frontier *frontier = stream->capture;
    if (check_unspoiled(frontier->capture))
        cuda_refuse(cudaErrorStreamCaptureUnsupported, "%s", cause);
    return spoil(frontier->capture);
}

static Frontier *add_frontier(Capture *capture, CudaStream *stream, CudaEvent *event) {
    Frontier *frontier = ARENA_NEW(&capture->arena, Frontier, 1);
    *frontier = (Frontier){capture, .stream = stream, .event = event};
    LIST_PUSH(&capture->arena, capture->frontiers, frontier);
    return frontier;
}

static void widen(Frontier *frontier, GraphNode *const *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!graph_nodes_contain(&frontier->nodes, nodes[i]))
            LIST_PUSH(&frontier->capture->arena, frontier->nodes, nodes[i]);
    }
}

// With NULL for the action, the call has failed.
static GraphNode *append(Frontier *frontier, GraphAction *action) {
    GraphNode *node =
        graph_add(frontier->capture->graph, frontier->nodes.items, frontier->nodes.count, action);
    if (!node) {
        spoil(frontier->capture);
        return NULL;
    }
    frontier->nodes = (GraphNodes){0}; // the program may still be looking at the old list
    widen(frontier, &node, 1);
    return node;
}

static GraphNode *append_params(const CudaStream *stream, NodeParams params) {
    Frontier *frontier = stream->capture;
    return check_unspoiled(frontier->capture) ? append(frontier, graph_action_create(&params)) : NULL;
}

static bool capture_operation(CudaStream *stream, const CudaOperation *operation) {
    Frontier *frontier = stream->capture;
    if (operation->kind == CUDA_HOST_FUNCTION && operation->host.callback)
        return graph_capture_refuse(stream, "a callback cannot be captured; use cudaLaunchHostFunc");
    if (operation->kind == CUDA_WORK && operation->work.is_blocking)
        return graph_capture_refuse(stream, "a call that waits for its result cannot be captured");
    return check_unspoiled(frontier->capture) &&
           (operation->kind == CUDA_MARKER || append(frontier, graph_action_of_operation(operation)));
}

static bool capture_record(CudaStream *stream, CudaEvent *event, unsigned flags) {
    Frontier *frontier = stream->capture;
    if (flags & cudaEventRecordExternal)
        return append_params(stream, (NodeParams){cudaGraphNodeTypeEventRecord, .eventRecord = {event}});
    if (!check_unspoiled(frontier->capture))
        return false;
    Frontier *copy = add_frontier(frontier->capture, NULL, event);
    widen(copy, frontier->nodes.items, frontier->nodes.count);
    event->capture = copy;
    return true;
}

static bool refuse_ended_event(void) {
    return CUDA_FAIL(cudaErrorInvalidValue,
                     "the event was last recorded in a capture, which has ended; record it again first");
}

static bool capture_wait(CudaStream *stream, CudaEvent *event, unsigned flags) {
    Frontier *frontier = stream->capture;
    const Frontier *awaited = event->capture;
    if (awaited == &ended)
        return refuse_ended_event() || (frontier && spoil(frontier->capture));
    if (frontier && (flags & cudaEventWaitExternal))
        return append_params(stream, (NodeParams){cudaGraphNodeTypeWaitEvent, .eventWait = {event}});
    if (!check_unspoiled(frontier ? frontier->capture : awaited->capture))
        return false;
    if (!awaited)
        return !event->recorded ||
               CUDA_FAIL(
                   cudaErrorStreamCaptureIsolation,
                   "the event was recorded outside the capture; wait for it with cudaEventWaitExternal") ||
               spoil(frontier->capture);
    if (cuda_stream_is_legacy(stream))
        return CUDA_FAIL(cudaErrorStreamCaptureImplicit, "the default stream cannot join a capture") ||
               spoil(awaited->capture);
    if (frontier && frontier->capture != awaited->capture)
        return CUDA_FAIL(cudaErrorStreamCaptureMerge, "the stream and the event are in different captures") ||
               spoil(frontier->capture) || spoil(awaited->capture);
    if (!frontier)
        stream->capture = frontier = add_frontier(awaited->capture, stream, NULL);
    widen(frontier, awaited->nodes.items, awaited->nodes.count);
    return true;
}

static bool capture_allocation(CudaStream *stream, void **pointer, size_t size_bytes) {
    NodeParams params = {cudaGraphNodeTypeMemAlloc,
                         .alloc = {.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                                 .location.type = cudaMemLocationTypeDevice},
                                   .bytesize = size_bytes}};
    const GraphNode *node = size_bytes ? append_params(stream, params) : NULL;
    *pointer = node ? node->action->params.alloc.dptr : NULL;
    return node || !size_bytes;
}

static bool capture_free(CudaStream *stream, void *pointer) {
    return !pointer || append_params(stream, (NodeParams){cudaGraphNodeTypeMemFree, .free = {pointer}});
}

// Returns the graph, which the caller destroys if the capture made it and it is not wanted.
static Graph *close_capture(Capture *capture) {
    LIST_EACH (item, capture->frontiers) {
        const Frontier *frontier = *item;
        if (frontier->stream)
            frontier->stream->capture = NULL;
        if (cuda_handle_is("event", frontier->event) && frontier->event->capture == frontier)
            frontier->event->capture = &ended;
    }
    Capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    Graph *graph = capture->graph;
    graph->is_captured = false;
    arena_release(&capture->arena);
    free(capture);
    return graph;
}

static void abandon(Capture *capture) {
    bool owns_graph = capture->owns_graph;
    Graph *graph = close_capture(capture);
    graph_destroy(owns_graph ? graph : NULL);
}

static void abandon_all(void) {
    while (captures)
        abandon(captures);
}

static void forget_stream(CudaStream *stream) {
    Frontier *frontier = stream->capture;
    if (frontier == frontier->capture->frontiers.items[0])
        abandon(frontier->capture);
    else
        frontier->stream = NULL;
    stream->capture = NULL;
}

static bool has_blocking_stream(const Capture *capture) {
    LIST_EACH (frontier, capture->frontiers) {
        if ((*frontier)->stream && !((*frontier)->stream->flags & cudaStreamNonBlocking))
            return true;
    }
    return false;
}

// Some calls take effect at once, and so would be missing when the graph runs. The modes say whose captures
// forbid them.
static bool forbids_unsafe_calls(const Capture *capture) {
    if (thread_mode == cudaStreamCaptureModeRelaxed || capture->mode == cudaStreamCaptureModeRelaxed)
        return false;
    return pthread_equal(capture->thread, pthread_self()) ||
           (thread_mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal);
}

static bool permits_here(Capture *capture, CudaCaptureRisk risk, const CudaStream *stream) {
    bool uses_legacy = risk == CUDA_USES_LEGACY_STREAM || (stream && cuda_stream_is_legacy(stream));
    if (uses_legacy && has_blocking_stream(capture))
        return CUDA_FAIL(cudaErrorStreamCaptureImplicit,
                         "the default stream would wait for the capture that began at %s; name the captured "
                         "stream, in a call that ends in Async",
                         capture->site->text) ||
               spoil(capture);
    if (risk == CUDA_WAITS_FOR_DEVICE || (risk != CUDA_USES_LEGACY_STREAM && forbids_unsafe_calls(capture)))
        return CUDA_FAIL(cudaErrorStreamCaptureUnsupported,
                         "the call cannot be part of a graph, and a capture began at %s; move it before that "
                         "or after its end",
                         capture->site->text) ||
               spoil(capture);
    return true;
}

static bool permits(CudaCaptureRisk risk, CudaStream *stream, CudaEvent *event) {
    if (risk == CUDA_DESTROYS_STREAM) {
        if (stream->capture)
            forget_stream(stream);
        return true;
    }
    if (stream && stream->capture)
        return graph_capture_refuse(stream, "the stream is being captured, so its work has not run");
    const Frontier *frontier = event ? event->capture : NULL;
    if (frontier == &ended)
        return refuse_ended_event();
    if (frontier)
        return CUDA_FAIL(cudaErrorCapturedEvent,
                         "the event was last recorded in a capture, so it marks no moment") ||
               (risk != CUDA_TIMES_EVENT && spoil(frontier->capture));
    bool is_permitted = true;
    for (Capture *capture = captures; capture && risk != CUDA_TIMES_EVENT; capture = capture->next)
        is_permitted &= permits_here(capture, risk, stream);
    return is_permitted;
}

static const CudaCaptureHooks hooks = {capture_operation,  capture_record, capture_wait,
                                       capture_allocation, capture_free,   permits};

static bool check_mode(enum cudaStreamCaptureMode mode) {
    return CUDA_REQUIRE(mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue,
                        "%d is no mode of capture", mode);
}

// With NULL for the graph, it makes one.
static bool begin(CudaStream *stream, Graph *graph, GraphNode *const *after, size_t count,
                  enum cudaStreamCaptureMode mode) {
    if (!stream || !check_mode(mode))
        return false;
    if (cuda_stream_is_legacy(stream))
        return CUDA_FAIL(cudaErrorStreamCaptureUnsupported,
                         "the default stream cannot be captured; create a stream");
    if (stream->capture || (graph && graph->is_captured))
        return CUDA_FAIL(cudaErrorIllegalState, "the %s is in a capture already",
                         stream->capture ? "stream" : "graph");
    cuda_at_reset(abandon_all);
    Capture *capture = alloc_zeroed(1, sizeof *capture);
    *capture = (Capture){.graph = graph ? graph : graph_make(true),
                         .owns_graph = !graph,
                         .id = ++last_id,
                         .mode = mode,
                         .thread = pthread_self(),
                         .site = cuda_call_site(),
                         .next = captures};
    Frontier *frontier = add_frontier(capture, stream, NULL);
    widen(frontier, after, count);
    capture->graph->is_captured = true;
    stream->capture = frontier;
    captures = capture;
    cuda_context.capture_hooks = &hooks;
    return true;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    return CUDA_CALL(begin(cuda_stream(stream), NULL, NULL, 0, mode));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
                                          size_t count, enum cudaStreamCaptureMode mode) {
    return CUDA_CALL(graph_check(graph) && graph_check_nodes(graph, after, count) &&
                     graph_check_edge_data(edges, count) &&
                     begin(cuda_stream(stream), graph, after, count, mode));
}

static const char *name_of(const CudaOperation *operation) {
    return operation->kind == CUDA_LAUNCH ? "the launch" : operation->call_name;
}

static bool check_joined(Capture *capture) {
    bool *is_reached = ARENA_NEW(&capture->arena, bool, capture->graph->nodes.count);
    GraphNodes pending = {0};
    LIST_EACH (node, capture->frontiers.items[0]->nodes)
        LIST_PUSH(&capture->arena, pending, *node);
    while (pending.count) {
        const GraphNode *node = LIST_POP(pending);
        for (uint32_t i = 0; !is_reached[node->index] && i < node->dependencies.count; i++)
            LIST_PUSH(&capture->arena, pending, node->dependencies.items[i]);
        is_reached[node->index] = true;
    }
    LIST_EACH (frontier, capture->frontiers) {
        LIST_EACH (node, (*frontier)->nodes) {
            if (!(*frontier)->event && !is_reached[(*node)->index])
                return CUDA_FAIL(
                    cudaErrorStreamCaptureUnjoined,
                    "this stream never waits for %s at %s; record an event after that, and wait for it",
                    name_of(&(*node)->action->operation), (*node)->action->operation.site->text);
        }
    }
    return true;
}

static bool end(CudaStream *stream, Graph **graph) {
    if (graph)
        *graph = NULL;
    if (!stream || !CUDA_REQUIRE(stream->capture, cudaErrorIllegalState, "the stream is not being captured"))
        return false;
    Capture *capture = ((Frontier *)stream->capture)->capture;
    if (stream->capture != capture->frontiers.items[0])
        return CUDA_FAIL(cudaErrorStreamCaptureUnmatched, "the capture began in another stream, at %s",
                         capture->site->text) ||
               spoil(capture);
    bool is_whole = CUDA_REQUIRE(capture->mode == cudaStreamCaptureModeRelaxed ||
                                     pthread_equal(capture->thread, pthread_self()),
                                 cudaErrorStreamCaptureWrongThread, "another thread began the capture, at %s",
                                 capture->site->text) &&
                    check_unspoiled(capture) && check_joined(capture);
    if (is_whole && graph)
        *graph = close_capture(capture);
    else
        abandon(capture);
    return is_whole;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    return CUDA_QUERY(end(cuda_stream(stream), graph));
}

static bool describe(const CudaStream *stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                     Graph **graph, GraphNode *const **after, const cudaGraphEdgeData **edges,
                     size_t *count) {
    if (!stream || !CUDA_RETURN(status, cudaStreamCaptureStatusNone))
        return false;
    for (const Capture *other = captures; other && cuda_stream_is_legacy(stream); other = other->next) {
        if (has_blocking_stream(other))
            return cuda_fail_quietly(cudaErrorStreamCaptureImplicit);
    }
    const Frontier *frontier = stream->capture;
    if (!frontier)
        return true;
    Capture *capture = frontier->capture;
    *status = capture->spoiled_by ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    if (id)
        *id = capture->id;
    if (graph)
        *graph = capture->graph;
    if (after)
        *after = frontier->nodes.items;
    if (edges)
        *edges = ARENA_NEW(&capture->arena, cudaGraphEdgeData, frontier->nodes.count);
    if (count)
        *count = frontier->nodes.count;
    return true;
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                        size_t *count) {
    return CUDA_CALL(describe(cuda_stream(stream), status, id, graph, after, edges, count));
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **after, size_t *count) {
    return CUDA_CALL(describe(cuda_stream(stream), status, id, graph, after, NULL, count));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **after, size_t *count) {
    return CUDA_CALL(describe(cuda_stream(stream), status, id, graph, after, NULL, count));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    return CUDA_CALL(describe(cuda_stream(stream), status, NULL, NULL, NULL, NULL, NULL));
}

static bool move_frontier(const CudaStream *stream, GraphNode *const *after, size_t count, unsigned flags) {
    if (!stream || !cuda_check_flags(flags, cudaStreamSetCaptureDependencies) ||
        !CUDA_REQUIRE(stream->capture, cudaErrorIllegalState, "the stream is not being captured"))
        return false;
    Frontier *frontier = stream->capture;
    if (!check_unspoiled(frontier->capture) || !graph_check_nodes(frontier->capture->graph, after, count))
        return false;
    if (flags == cudaStreamSetCaptureDependencies)
        frontier->nodes = (GraphNodes){0};
    widen(frontier, after, count);
    return true;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after, size_t count,
                                                unsigned flags) {
    return CUDA_CALL(move_frontier(cuda_stream(stream), after, count, flags));
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t *after,
                                                   const cudaGraphEdgeData *edges, size_t count,
                                                   unsigned flags) {
    return CUDA_CALL(graph_check_edge_data(edges, count) &&
                     move_frontier(cuda_stream(stream), after, count, flags));
}

static bool exchange_mode(enum cudaStreamCaptureMode *mode) {
    enum cudaStreamCaptureMode old = thread_mode;
    thread_mode = *mode;
    *mode = old;
    return true;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    return CUDA_QUERY(CUDA_GIVEN(mode) && check_mode(*mode) && exchange_mode(mode));
}
