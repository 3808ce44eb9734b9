// The special functions that OpenCL.std lacks. They are worked out in double precision, from series and
// recurrences (Abramowitz and Stegun, chapters 7 and 9) and not from fitted polynomials.
#pragma once

#define __SIMT_PI 3.14159265358979323846
#define __SIMT_ROOT_HALF 0.70710678118654752440
#define __SIMT_ERF_SLOPE 1.12837916709551257390

// The error function's kin

// exp(x * x), with the digits that the square loses in rounding.
__SIMT_DEVICE double __simt_exp_of_square(double x) {
    double square = x * x, power = exp(square);
    return isinf(power) ? power : fma(power, fma(x, x, -square), power);
}
__SIMT_DEVICE double __simt_erfcx(double x) {
    if (x < 25)
        return __simt_exp_of_square(x) * erfc(x);
    double sum = 1;
    for (int k = 15; k > 0; k -= 2)
        sum = 1 - sum * k / (2 * x * x);
    return sum * (__SIMT_ERF_SLOPE / 2) / x;
}
// In the tail, erfc magnifies the rounding of its argument, so a step along the slope undoes that.
__SIMT_DEVICE double __simt_normcdf(double x) {
    double scaled = -__SIMT_ROOT_HALF * x, tail = erfc(scaled) / 2;
    double lost = fma(x, -__SIMT_ROOT_HALF, -scaled) + x * 4.8336466567264567e-17;
    return scaled > 1 && scaled < 30 ? tail - tail * 2 * scaled * lost : tail;
}
// Newton's method on log(erfc), which is concave, from a start that lies above the root.
__SIMT_DEVICE double __simt_erfc_root(double tail) {
    double x = sqrt(-log(tail));
    for (int step = 0; step < 8 && tail > 0; step++)
        x += (log(__simt_erfcx(x)) - x * x - log(tail)) * __simt_erfcx(x) / __SIMT_ERF_SLOPE;
    return x;
}
// Near zero, `tail` has lost digits that `head`, which is 1 - tail, still has. Steps on erf bring them back.
__SIMT_DEVICE double __simt_erf_root(double head, double tail) {
    double x = head < 0.5 ? head / __SIMT_ERF_SLOPE : __simt_erfc_root(tail);
    for (int step = 0; step < 4 && head < 0.5; step++)
        x -= (erf(x) - head) * exp(x * x) / __SIMT_ERF_SLOPE;
    return x;
}
__SIMT_DEVICE double __simt_erfinv(double y) { return copysign(__simt_erf_root(fabs(y), 1 - fabs(y)), y); }
__SIMT_DEVICE double __simt_erfcinv(double y) {
    return copysign(__simt_erf_root(fabs(1 - y), fmin(y, 2 - y)), 1 - y);
}
__SIMT_FORMS(__SIMT_FORMULA, erfcx, __simt_erfcx(x))
__SIMT_FORMS(__SIMT_FORMULA, erfinv, __simt_erfinv(x))
__SIMT_FORMS(__SIMT_FORMULA, erfcinv, __simt_erfcinv(x))
__SIMT_FORMS(__SIMT_FORMULA, normcdfinv, 0 - __simt_erfcinv(2.0 * x) / __SIMT_ROOT_HALF)
__SIMT_DEVICE double normcdf(double x) { return __simt_normcdf(x); }
__SIMT_DEVICE float normcdff(float x) {
    return x < -1 ? float(__simt_normcdf(x)) : erfcf(float(-__SIMT_ROOT_HALF) * x) / 2;
}
__SIMT_DEVICE float normcdf(float x) { return normcdff(x); }

// Bessel functions

// Past this, the asymptotic series reach double precision before they diverge.
#define __SIMT_BESSEL_FAR 25

// The ratio of term k of those series to the one before it, for order 0 or 1.
__SIMT_DEVICE double __simt_bessel_ratio(int order, int k, double x) {
    return (4 * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k) / x;
}

struct __simt_bessel {
    double __j, __y;
};

// Hankel's expansion, for order 0 or 1.
__SIMT_DEVICE __simt_bessel __simt_bessel_far(int order, double x) {
    double p = 1, q = 0, term = 1;
    for (int k = 1; k < 24; k += 2) {
        q += term *= __simt_bessel_ratio(order, k, x);
        p += term *= -__simt_bessel_ratio(order, k + 1, x);
    }
    double sum = sin(x) + cos(x), difference = sin(x) - cos(x), size = rsqrt(x) * (__SIMT_ERF_SLOPE / 2);
    double cosine = order ? difference : sum, sine = order ? -sum : difference;
    return {size * (p * cosine - q * sine), size * (p * sine + q * cosine)};
}

// Miller's method: J's recurrence is stable downwards from any start well above the order and x, and
// J0 + 2 J2 + 2 J4 + ... = 1 gives the scale. Neumann's series for Y0, or its derivative for Y1, takes the
// same terms. Y is only right for order 0 or 1.
__SIMT_DEVICE __simt_bessel __simt_bessel_near(int order, double x) {
    double logarithm = log(x) - 0.11593151565841244881; // log(x / 2) and Euler's constant
    if (x < 1e-30)
        return {pow(x / 2, order) / tgamma(order + 1.0), 2 / __SIMT_PI * (order ? -1 / fabs(x) : logarithm)};
    double reach = fmax(double(order), x), above = 0, even = 1, j = 0, scale = 0, series = 0;
    for (int k = int(reach + sqrt(40 * reach)) / 2 + 8; k > 0; k--) {
        double below = 4.0 * k / x * even - above;
        j = order == 2 * k ? even : order == 2 * k - 1 ? below : j;
        scale += 2 * even;
        series += (order ? below - above : -2 * even) / (k % 2 ? -k : k);
        even = (4.0 * k - 2) / x * below - even;
        above = below;
        double shrink = fabs(even) > 0x1p500 ? 0x1p-500 : 1;
        above *= shrink, even *= shrink, j *= shrink, scale *= shrink, series *= shrink;
    }
    scale += even;
    j = (order ? j : even) / scale;
    return {j, 2 / __SIMT_PI * (logarithm * j + series / scale - (order ? even / scale / x : 0))};
}

// Upwards, the recurrence is stable for Y, and for J while the order is below x.
__SIMT_DEVICE double __simt_bessel_of(bool is_y, int order, double x) {
    if (order < 0 || !(x >= 0))
        return __builtin_nan("");
    if (isinf(x))
        return 0;
    bool is_far = x > __SIMT_BESSEL_FAR && (is_y || x > order), climbs = order > 1 && (is_y || is_far);
    double before = 0, value = 0;
    for (int n = climbs ? 0 : order; n <= order && !isinf(value); n++) {
        double next = 2.0 * (n - 1) / x * value - before;
        if (!climbs || n < 2) {
            __simt_bessel both = is_far ? __simt_bessel_far(n, x) : __simt_bessel_near(n, x);
            next = is_y ? both.__y : both.__j;
        }
        before = value, value = next;
    }
    return value;
}
__SIMT_DEVICE double jn(int order, double x) {
    return __simt_bessel_of(false, order, fabs(x)) * (order % 2 ? copysign(1.0, x) : 1);
}
__SIMT_DEVICE double yn(int order, double x) { return __simt_bessel_of(true, order, x); }
__SIMT_DEVICE float jnf(int order, float x) { return jn(order, double(x)); }
__SIMT_DEVICE float ynf(int order, float x) { return yn(order, double(x)); }
__SIMT_DEVICE float jn(int order, float x) { return jnf(order, x); }
__SIMT_DEVICE float yn(int order, float x) { return ynf(order, x); }
__SIMT_FORMS(__SIMT_FORMULA, j0, jn(0, x))
__SIMT_FORMS(__SIMT_FORMULA, j1, jn(1, x))
__SIMT_FORMS(__SIMT_FORMULA, y0, yn(0, x))
__SIMT_FORMS(__SIMT_FORMULA, y1, yn(1, x))

// I0 or I1. The exponential is split, since it overflows before the result does.
__SIMT_DEVICE double __simt_modified_bessel(int order, double x) {
    double sum = 1, size = fabs(x);
    if (size <= __SIMT_BESSEL_FAR) {
        for (int k = int(size) * 3 / 2 + 12; k > 0; k--)
            sum = 1 + sum * (x / (4 * k * (k + order))) * x;
        return order ? sum * x / 2 : sum;
    }
    for (int k = 24; k > 0; k--)
        sum = 1 - sum * __simt_bessel_ratio(order, k, size);
    double root = exp(size / 2), value = isinf(root) ? root : root * rsqrt(2 * __SIMT_PI * size) * sum * root;
    return order ? copysign(value, x) : value;
}
__SIMT_FORMS(__SIMT_FORMULA, cyl_bessel_i0, __simt_modified_bessel(0, x))
__SIMT_FORMS(__SIMT_FORMULA, cyl_bessel_i1, __simt_modified_bessel(1, x))
