// Source that is compiled at run time, loaded with the driver, and mixed with the runtime's calls.
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string>
#include <vector>

#define SHOW(call) printf("%s: %s\n", #call, nvrtcGetErrorString(call))
#define MUST(call) must(call, __LINE__)

static void must(int status, int line) {
    if (status)
        printf("line %d: error %d\n", line, status);
}

static const char source[] = R"(
#include "parts/twice.h"
typedef unsigned char uint8_t;
namespace tables {
__constant__ int offsets[2] = {1000, 2000};
}
__device__ int calls;
int plain(int x) { return x + EXTRA; }
template <class T, int N> __global__ void scale(T *values) {
    values[threadIdx.x] = twice(values[threadIdx.x]) * N + tables::offsets[1];
}
extern "C" __global__ void count(int *values) {
    values[threadIdx.x] = plain(values[threadIdx.x]);
    atomicAdd(&calls, 1);
#ifdef __CUDACC_RTC__
    if (!threadIdx.x)
        printf("compiled at run time for %d\n", __CUDA_ARCH__);
#endif
}
)";

__global__ void number(int *values) {
    values[threadIdx.x] = threadIdx.x;
}

static void mistakes() {
    nvrtcProgram program;
    size_t size_bytes;
    const char *name, *option = "--no-such-option";
    SHOW(nvrtcCompileProgram(NULL, 0, NULL));
    MUST(nvrtcCreateProgram(&program, "\n__global__ void k() { nothing(); }", "broken.cu", 0, NULL, NULL));
    SHOW(nvrtcGetLoweredName(program, "k", &name));
    SHOW(nvrtcCompileProgram(program, 1, &option));
    SHOW(nvrtcCompileProgram(program, 0, NULL));
    MUST(nvrtcGetProgramLogSize(program, &size_bytes));
    std::string log(size_bytes, ' ');
    MUST(nvrtcGetProgramLog(program, &log[0]));
    printf("the log names the file and the function: %d %d\n", log.find("broken.cu") != log.npos,
           log.find("nothing") != log.npos);
    MUST(nvrtcDestroyProgram(&program));
}

int main() {
    mistakes();
    const char *header = "template <class T> __device__ T twice(T x) { return 2 * x; }",
               *header_name = "parts/twice.h";
    const char *options[] = {"--gpu-architecture=compute_80", "-DEXTRA=7", "-default-device", "--std=c++17",
                             "-lineinfo"};
    const char *expressions[] = {"scale<int, 1 + 2>", "&tables::offsets", "&calls", "count"}, *lowered[4];
    nvrtcProgram program;
    MUST(nvrtcCreateProgram(&program, source, "kernels.cu", 1, &header, &header_name));
    for (const char *expression : expressions)
        MUST(nvrtcAddNameExpression(program, expression));
    MUST(nvrtcCompileProgram(program, 5, options));
    SHOW(nvrtcAddNameExpression(program, "late"));
    SHOW(nvrtcGetLoweredName(program, "scale<int, 4>", &lowered[0]));
    for (int i = 0; i < 4; i++) {
        MUST(nvrtcGetLoweredName(program, expressions[i], &lowered[i]));
        printf("%s is %s\n", expressions[i], lowered[i]);
    }
    size_t size_bytes;
    MUST(nvrtcGetPTXSize(program, &size_bytes));
    std::vector<char> bytes(size_bytes);
    MUST(nvrtcGetPTX(program, bytes.data()));
    std::string text = bytes.data();
    printf("a string: %d\n", text.size() + 1 == size_bytes);

    // The runtime makes the primary context current, and the driver works in it.
    int *values, host[4], offset = 5000, calls;
    MUST(cudaMalloc(&values, sizeof host));
    number<<<1, 4>>>(values);
    CUmodule module;
    CUfunction scale, count;
    CUdeviceptr variable;
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    MUST(cuModuleLoadData(&module, text.c_str()));
    MUST(cuModuleGetFunction(&scale, module, lowered[0]));
    MUST(cuModuleGetFunction(&count, module, "count"));
    MUST(cuModuleGetGlobal(&variable, NULL, module, lowered[1]));
    MUST(cudaMemcpy((int *)variable + 1, &offset, sizeof offset, cudaMemcpyHostToDevice));
    void *arguments[] = {&values};
    MUST(cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 0, stream, arguments, NULL));
    MUST(cuLaunchKernel(count, 1, 1, 1, 4, 1, 1, 0, stream, arguments, NULL));
    MUST(cudaStreamSynchronize(stream));
    MUST(cuMemcpyDtoH(host, (CUdeviceptr)values, sizeof host));
    MUST(cuModuleGetGlobal(&variable, NULL, module, lowered[2]));
    MUST(cuMemcpyDtoH(&calls, variable, sizeof calls));
    printf("%d %d %d %d, in %d calls\n", host[0], host[1], host[2], host[3], calls);

    cudaFunction_t function;
    MUST(cudaGetFuncBySymbol(&function, (void *)number));
    MUST(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL));
    MUST(cuMemcpyDtoH(host, (CUdeviceptr)values, sizeof host));
    printf("the runtime's kernel: %d\n", host[3]);
    printf("the driver's error %d", cuMemAlloc(&variable, 0));
    printf(" is not the runtime's: %d\n", cudaGetLastError());
    MUST(cuMemFree((CUdeviceptr)values));
    MUST(cuModuleUnload(module));
    MUST(nvrtcDestroyProgram(&program));
}
