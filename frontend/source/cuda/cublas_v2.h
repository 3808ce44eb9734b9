// cuBLAS. Matrices are in column-major order. See docs/cuda-libraries.md for what is computed, and how.
#pragma once
#define CUBLAS_API_H_ // programs test these to learn that the header has been included
#define CUBLAS_V2_H_

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef __half __simt_blas_half;
extern "C" {
#else
typedef struct {
    uint16_t bits;
} __simt_blas_half;
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120000

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// clang-format off
typedef enum {
    CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR = 14, CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

#define __SIMT_BLAS_16_ALGORITHMS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define __SIMT_BLAS_ALGORITHM(number) CUBLAS_GEMM_ALGO##number,
#define __SIMT_BLAS_TENSOR_ALGORITHM(number) CUBLAS_GEMM_ALGO##number##_TENSOR_OP,
typedef enum {
    CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, __SIMT_BLAS_16_ALGORITHMS(__SIMT_BLAS_ALGORITHM)
    CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    __SIMT_BLAS_16_ALGORITHMS(__SIMT_BLAS_TENSOR_ALGORITHM)
} cublasGemmAlgo_t;

// The calls that the first cuBLAS had too are also known by their name with _v2.
#define __SIMT_BLAS(name, ...) cublasStatus_t cublas##name(__VA_ARGS__);
#define __SIMT_BLAS_V2(name, ...) __SIMT_BLAS(name, __VA_ARGS__) __SIMT_BLAS(name##_v2, __VA_ARGS__)

__SIMT_BLAS_V2(Create, cublasHandle_t *handle)
__SIMT_BLAS_V2(Destroy, cublasHandle_t handle)
__SIMT_BLAS_V2(GetVersion, cublasHandle_t handle, int *version)
__SIMT_BLAS_V2(SetStream, cublasHandle_t handle, cudaStream_t stream)
__SIMT_BLAS_V2(GetStream, cublasHandle_t handle, cudaStream_t *stream)
__SIMT_BLAS_V2(SetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode)
__SIMT_BLAS_V2(GetPointerMode, cublasHandle_t handle, cublasPointerMode_t *mode)
__SIMT_BLAS_V2(SetWorkspace, cublasHandle_t handle, void *workspace, size_t size_bytes)
__SIMT_BLAS(SetMathMode, cublasHandle_t handle, cublasMath_t mode)
__SIMT_BLAS(GetMathMode, cublasHandle_t handle, cublasMath_t *mode)
__SIMT_BLAS(SetAtomicsMode, cublasHandle_t handle, cublasAtomicsMode_t mode)
__SIMT_BLAS(GetAtomicsMode, cublasHandle_t handle, cublasAtomicsMode_t *mode)
__SIMT_BLAS(GetProperty, libraryPropertyType property, int *value)
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

// Set copies to the device, and Get from it.
#define __SIMT_BLAS_VECTOR_COPY int n, int element_bytes, const void *from, int from_step, void *to, int to_step
#define __SIMT_BLAS_MATRIX_COPY int rows, int columns, int element_bytes, const void *from, int from_ld, void *to, int to_ld
#define __SIMT_BLAS_COPIES(Way) \
    __SIMT_BLAS(Way##Vector, __SIMT_BLAS_VECTOR_COPY) \
    __SIMT_BLAS(Way##Matrix, __SIMT_BLAS_MATRIX_COPY) \
    __SIMT_BLAS(Way##VectorAsync, __SIMT_BLAS_VECTOR_COPY, cudaStream_t stream) \
    __SIMT_BLAS(Way##MatrixAsync, __SIMT_BLAS_MATRIX_COPY, cudaStream_t stream)
__SIMT_BLAS_COPIES(Set)
__SIMT_BLAS_COPIES(Get)

// Level 1.

#define __SIMT_BLAS_X(T) cublasHandle_t handle, int n, T *x, int incx
#define __SIMT_BLAS_XY(X, Y) __SIMT_BLAS_X(X), Y *y, int incy
// `T` and `t` are the type's letter, and `Norm` the letters of a call that gives a real number.
#define __SIMT_BLAS_LEVEL_1(T, t, Norm, Type, Real) \
    __SIMT_BLAS_V2(I##t##amax, __SIMT_BLAS_X(const Type), int *result) \
    __SIMT_BLAS_V2(I##t##amin, __SIMT_BLAS_X(const Type), int *result) \
    __SIMT_BLAS_V2(Norm##asum, __SIMT_BLAS_X(const Type), Real *result) \
    __SIMT_BLAS_V2(Norm##nrm2, __SIMT_BLAS_X(const Type), Real *result) \
    __SIMT_BLAS_V2(T##copy, __SIMT_BLAS_XY(const Type, Type)) \
    __SIMT_BLAS_V2(T##swap, __SIMT_BLAS_XY(Type, Type)) \
    __SIMT_BLAS_V2(T##axpy, cublasHandle_t handle, int n, const Type *alpha, const Type *x, int incx, Type *y, int incy)
#define __SIMT_BLAS_DOT(name, Type) __SIMT_BLAS_V2(name, __SIMT_BLAS_XY(const Type, const Type), Type *result)
#define __SIMT_BLAS_SCAL(name, Type, Scale) \
    __SIMT_BLAS_V2(name, cublasHandle_t handle, int n, const Scale *alpha, Type *x, int incx)
#define __SIMT_BLAS_ROT(name, Type, Real) __SIMT_BLAS_V2(name, __SIMT_BLAS_XY(Type, Type), const Real *c, const Real *s)

__SIMT_BLAS_LEVEL_1(S, s, S, float, float)
__SIMT_BLAS_LEVEL_1(D, d, D, double, double)
__SIMT_BLAS_LEVEL_1(C, c, Sc, cuComplex, float)
__SIMT_BLAS_LEVEL_1(Z, z, Dz, cuDoubleComplex, double)
__SIMT_BLAS_DOT(Sdot, float) __SIMT_BLAS_DOT(Cdotu, cuComplex) __SIMT_BLAS_DOT(Cdotc, cuComplex)
__SIMT_BLAS_DOT(Ddot, double) __SIMT_BLAS_DOT(Zdotu, cuDoubleComplex) __SIMT_BLAS_DOT(Zdotc, cuDoubleComplex)
__SIMT_BLAS_SCAL(Sscal, float, float) __SIMT_BLAS_SCAL(Cscal, cuComplex, cuComplex) __SIMT_BLAS_SCAL(Csscal, cuComplex, float)
__SIMT_BLAS_SCAL(Dscal, double, double) __SIMT_BLAS_SCAL(Zscal, cuDoubleComplex, cuDoubleComplex)
__SIMT_BLAS_SCAL(Zdscal, cuDoubleComplex, double)
__SIMT_BLAS_ROT(Srot, float, float) __SIMT_BLAS_ROT(Csrot, cuComplex, float)
__SIMT_BLAS_ROT(Drot, double, double) __SIMT_BLAS_ROT(Zdrot, cuDoubleComplex, double)

#define __SIMT_BLAS_TYPED(Type, v) Type *v, cudaDataType v##_type, int inc##v
#define __SIMT_BLAS_DOT_EX \
    cublasHandle_t handle, int n, __SIMT_BLAS_TYPED(const void, x), __SIMT_BLAS_TYPED(const void, y), void *result, \
    cudaDataType result_type, cudaDataType compute_type
__SIMT_BLAS(DotEx, __SIMT_BLAS_DOT_EX)
__SIMT_BLAS(DotcEx, __SIMT_BLAS_DOT_EX)
__SIMT_BLAS(Nrm2Ex, cublasHandle_t handle, int n, __SIMT_BLAS_TYPED(const void, x), void *result,
            cudaDataType result_type, cudaDataType compute_type)
__SIMT_BLAS(ScalEx, cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type, __SIMT_BLAS_TYPED(void, x),
            cudaDataType compute_type)
__SIMT_BLAS(AxpyEx, cublasHandle_t handle, int n, const void *alpha, cudaDataType alpha_type,
            __SIMT_BLAS_TYPED(const void, x), __SIMT_BLAS_TYPED(void, y), cudaDataType compute_type)

// Products of matrices with vectors and matrices. The three forms of each differ in how they name an operand.

#define __SIMT_BLAS_SINGLE(Type, v, step) Type *v, int step
#define __SIMT_BLAS_LISTED(Type, v, step) Type *const v[], int step
#define __SIMT_BLAS_STRIDED(Type, v, step) Type *v, int step, long long v##_stride
#define __SIMT_BLAS_GEMV(Type, FORM) \
    cublasHandle_t handle, cublasOperation_t op, int m, int n, const Type *alpha, FORM(const Type, a, lda), \
    FORM(const Type, x, incx), const Type *beta, FORM(Type, y, incy)
#define __SIMT_BLAS_SHAPE cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n
#define __SIMT_BLAS_GEMM(Type, FORM) \
    __SIMT_BLAS_SHAPE, int k, const Type *alpha, FORM(const Type, a, lda), FORM(const Type, b, ldb), const Type *beta, \
    FORM(Type, c, ldc)
#define __SIMT_BLAS_GER(Type) \
    cublasHandle_t handle, int m, int n, const Type *alpha, const Type *x, int incx, const Type *y, int incy, Type *a, int lda
#define __SIMT_BLAS_GEAM(Type) \
    __SIMT_BLAS_SHAPE, const Type *alpha, const Type *a, int lda, const Type *beta, const Type *b, int ldb, Type *c, int ldc
#define __SIMT_BLAS_FORMS(name, PARAMETERS, Type) \
    __SIMT_BLAS_V2(name, PARAMETERS(Type, __SIMT_BLAS_SINGLE)) \
    __SIMT_BLAS(name##Batched, PARAMETERS(Type, __SIMT_BLAS_LISTED), int batch_count) \
    __SIMT_BLAS(name##StridedBatched, PARAMETERS(Type, __SIMT_BLAS_STRIDED), int batch_count)
#define __SIMT_BLAS_PRODUCTS(T, Type) \
    __SIMT_BLAS_FORMS(T##gemv, __SIMT_BLAS_GEMV, Type) \
    __SIMT_BLAS_FORMS(T##gemm, __SIMT_BLAS_GEMM, Type) \
    __SIMT_BLAS(T##geam, __SIMT_BLAS_GEAM(Type))

__SIMT_BLAS_PRODUCTS(S, float)
__SIMT_BLAS_PRODUCTS(D, double)
__SIMT_BLAS_PRODUCTS(C, cuComplex)
__SIMT_BLAS_PRODUCTS(Z, cuDoubleComplex)
__SIMT_BLAS_FORMS(Hgemm, __SIMT_BLAS_GEMM, __simt_blas_half)
__SIMT_BLAS(Cgemm3m, __SIMT_BLAS_GEMM(cuComplex, __SIMT_BLAS_SINGLE))
__SIMT_BLAS(Zgemm3m, __SIMT_BLAS_GEMM(cuDoubleComplex, __SIMT_BLAS_SINGLE))
__SIMT_BLAS_V2(Sger, __SIMT_BLAS_GER(float)) __SIMT_BLAS_V2(Dger, __SIMT_BLAS_GER(double))
__SIMT_BLAS_V2(Cgeru, __SIMT_BLAS_GER(cuComplex)) __SIMT_BLAS_V2(Zgeru, __SIMT_BLAS_GER(cuDoubleComplex))
__SIMT_BLAS_V2(Cgerc, __SIMT_BLAS_GER(cuComplex)) __SIMT_BLAS_V2(Zgerc, __SIMT_BLAS_GER(cuDoubleComplex))

#define __SIMT_BLAS_SINGLE_EX(Void, v) Void *v, cudaDataType v##_type, int ld##v
#define __SIMT_BLAS_LISTED_EX(Void, v) Void *const v[], cudaDataType v##_type, int ld##v
#define __SIMT_BLAS_STRIDED_EX(Void, v) __SIMT_BLAS_SINGLE_EX(Void, v), long long v##_stride
#define __SIMT_BLAS_GEMM_EX(Scale, FORM) \
    __SIMT_BLAS_SHAPE, int k, const Scale *alpha, FORM(const void, a), FORM(const void, b), const Scale *beta, FORM(void, c)
#define __SIMT_BLAS_METHOD cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm
__SIMT_BLAS(SgemmEx, __SIMT_BLAS_GEMM_EX(float, __SIMT_BLAS_SINGLE_EX))
__SIMT_BLAS(CgemmEx, __SIMT_BLAS_GEMM_EX(cuComplex, __SIMT_BLAS_SINGLE_EX))
__SIMT_BLAS(GemmEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_SINGLE_EX), __SIMT_BLAS_METHOD)
__SIMT_BLAS(GemmBatchedEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_LISTED_EX), int batch_count, __SIMT_BLAS_METHOD)
__SIMT_BLAS(GemmStridedBatchedEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_STRIDED_EX), int batch_count, __SIMT_BLAS_METHOD)

// The calls that simt lacks. They take any arguments, and fail with a line that names them.
#define __SIMT_BLAS_REAL(X, name) X(S##name) X(D##name)
#define __SIMT_BLAS_COMPLEX(X, name) X(C##name) X(Z##name)
#define __SIMT_BLAS_ALL(X, name) __SIMT_BLAS_REAL(X, name) __SIMT_BLAS_COMPLEX(X, name)
#define __SIMT_BLAS_LACKING(X) \
    __SIMT_BLAS_COMPLEX(X, rot) __SIMT_BLAS_ALL(X, rotg) __SIMT_BLAS_REAL(X, rotm) __SIMT_BLAS_REAL(X, rotmg) \
    __SIMT_BLAS_ALL(X, gbmv) __SIMT_BLAS_REAL(X, sbmv) __SIMT_BLAS_REAL(X, spmv) __SIMT_BLAS_REAL(X, spr) \
    __SIMT_BLAS_REAL(X, spr2) __SIMT_BLAS_ALL(X, symv) __SIMT_BLAS_ALL(X, syr) __SIMT_BLAS_ALL(X, syr2) \
    __SIMT_BLAS_ALL(X, tbmv) __SIMT_BLAS_ALL(X, tbsv) __SIMT_BLAS_ALL(X, tpmv) __SIMT_BLAS_ALL(X, tpsv) \
    __SIMT_BLAS_ALL(X, trmv) __SIMT_BLAS_ALL(X, trsv) __SIMT_BLAS_COMPLEX(X, hemv) __SIMT_BLAS_COMPLEX(X, hbmv) \
    __SIMT_BLAS_COMPLEX(X, hpmv) __SIMT_BLAS_COMPLEX(X, her) __SIMT_BLAS_COMPLEX(X, her2) __SIMT_BLAS_COMPLEX(X, hpr) \
    __SIMT_BLAS_COMPLEX(X, hpr2) __SIMT_BLAS_ALL(X, symm) __SIMT_BLAS_ALL(X, syrk) __SIMT_BLAS_ALL(X, syr2k) \
    __SIMT_BLAS_ALL(X, syrkx) __SIMT_BLAS_ALL(X, trmm) __SIMT_BLAS_ALL(X, trsm) __SIMT_BLAS_ALL(X, trsmBatched) \
    __SIMT_BLAS_COMPLEX(X, hemm) __SIMT_BLAS_COMPLEX(X, herk) __SIMT_BLAS_COMPLEX(X, her2k) __SIMT_BLAS_COMPLEX(X, herkx) \
    __SIMT_BLAS_ALL(X, dgmm) __SIMT_BLAS_ALL(X, getrfBatched) __SIMT_BLAS_ALL(X, getrsBatched) \
    __SIMT_BLAS_ALL(X, getriBatched) __SIMT_BLAS_ALL(X, matinvBatched) __SIMT_BLAS_ALL(X, geqrfBatched) \
    __SIMT_BLAS_ALL(X, gelsBatched) __SIMT_BLAS_ALL(X, tpttr) __SIMT_BLAS_ALL(X, trttp) \
    __SIMT_BLAS_REAL(X, gemmGroupedBatched) X(GemmGroupedBatchedEx) X(RotEx) X(CsyrkEx) X(CherkEx) \
    X(SetSmCountTarget) X(GetSmCountTarget)
#define __SIMT_BLAS_ANY_ARGUMENTS(name) __SIMT_BLAS(name, cublasHandle_t handle, ...)
__SIMT_BLAS_LACKING(__SIMT_BLAS_ANY_ARGUMENTS)

#ifdef __cplusplus
}

// C++ programs may also give the precision of a product as a type of element.
inline cublasComputeType_t __simt_blas_compute_type(cudaDataType type) {
    return type == CUDA_R_16F ? CUBLAS_COMPUTE_16F
           : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
           : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
           : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
           : cublasComputeType_t(0);
}
inline cublasStatus_t cublasGemmEx(__SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_SINGLE_EX), cudaDataType type,
                                   cublasGemmAlgo_t algorithm) {
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                        __simt_blas_compute_type(type), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(__SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_LISTED_EX), int batch_count,
                                          cudaDataType type, cublasGemmAlgo_t algorithm) {
    return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                               batch_count, __simt_blas_compute_type(type), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(__SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_STRIDED_EX), int batch_count,
                                                 cudaDataType type, cublasGemmAlgo_t algorithm) {
    return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride,
                                      beta, c, c_type, ldc, c_stride, batch_count, __simt_blas_compute_type(type), algorithm);
}
#endif
// clang-format on
