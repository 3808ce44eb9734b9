// Half precision: __half, and __half2 for pairs.
#pragma once

#include <simt/narrow_types.cuh>

__SIMT_NARROW_RAW(__half)

struct __half {
#ifdef __SIMT_DEVICE
    __SIMT_BOTH __half(_Float16 value) : __x(__builtin_bit_cast(unsigned short, value)) {}
#endif
#ifdef __SIMT_FLOATS_IN_SOFTWARE
    template <class Number> static __SIMT_BOTH unsigned short __narrowed(Number number) {
        return __SIMT_FLOAT_OP1(unsigned short, "cvt.rn.f16", number);
    }
    __SIMT_BOTH float __widened() const { return __simt_host::widened(__x, __simt_host::format_of(0)); }
#else
    template <class Number> static __SIMT_BOTH unsigned short __narrowed(Number number) {
        return __builtin_bit_cast(unsigned short, _Float16(number));
    }
    __SIMT_BOTH float __widened() const { return __builtin_bit_cast(_Float16, __x); }
#endif
    __SIMT_NARROW_MEMBERS(__half, __nv_bfloat16)
};

__SIMT_NARROW_PAIR(__half)

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#define __SIMT_NARROW __half
#define __SIMT_PAIR __half2
#define __SIMT_NAMED(before, after) before##half##after
#define __SIMT_FORMAT "f16"
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __SIMT_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __SIMT_HAS_PAIR_OPERATORS
#endif
#include <simt/narrow_functions.cuh>
