// Entering and leaving a call of the runtime, the driver API or HIP. An entry point is one line:
//
//     cudaError_t cudaFreeHost(void *pointer) {
//         return CUDA_CALL(free_pinned(pointer));
//     }
//
// The work runs with the context started and locked, and may unwind. It fails through CUDA_FAIL, which is
// false, so that steps chain with &&. Calls nest: an inner call's failure is the outer one's too, and the
// outermost gives the name and the user's line, and alone tells the user and sets the last error.
#pragma once

#include <cuda_runtime_api.h>

#include "base/unwind_point.h"
#include "host/device/host_site.h"

// How an API spells a status, and whether cudaGetLastError hears of its calls.
typedef struct {
    const char *(*status_name)(cudaError_t status);
    bool keeps_last_error;
} CudaApi;

extern const CudaApi cuda_runtime_api;

typedef enum {
    CUDA_USES_DEVICE, // once the host has learnt of a kernel's fault, the call returns that fault
    CUDA_ONLY_ASKS,   // it works after a fault too, as cudaGetDeviceCount does
} CudaCallKind;

typedef struct CudaCall {
    const CudaApi *api;
    const char *name;
    CudaCallKind kind;
    cudaError_t status;
    const char *cause_format; // NULL where there is nothing to print
    char cause[1024];
    const HostSite *site; // found when first needed
    bool is_launch;       // by <<<>>>, so that only the last error tells of a failure
    struct CudaCall *outer;
    UnwindPoint point;
} CudaCall;

// Nothing but the call's own record is read after a longjmp.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// An expression of type cudaError_t.
#define CUDA_CALL_AS(api, name, kind, ...)             \
    __extension__({                                    \
        CudaCall this_call;                            \
        if (cuda_enter(&this_call, api, name, kind)) { \
            if (setjmp(this_call.point.exit))          \
                cuda_fail_for_memory();                \
            else                                       \
                (void)(__VA_ARGS__);                   \
        }                                              \
        cuda_leave(&this_call);                        \
    })
#define CUDA_CALL(...) CUDA_CALL_AS(&cuda_runtime_api, __func__, CUDA_USES_DEVICE, __VA_ARGS__)
#define CUDA_QUERY(...) CUDA_CALL_AS(&cuda_runtime_api, __func__, CUDA_ONLY_ASKS, __VA_ARGS__)

bool cuda_enter(CudaCall *call, const CudaApi *api, const char *name, CudaCallKind kind);
cudaError_t cuda_leave(CudaCall *call);
void cuda_fail_for_memory(void);

// The outermost call of this thread; NULL outside any.
CudaCall *cuda_call(void);
// The line of the user's own code from which that call was made. It lasts as long as the process.
const HostSite *cuda_call_site(void);

// The user reads "simt: cudaMalloc: cudaErrorMemoryAllocation: " and the cause. That is no finding.
__attribute__((format(printf, 2, 3))) void cuda_refuse(cudaError_t status, const char *format, ...);
// For a status that is no news, such as cudaErrorNotReady, or that a finding has told of. It is false.
bool cuda_fail_quietly(cudaError_t status);
#define CUDA_FAIL(...) (cuda_refuse(__VA_ARGS__), false)
#define CUDA_REQUIRE(condition, ...) ((condition) || CUDA_FAIL(__VA_ARGS__))
// For a pointer argument that may not be NULL.
#define CUDA_GIVEN(pointer) \
    CUDA_REQUIRE(pointer, cudaErrorInvalidValue, "the argument '%s' is NULL", #pointer)
// Stores a result through such an argument.
#define CUDA_RETURN(pointer, value) (CUDA_GIVEN(pointer) && (*(pointer) = (value), true))
#define CUDA_LACKING(what) CUDA_FAIL(cudaErrorNotSupported, "simt does not have %s", what)
// Fails with `status`, unless the error is for want of memory. It is false.
bool cuda_fail_for(cudaError_t status, const Error *error);
// There is one device, number 0.
bool cuda_check_device(int device);
bool cuda_check_flags(unsigned flags, unsigned known);

// Gives up the context's lock around something that may take for ever, such as a wait.
void cuda_unlock(void);
void cuda_lock(void);
