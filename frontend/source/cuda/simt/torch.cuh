// Read first when PyTorch's headers are missing. An extension's host code is left out wherever it needs more
// than this, which is just what decides the instances of the kernels that it launches.
#pragma once

// A template needs a body, since it may be used with a lambda or a local type.
#define __SIMT_NEVER_RUN \
    { __builtin_trap(); }

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

namespace c10 {
// An overload or a specialisation for these is known to be for no other type. They cannot be computed with.
struct Half;
struct BFloat16;
} // namespace c10

namespace at {
using namespace c10;
struct Tensor {
    template <class Element = void>
    Element *data_ptr() const __SIMT_NEVER_RUN template <class Element>
    Element *data() const __SIMT_NEVER_RUN
};
} // namespace at

namespace torch {
using namespace at;
}

// The last argument is a lambda, which is compiled for each type. The others say which to take at run time.
#define __SIMT_DISPATCH(Type, ...) \
    {                              \
        using scalar_t = Type;     \
        __VA_ARGS__();             \
    }
#define __SIMT_DISPATCH_REALS(...) __SIMT_DISPATCH(float, __VA_ARGS__) __SIMT_DISPATCH(double, __VA_ARGS__)
#define __SIMT_DISPATCH_INTEGERS(...)     \
    __SIMT_DISPATCH(uint8_t, __VA_ARGS__) \
    __SIMT_DISPATCH(int8_t, __VA_ARGS__)  \
    __SIMT_DISPATCH(int16_t, __VA_ARGS__) \
    __SIMT_DISPATCH(int32_t, __VA_ARGS__) __SIMT_DISPATCH(int64_t, __VA_ARGS__)

#define AT_DISPATCH_FLOATING_TYPES(type, name, ...) \
    { __SIMT_DISPATCH_REALS(__VA_ARGS__) }
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_TYPES_AND(extra, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(extra, ...) AT_DISPATCH_FLOATING_TYPES_AND(__VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) \
    { __SIMT_DISPATCH_INTEGERS(__VA_ARGS__) }
#define AT_DISPATCH_ALL_TYPES(type, name, ...) \
    { __SIMT_DISPATCH_REALS(__VA_ARGS__) __SIMT_DISPATCH_INTEGERS(__VA_ARGS__) }
#define AT_DISPATCH_ALL_TYPES_AND(extra, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(extra, ...) AT_DISPATCH_ALL_TYPES_AND(__VA_ARGS__)
