// The calls of cuBLAS, cuRAND, NVTX and OpenMP that host code makes around a kernel. Like the runtime API,
// they only have to compile.
#pragma once

typedef struct cublasContext *cublasHandle_t;
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_GEMM_DEFAULT,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP,
    CUBLAS_COMPUTE_16F,
    CUBLAS_COMPUTE_32F,
    CUBLAS_COMPUTE_32F_FAST_TF32,
    CUDA_R_16F,
    CUDA_R_32F
};

typedef struct curandGenerator *curandGenerator_t;
enum curandStatus_t { CURAND_STATUS_SUCCESS };
enum { CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MTGP32 };

// clang-format off
#define __SIMT_BLAS_CALLS(X) \
    X(Create) X(Destroy) X(SetStream) X(SetMathMode) X(SetMatrix) X(GetMatrix) X(SetVector) X(GetVector) \
    X(Saxpy) X(Daxpy) X(Sdot) X(Ddot) X(Sscal) X(Dscal) X(Snrm2) X(Dnrm2) X(Sasum) X(Dasum) X(Sgemv) X(Dgemv) \
    X(Sgeam) X(Dgeam) X(Hgemm) X(Sgemm) X(Dgemm) X(GemmEx) X(SgemmBatched) X(SgemmStridedBatched)
#define __SIMT_RANDOM_CALLS(X) \
    X(CreateGenerator) X(DestroyGenerator) X(SetPseudoRandomGeneratorSeed) X(Generate) X(GenerateUniform) \
    X(GenerateUniformDouble) X(GenerateNormal) X(GenerateNormalDouble)
// clang-format on

#define __SIMT_BLAS_CALL(name) __SIMT_HOST_CALL(cublasStatus_t, cublas##name)
#define __SIMT_RANDOM_CALL(name) __SIMT_HOST_CALL(curandStatus_t, curand##name)
__SIMT_BLAS_CALLS(__SIMT_BLAS_CALL)
__SIMT_RANDOM_CALLS(__SIMT_RANDOM_CALL)

int nvtxRangePush(const char *), nvtxRangePushA(const char *), nvtxRangePop();

double omp_get_wtime();
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs();
void omp_set_num_threads(int);
