// Vector types, with CUDA's alignments, and dim3.
#pragma once

#define __SIMT_VECTORS(name, Element)                                                         \
    struct name##1 {                                                                          \
        Element x;                                                                            \
    };                                                                                        \
    struct __align__(2 * sizeof(Element)) name##2 {                                           \
        Element x, y;                                                                         \
    };                                                                                        \
    struct name##3 {                                                                          \
        Element x, y, z;                                                                      \
    };                                                                                        \
    struct __align__(sizeof(Element) < 4 ? 4 * sizeof(Element) : 16) name##4 {                \
        Element x, y, z, w;                                                                   \
    };                                                                                        \
    __SIMT_BOTH name##1 make_##name##1(Element x) { return {x}; }                             \
    __SIMT_BOTH name##2 make_##name##2(Element x, Element y) { return {x, y}; }               \
    __SIMT_BOTH name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
    __SIMT_BOTH name##4 make_##name##4(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }

// clang-format off
#define __SIMT_EACH_VECTOR(X) \
    X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) \
    X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long) \
    X(ulonglong, unsigned long long) X(float, float) X(double, double)
// clang-format on

__SIMT_EACH_VECTOR(__SIMT_VECTORS)

struct dim3 {
    unsigned x, y, z;
    __SIMT_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __SIMT_BOTH constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    __SIMT_BOTH constexpr operator uint3() const { return {x, y, z}; }
};
