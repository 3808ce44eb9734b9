// HIP's names for the runtime, graphs, modules and hipRTC.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <vector>

#define MUST(call) must(call, __LINE__)

static void must(hipError_t error, int line) {
    if (error != hipSuccess)
        printf("line %d: %s\n", line, hipGetErrorName(error));
}

__constant__ int offset;

template <int FACTOR> __global__ void count_lanes(int *out) {
    int count = __popcll(__ballot(1));
    if (hipThreadIdx_x == 0)
        *out = FACTOR * count + offset;
}

static int *result;

static void print_result(const char *label) {
    int value;
    MUST(hipMemcpyDtoH(&value, result, sizeof value));
    printf("%s: %d\n", label, value);
}

static void graph(hipStream_t stream) {
    hipGraph_t graph;
    hipGraphExec_t exec;
    hipGraphNode_t node;
    hipKernelNodeParams params;
    size_t count = 1;
    MUST(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    count_lanes<2><<<1, 128, 0, stream>>>(result);
    MUST(hipStreamEndCapture(stream, &graph));
    MUST(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    MUST(hipGraphGetNodes(graph, &node, &count));
    MUST(hipGraphKernelNodeGetParams(node, &params));
    printf("the node has the kernel: %d\n", params.func == (void *)count_lanes<2>);
    params.blockDim = 5;
    MUST(hipGraphExecKernelNodeSetParams(exec, node, &params));
    MUST(hipGraphLaunch(exec, stream));
    print_result("graph");
}

static void module(const hipDeviceProp_t &properties) {
    const char *source = "#include <hip/hip_runtime.h>\n"
                         "template <class T> __global__ void put(T *out, T value) { *out = value + hipBlockDim_x; }";
    char option[300];
    snprintf(option, sizeof option, "--gpu-architecture=%s", properties.gcnArchName);
    const char *options[] = {option}, *symbol;
    hiprtcProgram program;
    size_t size;
    hiprtcCreateProgram(&program, source, "put.hip", 0, nullptr, nullptr);
    hiprtcAddNameExpression(program, "put<int>");
    puts(hiprtcGetErrorString(hiprtcCompileProgram(program, 1, options)));
    hiprtcGetLoweredName(program, "put<int>", &symbol);
    hiprtcGetCodeSize(program, &size);
    std::vector<char> code(size);
    hiprtcGetCode(program, code.data());
    hipModule_t module;
    hipFunction_t put;
    struct {
        int *out, value;
    } packed = {result, 70};
    size = sizeof packed;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    MUST(hipModuleLoadData(&module, code.data()));
    MUST(hipModuleGetFunction(&put, module, symbol));
    MUST(hipModuleLaunchKernel(put, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    print_result("module");
    MUST(hipModuleUnload(module));
    hiprtcDestroyProgram(&program);
}

int main() {
    hipDeviceProp_t properties;
    hipStream_t stream;
    int width, *pinned;
    MUST(hipGetDeviceProperties(&properties, 0));
    MUST(hipDeviceGetAttribute(&width, hipDeviceAttributeWarpSize, 0));
    printf("%s has %d and %d lanes\n", properties.gcnArchName, properties.warpSize, width);
    MUST(hipMalloc(&result, sizeof *result));
    MUST(hipHostMalloc(&pinned, sizeof *pinned, hipHostMallocNonCoherent));
    MUST(hipStreamCreate(&stream));
    *pinned = 1000;
    MUST(hipMemcpyToSymbol(HIP_SYMBOL(offset), pinned, sizeof *pinned));
    hipLaunchKernelGGL(HIP_KERNEL_NAME(count_lanes<1>), dim3(1), dim3(128), 0, stream, result);
    print_result("launch");
    graph(stream);
    module(properties);

    void *huge;
    puts(hipGetErrorName(hipMalloc(&huge, size_t(1) << 50)));
    puts(hipGetErrorName(hipGetLastError()));
    count_lanes<1><<<1, 5000>>>(result);
    puts(hipGetErrorName(hipGetLastError()));
    puts(hipGetErrorName(hipIpcCloseMemHandle(result)));
    MUST(hipHostFree(pinned));
    MUST(hipFree(result));
}
