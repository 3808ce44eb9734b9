// The calls whose parameters are not those of a call of CUDA's.
#include <stdio.h>
#include <string.h>

#include "host/api/cuda/hip/hip.h"

hipError_t hipRuntimeGetVersion(int *version) {
    return HIP_CALL(CUDA_RETURN(version, HIP_VERSION));
}

hipError_t hipDriverGetVersion(int *version) {
    return HIP_CALL(CUDA_RETURN(version, HIP_VERSION));
}

hipError_t hipDeviceSynchronize(void) {
    return HIP_CALL(cudaDeviceSynchronize());
}

hipError_t hipCtxSynchronize(void) {
    return HIP_CALL(cudaDeviceSynchronize());
}

hipError_t hipDeviceReset(void) {
    return HIP_CALL(cudaDeviceReset());
}

hipError_t hipProfilerStart(void) {
    return HIP_CALL(cudaProfilerStart());
}

hipError_t hipProfilerStop(void) {
    return HIP_CALL(cudaProfilerStop());
}

// Programs pass the architecture's name to hipRTC, and tell by it how wide a wavefront is. So it is that of a
// GPU of AMD's with the profile's width.
static hipDeviceProp_t properties_of(const struct cudaDeviceProp *cuda) {
    bool is_wide = cuda->warpSize == 64;
    hipDeviceProp_t hip = {.gcnArch = is_wide ? 906 : 1030,
                           .maxSharedMemoryPerMultiProcessor = cuda->sharedMemPerMultiprocessor,
                           .clockInstructionRate = cuda->clockRate};
#define COPY(member) memcpy(&hip.member, &cuda->member, sizeof hip.member);
    __SIMT_HIP_PROPERTIES(COPY)
    (void)snprintf(hip.gcnArchName, sizeof hip.gcnArchName, "gfx%d", hip.gcnArch);
    memset(&hip.arch, UCHAR_MAX, sizeof hip.arch);
    hip.arch.hasDynamicParallelism = false;
    return hip;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    struct cudaDeviceProp cuda;
    return HIP_CALL(!cudaGetDeviceProperties(&cuda, device) && CUDA_RETURN(properties, properties_of(&cuda)));
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    bool is_amds =
        attribute >= hipDeviceAttributeImageSupport && attribute <= hipDeviceAttributeCanUseStreamWaitValue;
    bool is_true =
        attribute == hipDeviceAttributeImageSupport || attribute == hipDeviceAttributeFineGrainSupport;
    return HIP_CALL(is_amds ? cuda_check_device(device) && CUDA_RETURN(value, is_true)
                            : !cudaDeviceGetAttribute(value, (enum cudaDeviceAttr)attribute, device));
}

// A callback gets the status of a kernel's fault, as CUDA numbers it.
hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t function, void *data,
                                unsigned flags) {
    return HIP_CALL(cudaStreamAddCallback(stream, (cudaStreamCallback_t)function, data, flags));
}

// Memory

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags) {
    unsigned hints = hipHostMallocNumaUser | hipHostMallocCoherent | hipHostMallocNonCoherent;
    return HIP_CALL(cudaHostAlloc(pointer, size, flags & ~hints));
}

hipError_t hipHostAlloc(void **pointer, size_t size, unsigned flags) {
    return HIP_CALL(hipHostMalloc(pointer, size, flags));
}

hipError_t hipExtMallocWithFlags(void **pointer, size_t size, unsigned flags) {
    return HIP_CALL(cuda_check_flags(flags, hipDeviceMallocUncached) && cudaMalloc(pointer, size));
}

hipError_t hipMemAllocPitch(hipDeviceptr_t *pointer, size_t *pitch, size_t width, size_t height,
                            unsigned element_size) {
    return HIP_CALL(cuMemAllocPitch(AS(CUdeviceptr, pointer), pitch, width, height, element_size));
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t pointer) {
    return HIP_CALL(cuMemGetAddressRange(AS(CUdeviceptr, base), size, (uintptr_t)pointer));
}

static hipPointerAttribute_t attributes_of(const struct cudaPointerAttributes *cuda, const void *pointer) {
    const CudaAllocation *allocation = cuda_allocation_at(pointer);
    return (hipPointerAttribute_t){{(hipMemoryType)cuda->type},
                                   cuda->device,
                                   cuda->devicePointer,
                                   cuda->hostPointer,
                                   cuda->type == cudaMemoryTypeManaged,
                                   allocation ? allocation->flags : 0};
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
    struct cudaPointerAttributes cuda;
    return HIP_CALL(!cudaPointerGetAttributes(&cuda, pointer) &&
                    CUDA_RETURN(attributes, attributes_of(&cuda, pointer)));
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) {
    return HIP_CALL(!cudaMemcpyAsync(to, from, size, kind, stream) && cudaStreamSynchronize(stream));
}

#define COPY_CALLS(direction, kind)                                                                       \
    hipError_t hipMemcpy##direction(void *to, const void *from, size_t size) {                            \
        return HIP_CALL(cudaMemcpy(to, from, size, kind));                                                \
    }                                                                                                     \
    hipError_t hipMemcpy##direction##Async(void *to, const void *from, size_t size, hipStream_t stream) { \
        return HIP_CALL(cudaMemcpyAsync(to, from, size, kind, stream));                                   \
    }
#define FILL_CALLS(bits, Element)                                                           \
    hipError_t hipMemsetD##bits(hipDeviceptr_t pointer, Element value, size_t count) {      \
        return HIP_CALL(cuMemsetD##bits((uintptr_t)pointer, value, count));                 \
    }                                                                                       \
    hipError_t hipMemsetD##bits##Async(hipDeviceptr_t pointer, Element value, size_t count, \
                                       hipStream_t stream) {                                \
        return HIP_CALL(cuMemsetD##bits##Async((uintptr_t)pointer, value, count, stream));  \
    }

// clang-format off
COPY_CALLS(HtoD, cudaMemcpyHostToDevice)
COPY_CALLS(DtoH, cudaMemcpyDeviceToHost)
COPY_CALLS(DtoD, cudaMemcpyDeviceToDevice)
FILL_CALLS(8, unsigned char)
FILL_CALLS(16, unsigned short)
FILL_CALLS(32, int)

// Modules and kernels

hipError_t hipModuleGetGlobal(hipDeviceptr_t *pointer, size_t *size, hipModule_t module, const char *symbol) {
    // clang-format on
    return HIP_CALL(cuModuleGetGlobal(AS(CUdeviceptr, pointer), size, module, symbol));
}

hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                           hipStream_t stream) {
    return HIP_CALL(cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream));
}

// What <<<>>> calls under -fgpu-default-stream=per-thread.
__attribute__((visibility("default"))) hipError_t hipLaunchKernel_ptsz(const void *kernel, dim3 grid,
                                                                       dim3 block, void **arguments,
                                                                       size_t shared_bytes,
                                                                       hipStream_t stream) {
    return hipLaunchKernel(kernel, grid, block, arguments, shared_bytes,
                           stream ? stream : hipStreamPerThread); // NOLINT(performance-no-int-to-ptr)
}

hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned count, hipJitOption *keys,
                               void **values) {
    return HIP_CALL(cuModuleLoadDataEx(module, image, count, AS(CUjit_option, keys), values));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
    return HIP_CALL(cuFuncGetAttribute(value, (CUfunction_attribute)attribute, function));
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, hipFunction_t function,
                                                   size_t shared_bytes, int limit) {
    return HIP_CALL(
        cuOccupancyMaxPotentialBlockSize(grid_size, block_size, function, NULL, shared_bytes, limit));
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, const void *kernel,
                                             size_t shared_bytes, int limit) {
    return HIP_CALL(cuda_function(kernel) &&
                    cuOccupancyMaxPotentialBlockSize(grid_size, block_size, cuda_function(kernel), NULL,
                                                     shared_bytes, limit));
}

// Graphs

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                   unsigned long long *id) {
    return HIP_CALL(cudaStreamGetCaptureInfo(stream, status, id, NULL, NULL, NULL));
}

#define REORDERED(from)                                                             \
    .func = (from)->func, .gridDim = (from)->gridDim, .blockDim = (from)->blockDim, \
    .sharedMemBytes = (from)->sharedMemBytes, .kernelParams = (from)->kernelParams, .extra = (from)->extra
#define CUDA_PARAMS (params ? &(struct cudaKernelNodeParams){REORDERED(params)} : NULL)

hipError_t hipGraphAddKernelNode(__SIMT_NEW_NODE, const hipKernelNodeParams *params) {
    return HIP_CALL(cudaGraphAddKernelNode(node, graph, after, count, CUDA_PARAMS));
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams *params) {
    return HIP_CALL(cudaGraphKernelNodeSetParams(node, CUDA_PARAMS));
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                           const hipKernelNodeParams *params) {
    return HIP_CALL(cudaGraphExecKernelNodeSetParams(exec, node, CUDA_PARAMS));
}

hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node, hipKernelNodeParams *params) {
    struct cudaKernelNodeParams cuda;
    return HIP_CALL(!cudaGraphKernelNodeGetParams(node, &cuda) &&
                    CUDA_RETURN(params, ((hipKernelNodeParams){REORDERED(&cuda)})));
}

hipError_t hipGraphInstantiate(hipGraphExec_t *exec, hipGraph_t graph, hipGraphNode_t *at_fault, char *log,
                               size_t room) {
    if (at_fault)
        *at_fault = NULL;
    if (log && room)
        *log = '\0';
    return HIP_CALL(cudaGraphInstantiate(exec, graph, 0));
}

hipError_t hipGraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t *at_fault,
                              hipGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {.result = cudaGraphExecUpdateError};
    hipError_t error = HIP_CALL(cudaGraphExecUpdate(exec, graph, &info));
    if (at_fault)
        *at_fault = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}
