// HIP's runtime, module and graph API. Programs are built against it anew, so it has HIP's names and not its
// binary layout. docs/cuda-driver.md says what is left out.
#pragma once

#include <cuda_runtime.h>
#include <hip/hip_version.h>
#include <simt/hip/calls.h>
#include <simt/hip/types.h>

#ifdef __cplusplus
#define __SIMT_LACKING_HIP_CALL(name) hipError_t hip##name(...);
extern "C" {
#else
#define __SIMT_LACKING_HIP_CALL(name) hipError_t hip##name();
#endif
#pragma GCC visibility push(default)

#define __SIMT_HIP_CALL(name, ...) hipError_t hip##name(__VA_ARGS__);
#define __SIMT_HIP_RENAMED_CALL(name, call, ...) __SIMT_HIP_CALL(name, __VA_ARGS__)
#define __SIMT_HIP_NODE_CALL(add, set, ...)                          \
    __SIMT_HIP_CALL(GraphAdd##add, __SIMT_NEW_HIP_NODE, __VA_ARGS__) \
    __SIMT_HIP_CALL(Graph##set, hipGraphNode_t, __VA_ARGS__)         \
    __SIMT_HIP_CALL(GraphExec##set, hipGraphExec_t, hipGraphNode_t, __VA_ARGS__)
// clang-format off
__SIMT_HIP_RUNTIME_CALLS(__SIMT_HIP_CALL)
__SIMT_HIP_TEXTURE_CALLS(__SIMT_HIP_CALL)
__SIMT_HIP_RENAMED_CALLS(__SIMT_HIP_RENAMED_CALL)
__SIMT_HIP_NODE_CALLS(__SIMT_HIP_NODE_CALL)
__SIMT_HIP_NODE_CALL(KernelNode, KernelNodeSetParams, const hipKernelNodeParams *)
__SIMT_LACKING_HIP_CALLS(__SIMT_LACKING_HIP_CALL)

hipError_t hipGetLastError(void);
// clang-format on
hipError_t hipExtGetLastError(void);
hipError_t hipPeekAtLastError(void);
const char *hipGetErrorName(hipError_t);
const char *hipGetErrorString(hipError_t);
hipError_t hipRuntimeGetVersion(int *version);
hipError_t hipDriverGetVersion(int *version);
hipError_t hipDeviceSynchronize(void);
hipError_t hipCtxSynchronize(void);
hipError_t hipDeviceReset(void);
hipError_t hipProfilerStart(void);
hipError_t hipProfilerStop(void);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *, int device);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t, int device);
hipError_t hipStreamAddCallback(hipStream_t, hipStreamCallback_t, void *data, unsigned flags);

hipError_t hipHostMalloc(void **, size_t size, unsigned flags __SIMT_DEFAULT(0));
hipError_t hipHostAlloc(void **, size_t size, unsigned flags __SIMT_DEFAULT(0));
hipError_t hipExtMallocWithFlags(void **, size_t size, unsigned flags);
hipError_t hipMemAllocPitch(hipDeviceptr_t *, size_t *pitch, size_t width, size_t height,
                            unsigned element_size);
hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *, const void *pointer);
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind, hipStream_t);
#define __SIMT_HIP_COPIES(direction)                                          \
    hipError_t hipMemcpy##direction(void *to, const void *from, size_t size); \
    hipError_t hipMemcpy##direction##Async(void *to, const void *from, size_t size, hipStream_t)
__SIMT_HIP_COPIES(HtoD);
__SIMT_HIP_COPIES(DtoH);
__SIMT_HIP_COPIES(DtoD);
#define __SIMT_HIP_FILLS(bits, Element)                                             \
    hipError_t hipMemsetD##bits(hipDeviceptr_t, Element value, size_t count);       \
    hipError_t hipMemsetD##bits##Async(hipDeviceptr_t, Element value, size_t count, \
                                       hipStream_t stream __SIMT_DEFAULT(0))
__SIMT_HIP_FILLS(8, unsigned char);
__SIMT_HIP_FILLS(16, unsigned short);
__SIMT_HIP_FILLS(32, int);

// In a file that is compiled as CUDA, simt/host_pass.cuh has this name for what <<<>>> calls.
#if defined __SIMT_HOST_PASS && !defined __SIMT_HIP
#define hipLaunchKernel(...) ((hipError_t)cudaLaunchKernel(__VA_ARGS__))
#else
hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                           size_t shared_bytes __SIMT_DEFAULT(0), __SIMT_STREAM);
#endif
hipError_t hipModuleLoadDataEx(hipModule_t *, const void *image, unsigned count, hipJitOption *,
                               void **values);
hipError_t hipModuleGetGlobal(hipDeviceptr_t *, size_t *size, hipModule_t, const char *symbol);
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute, hipFunction_t);
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, hipFunction_t,
                                                   size_t shared_bytes, int limit);
hipError_t hipOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, const void *kernel,
                                             size_t shared_bytes __SIMT_DEFAULT(0),
                                             int limit __SIMT_DEFAULT(0));

hipError_t hipStreamGetCaptureInfo(hipStream_t, hipStreamCaptureStatus *, unsigned long long *id);
hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t, hipKernelNodeParams *);
hipError_t hipGraphInstantiate(hipGraphExec_t *, hipGraph_t, hipGraphNode_t *at_fault, char *log,
                               size_t room);
hipError_t hipGraphExecUpdate(hipGraphExec_t, hipGraph_t, hipGraphNode_t *at_fault,
                              hipGraphExecUpdateResult *);

#ifdef __cplusplus
// Those of the tables that have default arguments.
hipError_t hipMallocManaged(void **, size_t, unsigned = hipMemAttachGlobal);
hipError_t hipMallocArray(hipArray_t *, const hipChannelFormatDesc *, size_t, size_t = 0, unsigned = 0);
hipError_t hipMemPrefetchAsync(const void *, size_t, int, hipStream_t = 0);
hipError_t hipStreamAttachMemAsync(hipStream_t, void *, size_t = 0, unsigned = hipMemAttachSingle);
hipError_t hipMemcpyAsync(void *, const void *, size_t, hipMemcpyKind, hipStream_t = 0);
hipError_t hipMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind,
                            hipStream_t = 0);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *, hipStream_t = 0);
hipError_t hipMemcpyPeerAsync(void *, int, const void *, int, size_t, hipStream_t = 0);
hipError_t hipMemsetAsync(void *, int, size_t, hipStream_t = 0);
hipError_t hipMemset2DAsync(void *, size_t, int, size_t, size_t, hipStream_t = 0);
hipError_t hipMemcpyToSymbol(const void *, const void *, size_t, size_t = 0,
                             hipMemcpyKind = hipMemcpyHostToDevice);
hipError_t hipMemcpyFromSymbol(void *, const void *, size_t, size_t = 0,
                               hipMemcpyKind = hipMemcpyDeviceToHost);
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned = 0);
hipError_t hipEventRecord(hipEvent_t, hipStream_t = 0);
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t, hipStreamCaptureStatus *, unsigned long long * = 0,
                                      hipGraph_t * = 0, const hipGraphNode_t ** = 0, size_t * = 0);
#endif

#pragma GCC visibility pop
#ifdef __cplusplus
}

extern "C++" {
#define __SIMT_HIP_INLINE static inline __attribute__((always_inline, artificial)) hipError_t

// Typed pointers.
template <class T> __SIMT_HIP_INLINE hipMalloc(T **pointer, size_t size) {
    return ::hipMalloc((void **)pointer, size);
}
template <class T> __SIMT_HIP_INLINE hipMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return ::hipMallocPitch((void **)pointer, pitch, width, height);
}
template <class T>
__SIMT_HIP_INLINE hipMallocManaged(T **pointer, size_t size, unsigned flags = hipMemAttachGlobal) {
    return ::hipMallocManaged((void **)pointer, size, flags);
}
template <class T> __SIMT_HIP_INLINE hipHostMalloc(T **pointer, size_t size, unsigned flags = 0) {
    return ::hipHostMalloc((void **)pointer, size, flags);
}
template <class T> __SIMT_HIP_INLINE hipHostAlloc(T **pointer, size_t size, unsigned flags = 0) {
    return ::hipHostAlloc((void **)pointer, size, flags);
}
template <class T> __SIMT_HIP_INLINE hipMallocAsync(T **pointer, size_t size, hipStream_t stream) {
    return ::hipMallocAsync((void **)pointer, size, stream);
}
template <class T>
__SIMT_HIP_INLINE hipMallocFromPoolAsync(T **pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
    return ::hipMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

// Variables by their names.
template <class T> __SIMT_HIP_INLINE hipGetSymbolAddress(void **pointer, const T &symbol) {
    return ::hipGetSymbolAddress(pointer, __SIMT_SYMBOL);
}
template <class T> __SIMT_HIP_INLINE hipGetSymbolSize(size_t *size, const T &symbol) {
    return ::hipGetSymbolSize(size, __SIMT_SYMBOL);
}
template <class T>
__SIMT_HIP_INLINE hipMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
    return ::hipMemcpyToSymbol(__SIMT_SYMBOL, from, size, offset, kind);
}
template <class T>
__SIMT_HIP_INLINE hipMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset,
                                         hipMemcpyKind kind, hipStream_t stream = 0) {
    return ::hipMemcpyToSymbolAsync(__SIMT_SYMBOL, from, size, offset, kind, stream);
}
template <class T>
__SIMT_HIP_INLINE hipMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
    return ::hipMemcpyFromSymbol(to, __SIMT_SYMBOL, size, offset, kind);
}
template <class T>
__SIMT_HIP_INLINE hipMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset,
                                           hipMemcpyKind kind, hipStream_t stream = 0) {
    return ::hipMemcpyFromSymbolAsync(to, __SIMT_SYMBOL, size, offset, kind, stream);
}

// Kernels by their names.
template <class K>
__SIMT_HIP_INLINE hipLaunchCooperativeKernel(K *kernel, dim3 grid, dim3 block, void **arguments,
                                             size_t shared_bytes, hipStream_t stream) {
    return ::hipLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class K>
__SIMT_HIP_INLINE hipOccupancyMaxActiveBlocksPerMultiprocessor(int *count, K *kernel, int block_size,
                                                               size_t shared_bytes) {
    return ::hipOccupancyMaxActiveBlocksPerMultiprocessor(count, (const void *)kernel, block_size,
                                                          shared_bytes);
}
template <class K>
__SIMT_HIP_INLINE hipOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, K *kernel,
                                                    size_t shared_bytes = 0, int limit = 0) {
    return ::hipOccupancyMaxPotentialBlockSize(grid_size, block_size, (const void *)kernel, shared_bytes,
                                               limit);
}
} // extern "C++"
#endif
