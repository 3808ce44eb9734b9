// Floats of eight bits, which are only stored and converted. E4M3 has no infinity, E5M2 is the top half of a
// __half, and E8M0 is a bare exponent for scaling.
#pragma once

#include <simt/bf16.cuh>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// A number as a float or a double that rounds to eight bits as it does.
template <class Number> __SIMT_BOTH float __simt_for_fp8(Number x) {
    if constexpr (!__is_same(Number, float) && sizeof x >= 4) // away from zero, for E8M0
        return __SIMT_FLOAT_OP1(float, "cvt.rp.f32.u64", x < 0 ? 0 - size_t(x) : size_t(x)) *
               (x < 0 ? -1 : 1);
    else
        return float(x);
}
__SIMT_BOTH double __simt_for_fp8(double x) { return x; }
__SIMT_BOTH float __simt_for_fp8(__half_raw x) { return __half(x); }
__SIMT_BOTH float __simt_for_fp8(__nv_bfloat16_raw x) { return __nv_bfloat16(x); }

__SIMT_BOTH __nv_fp8_storage_t __simt_to_fp8(float x, __nv_saturation_t saturation,
                                             __nv_fp8_interpretation_t format) {
    unsigned short finite = format == __NV_E4M3
                                ? __SIMT_FLOAT_OP2(unsigned short, "cvt.rn.satfinite.e4m3x2.f32", 0.f, x)
                                : __SIMT_FLOAT_OP2(unsigned short, "cvt.rn.satfinite.e5m2x2.f32", 0.f, x);
    if (saturation == __NV_SATFINITE)
        return finite;
    // These are halfway from the greatest number to the next, which is NaN or infinity.
    return finite + (format == __NV_E4M3 ? __builtin_fabsf(x) > 464 : __builtin_fabsf(x) >= 61440);
}
__SIMT_BOTH __nv_fp8_storage_t __simt_to_e8m0(float x, __nv_saturation_t saturation, cudaRoundMode rounding) {
    // The least number, 2^-127, is a subnormal float.
    unsigned size = __builtin_bit_cast(unsigned, x) & 0x7fffffff;
    unsigned exponent = (size >> 23) + (rounding == cudaRoundPosInf && size > 0x400000 && size % 0x800000);
    unsigned most = saturation == __NV_SATFINITE ? 0xfe : 0xff;
    return x != x ? 0xff : exponent < most ? exponent : most;
}

// Digits that are dropped leave the last bit set, so that a second rounding gives what one alone would.
__SIMT_BOTH float __simt_round_to_odd(double x) {
    float kept = __SIMT_FLOAT_OP1(float, "cvt.rz.f32.f64", x);
    return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, kept) | (kept != x));
}
// A GPU has no instruction for doubles, and its routine keeps the sign of NaN.
__SIMT_BOTH __nv_fp8_storage_t __simt_to_fp8(double x, __nv_saturation_t saturation,
                                             __nv_fp8_interpretation_t format) {
    if (x != x)
        return (__builtin_bit_cast(long long, x) < 0) << 7 | (format == __NV_E4M3 ? 0x7f : 0x7e);
    return __simt_to_fp8(__simt_round_to_odd(x), saturation, format);
}
__SIMT_BOTH __nv_fp8_storage_t __simt_to_e8m0(double x, __nv_saturation_t saturation,
                                              cudaRoundMode rounding) {
    return __simt_to_e8m0(__simt_round_to_odd(x), saturation, rounding);
}

// `to` is fp8 or e8m0, and `How` is the format of the one or the rounding of the other.
#define __SIMT_TO_FP8(to, How, one, two, One, Two)                                                           \
    __SIMT_WEAK __SIMT_BOTH __nv_fp8_storage_t __nv_cvt_##one##_to_##to(One x, __nv_saturation_t saturation, \
                                                                        How how) {                           \
        return __simt_to_##to(__simt_for_fp8(x), saturation, how);                                           \
    }                                                                                                        \
    __SIMT_WEAK __SIMT_BOTH __nv_fp8x2_storage_t __nv_cvt_##two##_to_##to##x2(                               \
        Two pair, __nv_saturation_t saturation, How how) {                                                   \
        return __nv_cvt_##one##_to_##to(One{pair.y}, saturation, how) << 8 |                                 \
               __nv_cvt_##one##_to_##to(One{pair.x}, saturation, how);                                       \
    }
__SIMT_TO_FP8(fp8, __nv_fp8_interpretation_t, float, float2, float, float2)
__SIMT_TO_FP8(fp8, __nv_fp8_interpretation_t, double, double2, double, double2)
__SIMT_TO_FP8(fp8, __nv_fp8_interpretation_t, halfraw, halfraw2, __half_raw, __half2_raw)
__SIMT_TO_FP8(fp8, __nv_fp8_interpretation_t, bfloat16raw, bfloat16raw2, __nv_bfloat16_raw,
              __nv_bfloat162_raw)
__SIMT_TO_FP8(e8m0, cudaRoundMode, float, float2, float, float2)
__SIMT_TO_FP8(e8m0, cudaRoundMode, double, double2, double, double2)
__SIMT_TO_FP8(e8m0, cudaRoundMode, bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw)

__SIMT_WEAK __SIMT_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair,
                                                               __nv_fp8_interpretation_t format) {
    unsigned halves = format == __NV_E4M3 ? __SIMT_FLOAT_OP1(unsigned, "cvt.rn.f16x2.e4m3x2", pair)
                                          : __SIMT_FLOAT_OP1(unsigned, "cvt.rn.f16x2.e5m2x2", pair);
    return __builtin_bit_cast(__half2_raw, halves);
}
__SIMT_WEAK __SIMT_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                           __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(x, format).x};
}
__SIMT_WEAK __SIMT_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
    return {(unsigned short)(x == 0xff ? 0x7fff : x ? x << 7 : 0x40)};
}
__SIMT_WEAK __SIMT_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair) {
    return {__nv_cvt_e8m0_to_bf16raw(pair).x, __nv_cvt_e8m0_to_bf16raw(pair >> 8).x};
}

// The classes. They saturate when they are made, and so does a conversion to an integer.

template <class Number> __SIMT_BOTH Number __simt_from_fp8(float x) {
    if constexpr (__simt_is_small<Number> || __simt_is_large<Number>)
        return __SIMT_SATURATED<Number>(x);
    else
        return Number(x);
}

#define __SIMT_FP8_TO(Number) \
    __SIMT_BOTH explicit operator Number() const { return __simt_from_fp8<Number>(__widened(__x)); }
#define __SIMT_FP8_WITH(One, Number)                           \
    __SIMT_BOTH explicit One(Number x) : __x(__narrowed(x)) {} \
    __SIMT_FP8_TO(Number)
#define __SIMT_FP8_FROM_PAIR(format, Pair) \
    __SIMT_BOTH explicit __nv_fp8x2_##format(Pair pair) : __x(__nv_fp8_##format::__packed(pair)) {}
#define __SIMT_FP8_FROM_FOUR(format, Pair, low, high, ...) \
    __SIMT_BOTH explicit __nv_fp8x4_##format(__VA_ARGS__)  \
        : __x(__nv_fp8_##format::__packed<Pair>(high) << 16 | __nv_fp8_##format::__packed<Pair>(low)) {}
#define __SIMT_FP8_CLASSES(format, widened, ...)                                                             \
    struct __nv_fp8_##format {                                                                               \
        __nv_fp8_storage_t __x;                                                                              \
        template <class Number> static __SIMT_BOTH unsigned __narrowed(Number number) {                      \
            auto x = __simt_for_fp8(number);                                                                 \
            return __VA_ARGS__;                                                                              \
        }                                                                                                    \
        template <class Pair> static __SIMT_BOTH unsigned __packed(Pair pair) {                              \
            return __narrowed(pair.y) << 8 | __narrowed(pair.x);                                             \
        }                                                                                                    \
        static __SIMT_BOTH float __widened(__nv_fp8_storage_t x) { return widened; }                         \
        __nv_fp8_##format() = default;                                                                       \
        __SIMT_FP8_WITH(__nv_fp8_##format, float)                                                            \
        __SIMT_FP8_WITH(__nv_fp8_##format, double)                                                           \
        __SIMT_FP8_WITH(__nv_fp8_##format, __half)                                                           \
        __SIMT_FP8_WITH(__nv_fp8_##format, __nv_bfloat16)                                                    \
        __SIMT_FP8_WITH(__nv_fp8_##format, short)                                                            \
        __SIMT_FP8_WITH(__nv_fp8_##format, unsigned short)                                                   \
        __SIMT_FP8_WITH(__nv_fp8_##format, int)                                                              \
        __SIMT_FP8_WITH(__nv_fp8_##format, unsigned)                                                         \
        __SIMT_FP8_WITH(__nv_fp8_##format, long)                                                             \
        __SIMT_FP8_WITH(__nv_fp8_##format, unsigned long)                                                    \
        __SIMT_FP8_WITH(__nv_fp8_##format, long long)                                                        \
        __SIMT_FP8_WITH(__nv_fp8_##format, unsigned long long)                                               \
        __SIMT_FP8_TO(bool)                                                                                  \
        __SIMT_FP8_TO(char)                                                                                  \
        __SIMT_FP8_TO(signed char)                                                                           \
        __SIMT_FP8_TO(unsigned char)                                                                         \
    };                                                                                                       \
    struct __nv_fp8x2_##format {                                                                             \
        __nv_fp8x2_storage_t __x;                                                                            \
        __nv_fp8x2_##format() = default;                                                                     \
        __SIMT_FP8_FROM_PAIR(format, float2)                                                                 \
        __SIMT_FP8_FROM_PAIR(format, double2)                                                                \
        __SIMT_FP8_FROM_PAIR(format, __half2)                                                                \
        __SIMT_FP8_FROM_PAIR(format, __nv_bfloat162)                                                         \
        __SIMT_BOTH float __at(int i) const { return __nv_fp8_##format::__widened(__x >> 8 * i); }           \
        __SIMT_BOTH explicit operator float2() const { return {__at(0), __at(1)}; }                          \
        __SIMT_BOTH explicit operator __half2() const { return {__at(0), __at(1)}; }                         \
        __SIMT_BOTH explicit operator __nv_bfloat162() const { return {__at(0), __at(1)}; }                  \
    };                                                                                                       \
    struct __nv_fp8x4_##format {                                                                             \
        __nv_fp8x4_storage_t __x;                                                                            \
        __nv_fp8x4_##format() = default;                                                                     \
        __SIMT_FP8_FROM_FOUR(format, float2, (float2{all.x, all.y}), (float2{all.z, all.w}), float4 all)     \
        __SIMT_FP8_FROM_FOUR(format, double2, (double2{all.x, all.y}), (double2{all.z, all.w}), double4 all) \
        __SIMT_FP8_FROM_FOUR(format, __half2, low, high, __half2 low, __half2 high)                          \
        __SIMT_FP8_FROM_FOUR(format, __nv_bfloat162, low, high, __nv_bfloat162 low, __nv_bfloat162 high)     \
        __SIMT_BOTH float __at(int i) const { return __nv_fp8_##format::__widened(__x >> 8 * i); }           \
        __SIMT_BOTH explicit operator float4() const { return {__at(0), __at(1), __at(2), __at(3)}; }        \
    };
__SIMT_FP8_CLASSES(e4m3, __half(__nv_cvt_fp8_to_halfraw(x, __NV_E4M3)),
                   __simt_to_fp8(x, __NV_SATFINITE, __NV_E4M3))
__SIMT_FP8_CLASSES(e5m2, __half(__nv_cvt_fp8_to_halfraw(x, __NV_E5M2)),
                   __simt_to_fp8(x, __NV_SATFINITE, __NV_E5M2))
__SIMT_FP8_CLASSES(e8m0, __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(x)),
                   __simt_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf))
