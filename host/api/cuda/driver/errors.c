// The driver's results, their names and texts, and the names of its calls.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "host/api/cuda/driver/driver.h"

// NULL for a number that is no result.
static const char *name_of(CUresult result) {
#define NAME(name, number) \
    case number: return "CUDA_ERROR_" #name;
    switch (result) {
        __SIMT_DRIVER_ERRORS(NAME)
    case CUDA_SUCCESS: return "CUDA_SUCCESS";
    default: return NULL;
    }
}

static const char *text_of(CUresult result) {
    switch (result) {
    case CUDA_ERROR_CONTEXT_ALREADY_CURRENT: return "context already current";
    case CUDA_ERROR_KEY_ROTATION: return "an error happened during the key rotation sequence";
    default: return name_of(result) ? cudaGetErrorString((cudaError_t)result) : NULL;
    }
}

// The runtime tells more kinds of bad argument apart than the driver does.
CUresult driver_result(cudaError_t status) {
    switch (status) {
    case cudaErrorInvalidSymbol: return CUDA_ERROR_NOT_FOUND;
    case cudaErrorInvalidDeviceFunction: return CUDA_ERROR_INVALID_HANDLE;
    default: return name_of((CUresult)status) ? (CUresult)status : CUDA_ERROR_INVALID_VALUE;
    }
}

static const char *status_name(cudaError_t status) {
    return name_of(driver_result(status));
}

const CudaApi driver_api = {.status_name = status_name};

CUresult cuGetErrorName(CUresult result, const char **name) {
    return name && (*name = name_of(result)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult result, const char **text) {
    return text && (*text = text_of(result)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

const char *driver_call_name(const char *_Atomic *cache, const char *function) {
    const char *name = *cache;
    if (name)
        return name;
    char *plain = strndup(function, strcspn(function, "_"));
    if (!plain)
        return function;
    if (!atomic_compare_exchange_strong(cache, &name, plain))
        free(plain);
    return *cache;
}

#define DEFINE(name)                                                      \
    CUresult name(void) {                                                 \
        return DRIVER_CALL_AS(CUDA_ONLY_ASKS, CUDA_LACKING("this call")); \
    }
__SIMT_LACKING_DRIVER_CALLS(DEFINE)
