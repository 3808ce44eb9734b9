// Graphs that are built by hand: every kind of node, the queries, and changes before and after instantiation.
#include <stdio.h>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define MUST(call) must(call, __LINE__)

static void must(cudaError_t status, int line) {
    if (status != cudaSuccess)
        printf("line %d: %s\n", line, cudaGetErrorName(status));
}

enum { COUNT = 64, BYTES = COUNT * sizeof(int) };

struct Step {
    char sign;
    int *values;
    int amount;
};

__device__ int table[4];

__global__ void add(int *values, int amount) {
    values[threadIdx.x] += amount;
}

__global__ void multiply(int *values, int amount) {
    values[threadIdx.x] *= amount;
}

__global__ void take_step(short unused, Step step) {
    step.values[threadIdx.x] += step.sign * step.amount;
}

static int *device, *host;
static cudaStream_t stream;

static void print_ends(void *label) {
    printf("%s: %d %d\n", (const char *)label, host[0], host[COUNT - 1]);
}

static void run(cudaGraphExec_t exec) {
    MUST(cudaGraphLaunch(exec, stream));
    MUST(cudaStreamSynchronize(stream));
}

static cudaKernelNodeParams kernel_params(void (*kernel)(int *, int), int **values, int amount) {
    static int kept_amount;
    static void *arguments[2];
    kept_amount = amount;
    arguments[0] = values;
    arguments[1] = &kept_amount;
    return {(void *)kernel, dim3(1), dim3(COUNT), 0, arguments, NULL};
}

struct Chain {
    cudaGraph_t graph;
    cudaGraphNode_t fill, kernel, copy, print;
};

static Chain make_chain(int amount) {
    Chain chain;
    MUST(cudaGraphCreate(&chain.graph, 0));
    cudaMemsetParams fill = {device, 0, 1000, 4, COUNT, 1};
    MUST(cudaGraphAddMemsetNode(&chain.fill, chain.graph, NULL, 0, &fill));
    cudaKernelNodeParams kernel = kernel_params(add, &device, amount);
    MUST(cudaGraphAddKernelNode(&chain.kernel, chain.graph, &chain.fill, 1, &kernel));
    MUST(cudaGraphAddMemcpyNode1D(&chain.copy, chain.graph, &chain.kernel, 1, host, device, BYTES,
                                  cudaMemcpyDeviceToHost));
    cudaHostNodeParams print = {print_ends, (void *)"chain"};
    MUST(cudaGraphAddHostNode(&chain.print, chain.graph, &chain.copy, 1, &print));
    return chain;
}

static void describe(const char *label, cudaGraph_t graph) {
    cudaGraphNode_t nodes[16], from[16], to[16];
    size_t count = 16, roots = 0, edges = 16;
    MUST(cudaGraphGetNodes(graph, nodes, &count));
    MUST(cudaGraphGetRootNodes(graph, NULL, &roots));
    MUST(cudaGraphGetEdges(graph, from, to, NULL, &edges));
    printf("%s: %zu roots, %zu edges; types", label, roots, edges);
    for (size_t i = 0; i < count; i++) {
        cudaGraphNodeType type;
        MUST(cudaGraphNodeGetType(nodes[i], &type));
        printf(" %d", type);
    }
    printf("; the rest is %s\n", nodes[15] ? "left" : "null");
}

static void parameters() {
    Chain chain = make_chain(1);
    describe("chain", chain.graph);
    cudaKernelNodeParams kernel;
    MUST(cudaGraphKernelNodeGetParams(chain.kernel, &kernel));
    printf("kernel: %d %u %d\n", kernel.func == (void *)add, kernel.blockDim.x,
           *(int *)kernel.kernelParams[1]);
    cudaMemcpy3DParms copy;
    MUST(cudaGraphMemcpyNodeGetParams(chain.copy, &copy));
    printf("copy: %d %zu %zu %d\n", copy.srcPtr.ptr == device, copy.extent.width, copy.extent.height,
           copy.kind);
    cudaMemsetParams fill;
    MUST(cudaGraphMemsetNodeGetParams(chain.fill, &fill));
    printf("fill: %u %u %zu\n", fill.value, fill.elementSize, fill.width);
    SHOW(cudaGraphMemsetNodeGetParams(chain.copy, &fill));

    cudaGraphExec_t exec;
    MUST(cudaGraphInstantiate(&exec, chain.graph, NULL, NULL, 0));
    MUST(cudaGraphUpload(exec, stream));
    kernel = kernel_params(add, &device, 2);
    MUST(cudaGraphKernelNodeSetParams(chain.kernel, &kernel));
    run(exec);
    kernel = kernel_params(multiply, &device, 3);
    MUST(cudaGraphExecKernelNodeSetParams(exec, chain.kernel, &kernel));
    run(exec);
    fill.value = 7;
    MUST(cudaGraphExecMemsetNodeSetParams(exec, chain.fill, &fill));
    cudaHostNodeParams print = {print_ends, (void *)"changed"};
    MUST(cudaGraphExecHostNodeSetParams(exec, chain.print, &print));
    run(exec);
    MUST(cudaGraphNodeSetEnabled(exec, chain.kernel, 0));
    unsigned is_enabled = 9;
    MUST(cudaGraphNodeGetEnabled(exec, chain.kernel, &is_enabled));
    printf("enabled: %u\n", is_enabled);
    run(exec);
    SHOW(cudaGraphNodeSetEnabled(exec, chain.print, 0));

    cudaGraph_t clone;
    cudaGraphNode_t twin;
    MUST(cudaGraphClone(&clone, chain.graph));
    MUST(cudaGraphNodeFindInClone(&twin, chain.kernel, clone));
    SHOW(cudaGraphNodeFindInClone(&twin, twin, clone));
    MUST(cudaGraphNodeFindInClone(&twin, chain.kernel, clone));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, twin, &kernel));
    MUST(cudaGraphDestroy(chain.graph));
    run(exec);
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaGraphInstantiate(&exec, clone));
    MUST(cudaGraphDestroy(clone));
    MUST(cudaGraphLaunch(exec, stream));
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaStreamSynchronize(stream));
}

static void try_update(const char *label, cudaGraphExec_t exec, Chain chain) {
    cudaGraphExecUpdateResultInfo info;
    cudaError_t status = cudaGraphExecUpdate(exec, chain.graph, &info);
    printf("%s: %s, result %d\n", label, cudaGetErrorName(status), info.result);
    run(exec);
    MUST(cudaGraphDestroy(chain.graph));
}

static void updates() {
    Chain first = make_chain(1), other;
    cudaGraphExec_t exec;
    cudaGraphNode_t extra;
    MUST(cudaGraphInstantiate(&exec, first.graph));
    try_update("argument", exec, make_chain(5));
    other = make_chain(6);
    cudaKernelNodeParams kernel = kernel_params(multiply, &device, 2);
    MUST(cudaGraphKernelNodeSetParams(other.kernel, &kernel));
    try_update("function", exec, other);
    other = make_chain(7);
    MUST(cudaGraphAddEmptyNode(&extra, other.graph, NULL, 0));
    try_update("one more node", exec, other);
    other = make_chain(8);
    MUST(cudaGraphAddDependencies(other.graph, &other.fill, &other.print, NULL, 1));
    try_update("one more edge", exec, other);
    other = make_chain(9);
    MUST(cudaGraphDestroyNode(other.print));
    MUST(cudaGraphAddEmptyNode(&extra, other.graph, &other.copy, 1));
    try_update("another type", exec, other);
    kernel = kernel_params(add, &device, 10);
    SHOW(cudaGraphExecKernelNodeSetParams(exec, first.kernel, &kernel));
    run(exec);
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaGraphDestroy(first.graph));
}

static void mistakes() {
    Chain chain = make_chain(1), other = make_chain(1);
    cudaGraphNode_t node, twice[] = {chain.fill, chain.fill};
    cudaGraphExec_t exec;
    cudaGraph_t graph;
    SHOW(cudaGraphCreate(&graph, 1));
    SHOW(cudaGraphAddEmptyNode(&node, chain.graph, twice, 2));
    SHOW(cudaGraphAddEmptyNode(&node, chain.graph, &other.fill, 1));
    SHOW(cudaGraphAddDependencies(chain.graph, &chain.fill, &chain.kernel, NULL, 1));
    SHOW(cudaGraphAddDependencies(chain.graph, &chain.fill, &chain.fill, NULL, 1));
    SHOW(cudaGraphRemoveDependencies(chain.graph, &chain.fill, &chain.print, NULL, 1));
    SHOW(cudaGraphAddDependencies(chain.graph, &chain.print, &chain.fill, NULL, 1));
    SHOW(cudaGraphInstantiate(&exec, chain.graph));
    SHOW(cudaGraphRemoveDependencies(chain.graph, &chain.print, &chain.fill, NULL, 1));
    cudaMemsetParams fill = {device, 0, 0, 3, 4, 1};
    SHOW(cudaGraphAddMemsetNode(&node, chain.graph, NULL, 0, &fill));
    cudaKernelNodeParams kernel = kernel_params(add, &device, 1);
    kernel.blockDim.x = 2048;
    SHOW(cudaGraphAddKernelNode(&node, chain.graph, NULL, 0, &kernel));
    SHOW(cudaGraphLaunch(NULL, stream));
    SHOW(cudaGetLastError());
    describe("after mistakes", chain.graph);
    MUST(cudaGraphDestroyNode(chain.kernel));
    describe("without the kernel", chain.graph);
    MUST(cudaGraphDestroy(chain.graph));
    MUST(cudaGraphDestroy(other.graph));
}

static void children_and_events() {
    cudaGraph_t inner, outer, embedded;
    cudaGraphNode_t a, b, begin, child, end, copy, to_symbol, from_symbol;
    MUST(cudaGraphCreate(&inner, 0));
    Step step = {-1, device, 4};
    short unused = 0;
    void *arguments[] = {&unused, &step};
    cudaGraphNodeParams general = {cudaGraphNodeTypeKernel};
    general.kernel.func = (void *)take_step;
    general.kernel.gridDim = dim3(1);
    general.kernel.blockDim = dim3(COUNT);
    general.kernel.kernelParams = arguments;
    MUST(cudaGraphAddNode(&a, inner, NULL, NULL, 0, &general));
    step.amount = 99;
    cudaKernelNodeParams kernel = kernel_params(multiply, &device, 2);
    MUST(cudaGraphAddKernelNode(&b, inner, &a, 1, &kernel));

    cudaEvent_t began, ended, seen;
    MUST(cudaEventCreate(&began));
    MUST(cudaEventCreate(&ended));
    MUST(cudaGraphCreate(&outer, 0));
    MUST(cudaGraphAddEventRecordNode(&begin, outer, NULL, 0, began));
    MUST(cudaGraphAddChildGraphNode(&child, outer, &begin, 1, inner));
    MUST(cudaGraphAddEventRecordNode(&end, outer, &child, 1, ended));
    MUST(cudaGraphEventRecordNodeGetEvent(end, &seen));
    MUST(cudaGraphChildGraphNodeGetGraph(child, &embedded));
    printf("event: %d; the child is a copy: %d\n", seen == ended, embedded != inner);
    describe("outer", outer);
    describe("embedded", embedded);
    MUST(cudaGraphDestroy(inner));

    cudaGraph_t reader;
    cudaGraphNode_t wait;
    MUST(cudaGraphCreate(&reader, 0));
    MUST(cudaGraphAddEventWaitNode(&wait, reader, NULL, 0, ended));
    MUST(cudaGraphAddMemcpyNodeToSymbol(&to_symbol, reader, &wait, 1, table, device, 8, 4,
                                        cudaMemcpyDeviceToDevice));
    MUST(cudaGraphAddMemcpyNodeFromSymbol(&from_symbol, reader, &to_symbol, 1, host, table, 16, 0,
                                          cudaMemcpyDeviceToHost));
    cudaMemcpy3DParms rows = {};
    rows.srcPtr = make_cudaPitchedPtr(device, 64, 16, 4);
    rows.dstPtr = make_cudaPitchedPtr(host + 4, 4, 1, 4);
    rows.extent = make_cudaExtent(4, 4, 1);
    rows.kind = cudaMemcpyDeviceToHost;
    MUST(cudaGraphAddMemcpyNode(&copy, reader, &wait, 1, &rows));

    cudaStream_t second;
    cudaGraphExec_t writing, reading;
    MUST(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    MUST(cudaGraphInstantiate(&writing, outer));
    MUST(cudaGraphInstantiate(&reading, reader));
    for (int i = 0; i < COUNT; i++)
        host[i] = i;
    MUST(cudaMemcpy(device, host, BYTES, cudaMemcpyHostToDevice));
    MUST(cudaGraphLaunch(writing, stream));
    MUST(cudaGraphLaunch(reading, second));
    MUST(cudaStreamSynchronize(second));
    for (int i = 0; i < 8; i++)
        printf("%d%c", host[i], i < 7 ? ' ' : '\n');
    float elapsed = 0;
    MUST(cudaEventElapsedTime(&elapsed, began, ended));
    printf("time passed: %d\n", elapsed > 0);

    // Launches of one graph are ordered, whatever their streams.
    MUST(cudaGraphLaunch(writing, stream));
    MUST(cudaGraphLaunch(writing, second));
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost));
    print_ends((void *)"thrice");
}

static size_t graph_memory(cudaGraphMemAttributeType attribute) {
    size_t size_bytes = 0;
    MUST(cudaDeviceGetGraphMemAttribute(0, attribute, &size_bytes));
    return size_bytes;
}

static void memory_nodes(bool frees) {
    cudaGraph_t graph, clone;
    cudaGraphNode_t allocation, in, kernel_node, out, release;
    MUST(cudaGraphCreate(&graph, 0));
    cudaMemAllocNodeParams wanted = {};
    wanted.bytesize = BYTES;
    wanted.poolProps.allocType = cudaMemAllocationTypePinned;
    wanted.poolProps.location.type = cudaMemLocationTypeDevice;
    MUST(cudaGraphAddMemAllocNode(&allocation, graph, NULL, 0, &wanted));
    int *scratch = (int *)wanted.dptr;
    MUST(cudaGraphAddMemcpyNode1D(&in, graph, &allocation, 1, scratch, host, BYTES, cudaMemcpyHostToDevice));
    cudaKernelNodeParams kernel = kernel_params(add, &scratch, 1);
    MUST(cudaGraphAddKernelNode(&kernel_node, graph, &in, 1, &kernel));
    MUST(
        cudaGraphAddMemcpyNode1D(&out, graph, &kernel_node, 1, host, scratch, BYTES, cudaMemcpyDeviceToHost));
    if (frees) {
        MUST(cudaGraphAddMemFreeNode(&release, graph, &out, 1, scratch));
        SHOW(cudaGraphAddMemFreeNode(&release, graph, &out, 1, scratch));
        SHOW(cudaGraphAddMemFreeNode(&release, graph, &out, 1, device));
        SHOW(cudaGraphClone(&clone, graph));
        SHOW(cudaGraphDestroyNode(in));
    }
    cudaGraphExec_t exec, second;
    MUST(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphInstantiate(&second, graph));
    run(exec);
    printf("reserved: %d\n", graph_memory(cudaGraphMemAttrReservedMemCurrent) >= BYTES);
    SHOW(cudaGraphLaunch(exec, stream));
    MUST(cudaStreamSynchronize(stream));
    if (!frees) {
        MUST(cudaFreeAsync(scratch, stream));
        run(exec);
        MUST(cudaMemcpy(host, scratch + 1, sizeof(int), cudaMemcpyDeviceToHost));
        MUST(cudaFree(scratch));
        MUST(cudaGraphExecDestroy(exec));
        MUST(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
        run(exec);
        run(exec);
        MUST(cudaFree(scratch));
    }
    print_ends((void *)"memory nodes");
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaGraphDestroy(graph));
    MUST(cudaDeviceGraphMemTrim(0));
    printf("after a trim: %zu %zu\n", graph_memory(cudaGraphMemAttrReservedMemCurrent),
           graph_memory(cudaGraphMemAttrUsedMemCurrent));
    cudaGetLastError();
}

static volatile int destroyed_count;

static void user_objects() {
    cudaUserObject_t object;
    cudaGraphExec_t exec;
    Chain chain = make_chain(0);
    MUST(cudaUserObjectCreate(
        &object, NULL, [](void *) { destroyed_count = destroyed_count + 1; }, 1,
        cudaUserObjectNoDestructorSync));
    MUST(cudaGraphRetainUserObject(chain.graph, object, 1, cudaGraphUserObjectMove));
    MUST(cudaGraphInstantiate(&exec, chain.graph));
    MUST(cudaGraphDestroy(chain.graph));
    run(exec);
    printf("destroyed: %d\n", destroyed_count);
    MUST(cudaGraphExecDestroy(exec));
    for (long i = 0; i < 2000000000 && !destroyed_count; i++)
        continue;
    printf("destroyed: %d\n", destroyed_count);
}

int main() {
    MUST(cudaMalloc(&device, BYTES));
    MUST(cudaMallocHost(&host, BYTES));
    MUST(cudaStreamCreate(&stream));
    parameters();
    updates();
    mistakes();
    children_and_events();
    memory_nodes(true);
    memory_nodes(false);
    user_objects();
    MUST(cudaFree(device));
    MUST(cudaFreeHost(host));
}
