// cuFFT's extensions, all of which simt lacks. They take any arguments, and fail with a line that names them.
#pragma once

#include <cufft.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define __SIMT_FFT_LACKING(X) \
    X(SetGPUs) X(Malloc) X(Memcpy) X(SetWorkArea) X(ExecDescriptorC2C) X(ExecDescriptorR2C) X(ExecDescriptorC2R) \
    X(ExecDescriptorZ2Z) X(ExecDescriptorD2Z) X(ExecDescriptorZ2D) X(ExecDescriptor) X(SetCallback) X(ClearCallback) \
    X(SetCallbackSharedSize) X(MakePlanMany) X(GetSizeMany) X(Exec)
#define __SIMT_FFT_ANY_ARGUMENTS(name) cufftResult cufftXt##name(cufftHandle handle, ...);
__SIMT_FFT_LACKING(__SIMT_FFT_ANY_ARGUMENTS)
// clang-format on

#ifdef __cplusplus
}
#endif
