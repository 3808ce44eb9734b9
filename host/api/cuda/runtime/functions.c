// A kernel's attributes, and how many of its blocks a multiprocessor holds.
#include "host/api/cuda/core/core.h"

typedef struct {
    CudaFunction *function;
    const IsaProgram *program;
} Compiled;

static bool compile(const void *kernel, uint32_t block_size, Compiled *compiled) {
    compiled->function = cuda_function(kernel);
    if (!compiled->function)
        return false;
    Launch launch = cuda_launch_of(compiled->function, MIN(block_size, gpu_max_group_size(cuda_context.gpu)));
    compiled->program = cuda_program(&launch);
    return compiled->program != NULL;
}

// Zeros where not even one block fits.
static GpuOccupancy occupancy_of(const Compiled *compiled, uint32_t block_size, size_t shared_bytes) {
    const IsaProgram *program = compiled->program;
    GpuOccupancy occupancy;
    bool fits = shared_bytes <= cuda_max_dynamic_shared_bytes(compiled->function, program) &&
                gpu_occupancy(cuda_context.gpu, program, block_size, program->local_bytes + shared_bytes,
                              &occupancy, &(Error){0});
    return fits ? occupancy : (GpuOccupancy){0};
}

static void get_attributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    const Gpu *gpu = cuda_context.gpu;
    Compiled compiled;
    if (!CUDA_GIVEN(attributes) || !compile(kernel, 1, &compiled))
        return;
    const IsaProgram *program = compiled.program;
    uint32_t block_size = launch_max_group_size(&program->signature, gpu);
    while (block_size > gpu->warp_size && !occupancy_of(&compiled, block_size, 0).groups)
        block_size = (block_size - 1) / gpu->warp_size * gpu->warp_size;
    int architecture = (int)compiled.function->kernel.module->architecture;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = program->local_bytes,
        .constSizeBytes = program->signature.constant_bytes,
        .localSizeBytes = program->private_bytes + sizeof(uint32_t) * isa_file_size(program, ISA_FILE_SPILL),
        .maxThreadsPerBlock = (int)block_size,
        .numRegs = (int)occupancy_of(&compiled, 1, 0).registers,
        .ptxVersion = architecture,
        .binaryVersion = architecture,
        .maxDynamicSharedSizeBytes = (int)cuda_max_dynamic_shared_bytes(compiled.function, program),
        .preferredShmemCarveout = compiled.function->shared_carveout};
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    return CUDA_CALL(get_attributes(attributes, kernel));
}

static bool set_shared_limit(const void *kernel, int size_bytes) {
    Compiled compiled;
    if (!compile(kernel, 1, &compiled))
        return false;
    int most = (int)gpu_max_local_bytes(cuda_context.gpu, true) - (int)compiled.program->local_bytes;
    if (size_bytes < 0 || size_bytes > most)
        return CUDA_FAIL(cudaErrorInvalidValue,
                         "%s can have at most %d bytes of dynamic shared memory on %s, not %d",
                         compiled.program->signature.name, most, cuda_context.gpu->name, size_bytes);
    compiled.function->max_dynamic_shared_bytes = size_bytes;
    return true;
}

static bool set_attribute(CudaFunction *function, enum cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        return set_shared_limit(function, value);
    if (attribute > cudaFuncAttributePreferredSharedMemoryCarveout && attribute < cudaFuncAttributeMax)
        return CUDA_LACKING("clusters of blocks");
    if (!CUDA_REQUIRE(attribute == cudaFuncAttributePreferredSharedMemoryCarveout, cudaErrorInvalidValue,
                      "there is no attribute number %d", (int)attribute) ||
        !CUDA_REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                      cudaErrorInvalidValue, "the carveout is a percentage, or -1; not %d", value))
        return false;
    function->shared_carveout = value;
    return true;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    return CUDA_CALL(cuda_function(kernel) && set_attribute(cuda_function(kernel), attribute, value));
}

// These two are hints.
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache choice) {
    return CUDA_CALL(cuda_function(kernel) && cuda_check_flags(choice, cudaFuncCachePreferEqual));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig choice) {
    return CUDA_CALL(cuda_function(kernel) && cudaDeviceSetSharedMemConfig(choice));
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
    return CUDA_CALL(cuda_function(kernel) &&
                     CUDA_RETURN(name, cuda_function_signature(cuda_function(kernel))->symbol));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
    return CUDA_CALL(CUDA_RETURN(function, cuda_function(kernel)));
}

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
    return CUDA_CALL(CUDA_RETURN(handle, (cudaKernel_t)cuda_function(kernel)));
}

static bool compile_for_blocks(const void *kernel, int block_size, Compiled *compiled) {
    return CUDA_REQUIRE(block_size > 0, cudaErrorInvalidValue, "a block cannot have %d threads",
                        block_size) &&
           compile(kernel, (uint32_t)block_size, compiled);
}

static bool count_blocks(int *count, const void *kernel, int block_size, size_t shared_bytes) {
    Compiled compiled;
    return compile_for_blocks(kernel, block_size, &compiled) &&
           CUDA_RETURN(count, (int)occupancy_of(&compiled, (uint32_t)block_size, shared_bytes).groups);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *count, const void *kernel, int block_size,
                                                          size_t shared_bytes) {
    return CUDA_CALL(count_blocks(count, kernel, block_size, shared_bytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *count, const void *kernel,
                                                                   int block_size, size_t shared_bytes,
                                                                   unsigned flags) {
    return CUDA_CALL(cuda_check_flags(flags, cudaOccupancyDisableCachingOverride) &&
                     count_blocks(count, kernel, block_size, shared_bytes));
}

// As on an H100, this overlooks the bytes that are reserved for each block.
static bool find_room(size_t *shared_bytes, const void *kernel, int block_count, int block_size) {
    const Gpu *gpu = cuda_context.gpu;
    Compiled compiled;
    if (!compile_for_blocks(kernel, block_size, &compiled) ||
        !CUDA_REQUIRE(block_count > 0 &&
                          (uint32_t)block_count <= occupancy_of(&compiled, (uint32_t)block_size, 0).groups,
                      cudaErrorInvalidValue, "a multiprocessor cannot hold %d such blocks", block_count))
        return false;
    size_t share_bytes = (size_t)(gpu->unit_local_bytes / (uint32_t)block_count / gpu->local_step_bytes) *
                         gpu->local_step_bytes;
    return CUDA_RETURN(shared_bytes, MIN(share_bytes - compiled.program->local_bytes,
                                         cuda_max_dynamic_shared_bytes(compiled.function, compiled.program)));
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *kernel,
                                                      int block_count, int block_size) {
    return CUDA_CALL(find_room(shared_bytes, kernel, block_count, block_size));
}
