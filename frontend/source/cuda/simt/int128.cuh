// clang has no __int128 for SPIR-V, but it has _BitInt(128). recovery/int128.c puts these types in its place,
// and llvm_ir/odd_integers.c turns each instruction on them into a call of the function that is named after
// it.
#pragma once

__extension__ typedef signed _BitInt(128) __simt_int128 __attribute__((aligned(16)));
__extension__ typedef unsigned _BitInt(128) __simt_uint128 __attribute__((aligned(16)));

// The library does not know these types, and would give 0 for their limits. Left incomplete, it gives an
// error.
namespace std {
template <class> struct numeric_limits;
template <> struct numeric_limits<__simt_int128>;
template <> struct numeric_limits<__simt_uint128>;
} // namespace std

namespace __simt_wide {
typedef unsigned long Limb;
typedef Limb Pair __attribute__((ext_vector_type(2))); // the low limb, then the high one

__SIMT_DEVICE Pair add(Pair a, Pair b) { return Pair{a.x + b.x, a.y + b.y + (a.x + b.x < a.x)}; }
__SIMT_DEVICE Pair subtract(Pair a, Pair b) { return Pair{a.x - b.x, a.y - b.y - (a.x < b.x)}; }
__SIMT_DEVICE bool is_below(Pair a, Pair b) { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }
__SIMT_DEVICE bool is_less(Pair a, Pair b) { return ((long)a.y < (long)b.y) | ((a.y == b.y) & (a.x < b.x)); }
__SIMT_DEVICE Pair negated_if(Limb sign, Pair a) { return sign >> 63 ? subtract(Pair{0, 0}, a) : a; }
__SIMT_DEVICE Pair magnitude(Pair a) { return negated_if(a.y, a); }
__SIMT_DEVICE int bit_count(Pair a) { return a.y ? 128 - __clzll(a.y) : 64 - __clzll(a.x); }

// A count above 127 shifts all bits out.
__SIMT_DEVICE Pair shift_left(Pair a, Limb n) {
    return n < 64 ? Pair{a.x << n, a.y << n | a.x >> 1 >> (63 - n)} : Pair{0, n < 128 ? a.x << (n - 64) : 0};
}
__SIMT_DEVICE Pair shift_right(Pair a, Limb n) {
    return n < 64 ? Pair{a.x >> n | a.y << 1 << (63 - n), a.y >> n} : Pair{n < 128 ? a.y >> (n - 64) : 0, 0};
}

// A zero divisor goes to the machine's division, which reports it.
__SIMT_DEVICE Pair divide(Pair a, Pair b, bool wants_remainder) {
    if (!b.y && (!a.y || !b.x))
        return Pair{wants_remainder ? a.x % b.x : a.x / b.x, 0};
    Pair quotient = {0, 0};
    int places = bit_count(a) - bit_count(b);
    for (b = shift_left(b, places); places >= 0; places--, b = shift_right(b, 1)) {
        bool fits = !is_below(a, b);
        a = subtract(a, b & -(Limb)fits);
        quotient = shift_left(quotient, 1) | Pair{fits, 0};
    }
    return wants_remainder ? a : quotient;
}

// The top 64 bits round as the whole does, once the lowest of them tells whether any further bit is set.
template <class Real> __SIMT_DEVICE Real to_real(Pair a) {
    if (!a.y)
        return (Real)a.x;
    int dropped = bit_count(a) - 64;
    return (Real)(shift_right(a, dropped).x | (a.x << (64 - dropped) != 0)) * (Real)(1ul << (dropped - 1)) *
           2;
}
template <class Real> __SIMT_DEVICE Real to_signed_real(Pair a) {
    return to_real<Real>(magnitude(a)) * (a.y >> 63 ? -1 : 1);
}
__SIMT_DEVICE Pair from_real(double x) {
    Limb high = (Limb)(x * 0x1p-64);
    return Pair{(Limb)(x - (double)high * 0x1p64), high};
}

#define __SIMT_WIDE(Result, name, ...) \
    extern "C" __device__ __attribute__((used, nodebug)) inline Result __simt_wide_##name(__VA_ARGS__)
#define __SIMT_WIDE_BINARY(Result, name, value) \
    __SIMT_WIDE(Result, name, Pair a, Pair b) { return value; }
#define __SIMT_WIDE_ORDER(sign, is_before)              \
    __SIMT_WIDE_BINARY(int, sign##lt, is_before(a, b))  \
    __SIMT_WIDE_BINARY(int, sign##gt, is_before(b, a))  \
    __SIMT_WIDE_BINARY(int, sign##le, !is_before(b, a)) \
    __SIMT_WIDE_BINARY(int, sign##ge, !is_before(a, b))
#define __SIMT_WIDE_REAL(Real)                                                   \
    __SIMT_WIDE(Real, uitofp_##Real, Pair a) { return to_real<Real>(a); }        \
    __SIMT_WIDE(Real, sitofp_##Real, Pair a) { return to_signed_real<Real>(a); } \
    __SIMT_WIDE(Pair, fptoui_##Real, Real x) { return from_real(x); }            \
    __SIMT_WIDE(Pair, fptosi_##Real, Real x) { return negated_if(-(Limb)(x < 0), from_real(fabs(x))); }

__SIMT_WIDE_BINARY(Pair, add, add(a, b))
__SIMT_WIDE_BINARY(Pair, sub, subtract(a, b))
__SIMT_WIDE_BINARY(Pair, mul, (Pair{a.x * b.x, (Limb)__umul64hi(a.x, b.x) + a.x *b.y + a.y *b.x}))
__SIMT_WIDE_BINARY(Pair, udiv, divide(a, b, false))
__SIMT_WIDE_BINARY(Pair, urem, divide(a, b, true))
__SIMT_WIDE_BINARY(Pair, sdiv, negated_if(a.y ^ b.y, divide(magnitude(a), magnitude(b), false)))
__SIMT_WIDE_BINARY(Pair, srem, negated_if(a.y, divide(magnitude(a), magnitude(b), true)))
__SIMT_WIDE_BINARY(Pair, shl, shift_left(a, b.x))
__SIMT_WIDE_BINARY(Pair, lshr, shift_right(a, b.x))
__SIMT_WIDE_BINARY(Pair, ashr, shift_right(a ^ -(a.y >> 63), b.x) ^ -(a.y >> 63))
__SIMT_WIDE_BINARY(int, eq, !((a.x ^ b.x) | (a.y ^ b.y)))
__SIMT_WIDE_BINARY(int, ne, !!((a.x ^ b.x) | (a.y ^ b.y)))
__SIMT_WIDE_ORDER(u, is_below)
__SIMT_WIDE_ORDER(s, is_less)
__SIMT_WIDE_REAL(float)
__SIMT_WIDE_REAL(double)
} // namespace __simt_wide
