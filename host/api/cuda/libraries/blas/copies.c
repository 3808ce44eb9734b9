// Copies of vectors and matrices between the host and the device.
#include "host/api/cuda/libraries/blas/blas.h"

// A vector is a matrix of one row. `stream` is NULL for a call that waits.
static cublasStatus_t copy(const char *call_name, __SIMT_BLAS_MATRIX_COPY, const cudaStream_t *stream) {
    if (rows < 0 || columns < 0 || element_bytes <= 0 || from_ld <= 0 || to_ld <= 0)
        return BLAS_INVALID(call_name,
                            "a size is negative, or a step or the size of an element is not positive");
    if (!rows || !columns)
        return CUBLAS_STATUS_SUCCESS;
    size_t size = (size_t)element_bytes, to_pitch = size * (size_t)to_ld, from_pitch = size * (size_t)from_ld,
           width = size * (size_t)rows, height = (size_t)columns;
    if (to_pitch == width && from_pitch == width)
        to_pitch = from_pitch = width *= height, height = 1;
    cudaError_t error =
        stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault, *stream)
               : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

// clang-format off
#define VECTOR __func__, 1, n, element_bytes, from, from_step, to, to_step
#define MATRIX __func__, rows, columns, element_bytes, from, from_ld, to, to_ld
#define COPIES(Way) \
    BLAS_CALL(Way##Vector, __SIMT_BLAS_VECTOR_COPY) { return copy(VECTOR, NULL); } \
    BLAS_CALL(Way##Matrix, __SIMT_BLAS_MATRIX_COPY) { return copy(MATRIX, NULL); } \
    BLAS_CALL(Way##VectorAsync, __SIMT_BLAS_VECTOR_COPY, cudaStream_t stream) { return copy(VECTOR, &stream); } \
    BLAS_CALL(Way##MatrixAsync, __SIMT_BLAS_MATRIX_COPY, cudaStream_t stream) { return copy(MATRIX, &stream); }
COPIES(Set)
COPIES(Get)
// clang-format on
