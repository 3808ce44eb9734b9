// Vector types, with CUDA's alignments, and dim3. Plain C.
#pragma once
#define __VECTOR_TYPES_H__

#include <host_defines.h>

// clang-format off
#define __SIMT_VECTORS(name, Element) \
    typedef struct name##1 { Element x; } name##1; \
    typedef struct __align__(2 * sizeof(Element)) name##2 { Element x, y; } name##2; \
    typedef struct name##3 { Element x, y, z; } name##3; \
    typedef struct __align__(sizeof(Element) < 4 ? 4 * sizeof(Element) : 16) name##4 { Element x, y, z, w; } name##4;

#define __SIMT_EACH_VECTOR(X) \
    X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) \
    X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long) \
    X(ulonglong, unsigned long long) X(float, float) X(double, double)
// clang-format on

__SIMT_EACH_VECTOR(__SIMT_VECTORS)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __SIMT_MEMBER constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __SIMT_MEMBER constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    __SIMT_MEMBER constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
