// Fast math, roundings, conversions, integer intrinsics, cache hints and address spaces.
#pragma once

#include <simt/roundings.h>

__SIMT_UNARY(__sinf, float, native_sin)
__SIMT_UNARY(__cosf, float, native_cos)
__SIMT_UNARY(__tanf, float, native_tan)
__SIMT_UNARY(__expf, float, native_exp)
__SIMT_UNARY(__exp10f, float, native_exp10)
__SIMT_UNARY(__logf, float, native_log)
__SIMT_UNARY(__log2f, float, native_log2)
__SIMT_UNARY(__log10f, float, native_log10)
__SIMT_BINARY(__powf, float, native_powr)
__SIMT_BINARY(__fdividef, float, native_divide)
__SIMT_WEAK __SIMT_DEVICE float __tanhf(float x) { return __SIMT_PTX1(float, "tanh.approx.f32", x); }
__SIMT_DEVICE float fdividef(float x, float y) { return x / y; }
__SIMT_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
__SIMT_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

// Each rounds by itself, since clang fuses only within an expression.
#define __SIMT_ROUNDED(letter, Real)                                        \
    __SIMT_DEVICE Real __##letter##add_rn(Real x, Real y) { return x + y; } \
    __SIMT_DEVICE Real __##letter##sub_rn(Real x, Real y) { return x - y; } \
    __SIMT_DEVICE Real __##letter##mul_rn(Real x, Real y) { return x * y; } \
    __SIMT_DEVICE Real __##letter##div_rn(Real x, Real y) { return x / y; } \
    __SIMT_DEVICE Real __##letter##rcp_rn(Real x) { return 1 / x; }         \
    __SIMT_DEVICE Real __##letter##sqrt_rn(Real x) { return sqrt(x); }
__SIMT_ROUNDED(f, float)
__SIMT_ROUNDED(d, double)
// No float's exact result is near enough to a tie for the double's roundings to show.
__SIMT_DEVICE float __frsqrt_rn(float x) { return rsqrt(double(x)); }
__SIMT_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
__SIMT_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

#define __SIMT_DIRECTED1(suffix, mode, name, Real, opcode, type) \
    __SIMT_DEVICE Real name##suffix(Real x) { return __SIMT_PTX1(Real, opcode "." mode type, x); }
#define __SIMT_DIRECTED2(suffix, mode, name, Real, opcode, type) \
    __SIMT_DEVICE Real name##suffix(Real x, Real y) { return __SIMT_PTX2(Real, opcode "." mode type, x, y); }
#define __SIMT_DIRECTED3(suffix, mode, name, Real, type)      \
    __SIMT_DEVICE Real name##suffix(Real x, Real y, Real z) { \
        return __SIMT_PTX3(Real, "fma." mode type, x, y, z);  \
    }
#define __SIMT_DIRECTED(suffix, mode, letter, Real, type)              \
    __SIMT_DIRECTED2(suffix, mode, __##letter##add, Real, "add", type) \
    __SIMT_DIRECTED2(suffix, mode, __##letter##sub, Real, "sub", type) \
    __SIMT_DIRECTED2(suffix, mode, __##letter##mul, Real, "mul", type) \
    __SIMT_DIRECTED2(suffix, mode, __##letter##div, Real, "div", type) \
    __SIMT_DIRECTED1(suffix, mode, __##letter##rcp, Real, "rcp", type) \
    __SIMT_DIRECTED1(suffix, mode, __##letter##sqrt, Real, "sqrt", type)
__SIMT_DIRECTED_ROUNDINGS(__SIMT_DIRECTED, f, float, __SIMT_F32)
__SIMT_DIRECTED_ROUNDINGS(__SIMT_DIRECTED, d, double, ".f64")
__SIMT_DIRECTED_ROUNDINGS(__SIMT_DIRECTED3, __fmaf, float, __SIMT_F32)
__SIMT_DIRECTED_ROUNDINGS(__SIMT_DIRECTED3, __fma, double, ".f64")
__SIMT_ROUNDINGS(__SIMT_DIRECTED3, __fmaf_ieee, float, ".f32")

// The four roundings of one conversion, such as __float2int_rz.
#define __SIMT_CONVERSION_AS(name, To, From, instruction) \
    __device__ To instruction(From);                      \
    __SIMT_DEVICE To name(From x) { return instruction(x); }
#define __SIMT_CONVERSION(name, To, From, instruction)                     \
    __SIMT_CONVERSION_AS(name##_rn, To, From, __spirv_##instruction##_rte) \
    __SIMT_CONVERSION_AS(name##_rz, To, From, __spirv_##instruction##_rtz) \
    __SIMT_CONVERSION_AS(name##_ru, To, From, __spirv_##instruction##_rtp) \
    __SIMT_CONVERSION_AS(name##_rd, To, From, __spirv_##instruction##_rtn)
#define __SIMT_INTEGER_CONVERSIONS(Real)                                            \
    __SIMT_CONVERSION(__##Real##2int, int, Real, ConvertFToS_Rint)                  \
    __SIMT_CONVERSION(__##Real##2uint, unsigned, Real, ConvertFToU_Ruint)           \
    __SIMT_CONVERSION(__##Real##2ll, long long, Real, ConvertFToS_Rlong)            \
    __SIMT_CONVERSION(__##Real##2ull, unsigned long long, Real, ConvertFToU_Rulong) \
    __SIMT_CONVERSION(__int2##Real, Real, int, ConvertSToF_R##Real)                 \
    __SIMT_CONVERSION(__uint2##Real, Real, unsigned, ConvertUToF_R##Real)           \
    __SIMT_CONVERSION(__ll2##Real, Real, long long, ConvertSToF_R##Real)            \
    __SIMT_CONVERSION(__ull2##Real, Real, unsigned long long, ConvertUToF_R##Real)
__SIMT_INTEGER_CONVERSIONS(float)
__SIMT_INTEGER_CONVERSIONS(double)
__SIMT_CONVERSION(__double2float, float, double, FConvert_Rfloat)

#define __SIMT_SAME_BITS(name, To, From) \
    __SIMT_BOTH To name(From x) { return __builtin_bit_cast(To, x); }
__SIMT_SAME_BITS(__float_as_int, int, float)
__SIMT_SAME_BITS(__int_as_float, float, int)
__SIMT_SAME_BITS(__float_as_uint, unsigned, float)
__SIMT_SAME_BITS(__uint_as_float, float, unsigned)
__SIMT_SAME_BITS(__double_as_longlong, long long, double)
__SIMT_SAME_BITS(__longlong_as_double, double, long long)

__SIMT_DEVICE size_t __simt_join(unsigned high, unsigned low) { return size_t(high) << 32 | low; }
__SIMT_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__SIMT_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__SIMT_DEVICE double __hiloint2double(int high, int low) {
    return __longlong_as_double(__simt_join(high, low));
}

#define __SIMT_BIT_COUNTS(suffix, Unsigned)                                          \
    __device__ Unsigned __spirv_ocl_popcount(Unsigned), __spirv_ocl_clz(Unsigned);   \
    __SIMT_DEVICE int __popc##suffix(Unsigned x) { return __spirv_ocl_popcount(x); } \
    __SIMT_DEVICE int __clz##suffix(Unsigned x) { return __spirv_ocl_clz(x); }       \
    __SIMT_DEVICE int __ffs##suffix(Unsigned x) { return 8 * sizeof x - __clz##suffix(x & -x); }
__SIMT_BIT_COUNTS(, unsigned)
__SIMT_BIT_COUNTS(ll, unsigned long long)

__SIMT_DEVICE unsigned __brev(unsigned x) { return __SIMT_PTX1(unsigned, "brev.b32", x); }
__SIMT_DEVICE unsigned long long __brevll(unsigned long long x) { return __SIMT_PTX1(size_t, "brev.b64", x); }
__SIMT_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
    return __SIMT_PTX3(unsigned, "fns.b32", mask, base, offset);
}

__SIMT_BINARY(__mulhi, int, s_mul_hi)
__SIMT_BINARY(__umulhi, unsigned, u_mul_hi)
__SIMT_BINARY(__mul64hi, long long, s_mul_hi)
__SIMT_BINARY(__umul64hi, unsigned long long, u_mul_hi)
__SIMT_BINARY(__hadd, int, s_hadd)
__SIMT_BINARY(__uhadd, unsigned, u_hadd)
__SIMT_BINARY(__rhadd, int, s_rhadd)
__SIMT_BINARY(__urhadd, unsigned, u_rhadd)
__SIMT_DEVICE int __mul24(unsigned x, unsigned y) {
    return unsigned(int(x << 8) >> 8) * unsigned(int(y << 8) >> 8);
}
__SIMT_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__SIMT_DEVICE unsigned __sad(int x, int y, unsigned sum) { return sum + max(x, y) - min(x, y); }
__SIMT_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + max(x, y) - min(x, y); }

#define __SIMT_FUNNEL_SHIFT(suffix, modifiers)                                                   \
    __SIMT_DEVICE unsigned __funnelshift_##suffix(unsigned low, unsigned high, unsigned shift) { \
        return __SIMT_PTX3(unsigned, "shf." modifiers ".b32", low, high, shift);                 \
    }
__SIMT_FUNNEL_SHIFT(l, "l.wrap")
__SIMT_FUNNEL_SHIFT(r, "r.wrap")
__SIMT_FUNNEL_SHIFT(lc, "l.clamp")
__SIMT_FUNNEL_SHIFT(rc, "r.clamp")

// The instruction would take the top bit of a digit as a request for the byte's sign.
__SIMT_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    return __SIMT_PTX3(unsigned, "prmt.b32", low, high, selector & 0x7777);
}
__SIMT_WEAK __SIMT_DEVICE unsigned short __nv_bswap16(unsigned short x) { return __byte_perm(x, 0, 0x4401); }
__SIMT_WEAK __SIMT_DEVICE unsigned __nv_bswap32(unsigned x) { return __byte_perm(x, 0, 0x0123); }
__SIMT_WEAK __SIMT_DEVICE unsigned long long __nv_bswap64(unsigned long long x) {
    return __simt_join(__nv_bswap32(x), __nv_bswap32(x >> 32));
}

#define __SIMT_DOT_PRODUCT(name, Integer, First, Second, opcode)                          \
    __SIMT_WEAK __SIMT_DEVICE Integer name(Integer x, Integer y, Integer sum) {           \
        return __SIMT_PTX3(Integer, opcode, x, y, sum);                                   \
    }                                                                                     \
    __SIMT_WEAK __SIMT_DEVICE Integer name(First x, Second y, Integer sum) {              \
        return name(__builtin_bit_cast(Integer, x), __builtin_bit_cast(Integer, y), sum); \
    }
#define __SIMT_DOT_PRODUCTS(Integer, Shorts, Bytes, types)                 \
    __SIMT_DOT_PRODUCT(__dp4a, Integer, Bytes, Bytes, "dp4a" types)        \
    __SIMT_DOT_PRODUCT(__dp2a_lo, Integer, Shorts, Bytes, "dp2a.lo" types) \
    __SIMT_DOT_PRODUCT(__dp2a_hi, Integer, Shorts, Bytes, "dp2a.hi" types)
__SIMT_DOT_PRODUCTS(int, short2, char4, ".s32.s32")
__SIMT_DOT_PRODUCTS(unsigned, ushort2, uchar4, ".u32.u32")

// The hints change no value, and the timing model ignores them. A program may have a template of its own that
// splits any type into those that nvcc's functions take; the attribute prefers ours, or that would call
// itself.
#define __SIMT_LOAD(name)                                                                 \
    template <class Value, class = void>                                                  \
    __SIMT_DEVICE Value name(const Value *address) __attribute__((enable_if(true, ""))) { \
        return *address;                                                                  \
    }
#define __SIMT_STORE(name)                                                                               \
    template <class Value, class Stored = Value> __SIMT_DEVICE void name(Value *address, Stored value) { \
        *address = value;                                                                                \
    }
__SIMT_LOAD(__ldg)
__SIMT_LOAD(__ldca)
__SIMT_LOAD(__ldcg)
__SIMT_LOAD(__ldcs)
__SIMT_LOAD(__ldlu)
__SIMT_STORE(__stwb)
__SIMT_STORE(__stcg)
__SIMT_STORE(__stcs)
__SIMT_STORE(__stwt)

// This one fetches again each time, so a loop may poll with it. A struct cannot be read as volatile, but an
// integer or a vector of its size can.
template <size_t bytes> struct __simt_bits {
    typedef unsigned Type __attribute__((ext_vector_type(bytes / 4)));
};
template <> struct __simt_bits<1> { typedef unsigned char Type; };
template <> struct __simt_bits<2> { typedef unsigned short Type; };
template <> struct __simt_bits<4> { typedef unsigned Type; };
template <class Value> __SIMT_DEVICE Value __ldcv(const Value *address) {
    typedef typename __simt_bits<sizeof(Value)>::Type Bits;
    Bits bits = *reinterpret_cast<const volatile Bits *>(address);
    return __builtin_bit_cast(Value, bits);
}

#define __SIMT_SPACE(Name, name, space)                                                                  \
    __SIMT_DEVICE unsigned __is##Name(const void *address) {                                             \
        return __SIMT_PTX(unsigned, "{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }", \
                          "r"(address));                                                                 \
    }                                                                                                    \
    __SIMT_DEVICE size_t __cvta_generic_to_##name(const void *address) {                                 \
        return __SIMT_PTX1(size_t, "cvta.to." space ".u64", address);                                    \
    }                                                                                                    \
    __SIMT_DEVICE void *__cvta_##name##_to_generic(size_t address) {                                     \
        return __SIMT_PTX1(void *, "cvta." space ".u64", address);                                       \
    }
__SIMT_SPACE(Global, global, "global")
__SIMT_SPACE(Shared, shared, "shared")
__SIMT_SPACE(Constant, constant, "const")
__SIMT_SPACE(Local, local, "local")
// A parameter whose address is taken is a thread's own copy here, which cannot be told from a variable.
__device__ unsigned __isGridConstant(const void *) __SIMT_REFUSED("__isGridConstant");
