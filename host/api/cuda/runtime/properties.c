// What a program is told of the device.
#include <math.h>
#include <stdio.h>

#include "host/api/cuda/core/core.h"

enum { RETIRED_ATTRIBUTE = 44 }; // no header names it any more, but drivers still answer it

// Each attribute, its place among the properties, and its value: the profile's where that has one, and
// otherwise an H100's. All that are not here are 0, as for a feature that simt lacks.
// clang-format off
#define ATTRIBUTES(X) \
    X(MaxThreadsPerBlock, maxThreadsPerBlock, gpu_max_group_size(gpu)) \
    X(MaxBlockDimX, maxThreadsDim[0], gpu_max_group_axis(gpu, 0)) \
    X(MaxBlockDimY, maxThreadsDim[1], gpu_max_group_axis(gpu, 1)) \
    X(MaxBlockDimZ, maxThreadsDim[2], gpu_max_group_axis(gpu, 2)) \
    X(MaxGridDimX, maxGridSize[0], gpu->max_grid_x) \
    X(MaxGridDimY, maxGridSize[1], gpu->max_grid_y) \
    X(MaxGridDimZ, maxGridSize[2], gpu->max_grid_z) \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock, gpu_max_local_bytes(gpu, false)) \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, gpu_max_local_bytes(gpu, true)) \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, gpu->unit_local_bytes) \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, gpu->reserved_local_bytes) \
    X(TotalConstantMemory, totalConstMem, gpu->max_constant_bytes) \
    X(WarpSize, warpSize, gpu->warp_size) \
    X(MaxRegistersPerBlock, regsPerBlock, gpu->unit_registers) \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, gpu->unit_registers) \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, gpu->unit_work_items) \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, gpu->unit_groups) \
    X(MultiProcessorCount, multiProcessorCount, gpu->compute_units) \
    X(ClockRate, clockRate, 1000 * gpu->clock_mhz) \
    X(MemoryClockRate, memoryClockRate, 1000 * dram_clock_mhz(gpu)) \
    X(GlobalMemoryBusWidth, memoryBusWidth, gpu->dram_bus_bits) \
    X(L2CacheSize, l2CacheSize, l2_bytes(gpu)) \
    X(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, l2_bytes(gpu) * 5 / 8) \
    X(ComputeCapabilityMajor, major, capability / 10) \
    X(ComputeCapabilityMinor, minor, capability % 10) \
    X(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, double_ratio(gpu)) \
    X(MaxPitch, memPitch, INT_MAX) \
    X(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize, 134217728) \
    X(AsyncEngineCount, asyncEngineCount, 3) \
    X(GpuOverlap, deviceOverlap, 1) \
    X(ConcurrentKernels, concurrentKernels, 1) \
    X(EccEnabled, ECCEnabled, 1) \
    X(CanMapHostMemory, canMapHostMemory, 1) \
    X(UnifiedAddressing, unifiedAddressing, 1) \
    X(ManagedMemory, managedMemory, 1) \
    X(ConcurrentManagedAccess, concurrentManagedAccess, 1) \
    X(HostRegisterSupported, hostRegisterSupported, 1) \
    X(HostRegisterReadOnlySupported, hostRegisterReadOnlySupported, 1) \
    X(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1) \
    X(MemoryPoolsSupported, memoryPoolsSupported, 1) \
    X(StreamPrioritiesSupported, streamPrioritiesSupported, 1) \
    X(GlobalL1CacheSupported, globalL1CacheSupported, 1) \
    X(LocalL1CacheSupported, localL1CacheSupported, 1) \
    X(ComputePreemptionSupported, computePreemptionSupported, 1) \
    X(CooperativeLaunch, cooperativeLaunch, 1) \
    X(TextureAlignment, textureAlignment, 512) \
    X(TexturePitchAlignment, texturePitchAlignment, 32) \
    X(SurfaceAlignment, surfaceAlignment, 512) \
    X(MaxTexture1DWidth, maxTexture1D, 131072) \
    X(MaxTexture1DMipmappedWidth, maxTexture1DMipmap, 32768) \
    X(MaxTexture1DLinearWidth, maxTexture1DLinear, 268435456) \
    X(MaxTextureCubemapWidth, maxTextureCubemap, 32768) \
    X(MaxSurface1DWidth, maxSurface1D, 32768) \
    X(MaxSurfaceCubemapWidth, maxSurfaceCubemap, 32768) \
    X(MaxTexture2DWidth, maxTexture2D[0], 131072) \
    X(MaxTexture2DHeight, maxTexture2D[1], 65536) \
    X(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0], 32768) \
    X(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1], 32768) \
    X(MaxTexture2DLinearWidth, maxTexture2DLinear[0], 131072) \
    X(MaxTexture2DLinearHeight, maxTexture2DLinear[1], 65000) \
    X(MaxTexture2DLinearPitch, maxTexture2DLinear[2], 2097120) \
    X(MaxTexture2DGatherWidth, maxTexture2DGather[0], 32768) \
    X(MaxTexture2DGatherHeight, maxTexture2DGather[1], 32768) \
    X(MaxTexture3DWidth, maxTexture3D[0], 16384) \
    X(MaxTexture3DHeight, maxTexture3D[1], 16384) \
    X(MaxTexture3DDepth, maxTexture3D[2], 16384) \
    X(MaxTexture3DWidthAlt, maxTexture3DAlt[0], 8192) \
    X(MaxTexture3DHeightAlt, maxTexture3DAlt[1], 8192) \
    X(MaxTexture3DDepthAlt, maxTexture3DAlt[2], 32768) \
    X(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], 32768) \
    X(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], 2048) \
    X(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], 32768) \
    X(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], 32768) \
    X(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], 2048) \
    X(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0], 32768) \
    X(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1], 2046) \
    X(MaxSurface2DWidth, maxSurface2D[0], 131072) \
    X(MaxSurface2DHeight, maxSurface2D[1], 65536) \
    X(MaxSurface3DWidth, maxSurface3D[0], 16384) \
    X(MaxSurface3DHeight, maxSurface3D[1], 16384) \
    X(MaxSurface3DDepth, maxSurface3D[2], 16384) \
    X(MaxSurface1DLayeredWidth, maxSurface1DLayered[0], 32768) \
    X(MaxSurface1DLayeredLayers, maxSurface1DLayered[1], 2048) \
    X(MaxSurface2DLayeredWidth, maxSurface2DLayered[0], 32768) \
    X(MaxSurface2DLayeredHeight, maxSurface2DLayered[1], 32768) \
    X(MaxSurface2DLayeredLayers, maxSurface2DLayered[2], 2048) \
    X(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0], 32768) \
    X(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1], 2046)
// clang-format on

// Two transfers in each cycle.
static double dram_clock_mhz(const Gpu *gpu) {
    return gpu->dram_clock_mhz ? gpu->dram_clock_mhz
                               : round(gpu->dram_read_gb_per_s * 8000 / gpu->dram_bus_bits / 2);
}

static double l2_bytes(const Gpu *gpu) {
    return gpu->stated_l2_bytes ? gpu->stated_l2_bytes : gpu->l2_bytes;
}

static double double_ratio(const Gpu *gpu) {
    return fmax(
        1, round(gpu->costs[ISA_CLASS_FLOAT].lanes_per_cycle / gpu->costs[ISA_CLASS_DOUBLE].lanes_per_cycle));
}

void cuda_get_properties(struct cudaDeviceProp *properties) {
    const Gpu *gpu = cuda_context.gpu;
    uint32_t capability = gpu->compute_capability;
    *properties =
        (struct cudaDeviceProp){.uuid = {"simt"}, .totalGlobalMem = cuda_context.monitor.memory_bytes};
    snprintf(properties->name, sizeof properties->name, "simt %s", gpu->name);
#define X(attribute, field, value) \
    properties->field = (__typeof__(properties->field))fmin(floor(value), INT_MAX);
    ATTRIBUTES(X) // NOLINT(bugprone-integer-division)
#undef X
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    return CUDA_QUERY(CUDA_GIVEN(properties) && cuda_check_device(device) &&
                      (cuda_get_properties(properties), true));
}

// The name that programs built with the vendor's headers, and bindings, look for.
__attribute__((
    visibility("default"),
    alias("cudaGetDeviceProperties"))) __typeof__(cudaGetDeviceProperties) cudaGetDeviceProperties_v2;

static int attribute_of(int wanted) {
    struct cudaDeviceProp properties;
    cuda_get_properties(&properties);
    switch (wanted) {
#define X(attribute, field, value) \
    case cudaDevAttr##attribute: return (int)properties.field;
        ATTRIBUTES(X)
#undef X
    case RETIRED_ATTRIBUTE: return 1;
    case cudaDevAttrHostNumaId: return -1;
    default: return 0;
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    return CUDA_QUERY(cuda_check_device(device) &&
                      CUDA_REQUIRE(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue,
                                   "there is no attribute number %d", (int)attribute) &&
                      CUDA_RETURN(value, attribute_of((int)attribute)));
}
