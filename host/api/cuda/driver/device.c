// What the driver tells of the device.
#include <stdio.h>
#include <string.h>

#include "host/api/cuda/driver/driver.h"

CUresult cuDriverGetVersion(int *version) {
    return DRIVER_CALL_AS(CUDA_ONLY_ASKS, cudaDriverGetVersion(version));
}

CUresult cuProfilerStart(void) {
    return DRIVER_CALL(cudaProfilerStart());
}

CUresult cuProfilerStop(void) {
    return DRIVER_CALL(cudaProfilerStop());
}

CUresult cuDeviceGetCount(int *count) {
    return DRIVER_QUERY(cudaGetDeviceCount(count));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    return DRIVER_QUERY(cuda_check_device(ordinal) && CUDA_RETURN(device, ordinal));
}

CUresult cuDeviceGetName(char *name, int room, CUdevice device) {
    struct cudaDeviceProp all;
    return DRIVER_QUERY(
        CUDA_REQUIRE(name && room > 0, cudaErrorInvalidValue, "there is no room for the name") &&
        !cudaGetDeviceProperties(&all, device) && snprintf(name, (size_t)room, "%s", all.name));
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    struct cudaDeviceProp all;
    return DRIVER_QUERY(!cudaGetDeviceProperties(&all, device) && CUDA_RETURN(uuid, all.uuid));
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    return cuDeviceGetUuid_v2(uuid, device);
}

CUresult cuDeviceTotalMem(size_t *size_bytes, CUdevice device) {
    struct cudaDeviceProp all;
    return DRIVER_QUERY(!cudaGetDeviceProperties(&all, device) &&
                        CUDA_RETURN(size_bytes, all.totalGlobalMem));
}

// The runtime has no names for these.
static bool get_attribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED: return CUDA_RETURN(value, 1);
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS:
    case CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH: return CUDA_RETURN(value, 0);
    default: return !cudaDeviceGetAttribute(value, (enum cudaDeviceAttr)attribute, device);
    }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) && get_attribute(value, attribute, device));
}

static CUdevprop few_of(const struct cudaDeviceProp *all) {
    CUdevprop few = {.maxThreadsPerBlock = all->maxThreadsPerBlock,
                     .sharedMemPerBlock = (int)all->sharedMemPerBlock,
                     .totalConstantMemory = (int)all->totalConstMem,
                     .SIMDWidth = all->warpSize,
                     .memPitch = (int)all->memPitch,
                     .regsPerBlock = all->regsPerBlock,
                     .clockRate = all->clockRate,
                     .textureAlign = (int)all->textureAlignment};
    memcpy(few.maxThreadsDim, all->maxThreadsDim, sizeof few.maxThreadsDim);
    memcpy(few.maxGridSize, all->maxGridSize, sizeof few.maxGridSize);
    return few;
}

CUresult cuDeviceGetProperties(CUdevprop *properties, CUdevice device) {
    struct cudaDeviceProp all;
    return DRIVER_QUERY(!cudaGetDeviceProperties(&all, device) && CUDA_RETURN(properties, few_of(&all)));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
    struct cudaDeviceProp all;
    return DRIVER_QUERY(!cudaGetDeviceProperties(&all, device) && CUDA_RETURN(major, all.major) &&
                        CUDA_RETURN(minor, all.minor));
}

CUresult cuDeviceGetPCIBusId(char *text, int room, CUdevice device) {
    return DRIVER_QUERY(cudaDeviceGetPCIBusId(text, room, device));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *text) {
    return DRIVER_QUERY(cudaDeviceGetByPCIBusId(device, text));
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    return DRIVER_QUERY(cudaDeviceCanAccessPeer(can, device, peer));
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice from, CUdevice to) {
    return DRIVER_QUERY(cudaDeviceGetP2PAttribute(value, (enum cudaDeviceP2PAttr)attribute, from, to));
}
