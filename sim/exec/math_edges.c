#include "sim/exec/math_edges.h"

#include <sleef.h>

#define HUGE_ARGUMENT 0x1p60 // beside its square, 1 is lost

static double logarithm(double x) {
    return Sleef_cinz_logd1_u10purec(x);
}

// exp(size) / 2, where exp(size) itself may overflow.
static double half_exponential(double size) {
    double root = Sleef_cinz_expd1_u10purec(size / 2);
    return root / 2 * root;
}

// The square of the greatest number's root rounds up to infinity.
static double power_near_overflow(double a, double b) {
    if (b == 1)
        return fabs(a);
    double root = Sleef_cinz_powd1_u10purec(fabs(a), b / 2);
    return root * root;
}

// Steps up to where the result is a normal number, so that it is rounded to a denormal only once.
static double tiny_gamma(double a) {
    enum { STEPS = 16, LAST_NORMAL = -168, LAST_NONZERO = -186 };
    if (a > LAST_NORMAL)
        return Sleef_cinz_tgammad1_u10purec(a);
    if (a < LAST_NONZERO)
        return fmod(floor(a), 2) != 0 ? -0.0 : 0.0;
    double product = 1;
    for (int step = 0; step < STEPS; step++)
        product *= a + step;
    return Sleef_cinz_tgammad1_u10purec(a + STEPS) / product;
}

double exec_math_at_edge(IsaOp op, double a, double b, double result) {
    if (!isfinite(a))
        return result;
    switch (op) {
    case OP_SINPI32: return a == floor(a) ? copysign(0, a) : Sleef_cinz_sinpid1_u05purec(remainder(a, 2));
    case OP_COSPI32: return Sleef_cinz_cospid1_u05purec(remainder(a, 2)) + 0.0;
    case OP_SINH32:
    case OP_COSH32: return isinf(result) ? copysign(half_exponential(fabs(a)), result) : result;
    case OP_ASINH32: return fabs(a) > HUGE_ARGUMENT ? copysign(logarithm(fabs(a)) + M_LN2, a) : result;
    case OP_ACOSH32: return a > HUGE_ARGUMENT ? logarithm(a) + M_LN2 : result;
    case OP_LOG1P32: return a > HUGE_ARGUMENT ? logarithm(a) : result;
    case OP_POW32: return isinf(result) && a != 0 ? copysign(power_near_overflow(a, b), result) : result;
    case OP_TGAMMA32: return a < 0 && fabs(result) < 2 * FLT_MIN ? tiny_gamma(a) : result;
    case OP_LGAMMA32: return isinf(result) && a > HUGE_ARGUMENT ? a * (logarithm(a) - 1) : result;
    default: return result;
    }
}
