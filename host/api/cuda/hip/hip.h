// HIP's entry points. Each makes a call of the runtime or the driver within one that has HIP's name.
#pragma once

#include <hip/hip_runtime_api.h>

#include "host/api/cuda/driver/driver.h"

extern const CudaApi hip_api;

hipError_t hip_error(cudaError_t status);

// The inner call knows whether it works after a kernel's fault.
#define HIP_CALL(...) hip_error(CUDA_CALL_AS(&hip_api, __func__, CUDA_ONLY_ASKS, __VA_ARGS__))
