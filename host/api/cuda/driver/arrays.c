// The driver's names for arrays, textures and surfaces.
#include <string.h>

#include "base/bits.h"
#include "host/api/cuda/driver/driver.h"

static const struct {
    CUarray_format format;
    enum cudaChannelFormatKind kind;
    int bits;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

static bool describe_channels(CUarray_format format, unsigned count, struct cudaChannelFormatDesc *channels) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].format != format)
            continue;
        int bits = formats[i].bits;
        *channels = (struct cudaChannelFormatDesc){bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                                   count > 2 ? bits : 0, formats[i].kind};
        return CUDA_REQUIRE(count == 1 || count == 2 || count == 4, cudaErrorInvalidValue,
                            "an element has 1, 2 or 4 channels, not %u", count);
    }
    return CUDA_FAIL(cudaErrorNotSupported, "simt does not have the array format 0x%x", format);
}

static bool spell_channels(struct cudaChannelFormatDesc channels, CUarray_format *format, unsigned *count) {
    *count = !!channels.x + !!channels.y + !!channels.z + !!channels.w;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].kind == channels.f && formats[i].bits == channels.x)
            return (*format = formats[i].format);
    }
    return CUDA_LACKING("the driver's name for this format");
}

size_t driver_array_element_bytes(CUarray array) {
    struct cudaChannelFormatDesc channels;
    return cudaGetChannelDesc(&channels, (cudaArray_t)array)
               ? 0
               : (size_t)(channels.x + channels.y + channels.z + channels.w) / 8;
}

static struct cudaExtent extent_of(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    return (struct cudaExtent){shape->Width, shape->Height, shape->Depth};
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    struct cudaChannelFormatDesc channels;
    return DRIVER_CALL(CUDA_GIVEN(shape) && describe_channels(shape->Format, shape->NumChannels, &channels) &&
                       cudaMalloc3DArray((cudaArray_t *)array, &channels, extent_of(shape), shape->Flags));
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape) {
    return DRIVER_CALL(
        CUDA_GIVEN(shape) &&
        cuArray3DCreate(array, &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0, shape->Format,
                                                          shape->NumChannels, 0}));
}

static bool get_shape(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
    struct cudaChannelFormatDesc channels;
    struct cudaExtent extent;
    unsigned flags;
    if (!CUDA_GIVEN(shape) || cudaArrayGetInfo(&channels, &extent, &flags, (cudaArray_t)array))
        return false;
    *shape = (CUDA_ARRAY3D_DESCRIPTOR){extent.width, extent.height, extent.depth, .Flags = flags};
    return spell_channels(channels, &shape->Format, &shape->NumChannels);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
    return DRIVER_CALL(get_shape(shape, array));
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array) {
    CUDA_ARRAY3D_DESCRIPTOR deep;
    return DRIVER_CALL(get_shape(&deep, array) &&
                       CUDA_RETURN(shape, ((CUDA_ARRAY_DESCRIPTOR){deep.Width, deep.Height, deep.Format,
                                                                   deep.NumChannels})));
}

CUresult cuArrayDestroy(CUarray array) {
    return DRIVER_CALL(cudaFreeArray((cudaArray_t)array));
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                unsigned level_count) {
    struct cudaChannelFormatDesc channels;
    return DRIVER_CALL(CUDA_GIVEN(shape) && describe_channels(shape->Format, shape->NumChannels, &channels) &&
                       cudaMallocMipmappedArray((cudaMipmappedArray_t *)mipmap, &channels, extent_of(shape),
                                                level_count, shape->Flags));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
    return DRIVER_CALL(cudaGetMipmappedArrayLevel((cudaArray_t *)array, (cudaMipmappedArray_t)mipmap, level));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
    return DRIVER_CALL(cudaFreeMipmappedArray((cudaMipmappedArray_t)mipmap));
}

// Also gives the channels of its texels.
static bool describe_resource(const CUDA_RESOURCE_DESC *given, struct cudaResourceDesc *resource,
                              struct cudaChannelFormatDesc *channels) {
    if (!CUDA_GIVEN(given))
        return false;
    *resource = (struct cudaResourceDesc){.resType = (enum cudaResourceType)given->resType};
    cudaArray_t first_level = NULL;
    switch (given->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return !cudaGetChannelDesc(channels,
                                   resource->res.array.array = (cudaArray_t)given->res.array.hArray);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        resource->res.mipmap.mipmap = (cudaMipmappedArray_t)given->res.mipmap.hMipmappedArray;
        return !cudaGetMipmappedArrayLevel(&first_level, resource->res.mipmap.mipmap, 0) &&
               !cudaGetChannelDesc(channels, first_level);
    case CU_RESOURCE_TYPE_LINEAR:
    case CU_RESOURCE_TYPE_PITCH2D:
        // A linear resource's members are the first of a pitched one's, in both APIs.
        if (!describe_channels(given->res.pitch2D.format, given->res.pitch2D.numChannels, channels))
            return false;
        resource->res.pitch2D = (__typeof__(resource->res.pitch2D)){
            cuda_pointer(given->res.pitch2D.devPtr), *channels, given->res.pitch2D.width,
            given->res.pitch2D.height, given->res.pitch2D.pitchInBytes};
        return true;
    default: return CUDA_FAIL(cudaErrorInvalidValue, "%d is no type of resource", given->resType);
    }
}

static bool spell_resource(const struct cudaResourceDesc *resource, CUDA_RESOURCE_DESC *spelt) {
    if (!CUDA_RETURN(spelt, (CUDA_RESOURCE_DESC){.resType = (CUresourcetype)resource->resType}))
        return false;
    spelt->res.array.hArray = (CUarray)resource->res.array.array; // or the mipmap, or the pointer
    if (resource->resType < cudaResourceTypeLinear)
        return true;
    spelt->res.pitch2D.width = resource->res.pitch2D.width;
    spelt->res.pitch2D.height = resource->res.pitch2D.height;
    spelt->res.pitch2D.pitchInBytes = resource->res.pitch2D.pitchInBytes;
    return spell_channels(resource->res.pitch2D.desc, &spelt->res.pitch2D.format,
                          &spelt->res.pitch2D.numChannels);
}

#define SAME_IN_BOTH(from)                                                              \
    .maxAnisotropy = (from)->maxAnisotropy, .mipmapLevelBias = (from)->mipmapLevelBias, \
    .minMipmapLevelClamp = (from)->minMipmapLevelClamp, .maxMipmapLevelClamp = (from)->maxMipmapLevelClamp

// The driver turns narrow integers into fractions unless it is told not to.
static bool create_texture(CUtexObject *texture, const CUDA_RESOURCE_DESC *given,
                           const CUDA_TEXTURE_DESC *mode, const CUDA_RESOURCE_VIEW_DESC *view) {
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc channels;
    if (!CUDA_GIVEN(mode) || !describe_resource(given, &resource, &channels))
        return false;
    bool is_scaled = !(mode->flags & CU_TRSF_READ_AS_INTEGER) &&
                     channels.f <= cudaChannelFormatKindUnsigned && channels.x < 32;
    struct cudaTextureDesc described = {
        SAME_IN_BOTH(mode),
        .filterMode = (enum cudaTextureFilterMode)mode->filterMode,
        .mipmapFilterMode = (enum cudaTextureFilterMode)mode->mipmapFilterMode,
        .readMode = is_scaled ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = !!(mode->flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(mode->flags & CU_TRSF_NORMALIZED_COORDINATES),
        .disableTrilinearOptimization = !!(mode->flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(mode->flags & CU_TRSF_SEAMLESS_CUBEMAP)};
    memcpy(described.addressMode, mode->addressMode, sizeof described.addressMode);
    memcpy(described.borderColor, mode->borderColor, sizeof described.borderColor);
    return !cudaCreateTextureObject(texture, &resource, &described,
                                    (const struct cudaResourceViewDesc *)view);
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *mode, const CUDA_RESOURCE_VIEW_DESC *view) {
    return DRIVER_CALL(create_texture(texture, resource, mode, view));
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    return DRIVER_CALL(cudaDestroyTextureObject(texture));
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *spelt, CUtexObject texture) {
    struct cudaResourceDesc resource;
    return DRIVER_CALL(!cudaGetTextureObjectResourceDesc(&resource, texture) &&
                       spell_resource(&resource, spelt));
}

static CUDA_TEXTURE_DESC spell_mode(const struct cudaTextureDesc *mode) {
    CUDA_TEXTURE_DESC spelt = {
        SAME_IN_BOTH(mode), .filterMode = (CUfilter_mode)mode->filterMode,
        .mipmapFilterMode = (CUfilter_mode)mode->mipmapFilterMode,
        .flags = (mode->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                 (mode->sRGB ? CU_TRSF_SRGB : 0) |
                 (mode->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                 (mode->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
                 (mode->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0)};
    memcpy(spelt.addressMode, mode->addressMode, sizeof spelt.addressMode);
    memcpy(spelt.borderColor, mode->borderColor, sizeof spelt.borderColor);
    return spelt;
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *spelt, CUtexObject texture) {
    struct cudaTextureDesc mode;
    return DRIVER_CALL(!cudaGetTextureObjectTextureDesc(&mode, texture) &&
                       CUDA_RETURN(spelt, spell_mode(&mode)));
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *given) {
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc channels;
    return DRIVER_CALL(describe_resource(given, &resource, &channels) &&
                       cudaCreateSurfaceObject(surface, &resource));
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    return DRIVER_CALL(cudaDestroySurfaceObject(surface));
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *spelt, CUsurfObject surface) {
    struct cudaResourceDesc resource;
    return DRIVER_CALL(!cudaGetSurfaceObjectResourceDesc(&resource, surface) &&
                       spell_resource(&resource, spelt));
}
