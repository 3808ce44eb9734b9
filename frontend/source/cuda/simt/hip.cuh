// What HIP adds to CUDA.
#pragma once

#include <hip/hip_runtime_api.h>

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#ifdef __HIP_DEVICE_COMPILE__
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ 1
#define __HIP_ARCH_HAS_DOUBLES__ 1
#define __HIP_ARCH_HAS_WARP_VOTE__ 1
#define __HIP_ARCH_HAS_WARP_BALLOT__ 1
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ 1
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ 1
#define __HIP_ARCH_HAS_3DGRID__ 1
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(Element, name) extern __shared__ Element name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
    kernel<<<grid, block, shared_bytes, stream>>>(__VA_ARGS__)

__SIMT_DEVICE unsigned __lane_id() { return __simt_lane(); }
#define __SIMT_BIT_FIELDS(name, Word)                                                               \
    __SIMT_DEVICE Word __bitextract_##name(Word word, unsigned offset, unsigned width) {            \
        unsigned last = 8 * sizeof word - 1;                                                        \
        return word >> (offset & last) & (((Word)1 << (width & last)) - 1);                         \
    }                                                                                               \
    __SIMT_DEVICE Word __bitinsert_##name(Word word, Word field, unsigned offset, unsigned width) { \
        unsigned last = 8 * sizeof word - 1;                                                        \
        Word mask = ((Word)1 << (width & last)) - 1;                                                \
        return (word & ~(mask << (offset & last))) | (field & mask) << (offset & last);             \
    }
__SIMT_BIT_FIELDS(u32, unsigned)
__SIMT_BIT_FIELDS(u64, unsigned long)
template <class Real> __SIMT_DEVICE Real safeAtomicAdd(Real *address, Real value) {
    return atomicAdd(address, value);
}
template <class Real> __SIMT_DEVICE Real unsafeAtomicAdd(Real *address, Real value) {
    return atomicAdd(address, value);
}

// Vectors have arithmetic, with each other and with scalars.
template <class Vector> struct __simt_vector {};
#define __SIMT_VECTOR_OF(Vector, Scalar, ...)                                                            \
    template <> struct __simt_vector<Vector> {                                                           \
        typedef Scalar Element;                                                                          \
        template <class Operation> static __SIMT_BOTH Vector zip(Vector a, Vector b, Operation f) {      \
            return make_##Vector(__VA_ARGS__);                                                           \
        }                                                                                                \
        static __SIMT_BOTH Vector fill(Scalar scalar) {                                                  \
            return zip(                                                                                  \
                {}, {}, [=](Scalar, Scalar) __attribute__((always_inline, nodebug)) { return scalar; }); \
        }                                                                                                \
    };
#define __SIMT_VECTORS_OF(name, Scalar)                                      \
    __SIMT_VECTOR_OF(name##2, Scalar, f(a.x, b.x), f(a.y, b.y))              \
    __SIMT_VECTOR_OF(name##3, Scalar, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z)) \
    __SIMT_VECTOR_OF(name##4, Scalar, f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w))
__SIMT_EACH_VECTOR(__SIMT_VECTORS_OF)

#define __SIMT_FOR_VECTORS \
    template <class Vector, class Scalar = typename __simt_vector<Vector>::Element> __SIMT_BOTH
#define __SIMT_VECTOR_OPERATOR(sign)                                                                    \
    __SIMT_FOR_VECTORS Vector operator sign(Vector a, Vector b) {                                       \
        return __simt_vector<Vector>::zip(                                                              \
            a, b, [](Scalar x, Scalar y) __attribute__((always_inline, nodebug)) { return x sign y; }); \
    }                                                                                                   \
    __SIMT_FOR_VECTORS Vector operator sign(Vector a, typename __simt_vector<Vector>::Element b) {      \
        return a sign __simt_vector<Vector>::fill(b);                                                   \
    }                                                                                                   \
    __SIMT_FOR_VECTORS Vector operator sign(typename __simt_vector<Vector>::Element a, Vector b) {      \
        return __simt_vector<Vector>::fill(a) sign b;                                                   \
    }                                                                                                   \
    template <class Vector, class Other, class = typename __simt_vector<Vector>::Element>               \
    __SIMT_BOTH Vector &operator sign##=(Vector &a, Other b) {                                          \
        return a = a sign b;                                                                            \
    }
__SIMT_VECTOR_OPERATOR(+)
__SIMT_VECTOR_OPERATOR(-)
__SIMT_VECTOR_OPERATOR(*)
__SIMT_VECTOR_OPERATOR(/)
