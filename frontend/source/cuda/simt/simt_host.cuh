// The runtime API, and what the stand-ins for host libraries are made of.
#pragma once

#include <cuda_runtime.h>

// A template needs a body, since it may be used with a lambda or a local type.
#define __SIMT_NEVER_RUN \
    { __builtin_trap(); }
#define __SIMT_HOST_CALL(Result, name) \
    template <class... Arguments> Result name(Arguments &&...) __SIMT_NEVER_RUN

// What clang makes of <<<...>>>.
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                          cudaStream_t stream = 0);
