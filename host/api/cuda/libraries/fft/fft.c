// cuFFT, over FFTW. A plan only holds the shape, and FFTW plans each execution.
#pragma GCC visibility push(default)
#include <cufftXt.h>
#pragma GCC visibility pop

#include <fftw3.h>
#include <limits.h>
#include <math.h>

#include "host/api/cuda/libraries/common/job.h"

enum { MAX_RANK = 3, BATCH_AXIS = MAX_RANK };
enum { IN, OUT };

// Element [x][y][z] of member b is at b * distance + ((x * sizes[1] + y) * sizes[2] + z) * stride.
typedef struct {
    long long sizes[MAX_RANK], stride, distance;
} Layout;

typedef struct {
    int rank; // 0 in a handle that has no plan yet
    long long sizes[MAX_RANK], batch_count;
    cufftType type;
    bool has_layouts; // otherwise the data is packed
    Layout layouts[2];
} Shape;

typedef struct {
    LibraryObject object;
    Shape shape;
} Plan;

static bool is_double(cufftType type) {
    return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D;
}

static bool is_real(cufftType type, int side) {
    return side == IN ? type == CUFFT_R2C || type == CUFFT_D2Z : type == CUFFT_C2R || type == CUFFT_Z2D;
}

static cufftResult check_shape(const char *call_name, const Shape *shape) {
    if (!is_double(shape->type) && shape->type != CUFFT_C2C && shape->type != CUFFT_R2C &&
        shape->type != CUFFT_C2R)
        return library_fail(CUFFT_INVALID_TYPE, call_name, "%#x is no type of transform", shape->type);
    if (shape->rank < 1 || shape->rank > MAX_RANK)
        return library_fail(CUFFT_INVALID_SIZE, call_name, "a transform has 1, 2 or 3 dimensions");
    double count = (double)shape->batch_count;
    bool is_positive = shape->batch_count > 0;
    for (int i = 0; i < shape->rank; i++)
        count *= (double)shape->sizes[i], is_positive &= shape->sizes[i] > 0;
    for (int side = IN; shape->has_layouts && side <= OUT; side++)
        is_positive &= shape->layouts[side].stride > 0;
    if (!is_positive)
        return library_fail(CUFFT_INVALID_SIZE, call_name,
                            "a size, a stride or the batch count is not positive");
    if (count > INT_MAX)
        return library_fail(CUFFT_INVALID_SIZE, call_name, "it has %.0f points, and simt takes at most %d",
                            count, INT_MAX);
    return CUFFT_SUCCESS;
}

static Plan *find_plan(const char *call_name, cufftHandle handle) {
    Plan *plan = library_find(handle);
    if (!plan)
        library_fail(CUFFT_INVALID_PLAN, call_name, "the plan has not been created, or has been destroyed");
    return plan;
}

// We need no room on the device.
static cufftResult estimate(const char *call_name, const Shape *shape, size_t *work_bytes) {
    if (work_bytes)
        *work_bytes = 0;
    return check_shape(call_name, shape);
}

static cufftResult make_plan(const char *call_name, cufftHandle handle, const Shape *shape,
                             size_t *work_bytes) {
    Plan *plan = find_plan(call_name, handle);
    cufftResult result = plan ? estimate(call_name, shape, work_bytes) : CUFFT_INVALID_PLAN;
    if (result == CUFFT_SUCCESS)
        plan->shape = *shape;
    return result;
}

cufftResult cufftCreate(cufftHandle *handle) {
    if (!handle)
        return library_fail(CUFFT_INVALID_VALUE, __func__, "the place for the handle is NULL");
    if (!simt_cuda_gpu())
        return CUFFT_SETUP_FAILED;
    Plan *plan = library_create(sizeof *plan);
    *handle = plan ? plan->object.number : 0;
    return plan ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

static cufftResult new_plan(const char *call_name, cufftHandle *handle, const Shape *shape) {
    cufftResult result = check_shape(call_name, shape);
    result = result ? result : cufftCreate(handle);
    return result ? result : make_plan(call_name, *handle, shape, NULL);
}

// clang-format off
#define SHAPE_MANY(name, Int) \
    static const Shape *name(Shape *shape, __SIMT_FFT_MANY(const Int)) { \
        *shape = (Shape){sizes ? rank : 0, .batch_count = batch_count, type, in_sizes && out_sizes, \
                         {{.stride = in_stride, in_distance}, {.stride = out_stride, out_distance}}}; \
        for (int i = 0; i < shape->rank && i < MAX_RANK; i++) { \
            shape->sizes[i] = sizes[i]; \
            if (in_sizes && out_sizes) \
                shape->layouts[IN].sizes[i] = in_sizes[i], shape->layouts[OUT].sizes[i] = out_sizes[i]; \
        } \
        return shape; \
    }
SHAPE_MANY(shape_many, int)
SHAPE_MANY(shape_many_64, long long)

#define PLANS(Name, PARAMETERS, shape) \
    cufftResult cufftPlan##Name(cufftHandle *handle, PARAMETERS) { return new_plan(__func__, handle, shape); } \
    cufftResult cufftMakePlan##Name(cufftHandle handle, PARAMETERS, size_t *work_bytes) { \
        return make_plan(__func__, handle, shape, work_bytes); \
    } \
    cufftResult cufftGetSize##Name(cufftHandle handle, PARAMETERS, size_t *work_bytes) { \
        return find_plan(__func__, handle) ? estimate(__func__, shape, work_bytes) : CUFFT_INVALID_PLAN; \
    } \
    cufftResult cufftEstimate##Name(PARAMETERS, size_t *work_bytes) { return estimate(__func__, shape, work_bytes); }
#define MANY &(Shape){0}, rank, sizes, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance, type, batch_count
PLANS(1d, __SIMT_FFT_1D, (&(Shape){.rank = 1, {nx}, batch_count, type}))
PLANS(2d, __SIMT_FFT_2D, (&(Shape){.rank = 2, {nx, ny}, 1, type}))
PLANS(3d, __SIMT_FFT_3D, (&(Shape){.rank = 3, {nx, ny, nz}, 1, type}))
PLANS(Many, __SIMT_FFT_MANY(int), shape_many(MANY))
PLANS(Many64, __SIMT_FFT_MANY(long long), shape_many_64(MANY))

#define X(name) cufftResult cufftXt##name(cufftHandle handle, ...) { return (void)handle, library_lacks(CUFFT_NOT_SUPPORTED, __func__); }
__SIMT_FFT_LACKING(X)
#undef X
// clang-format on

cufftResult cufftDestroy(cufftHandle handle) {
    Plan *plan = find_plan(__func__, handle);
    if (plan)
        library_destroy(plan);
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    Plan *plan = find_plan(__func__, handle);
    if (plan)
        plan->object.stream = stream;
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes) {
    const Plan *plan = find_plan(__func__, handle);
    return plan ? estimate(__func__, &plan->shape, work_bytes) : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
    (void)allocates;
    return find_plan(__func__, handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area) {
    (void)area;
    return find_plan(__func__, handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetVersion(int *version) {
    if (version)
        *version = CUFFT_VERSION;
    return version ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

cufftResult cufftGetProperty(libraryPropertyType property, int *value) {
    return library_version_part(CUFFT_VERSION, property, value) ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

// FFTW's planner is not for several threads, but the device runs one command at a time, and this copy of FFTW
// is ours alone. Without its vector code it gives the same bits on any host.
static bool transform(const Tensor *tensors, double *const *dense, int direction) {
    bool is_from_real = !tensor_is_complex(tensors[IN].type),
         is_to_real = !tensor_is_complex(tensors[OUT].type);
    const TensorAxis *axes = tensors[is_to_real ? OUT : IN].axes;
    int sizes[MAX_RANK] = {(int)axes[2].count, (int)axes[1].count, (int)axes[0].count},
        batch_count = (int)axes[BATCH_AXIS].count;
    int in_distance = (int)tensor_element_count(&tensors[IN]) / batch_count,
        out_distance = (int)tensor_element_count(&tensors[OUT]) / batch_count;
    void *in = dense[IN], *out = dense[OUT];
    unsigned flags = FFTW_ESTIMATE | FFTW_NO_SIMD;
#define ARRAYS MAX_RANK, sizes, batch_count, in, NULL, 1, in_distance, out, NULL, 1, out_distance
    fftw_plan plan = is_from_real ? fftw_plan_many_dft_r2c(ARRAYS, flags)
                     : is_to_real ? fftw_plan_many_dft_c2r(ARRAYS, flags)
                                  : fftw_plan_many_dft(ARRAYS, direction, flags);
    if (plan)
        fftw_execute(plan), fftw_destroy_plan(plan);
    fftw_cleanup();
    return plan;
}

// The complex side of a real transform has only the first half of its last axis, and one more. In place, a
// packed real side has its rows padded to that length.
static Tensor side_of(const Shape *shape, int side, const void *pointer, bool is_in_place) {
    bool has_real_side = is_real(shape->type, IN) || is_real(shape->type, OUT),
         is_real_side = is_real(shape->type, side);
    const Layout *layout = shape->has_layouts ? &shape->layouts[side] : NULL;
    Tensor tensor = {side == IN ? "input" : "output",
                     pointer,
                     is_double(shape->type) ? (is_real_side ? CUDA_R_64F : CUDA_C_64F)
                                            : (is_real_side ? CUDA_R_32F : CUDA_C_32F),
                     {{1, 0}, {1, 0}, {1, 0}},
                     .is_read = side == IN,
                     .is_written = side == OUT};
    int64_t step = layout ? layout->stride : 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t count = shape->sizes[shape->rank - 1 - axis], half = count / 2 + 1, room = count;
        if (axis == 0 && has_real_side && !is_real_side)
            room = count = half;
        if (axis == 0 && is_real_side && is_in_place)
            room = 2 * half;
        tensor.axes[axis] = (TensorAxis){count, step};
        step = (int64_t)((uint64_t)step * (uint64_t)(layout ? layout->sizes[shape->rank - 1 - axis] : room));
    }
    tensor.axes[BATCH_AXIS] = (TensorAxis){shape->batch_count, layout ? layout->distance : step};
    return tensor;
}

static cufftResult execute(const char *call_name, cufftHandle handle, cufftType type, const void *in,
                           const void *out, int direction) {
    const Plan *plan = find_plan(call_name, handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    const Shape *shape = &plan->shape;
    if (!shape->rank)
        return library_fail(CUFFT_INVALID_PLAN, call_name,
                            "the handle has no plan yet: call cufftMakePlan1d or one of its kin");
    if (shape->type != type)
        return library_fail(CUFFT_EXEC_FAILED, call_name, "the plan is for another type of transform");
    if (!in || !out || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE))
        return library_fail(CUFFT_INVALID_VALUE, call_name,
                            "a pointer is NULL, or the direction is neither CUFFT_FORWARD nor CUFFT_INVERSE");
    size_t alignment = is_double(type) ? sizeof(cufftDoubleComplex) : sizeof(cufftComplex);
    if (((uintptr_t)in | (uintptr_t)out) % alignment)
        return library_fail(CUFFT_INVALID_VALUE, call_name,
                            "the data is not aligned to a complex number, %zu bytes", alignment);

    Job job = {call_name,
               plan->object.stream,
               transform,
               direction,
               {side_of(shape, IN, in, in == out), side_of(shape, OUT, out, in == out)},
               .arithmetic = is_double(type) ? LIBRARY_DOUBLE : LIBRARY_FLOAT};
    double points = (double)tensor_element_count(&job.tensors[is_real(type, IN) ? OUT : IN]);
    job.operations = 5 * points * log2(points / (double)shape->batch_count);
    cudaError_t error = job_submit(&job);
    return error == cudaSuccess                 ? CUFFT_SUCCESS
           : error == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED
                                                : CUFFT_EXEC_FAILED;
}

// clang-format off
#define EXEC(type, In, Out, direction, ...) \
    cufftResult cufftExec##type(cufftHandle handle, In *in, Out *out __VA_ARGS__) { \
        return execute(__func__, handle, CUFFT_##type, in, out, direction); \
    }
EXEC(C2C, cufftComplex, cufftComplex, direction, , int direction)
EXEC(R2C, cufftReal, cufftComplex, CUFFT_FORWARD, )
EXEC(C2R, cufftComplex, cufftReal, CUFFT_INVERSE, )
EXEC(Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, , int direction)
EXEC(D2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD, )
EXEC(Z2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE, )
// clang-format on
