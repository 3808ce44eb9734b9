// cuComplex.h.
#pragma once

#define __SIMT_COMPLEX(Complex, Real, f)                                                                     \
    typedef Real##2 Complex;                                                                                 \
    __SIMT_BOTH Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }              \
    __SIMT_BOTH Real cuCreal##f(Complex a) { return a.x; }                                                   \
    __SIMT_BOTH Real cuCimag##f(Complex a) { return a.y; }                                                   \
    __SIMT_BOTH Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                     \
    __SIMT_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                         \
    __SIMT_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                   \
    __SIMT_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                   \
    __SIMT_BOTH Complex cuCmul##f(Complex a, Complex b) {                                                    \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                               \
    }                                                                                                        \
    __SIMT_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    __SIMT_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                    \
        Real size = cuCabs##f(b);                                                                            \
        Complex turned = cuCmul##f(a, {b.x / size, -b.y / size});                                            \
        return {turned.x / size, turned.y / size};                                                           \
    }

__SIMT_COMPLEX(cuFloatComplex, float, f)
__SIMT_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__SIMT_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
__SIMT_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
__SIMT_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {(float)a.x, (float)a.y}; }
