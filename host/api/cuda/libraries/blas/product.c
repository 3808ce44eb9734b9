#include "host/api/cuda/libraries/blas/product.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

// Of cublasLtEpilogue_t, which has no names for these alone.
enum { GELU_GRADIENT = 64, BIAS_GRADIENT = 16 };

// GELU is x Φ(x), in the usual approximation by tanh.
static const double gelu_cubic = 0.044715, root_of_2_over_pi = 0.7978845608028654;

static double gelu_tanh(double x) {
    return tanh(root_of_2_over_pi * (x + gelu_cubic * x * x * x));
}

static double gelu_slope(double x) {
    double t = gelu_tanh(x);
    return (1 + t + x * (1 - t * t) * root_of_2_over_pi * (1 + 3 * gelu_cubic * x * x)) / 2;
}

static double scale_of(double *const *dense, ProductTensor scale) {
    return dense[scale] ? *dense[scale] : 1;
}

static void apply_epilogue(double *const *dense, size_t m, size_t n, int epilogue) {
    double *d = dense[PRODUCT_D], *bias = dense[PRODUCT_BIAS], *aux = dense[PRODUCT_AUX];
    for (size_t i = 0; i < m * n; i++) {
        if (epilogue & CUBLASLT_EPILOGUE_BIAS)
            d[i] += bias[i % m];
        if (epilogue & CUBLASLT_EPILOGUE_RELU)
            d[i] = fmax(d[i], 0);
        if (epilogue & CUBLASLT_EPILOGUE_GELU) {
            if (aux)
                aux[i] = d[i];
            d[i] *= (1 + gelu_tanh(d[i])) / 2;
        }
        if (aux && epilogue & GELU_GRADIENT)
            d[i] *= gelu_slope(aux[i]);
        if (epilogue & BIAS_GRADIENT)
            bias[i % m] += d[i];
        if (dense[PRODUCT_D_MAX])
            *dense[PRODUCT_D_MAX] = fmax(*dense[PRODUCT_D_MAX], fabs(d[i]));
        d[i] *= scale_of(dense, PRODUCT_D_SCALE);
    }
}

static bool multiply(const Tensor *tensors, double *const *dense, int epilogue) {
    const double *a = dense[PRODUCT_A], *b = dense[PRODUCT_B], *alpha = dense[PRODUCT_ALPHA],
                 *beta = dense[PRODUCT_BETA];
    double *d = dense[PRODUCT_D];
    int m = (int)tensors[PRODUCT_D].axes[0].count, n = (int)tensors[PRODUCT_D].axes[1].count;
    int k = a ? (int)tensors[PRODUCT_A].axes[1].count : 0, ldb = k ? k : 1;
    if (dense[PRODUCT_C])
        memcpy(d, dense[PRODUCT_C], tensor_double_count(&tensors[PRODUCT_D]) * sizeof *d);
    if (tensor_is_complex(tensors[PRODUCT_D].type)) {
        cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, alpha, a, m, b, ldb, beta, d, m);
        return true;
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k,
                *alpha * scale_of(dense, PRODUCT_A_SCALE) * scale_of(dense, PRODUCT_B_SCALE), a, m, b, ldb,
                *beta * scale_of(dense, PRODUCT_C_SCALE), d, m);
    if (epilogue > CUBLASLT_EPILOGUE_DEFAULT || dense[PRODUCT_D_SCALE] || dense[PRODUCT_D_MAX])
        apply_epilogue(dense, (size_t)m, (size_t)n, epilogue);
    for (size_t i = 0; epilogue == CUBLASLT_EPILOGUE_BGRADA && i < (size_t)m * (size_t)k; i++)
        dense[PRODUCT_BIAS][i % (size_t)m] += a[i];
    for (size_t i = 0; epilogue == CUBLASLT_EPILOGUE_BGRADB && i < (size_t)k * (size_t)n; i++)
        dense[PRODUCT_BIAS][i / (size_t)k] += b[i];
    return true;
}

cublasStatus_t product_submit(Job *job) {
    Tensor *tensors = job->tensors, *d = &tensors[PRODUCT_D], *beta = &tensors[PRODUCT_BETA];
    int64_t m = d->axes[0].count, n = d->axes[1].count, k = tensors[PRODUCT_A].axes[1].count;
    if (!m || !n || !job->batch_count)
        return CUBLAS_STATUS_SUCCESS;
    job->compute = multiply;
    job->operations = (tensor_is_complex(d->type) ? 8.0 : 2.0) * (double)m * (double)n * (double)k;
    // What is multiplied by zero is not read, and need not be there. A beta on the device may be zero.
    if (!k || (blas_is_zero(&tensors[PRODUCT_ALPHA]) && job->variant < CUBLASLT_EPILOGUE_BGRADA))
        tensors[PRODUCT_A].name = tensors[PRODUCT_B].name = NULL;
    if (blas_is_zero(beta))
        tensors[PRODUCT_C].name = NULL;
    else if (!tensors[PRODUCT_C].name)
        d->is_read = beta->is_on_host, d->may_be_read = true;
    d->is_written = true;
    return blas_submit(job);
}

LibraryArithmetic product_arithmetic(cudaDataType type, bool allows_less_precision) {
    switch (tensor_element_bytes(type) >> tensor_is_complex(type)) {
    case 1: return LIBRARY_8_BITS;
    case 2: return LIBRARY_16_BITS;
    case 4: return allows_less_precision ? LIBRARY_TF32 : LIBRARY_FLOAT;
    default: return LIBRARY_DOUBLE;
    }
}

bool product_scale_type(cublasComputeType_t compute_type, cudaDataType input, cudaDataType output,
                        cudaDataType *scale) {
    bool is_narrow = input == CUDA_R_16F || input == CUDA_R_16BF;
    switch (compute_type) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: *scale = CUDA_R_16F; return input == CUDA_R_16F && output == input;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: *scale = CUDA_R_32I; return input == CUDA_R_8I && output == CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        *scale = input;
        return (input == CUDA_R_64F || input == CUDA_C_64F) && output == input;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
        *scale = tensor_is_complex(output) ? CUDA_C_32F : CUDA_R_32F;
        return output == CUDA_C_32F   ? input == CUDA_C_32F || input == CUDA_C_8I
               : output == CUDA_R_32F ? input == CUDA_R_32F || input == CUDA_R_8I || is_narrow
                                      : is_narrow && output == input;
    }
    return false;
}
