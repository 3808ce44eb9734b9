// cuBLASLt: D = epilogue(alpha op(A) op(B) + beta C), told through descriptors.
#pragma once

#include <cublas_v2.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct cublasLtContext *cublasLtHandle_t;
// A program may keep a descriptor in a variable of its own, and call its Init in place of its Create.
typedef struct { uint64_t data[8]; } cublasLtMatrixLayoutOpaque_t, *cublasLtMatrixLayout_t;
typedef struct { uint64_t data[32]; } cublasLtMatmulDescOpaque_t, *cublasLtMatmulDesc_t;
typedef struct { uint64_t data[8]; } cublasLtMatmulPreferenceOpaque_t, *cublasLtMatmulPreference_t;
typedef struct { uint64_t data[8]; } cublasLtMatmulAlgo_t;
typedef struct {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
} cublasLtMatmulHeuristicResult_t;

typedef enum {
    CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW, CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C, CUBLASLT_ORDER_COL32_2R_4R4,
} cublasLtOrder_t;
typedef enum {
    CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
} cublasLtPointerMode_t;
// Sets of bits: 2 is ReLU, 4 a bias, 32 GELU, and 128 an auxiliary matrix.
typedef enum {
    CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_RELU = 2, CUBLASLT_EPILOGUE_BIAS = 4, CUBLASLT_EPILOGUE_RELU_BIAS = 6,
    CUBLASLT_EPILOGUE_GELU = 32, CUBLASLT_EPILOGUE_GELU_BIAS = 36, CUBLASLT_EPILOGUE_RELU_AUX = 130,
    CUBLASLT_EPILOGUE_RELU_AUX_BIAS = 134, CUBLASLT_EPILOGUE_DRELU = 136, CUBLASLT_EPILOGUE_DRELU_BGRAD = 152,
    CUBLASLT_EPILOGUE_GELU_AUX = 160, CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164, CUBLASLT_EPILOGUE_DGELU = 192,
    CUBLASLT_EPILOGUE_DGELU_BGRAD = 208, CUBLASLT_EPILOGUE_BGRADA = 256, CUBLASLT_EPILOGUE_BGRADB = 512,
} cublasLtEpilogue_t;

typedef enum {
    CUBLASLT_MATRIX_LAYOUT_TYPE, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_ROWS, CUBLASLT_MATRIX_LAYOUT_COLS,
    CUBLASLT_MATRIX_LAYOUT_LD, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
    CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET,
} cublasLtMatrixLayoutAttribute_t;
typedef enum {
    CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_POINTER_MODE,
    CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_TRANSC, CUBLASLT_MATMUL_DESC_FILL_MODE,
    CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE,
    CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, CUBLASLT_MATMUL_DESC_FAST_ACCUM, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
} cublasLtMatmulDescAttributes_t;
typedef enum {
    CUBLASLT_MATMUL_PREF_SEARCH_MODE, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK = 3,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
    CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, CUBLASLT_MATMUL_PREF_IMPL_MASK = 12,
} cublasLtMatmulPreferenceAttributes_t;

__SIMT_BLAS(LtCreate, cublasLtHandle_t *handle)
__SIMT_BLAS(LtDestroy, cublasLtHandle_t handle)
size_t cublasLtGetVersion(void);
const char *cublasLtGetStatusName(cublasStatus_t status);
const char *cublasLtGetStatusString(cublasStatus_t status);

#define __SIMT_LT_LAYOUT_PARAMETERS cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld
__SIMT_BLAS(LtMatrixLayoutCreate, cublasLtMatrixLayout_t *made, __SIMT_LT_LAYOUT_PARAMETERS)
__SIMT_BLAS(LtMatrixLayoutInit, cublasLtMatrixLayout_t descriptor, __SIMT_LT_LAYOUT_PARAMETERS)
__SIMT_BLAS(LtMatmulDescCreate, cublasLtMatmulDesc_t *made, cublasComputeType_t compute_type, cudaDataType scale_type)
__SIMT_BLAS(LtMatmulDescInit, cublasLtMatmulDesc_t descriptor, cublasComputeType_t compute_type, cudaDataType scale_type)
__SIMT_BLAS(LtMatmulPreferenceCreate, cublasLtMatmulPreference_t *made)
__SIMT_BLAS(LtMatmulPreferenceInit, cublasLtMatmulPreference_t descriptor)
#define __SIMT_LT_DESCRIPTOR(Name, Attribute) \
    __SIMT_BLAS(Lt##Name##Destroy, cublasLt##Name##_t descriptor) \
    __SIMT_BLAS(Lt##Name##SetAttribute, cublasLt##Name##_t descriptor, Attribute attribute, const void *value, \
                size_t size_bytes) \
    __SIMT_BLAS(Lt##Name##GetAttribute, cublasLt##Name##_t descriptor, Attribute attribute, void *value, \
                size_t size_bytes, size_t *written_bytes)
__SIMT_LT_DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
__SIMT_LT_DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
__SIMT_LT_DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

__SIMT_BLAS(LtMatmulAlgoGetHeuristic, cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
            cublasLtMatrixLayout_t a_layout, cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout,
            cublasLtMatrixLayout_t d_layout, cublasLtMatmulPreference_t preference, int wanted_count,
            cublasLtMatmulHeuristicResult_t results[], int *result_count)
__SIMT_BLAS(LtMatmul, cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void *alpha, const void *a,
            cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
            const void *c, cublasLtMatrixLayout_t c_layout, void *d, cublasLtMatrixLayout_t d_layout,
            const cublasLtMatmulAlgo_t *algorithm, void *workspace, size_t workspace_bytes, cudaStream_t stream)

// The calls that simt lacks. They take any arguments, and fail with a line that names them.
#define __SIMT_LT_LACKING(X) \
    X(LtMatmulAlgoGetIds) X(LtMatmulAlgoInit) X(LtMatmulAlgoCheck) X(LtMatmulAlgoCapGetAttribute) \
    X(LtMatmulAlgoConfigSetAttribute) X(LtMatmulAlgoConfigGetAttribute) X(LtMatrixTransform) \
    X(LtMatrixTransformDescCreate) X(LtMatrixTransformDescDestroy) X(LtMatrixTransformDescSetAttribute)
typedef struct cublasLtMatrixTransformDescOpaque *cublasLtMatrixTransformDesc_t;
#define __SIMT_LT_ANY_ARGUMENTS(name) __SIMT_BLAS(name, const void *first, ...)
__SIMT_LT_LACKING(__SIMT_LT_ANY_ARGUMENTS)
// clang-format on

#ifdef __cplusplus
}
#endif
