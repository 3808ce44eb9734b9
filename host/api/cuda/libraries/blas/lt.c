// cuBLASLt: a product that descriptors tell of.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "host/api/cuda/libraries/blas/product.h"

// A descriptor is an array of its attributes' values, by their numbers. These are their sizes in bytes.
#define LAYOUT(name) CUBLASLT_MATRIX_LAYOUT_##name
#define MATMUL(name) CUBLASLT_MATMUL_DESC_##name
#define PREFERENCE(name) CUBLASLT_MATMUL_PREF_##name
// clang-format off
static const uint8_t MatrixLayout_sizes[] = {
    [LAYOUT(TYPE)] = 4, [LAYOUT(ORDER)] = 4, [LAYOUT(ROWS)] = 8, [LAYOUT(COLS)] = 8, [LAYOUT(LD)] = 8,
    [LAYOUT(BATCH_COUNT)] = 4, [LAYOUT(STRIDED_BATCH_OFFSET)] = 8, [LAYOUT(PLANE_OFFSET)] = 8};
static const uint8_t MatmulDesc_sizes[] = {
    [MATMUL(COMPUTE_TYPE)] = 4, [MATMUL(SCALE_TYPE)] = 4, [MATMUL(POINTER_MODE)] = 4, [MATMUL(TRANSA)] = 4,
    [MATMUL(TRANSB)] = 4, [MATMUL(TRANSC)] = 4, [MATMUL(FILL_MODE)] = 4, [MATMUL(EPILOGUE)] = 4, [MATMUL(BIAS_POINTER)] = 8,
    [MATMUL(BIAS_BATCH_STRIDE)] = 8, [MATMUL(EPILOGUE_AUX_POINTER)] = 8, [MATMUL(EPILOGUE_AUX_LD)] = 8,
    [MATMUL(EPILOGUE_AUX_BATCH_STRIDE)] = 8, [MATMUL(ALPHA_VECTOR_BATCH_STRIDE)] = 8, [MATMUL(SM_COUNT_TARGET)] = 4,
    [MATMUL(A_SCALE_POINTER)] = 8, [MATMUL(B_SCALE_POINTER)] = 8, [MATMUL(C_SCALE_POINTER)] = 8, [MATMUL(D_SCALE_POINTER)] = 8,
    [MATMUL(AMAX_D_POINTER)] = 8, [MATMUL(EPILOGUE_AUX_DATA_TYPE)] = 4, [MATMUL(EPILOGUE_AUX_SCALE_POINTER)] = 8,
    [MATMUL(EPILOGUE_AUX_AMAX_POINTER)] = 8, [MATMUL(FAST_ACCUM)] = 1, [MATMUL(BIAS_DATA_TYPE)] = 4};
// clang-format on

// A preference only narrows the choice of a kernel. Its attributes are too many for a word each, so it packs
// them, and nothing but its own calls reads them.
static const uint8_t MatmulPreference_sizes[] = {[PREFERENCE(SEARCH_MODE)] = 4,
                                                 [PREFERENCE(MAX_WORKSPACE_BYTES)] = 8,
                                                 [PREFERENCE(REDUCTION_SCHEME_MASK)] = 4,
                                                 [PREFERENCE(MIN_ALIGNMENT_A_BYTES)] = 4,
                                                 [PREFERENCE(MIN_ALIGNMENT_B_BYTES)] = 4,
                                                 [PREFERENCE(MIN_ALIGNMENT_C_BYTES)] = 4,
                                                 [PREFERENCE(MIN_ALIGNMENT_D_BYTES)] = 4,
                                                 [PREFERENCE(MAX_WAVES_COUNT)] = 4,
                                                 [PREFERENCE(IMPL_MASK)] = 8};

// NULL, with the call failed, unless the descriptor has this attribute with this size.
static void *attribute_at(const char *call_name, void *descriptor, const uint8_t *sizes, size_t count,
                          unsigned attribute, size_t size_bytes) {
    if (!descriptor || attribute >= count || !sizes[attribute]) {
        (void)BLAS_INVALID(call_name, "the descriptor is NULL, or simt has no attribute %u of it", attribute);
        return NULL;
    }
    if (size_bytes != sizes[attribute]) {
        (void)BLAS_INVALID(call_name, "attribute %u has %u bytes, not %zu", attribute, sizes[attribute],
                           size_bytes);
        return NULL;
    }
    size_t offset_bytes = 0;
    for (unsigned i = 0; i < attribute; i++)
        offset_bytes += sizes == MatmulPreference_sizes ? sizes[i] : sizeof(uint64_t);
    return (char *)descriptor + offset_bytes;
}

// clang-format off
#define DESCRIPTOR(Name, Attribute) \
    BLAS_CALL(Lt##Name##Destroy, cublasLt##Name##_t descriptor) { \
        free(descriptor); \
        return CUBLAS_STATUS_SUCCESS; \
    } \
    BLAS_CALL(Lt##Name##SetAttribute, cublasLt##Name##_t descriptor, Attribute attribute, const void *value, size_t size_bytes) { \
        void *place = attribute_at(__func__, descriptor, Name##_sizes, COUNT_OF(Name##_sizes), attribute, size_bytes); \
        if (!place || !value) \
            return CUBLAS_STATUS_INVALID_VALUE; \
        memcpy(place, value, size_bytes); \
        return CUBLAS_STATUS_SUCCESS; \
    } \
    BLAS_CALL(Lt##Name##GetAttribute, cublasLt##Name##_t descriptor, Attribute attribute, void *value, size_t size_bytes, \
              size_t *written_bytes) { \
        bool asks_size = !size_bytes && (unsigned)attribute < COUNT_OF(Name##_sizes); \
        size_t wanted_bytes = asks_size ? Name##_sizes[attribute] : size_bytes; \
        void *place = attribute_at(__func__, descriptor, Name##_sizes, COUNT_OF(Name##_sizes), attribute, wanted_bytes); \
        if (!place || (asks_size ? !written_bytes : !value)) \
            return CUBLAS_STATUS_INVALID_VALUE; \
        if (!asks_size) \
            memcpy(value, place, size_bytes); \
        if (written_bytes) \
            *written_bytes = wanted_bytes; \
        return CUBLAS_STATUS_SUCCESS; \
    }
DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

#define INIT(Name, ...) { \
    if (!descriptor) \
        return BLAS_INVALID(__func__, "the descriptor is NULL"); \
    *descriptor = (cublasLt##Name##Opaque_t){{__VA_ARGS__}}; \
    return CUBLAS_STATUS_SUCCESS; }
#define CREATE(init) { \
    if (!made) \
        return BLAS_INVALID(__func__, "the place for the descriptor is NULL"); \
    return (*made = malloc(sizeof **made)) ? (init) : CUBLAS_STATUS_ALLOC_FAILED; }

// A type of -1 leaves it to the product.
BLAS_CALL(LtMatrixLayoutInit, cublasLtMatrixLayout_t descriptor, __SIMT_LT_LAYOUT_PARAMETERS)
    INIT(MatrixLayout, [LAYOUT(TYPE)] = type, [LAYOUT(ROWS)] = rows, [LAYOUT(COLS)] = columns, [LAYOUT(LD)] = (uint64_t)ld,
         [LAYOUT(BATCH_COUNT)] = 1)
BLAS_CALL(LtMatmulDescInit, cublasLtMatmulDesc_t descriptor, cublasComputeType_t compute_type, cudaDataType scale_type)
    INIT(MatmulDesc, [MATMUL(COMPUTE_TYPE)] = compute_type, [MATMUL(SCALE_TYPE)] = scale_type,
         [MATMUL(FILL_MODE)] = CUBLAS_FILL_MODE_FULL, [MATMUL(EPILOGUE)] = CUBLASLT_EPILOGUE_DEFAULT,
         [MATMUL(EPILOGUE_AUX_DATA_TYPE)] = UINT32_MAX, [MATMUL(BIAS_DATA_TYPE)] = UINT32_MAX)
BLAS_CALL(LtMatmulPreferenceInit, cublasLtMatmulPreference_t descriptor) INIT(MatmulPreference, 0)
BLAS_CALL(LtMatrixLayoutCreate, cublasLtMatrixLayout_t *made, __SIMT_LT_LAYOUT_PARAMETERS)
    CREATE(cublasLtMatrixLayoutInit(*made, type, rows, columns, ld))
BLAS_CALL(LtMatmulDescCreate, cublasLtMatmulDesc_t *made, cublasComputeType_t compute_type, cudaDataType scale_type)
    CREATE(cublasLtMatmulDescInit(*made, compute_type, scale_type))
BLAS_CALL(LtMatmulPreferenceCreate, cublasLtMatmulPreference_t *made) CREATE(cublasLtMatmulPreferenceInit(*made))
    // clang-format on

    static cublasStatus_t
    add_matrix(Job *job, ProductTensor index, const char *name, cublasLtMatrixLayout_t layout, uint64_t op) {
    if (!layout)
        return BLAS_INVALID(job->call_name, "the layout of %s is NULL", name);
    const uint64_t *of = layout->data;
    if (of[LAYOUT(ORDER)] > CUBLASLT_ORDER_ROW || of[LAYOUT(PLANE_OFFSET)])
        return BLAS_UNSUPPORTED(job->call_name, "%s is tiled or planar, and simt has only rows and columns",
                                name);
    bool is_by_rows = of[LAYOUT(ORDER)] == CUBLASLT_ORDER_ROW;
    int64_t ld = (int64_t)of[LAYOUT(LD)];
    TensorAxis rows = {(int64_t)of[LAYOUT(ROWS)], is_by_rows ? ld : 1},
               columns = {(int64_t)of[LAYOUT(COLS)], is_by_rows ? 1 : ld};
    if (MAX(of[LAYOUT(ROWS)], of[LAYOUT(COLS)]) > INT_MAX || op > CUBLAS_OP_C)
        return BLAS_INVALID(job->call_name, "a size of %s, or the operation on it, is out of range", name);
    if (ld < (is_by_rows ? columns : rows).count)
        return BLAS_INVALID(
            job->call_name, "the leading dimension of %s is %lld, but a %s of it has %lld elements", name,
            (long long)ld, is_by_rows ? "row" : "column", (long long)(is_by_rows ? columns : rows).count);
    if (index == PRODUCT_A)
        job->batch_count = of[LAYOUT(BATCH_COUNT)];
    if (of[LAYOUT(BATCH_COUNT)] != job->batch_count || job->batch_count > INT_MAX)
        return BLAS_INVALID(job->call_name, "the batch count of %s is negative, or differs from that of A",
                            name);
    job->tensors[index] = (Tensor){name,
                                   NULL,
                                   (cudaDataType)of[LAYOUT(TYPE)],
                                   {op ? columns : rows, op ? rows : columns},
                                   .is_conjugated = op == CUBLAS_OP_C,
                                   .is_read = index != PRODUCT_D};
    job->batch_steps[index] = (int64_t)of[LAYOUT(STRIDED_BATCH_OFFSET)];
    return CUBLAS_STATUS_SUCCESS;
}

static bool is_fp8(cudaDataType type) {
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

static bool types_agree(const Tensor *tensors, const uint64_t *of) {
    cudaDataType a = tensors[PRODUCT_A].type, b = tensors[PRODUCT_B].type, c = tensors[PRODUCT_C].type,
                 d = tensors[PRODUCT_D].type, scale = (cudaDataType)of[MATMUL(SCALE_TYPE)], usual_scale;
    cublasComputeType_t compute_type = (cublasComputeType_t)of[MATMUL(COMPUTE_TYPE)];
    if (is_fp8(a))
        return is_fp8(b) && scale == CUDA_R_32F && (c == d || is_fp8(d)) &&
               product_scale_type(compute_type, c, c, &usual_scale) && usual_scale == scale;
    if (a == CUDA_R_8I && d == a && compute_type == CUBLAS_COMPUTE_32I)
        return b == a && c == d && scale == CUDA_R_32F;
    return a == b && c == d && product_scale_type(compute_type, a, d, &usual_scale) && scale == usual_scale;
}

static const void *pointer_in(const uint64_t *of, cublasLtMatmulDescAttributes_t attribute) {
    return (const void *)(uintptr_t)of[attribute];
}

static cudaDataType type_in(const uint64_t *of, cublasLtMatmulDescAttributes_t attribute,
                            cudaDataType otherwise) {
    return of[attribute] == UINT32_MAX ? otherwise : (cudaDataType)of[attribute];
}

static cublasStatus_t add_epilogue(Job *job, const uint64_t *of) {
    const Tensor *d = &job->tensors[PRODUCT_D];
    int epilogue = job->variant = (int)of[MATMUL(EPILOGUE)];
    bool adds_bias = epilogue & CUBLASLT_EPILOGUE_BIAS, sums_bias = false, reads_aux = false,
         writes_aux = false;
    switch ((cublasLtEpilogue_t)epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT:
    case CUBLASLT_EPILOGUE_BIAS:
    case CUBLASLT_EPILOGUE_RELU:
    case CUBLASLT_EPILOGUE_RELU_BIAS:
    case CUBLASLT_EPILOGUE_GELU:
    case CUBLASLT_EPILOGUE_GELU_BIAS: break;
    case CUBLASLT_EPILOGUE_GELU_AUX:
    case CUBLASLT_EPILOGUE_GELU_AUX_BIAS: writes_aux = true; break;
    case CUBLASLT_EPILOGUE_DGELU: reads_aux = true; break;
    case CUBLASLT_EPILOGUE_DGELU_BGRAD: reads_aux = sums_bias = true; break;
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB: sums_bias = true; break;
    default: return BLAS_UNSUPPORTED(job->call_name, "simt does not have epilogue %d", epilogue);
    }
    if (of[MATMUL(BIAS_POINTER)] && !adds_bias && !sums_bias)
        return BLAS_INVALID(job->call_name, "there is a bias, but the epilogue takes none");
    if (epilogue != CUBLASLT_EPILOGUE_DEFAULT && tensor_is_complex(d->type))
        return BLAS_UNSUPPORTED(job->call_name, "a complex product can have no epilogue");
    cudaDataType type = d->type == CUDA_R_8I ? CUDA_R_32F : job->tensors[PRODUCT_C].type;
    if (is_fp8(job->tensors[PRODUCT_A].type) && type == CUDA_R_32F)
        type = CUDA_R_16BF;
    if (adds_bias || sums_bias)
        job->tensors[PRODUCT_BIAS] = (Tensor){"bias",
                                              pointer_in(of, MATMUL(BIAS_POINTER)),
                                              type_in(of, MATMUL(BIAS_DATA_TYPE), type),
                                              {{d->axes[epilogue == CUBLASLT_EPILOGUE_BGRADB].count, 1}},
                                              .is_read = adds_bias,
                                              .is_written = sums_bias};
    if (reads_aux || writes_aux)
        job->tensors[PRODUCT_AUX] =
            (Tensor){"the auxiliary matrix",
                     pointer_in(of, MATMUL(EPILOGUE_AUX_POINTER)),
                     type_in(of, MATMUL(EPILOGUE_AUX_DATA_TYPE), d->type),
                     {{d->axes[0].count, 1}, {d->axes[1].count, (int64_t)of[MATMUL(EPILOGUE_AUX_LD)]}},
                     .is_read = reads_aux,
                     .is_written = writes_aux};
    job->batch_steps[PRODUCT_BIAS] = (int64_t)of[MATMUL(BIAS_BATCH_STRIDE)];
    job->batch_steps[PRODUCT_AUX] = (int64_t)of[MATMUL(EPILOGUE_AUX_BATCH_STRIDE)];

    static const char *const names[] = {"A scale", "B scale", "C scale", "D scale", "D maximum"};
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        const void *pointer = pointer_in(of, MATMUL(A_SCALE_POINTER) + i);
        bool is_result = PRODUCT_A_SCALE + i == PRODUCT_D_MAX;
        if (pointer)
            job->tensors[PRODUCT_A_SCALE + i] =
                (Tensor){names[i], pointer, CUDA_R_32F, .is_read = !is_result, .is_written = is_result};
    }
    return CUBLAS_STATUS_SUCCESS;
}

// All of the job that the descriptors tell.
static cublasStatus_t describe(Job *job, cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                               const cublasLtMatrixLayout_t layouts[4]) {
    BLAS_TRY(blas_check_handle(job->call_name, handle));
    if (!descriptor)
        return BLAS_INVALID(job->call_name, "the descriptor is NULL");
    const uint64_t *of = descriptor->data;
    if (of[MATMUL(POINTER_MODE)] > CUBLASLT_POINTER_MODE_DEVICE ||
        of[MATMUL(FILL_MODE)] != CUBLAS_FILL_MODE_FULL || of[MATMUL(EPILOGUE_AUX_SCALE_POINTER)] ||
        of[MATMUL(EPILOGUE_AUX_AMAX_POINTER)])
        return BLAS_UNSUPPORTED(
            job->call_name, "simt has no vectors of alpha, triangular results or scaled auxiliary matrices");
    BLAS_TRY(add_matrix(job, PRODUCT_A, "A", layouts[0], of[MATMUL(TRANSA)]));
    BLAS_TRY(add_matrix(job, PRODUCT_B, "B", layouts[1], of[MATMUL(TRANSB)]));
    BLAS_TRY(add_matrix(job, PRODUCT_C, "C", layouts[2] ? layouts[2] : layouts[3], of[MATMUL(TRANSC)]));
    BLAS_TRY(add_matrix(job, PRODUCT_D, "D", layouts[3], CUBLAS_OP_N));
    const TensorAxis *a = job->tensors[PRODUCT_A].axes, *b = job->tensors[PRODUCT_B].axes,
                     *c = job->tensors[PRODUCT_C].axes, *d = job->tensors[PRODUCT_D].axes;
#define SHAPE(axes) (int)axes[0].count, (int)axes[1].count
    if (a[1].count != b[0].count || a[0].count != d[0].count || b[1].count != d[1].count ||
        c[0].count != d[0].count || c[1].count != d[1].count)
        return BLAS_INVALID(
            job->call_name,
            "after their operations A is %d x %d, B %d x %d, C %d x %d and D %d x %d, which do not fit",
            SHAPE(a), SHAPE(b), SHAPE(c), SHAPE(d));
    if (!types_agree(job->tensors, of))
        return BLAS_UNSUPPORTED(
            job->call_name, "the types of the matrices, the scales and the computation do not go together");
    job->arithmetic = product_arithmetic(job->tensors[PRODUCT_A].type,
                                         of[MATMUL(COMPUTE_TYPE)] >= CUBLAS_COMPUTE_32F_FAST_16F);
    return add_epilogue(job, of);
}

// There is one algorithm, and it needs no workspace.
BLAS_CALL(LtMatmulAlgoGetHeuristic, cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
          cublasLtMatrixLayout_t a_layout, cublasLtMatrixLayout_t b_layout, cublasLtMatrixLayout_t c_layout,
          cublasLtMatrixLayout_t d_layout, cublasLtMatmulPreference_t preference, int wanted_count,
          cublasLtMatmulHeuristicResult_t results[], int *result_count) {
    if (!preference || wanted_count <= 0 || !results || !result_count)
        return BLAS_INVALID(__func__, "it needs a preference, and room for a result");
    *result_count = 0;
    BLAS_TRY(describe(&(Job){.call_name = __func__}, handle, descriptor,
                      (cublasLtMatrixLayout_t[]){a_layout, b_layout, c_layout, d_layout}));
    results[(*result_count)++] = (cublasLtMatmulHeuristicResult_t){.wavesCount = 1};
    return CUBLAS_STATUS_SUCCESS;
}

BLAS_CALL(LtMatmul, cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void *alpha,
          const void *a, cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
          const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
          cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
          size_t workspace_bytes, cudaStream_t stream) {
    (void)algorithm, (void)workspace, (void)workspace_bytes;
    Job job = {.call_name = __func__, .stream = stream};
    BLAS_TRY(describe(&job, handle, descriptor,
                      (cublasLtMatrixLayout_t[]){a_layout, b_layout, c_layout, d_layout}));
    Tensor *tensors = job.tensors;
    cudaDataType scale_type = (cudaDataType)descriptor->data[MATMUL(SCALE_TYPE)];
    bool is_on_host = descriptor->data[MATMUL(POINTER_MODE)] == CUBLASLT_POINTER_MODE_HOST;
    tensors[PRODUCT_ALPHA] = blas_scalar("alpha", alpha, scale_type, is_on_host);
    tensors[PRODUCT_BETA] = blas_scalar("beta", beta, scale_type, is_on_host);
    tensors[PRODUCT_A].pointer = a, tensors[PRODUCT_B].pointer = b, tensors[PRODUCT_C].pointer = c,
    tensors[PRODUCT_D].pointer = d;
    if (c == d && !memcmp(tensors[PRODUCT_C].axes, tensors[PRODUCT_D].axes, sizeof tensors->axes))
        tensors[PRODUCT_C].name = NULL;
    return product_submit(&job);
}
