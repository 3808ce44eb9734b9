// The calls of simt/hip/calls.h, and HIP's errors.
#include "host/api/cuda/hip/hip.h"

// NULL for a number that is no error of HIP's.
static const char *name_of(hipError_t error) {
#define NAME(name, number) \
    case number: return "hipError" #name;
    switch (error) {
        __SIMT_HIP_ERRORS(NAME)
    case hipSuccess: return "hipSuccess";
    default: return NULL;
    }
}

// CUDA tells more kinds of bad argument, and of fault in a kernel, apart than HIP does.
hipError_t hip_error(cudaError_t status) {
    if (name_of((hipError_t)status))
        return (hipError_t)status;
    return status < cudaErrorNoDevice                     ? hipErrorInvalidValue
           : status / 100 == cudaErrorLaunchFailure / 100 ? hipErrorLaunchFailure
                                                          : hipErrorUnknown;
}

static const char *status_name(cudaError_t status) {
    return name_of(hip_error(status));
}

const CudaApi hip_api = {status_name, .keeps_last_error = true};

const char *hipGetErrorName(hipError_t error) {
    return name_of(error) ? name_of(error) : "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error) {
    return cudaGetErrorString((cudaError_t)error);
}

hipError_t hipGetLastError(void) {
    return hip_error(cudaGetLastError());
}

hipError_t hipExtGetLastError(void) {
    return hip_error(cudaGetLastError());
}

hipError_t hipPeekAtLastError(void) {
    return hip_error(cudaPeekAtLastError());
}

// The tables give only types. EACH(F, types...) is F(type, name) for each, with names from a1 up, last first.
// clang-format off
#define EACH1(F, T) F(T, a1)
#define EACH2(F, T, ...) F(T, a2), EACH1(F, __VA_ARGS__)
#define EACH3(F, T, ...) F(T, a3), EACH2(F, __VA_ARGS__)
#define EACH4(F, T, ...) F(T, a4), EACH3(F, __VA_ARGS__)
#define EACH5(F, T, ...) F(T, a5), EACH4(F, __VA_ARGS__)
#define EACH6(F, T, ...) F(T, a6), EACH5(F, __VA_ARGS__)
#define EACH7(F, T, ...) F(T, a7), EACH6(F, __VA_ARGS__)
#define EACH8(F, T, ...) F(T, a8), EACH7(F, __VA_ARGS__)
#define EACH9(F, T, ...) F(T, a9), EACH8(F, __VA_ARGS__)
#define EACH10(F, T, ...) F(T, a10), EACH9(F, __VA_ARGS__)
#define EACH11(F, T, ...) F(T, a11), EACH10(F, __VA_ARGS__)
#define CHOOSE(a, b, c, d, e, f, g, h, i, j, k, chosen, ...) chosen
#define EACH(F, ...) \
    CHOOSE(__VA_ARGS__, EACH11, EACH10, EACH9, EACH8, EACH7, EACH6, EACH5, EACH4, EACH3, EACH2, EACH1, )(F, __VA_ARGS__)
#define PARAMETER(Type, name) Type name
#define ARGUMENT(Type, name) name

#define RENAMED_CALL(name, call, ...) \
    hipError_t hip##name(EACH(PARAMETER, __VA_ARGS__)) { return HIP_CALL(call(EACH(ARGUMENT, __VA_ARGS__))); }
#define RUNTIME_CALL(name, ...) RENAMED_CALL(name, cuda##name, __VA_ARGS__)
#define NODE_CALL(add, set, ...) \
    RUNTIME_CALL(GraphAdd##add, __SIMT_NEW_HIP_NODE, __VA_ARGS__) \
    RUNTIME_CALL(Graph##set, hipGraphNode_t, __VA_ARGS__) \
    RUNTIME_CALL(GraphExec##set, hipGraphExec_t, hipGraphNode_t, __VA_ARGS__)
#define LACKING_CALL(name) hipError_t hip##name(void) { return HIP_CALL(CUDA_LACKING("this call")); }

__SIMT_HIP_RUNTIME_CALLS(RUNTIME_CALL)
__SIMT_HIP_TEXTURE_CALLS(RUNTIME_CALL)
__SIMT_HIP_RENAMED_CALLS(RENAMED_CALL)
__SIMT_HIP_NODE_CALLS(NODE_CALL)
__SIMT_LACKING_HIP_CALLS(LACKING_CALL)
