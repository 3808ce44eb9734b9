// D = epilogue(alpha A B + beta C), which every product of cuBLAS and cuBLASLt comes to.
#pragma once

#include "host/api/cuda/libraries/blas/blas.h"

// The tensors of its job. Where C is absent, D stands for it. Only cuBLASLt has those after D.
typedef enum {
    PRODUCT_ALPHA,
    PRODUCT_BETA,
    PRODUCT_A,
    PRODUCT_B,
    PRODUCT_C,
    PRODUCT_D,
    PRODUCT_BIAS,
    PRODUCT_AUX, // what GELU was, or is to be, applied to
    PRODUCT_A_SCALE,
    PRODUCT_B_SCALE,
    PRODUCT_C_SCALE,
    PRODUCT_D_SCALE,
    PRODUCT_D_MAX,
} ProductTensor;

// Sets the rest of a job that has its tensors, and submits it. Its variant is a cublasLtEpilogue_t.
cublasStatus_t product_submit(Job *job);
// What the GPU would multiply in.
LibraryArithmetic product_arithmetic(cudaDataType type, bool allows_less_precision);
// The type of alpha and beta; false if these types do not go together.
bool product_scale_type(cublasComputeType_t compute_type, cudaDataType input, cudaDataType output,
                        cudaDataType *scale);
