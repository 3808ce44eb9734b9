// The device functions of texture and surface objects. Each is one instruction of PTX.
#pragma once

// A read gives four words, of which a texel's type takes the first few.
template <class Channel> __SIMT_DEVICE Channel __simt_channel(unsigned bits, Channel *) {
    return (Channel)bits;
}
__SIMT_DEVICE float __simt_channel(unsigned bits, float *) { return __uint_as_float(bits); }
template <class T, int count = sizeof(T) / sizeof(__SIMT_CHANNEL(T))> struct __simt_texel {
    static_assert(count != 3, "a texel has one, two or four channels");
};
#define __SIMT_WORD(word) __simt_channel(word, (__SIMT_CHANNEL(T) *)0)
#define __SIMT_TEXEL(count, ...)                                                        \
    template <class T> struct __simt_texel<T, count> {                                  \
        static_assert(sizeof(T) <= 4 * count, "a texel's channels have up to 32 bits"); \
        static __SIMT_DEVICE T __of(unsigned r, unsigned g, unsigned b, unsigned a) {   \
            return T{__VA_ARGS__};                                                      \
        }                                                                               \
    };
__SIMT_TEXEL(1, __SIMT_WORD(r))
__SIMT_TEXEL(2, __SIMT_WORD(r), __SIMT_WORD(g))
__SIMT_TEXEL(4, __SIMT_WORD(r), __SIMT_WORD(g), __SIMT_WORD(b), __SIMT_WORD(a))

#define __SIMT_UNPACK(...) __VA_ARGS__
#define __SIMT_READ(opcode, operands, ...)                          \
    __asm__ volatile(opcode " {%0, %1, %2, %3}, [%4, " operands ";" \
                     : "=r"(r), "=r"(g), "=r"(b), "=r"(a)           \
                     : "r"(object), __VA_ARGS__)

// Each function also has a form that stores its result, and each form one that tells whether the texels are
// resident, which they always are.
#define __SIMT_TEXTURE(name, parameters, arguments, body)                                           \
    template <class T> __SIMT_DEVICE T name(cudaTextureObject_t object, __SIMT_UNPACK parameters) { \
        unsigned r, g, b, a;                                                                        \
        body;                                                                                       \
        return __simt_texel<T>::__of(r, g, b, a);                                                   \
    }                                                                                               \
    template <class T>                                                                              \
    __SIMT_DEVICE void name(T *texel, cudaTextureObject_t object, __SIMT_UNPACK parameters) {       \
        *texel = name<T>(object, __SIMT_UNPACK arguments);                                          \
    }                                                                                               \
    template <class T>                                                                              \
    __SIMT_DEVICE T name(cudaTextureObject_t object, __SIMT_UNPACK parameters, bool *is_resident) { \
        *is_resident = true;                                                                        \
        return name<T>(object, __SIMT_UNPACK arguments);                                            \
    }

// The three ways to a level of detail. The instruction's operands from %5 on are the level or the gradients,
// filled up to six, and then the place.
#define __SIMT_TEXTURES(name, geometry, parameters, arguments, Gradient, gradients, place, ...)              \
    __SIMT_TEXTURE(name, parameters, arguments,                                                              \
                   __SIMT_READ("tex." geometry ".v4.u32.f32", place "]", __SIMT_FILLED(0), __VA_ARGS__))     \
    __SIMT_TEXTURE(                                                                                          \
        name##Lod, (__SIMT_UNPACK parameters, float level), (__SIMT_UNPACK arguments, level),                \
        __SIMT_READ("tex.level." geometry ".v4.u32.f32", place "], %5", __SIMT_FILLED(level), __VA_ARGS__))  \
    __SIMT_TEXTURE(                                                                                          \
        name##Grad, (__SIMT_UNPACK parameters, Gradient dx, Gradient dy), (__SIMT_UNPACK arguments, dx, dy), \
        __SIMT_READ("tex.grad." geometry ".v4.u32.f32", place "], {%5, %6, %7, %7}, {%8, %9, %10, %10}",     \
                    gradients(dx), gradients(dy), __VA_ARGS__))
#define __SIMT_FILLED(first) "r"(first), "r"(0), "r"(0), "r"(0), "r"(0), "r"(0)
#define __SIMT_GRADIENT1(d) "r"(d), "r"(0.0f), "r"(0.0f)
#define __SIMT_GRADIENT2(d) "r"(d.x), "r"(d.y), "r"(0.0f)
#define __SIMT_GRADIENT3(d) "r"(d.x), "r"(d.y), "r"(d.z)

// clang-format off
__SIMT_TEXTURE(tex1Dfetch, (int x), (x), __SIMT_READ("tex.1d.v4.u32.s32", "{%5}]", "r"(x)))
__SIMT_TEXTURES(tex1D, "1d", (float x), (x), float, __SIMT_GRADIENT1, "{%11}", "r"(x))
__SIMT_TEXTURES(tex2D, "2d", (float x, float y), (x, y), float2, __SIMT_GRADIENT2, "{%11, %12}", "r"(x), "r"(y))
__SIMT_TEXTURES(tex3D, "3d", (float x, float y, float z), (x, y, z), float4, __SIMT_GRADIENT3,
                "{%11, %12, %13, %13}", "r"(x), "r"(y), "r"(z))
__SIMT_TEXTURES(tex1DLayered, "a1d", (float x, int layer), (x, layer), float, __SIMT_GRADIENT1,
                "{%11, %12}", "r"(layer), "r"(x))
__SIMT_TEXTURES(tex2DLayered, "a2d", (float x, float y, int layer), (x, y, layer), float2, __SIMT_GRADIENT2,
                "{%11, %12, %13, %13}", "r"(layer), "r"(x), "r"(y))
__SIMT_TEXTURES(texCubemap, "cube", (float x, float y, float z), (x, y, z), float4, __SIMT_GRADIENT3,
                "{%11, %12, %13, %13}", "r"(x), "r"(y), "r"(z))
__SIMT_TEXTURES(texCubemapLayered, "acube", (float x, float y, float z, int layer), (x, y, z, layer), float4,
                __SIMT_GRADIENT3, "{%11, %12, %13, %14}", "r"(layer), "r"(x), "r"(y), "r"(z))

#define __SIMT_GATHER(letter) __SIMT_READ("tld4." letter ".2d.v4.u32.f32", "{%5, %6}]", "r"(x), "r"(y))
template <class T> __SIMT_DEVICE T tex2Dgather(cudaTextureObject_t object, float x, float y, int component = 0) {
    unsigned r, g, b, a;
    if (component == 1) __SIMT_GATHER("g");
    else if (component == 2) __SIMT_GATHER("b");
    else if (component == 3) __SIMT_GATHER("a");
    else __SIMT_GATHER("r");
    return __simt_texel<T>::__of(r, g, b, a);
}
template <class T> __SIMT_DEVICE void tex2Dgather(T *texel, cudaTextureObject_t object, float x, float y, int component = 0) {
    *texel = tex2Dgather<T>(object, x, y, component);
}
template <class T>
__SIMT_DEVICE T tex2Dgather(cudaTextureObject_t object, float x, float y, bool *is_resident, int component = 0) {
    *is_resident = true;
    return tex2Dgather<T>(object, x, y, component);
}

// A surface moves plain bytes. The words are %0 to %3, the object is %4, and the coordinates follow.
#define __SIMT_LOAD(opcode, words, place) \
    __asm__ volatile("suld.b." opcode " " words ", [%4, " place "];" \
                     : "+r"(w.x), "+r"(w.y), "+r"(w.z), "+r"(w.w) : "r"(object), "r"(x), "r"(y), "r"(z) : "memory")
#define __SIMT_STORE(opcode, words, place) \
    __asm__ volatile("sust.b." opcode " [%4, " place "], " words ";" \
                     :: "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w), "r"(object), "r"(x), "r"(y), "r"(z) : "memory")
#define __SIMT_BY_MODE(access, opcode, ...) \
    mode == cudaBoundaryModeZero ? ({ access(opcode ".zero", __VA_ARGS__); }) \
    : mode == cudaBoundaryModeClamp ? ({ access(opcode ".clamp", __VA_ARGS__); }) : ({ access(opcode ".trap", __VA_ARGS__); })
#define __SIMT_BY_SIZE(access, geometry, place) \
    static_assert(sizeof(T) <= 16 && !(sizeof(T) & (sizeof(T) - 1)), "a surface moves 1, 2, 4, 8 or 16 bytes"); \
    if (sizeof(T) == 1) __SIMT_BY_MODE(access, geometry ".b8", "{%0}", place); \
    if (sizeof(T) == 2) __SIMT_BY_MODE(access, geometry ".b16", "{%0}", place); \
    if (sizeof(T) == 4) __SIMT_BY_MODE(access, geometry ".b32", "{%0}", place); \
    if (sizeof(T) == 8) __SIMT_BY_MODE(access, geometry ".v2.b32", "{%0, %1}", place); \
    if (sizeof(T) == 16) __SIMT_BY_MODE(access, geometry ".v4.b32", "{%0, %1, %2, %3}", place)
#define __SIMT_SURFACE_ACCESSES(name, geometry, place) \
    template <class T> \
    __SIMT_DEVICE void __simt_load_##name(T *value, cudaSurfaceObject_t object, int x, int y, int z, int mode) { \
        uint4 w = {0, 0, 0, 0}; \
        __SIMT_BY_SIZE(__SIMT_LOAD, geometry, place); \
        __builtin_memcpy(value, &w, sizeof(T)); \
    } \
    template <class T> \
    __SIMT_DEVICE void __simt_store_##name(const T *value, cudaSurfaceObject_t object, int x, int y, int z, int mode) { \
        uint4 w = {0, 0, 0, 0}; \
        __builtin_memcpy(&w, value, sizeof(T)); \
        __SIMT_BY_SIZE(__SIMT_STORE, geometry, place); \
    }
__SIMT_SURFACE_ACCESSES(row, "1d", "{%5}")
__SIMT_SURFACE_ACCESSES(plane, "2d", "{%5, %6}")
__SIMT_SURFACE_ACCESSES(volume, "3d", "{%5, %6, %7, %7}")
__SIMT_SURFACE_ACCESSES(rows, "a1d", "{%7, %5}")
__SIMT_SURFACE_ACCESSES(planes, "a2d", "{%7, %5, %6, %6}")

#define __SIMT_SURFACE(name, accesses, parameters, ...) \
    template <class T> __SIMT_DEVICE void name##read(T *value, cudaSurfaceObject_t object, __SIMT_UNPACK parameters, \
                                                     cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        __simt_load_##accesses(value, object, __VA_ARGS__, mode); \
    } \
    template <class T> __SIMT_DEVICE T name##read(cudaSurfaceObject_t object, __SIMT_UNPACK parameters, \
                                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        T value; \
        __simt_load_##accesses(&value, object, __VA_ARGS__, mode); \
        return value; \
    } \
    template <class T> __SIMT_DEVICE void name##write(T value, cudaSurfaceObject_t object, __SIMT_UNPACK parameters, \
                                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
        __simt_store_##accesses(&value, object, __VA_ARGS__, mode); \
    }
__SIMT_SURFACE(surf1D, row, (int x), x, 0, 0)
__SIMT_SURFACE(surf2D, plane, (int x, int y), x, y, 0)
__SIMT_SURFACE(surf3D, volume, (int x, int y, int z), x, y, z)
__SIMT_SURFACE(surf1DLayered, rows, (int x, int layer), x, 0, layer)
__SIMT_SURFACE(surf2DLayered, planes, (int x, int y, int layer), x, y, layer)
__SIMT_SURFACE(surfCubemap, planes, (int x, int y, int face), x, y, face)
__SIMT_SURFACE(surfCubemapLayered, planes, (int x, int y, int face), x, y, face)

// Texture and surface references, which CUDA 12 removed. They are declared so that the error can say what to
// write instead, and so that a file's other kernels still load. Other programs may have those names for their own.
#ifdef __SIMT_NAMES_REFERENCES
#define __SIMT_USE_OBJECTS \
    "pass the kernel a cudaTextureObject_t from cudaCreateTextureObject, and read it with tex2D<T>(object, x, y) " \
    "or tex1Dfetch<T>(object, i); for a surface, a cudaSurfaceObject_t from cudaCreateSurfaceObject"
template <class Texel, int dimensions = 1, int read_mode = 0>
struct __attribute__((device_builtin_texture_type)) texture {
    int normalized, filterMode, addressMode[3];
    cudaChannelFormatDesc channelDesc;
};
template <class Texel, int dimensions = 1> struct __attribute__((device_builtin_surface_type)) surface {
    cudaChannelFormatDesc channelDesc;
};
__device__ void __simt_use_reference()
    __SIMT_REFUSED("a texture or surface reference (CUDA 12 removed them: " __SIMT_USE_OBJECTS ")");
#define __SIMT_REFERENCE_READ(name) \
    template <class Texel, int dimensions, int read_mode, class... Place> \
    __SIMT_DEVICE Texel name(const texture<Texel, dimensions, read_mode> &, Place...) { return __simt_use_reference(), Texel(); }
__SIMT_REFERENCE_READ(tex1Dfetch) __SIMT_REFERENCE_READ(tex1D) __SIMT_REFERENCE_READ(tex2D) __SIMT_REFERENCE_READ(tex3D)
__SIMT_REFERENCE_READ(tex1DLayered) __SIMT_REFERENCE_READ(tex2DLayered) __SIMT_REFERENCE_READ(texCubemap)
#define __SIMT_REFERENCE_ACCESS(name) \
    template <class T, int dimensions, class... Place> \
    __SIMT_DEVICE void name(T, const surface<void, dimensions> &, Place...) { __simt_use_reference(); }
__SIMT_REFERENCE_ACCESS(surf1Dread) __SIMT_REFERENCE_ACCESS(surf2Dread) __SIMT_REFERENCE_ACCESS(surf3Dread)
__SIMT_REFERENCE_ACCESS(surf1Dwrite) __SIMT_REFERENCE_ACCESS(surf2Dwrite) __SIMT_REFERENCE_ACCESS(surf3Dwrite)
#define __SIMT_REFERENCE_CALL(name) \
    template <class... Arguments> cudaError_t name(const Arguments &...) \
        __attribute__((unavailable("CUDA 12 removed texture and surface references: " __SIMT_USE_OBJECTS)));
#ifndef __SIMT_HOST_PASS
#undef __SIMT_REFERENCE_CALL
#define __SIMT_REFERENCE_CALL(name) template <class... Arguments> cudaError_t name(const Arguments &...);
#endif
__SIMT_REFERENCE_CALL(cudaBindTexture) __SIMT_REFERENCE_CALL(cudaBindTexture2D) __SIMT_REFERENCE_CALL(cudaBindTextureToArray)
__SIMT_REFERENCE_CALL(cudaBindTextureToMipmappedArray) __SIMT_REFERENCE_CALL(cudaUnbindTexture)
__SIMT_REFERENCE_CALL(cudaBindSurfaceToArray)
#endif
    // clang-format on
