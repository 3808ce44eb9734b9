// The driver API, over the runtime's calls and the one context of context.h. An entry point is one line:
//
//     CUresult cuEventQuery(CUevent event) {
//         return DRIVER_CALL(cudaEventQuery(event));
//     }
//
// A CUcontext is only a name under which a program holds memory and modules; all share the one device.
#pragma once

#define __SIMT_DEFINES_THE_DRIVER // NOLINT(bugprone-reserved-identifier)
#include <cuda.h>

#include "host/api/cuda/context.h"

extern const CudaApi driver_api;

// The name that programs write: that of the function, less a version. It is kept in `cache`.
const char *driver_call_name(const char *_Atomic *cache, const char *function);
CUresult driver_result(cudaError_t status);

#define DRIVER_CALL_AS(kind, ...)                                                                            \
    __extension__({                                                                                          \
        static const char *_Atomic call_name;                                                                \
        driver_result(CUDA_CALL_AS(&driver_api, driver_call_name(&call_name, __func__), kind, __VA_ARGS__)); \
    })
// For a call that needs a current context, and for one that needs only cuInit.
#define DRIVER_CALL(...) DRIVER_CALL_AS(CUDA_USES_DEVICE, driver_context() && (__VA_ARGS__))
#define DRIVER_QUERY(...) DRIVER_CALL_AS(CUDA_ONLY_ASKS, driver_check_started() && (__VA_ARGS__))

// The two APIs have many enums and structs of the same values and layout. This passes one for the other.
#define AS(Type, pointer) ((void)sizeof(char[sizeof(Type) == sizeof *(pointer) ? 1 : -1]), (Type *)(pointer))

// context.c

bool driver_check_started(void);
// The thread's current one. It fails the call if there is none, or that was destroyed.
CUcontext driver_context(void);

// Waits for the device, whether or not a kernel has faulted. It gives up the lock meanwhile.
void driver_settle(void);

// modules.c

// Those that were loaded in the context.
void driver_unload_modules(CUcontext context);

// copies.c

bool driver_describe_copy(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters);
// The other way.
CUDA_MEMCPY3D driver_spell_copy(const struct cudaMemcpy3DParms *parameters);

// arrays.c

// 0 fails the call.
size_t driver_array_element_bytes(CUarray array);
