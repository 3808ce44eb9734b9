// Handles, their settings, statuses, and the calls that we lack.
#include "host/api/cuda/libraries/blas/blas.h"

cublasStatus_t blas_check_handle(const char *call_name, const void *handle) {
    return library_has(handle) ? CUBLAS_STATUS_SUCCESS
                               : library_fail(CUBLAS_STATUS_NOT_INITIALIZED, call_name,
                                              "the handle has not been created, or has been destroyed");
}

Tensor blas_scalar(const char *name, const void *pointer, cudaDataType type, bool is_on_host) {
    return (Tensor){name, pointer, type, .is_read = true, .is_on_host = is_on_host};
}

bool blas_is_zero(const Tensor *scalar) {
    double value[2] = {0};
    if (!scalar->is_on_host || !scalar->pointer)
        return false;
    tensor_load(scalar, scalar->pointer, value);
    return value[0] == 0 && value[1] == 0;
}

cublasStatus_t blas_submit(const Job *job) {
    for (int i = 0; i < JOB_MAX_TENSORS; i++) {
        const Tensor *tensor = &job->tensors[i];
        if (tensor->name && !tensor_element_bytes(tensor->type))
            return BLAS_UNSUPPORTED(job->call_name, "simt does not have the type of %s, number %d",
                                    tensor->name, tensor->type);
        if (tensor->name && tensor->is_on_host && !tensor->pointer)
            return BLAS_INVALID(job->call_name, "%s is NULL", tensor->name);
    }
    cudaError_t error = job_submit(job);
    return error == cudaSuccess                 ? CUBLAS_STATUS_SUCCESS
           : error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED
                                                : CUBLAS_STATUS_EXECUTION_FAILED;
}

static cublasStatus_t create(const char *call_name, cublasHandle_t *handle) {
    if (!handle)
        return BLAS_INVALID(call_name, "the place for the handle is NULL");
    if (!simt_cuda_gpu())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    return (*handle = library_create(sizeof **handle)) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

static cublasStatus_t destroy(const char *call_name, void *handle) {
    BLAS_TRY(blas_check_handle(call_name, handle));
    library_destroy(handle);
    return CUBLAS_STATUS_SUCCESS;
}

// A handle of cuBLAS serves cuBLASLt too.
// clang-format off
BLAS_CALL_V2(Create, cublasHandle_t *handle) { return create(__func__, handle); }
BLAS_CALL_V2(Destroy, cublasHandle_t handle) { return destroy(__func__, handle); }
BLAS_CALL(LtCreate, cublasLtHandle_t *handle) { return create(__func__, (cublasHandle_t *)handle); }
BLAS_CALL(LtDestroy, cublasLtHandle_t handle) { return destroy(__func__, handle); }

#define SETTING(CALL, Name, Type, name, member, is_valid) \
    CALL(Set##Name, cublasHandle_t handle, Type name) { \
        BLAS_TRY(blas_check_handle(__func__, handle)); \
        if (!(is_valid)) \
            return BLAS_INVALID(__func__, "there is no such " #name); \
        handle->member = name; \
        return CUBLAS_STATUS_SUCCESS; \
    } \
    CALL(Get##Name, cublasHandle_t handle, Type *name) { \
        BLAS_TRY(blas_check_handle(__func__, handle)); \
        if (!name) \
            return BLAS_INVALID(__func__, "the place for the " #name " is NULL"); \
        *name = handle->member; \
        return CUBLAS_STATUS_SUCCESS; \
    }
SETTING(BLAS_CALL_V2, Stream, cudaStream_t, stream, object.stream, true)
SETTING(BLAS_CALL_V2, PointerMode, cublasPointerMode_t, mode, pointer_mode, (unsigned)mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(BLAS_CALL, AtomicsMode, cublasAtomicsMode_t, mode, atomics_mode, (unsigned)mode <= CUBLAS_ATOMICS_ALLOWED)
SETTING(BLAS_CALL, MathMode, cublasMath_t, mode, math_mode,
        (mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)

#define X(name) BLAS_CALL(name, cublasHandle_t handle, ...) { return (void)handle, library_lacks(CUBLAS_STATUS_NOT_SUPPORTED, __func__); }
__SIMT_BLAS_LACKING(X)
#undef X
#define X(name) BLAS_CALL(name, const void *first, ...) { return (void)first, library_lacks(CUBLAS_STATUS_NOT_SUPPORTED, __func__); }
__SIMT_LT_LACKING(X)
#undef X
// clang-format on

// We need no room on the device.
BLAS_CALL_V2(SetWorkspace, cublasHandle_t handle, void *workspace, size_t size_bytes) {
    (void)size_bytes;
    BLAS_TRY(blas_check_handle(__func__, handle));
    return (uintptr_t)workspace % 256 ? BLAS_INVALID(__func__, "the workspace is not aligned to 256 bytes")
                                      : CUBLAS_STATUS_SUCCESS;
}

BLAS_CALL_V2(GetVersion, cublasHandle_t handle, int *version) {
    (void)handle;
    if (!version)
        return BLAS_INVALID(__func__, "the place for the version is NULL");
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

size_t cublasLtGetVersion(void) {
    return CUBLAS_VERSION;
}

BLAS_CALL(GetProperty, libraryPropertyType property, int *value) {
    return library_version_part(CUBLAS_VER_MAJOR * 1000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH, property,
                                value)
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_INVALID_VALUE;
}

// clang-format off
#define STATUSES(X) \
    X(SUCCESS, "success") \
    X(NOT_INITIALIZED, "the handle is not valid") \
    X(ALLOC_FAILED, "memory ran out") \
    X(INVALID_VALUE, "an argument is not valid") \
    X(ARCH_MISMATCH, "the GPU lacks what the call needs") \
    X(MAPPING_ERROR, "a copy failed") \
    X(EXECUTION_FAILED, "the call could not be run") \
    X(INTERNAL_ERROR, "the library failed") \
    X(NOT_SUPPORTED, "that is not supported") \
    X(LICENSE_ERROR, "a licence is missing")
// clang-format on

const char *cublasGetStatusName(cublasStatus_t status) {
    switch (status) {
#define X(name, text) \
    case CUBLAS_STATUS_##name: return "CUBLAS_STATUS_" #name;
        STATUSES(X)
#undef X
    }
    return "an unknown status";
}

const char *cublasGetStatusString(cublasStatus_t status) {
    switch (status) {
#define X(name, text) \
    case CUBLAS_STATUS_##name: return text;
        STATUSES(X)
#undef X
    }
    return "an unknown status";
}

const char *cublasLtGetStatusName(cublasStatus_t status) __attribute__((alias("cublasGetStatusName")));
const char *cublasLtGetStatusString(cublasStatus_t status) __attribute__((alias("cublasGetStatusString")));
