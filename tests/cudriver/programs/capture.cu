// Graphs that are captured from streams: forks and joins, the modes, and each way in which a capture fails.
#include <pthread.h>
#include <stdio.h>

#define SHOW(call) printf("  %s: %s\n", #call, cudaGetErrorName(call))
#define MUST(call) must(call, __LINE__)

static void must(cudaError_t status, int line) {
    if (status != cudaSuccess)
        printf("line %d: %s\n", line, cudaGetErrorName(status));
}

enum { COUNT = 32, BYTES = COUNT * sizeof(int) };

__global__ void add(int *values, int amount) {
    values[threadIdx.x] += amount;
}

__global__ void join(int *sums, const int *others) {
    sums[threadIdx.x] += others[threadIdx.x];
}

static int *left, *right, *host;
static cudaStream_t first, second, unblocked;
static cudaEvent_t forked, joined;

static int status_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    MUST(cudaStreamIsCapturing(stream, &status));
    return status;
}

static void begin(const char *label, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal,
                  cudaStream_t stream = first) {
    printf("%s\n", label);
    MUST(cudaStreamBeginCapture(stream, mode));
}

static cudaGraph_t end(cudaStream_t stream = first) {
    int status = status_of(stream);
    cudaGraph_t graph = NULL;
    cudaError_t result = cudaStreamEndCapture(stream, &graph);
    size_t nodes = 0, edges = 0;
    if (graph) {
        MUST(cudaGraphGetNodes(graph, NULL, &nodes));
        MUST(cudaGraphGetEdges(graph, NULL, NULL, NULL, &edges));
    }
    printf("  status %d, ended with %s, %zu nodes, %zu edges, then %d and %d\n", status,
           cudaGetErrorName(result), nodes, edges, status_of(first), status_of(second));
    cudaGetLastError();
    return graph;
}

static void run(cudaGraph_t graph, int times) {
    cudaGraphExec_t exec;
    MUST(cudaGraphInstantiate(&exec, graph));
    for (int i = 0; i < times; i++)
        MUST(cudaGraphLaunch(exec, i % 2 ? second : 0));
    MUST(cudaDeviceSynchronize());
    printf("  gives %d %d\n", host[0], host[COUNT - 1]);
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaGraphDestroy(graph));
}

static void fork_second() {
    MUST(cudaEventRecord(forked, first));
    MUST(cudaStreamWaitEvent(second, forked));
}

static void join_second() {
    MUST(cudaEventRecord(joined, second));
    MUST(cudaStreamWaitEvent(first, joined));
}

static void successes() {
    begin("a diamond");
    MUST(cudaMemcpyAsync(left, host, BYTES, cudaMemcpyHostToDevice, first));
    fork_second();
    add<<<1, COUNT, 0, first>>>(left, 1);
    MUST(cudaMemsetAsync(right, 0, BYTES, second));
    add<<<1, COUNT, 0, second>>>(right, 10);
    join_second();
    unsigned long long first_id, second_id;
    cudaStreamCaptureStatus status;
    size_t count;
    const cudaGraphNode_t *last;
    MUST(cudaStreamGetCaptureInfo(first, &status, &first_id, NULL, &last, NULL, &count));
    MUST(cudaStreamGetCaptureInfo(second, &status, &second_id));
    printf("  %zu dependencies, one capture: %d\n", count, first_id == second_id);
    join<<<1, COUNT, 0, first>>>(left, right);
    MUST(cudaMemcpyAsync(host, left, BYTES, cudaMemcpyDeviceToHost, first));
    MUST(cudaLaunchHostFunc(
        first, [](void *) { host[0] += 100; }, NULL));
    for (int i = 0; i < COUNT; i++)
        host[i] = i;
    run(end(), 3);

    begin("memory");
    int *scratch;
    MUST(cudaMallocAsync(&scratch, BYTES, first));
    MUST(cudaMemsetAsync(scratch, 1, BYTES, first));
    MUST(cudaMemcpyAsync(host, scratch, BYTES, cudaMemcpyDeviceToHost, first));
    MUST(cudaFreeAsync(scratch, first));
    run(end(), 2);

    begin("a node by hand");
    MUST(cudaMemsetAsync(left, 0, BYTES, first));
    cudaGraph_t graph;
    cudaGraphNode_t node;
    MUST(cudaStreamGetCaptureInfo(first, &status, NULL, &graph, &last, NULL, &count));
    int amount = 5;
    void *arguments[] = {&left, &amount};
    cudaKernelNodeParams kernel = {(void *)add, dim3(1), dim3(COUNT), 0, arguments, NULL};
    MUST(cudaGraphAddKernelNode(&node, graph, last, count, &kernel));
    MUST(cudaStreamUpdateCaptureDependencies(first, &node, NULL, 1, cudaStreamSetCaptureDependencies));
    add<<<1, COUNT, 0, first>>>(left, 1);
    graph = end();
    printf("more of the same graph\n");
    MUST(cudaGraphNodeGetDependentNodes(node, &node, NULL, &(count = 1)));
    MUST(cudaStreamBeginCaptureToGraph(first, graph, &node, NULL, 1, cudaStreamCaptureModeGlobal));
    MUST(cudaMemcpyAsync(host, left, BYTES, cudaMemcpyDeviceToHost, first));
    run(end(), 1);

    begin("external events");
    MUST(cudaEventRecordWithFlags(forked, first, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(first, joined, cudaEventWaitExternal));
    end();

    begin("the thread's own stream", cudaStreamCaptureModeGlobal, cudaStreamPerThread);
    add<<<1, COUNT, 0, cudaStreamPerThread>>>(left, 1);
    end(cudaStreamPerThread);

    begin("waits that repeat");
    add<<<1, COUNT, 0, first>>>(left, 1);
    fork_second();
    join_second();
    join_second();
    add<<<1, COUNT, 0, first>>>(left, 1);
    graph = end();
    SHOW(cudaEventQuery(joined));
    SHOW(cudaStreamWaitEvent(second, joined));
    SHOW(cudaEventRecord(joined, second));
    SHOW(cudaEventSynchronize(joined));

    cudaGraphExec_t exec;
    MUST(cudaGraphInstantiate(&exec, graph));
    begin("a launch of a graph");
    SHOW(cudaGraphLaunch(exec, first));
    end();
}

#define DURING_CAPTURE(call)                  \
    do {                                      \
        begin("during a capture");            \
        add<<<1, 1, 0, first>>>(left, 1);     \
        MUST(cudaEventRecord(forked, first)); \
        SHOW(call);                           \
        end();                                \
    } while (0)

static void ignore(cudaStream_t, cudaError_t, void *) {
}

static void failures() {
    cudaGraph_t graph;
    void *pointer;
    float elapsed;
    printf("no capture\n");
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(first, &graph));
    SHOW(cudaEventRecordWithFlags(forked, first, cudaEventRecordExternal));
    MUST(cudaEventRecord(joined, second));

    DURING_CAPTURE(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    DURING_CAPTURE(cudaStreamSynchronize(first));
    DURING_CAPTURE(cudaStreamQuery(first));
    DURING_CAPTURE(cudaStreamSynchronize(second));
    DURING_CAPTURE(cudaDeviceSynchronize());
    DURING_CAPTURE(cudaEventSynchronize(forked));
    DURING_CAPTURE(cudaEventQuery(forked));
    DURING_CAPTURE(cudaEventQuery(joined));
    DURING_CAPTURE(cudaEventElapsedTime(&elapsed, forked, joined));
    DURING_CAPTURE(cudaStreamWaitEvent(first, joined));
    DURING_CAPTURE(cudaStreamWaitEvent(0, forked));
    DURING_CAPTURE(cudaMalloc(&pointer, 4));
    DURING_CAPTURE(cudaMallocHost(&pointer, 4));
    DURING_CAPTURE(cudaFree(right));
    DURING_CAPTURE(cudaMemcpy(host, left, 4, cudaMemcpyDeviceToHost));
    DURING_CAPTURE(cudaMemsetAsync(left, 0, 4, 0));
    DURING_CAPTURE(cudaMemsetAsync(left, 0, 4, second));
    DURING_CAPTURE(cudaStreamAddCallback(first, ignore, NULL, 0));
    DURING_CAPTURE((add<<<1, 2048, 0, first>>>(left, 1), cudaGetLastError()));

    begin("after a failure");
    cudaStreamQuery(first);
    SHOW(cudaMemsetAsync(left, 0, 4, first));
    SHOW(cudaEventRecord(forked, first));
    end();

    begin("a stream that does not block", cudaStreamCaptureModeGlobal, unblocked);
    SHOW(cudaMemsetAsync(left, 0, 4, 0));
    end(unblocked);

    begin("no join");
    fork_second();
    add<<<1, 1, 0, second>>>(left, 1);
    end();

    begin("a fork with no work");
    add<<<1, 1, 0, first>>>(left, 1);
    fork_second();
    end();

    begin("the wrong stream");
    fork_second();
    SHOW(cudaStreamEndCapture(second, &graph));
    end();

    begin("two captures");
    MUST(cudaStreamBeginCapture(unblocked, cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(forked, unblocked));
    SHOW(cudaStreamWaitEvent(first, forked));
    end();
    end(unblocked);
}

static void *allocate(void *) {
    void *pointer = NULL;
    SHOW(cudaMalloc(&pointer, 4));
    return pointer;
}

static void *on_another_thread(void *(*work)(void *)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, &result);
    return result;
}

static void modes() {
    for (int mode = 0; mode < 3; mode++) {
        begin("this thread allocates", (cudaStreamCaptureMode)mode);
        void *mine = allocate(NULL);
        end();
        begin("another thread allocates", (cudaStreamCaptureMode)mode);
        void *theirs = on_another_thread(allocate);
        end();
        MUST(cudaFree(mine));
        MUST(cudaFree(theirs));
    }
    begin("a relaxed thread");
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    void *pointer = allocate(NULL);
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    end();
    MUST(cudaFree(pointer));

    begin("another thread ends it");
    on_another_thread([](void *) -> void * {
        cudaGraph_t graph;
        SHOW(cudaStreamEndCapture(first, &graph));
        return NULL;
    });
    end();
}

int main() {
    MUST(cudaMalloc(&left, BYTES));
    MUST(cudaMalloc(&right, BYTES));
    MUST(cudaMallocHost(&host, BYTES));
    MUST(cudaStreamCreate(&first));
    MUST(cudaStreamCreate(&second));
    MUST(cudaStreamCreateWithFlags(&unblocked, cudaStreamNonBlocking));
    MUST(cudaEventCreate(&forked));
    MUST(cudaEventCreate(&joined));
    successes();
    failures();
    modes();
    MUST(cudaFree(left));
    MUST(cudaFree(right));
    MUST(cudaFreeHost(host));
}
