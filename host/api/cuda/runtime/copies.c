// Every form of cudaMemcpy and cudaMemset. Each describes one operation.
#include "host/api/cuda/core/core.h"
#include "host/api/cuda/textures/textures.h"

// The stream of an asynchronous form, or NULL for a plain one.
typedef const cudaStream_t *When;

static bool submit(CudaOperation operation, When stream) {
    return stream ? cuda_submit(*stream, &operation) : cuda_submit_plain(&operation);
}

static bool copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                      size_t height, enum cudaMemcpyKind kind, When stream) {
    return submit((CudaOperation){CUDA_COPY,
                                  .copy = {{to, {to_pitch}}, {from, {from_pitch}}, {width, height, 1}, kind}},
                  stream);
}

static bool copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind, When stream) {
    return copy_rows(to, size, from, size, size, 1, kind, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_bytes(to, from, size, kind, NULL));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return CUDA_CALL(copy_bytes(to, from, size, kind, &stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_rows(to, to_pitch, from, from_pitch, width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return CUDA_CALL(copy_rows(to, to_pitch, from, from_pitch, width, height, kind, &stream));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    return CUDA_CALL(cuda_check_device(to_device) && cuda_check_device(from_device) &&
                     copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, NULL));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                cudaStream_t stream) {
    return CUDA_CALL(cuda_check_device(to_device) && cuda_check_device(from_device) &&
                     copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, &stream));
}

static bool describe_side(cudaArray_t array, struct cudaPitchedPtr pitched, struct cudaPos position,
                          size_t unit_bytes, const size_t size[3], CudaRegion *region) {
    position.x = box_product(position.x, unit_bytes);
    if (array)
        return cuda_array_region(array, position, size, region);
    *region = (CudaRegion){.pitch_bytes = {pitched.pitch, box_product(pitched.pitch, pitched.ysize)}};
    region->pointer =
        cuda_pointer((uintptr_t)pitched.ptr +
                     box_offset((const size_t[]){position.x, position.y, position.z}, region->pitch_bytes));
    return CUDA_REQUIRE(pitched.ptr, cudaErrorInvalidValue,
                        "one side of the copy has neither an array nor a pointer") &&
           CUDA_REQUIRE(size[2] <= 1 || size[1] <= pitched.ysize, cudaErrorInvalidPitchValue,
                        "the copy has %zu rows, and a slice only %zu", size[1], pitched.ysize);
}

bool cuda_describe_copy_3d(const struct cudaMemcpy3DParms *parameters, CudaCopy *copy) {
    size_t unit_bytes = CUDA_GIVEN(parameters) ? cuda_copy_unit_bytes(parameters) : 0;
    if (!unit_bytes)
        return false;
    *copy = (CudaCopy){.size = {box_product(parameters->extent.width, unit_bytes), parameters->extent.height,
                                parameters->extent.depth},
                       .kind = parameters->kind};
    return describe_side(parameters->dstArray, parameters->dstPtr, parameters->dstPos, unit_bytes, copy->size,
                         &copy->to) &&
           describe_side(parameters->srcArray, parameters->srcPtr, parameters->srcPos, unit_bytes, copy->size,
                         &copy->from);
}

static bool copy_slices(const struct cudaMemcpy3DParms *parameters, When stream) {
    CudaOperation operation = {.kind = CUDA_COPY};
    return cuda_describe_copy_3d(parameters, &operation.copy) && submit(operation, stream);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
    return CUDA_CALL(copy_slices(copy, NULL));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return CUDA_CALL(copy_slices(copy, &stream));
}

static bool copy_peer_slices(const struct cudaMemcpy3DPeerParms *copy, When stream) {
    return CUDA_GIVEN(copy) && cuda_check_device(copy->srcDevice) && cuda_check_device(copy->dstDevice) &&
           copy_slices(&(struct cudaMemcpy3DParms){copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                                                   copy->dstPos, copy->dstPtr, copy->extent,
                                                   cudaMemcpyDeviceToDevice},
                       stream);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy) {
    return CUDA_CALL(copy_peer_slices(copy, NULL));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    return CUDA_CALL(copy_peer_slices(copy, &stream));
}

// `usual` is the direction between the variable and the host.
static void *find_symbol(const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
                         enum cudaMemcpyKind usual) {
    bool is_valid =
        CUDA_REQUIRE(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
                     cudaErrorInvalidMemcpyDirection, "the direction must put the variable on the device");
    return is_valid ? cuda_symbol_address(symbol, offset, size) : NULL;
}

static bool copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                           enum cudaMemcpyKind kind, When stream) {
    void *to = find_symbol(symbol, size, offset, kind, cudaMemcpyHostToDevice);
    return to && copy_bytes(to, from, size, kind, stream);
}

static bool copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                             enum cudaMemcpyKind kind, When stream) {
    const void *from = find_symbol(symbol, size, offset, kind, cudaMemcpyDeviceToHost);
    return from && copy_bytes(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_to_symbol(symbol, from, size, offset, kind, NULL));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
    return CUDA_CALL(copy_to_symbol(symbol, from, size, offset, kind, &stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return CUDA_CALL(copy_from_symbol(to, symbol, size, offset, kind, NULL));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return CUDA_CALL(copy_from_symbol(to, symbol, size, offset, kind, &stream));
}

static bool fill(struct cudaPitchedPtr to, int byte, struct cudaExtent extent, When stream) {
    CudaRegion region = {to.ptr, {to.pitch, box_product(to.pitch, to.ysize)}};
    return submit(
        (CudaOperation){CUDA_FILL,
                        .fill = {region, {extent.width, extent.height, extent.depth}, (uint8_t)byte, 1}},
        stream);
}

static bool fill_rows(void *to, size_t pitch, int byte, size_t width, size_t height, When stream) {
    return fill((struct cudaPitchedPtr){to, pitch, width, height}, byte,
                (struct cudaExtent){width, height, 1}, stream);
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
    return CUDA_CALL(fill_rows(to, size, byte, size, 1, NULL));
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    return CUDA_CALL(fill_rows(to, size, byte, size, 1, &stream));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return CUDA_CALL(fill_rows(to, pitch, byte, width, height, NULL));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
    return CUDA_CALL(fill_rows(to, pitch, byte, width, height, &stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int byte, struct cudaExtent extent) {
    return CUDA_CALL(fill(to, byte, extent, NULL));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int byte, struct cudaExtent extent,
                              cudaStream_t stream) {
    return CUDA_CALL(fill(to, byte, extent, &stream));
}
