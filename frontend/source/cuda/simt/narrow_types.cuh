// What __half and __nv_bfloat16 have in common as classes. narrow_functions.cuh has their functions.
#pragma once

#include <simt/roundings.h>
#include <stddef.h>
#include <vector_types.h>

// The result of a PTX instruction on such numbers, which the host works out in software.
#if defined __SIMT_DEVICE && !defined __SIMT_HOST_PASS
#define __SIMT_FLOAT_OP1 __SIMT_PTX1
#define __SIMT_FLOAT_OP2 __SIMT_PTX2
#define __SIMT_FLOAT_OP3 __SIMT_PTX3
#define __SIMT_SATURATED __simt_saturated_float
template <class Integer> __SIMT_DEVICE Integer __simt_saturated_float(float x) {
    if constexpr (sizeof(Integer) == 8)
        return Integer(-1) < 0 ? Integer(__float2ll_rz(x)) : Integer(__float2ull_rz(x));
    else if constexpr (sizeof(Integer) == 4)
        return Integer(-1) < 0 ? Integer(__float2int_rz(x)) : Integer(__float2uint_rz(x));
    else
        return __simt_saturated<Integer>(__float2int_rz(x));
}
#else
#include <simt/host_floats.h>
#define __SIMT_FLOATS_IN_SOFTWARE
#define __SIMT_FLOAT_OP1(Result, opcode, ...) \
    (__simt_host::run<Result, __simt_host::decode(opcode)>(__VA_ARGS__))
#define __SIMT_FLOAT_OP2 __SIMT_FLOAT_OP1
#define __SIMT_FLOAT_OP3 __SIMT_FLOAT_OP1
#define __SIMT_SATURATED __simt_host::saturated
#endif

struct __half;
struct __nv_bfloat16;

template <class Type>
constexpr bool __simt_is_small = __is_same(Type, char) || __is_same(Type, signed char) ||
                                 __is_same(Type, unsigned char) || __is_same(Type, short) ||
                                 __is_same(Type, unsigned short);
template <class Type>
constexpr bool __simt_is_large = __is_same(Type, int) || __is_same(Type, unsigned) || __is_same(Type, long) ||
                                 __is_same(Type, unsigned long) || __is_same(Type, long long) ||
                                 __is_same(Type, unsigned long long);
template <bool> struct __simt_only_if {};
template <> struct __simt_only_if<true> { typedef int Holds; };

// The type provides __narrowed(number) and __widened(). A conversion to a number goes by way of float, except
// that one to char or short, or a cast to any integer, saturates. The assignments are templates so that `x =
// {}` is not ambiguous.
#define __SIMT_NARROW_MEMBERS(Narrow, Other)                                                           \
    unsigned short __x; /* libcu++ knows the bits by this name */                                      \
    Narrow() = default;                                                                                \
    __SIMT_BOTH constexpr Narrow(const Narrow##_raw &raw) : __x(raw.x) {}                              \
    __SIMT_BOTH explicit Narrow(Other other);                                                          \
    __SIMT_FROM(Narrow, float)                                                                         \
    __SIMT_FROM(Narrow, double)                                                                        \
    __SIMT_FROM(Narrow, int)                                                                           \
    __SIMT_FROM(Narrow, unsigned)                                                                      \
    __SIMT_FROM(Narrow, long)                                                                          \
    __SIMT_FROM(Narrow, unsigned long)                                                                 \
    __SIMT_FROM(Narrow, long long)                                                                     \
    __SIMT_FROM(Narrow, unsigned long long)                                                            \
    __SIMT_WEAK __SIMT_BOTH Narrow &operator=(const Narrow##_raw &raw) { return *this = Narrow(raw); } \
    __SIMT_WEAK __SIMT_BOTH volatile Narrow &operator=(const Narrow##_raw &raw) volatile {             \
        return __x = raw.x, *this;                                                                     \
    }                                                                                                  \
    __SIMT_BOTH operator Narrow##_raw() const { return {__x}; }                                        \
    __SIMT_BOTH operator Narrow##_raw() const volatile { return {__x}; }                               \
    __SIMT_BOTH operator float() const { return __widened(); }                                         \
    template <class Integer, typename __simt_only_if<__simt_is_large<Integer>>::Holds = 0>             \
    __SIMT_BOTH explicit operator Integer() const {                                                    \
        return __SIMT_SATURATED<Integer>(__widened());                                                 \
    }                                                                                                  \
    template <class Integer, typename __simt_only_if<__simt_is_small<Integer>>::Holds = 0>             \
    __SIMT_BOTH operator Integer() const {                                                             \
        return __SIMT_SATURATED<Integer>(__widened());                                                 \
    }
#define __SIMT_FROM(Narrow, Number) \
    __SIMT_BOTH Narrow(Number number) : __x(__narrowed(number)) {}

#define __SIMT_NARROW_RAW(Narrow)       \
    struct Narrow##_raw {               \
        unsigned short x;               \
    };                                  \
    struct __align__(4) Narrow##2_raw { \
        unsigned short x, y;            \
    };
#define __SIMT_NARROW_PAIR(Narrow)                                                                           \
    struct __align__(4) Narrow##2 {                                                                          \
        Narrow x, y;                                                                                         \
        Narrow##2() = default;                                                                               \
        __SIMT_BOTH constexpr Narrow##2(const Narrow &x, const Narrow &y) : x(x), y(y) {}                    \
        __SIMT_BOTH Narrow##2(const Narrow##2_raw & raw) : x(Narrow##_raw{raw.x}), y(Narrow##_raw{raw.y}) {} \
        __SIMT_BOTH operator Narrow##2_raw() const { return __builtin_bit_cast(Narrow##2_raw, *this); }      \
    };
