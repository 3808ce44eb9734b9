// Copies to and from arrays. An array's rows have no gaps, so each is an ordinary copy once it is known to
// fit.
#include "host/api/cuda/bugs/bugs.h"
#include "host/api/cuda/textures/textures.h"

// The stream of an asynchronous form, or NULL for a plain one.
typedef const cudaStream_t *When;

typedef struct {
    bool is_array;
    const CudaArray *array;
    size_t x_bytes, y;
    CudaRegion region; // unless it is an array
} Side;

static Side in_array(const CudaArray *array, size_t x_bytes, size_t y) {
    return (Side){.is_array = true, .array = array, .x_bytes = x_bytes, .y = y};
}

static Side in_memory(const void *pointer, size_t pitch_bytes) {
    return (Side){.region = {pointer, {pitch_bytes}}};
}

static bool report_overrun(const CudaArray *array, const size_t start[3], const size_t size[3],
                           const char *advice) {
    size_t whole[3];
    cuda_array_size(array, whole);
    cuda_report(&(CudaBug){FINDING_API, .memory = array->allocation->memory, .advice = advice},
                "%s copies %zu bytes x %zu x %zu at (%zu, %zu, %zu), past the end of the array from %s, "
                "which has %zu bytes x %zu x %zu",
                cuda_call()->name, size[0], size[1], size[2], start[0], start[1], start[2], array->site->text,
                whole[0], whole[1], whole[2]);
    return cuda_fail_quietly(cudaErrorInvalidValue);
}

static CudaRegion region_at(const CudaArray *array, const size_t start[3]) {
    size_t whole[3];
    cuda_array_size(array, whole);
    uint64_t offset_bytes = start[0] + whole[0] * (start[1] + whole[1] * start[2]);
    return (CudaRegion){cuda_pointer(array->allocation->memory->address + offset_bytes),
                        {whole[0], whole[0] * whole[1]}};
}

static bool find_box(const CudaArray *array, const size_t start[3], const size_t size[3], const char *advice,
                     CudaRegion *region) {
    size_t whole[3];
    cuda_array_size(array, whole);
    for (unsigned axis = 0; size[0] && size[1] && size[2] && axis < 3; axis++) {
        if (start[axis] > whole[axis] || size[axis] > whole[axis] - start[axis])
            return report_overrun(array, start, size, advice);
    }
    *region = region_at(array, start);
    return true;
}

bool cuda_array_region(const CudaArray *array, struct cudaPos position, const size_t size[3],
                       CudaRegion *region) {
    size_t start[3] = {position.x, position.y, position.z};
    return find_box(array, start, size,
                    "Where an array takes part, the extent's width counts texels and not bytes.", region);
}

size_t cuda_copy_unit_bytes(const struct cudaMemcpy3DParms *parameters) {
    const CudaArray *to = parameters->dstArray, *from = parameters->srcArray;
    if ((to && !cuda_check_array(to)) || (from && !cuda_check_array(from)) ||
        !CUDA_REQUIRE(!(to && parameters->dstPtr.ptr) && !(from && parameters->srcPtr.ptr),
                      cudaErrorInvalidValue,
                      "one side of the copy has both an array and a pointer; clear the parameters before you "
                      "fill them in"))
        return 0;
    size_t to_bytes = to ? isa_texel_bytes(to->texels) : 0,
           from_bytes = from ? isa_texel_bytes(from->texels) : 0;
    if (to && from && to_bytes != from_bytes)
        return CUDA_FAIL(cudaErrorInvalidValue, "the arrays have texels of %zu and of %zu bytes", from_bytes,
                         to_bytes);
    return MAX(MAX(to_bytes, from_bytes), 1);
}

// `is_flat` lets one row of bytes run on into the array's next rows.
static bool find_side(Side *side, const size_t size[3], bool is_flat) {
    if (!side->is_array)
        return true;
    if (!cuda_check_array(side->array))
        return false;
    size_t start[3] = {side->x_bytes, side->y, 0}, whole[3];
    if (!is_flat)
        return find_box(side->array, start, size,
                        "The width and x count bytes, and the height and y count rows.", &side->region);
    cuda_array_size(side->array, whole);
    if (start[0] >= whole[0] || start[1] >= whole[1] || size[0] > whole[0] * (whole[1] - start[1]) - start[0])
        return report_overrun(side->array, start, size, "Check the size in bytes against that of the array.");
    side->region = region_at(side->array, start);
    return true;
}

static bool check_kind(Side to, Side from, enum cudaMemcpyKind kind) {
    bool fits = kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
                (kind == cudaMemcpyHostToDevice && !from.is_array) ||
                (kind == cudaMemcpyDeviceToHost && !to.is_array);
    return CUDA_REQUIRE(fits, cudaErrorInvalidMemcpyDirection,
                        "an array is on the device, and the direction says that it is on the host");
}

// A pitch that is too small for a single row is no bad pitch to CUDA, but still a bad value.
static bool check_pitch(Side side, size_t width, size_t height) {
    return CUDA_REQUIRE(side.is_array || height != 1 || side.region.pitch_bytes[0] >= width,
                        cudaErrorInvalidValue, "the row has %zu bytes, but its pitch is only %zu", width,
                        side.region.pitch_bytes[0]);
}

static bool copy(Side to, Side from, size_t width, size_t height, bool is_flat, enum cudaMemcpyKind kind,
                 When stream) {
    const size_t size[3] = {width, height, 1};
    if (!check_kind(to, from, kind) || !find_side(&to, size, is_flat) || !find_side(&from, size, is_flat) ||
        !check_pitch(to, width, height) || !check_pitch(from, width, height))
        return false;
    CudaOperation operation = {CUDA_COPY, .copy = {to.region, from.region, {width, height, 1}, kind}};
    return stream ? cuda_submit(*stream, &operation) : cuda_submit_plain(&operation);
}

static bool copy_rows(Side to, Side from, size_t width, size_t height, enum cudaMemcpyKind kind,
                      When stream) {
    return copy(to, from, width, height, false, kind, stream);
}

static bool copy_bytes(Side to, Side from, size_t size, enum cudaMemcpyKind kind, When stream) {
    return copy(to, from, size, 1, true, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    return CUDA_CALL(copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind, &stream));
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height, enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, enum cudaMemcpyKind kind,
                                       cudaStream_t stream) {
    return CUDA_CALL(copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind, &stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                     size_t from_x, size_t from_y, size_t width, size_t height,
                                     enum cudaMemcpyKind kind) {
    return CUDA_CALL(
        copy_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind, NULL));
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_bytes(in_array(to, x, y), in_memory(from, size), size, kind, NULL));
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                                   enum cudaMemcpyKind kind, cudaStream_t stream) {
    return CUDA_CALL(copy_bytes(in_array(to, x, y), in_memory(from, size), size, kind, &stream));
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_bytes(in_memory(to, size), in_array(from, x, y), size, kind, NULL));
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
    return CUDA_CALL(copy_bytes(in_memory(to, size), in_array(from, x, y), size, kind, &stream));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t size, enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_bytes(in_array(to, to_x, to_y), in_array(from, from_x, from_y), size, kind, NULL));
}
