// What the files of cuBLAS and cuBLASLt share.
#pragma once

#pragma GCC visibility push(default)
#include <cublasLt.h>
#pragma GCC visibility pop

#include "host/api/cuda/libraries/common/job.h"

struct cublasContext {
    LibraryObject object;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
};

// Defines a call, and with _V2 its other name too.
#define BLAS_CALL(name, ...) cublasStatus_t cublas##name(__VA_ARGS__)
#define BLAS_CALL_V2(name, ...)                                                           \
    cublasStatus_t cublas##name##_v2(__VA_ARGS__) __attribute__((alias("cublas" #name))); \
    BLAS_CALL(name, __VA_ARGS__)

#define BLAS_FAIL(status, ...) (library_fail(status, __VA_ARGS__), status)
#define BLAS_INVALID(...) BLAS_FAIL(CUBLAS_STATUS_INVALID_VALUE, __VA_ARGS__)
#define BLAS_UNSUPPORTED(...) BLAS_FAIL(CUBLAS_STATUS_NOT_SUPPORTED, __VA_ARGS__)

// Returns from the function unless the status is a success.
#define BLAS_TRY(status)                    \
    do {                                    \
        cublasStatus_t tried = (status);    \
        if (tried != CUBLAS_STATUS_SUCCESS) \
            return tried;                   \
    } while (0)

cublasStatus_t blas_check_handle(const char *call_name, const void *handle);
// A single number that is read, where the pointer mode says.
Tensor blas_scalar(const char *name, const void *pointer, cudaDataType type, bool is_on_host);
// Whether the call can already tell that a scalar is zero.
bool blas_is_zero(const Tensor *scalar);
cublasStatus_t blas_submit(const Job *job);
