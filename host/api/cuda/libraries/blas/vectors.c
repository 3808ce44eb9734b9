// Level 1: operations on vectors.
#include <cblas.h>
#include <string.h>

#include "host/api/cuda/libraries/blas/blas.h"

typedef enum { AMAX, AMIN, ASUM, NRM2, DOT, DOTC, COPY, SWAP, AXPY, SCAL, ROT } Operation;
enum { X, Y, ALPHA, SINE, RESULT };

static bool compute(const Tensor *tensors, double *const *dense, int operation) {
    double *x = dense[X], *y = dense[Y], *alpha = dense[ALPHA], *result = dense[RESULT];
    if (!x)
        return true; // there are no elements, and the result is zero
    int n = (int)tensors[X].axes[0].count;
    bool is_complex = tensor_is_complex(tensors[X].type);
    switch ((Operation)operation) {
    case AMAX: *result = 1.0 + (double)(is_complex ? cblas_izamax(n, x, 1) : cblas_idamax(n, x, 1)); break;
    case AMIN: *result = 1.0 + (double)(is_complex ? cblas_izamin(n, x, 1) : cblas_idamin(n, x, 1)); break;
    case ASUM: *result = is_complex ? cblas_dzasum(n, x, 1) : cblas_dasum(n, x, 1); break;
    case NRM2: *result = is_complex ? cblas_dznrm2(n, x, 1) : cblas_dnrm2(n, x, 1); break;
    case DOT:
    case DOTC:
        is_complex ? cblas_zdotu_sub(n, x, 1, y, 1, result) : (void)(*result = cblas_ddot(n, x, 1, y, 1));
        break;
    case COPY: memcpy(y, x, tensor_double_count(&tensors[X]) * sizeof *x); break;
    case SWAP: is_complex ? cblas_zswap(n, x, 1, y, 1) : cblas_dswap(n, x, 1, y, 1); break;
    case AXPY: is_complex ? cblas_zaxpy(n, alpha, x, 1, y, 1) : cblas_daxpy(n, *alpha, x, 1, y, 1); break;
    case ROT:
        is_complex ? cblas_zdrot(n, x, 1, y, 1, *alpha, *dense[SINE])
                   : cblas_drot(n, x, 1, y, 1, *alpha, *dense[SINE]);
        break;
    case SCAL:
        if (tensor_is_complex(tensors[ALPHA].type))
            cblas_zscal(n, alpha, x, 1);
        else // some versions of OpenBLAS make zero times NaN a zero, and a GPU does not
            for (size_t i = 0, count = tensor_double_count(&tensors[X]); i < count; i++)
                x[i] *= *alpha;
    }
    return true;
}

typedef struct {
    const void *pointer;
    cudaDataType type;
    int step;
} Operand;

// `scalar` is alpha, a rotation's cosine, or the result.
typedef struct {
    Operand x, y, scalar;
    const void *sine;
} Operands;

static Tensor vector(const char *name, Operand operand, int n, bool is_read, bool is_written) {
    return (Tensor){name,
                    operand.pointer,
                    operand.type,
                    {{n, operand.step}},
                    .is_read = is_read,
                    .is_written = is_written};
}

static cublasStatus_t call(const char *call_name, cublasHandle_t handle, Operation operation, int n,
                           Operands given) {
    BLAS_TRY(blas_check_handle(call_name, handle));
    bool has_result = operation <= DOTC, has_y = operation >= DOT && operation != SCAL;
    bool is_complex = tensor_is_complex(given.x.type),
         is_on_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    bool needs_like_scalar = operation == DOT || operation == DOTC || operation == AXPY;
    if ((has_y && given.y.type != given.x.type) ||
        (tensor_is_complex(given.scalar.type) ? !is_complex : is_complex && needs_like_scalar))
        return BLAS_UNSUPPORTED(call_name, "the types of its operands do not go together");

    Job job = {call_name, handle->object.stream, compute, (int)operation, .operations = 2.0 * n};
    // BLAS gives a lone vector no elements unless its step is positive.
    bool is_empty = n <= 0 || (!has_y && given.x.step <= 0);
    if (is_empty && !has_result)
        return CUBLAS_STATUS_SUCCESS;
    if (!is_empty) {
        job.tensors[X] = vector("x", given.x, n, true, operation == SWAP || operation >= SCAL);
        job.tensors[X].is_conjugated = operation == DOTC;
        if (has_y)
            job.tensors[Y] = vector("y", given.y, n, operation != COPY, !has_result);
    }
    if (has_result)
        job.tensors[RESULT] = (Tensor){"result", given.scalar.pointer, given.scalar.type, .is_written = true,
                                       .is_on_host = is_on_host};
    else if (operation >= AXPY)
        job.tensors[ALPHA] = blas_scalar(operation == ROT ? "c" : "alpha", given.scalar.pointer,
                                         given.scalar.type, is_on_host);
    if (operation == ROT)
        job.tensors[SINE] = blas_scalar("s", given.sine, given.scalar.type, is_on_host);
    // Programs clear a fresh vector by scaling it with zero.
    if (operation == SCAL && (!is_on_host || blas_is_zero(&job.tensors[ALPHA])))
        job.tensors[X].is_read = false, job.tensors[X].may_be_read = true;
    return blas_submit(&job);
}

// clang-format off
#define CALL(operation, ...) { return call(__func__, handle, operation, n, (Operands){__VA_ARGS__}); }
#define ON_X(type) .x = {x, type, incx}
#define ON_XY(type) ON_X(type), .y = {y, type, incy}
// Floats are moved as integers, which keeps the bits of every NaN.
#define LEVEL_1(T, t, Norm, Type, Real, type, real, moved) \
    BLAS_CALL_V2(I##t##amax, __SIMT_BLAS_X(const Type), int *result) CALL(AMAX, ON_X(type), .scalar = {.pointer = result, CUDA_R_32I}) \
    BLAS_CALL_V2(I##t##amin, __SIMT_BLAS_X(const Type), int *result) CALL(AMIN, ON_X(type), .scalar = {.pointer = result, CUDA_R_32I}) \
    BLAS_CALL_V2(Norm##asum, __SIMT_BLAS_X(const Type), Real *result) CALL(ASUM, ON_X(type), .scalar = {.pointer = result, real}) \
    BLAS_CALL_V2(Norm##nrm2, __SIMT_BLAS_X(const Type), Real *result) CALL(NRM2, ON_X(type), .scalar = {.pointer = result, real}) \
    BLAS_CALL_V2(T##copy, __SIMT_BLAS_XY(const Type, Type)) CALL(COPY, ON_XY(moved)) \
    BLAS_CALL_V2(T##swap, __SIMT_BLAS_XY(Type, Type)) CALL(SWAP, ON_XY(moved)) \
    BLAS_CALL_V2(T##axpy, cublasHandle_t handle, int n, const Type *alpha, const Type *x, int incx, Type *y, int incy) \
        CALL(AXPY, ON_XY(type), .scalar = {.pointer = alpha, type})
#define DOT_CALL(name, operation, Type, type) \
    BLAS_CALL_V2(name, __SIMT_BLAS_XY(const Type, const Type), Type *result) CALL(operation, ON_XY(type), .scalar = {.pointer = result, type})
#define SCAL_CALL(name, Type, Scale, type, scale) \
    BLAS_CALL_V2(name, cublasHandle_t handle, int n, const Scale *alpha, Type *x, int incx) CALL(SCAL, ON_X(type), .scalar = {.pointer = alpha, scale})
#define ROT_CALL(name, Type, Real, type, real) \
    BLAS_CALL_V2(name, __SIMT_BLAS_XY(Type, Type), const Real *c, const Real *s) CALL(ROT, ON_XY(type), .scalar = {.pointer = c, real}, .sine = s)

// NOLINTBEGIN(readability-non-const-parameter): the stream writes through these pointers
LEVEL_1(S, s, S, float, float, CUDA_R_32F, CUDA_R_32F, CUDA_R_32U)
LEVEL_1(D, d, D, double, double, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F)
LEVEL_1(C, c, Sc, cuComplex, float, CUDA_C_32F, CUDA_R_32F, CUDA_C_32U)
LEVEL_1(Z, z, Dz, cuDoubleComplex, double, CUDA_C_64F, CUDA_R_64F, CUDA_C_64F)
DOT_CALL(Sdot, DOT, float, CUDA_R_32F)
DOT_CALL(Ddot, DOT, double, CUDA_R_64F)
DOT_CALL(Cdotu, DOT, cuComplex, CUDA_C_32F)
DOT_CALL(Cdotc, DOTC, cuComplex, CUDA_C_32F)
DOT_CALL(Zdotu, DOT, cuDoubleComplex, CUDA_C_64F)
DOT_CALL(Zdotc, DOTC, cuDoubleComplex, CUDA_C_64F)
SCAL_CALL(Sscal, float, float, CUDA_R_32F, CUDA_R_32F)
SCAL_CALL(Dscal, double, double, CUDA_R_64F, CUDA_R_64F)
SCAL_CALL(Cscal, cuComplex, cuComplex, CUDA_C_32F, CUDA_C_32F)
SCAL_CALL(Csscal, cuComplex, float, CUDA_C_32F, CUDA_R_32F)
SCAL_CALL(Zscal, cuDoubleComplex, cuDoubleComplex, CUDA_C_64F, CUDA_C_64F)
SCAL_CALL(Zdscal, cuDoubleComplex, double, CUDA_C_64F, CUDA_R_64F)
ROT_CALL(Srot, float, float, CUDA_R_32F, CUDA_R_32F)
ROT_CALL(Drot, double, double, CUDA_R_64F, CUDA_R_64F)
ROT_CALL(Csrot, cuComplex, float, CUDA_C_32F, CUDA_R_32F)
ROT_CALL(Zdrot, cuDoubleComplex, double, CUDA_C_64F, CUDA_R_64F)
// NOLINTEND(readability-non-const-parameter)

// All is computed in double precision, whatever the call asks for.
#define CALL_EX(...) { (void)compute_type; CALL(__VA_ARGS__) }
#define TYPED_XY ON_X(x_type), .y = {y, y_type, incy}
BLAS_CALL(DotEx, __SIMT_BLAS_DOT_EX) CALL_EX(DOT, TYPED_XY, .scalar = {.pointer = result, result_type})
BLAS_CALL(DotcEx, __SIMT_BLAS_DOT_EX) CALL_EX(DOTC, TYPED_XY, .scalar = {.pointer = result, result_type})
BLAS_CALL(Nrm2Ex, cublasHandle_t handle, int n, __SIMT_BLAS_TYPED(const void, x), void *result, cudaDataType result_type,
          cudaDataType compute_type) CALL_EX(NRM2, ON_X(x_type), .scalar = {.pointer = result, result_type})
BLAS_CALL(ScalEx, cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type, __SIMT_BLAS_TYPED(void, x),
          cudaDataType compute_type) CALL_EX(SCAL, ON_X(x_type), .scalar = {.pointer = alpha, alpha_type})
BLAS_CALL(AxpyEx, cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type, __SIMT_BLAS_TYPED(const void, x),
          __SIMT_BLAS_TYPED(void, y), cudaDataType compute_type) CALL_EX(AXPY, TYPED_XY, .scalar = {.pointer = alpha, alpha_type})
    // clang-format on
