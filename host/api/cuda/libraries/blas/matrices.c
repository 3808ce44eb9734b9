// Levels 2 and 3: gemv, ger, the gemm family and geam.
#include <cblas.h>

#include "host/api/cuda/libraries/blas/product.h"

// A matrix or a vector as a call names it.
typedef struct {
    const void *pointer; // for a listed one, to the device's array of pointers
    cudaDataType type;
    int step; // a matrix's leading dimension, or a vector's increment
    long long batch_step;
    bool is_listed;
} Operand;

typedef struct {
    const char *call_name;
    cublasHandle_t handle;
    const void *alpha, *beta;
    cudaDataType scale_type;
    Operand a, b, c;
    int batch_count;
    bool allows_less_precision;
} Call;

static cublasStatus_t begin(Job *job, const Call *call, int m, int n, int k) {
    BLAS_TRY(blas_check_handle(call->call_name, call->handle));
    if (m < 0 || n < 0 || k < 0 || call->batch_count < 0)
        return BLAS_INVALID(call->call_name, "a size is negative");
    bool is_on_host = call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    bool allows_tf32 = call->allows_less_precision || call->handle->math_mode & CUBLAS_TENSOR_OP_MATH;
    *job = (Job){call->call_name, call->handle->object.stream,
                 .arithmetic = product_arithmetic(call->a.type, allows_tf32),
                 .batch_count = (size_t)call->batch_count};
    job->tensors[PRODUCT_ALPHA] = blas_scalar("alpha", call->alpha, call->scale_type, is_on_host);
    job->tensors[PRODUCT_BETA] = blas_scalar("beta", call->beta, call->scale_type, is_on_host);
    return CUBLAS_STATUS_SUCCESS;
}

static void add(Job *job, ProductTensor index, const char *name, Operand operand, TensorAxis rows,
                TensorAxis columns) {
    job->tensors[index] = (Tensor){name,
                                   operand.is_listed ? NULL : operand.pointer,
                                   operand.type,
                                   {rows, columns},
                                   .is_read = index != PRODUCT_D};
    job->batch_steps[index] = operand.batch_step;
    job->batch_lists[index] = operand.is_listed ? operand.pointer : NULL;
}

// The sizes are those after the operation.
static cublasStatus_t add_matrix(Job *job, ProductTensor index, const char *name, Operand operand,
                                 cublasOperation_t op, int rows, int columns) {
    if ((unsigned)op > CUBLAS_OP_C)
        return BLAS_INVALID(job->call_name, "the operation on %s is none of CUBLAS_OP_N, _T and _C", name);
    bool is_plain = op == CUBLAS_OP_N;
    int stored_rows = is_plain ? rows : columns;
    if (operand.step < stored_rows || operand.step < 1)
        return BLAS_INVALID(
            job->call_name,
            "the leading dimension of %s is %d, but a column of it has %d elements. cuBLAS keeps "
            "matrices column by column, and that dimension is the step from one to the next",
            name, operand.step, stored_rows);
    add(job, index, name, operand, (TensorAxis){rows, is_plain ? 1 : operand.step},
        (TensorAxis){columns, is_plain ? operand.step : 1});
    job->tensors[index].is_conjugated = op == CUBLAS_OP_C;
    return CUBLAS_STATUS_SUCCESS;
}

static void add_vector(Job *job, ProductTensor index, const char *name, Operand operand, int n, bool is_row) {
    TensorAxis along = {n, operand.step}, across = {1, 0};
    add(job, index, name, operand, is_row ? across : along, is_row ? along : across);
}

static cublasStatus_t gemv(const Call *call, cublasOperation_t op, int m, int n) {
    Job job;
    int rows = op == CUBLAS_OP_N ? m : n, columns = op == CUBLAS_OP_N ? n : m;
    BLAS_TRY(begin(&job, call, m, n, 0));
    BLAS_TRY(add_matrix(&job, PRODUCT_A, "A", call->a, op, rows, columns));
    add_vector(&job, PRODUCT_B, "x", call->b, columns, false);
    add_vector(&job, PRODUCT_D, "y", call->c, rows, false);
    return columns ? product_submit(&job) : CUBLAS_STATUS_SUCCESS;
}

// A += alpha x y', as a product of a column and a row.
static cublasStatus_t ger(const Call *call, bool conjugates, int m, int n) {
    static const double one[2] = {1, 0};
    Job job;
    BLAS_TRY(begin(&job, call, m, n, 1));
    job.tensors[PRODUCT_BETA] = blas_scalar("beta", one, CUDA_C_64F, true);
    add_vector(&job, PRODUCT_A, "x", call->a, m, false);
    add_vector(&job, PRODUCT_B, "y", call->b, n, true);
    job.tensors[PRODUCT_B].is_conjugated = conjugates;
    BLAS_TRY(add_matrix(&job, PRODUCT_D, "A", call->c, CUBLAS_OP_N, m, n));
    return product_submit(&job);
}

static cublasStatus_t gemm(const Call *call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,
                           int k) {
    Job job;
    BLAS_TRY(begin(&job, call, m, n, k));
    BLAS_TRY(add_matrix(&job, PRODUCT_A, "A", call->a, op_a, m, k));
    BLAS_TRY(add_matrix(&job, PRODUCT_B, "B", call->b, op_b, k, n));
    BLAS_TRY(add_matrix(&job, PRODUCT_D, "C", call->c, CUBLAS_OP_N, m, n));
    return product_submit(&job);
}

static cublasStatus_t gemm_ex(Call *call, cublasComputeType_t compute_type, cublasOperation_t op_a,
                              cublasOperation_t op_b, int m, int n, int k) {
    if (call->a.type != call->b.type ||
        !product_scale_type(compute_type, call->a.type, call->c.type, &call->scale_type))
        return BLAS_UNSUPPORTED(call->call_name,
                                "the types of A, B and C and that of the computation do not go together");
    call->allows_less_precision = compute_type >= CUBLAS_COMPUTE_32F_FAST_16F;
    return gemm(call, op_a, op_b, m, n, k);
}

static bool add_scaled(const Tensor *tensors, double *const *dense, int variant) {
    (void)variant;
    const Tensor *sum = &tensors[PRODUCT_D];
    int m = (int)sum->axes[0].count;
    size_t column_doubles = (size_t)m << tensor_is_complex(sum->type);
    for (int term = 0; term < 2; term++) {
        const double *scale = dense[PRODUCT_ALPHA + term], *matrix = dense[PRODUCT_A + term];
        for (size_t i = 0; matrix && i < tensor_double_count(sum); i += column_doubles)
            if (tensor_is_complex(sum->type))
                cblas_zaxpy(m, scale, matrix + i, 1, dense[PRODUCT_D] + i, 1);
            else
                cblas_daxpy(m, *scale, matrix + i, 1, dense[PRODUCT_D] + i, 1);
    }
    return true;
}

static cublasStatus_t geam(const Call *call, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n) {
    Job job;
    BLAS_TRY(begin(&job, call, m, n, 0));
    BLAS_TRY(add_matrix(&job, PRODUCT_A, "A", call->a, op_a, m, n));
    BLAS_TRY(add_matrix(&job, PRODUCT_B, "B", call->b, op_b, m, n));
    BLAS_TRY(add_matrix(&job, PRODUCT_D, "C", call->c, CUBLAS_OP_N, m, n));
    for (int term = 0; term < 2; term++) {
        Operand operand = term ? call->b : call->a;
        if (operand.pointer == call->c.pointer &&
            ((term ? op_b : op_a) != CUBLAS_OP_N || operand.step != call->c.step))
            return BLAS_INVALID(call->call_name,
                                "C is also an input, which must then have its layout and not be transposed");
        if (blas_is_zero(&job.tensors[PRODUCT_ALPHA + term]))
            job.tensors[PRODUCT_A + term].name = NULL;
    }
    job.compute = add_scaled;
    job.tensors[PRODUCT_D].is_written = true;
    return m && n ? blas_submit(&job) : CUBLAS_STATUS_SUCCESS;
}

// clang-format off
#define SINGLE(v, type, step) {.pointer = v, type, step}
#define LISTED(v, type, step) {.pointer = v, type, step, .is_listed = true}
#define STRIDED(v, type, step) {.pointer = v, type, step, v##_stride}
#define GEMV(type, FORM, count) { \
    return gemv(&(Call){.call_name = __func__, handle, alpha, beta, type, FORM(a, type, lda), FORM(x, type, incx), FORM(y, type, incy), count}, op, m, n); }
#define GEMM(type, FORM, count) { \
    return gemm(&(Call){.call_name = __func__, handle, alpha, beta, type, FORM(a, type, lda), FORM(b, type, ldb), FORM(c, type, ldc), count}, op_a, op_b, m, n, k); }
#define FORMS(name, KIND, Type, type) \
    BLAS_CALL_V2(name, __SIMT_BLAS_##KIND(Type, __SIMT_BLAS_SINGLE)) KIND(type, SINGLE, 1) \
    BLAS_CALL(name##Batched, __SIMT_BLAS_##KIND(Type, __SIMT_BLAS_LISTED), int batch_count) KIND(type, LISTED, batch_count) \
    BLAS_CALL(name##StridedBatched, __SIMT_BLAS_##KIND(Type, __SIMT_BLAS_STRIDED), int batch_count) KIND(type, STRIDED, batch_count)
#define PRODUCTS(T, Type, type) \
    FORMS(T##gemv, GEMV, Type, type) \
    FORMS(T##gemm, GEMM, Type, type) \
    BLAS_CALL(T##geam, __SIMT_BLAS_GEAM(Type)) { \
        return geam(&(Call){.call_name = __func__, handle, alpha, beta, type, SINGLE(a, type, lda), SINGLE(b, type, ldb), SINGLE(c, type, ldc), 1}, op_a, op_b, m, n); \
    }
#define GER(name, Type, type, conjugates) \
    BLAS_CALL_V2(name, __SIMT_BLAS_GER(Type)) { \
        return ger(&(Call){.call_name = __func__, handle, alpha, NULL, type, SINGLE(x, type, incx), SINGLE(y, type, incy), SINGLE(a, type, lda), 1}, conjugates, m, n); \
    }

// NOLINTBEGIN(readability-non-const-parameter): the stream writes through these pointers
PRODUCTS(S, float, CUDA_R_32F)
PRODUCTS(D, double, CUDA_R_64F)
PRODUCTS(C, cuComplex, CUDA_C_32F)
PRODUCTS(Z, cuDoubleComplex, CUDA_C_64F)
FORMS(Hgemm, GEMM, __simt_blas_half, CUDA_R_16F)
BLAS_CALL(Cgemm3m, __SIMT_BLAS_GEMM(cuComplex, __SIMT_BLAS_SINGLE)) GEMM(CUDA_C_32F, SINGLE, 1)
BLAS_CALL(Zgemm3m, __SIMT_BLAS_GEMM(cuDoubleComplex, __SIMT_BLAS_SINGLE)) GEMM(CUDA_C_64F, SINGLE, 1)
GER(Sger, float, CUDA_R_32F, false)
GER(Dger, double, CUDA_R_64F, false)
GER(Cgeru, cuComplex, CUDA_C_32F, false)
GER(Cgerc, cuComplex, CUDA_C_32F, true)
GER(Zgeru, cuDoubleComplex, CUDA_C_64F, false)
GER(Zgerc, cuDoubleComplex, CUDA_C_64F, true)
// NOLINTEND(readability-non-const-parameter)

#define GEMM_EX(FORM, count, compute_type) \
    gemm_ex(&(Call){.call_name = __func__, handle, alpha, beta, .a = FORM(a, a_type, lda), FORM(b, b_type, ldb), FORM(c, c_type, ldc), count}, \
            compute_type, op_a, op_b, m, n, k)
BLAS_CALL(SgemmEx, __SIMT_BLAS_GEMM_EX(float, __SIMT_BLAS_SINGLE_EX)) {
    return tensor_is_complex(c_type) ? BLAS_UNSUPPORTED(__func__, "C is complex") : GEMM_EX(SINGLE, 1, CUBLAS_COMPUTE_32F);
}
BLAS_CALL(CgemmEx, __SIMT_BLAS_GEMM_EX(cuComplex, __SIMT_BLAS_SINGLE_EX)) {
    return tensor_is_complex(c_type) ? GEMM_EX(SINGLE, 1, CUBLAS_COMPUTE_32F) : BLAS_UNSUPPORTED(__func__, "C is not complex");
}
BLAS_CALL(GemmEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_SINGLE_EX), __SIMT_BLAS_METHOD) {
    return (void)algorithm, GEMM_EX(SINGLE, 1, compute_type);
}
BLAS_CALL(GemmBatchedEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_LISTED_EX), int batch_count, __SIMT_BLAS_METHOD) {
    return (void)algorithm, GEMM_EX(LISTED, batch_count, compute_type);
}
BLAS_CALL(GemmStridedBatchedEx, __SIMT_BLAS_GEMM_EX(void, __SIMT_BLAS_STRIDED_EX), int batch_count, __SIMT_BLAS_METHOD) {
    return (void)algorithm, GEMM_EX(STRIDED, batch_count, compute_type);
}
// clang-format on
