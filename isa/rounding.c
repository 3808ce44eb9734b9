// Floats of 8 bits, and arithmetic that does not round to nearest.
#include <fenv.h>

#include "isa/semantics.h"

uint32_t isa_saturate_e4m3(double exact) {
    return isa_round_narrow((IsaNarrowFormat){3, -6, 0x80, 0x7f}, exact, ISA_TO_NEAREST, true);
}

uint32_t isa_saturate_e5m2(double exact) {
    return isa_round_narrow((IsaNarrowFormat){2, -14, 0x80, 0x7c}, exact, ISA_TO_NEAREST, true);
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
