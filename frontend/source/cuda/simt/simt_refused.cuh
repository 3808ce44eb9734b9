// Textures and surfaces: enough for a file to compile, so that only a kernel that uses one is refused.
#pragma once

struct cudaChannelFormatDesc {
    int x, y, z, w, f;
};
template <class Texel = float, class... Arguments> cudaChannelFormatDesc cudaCreateChannelDesc(Arguments...);

struct cudaResourceDesc {
    int resType;
    struct {
        struct {
            cudaArray_t array;
        } array;
        struct {
            void *devPtr;
            cudaChannelFormatDesc desc;
            size_t sizeInBytes, width, height, pitchInBytes;
        } linear, pitch2D;
    } res;
};
struct cudaTextureDesc {
    int addressMode[3], filterMode, readMode, normalizedCoords;
};

#define __SIMT_TEXTURE_CALL(name)                                                               \
    __device__ void __simt_##name() __SIMT_REFUSED("the texture function " #name);              \
    template <class Texel = float, class... Arguments> __SIMT_DEVICE Texel name(Arguments...) { \
        __simt_##name();                                                                        \
        return Texel();                                                                         \
    }
__SIMT_TEXTURE_CALL(tex1Dfetch)
__SIMT_TEXTURE_CALL(tex1D)
__SIMT_TEXTURE_CALL(tex2D)
__SIMT_TEXTURE_CALL(tex3D)
__SIMT_TEXTURE_CALL(tex1DLayered)
__SIMT_TEXTURE_CALL(tex2DLayered)
__SIMT_TEXTURE_CALL(tex2DLod)
__SIMT_TEXTURE_CALL(tex2Dgather)
__SIMT_TEXTURE_CALL(texCubemap)
__SIMT_TEXTURE_CALL(surf1Dread)
__SIMT_TEXTURE_CALL(surf2Dread)
__SIMT_TEXTURE_CALL(surf3Dread)
__SIMT_TEXTURE_CALL(surf1Dwrite)
__SIMT_TEXTURE_CALL(surf2Dwrite)
__SIMT_TEXTURE_CALL(surf3Dwrite)

// Texture references, which older books use.
template <class Texel, int dimensions = 1, int read_mode = 0>
struct __attribute__((device_builtin_texture_type)) texture {
    int normalized, filterMode, addressMode[3];
};
