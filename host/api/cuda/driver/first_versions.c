// The symbols without a version, for the calls that got a new one though their parameters stayed. Programs
// that load the driver themselves look these up.
#include "host/api/cuda/driver/driver.h"

// In `call`, cuda.h turns the name into its latest version.
#define FIRST_VERSION(name, parameters, call)                                               \
    __attribute__((visibility("default"))) CUresult first_##name parameters __asm__(#name); \
    CUresult first_##name parameters {                                                      \
        return call;                                                                        \
    }

// clang-format off
FIRST_VERSION(cuCtxDestroy, (CUcontext object), cuCtxDestroy(object))
FIRST_VERSION(cuCtxPushCurrent, (CUcontext object), cuCtxPushCurrent(object))
FIRST_VERSION(cuCtxPopCurrent, (CUcontext *object), cuCtxPopCurrent(object))
FIRST_VERSION(cuStreamDestroy, (CUstream object), cuStreamDestroy(object))
FIRST_VERSION(cuEventDestroy, (CUevent object), cuEventDestroy(object))
FIRST_VERSION(cuDevicePrimaryCtxRelease, (CUdevice object), cuDevicePrimaryCtxRelease(object))
FIRST_VERSION(cuDevicePrimaryCtxReset, (CUdevice object), cuDevicePrimaryCtxReset(object))
FIRST_VERSION(cuDevicePrimaryCtxSetFlags, (CUdevice device, unsigned flags),
              cuDevicePrimaryCtxSetFlags(device, flags))
FIRST_VERSION(cuCtxCreate, (CUcontext *context, unsigned flags, CUdevice device),
              cuCtxCreate_v2(context, flags, device))
FIRST_VERSION(cuMemHostRegister, (void *pointer, size_t size_bytes, unsigned flags),
              cuMemHostRegister(pointer, size_bytes, flags))
FIRST_VERSION(cuIpcOpenMemHandle, (void), cuIpcOpenMemHandle())
FIRST_VERSION(cuGraphicsResourceSetMapFlags, (void), cuGraphicsResourceSetMapFlags())
// Such programs insist on this one too, though its pointers have 32 bits.
FIRST_VERSION(cuMemcpyDtoDAsync, (void),
              DRIVER_CALL_AS(CUDA_ONLY_ASKS, CUDA_LACKING("cuMemcpyDtoDAsync of CUDA 3.1; use its _v2")))
