// What a program asks of a kernel, and its launches. A CUkernel is the same object as its CUfunction.
#include "host/api/cuda/driver/arguments.h"
#include "host/api/cuda/driver/driver.h"

static bool check(CUfunction function) {
    return cuda_handle_check("function", function);
}

static bool get_attribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    struct cudaFuncAttributes all;
    if (!check(function) || cudaFuncGetAttributes(&all, function))
        return false;
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {all.maxThreadsPerBlock,
                                               (int)all.sharedSizeBytes,
                                               (int)all.constSizeBytes,
                                               (int)all.localSizeBytes,
                                               all.numRegs,
                                               all.ptxVersion,
                                               all.binaryVersion,
                                               all.cacheModeCA,
                                               all.maxDynamicSharedSizeBytes,
                                               all.preferredShmemCarveout,
                                               all.clusterDimMustBeSet,
                                               all.requiredClusterWidth,
                                               all.requiredClusterHeight,
                                               all.requiredClusterDepth,
                                               all.nonPortableClusterSizeAllowed,
                                               all.clusterSchedulingPolicyPreference};
    return CUDA_REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX, cudaErrorInvalidValue,
                        "%d is no attribute of a function", attribute) &&
           CUDA_RETURN(value, values[attribute]);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    return DRIVER_QUERY(get_attribute(value, attribute, function));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return DRIVER_QUERY(check(function) &&
                        cudaFuncSetAttribute(function, (enum cudaFuncAttribute)attribute, value));
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache choice) {
    return DRIVER_QUERY(check(function) && cudaFuncSetCacheConfig(function, (enum cudaFuncCache)choice));
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig choice) {
    return DRIVER_QUERY(check(function) &&
                        cudaFuncSetSharedMemConfig(function, (enum cudaSharedMemConfig)choice));
}

CUresult cuFuncGetName(const char **symbol, CUfunction function) {
    return DRIVER_QUERY(check(function) && CUDA_RETURN(symbol, cuda_function_signature(function)->symbol));
}

// Programs count the arguments by asking until this fails.
static bool get_argument(CUfunction function, size_t index, size_t *offset_bytes, size_t *size_bytes) {
    if (index >= cuda_argument_count(function))
        return cuda_fail_quietly(cudaErrorInvalidValue);
    MemorySpan span = arguments_span(function, (uint32_t)index);
    if (size_bytes)
        *size_bytes = span.end - span.begin;
    return CUDA_RETURN(offset_bytes, span.begin);
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset_bytes, size_t *size_bytes) {
    return DRIVER_QUERY(check(function) && get_argument(function, index, offset_bytes, size_bytes));
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function) {
    return DRIVER_QUERY(check(function) && CUDA_RETURN(state, CU_FUNCTION_LOADING_STATE_LOADED));
}

CUresult cuFuncLoad(CUfunction function) {
    return DRIVER_QUERY(check(function));
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
    return DRIVER_CALL(check((CUfunction)kernel) && CUDA_RETURN(function, (CUfunction)kernel));
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) && get_attribute(value, attribute, (CUfunction)kernel));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) &&
                        cuFuncSetAttribute((CUfunction)kernel, attribute, value));
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache choice, CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) && cuFuncSetCacheConfig((CUfunction)kernel, choice));
}

CUresult cuKernelGetName(const char **symbol, CUkernel kernel) {
    return DRIVER_QUERY(cuFuncGetName(symbol, (CUfunction)kernel));
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset_bytes, size_t *size_bytes) {
    return DRIVER_QUERY(cuFuncGetParamInfo((CUfunction)kernel, index, offset_bytes, size_bytes));
}

// Occupancy

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int block_size, size_t shared_bytes,
                                                              unsigned flags) {
    return DRIVER_CALL(check(function) && cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                                              blocks, function, block_size, shared_bytes, flags));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int block_size,
                                                     size_t shared_bytes) {
    return DRIVER_CALL(
        cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes, 0));
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, CUfunction function, int blocks,
                                                 int block_size) {
    return DRIVER_CALL(check(function) &&
                       cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, function, blocks, block_size));
}

// The largest block of those with which most threads are resident, and the grid that then fills the GPU.
static bool choose_block(int *grid_size, int *block_size, CUfunction function,
                         CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int limit, unsigned flags) {
    struct cudaDeviceProp gpu;
    int size = 0, best_size = 0, best_count = 0, count = 0;
    if (!get_attribute(&size, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function))
        return false;
    cuda_get_properties(&gpu);
    for (size = limit > 0 && limit < size ? limit : size; size > 0;
         size = (size - 1) / gpu.warpSize * gpu.warpSize) {
        if (cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                &count, function, size, shared_bytes_of ? shared_bytes_of(size) : shared_bytes, flags))
            return false;
        if (count * size > best_count * best_size)
            best_size = size, best_count = count;
    }
    return CUDA_RETURN(grid_size, best_count * gpu.multiProcessorCount) && CUDA_RETURN(block_size, best_size);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                                   int limit, unsigned flags) {
    return DRIVER_CALL(
        choose_block(grid_size, block_size, function, shared_bytes_of, shared_bytes, limit, flags));
}

CUresult cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                          int limit) {
    return DRIVER_CALL(
        choose_block(grid_size, block_size, function, shared_bytes_of, shared_bytes, limit, 0));
}

// Launches

static void release_arena(void *arena) {
    arena_release(arena);
}

static bool launch(const CUlaunchConfig *given, CUfunction function, void **arguments, void **extra) {
    if (!CUDA_GIVEN(given) || !check(function))
        return false;
    cudaLaunchConfig_t config = {{given->gridDimX, given->gridDimY, given->gridDimZ},
                                 {given->blockDimX, given->blockDimY, given->blockDimZ},
                                 given->sharedMemBytes,
                                 given->hStream,
                                 AS(cudaLaunchAttribute, given->attrs),
                                 given->numAttrs};
    CudaLaunch chosen = {.function = function};
    Arena arena = {0};
    Cleanup owned;
    cleanup_push(&owned, release_arena, &arena);
    bool is_launched = arguments_choose(&arena, &chosen, arguments, extra) &&
                       !cudaLaunchKernelExC(&config, function, chosen.arguments);
    cleanup_run(&owned);
    return is_launched;
}

#define SHAPE_PARAMETERS                                                                                     \
    unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z, \
        unsigned shared_bytes, CUstream stream
#define SHAPE grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream

CUresult cuLaunchKernel(CUfunction function, SHAPE_PARAMETERS, void **arguments, void **extra) {
    return DRIVER_CALL(launch(&(CUlaunchConfig){SHAPE, NULL, 0}, function, arguments, extra));
}

CUresult cuLaunchCooperativeKernel(CUfunction function, SHAPE_PARAMETERS, void **arguments) {
    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    return DRIVER_CALL(launch(&(CUlaunchConfig){SHAPE, &cooperative, 1}, function, arguments, NULL));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra) {
    return DRIVER_CALL(launch(config, function, arguments, extra));
}
