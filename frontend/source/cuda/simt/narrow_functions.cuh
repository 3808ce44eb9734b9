// The functions of a 16-bit float and of its pairs. fp16.cuh and bf16.cuh each include this, after defining:
//
//     __SIMT_NARROW, __SIMT_PAIR   the two types
//     __SIMT_NAMED(before, after)  a name with the type's name in its middle
//     __SIMT_FORMAT                what PTX calls the type
//
// Most are weak, since programs define many of them for older GPUs and toolkits.

#define __SIMT_GIVES(Result) __SIMT_WEAK __SIMT_BOTH Result
#define __SIMT_GIVES_NARROW __SIMT_GIVES(__SIMT_NARROW)
#define __SIMT_GIVES_PAIR __SIMT_GIVES(__SIMT_PAIR)
#define __SIMT_SHORT(x) __builtin_bit_cast(unsigned short, x)
#define __SIMT_WORD(x) __builtin_bit_cast(unsigned, x)
#define __SIMT_AS_NARROW(bits) __builtin_bit_cast(__SIMT_NARROW, (unsigned short)(bits))
#define __SIMT_AS_PAIR(bits) __builtin_bit_cast(__SIMT_PAIR, unsigned(bits))

// Conversions

// These are plain functions, since every toolkit has them and programs pass them as arguments.
__SIMT_BOTH short __SIMT_NAMED(__, _as_short)(__SIMT_NARROW x) { return __SIMT_SHORT(x); }
__SIMT_BOTH unsigned short __SIMT_NAMED(__, _as_ushort)(__SIMT_NARROW x) { return __SIMT_SHORT(x); }
__SIMT_BOTH __SIMT_NARROW __SIMT_NAMED(__short_as_, )(short bits) { return __SIMT_AS_NARROW(bits); }
__SIMT_BOTH __SIMT_NARROW __SIMT_NAMED(__ushort_as_, )(unsigned short bits) { return __SIMT_AS_NARROW(bits); }
__SIMT_BOTH __SIMT_NARROW __SIMT_NAMED(__float2, )(float x) { return x; }
__SIMT_BOTH __SIMT_NARROW __SIMT_NAMED(__float2, _rn)(float x) { return x; }
__SIMT_BOTH __SIMT_NARROW __SIMT_NAMED(__double2, )(double x) { return x; }
__SIMT_BOTH float __SIMT_NAMED(__, 2float)(__SIMT_NARROW x) { return x; }
__SIMT_BOTH signed char __SIMT_NAMED(__, 2char_rz)(__SIMT_NARROW x) { return x; }
__SIMT_BOTH unsigned char __SIMT_NAMED(__, 2uchar_rz)(__SIMT_NARROW x) { return x; }

#define __SIMT_NARROWING(name, From, type, suffix, mode)                                  \
    __SIMT_GIVES_NARROW __SIMT_NAMED(__##name##2, suffix)(From x) {                       \
        return __SIMT_AS_NARROW(                                                          \
            __SIMT_FLOAT_OP1(unsigned short, "cvt." mode "." __SIMT_FORMAT "." type, x)); \
    }
#define __SIMT_WITH_INTEGER(suffix, mode, name, Integer, type)                                      \
    __SIMT_NARROWING(name, Integer, type, suffix, mode)                                             \
    __SIMT_GIVES(Integer) __SIMT_NAMED(__, 2##name##suffix)(__SIMT_NARROW x) {                      \
        return __SIMT_FLOAT_OP1(Integer, "cvt." mode "i." type "." __SIMT_FORMAT, __SIMT_SHORT(x)); \
    }
__SIMT_NARROWING(float, float, "f32", _rz, "rz")
__SIMT_NARROWING(float, float, "f32", _ru, "rp")
__SIMT_NARROWING(float, float, "f32", _rd, "rm")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, short, short, "s16")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, ushort, unsigned short, "u16")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, int, int, "s32")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, uint, unsigned, "u32")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, ll, long long, "s64")
__SIMT_ROUNDINGS(__SIMT_WITH_INTEGER, ull, unsigned long long, "u64")

// Making pairs, and taking them apart

// __half2half2 has the type's name twice.
#define __SIMT_NAMED_TWICE(start) __SIMT_NAMED(start, 2)
__SIMT_GIVES_PAIR __SIMT_NAMED_TWICE(__SIMT_NAMED(__, 2))(__SIMT_NARROW x) { return {x, x}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(make_, 2)(__SIMT_NARROW low, __SIMT_NARROW high) { return {low, high}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__halves2, 2)(__SIMT_NARROW low, __SIMT_NARROW high) { return {low, high}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__float2, 2_rn)(float x) { return {x, x}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
__SIMT_GIVES(float2) __SIMT_NAMED(__, 22float2)(__SIMT_PAIR pair) { return {pair.x, pair.y}; }
__SIMT_GIVES(float) __low2float(__SIMT_PAIR pair) { return pair.x; }
__SIMT_GIVES(float) __high2float(__SIMT_PAIR pair) { return pair.y; }
__SIMT_GIVES_NARROW __SIMT_NAMED(__low2, )(__SIMT_PAIR pair) { return pair.x; }
__SIMT_GIVES_NARROW __SIMT_NAMED(__high2, )(__SIMT_PAIR pair) { return pair.y; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__low2, 2)(__SIMT_PAIR pair) { return {pair.x, pair.x}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__high2, 2)(__SIMT_PAIR pair) { return {pair.y, pair.y}; }
__SIMT_GIVES_PAIR __SIMT_NAMED(__lows2, 2)(__SIMT_PAIR first, __SIMT_PAIR second) {
    return {first.x, second.x};
}
__SIMT_GIVES_PAIR __SIMT_NAMED(__highs2, 2)(__SIMT_PAIR first, __SIMT_PAIR second) {
    return {first.y, second.y};
}
__SIMT_GIVES_PAIR __lowhigh2highlow(__SIMT_PAIR pair) { return {pair.y, pair.x}; }

// Arithmetic

// The function for one number, and that for a pair: __hadd_rn and __hadd2_rn.
#define __SIMT_OF_TWO(name, suffix, instruction)                                                            \
    __SIMT_GIVES_NARROW name##suffix(__SIMT_NARROW x, __SIMT_NARROW y) {                                    \
        return __SIMT_AS_NARROW(                                                                            \
            __SIMT_FLOAT_OP2(unsigned short, instruction __SIMT_FORMAT, __SIMT_SHORT(x), __SIMT_SHORT(y))); \
    }                                                                                                       \
    __SIMT_GIVES_PAIR name##2##suffix(__SIMT_PAIR x, __SIMT_PAIR y) {                                       \
        return __SIMT_AS_PAIR(                                                                              \
            __SIMT_FLOAT_OP2(unsigned, instruction __SIMT_FORMAT "x2", __SIMT_WORD(x), __SIMT_WORD(y)));    \
    }
#define __SIMT_OF_THREE(name, suffix, instruction)                                                           \
    __SIMT_GIVES_NARROW name##suffix(__SIMT_NARROW x, __SIMT_NARROW y, __SIMT_NARROW z) {                    \
        return __SIMT_AS_NARROW(__SIMT_FLOAT_OP3(unsigned short, instruction __SIMT_FORMAT, __SIMT_SHORT(x), \
                                                 __SIMT_SHORT(y), __SIMT_SHORT(z)));                         \
    }                                                                                                        \
    __SIMT_GIVES_PAIR name##2##suffix(__SIMT_PAIR x, __SIMT_PAIR y, __SIMT_PAIR z) {                         \
        return __SIMT_AS_PAIR(__SIMT_FLOAT_OP3(unsigned, instruction __SIMT_FORMAT "x2", __SIMT_WORD(x),     \
                                               __SIMT_WORD(y), __SIMT_WORD(z)));                             \
    }
__SIMT_OF_TWO(__hmax, , "max.")
__SIMT_OF_TWO(__hmin, , "min.")
__SIMT_OF_TWO(__hmax, _nan, "max.NaN.")
__SIMT_OF_TWO(__hmin, _nan, "min.NaN.")
__SIMT_OF_THREE(__hfma, , "fma.rn.")
__SIMT_OF_THREE(__hfma, _relu, "fma.rn.relu.")

// Between 0 and 1, and 0 for NaN.
__SIMT_GIVES_NARROW __simt_saturate(__SIMT_NARROW x) {
    return __hmin(__hmax(x, __SIMT_NARROW(0)), __SIMT_NARROW(1));
}
__SIMT_GIVES_PAIR __simt_saturate(__SIMT_PAIR x) { return {__simt_saturate(x.x), __simt_saturate(x.y)}; }

#define __SIMT_ARITHMETIC(name)                                             \
    __SIMT_OF_TWO(__h##name, , #name ".")                                   \
    __SIMT_OF_TWO(__h##name, _rn, #name ".rn.")                             \
    __SIMT_GIVES_NARROW __h##name##_sat(__SIMT_NARROW x, __SIMT_NARROW y) { \
        return __simt_saturate(__h##name(x, y));                            \
    }                                                                       \
    __SIMT_GIVES_PAIR __h##name##2_sat(__SIMT_PAIR x, __SIMT_PAIR y) {      \
        return __simt_saturate(__h##name##2(x, y));                         \
    }
__SIMT_ARITHMETIC(add)
__SIMT_ARITHMETIC(sub)
__SIMT_ARITHMETIC(mul)
__SIMT_GIVES_NARROW __hfma_sat(__SIMT_NARROW x, __SIMT_NARROW y, __SIMT_NARROW z) {
    return __simt_saturate(__hfma(x, y, z));
}
__SIMT_GIVES_PAIR __hfma2_sat(__SIMT_PAIR x, __SIMT_PAIR y, __SIMT_PAIR z) {
    return __simt_saturate(__hfma2(x, y, z));
}

__SIMT_GIVES_NARROW __hdiv(__SIMT_NARROW x, __SIMT_NARROW y) { return float(x) / float(y); }
__SIMT_GIVES_PAIR __h2div(__SIMT_PAIR x, __SIMT_PAIR y) { return {__hdiv(x.x, y.x), __hdiv(x.y, y.y)}; }
__SIMT_GIVES_NARROW __hneg(__SIMT_NARROW x) { return __SIMT_AS_NARROW(__SIMT_SHORT(x) ^ 0x8000); }
__SIMT_GIVES_PAIR __hneg2(__SIMT_PAIR x) { return __SIMT_AS_PAIR(__SIMT_WORD(x) ^ 0x80008000); }
__SIMT_GIVES_NARROW __habs(__SIMT_NARROW x) { return __SIMT_AS_NARROW(__SIMT_SHORT(x) & 0x7fff); }
__SIMT_GIVES_PAIR __habs2(__SIMT_PAIR x) { return __SIMT_AS_PAIR(__SIMT_WORD(x) & 0x7fff7fff); }

// x * y + z, of complex numbers.
__SIMT_GIVES_PAIR __hcmadd(__SIMT_PAIR x, __SIMT_PAIR y, __SIMT_PAIR z) {
    return __hfma2({__hneg(x.y), x.y}, __lowhigh2highlow(y), __hfma2({x.x, x.x}, y, z));
}

// Comparisons. Those that end in u also hold where an operand is NaN.

#define __SIMT_COMPARISON(name, test)                                            \
    __SIMT_GIVES(bool) __h##name(__SIMT_NARROW first, __SIMT_NARROW second) {    \
        float x = first, y = second;                                             \
        return test;                                                             \
    }                                                                            \
    __SIMT_GIVES_PAIR __h##name##2(__SIMT_PAIR x, __SIMT_PAIR y) {               \
        return {int(__h##name(x.x, y.x)), int(__h##name(x.y, y.y))};             \
    }                                                                            \
    __SIMT_GIVES(bool) __hb##name##2(__SIMT_PAIR x, __SIMT_PAIR y) {             \
        return __h##name(x.x, y.x) & __h##name(x.y, y.y);                        \
    }                                                                            \
    __SIMT_GIVES(unsigned) __h##name##2_mask(__SIMT_PAIR x, __SIMT_PAIR y) {     \
        return __h##name(x.x, y.x) * 0xffffu | __h##name(x.y, y.y) * 0xffff0000; \
    }
__SIMT_COMPARISON(eq, x == y)
__SIMT_COMPARISON(ne, (x < y) | (x > y))
__SIMT_COMPARISON(lt, x < y)
__SIMT_COMPARISON(le, x <= y)
__SIMT_COMPARISON(gt, x > y)
__SIMT_COMPARISON(ge, x >= y)
__SIMT_COMPARISON(equ, !(x < y) & !(x > y))
__SIMT_COMPARISON(neu, x != y)
__SIMT_COMPARISON(ltu, !(x >= y))
__SIMT_COMPARISON(leu, !(x > y))
__SIMT_COMPARISON(gtu, !(x <= y))
__SIMT_COMPARISON(geu, !(x < y))
__SIMT_GIVES(bool) __hisnan(__SIMT_NARROW x) { return __hneu(x, x); }
__SIMT_GIVES_PAIR __hisnan2(__SIMT_PAIR x) { return __hneu2(x, x); }
__SIMT_GIVES(int) __hisinf(__SIMT_NARROW x) {
    return (float(x) == __builtin_inff()) - (float(x) == -__builtin_inff());
}

// Operators

#define __SIMT_OPERATOR(Type, sign, function)                                                 \
    __SIMT_GIVES(Type) operator sign(const Type &x, const Type &y) { return function(x, y); } \
    __SIMT_GIVES(Type &) operator sign##=(Type &x, const Type &y) { return x = function(x, y); }
#define __SIMT_RELATION(Type, sign, function) \
    __SIMT_GIVES(bool) operator sign(const Type &x, const Type &y) { return function(x, y); }
#define __SIMT_STEP(Type, sign, function, one)                                   \
    __SIMT_GIVES(Type &) operator sign(Type &x) { return x = function(x, one); } \
    __SIMT_GIVES(Type) operator sign(Type &x, int) {                             \
        Type old = x;                                                            \
        return x = function(x, one), old;                                        \
    }
#define __SIMT_NARROW_OPERATORS(Type, both, two, divide, one) \
    __SIMT_OPERATOR(Type, +, __hadd##two)                     \
    __SIMT_OPERATOR(Type, -, __hsub##two)                     \
    __SIMT_OPERATOR(Type, *, __hmul##two)                     \
    __SIMT_OPERATOR(Type, /, divide)                          \
    __SIMT_RELATION(Type, ==, both##eq##two)                  \
    __SIMT_RELATION(Type, !=, both##neu##two)                 \
    __SIMT_RELATION(Type, <, both##lt##two)                   \
    __SIMT_RELATION(Type, <=, both##le##two)                  \
    __SIMT_RELATION(Type, >, both##gt##two)                   \
    __SIMT_RELATION(Type, >=, both##ge##two)                  \
    __SIMT_STEP(Type, ++, __hadd##two, one)                   \
    __SIMT_STEP(Type, --, __hsub##two, one)                   \
    __SIMT_GIVES(Type) operator+(const Type &x) { return x; } \
    __SIMT_GIVES(Type) operator-(const Type &x) { return __hneg##two(x); }
#ifdef __SIMT_HAS_OPERATORS
__SIMT_NARROW_OPERATORS(__SIMT_NARROW, __h, , __hdiv, __SIMT_NARROW(1))
#endif
#ifdef __SIMT_HAS_PAIR_OPERATORS
__SIMT_NARROW_OPERATORS(__SIMT_PAIR, __hb, 2, __h2div, __SIMT_PAIR(1, 1))
#endif

#ifdef __SIMT_DEVICE

// Math, by way of float. A GPU takes the fast functions, which are precise enough for so few digits.

#define __SIMT_NARROW_MATH(name, formula)                                   \
    __SIMT_WEAK __SIMT_DEVICE __SIMT_NARROW h##name(__SIMT_NARROW narrow) { \
        float x = narrow;                                                   \
        return formula;                                                     \
    }                                                                       \
    __SIMT_WEAK __SIMT_DEVICE __SIMT_PAIR h2##name(__SIMT_PAIR x) { return {h##name(x.x), h##name(x.y)}; }
__SIMT_NARROW_MATH(floor, floorf(x))
__SIMT_NARROW_MATH(ceil, ceilf(x))
__SIMT_NARROW_MATH(trunc, truncf(x))
__SIMT_NARROW_MATH(rint, rintf(x))
__SIMT_NARROW_MATH(rcp, 1 / x)
__SIMT_NARROW_MATH(sqrt, sqrtf(x))
__SIMT_NARROW_MATH(rsqrt, rsqrtf(x))
__SIMT_NARROW_MATH(sin, __sinf(x))
__SIMT_NARROW_MATH(cos, __cosf(x))
__SIMT_NARROW_MATH(tanh, tanhf(x))
__SIMT_NARROW_MATH(tanh_approx, __tanhf(x))
__SIMT_NARROW_MATH(exp, __expf(x))
__SIMT_NARROW_MATH(exp2, exp2f(x))
__SIMT_NARROW_MATH(exp10, __exp10f(x))
__SIMT_NARROW_MATH(log, __logf(x))
__SIMT_NARROW_MATH(log2, __log2f(x))
__SIMT_NARROW_MATH(log10, __log10f(x))

// Between threads

__SIMT_SHUFFLES(__SIMT_NARROW, unsigned short)
__SIMT_SHUFFLES(__SIMT_PAIR, unsigned)
__SIMT_SCOPES(__SIMT_PTX_ATOMIC, atomicAdd, __SIMT_NARROW, unsigned short, "add.noftz." __SIMT_FORMAT)
__SIMT_SCOPES(__SIMT_PTX_ATOMIC, atomicAdd, __SIMT_PAIR, unsigned, "add.noftz." __SIMT_FORMAT "x2")

#endif

#undef __SIMT_NARROW
#undef __SIMT_PAIR
#undef __SIMT_NAMED
#undef __SIMT_FORMAT
#undef __SIMT_HAS_OPERATORS
#undef __SIMT_HAS_PAIR_OPERATORS
