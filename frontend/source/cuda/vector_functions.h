// make_float4 and its like.
#pragma once

#include <vector_types.h>

#ifdef __cplusplus
#define __SIMT_VECTOR(Vector)
#else
#define __SIMT_VECTOR(Vector) (Vector)
#endif

// clang-format off
#define __SIMT_MAKE_VECTORS(name, Element) \
    __SIMT_BOTH name##1 make_##name##1(Element x) { return __SIMT_VECTOR(name##1){x}; } \
    __SIMT_BOTH name##2 make_##name##2(Element x, Element y) { return __SIMT_VECTOR(name##2){x, y}; } \
    __SIMT_BOTH name##3 make_##name##3(Element x, Element y, Element z) { \
        return __SIMT_VECTOR(name##3){x, y, z}; \
    } \
    __SIMT_BOTH name##4 make_##name##4(Element x, Element y, Element z, Element w) { \
        return __SIMT_VECTOR(name##4){x, y, z, w}; \
    }
// clang-format on

__SIMT_EACH_VECTOR(__SIMT_MAKE_VECTORS)
