// __nv_bfloat16, the top half of a float, and __nv_bfloat162 for pairs.
#pragma once

#include <simt/fp16.cuh>

__SIMT_NARROW_RAW(__nv_bfloat16)

struct __nv_bfloat16 {
#define __SIMT_NARROWED(Number, type)                                    \
    static __SIMT_BOTH unsigned short __narrowed(Number x) {             \
        return __SIMT_FLOAT_OP1(unsigned short, "cvt.rn.bf16." type, x); \
    }
    __SIMT_NARROWED(float, "f32")
    __SIMT_NARROWED(double, "f64")
    __SIMT_NARROWED(int, "s32")
    __SIMT_NARROWED(unsigned, "u32")
    __SIMT_NARROWED(long, "s64")
    __SIMT_NARROWED(unsigned long, "u64")
    __SIMT_NARROWED(long long, "s64")
    __SIMT_NARROWED(unsigned long long, "u64")
    __SIMT_BOTH float __widened() const { return __builtin_bit_cast(float, unsigned(__x) << 16); }
    __SIMT_NARROW_MEMBERS(__nv_bfloat16, __half)
};

__SIMT_NARROW_PAIR(__nv_bfloat16)

__SIMT_BOTH __nv_bfloat16::__nv_bfloat16(__half other) : __x(__narrowed(other.__widened())) {}
__SIMT_BOTH __half::__half(__nv_bfloat16 other) : __x(__narrowed(other.__widened())) {}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#define __SIMT_NARROW __nv_bfloat16
#define __SIMT_PAIR __nv_bfloat162
#define __SIMT_NAMED(before, after) before##bfloat16##after
#define __SIMT_FORMAT "bf16"
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __SIMT_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __SIMT_HAS_PAIR_OPERATORS
#endif
#include <simt/narrow_functions.cuh>
