// Floats narrower than 32 bits, and arithmetic that does not round to nearest.
#include <fenv.h>

#include "isa/semantics.h"

typedef struct {
    int fraction_bits, least_exponent;
    uint32_t sign_bit;
    uint32_t first_special; // the code after the greatest finite number
} NarrowFormat;

static const NarrowFormat f16 = {10, -14, 0x8000, 0x7c00}, bf16 = {7, -126, 0x8000, 0x7f80},
                          e4m3 = {3, -6, 0x80, 0x7f}, e5m2 = {2, -14, 0x80, 0x7c};

// 2 to a power within the normal range.
static double power_of_two(int exponent) {
    return isa_unpack_F64(0, (uint32_t)(exponent + 1023) << 20);
}

static uint32_t round_narrow(const NarrowFormat *format, double exact, uint32_t rounding, bool saturates) {
    uint32_t sign = signbit(exact) ? format->sign_bit : 0;
    double size = fabs(exact);
    if (isnan(exact))
        return format->sign_bit - 1;
    if (isinf(exact))
        return sign | (format->first_special - saturates);
    bool outward = rounding == (sign ? ISA_TO_NEGATIVE : ISA_TO_POSITIVE);
    int exponent = (int)(isa_bits_F64(size) >> 52) - 1023;
    exponent = exponent < format->least_exponent ? format->least_exponent : exponent;
    double units = size * power_of_two(format->fraction_bits - exponent);
    units = rounding == ISA_TO_NEAREST ? rint(units) : outward ? ceil(units) : floor(units);
    // The leading bit of `units`, and any carry out of it, add to the exponent field.
    uint32_t code =
        ((uint32_t)(exponent - format->least_exponent) << format->fraction_bits) + (uint32_t)units;
    bool reaches_infinity = !saturates && (outward || rounding == ISA_TO_NEAREST);
    return sign | (code < format->first_special ? code : format->first_special - !reaches_infinity);
}

uint32_t isa_round_f16(double exact, uint32_t rounding) {
    return round_narrow(&f16, exact, rounding, false);
}

uint32_t isa_round_bf16(double exact, uint32_t rounding) {
    return round_narrow(&bf16, exact, rounding, false);
}

uint32_t isa_saturate_e4m3(double exact) {
    return round_narrow(&e4m3, exact, ISA_TO_NEAREST, true);
}

uint32_t isa_saturate_e5m2(double exact) {
    return round_narrow(&e5m2, exact, ISA_TO_NEAREST, true);
}

float isa_from_f16(uint32_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? (float)((fraction + 1024) * power_of_two(exponent - 25))
                                : (float)fraction * 0x1p-24F;
    return bits & 0x8000 ? -size : size;
}

// The product of two narrow floats is exact. An inexact sum is given an odd last bit, so that rounding it
// again cannot take it for a tie.
static double fma_to_odd(double a, double b, double c) {
    double product = a * b, sum = product + c, c_part = sum - product;
    double error = (product - (sum - c_part)) + (c - c_part);
    if (!isfinite(sum) || error == 0 || isa_bits_F64(sum) & 1)
        return sum;
    return nextafter(sum, error * INFINITY);
}

uint32_t isa_fma_f16x2(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result = 0;
    for (unsigned at = 0; at < 32; at += 16)
        result |=
            isa_round_f16(fma_to_odd(isa_from_f16(a >> at), isa_from_f16(b >> at), isa_from_f16(c >> at)),
                          ISA_TO_NEAREST)
            << at;
    return result;
}

static float from_bf16(uint32_t bits) {
    return isa_unpack_F32(bits << 16, 0);
}

uint32_t isa_fma_bf16x2(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result = 0;
    for (unsigned at = 0; at < 32; at += 16)
        result |= isa_round_bf16(fma_to_odd(from_bf16(a >> at), from_bf16(b >> at), from_bf16(c >> at)),
                                 ISA_TO_NEAREST)
                  << at;
    return result;
}

// The host does these in the wanted mode. Operand and result are volatile, so that the compiler keeps the
// operation between the two changes of mode.
static const int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

#define RETURN_ROUNDED(Float, operation)  \
    volatile Float x = a, result;         \
    fesetround(host_modes[rounding & 3]); \
    result = operation;                   \
    fesetround(FE_TONEAREST);             \
    return result

float isa_fma_f32(float a, float b, float c, uint32_t rounding) {
    RETURN_ROUNDED(float, fmaf(x, b, c));
}

double isa_fma_f64(double a, double b, double c, uint32_t rounding) {
    RETURN_ROUNDED(double, fma(x, b, c));
}

float isa_divide_f32(float a, float b, uint32_t rounding) {
    RETURN_ROUNDED(float, x / b);
}

double isa_divide_f64(double a, double b, uint32_t rounding) {
    RETURN_ROUNDED(double, x / b);
}

float isa_sqrt_f32(float a, uint32_t rounding) {
    RETURN_ROUNDED(float, sqrtf(x));
}

double isa_sqrt_f64(double a, uint32_t rounding) {
    RETURN_ROUNDED(double, sqrt(x));
}
