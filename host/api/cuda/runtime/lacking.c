// The calls of simt/lacking_api.h.
#include "host/api/cuda/call.h"

#define DEFINE(name)                                  \
    cudaError_t name(void) {                          \
        return CUDA_QUERY(CUDA_LACKING("this call")); \
    }

__SIMT_LACKING_CALLS(DEFINE)
