// Bugs that go through graphs, the driver and NVRTC. The first argument names one; with a second, it has the
// bug, and without, it is the correct twin.
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

static bool has_bug;
static int *values;
static cudaStream_t first, second;

__global__ void set(int *values) {
    values[threadIdx.x] = 1; // in set
}

__global__ void count(int *total) {
    atomicAdd(total, 1); // in count
}

static void run(cudaGraph_t graph, int times = 1) {
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    for (int i = 0; i < times; i++)
        cudaGraphLaunch(exec, first);
    cudaStreamSynchronize(first);
    cudaGraphExecDestroy(exec);
}

static void run_capture(int times = 1) {
    cudaGraph_t graph;
    cudaStreamEndCapture(first, &graph);
    run(graph, times);
    cudaGraphDestroy(graph);
}

static void order(cudaStream_t earlier, cudaStream_t later) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

static void missing_edge() {
    cudaGraph_t graph;
    cudaGraphNode_t fill, launch;
    cudaGraphCreate(&graph, 0);
    cudaMemsetParams zeros = {values, 0, 0, 4, 32, 1};
    void *arguments[] = {&values};
    cudaKernelNodeParams kernel = {(void *)set, dim3(1), dim3(32), 0, arguments, NULL};
    cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &zeros);
    cudaGraphAddKernelNode(&launch, graph, &fill, !has_bug, &kernel); // bug
    run(graph, 3);
}

static void early_fork() {
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    order(first, second);
    set<<<1, 32, 0, first>>>(values);
    if (!has_bug)
        order(first, second);
    cudaMemsetAsync(values, 0, 8, second); // bug
    order(second, first);
    run_capture();
}

static void unset_in_graph() {
    int *total;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&total, sizeof *total, first);
    if (!has_bug)
        cudaMemsetAsync(total, 0, sizeof *total, first);
    count<<<1, 1, 0, first>>>(total);
    cudaMemcpyAsync(values, total, sizeof *total, cudaMemcpyDeviceToDevice, first);
    cudaLaunchHostFunc(
        first, [](void *) {}, NULL);
    cudaFreeAsync(total, first);
    run_capture(has_bug ? 1 : 3);
}

static void freed_by_graph() {
    int *scratch;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 128, first);
    set<<<1, 32, 0, first>>>(scratch);
    cudaFreeAsync(scratch, first);
    run_capture();
    set<<<1, 32>>>(has_bug ? scratch : values);
}

static void long_copy() {
    int host[64] = {};
    cuMemcpyHtoD((CUdeviceptr)values, host, has_bug ? 256 : 128); // bug
}

static void double_free() {
    CUdeviceptr address;
    cuMemAlloc(&address, 4);
    cuMemFree(address);
    if (has_bug)
        cuMemFree(address); // bug
}

static void past_the_mapping() {
    enum { PAGE = 2 << 20 };
    CUmemAllocationProp prop = {
        CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {prop.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr range;
    cuMemAddressReserve(&range, 2 * PAGE, 0, 0, 0);
    for (int page = 0; page < (has_bug ? 1 : 2); page++) {
        cuMemCreate(&handle, PAGE, &prop, 0);
        cuMemMap(range + page * PAGE, PAGE, 0, handle, 0);
        cuMemSetAccess(range + page * PAGE, PAGE, &access, 1);
    }
    set<<<1, 32>>>((int *)(range + PAGE) - 16);
}

// Its arguments go in one buffer, with gaps that their alignment demands.
static void compiled_overrun() {
    const char *source =
        "typedef long long int64_t;\n"
        "struct Span { int *start; char step; };\n"
        "extern \"C\" __global__ void fill(char c, float4 v, Span span, bool b, int64_t n) {\n"
        "    span.start[n + threadIdx.x * span.step] = c + v.w + b; // compiled\n"
        "}\n";
    struct {
        char c = 1;
        float4 v = {0, 0, 0, 20};
        struct {
            int *start = values;
            char step = 1;
        } span;
        bool b = true;
        long long n = has_bug;
    } packed;
    static char image[1 << 20];
    nvrtcProgram program;
    CUmodule module;
    CUfunction fill;
    size_t size_bytes = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size_bytes,
                     CU_LAUNCH_PARAM_END};
    nvrtcCreateProgram(&program, source, "fill.cu", 0, NULL, NULL);
    nvrtcCompileProgram(program, 0, NULL);
    nvrtcGetCUBIN(program, image);
    nvrtcDestroyProgram(&program);
    cuModuleLoadData(&module, image);
    cuModuleGetFunction(&fill, module, "fill");
    cuLaunchKernel(fill, 1, 1, 1, 32, 1, 1, 0, NULL, NULL, extra);
    int last = 0;
    cudaMemcpy(&last, values + 31, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
}

// The rest have no twin.

static void lacking() {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    cudaGraphNodeParams conditional = {cudaGraphNodeTypeConditional};
    CUmodule module;
    CUipcMemHandle handle;
    cudaGraphCreate(&graph, 0);
    printf("%d ", cudaGraphAddNode(&node, graph, NULL, 0, &conditional));
    printf("%d ", cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagDeviceLaunch));
    printf("%d ", cuIpcGetMemHandle(&handle, (CUdeviceptr)values));
    printf("%d\n", cuModuleLoadData(&module, "\177ELF\2\1\1"));
}

static void dot() {
    cudaGraph_t graph;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(values, 0, 128, first);
    set<<<1, 32, 0, first>>>(values);
    cudaStreamEndCapture(first, &graph);
    cudaGraphDebugDotPrint(graph, getenv("OUTPUT"), cudaGraphDebugDotFlagsVerbose);
}

__global__ void fetch(cudaTextureObject_t texture, float *out) {
    *out = tex2D<float>(texture, 1.5f, 1.5f);
}

static void byte_texture() {
    const unsigned char texels[2][2] = {{0, 0}, {0, 51}};
    CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
    CUDA_TEXTURE_DESC mode = {};
    CUDA_MEMCPY2D copy = {};
    CUtexObject texture;
    cuArrayCreate(&resource.res.array.hArray, &shape);
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = texels;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = resource.res.array.hArray;
    copy.srcPitch = copy.WidthInBytes = copy.Height = 2;
    cuMemcpy2D(&copy);
    cuTexObjectCreate(&texture, &resource, &mode, NULL);
    fetch<<<1, 1>>>(texture, (float *)values);
    float texel = 0;
    cuMemcpyDtoH(&texel, (CUdeviceptr)values, sizeof texel);
    shape = {};
    cuArrayGetDescriptor(&shape, copy.dstArray);
    printf("%.2f in %zu rows of format %d\n", texel, shape.Height, shape.Format);
    cuTexObjectDestroy(texture);
    cuArrayDestroy(copy.dstArray);
}

static void *compile_unit(const char *source) {
    const char *option = "-rdc=true";
    nvrtcProgram program;
    size_t size_bytes;
    nvrtcCreateProgram(&program, source, "unit.cu", 0, NULL, NULL);
    nvrtcCompileProgram(program, 1, &option);
    nvrtcGetPTXSize(program, &size_bytes);
    char *text = (char *)malloc(size_bytes);
    nvrtcGetPTX(program, text);
    nvrtcDestroyProgram(&program);
    return text;
}

static void linked_units() {
    const char *sources[] = {"__device__ int answer(); __global__ void ask(int *out) { *out = answer(); }",
                             "__device__ int answer() { return 42; }"};
    CUlinkState link;
    CUmodule module;
    CUfunction ask;
    void *image, *arguments[] = {&values};
    cuLinkCreate(0, NULL, NULL, &link);
    for (const char *source : sources) {
        void *text = compile_unit(source);
        cuLinkAddData(link, CU_JIT_INPUT_PTX, text, strlen((char *)text) + 1, NULL, 0, NULL, NULL);
        free(text);
    }
    cuLinkComplete(link, &image, NULL);
    cuModuleLoadData(&module, image);
    cuLinkDestroy(link);
    cuModuleGetFunction(&ask, module, "ask");
    cuModuleGetFunction(&ask, module, "_Z3askPi");
    cuLaunchKernel(ask, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
    int answer = 0;
    cudaMemcpy(&answer, values, sizeof answer, cudaMemcpyDeviceToHost);
    printf("%d\n", answer);
}

static void managed_variable() {
    void *text =
        compile_unit("__managed__ int other, total = 40; extern \"C\" __global__ void add() { total++; }");
    CUmodule module;
    CUfunction add;
    CUdeviceptr total;
    cuModuleLoadData(&module, text);
    free(text);
    cuModuleGetGlobal(&total, NULL, module, "total");
    cuModuleGetFunction(&add, module, "add");
    ++*(int *)total;
    cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    cuCtxSynchronize();
    printf("%d\n", *(int *)total);
    cuModuleUnload(module);
}

int main(int argc, char **argv) {
#define PART(name) \
    { #name, name }
    const struct {
        const char *name;
        void (*run)();
    } parts[] = {PART(missing_edge), PART(early_fork),  PART(unset_in_graph),   PART(freed_by_graph),
                 PART(long_copy),    PART(double_free), PART(past_the_mapping), PART(compiled_overrun),
                 PART(lacking),      PART(dot),         PART(managed_variable), PART(byte_texture),
                 PART(linked_units)};
    has_bug = argc > 2;
    cudaMalloc(&values, 128);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    for (auto part : parts) {
        if (strcmp(part.name, argv[1]) == 0)
            part.run();
    }
    cudaDeviceSynchronize();
    cudaFree(values);
}
