// What the expressions in opcodes.h need: lane types, bit casts, and the corner cases that C leaves
// undefined. Division by zero gives all ones and leaves the dividend as remainder; conversions saturate, NaN
// to 0.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "isa/arrival.h"
#include "isa/opcodes.h"

typedef uint32_t IsaLaneNONE, IsaLanePRED, IsaLaneU32;
typedef int32_t IsaLaneS32;
typedef float IsaLaneF32;
typedef uint64_t IsaLaneU64;
typedef int64_t IsaLaneS64;
typedef double IsaLaneF64;

#define ISA_INLINE static inline __attribute__((always_inline, unused))

#define ISA_INTEGER_CASTS(T, Bits)                                                         \
    ISA_INLINE IsaLane##T isa_unpack_##T(uint32_t low, uint32_t high) {                    \
        return (IsaLane##T)(sizeof(Bits) == 8 ? (Bits)((uint64_t)high << 32 | low) : low); \
    }                                                                                      \
    ISA_INLINE Bits isa_bits_##T(IsaLane##T value) {                                       \
        return (Bits)value;                                                                \
    }
ISA_INTEGER_CASTS(NONE, uint32_t)
ISA_INTEGER_CASTS(PRED, uint32_t)
ISA_INTEGER_CASTS(U32, uint32_t)
ISA_INTEGER_CASTS(S32, uint32_t)
ISA_INTEGER_CASTS(U64, uint64_t)
ISA_INTEGER_CASTS(S64, uint64_t)

// Every NaN result has one bit pattern: which operand's payload survives would differ between hosts.
#define ISA_FLOAT_CASTS(T, U, nan_bits)                                 \
    ISA_INLINE IsaLane##T isa_unpack_##T(uint32_t low, uint32_t high) { \
        IsaLane##U bits = isa_unpack_##U(low, high);                    \
        IsaLane##T value;                                               \
        memcpy(&value, &bits, sizeof value);                            \
        return value;                                                   \
    }                                                                   \
    ISA_INLINE IsaLane##U isa_bits_##T(IsaLane##T value) {              \
        IsaLane##U bits;                                                \
        memcpy(&bits, &value, sizeof bits);                             \
        return value != value ? (nan_bits) : bits;                      \
    }
ISA_FLOAT_CASTS(F32, U32, UINT32_C(0x7fffffff))
ISA_FLOAT_CASTS(F64, U64, UINT64_C(0x7fffffffffffffff))

// A double holds the quotient of 32-bit integers closely enough to truncate, and hosts divide doubles in
// vectors.
ISA_INLINE uint32_t isa_divide_u32(uint32_t a, uint32_t b) {
    uint32_t quotient = (uint32_t)((double)a / (double)(b | (b == 0)));
    return b ? quotient : UINT32_MAX;
}

ISA_INLINE uint32_t isa_divide_s32(uint32_t a, uint32_t b) {
    uint32_t size = isa_divide_u32(a >> 31 ? -a : a, b >> 31 ? -b : b);
    return (((a ^ b) >> 31) & (b != 0)) ? -size : size;
}

ISA_INLINE uint64_t isa_divide_s64(int64_t a, int64_t b) {
    return b == -1 ? -(uint64_t)a : b ? (uint64_t)(a / b) : UINT64_MAX;
}

ISA_INLINE int32_t isa_saturate_s32(double value) {
    double number = value == value ? value : 0;
    double raised = number > INT32_MIN ? number : INT32_MIN;
    return (int32_t)(raised < INT32_MAX ? raised : INT32_MAX);
}

ISA_INLINE uint32_t isa_saturate_u32(double value) {
    double raised = value > 0 ? value : 0;
    return (uint32_t)(raised < UINT32_MAX ? raised : UINT32_MAX);
}

// Each of the selector's low four nibbles picks one of the eight bytes. Its top bit spreads that byte's sign.
ISA_INLINE uint32_t isa_permute(uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

ISA_INLINE float isa_flush(float x) {
    return __builtin_fabsf(x) < 0x1p-126F ? __builtin_copysignf(0, x) : x;
}

// Without subnormal numbers. A result is too small if it would be so with unlimited exponents, which twice
// the result shows.
ISA_INLINE float isa_fma_flush(float a, float b, float c) {
    float x = isa_flush(a), y = isa_flush(b), z = isa_flush(c), result = __builtin_fmaf(x, y, z);
    bool is_tiny = __builtin_fabsf(__builtin_fmaf(x + x, y, z + z)) < 0x1p-125F;
    return is_tiny ? __builtin_copysignf(0, result) : isa_flush(result);
}

ISA_INLINE uint32_t isa_part(uint32_t word, unsigned index, unsigned bits, bool is_signed) {
    uint32_t at_top = word << (32 - bits * (index + 1));
    return is_signed ? (uint32_t)((int32_t)at_top >> (32 - bits)) : at_top >> (32 - bits);
}

ISA_INLINE uint32_t isa_dot(uint32_t a, uint32_t b, unsigned count, bool a_is_signed, bool b_is_signed) {
    uint32_t sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += isa_part(a, i, 32 / count, a_is_signed) * isa_part(b, i, 8, b_is_signed);
    return sum;
}

// Of each pair of 16-bit floats. A number wins over NaN, and -0 is less than 0.
ISA_INLINE uint32_t isa_extreme_x2(uint32_t a, uint32_t b, uint32_t infinity, bool is_greatest) {
    uint32_t result = 0;
    for (unsigned at = 0; at < 32; at += 16) {
        uint32_t x = a >> at & 0xffff, y = b >> at & 0xffff;
        bool x_is_nan = (x & 0x7fff) > infinity, y_is_nan = (y & 0x7fff) > infinity;
        bool x_is_less = (x ^ (x >> 15 ? 0xffff : 0x8000)) < (y ^ (y >> 15 ? 0xffff : 0x8000));
        bool takes_x = y_is_nan || x_is_less != is_greatest;
        result |= (x_is_nan ? (y_is_nan ? 0x7fff : y) : takes_x ? x : y) << at;
    }
    return result;
}

// Floats narrower than 32 bits. These work out every case and then choose, so that a loop of them vectorises.

typedef struct {
    int32_t fraction_bits, least_exponent;
    uint32_t sign_bit;
    uint32_t first_special; // the code after the greatest finite number
} IsaNarrowFormat;

ISA_INLINE uint64_t isa_raw_f64(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ISA_INLINE uint32_t isa_round_narrow(IsaNarrowFormat format, double exact, uint32_t rounding,
                                     bool saturates) {
    uint32_t high = (uint32_t)(isa_raw_f64(exact) >> 32), is_negative = high >> 31;
    int32_t stored = (int32_t)(high >> 20 & 0x7ff) - 1023;
    int32_t exponent = stored < format.least_exponent ? format.least_exponent : stored;
    uint32_t is_nearest = rounding == ISA_TO_NEAREST, is_outward = rounding == ISA_TO_POSITIVE + is_negative;
    double units =
        __builtin_fabs(exact) * isa_unpack_F64(0, (uint32_t)(1023 + format.fraction_bits - exponent) << 20);
    units = units < 0x1p16 ? units : 0;
    uint32_t down = (uint32_t)(int32_t)units, up = (uint32_t)(int32_t)__builtin_ceil(units),
             nearest = (uint32_t)(int32_t)__builtin_rint(units);
    // The leading bit of the units, and any carry out of it, add to the exponent field.
    uint32_t code =
        ((uint32_t)(exponent - format.least_exponent) << format.fraction_bits) + (is_nearest   ? nearest
                                                                                  : is_outward ? up
                                                                                               : down);
    uint32_t reaches_infinity = saturates ? 0 : is_nearest | is_outward | (stored == 1024);
    uint32_t greatest = format.first_special - 1 + reaches_infinity;
    uint32_t is_nan = (stored == 1024) & (((high << 12) | (uint32_t)isa_raw_f64(exact)) != 0);
    return is_nan ? format.sign_bit - 1 : is_negative * format.sign_bit | (code < greatest ? code : greatest);
}

ISA_INLINE uint32_t isa_round_f16(double exact, uint32_t rounding) {
    return isa_round_narrow((IsaNarrowFormat){10, -14, 0x8000, 0x7c00}, exact, rounding, false);
}

ISA_INLINE uint32_t isa_round_bf16(double exact, uint32_t rounding) {
    return isa_round_narrow((IsaNarrowFormat){7, -126, 0x8000, 0x7f80}, exact, rounding, false);
}

ISA_INLINE float isa_from_f16(uint32_t bits) {
    uint32_t size = bits & 0x7fff, subnormal = isa_bits_F32((float)(int32_t)size * 0x1p-24F);
    uint32_t special = size == 0x7c00 ? 0x7f800000 : 0x7fc00000, normal = (size << 13) + ((127 - 15) << 23);
    return isa_unpack_F32((size >= 0x7c00  ? special
                           : size >= 0x400 ? normal
                                           : subnormal) |
                              (bits & 0x8000) << 16,
                          0);
}

ISA_INLINE float isa_from_bf16(uint32_t bits) {
    return isa_unpack_F32(bits << 16, 0);
}

// The product of two narrow floats is exact. An inexact sum is given an odd last bit, so that rounding it
// again cannot take it for a tie.
ISA_INLINE double isa_fma_to_odd(double a, double b, double c) {
    double product = a * b, sum = product + c, c_part = sum - product;
    double error = (product - (sum - c_part)) + (c - c_part);
    uint64_t bits = isa_raw_f64(sum), is_too_large = (bits ^ isa_raw_f64(error)) >> 63;
    uint64_t odd = (bits - is_too_large) | 1;
    return __builtin_fabs(error) > 0 ? isa_unpack_F64((uint32_t)odd, (uint32_t)(odd >> 32)) : sum;
}

#define ISA_PAIR_FMA(type)                                                                                  \
    ISA_INLINE uint32_t isa_fma_##type(uint32_t a, uint32_t b, uint32_t c) {                                \
        return isa_round_##type(isa_fma_to_odd(isa_from_##type(a), isa_from_##type(b), isa_from_##type(c)), \
                                ISA_TO_NEAREST);                                                            \
    }                                                                                                       \
    ISA_INLINE uint32_t isa_fma_##type##x2(uint32_t a, uint32_t b, uint32_t c) {                            \
        return isa_fma_##type(a, b, c) | isa_fma_##type(a >> 16, b >> 16, c >> 16) << 16;                   \
    }
ISA_PAIR_FMA(f16)
ISA_PAIR_FMA(bf16)

int64_t isa_saturate_s64(double value);
uint64_t isa_saturate_u64(double value);
uint64_t isa_reverse(uint64_t bits);
// The sign and low seven bits of the quotient that remainder(a, b) uses.
int32_t isa_low_quotient(double a, double b);
// To the nearest finite 8-bit float.
uint32_t isa_saturate_e4m3(double exact);
uint32_t isa_saturate_e5m2(double exact);
float isa_fma_f32(float a, float b, float c, uint32_t rounding);
double isa_fma_f64(double a, double b, double c, uint32_t rounding);
float isa_divide_f32(float a, float b, uint32_t rounding);
double isa_divide_f64(double a, double b, uint32_t rounding);
float isa_sqrt_f32(float a, uint32_t rounding);
double isa_sqrt_f64(double a, uint32_t rounding);
float isa_round_f32(long double exact, uint32_t rounding);
double isa_round_f64(long double exact, uint32_t rounding);
