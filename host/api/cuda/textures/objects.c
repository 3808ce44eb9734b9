// Texture and surface objects. A handle is the address of a small allocation that holds the descriptor, so
// kernels, their checks and captures treat it as they do any pointer.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "host/api/cuda/textures/textures.h"
#include "host/device/allocation.h"

enum { MAX_LINEAR_TEXELS = 1 << 30 };
#define MAX_LINEAR_BYTES (UINT64_C(1) << 32)

typedef struct {
    uint64_t handle;
    MemoryAllocation *descriptor;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc mode;
    struct cudaResourceViewDesc view;
} Object;

static void *objects; // a tree, by handle

static int compare(const void *first, const void *second) {
    uint64_t a = ((const Object *)first)->handle, b = ((const Object *)second)->handle;
    return (a > b) - (a < b);
}

static Object *find(uint64_t handle) {
    Object **found = tfind(&(Object){.handle = handle}, &objects, compare);
    return found ? *found : NULL;
}

// As on a GPU, any other number is ignored.
static void destroy(uint64_t handle) {
    Object *object = find(handle);
    if (!object)
        return;
    tdelete(object, &objects, compare);
    device_free(cuda_context.device, object->descriptor, cuda_call_site()->text);
    free(object);
}

static void destroy_all(void) {
    while (objects)
        destroy((*(Object **)objects)->handle);
}

static void add(Object described, const IsaTexture *texture, const char *name, unsigned long long *handle) {
    static bool knows_of_resets;
    if (!knows_of_resets)
        cuda_at_reset(destroy_all);
    knows_of_resets = true;
    MemoryRequest request = {.size_bytes = sizeof *texture,
                             .traits = {.name = name,
                                        .origin = cuda_call_site()->text,
                                        .is_read_only = true,
                                        .belongs_to_program = true}};
    Error error;
    described.descriptor = device_allocate(cuda_context.device, &request, &error);
    if (!described.descriptor) {
        cuda_fail_for(cudaErrorMemoryAllocation, &error);
        return;
    }
    memcpy(described.descriptor->bytes, texture, sizeof *texture);
    described.handle = described.descriptor->address;
    Object *object = alloc_zeroed(1, sizeof *object);
    *object = described;
    if (tsearch(object, &objects, compare)) {
        *handle = object->handle;
        return;
    }
    device_free(cuda_context.device, object->descriptor, NULL);
    free(object);
    cuda_fail_for_memory();
}

// The levels from `first` to `last`. A 1D array's layers are its image's rows.
static void describe_levels(CudaArray *const *levels, uint32_t first, uint32_t last, IsaTexture *texture) {
    const CudaArray *array = levels[first];
    size_t size[3];
    cuda_array_size(array, size);
    texture->is_array = true;
    texture->is_cube = !!(array->flags & cudaArrayCubemap);
    texture->is_layered = !!(array->flags & cudaArrayLayered);
    texture->dimensions = !array->extent.height                                              ? 1
                          : array->extent.depth && !texture->is_layered && !texture->is_cube ? 3
                                                                                             : 2;
    bool is_flat = texture->dimensions == 1;
    texture->image = (IsaImage){
        array->texels,
        {(uint32_t)array->extent.width, (uint32_t)size[is_flat ? 2 : 1], (uint32_t)size[is_flat ? 1 : 2]},
        {(uint32_t)size[0], (uint32_t)(size[0] * size[1])}};
    texture->level_count = (uint8_t)(last - first + 1);
    for (uint32_t i = first; i <= last; i++)
        texture->levels[i - first] = levels[i]->allocation->memory->address;
}

static bool view_format(const struct cudaResourceViewDesc *view, IsaImageFormat *format) {
    static const IsaChannelType types[] = {ISA_CHANNEL_UINT8,  ISA_CHANNEL_SINT8,  ISA_CHANNEL_UINT16,
                                           ISA_CHANNEL_SINT16, ISA_CHANNEL_UINT32, ISA_CHANNEL_SINT32,
                                           ISA_CHANNEL_HALF,   ISA_CHANNEL_FLOAT};
    static const IsaChannelOrder orders[] = {ISA_ORDER_R, ISA_ORDER_RG, ISA_ORDER_RGBA};
    if (view->format > cudaResViewFormatFloat4)
        return CUDA_LACKING("block-compressed formats");
    if (!CUDA_REQUIRE(view->format, cudaErrorInvalidValue, "the view has no format"))
        return false;
    IsaImageFormat viewed = {orders[(view->format - 1) % 3], types[(view->format - 1) / 3]};
    uint32_t texel_bytes = isa_texel_bytes(*format);
    *format = viewed;
    return CUDA_REQUIRE(isa_texel_bytes(viewed) == texel_bytes, cudaErrorInvalidValue,
                        "the view has texels of %u bytes, and the array of %u", isa_texel_bytes(viewed),
                        texel_bytes);
}

static bool describe_view(CudaArray *const *levels, uint32_t level_count,
                          const struct cudaResourceViewDesc *view, IsaTexture *texture) {
    struct cudaExtent extent = levels[0]->extent;
    uint32_t first = view->firstMipmapLevel, last = view->lastMipmapLevel,
             faces = levels[0]->flags & cudaArrayCubemap ? ISA_CUBE_FACES : 1;
    size_t layer_count = levels[0]->flags & cudaArrayLayered ? extent.depth / faces : 1;
    if (!CUDA_REQUIRE(view->width == extent.width && view->height == extent.height &&
                          view->depth == extent.depth,
                      cudaErrorInvalidValue, "the view must have the size of its array") ||
        !CUDA_REQUIRE(first <= last && last < level_count && view->firstLayer <= view->lastLayer &&
                          view->lastLayer < layer_count,
                      cudaErrorInvalidValue, "the view has levels or layers that its array lacks"))
        return false;
    describe_levels(levels, first, last, texture);
    if (texture->is_layered)
        texture->image.size[texture->dimensions] = (view->lastLayer - view->firstLayer + 1) * faces;
    for (uint32_t i = first; i <= last; i++) {
        size_t size[3];
        cuda_array_size(levels[i], size);
        texture->levels[i - first] += size[0] * size[1] * view->firstLayer * faces;
    }
    return true;
}

static bool describe_arrays(CudaArray *const *levels, uint32_t level_count,
                            const struct cudaResourceViewDesc *view, IsaTexture *texture) {
    size_t size[3];
    cuda_array_size(levels[0], size);
    if (size[2] > 1 && size[0] * size[1] > UINT32_MAX)
        return CUDA_LACKING("textures whose layers have 4 GiB or more each");
    if (view)
        return describe_view(levels, level_count, view, texture);
    describe_levels(levels, 0, level_count - 1, texture);
    return true;
}

// As on a GPU, nothing asks here whether there is memory at the pointer. A read that finds none is a finding.
static bool describe_memory(const void *pointer, const struct cudaChannelFormatDesc *format,
                            IsaTexture *texture) {
    struct cudaDeviceProp device;
    cuda_get_properties(&device);
    texture->level_count = 1;
    texture->levels[0] = (uintptr_t)pointer;
    return cuda_read_format(format, &texture->image.format) &&
           CUDA_REQUIRE(pointer, cudaErrorInvalidValue, "the resource's pointer is NULL") &&
           CUDA_REQUIRE((uintptr_t)pointer % device.textureAlignment == 0, cudaErrorInvalidValue,
                        "the resource's pointer %p is not a multiple of textureAlignment, which is %zu",
                        pointer, device.textureAlignment);
}

static size_t max_linear_texels(IsaImageFormat format) {
    return MIN(MAX_LINEAR_TEXELS, MAX_LINEAR_BYTES / isa_texel_bytes(format));
}

static bool describe_linear(const struct cudaResourceDesc *resource, IsaTexture *texture) {
    if (!describe_memory(resource->res.linear.devPtr, &resource->res.linear.desc, texture))
        return false;
    IsaImageFormat format = texture->image.format;
    size_t count = resource->res.linear.sizeInBytes / isa_texel_bytes(format);
    texture->dimensions = 1;
    texture->is_buffer = true;
    texture->image = (IsaImage){format, {(uint32_t)count, 1, 1}, {0}};
    return CUDA_REQUIRE(count <= max_linear_texels(format), cudaErrorInvalidValue,
                        "%zu texels are more than the limit of %zu", count, max_linear_texels(format));
}

static bool describe_pitched(const struct cudaResourceDesc *resource, IsaTexture *texture) {
    size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height,
           pitch = resource->res.pitch2D.pitchInBytes;
    struct cudaDeviceProp device;
    cuda_get_properties(&device);
    const int *most = device.maxTexture2DLinear;
    if (!describe_memory(resource->res.pitch2D.devPtr, &resource->res.pitch2D.desc, texture))
        return false;
    texture->dimensions = 2;
    texture->image = (IsaImage){
        texture->image.format, {(uint32_t)MAX(width, 1), (uint32_t)MAX(height, 1), 1}, {(uint32_t)pitch}};
    return CUDA_REQUIRE(pitch % device.texturePitchAlignment == 0, cudaErrorInvalidValue,
                        "the pitch %zu is not a multiple of %zu; cudaMallocPitch gives one that is", pitch,
                        device.texturePitchAlignment) &&
           CUDA_REQUIRE(width <= (size_t)most[0] && height <= (size_t)most[1] && pitch <= (size_t)most[2],
                        cudaErrorInvalidValue,
                        "pitched memory may have up to %d x %d texels, with a pitch of %d bytes", most[0],
                        most[1], most[2]);
}

static bool describe_resource(const struct cudaResourceDesc *resource,
                              const struct cudaResourceViewDesc *view, IsaTexture *texture) {
    const CudaMipmap *mipmap = resource->res.mipmap.mipmap;
    *texture = (IsaTexture){.signature = ISA_TEXTURE_SIGNATURE};
    if (view && resource->resType > cudaResourceTypeMipmappedArray)
        return CUDA_FAIL(cudaErrorInvalidValue, "only an array can have a view");
    switch (resource->resType) {
    case cudaResourceTypeArray:
        return cuda_check_array(resource->res.array.array) &&
               describe_arrays(&resource->res.array.array, 1, view, texture);
    case cudaResourceTypeMipmappedArray:
        return cuda_check_mipmap(mipmap) &&
               describe_arrays(mipmap->levels, mipmap->level_count, view, texture);
    case cudaResourceTypeLinear: return describe_linear(resource, texture);
    case cudaResourceTypePitch2D: return describe_pitched(resource, texture);
    default: return CUDA_FAIL(cudaErrorInvalidValue, "%d is no type of resource", (int)resource->resType);
    }
}

static IsaChannelType as_fractions(IsaChannelType type) {
    switch (type) {
    case ISA_CHANNEL_UINT8: return ISA_CHANNEL_UNORM8;
    case ISA_CHANNEL_UINT16: return ISA_CHANNEL_UNORM16;
    case ISA_CHANNEL_SINT8: return ISA_CHANNEL_SNORM8;
    case ISA_CHANNEL_SINT16: return ISA_CHANNEL_SNORM16;
    default: return type;
    }
}

static IsaEncoding encoding_of(IsaChannelType type) {
    return isa_texel_layout((IsaImageFormat){ISA_ORDER_R, type}).encoding;
}

// CUDA judges the read mode by the resource's own format. So a view that cuts words into bytes reads
// fractions.
static bool apply_read_mode(const struct cudaTextureDesc *mode, IsaChannelType stored, IsaChannelType *type) {
    bool normalizes = mode->readMode == cudaReadModeNormalizedFloat,
         is_linear = mode->filterMode == cudaFilterModeLinear;
    if (normalizes || as_fractions(stored) == stored)
        *type = as_fractions(*type);
    IsaEncoding encoding = encoding_of(normalizes ? as_fractions(stored) : stored);
    return CUDA_REQUIRE(
               !is_linear || encoding_of(*type) < ISA_ENCODING_UINT, cudaErrorInvalidFilterSetting,
               "only floats can be filtered; give integers of 8 or 16 bits cudaReadModeNormalizedFloat") &&
           CUDA_REQUIRE(normalizes == (encoding == ISA_ENCODING_UNORM || encoding == ISA_ENCODING_SNORM),
                        cudaErrorInvalidNormSetting,
                        "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits, and the normalised "
                        "formats need it");
}

static bool apply_mode(const struct cudaTextureDesc *mode, const struct cudaResourceViewDesc *view,
                       IsaTexture *texture) {
    bool is_known = (unsigned)mode->filterMode <= cudaFilterModeLinear &&
                    (unsigned)mode->mipmapFilterMode <= cudaFilterModeLinear;
    for (unsigned axis = 0; axis < 3; axis++) {
        is_known &= (unsigned)mode->addressMode[axis] <= cudaAddressModeBorder;
        texture->address_modes[axis] = (uint8_t)mode->addressMode[axis];
    }
    IsaChannelType stored = texture->image.format.type;
    memcpy(texture->border, mode->borderColor, sizeof texture->border);
    texture->level_bias = mode->mipmapLevelBias;
    texture->least_level = mode->minMipmapLevelClamp;
    texture->greatest_level = mode->maxMipmapLevelClamp;
    texture->is_normalized = !!mode->normalizedCoords;
    texture->is_linear = mode->filterMode == cudaFilterModeLinear;
    texture->blends_levels = mode->mipmapFilterMode == cudaFilterModeLinear;
    texture->is_srgb = !!mode->sRGB;
    texture->is_seamless = !!mode->seamlessCubemap;
    return CUDA_REQUIRE(is_known, cudaErrorInvalidValue,
                        "an address or filter mode is none of CUDA's; clear the cudaTextureDesc before you "
                        "fill it in") &&
           (!view || view_format(view, &texture->image.format)) &&
           apply_read_mode(mode, stored, &texture->image.format.type);
}

static void create_texture(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *mode, const struct cudaResourceViewDesc *view) {
    IsaTexture described;
    if (CUDA_GIVEN(texture) && CUDA_GIVEN(resource) &&
        CUDA_REQUIRE(mode, cudaErrorInvalidResourceHandle, "the cudaTextureDesc is NULL") &&
        describe_resource(resource, view, &described) && apply_mode(mode, view, &described))
        add((Object){.resource = *resource,
                     .mode = *mode,
                     .view = view ? *view : (struct cudaResourceViewDesc){0}},
            &described, "texture object", texture);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *mode,
                                    const struct cudaResourceViewDesc *view) {
    return CUDA_CALL(create_texture(texture, resource, mode, view));
}

static void create_surface(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource) {
    IsaTexture described;
    if (CUDA_GIVEN(surface) && CUDA_GIVEN(resource) &&
        CUDA_REQUIRE(resource->resType == cudaResourceTypeArray, cudaErrorInvalidValue,
                     "a surface's resource must be an array") &&
        describe_resource(resource, NULL, &described))
        add((Object){.resource = *resource}, &described, "surface object", surface);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource) {
    return CUDA_CALL(create_surface(surface, resource));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return CUDA_CALL(destroy(texture));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return CUDA_CALL(destroy(surface));
}

static bool check_object(uint64_t handle) {
    return CUDA_REQUIRE(find(handle), cudaErrorInvalidValue, "0x%llx is no texture or surface object",
                        (unsigned long long)handle);
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource, cudaTextureObject_t texture) {
    return CUDA_CALL(check_object(texture) && CUDA_RETURN(resource, find(texture)->resource));
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *mode, cudaTextureObject_t texture) {
    return CUDA_CALL(check_object(texture) && CUDA_RETURN(mode, find(texture)->mode));
}

cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
    return CUDA_CALL(check_object(texture) && CUDA_RETURN(view, find(texture)->view));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource, cudaSurfaceObject_t surface) {
    return CUDA_CALL(check_object(surface) && CUDA_RETURN(resource, find(surface)->resource));
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *texel_count,
                                                 const struct cudaChannelFormatDesc *format, int device) {
    IsaImageFormat texels;
    return CUDA_CALL(cuda_check_device(device) && cuda_read_format(format, &texels) &&
                     CUDA_RETURN(texel_count, max_linear_texels(texels)));
}
