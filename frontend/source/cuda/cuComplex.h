// Complex numbers, for C and C++, on the host and the device.
#pragma once

#include <math.h>
#include <vector_types.h>

#ifdef __SIMT_BOTH
#define __SIMT_COMPLEX_FUNCTION __SIMT_BOTH
#else
#define __SIMT_COMPLEX_FUNCTION static inline
#endif

// clang-format off
#define __SIMT_COMPLEX(Complex, Real, f) \
    typedef Real##2 Complex; \
    __SIMT_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) { \
        Complex made = {real, imaginary}; \
        return made; \
    } \
    __SIMT_COMPLEX_FUNCTION Real cuCreal##f(Complex a) { return a.x; } \
    __SIMT_COMPLEX_FUNCTION Real cuCimag##f(Complex a) { return a.y; } \
    __SIMT_COMPLEX_FUNCTION Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); } \
    __SIMT_COMPLEX_FUNCTION Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); } \
    __SIMT_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    __SIMT_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    __SIMT_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) { \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
    } \
    __SIMT_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    __SIMT_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) { \
        Real size = cuCabs##f(b); \
        Complex turned = cuCmul##f(a, make_##Complex(b.x / size, -b.y / size)); \
        return make_##Complex(turned.x / size, turned.y / size); \
    }

__SIMT_COMPLEX(cuFloatComplex, float, f)
__SIMT_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__SIMT_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
__SIMT_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_cuDoubleComplex(a.x, a.y); }
__SIMT_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_cuComplex((float)a.x, (float)a.y); }
// clang-format on
