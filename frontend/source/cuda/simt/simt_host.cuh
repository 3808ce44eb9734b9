// The runtime API, which every CUDA file has without asking.
#pragma once

#include <cuda_runtime.h>

// What clang makes of <<<...>>>.
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                          cudaStream_t stream = 0);

// Thrust and CUB have code for launches from the device, which must parse though nothing uses it.
#define __SIMT_DEVICE_LAUNCH __SIMT_REFUSED("a launch from device code")
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size_bytes) __SIMT_DEVICE_LAUNCH;
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *arguments, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream) __SIMT_DEVICE_LAUNCH;
__SIMT_BOTH cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() { return cudaErrorNotSupported; }

// Graphs that kernels steer or launch. cudaGraphLaunch has no overload here, or the host could not take its
// address; a kernel that calls it gets an error that names it.
#define cudaStreamGraphTailLaunch ((cudaStream_t)0x0100000000000000)
#define cudaStreamGraphFireAndForget ((cudaStream_t)0x0200000000000000)
__device__ cudaGraphExec_t cudaGetCurrentGraphExec() __SIMT_DEVICE_LAUNCH;
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value)
    __SIMT_REFUSED("a conditional node");
