// HIP's API, and in a file that has kernels, what they may use besides CUDA's functions.
#pragma once

#include <hip/hip_runtime_api.h>

#ifdef __SIMT_DEVICE
#include <simt/hip.cuh>
#endif
