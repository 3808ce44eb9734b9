// The runtime API with its conveniences for C++: typed pointers, and kernels and variables by their names.
#pragma once
#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <vector_functions.h>

#ifdef __cplusplus
extern "C++" {
#include <utility> // programs count on it, since the vendor's header includes it

// Findings name the caller's line, and the calls here should not even be a frame.
#define __SIMT_CALL static inline __attribute__((always_inline, artificial)) cudaError_t

template <class T> __SIMT_CALL cudaMalloc(T **pointer, size_t size) {
    return ::cudaMalloc((void **)pointer, size);
}
template <class T> __SIMT_CALL cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T>
__SIMT_CALL cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void **)pointer, size, flags);
}
template <class T> __SIMT_CALL cudaMallocHost(T **pointer, size_t size) {
    return ::cudaMallocHost((void **)pointer, size);
}
template <class T> __SIMT_CALL cudaMallocHost(T **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
template <class T> __SIMT_CALL cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
template <class T> __SIMT_CALL cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags) {
    return ::cudaHostGetDevicePointer((void **)on_device, on_host, flags);
}
template <class T> __SIMT_CALL cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
    return ::cudaMallocAsync((void **)pointer, size, stream);
}
template <class T>
__SIMT_CALL cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class T>
__SIMT_CALL cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class T>
__SIMT_CALL cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t size = 0,
                                     unsigned flags = cudaMemAttachSingle) {
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}
__SIMT_CALL cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return ::cudaEventCreateWithFlags(event, flags);
}

// The forms of CUDA 13.
__SIMT_CALL cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation place, unsigned flags,
                                 cudaStream_t stream = 0) {
    return ::cudaMemPrefetchAsync_v2(pointer, size, place, flags, stream);
}
__SIMT_CALL cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place) {
    return ::cudaMemAdvise_v2(pointer, size, advice, place);
}

#define __SIMT_SYMBOL (const void *)__builtin_addressof(symbol)
template <class T> __SIMT_CALL cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return ::cudaGetSymbolAddress(pointer, __SIMT_SYMBOL);
}
template <class T> __SIMT_CALL cudaGetSymbolSize(size_t *size, const T &symbol) {
    return ::cudaGetSymbolSize(size, __SIMT_SYMBOL);
}
template <class T>
__SIMT_CALL cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol(__SIMT_SYMBOL, from, size, offset, kind);
}
template <class T>
__SIMT_CALL cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return ::cudaMemcpyToSymbolAsync(__SIMT_SYMBOL, from, size, offset, kind, stream);
}
template <class T>
__SIMT_CALL cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(to, __SIMT_SYMBOL, size, offset, kind);
}
template <class T>
__SIMT_CALL cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(to, __SIMT_SYMBOL, size, offset, kind, stream);
}

template <class K>
__SIMT_CALL cudaLaunchKernel(K *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = 0) {
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class K>
__SIMT_CALL cudaLaunchCooperativeKernel(K *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}
#if __cplusplus >= 201103L
// The lambda converts each argument to its parameter's type.
template <class... Parameters, class... Arguments>
__SIMT_CALL cudaLaunchKernelEx(const cudaLaunchConfig_t *launch, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
    return [&](Parameters... values) {
        void *addresses[] = {(void *)__builtin_addressof(values)..., nullptr};
        return ::cudaLaunchKernelExC(launch, (const void *)kernel, addresses);
    }(static_cast<Arguments &&>(arguments)...);
}
#endif
template <class K> __SIMT_CALL cudaFuncGetAttributes(cudaFuncAttributes *attributes, K *kernel) {
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class K> __SIMT_CALL cudaFuncSetAttribute(K *kernel, cudaFuncAttribute attribute, int value) {
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class K> __SIMT_CALL cudaFuncSetCacheConfig(K *kernel, cudaFuncCache choice) {
    return ::cudaFuncSetCacheConfig((const void *)kernel, choice);
}
template <class K> __SIMT_CALL cudaFuncSetSharedMemConfig(K *kernel, cudaSharedMemConfig choice) {
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, choice);
}
template <class K> __SIMT_CALL cudaFuncGetName(const char **name, K *kernel) {
    return ::cudaFuncGetName(name, (const void *)kernel);
}
template <class K> __SIMT_CALL cudaGetKernel(cudaKernel_t *handle, K *kernel) {
    return ::cudaGetKernel(handle, (const void *)kernel);
}

template <class K>
__SIMT_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *count, K kernel, int block_size,
                                                          size_t shared_bytes) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(count, (const void *)kernel, block_size,
                                                           shared_bytes);
}
template <class K>
__SIMT_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *count, K kernel, int block_size,
                                                                   size_t shared_bytes, unsigned flags) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(count, (const void *)kernel, block_size,
                                                                    shared_bytes, flags);
}
template <class K>
__SIMT_CALL cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, K *kernel, int block_count,
                                                      int block_size) {
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void *)kernel, block_count,
                                                       block_size);
}

// The largest block of those with which most threads are resident, and the grid that then fills the GPU.
template <class SharedBytes, class K>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid_size, int *block_size, K kernel,
                                                        SharedBytes shared_bytes_of, int limit = 0,
                                                        unsigned flags = 0) {
    cudaFuncAttributes attributes;
    cudaDeviceProp gpu;
    cudaError_t status = ::cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (status || (status = ::cudaGetDeviceProperties(&gpu, 0)))
        return status;
    if (!grid_size || !block_size)
        return cudaErrorInvalidValue;
    int size = limit > 0 && limit < attributes.maxThreadsPerBlock ? limit : attributes.maxThreadsPerBlock;
    int best_size = 0, best_count = 0;
    for (int count; size > 0; size = (size - 1) / gpu.warpSize * gpu.warpSize) {
        status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&count, (const void *)kernel, size,
                                                                          shared_bytes_of(size), flags);
        if (status)
            return status;
        if (count * size > best_count * best_size)
            best_size = size, best_count = count;
    }
    *grid_size = best_count * gpu.multiProcessorCount;
    *block_size = best_size;
    return cudaSuccess;
}
template <class SharedBytes, class K>
__SIMT_CALL cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, K kernel,
                                                           SharedBytes shared_bytes_of, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel,
                                                                   shared_bytes_of, limit);
}
struct __simt_fixed_bytes {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};
template <class K>
__SIMT_CALL cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, K kernel,
                                                        size_t shared_bytes = 0, int limit = 0,
                                                        unsigned flags = 0) {
    __simt_fixed_bytes fixed = {shared_bytes};
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel, fixed,
                                                                   limit, flags);
}
template <class K>
__SIMT_CALL cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, K kernel,
                                               size_t shared_bytes = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, kernel, shared_bytes, limit);
}

} // extern "C++"
#endif
