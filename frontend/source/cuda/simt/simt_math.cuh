// The math library, as OpenCL.std instructions. A function has three forms: sinf(float), sin(float) and
// sin(double).
#pragma once

#ifdef __SIMT_FTZ
extern "C" __device__ __attribute__((weak)) void __simt_flush_subnormals() {} // see spirv/flush_mark.h
#define __SIMT_F32 ".ftz.f32"
#else
#define __SIMT_F32 ".f32"
#endif

#ifdef __SIMT_FAST_MATH
#define __SIMT_FAST(name)                              \
    __device__ float __spirv_ocl_native_##name(float); \
    __SIMT_DEVICE float __spirv_ocl_##name(float x) { return __spirv_ocl_native_##name(x); }
__SIMT_FAST(sin)
__SIMT_FAST(cos)
__SIMT_FAST(tan)
__SIMT_FAST(exp)
__SIMT_FAST(exp10)
__SIMT_FAST(log)
__SIMT_FAST(log2)
__SIMT_FAST(log10)
__SIMT_FAST(sqrt)
__device__ float __spirv_ocl_native_powr(float, float);
__SIMT_DEVICE float __spirv_ocl_pow(float x, float y) { return __spirv_ocl_native_powr(x, y); }
#endif

// `form` is a macro of a name, a floating-point type, and whatever else it needs.
#define __SIMT_FORMS(form, name, ...) \
    form(name##f, float, __VA_ARGS__) \
    form(name, float, __VA_ARGS__)    \
    form(name, double, __VA_ARGS__)

#define __SIMT_UNARY(name, Real, instruction)        \
    __device__ Real __spirv_ocl_##instruction(Real); \
    __SIMT_DEVICE Real name(Real x) { return __spirv_ocl_##instruction(x); }
#define __SIMT_BINARY(name, Real, instruction)             \
    __device__ Real __spirv_ocl_##instruction(Real, Real); \
    __SIMT_DEVICE Real name(Real x, Real y) { return __spirv_ocl_##instruction(x, y); }
#define __SIMT_FORMULA(name, Real, formula) \
    __SIMT_DEVICE Real name(Real x) { return formula; }

// clang-format off
#define __SIMT_UNARIES(X) \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) \
    X(exp2) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(rint) X(round) \
    X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define __SIMT_BINARIES(X) \
    X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
// clang-format on

#define __SIMT_DEFINE(name) __SIMT_FORMS(__SIMT_UNARY, name, name)
__SIMT_UNARIES(__SIMT_DEFINE)
__SIMT_DEFINE(exp10)
__SIMT_DEFINE(rsqrt)
__SIMT_DEFINE(sinpi)
__SIMT_DEFINE(cospi)
#undef __SIMT_DEFINE
#define __SIMT_DEFINE(name) __SIMT_FORMS(__SIMT_BINARY, name, name)
__SIMT_BINARIES(__SIMT_DEFINE)
#undef __SIMT_DEFINE

__SIMT_FORMS(__SIMT_UNARY, nearbyint, rint)
__SIMT_FORMS(__SIMT_FORMULA, rcbrt, 1 / cbrt(x))

// Unlike a cast, these have a meaning for every number.
__device__ long long __spirv_ConvertFToS_Rlong_rtz(float), __spirv_ConvertFToS_Rlong_rtz(double);

// Those with other parameters. The suffix is f or nothing.
#define __SIMT_OTHER_MATH(suffix, Real)                                                                 \
    __device__ Real __spirv_ocl_fma(Real, Real, Real);                                                  \
    __device__ Real __spirv_ocl_ldexp(Real, int);                                                       \
    __device__ Real __spirv_ocl_frexp(Real, int *);                                                     \
    __device__ Real __spirv_ocl_modf(Real, Real *);                                                     \
    __device__ Real __spirv_ocl_remquo(Real, Real, int *);                                              \
    __device__ int __spirv_ocl_ilogb(Real);                                                             \
    __SIMT_DEVICE Real fma##suffix(Real x, Real y, Real z) { return __spirv_ocl_fma(x, y, z); }         \
    __SIMT_DEVICE Real ldexp##suffix(Real x, int power) { return __spirv_ocl_ldexp(x, power); }         \
    __SIMT_DEVICE Real scalbn##suffix(Real x, int power) { return __spirv_ocl_ldexp(x, power); }        \
    __SIMT_DEVICE Real frexp##suffix(Real x, int *power) { return __spirv_ocl_frexp(x, power); }        \
    __SIMT_DEVICE Real modf##suffix(Real x, Real *whole) { return __spirv_ocl_modf(x, whole); }         \
    __SIMT_DEVICE Real remquo##suffix(Real x, Real y, int *quotient) {                                  \
        return __spirv_ocl_remquo(x, y, quotient);                                                      \
    }                                                                                                   \
    __SIMT_DEVICE int ilogb##suffix(Real x) { return __spirv_ocl_ilogb(x); }                            \
    __SIMT_DEVICE long lrint##suffix(Real x) { return __spirv_ConvertFToS_Rlong_rtz(rint(x)); }         \
    __SIMT_DEVICE long long llrint##suffix(Real x) { return __spirv_ConvertFToS_Rlong_rtz(rint(x)); }   \
    __SIMT_DEVICE long lround##suffix(Real x) { return __spirv_ConvertFToS_Rlong_rtz(round(x)); }       \
    __SIMT_DEVICE long long llround##suffix(Real x) { return __spirv_ConvertFToS_Rlong_rtz(round(x)); } \
    __SIMT_DEVICE void sincos##suffix(Real x, Real *sine, Real *cosine) {                               \
        *sine = sin(x), *cosine = cos(x);                                                               \
    }                                                                                                   \
    __SIMT_DEVICE void sincospi##suffix(Real x, Real *sine, Real *cosine) {                             \
        *sine = sinpi(x), *cosine = cospi(x);                                                           \
    }                                                                                                   \
    __SIMT_DEVICE Real scalbln##suffix(Real x, long power) {                                            \
        return __spirv_ocl_ldexp(x, power < -9999 ? -9999 : power > 9999 ? 9999 : int(power));          \
    }
__SIMT_OTHER_MATH(f, float)
__SIMT_OTHER_MATH(, float)
__SIMT_OTHER_MATH(, double)

// These have no overload for float without the suffix.
#define __SIMT_NORMS(suffix, Real)                                                                     \
    __SIMT_DEVICE Real rhypot##suffix(Real x, Real y) { return 1 / hypot(x, y); }                      \
    __SIMT_DEVICE Real norm3d##suffix(Real x, Real y, Real z) { return hypot(hypot(x, y), z); }        \
    __SIMT_DEVICE Real norm4d##suffix(Real x, Real y, Real z, Real w) {                                \
        return hypot(hypot(x, y), hypot(z, w));                                                        \
    }                                                                                                  \
    __SIMT_DEVICE Real norm##suffix(int count, const Real *parts) {                                    \
        Real length = 0;                                                                               \
        for (int i = 0; i < count; i++)                                                                \
            length = hypot(length, parts[i]);                                                          \
        return length;                                                                                 \
    }                                                                                                  \
    __SIMT_DEVICE Real rnorm3d##suffix(Real x, Real y, Real z) { return 1 / norm3d##suffix(x, y, z); } \
    __SIMT_DEVICE Real rnorm4d##suffix(Real x, Real y, Real z, Real w) {                               \
        return 1 / norm4d##suffix(x, y, z, w);                                                         \
    }                                                                                                  \
    __SIMT_DEVICE Real rnorm##suffix(int count, const Real *parts) { return 1 / norm##suffix(count, parts); }
__SIMT_NORMS(f, float)
__SIMT_NORMS(, double)

#define __SIMT_CLASSIFY(suffix, Real)                                                 \
    __device__ bool __spirv_IsNan(Real), __spirv_IsInf(Real), __spirv_IsFinite(Real), \
        __spirv_SignBitSet(Real);                                                     \
    __device__ Real __spirv_ocl_pown(Real, int);                                      \
    __SIMT_DEVICE bool isnan(Real x) { return __spirv_IsNan(x); }                     \
    __SIMT_DEVICE bool isinf(Real x) { return __spirv_IsInf(x); }                     \
    __SIMT_DEVICE bool isfinite(Real x) { return __spirv_IsFinite(x); }               \
    __SIMT_DEVICE bool signbit(Real x) { return __spirv_SignBitSet(x); }              \
    __SIMT_DEVICE int __isnan##suffix(Real x) { return isnan(x); }                    \
    __SIMT_DEVICE int __isinf##suffix(Real x) { return isinf(x); }                    \
    __SIMT_DEVICE int __finite##suffix(Real x) { return isfinite(x); }                \
    __SIMT_DEVICE int __signbit##suffix(Real x) { return signbit(x); }                \
    __SIMT_DEVICE Real abs(Real x) { return fabs(x); }                                \
    __SIMT_DEVICE Real pow(Real x, int power) { return __spirv_ocl_pown(x, power); }
__SIMT_CLASSIFY(f, float)
__SIMT_CLASSIFY(, double)

__SIMT_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__SIMT_DEVICE double nan(const char *) { return __builtin_nan(""); }
__SIMT_UNARY(abs, int, s_abs)
__SIMT_UNARY(abs, long, s_abs)
__SIMT_UNARY(abs, long long, s_abs)
__SIMT_DEVICE long labs(long x) { return abs(x); }
__SIMT_DEVICE long long llabs(long long x) { return abs(x); }

// CUDA has min and max for host code too, and for a signed with an unsigned operand.
#define __SIMT_EXTREMES(Result, First, Second, least, most)                                                  \
    __device__ Result __spirv_ocl_##least(Result, Result), __spirv_ocl_##most(Result, Result);               \
    __SIMT_DEVICE Result min(First x, Second y) { return __spirv_ocl_##least((Result)x, (Result)y); }        \
    __SIMT_DEVICE Result max(First x, Second y) { return __spirv_ocl_##most((Result)x, (Result)y); }         \
    __host__ __SIMT_INLINE Result min(First x, Second y) { return (Result)y < (Result)x || x != x ? y : x; } \
    __host__ __SIMT_INLINE Result max(First x, Second y) { return (Result)y > (Result)x || x != x ? y : x; }
#define __SIMT_INTEGER_EXTREMES(Signed)                                              \
    __SIMT_EXTREMES(Signed, Signed, Signed, s_min, s_max)                            \
    __SIMT_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed, u_min, u_max) \
    __SIMT_EXTREMES(unsigned Signed, Signed, unsigned Signed, u_min, u_max)          \
    __SIMT_EXTREMES(unsigned Signed, unsigned Signed, Signed, u_min, u_max)
__SIMT_INTEGER_EXTREMES(int)
__SIMT_INTEGER_EXTREMES(long)
__SIMT_INTEGER_EXTREMES(long long)
__SIMT_EXTREMES(float, float, float, fmin, fmax)
__SIMT_EXTREMES(double, double, double, fmin, fmax)
__SIMT_EXTREMES(double, float, double, fmin, fmax)
__SIMT_EXTREMES(double, double, float, fmin, fmax)

#define __SIMT_NAMED_EXTREMES(prefix, Integer)                                  \
    __SIMT_BOTH Integer prefix##min(Integer x, Integer y) { return min(x, y); } \
    __SIMT_BOTH Integer prefix##max(Integer x, Integer y) { return max(x, y); }
__SIMT_NAMED_EXTREMES(u, unsigned)
__SIMT_NAMED_EXTREMES(ll, long long)
__SIMT_NAMED_EXTREMES(ull, unsigned long long)

// As in <cmath>, an integer counts as a double, and so do two arguments of different types.
template <class Value> struct __simt_number {
    enum { is = __is_arithmetic(Value) };
};
template <class First, class Second, bool = __simt_number<First>::is &&__simt_number<Second>::is>
struct __simt_mix {};
template <class First, class Second> struct __simt_mix<First, Second, true> { typedef double Type; };
#define __SIMT_STANDARD_UNARY(name)                                                                      \
    template <class Integer> __SIMT_DEVICE typename __simt_mix<Integer, Integer>::Type name(Integer x) { \
        return name(double(x));                                                                          \
    }                                                                                                    \
    __SIMT_STANDARD(name)                                                                                \
    __SIMT_STANDARD(name##f)
#define __SIMT_STANDARD_BINARY(name)                                                 \
    template <class First, class Second>                                             \
    __SIMT_DEVICE typename __simt_mix<First, Second>::Type name(First x, Second y) { \
        return name(double(x), double(y));                                           \
    }                                                                                \
    __SIMT_STANDARD(name)                                                            \
    __SIMT_STANDARD(name##f)
#define __SIMT_STANDARD(name) \
    namespace std {           \
    using ::name;             \
    }
__SIMT_UNARIES(__SIMT_STANDARD_UNARY)
__SIMT_BINARIES(__SIMT_STANDARD_BINARY)
__SIMT_STANDARD(abs)
__SIMT_STANDARD(fma)
__SIMT_STANDARD(ldexp)
__SIMT_STANDARD(scalbn)
__SIMT_STANDARD(scalbln)
__SIMT_STANDARD(frexp)
__SIMT_STANDARD(modf)
__SIMT_STANDARD(remquo)
__SIMT_STANDARD(ilogb)
__SIMT_STANDARD(nearbyint)
__SIMT_STANDARD(lrint)
__SIMT_STANDARD(llrint)
__SIMT_STANDARD(lround)
__SIMT_STANDARD(llround)
__SIMT_STANDARD(isnan)
__SIMT_STANDARD(isinf)
__SIMT_STANDARD(isfinite)
__SIMT_STANDARD(signbit)

// C23 has these too, and a C library that declares them says that they do not throw.
extern "C" __host__ __SIMT_INLINE float rsqrtf(float x) noexcept { return 1 / __builtin_sqrt(x); }
extern "C" __host__ __SIMT_INLINE double rsqrt(double x) noexcept { return 1 / __builtin_sqrt(x); }
