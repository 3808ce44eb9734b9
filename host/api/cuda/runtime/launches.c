// The ways to launch a kernel. The compiler turns k<<<...>>>(x) into a push of the configuration, and a call
// of a stub that pops it and calls cudaLaunchKernel.
#include <stdlib.h>

#include "host/api/cuda/core/core.h"

typedef struct CudaConfiguration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    const HostSite *site;
    struct CudaConfiguration *outer; // an argument may itself launch a kernel
} CudaConfiguration;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
#pragma GCC visibility push(default)

// Unless it returns 0, the stub is not called.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    CudaThread *thread = cuda_thread();
    CudaConfiguration *configuration = malloc(sizeof *configuration);
    if (!configuration)
        return CUDA_CALL(cuda_fail_for_memory());
    *configuration =
        (CudaConfiguration){grid, block, shared_bytes, stream, cuda_find_site(), thread->configurations};
    thread->configurations = configuration;
    return 0;
}

// A stub that is called as a plain function has no configuration, and its launch fails for its empty grid.
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream) {
    CudaThread *thread = cuda_thread();
    CudaConfiguration *pushed = thread->configurations, found = pushed ? *pushed : (CudaConfiguration){0};
    free(pushed);
    *grid = found.grid;
    *block = found.block;
    *shared_bytes = found.shared_bytes;
    *stream = found.stream;
    thread->launch_site = found.site;
    thread->configurations = found.outer;
    return pushed ? cudaSuccess : cudaErrorMissingConfiguration;
}

cudaError_t cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                  size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes,
                            stream ? stream : cudaStreamPerThread); // NOLINT(performance-no-int-to-ptr)
}

#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

static bool launch(const void *kernel, CudaLaunch described, cudaStream_t stream) {
    CudaThread *thread = cuda_thread();
    if (thread->launch_site) {
        cuda_call()->site = thread->launch_site;
        cuda_call()->is_launch = true;
        thread->launch_site = NULL;
    }
    described.function = cuda_function(kernel);
    return described.function && cuda_submit(stream, &(CudaOperation){CUDA_LAUNCH, .launch = described});
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    return CUDA_CALL(launch(kernel, (CudaLaunch){NULL, grid, block, shared_bytes, arguments, false}, stream));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    return CUDA_CALL(launch(kernel, (CudaLaunch){NULL, grid, block, shared_bytes, arguments, true}, stream));
}

// The attributes that are not named here are hints, or allow an overlap that need not happen.
static bool launch_with_attributes(const cudaLaunchConfig_t *given, const void *kernel, void **arguments) {
    CudaLaunch described = {NULL, given->gridDim, given->blockDim, given->dynamicSmemBytes, arguments, false};
    cudaEvent_t events[2] = {0};
    for (const cudaLaunchAttribute *attribute = given->attrs;
         attribute && attribute < given->attrs + given->numAttrs; attribute++) {
        const cudaLaunchAttributeValue *value = &attribute->val;
        if (attribute->id == cudaLaunchAttributeCooperative)
            described.is_cooperative = value->cooperative;
        else if (attribute->id == cudaLaunchAttributeProgrammaticEvent ||
                 attribute->id == cudaLaunchAttributeLaunchCompletionEvent)
            events[attribute->id == cudaLaunchAttributeProgrammaticEvent] = value->programmaticEvent.event;
        else if (attribute->id == cudaLaunchAttributeClusterDimension &&
                 (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1)
            return CUDA_LACKING("clusters of blocks");
    }
    return launch(kernel, described, given->stream) &&
           (!events[0] || !cudaEventRecord(events[0], given->stream)) &&
           (!events[1] || !cudaEventRecord(events[1], given->stream));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *kernel, void **arguments) {
    return CUDA_CALL(CUDA_GIVEN(launch) && launch_with_attributes(launch, kernel, arguments));
}
