// Functions that treat a word as two or four integers, and Hopper's for dynamic programming. Every file pays
// for parsing these, so each is one call of a shared template.
#pragma once

template <class Part> __SIMT_BOTH int __simt_saturated(int value) {
    constexpr int count = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -count / 2 : 0;
    return min(max(value, least), least + count - 1);
}

// What an operation makes of the parts a, b and c. Where a comparison holds, __vset gives 1, and __vcmp ones.
// clang-format off
#define __SIMT_PART_OPERATIONS(X) \
    X(abs, abs(a)) X(absss, __simt_saturated<Part>(abs(a))) X(neg, -a) X(negss, __simt_saturated<Part>(-a)) \
    X(add, a + b) X(adds, __simt_saturated<Part>(a + b)) X(sub, a - b) X(subs, __simt_saturated<Part>(a - b)) \
    X(hadd, (a + b) >> 1) X(avg, (a + b + (a + b >= 0)) >> 1) X(absdiff, abs(a - b)) X(sad, abs(a - b)) \
    X(max, max(a, b)) X(max3, max(max(a, b), c)) X(addmax, max(Part(unsigned(a) + b), c)) \
    X(min, min(a, b)) X(min3, min(min(a, b), c)) X(addmin, min(Part(unsigned(a) + b), c)) \
    X(seteq, a == b) X(setne, a != b) X(setlt, a < b) X(setle, a <= b) X(setgt, a > b) X(setge, a >= b) \
    X(cmpeq, -(a == b)) X(cmpne, -(a != b)) X(cmplt, -(a < b)) X(cmple, -(a <= b)) X(cmpgt, -(a > b)) \
    X(cmpge, -(a >= b))
// clang-format on
#define __SIMT_PART_NAME(name, formula) __simt_v##name,
#define __SIMT_PART_CASE(name, formula)        \
    if constexpr (operation == __simt_v##name) \
        part = formula;
enum { __SIMT_PART_OPERATIONS(__SIMT_PART_NAME) };

template <int operation, class Part, bool is_relu = false>
__SIMT_DEVICE unsigned __simt_partwise(unsigned x, unsigned y = 0, unsigned z = 0) {
    constexpr unsigned bits = 8 * sizeof(Part), mask = ~0u >> (32 - bits);
    unsigned result = 0;
    for (unsigned at = 0; at < 32; at += bits) {
        Part a = x >> at, b = y >> at, c = z >> at;
        int part;
        __SIMT_PART_OPERATIONS(__SIMT_PART_CASE)
        part = is_relu ? max(part, 0) : part;
        result += operation == __simt_vsad ? part : (part & mask) << at;
    }
    return result;
}

// With a parameter of its own, a function does not instantiate the shared template until it is used.
#define __SIMT_PARTS1(function, name, Type)                                    \
    template <class Part = Type> __SIMT_DEVICE unsigned function(unsigned x) { \
        return __simt_partwise<__simt_v##name, Part>(x);                       \
    }
#define __SIMT_PARTS2(function, name, Type, ...)                                           \
    template <class Part = Type> __SIMT_DEVICE unsigned function(unsigned x, unsigned y) { \
        return __simt_partwise<__simt_v##name, Part, ##__VA_ARGS__>(x, y);                 \
    }
#define __SIMT_PARTS3(function, name, Word, Type, is_relu)                             \
    template <class Part = Type> __SIMT_DEVICE Word function(Word x, Word y, Word z) { \
        return __simt_partwise<__simt_v##name, Part, is_relu>(x, y, z);                \
    }
#define __SIMT_SIMD1(name)                   \
    __SIMT_PARTS1(__v##name##2, name, short) \
    __SIMT_PARTS1(__v##name##4, name, signed char)
#define __SIMT_SIMD2(name, suffix, sign)                  \
    __SIMT_PARTS2(__v##name##suffix##2, name, sign short) \
    __SIMT_PARTS2(__v##name##suffix##4, name, sign char)
#define __SIMT_SIMD_SIGNS(name)   \
    __SIMT_SIMD2(name, s, signed) \
    __SIMT_SIMD2(name, u, unsigned)
#define __SIMT_SIMD_TESTS(kind)        \
    __SIMT_SIMD2(kind##eq, , unsigned) \
    __SIMT_SIMD2(kind##ne, , unsigned) \
    __SIMT_SIMD_SIGNS(kind##lt)        \
    __SIMT_SIMD_SIGNS(kind##le)        \
    __SIMT_SIMD_SIGNS(kind##gt)        \
    __SIMT_SIMD_SIGNS(kind##ge)
#define __SIMT_SIMD_SUMS(name)                             \
    __SIMT_SIMD2(name, , unsigned)                         \
    __SIMT_SIMD2(name##s, s, signed)                       \
    __SIMT_PARTS2(__v##name##us2, name##s, unsigned short) \
    __SIMT_PARTS2(__v##name##us4, name##s, unsigned char)
__SIMT_SIMD1(abs)
__SIMT_SIMD1(absss)
__SIMT_SIMD1(neg)
__SIMT_SIMD1(negss)
__SIMT_SIMD_SUMS(add)
__SIMT_SIMD_SUMS(sub)
__SIMT_SIMD2(hadd, u, unsigned)
__SIMT_SIMD_SIGNS(avg)
__SIMT_SIMD_SIGNS(absdiff)
__SIMT_SIMD_SIGNS(sad)
__SIMT_SIMD_SIGNS(max)
__SIMT_SIMD_SIGNS(min)
__SIMT_SIMD_TESTS(set)
__SIMT_SIMD_TESTS(cmp)

#define __SIMT_DPX_TYPES(name)                                          \
    __SIMT_PARTS3(__vi##name##_s32, name, int, int, false)              \
    __SIMT_PARTS3(__vi##name##_s32_relu, name, int, int, true)          \
    __SIMT_PARTS3(__vi##name##_u32, name, unsigned, unsigned, false)    \
    __SIMT_PARTS3(__vi##name##_s16x2, name, unsigned, short, false)     \
    __SIMT_PARTS3(__vi##name##_s16x2_relu, name, unsigned, short, true) \
    __SIMT_PARTS3(__vi##name##_u16x2, name, unsigned, unsigned short, false)
// These also say whether the first operand was chosen.
#define __SIMT_DPX_CHOICE(pick, letter, sign)                                                               \
    __SIMT_WEAK __SIMT_DEVICE sign int __vib##pick##_##letter##32(sign int a, sign int b, bool *is_first) { \
        *is_first = pick(a, b) == a;                                                                        \
        return pick(a, b);                                                                                  \
    }                                                                                                       \
    template <class Part = sign short>                                                                      \
    __SIMT_DEVICE unsigned __vib##pick##_##letter##16x2(unsigned x, unsigned y, bool *is_high_first,        \
                                                        bool *is_low_first) {                               \
        unsigned chosen = __simt_partwise<__simt_v##pick, Part>(x, y);                                      \
        *is_high_first = (chosen ^ x) >> 16 == 0, *is_low_first = (chosen ^ x) << 16 == 0;                  \
        return chosen;                                                                                      \
    }
#define __SIMT_DPX(pick)                                      \
    __SIMT_DPX_TYPES(pick##3)                                 \
    __SIMT_DPX_TYPES(add##pick)                               \
    __SIMT_DPX_CHOICE(pick, s, signed)                        \
    __SIMT_DPX_CHOICE(pick, u, unsigned)                      \
    __SIMT_PARTS2(__vi##pick##_s16x2_relu, pick, short, true) \
    __SIMT_WEAK __SIMT_DEVICE int __vi##pick##_s32_relu(int a, int b) { return max(pick(a, b), 0); }
__SIMT_DPX(max)
__SIMT_DPX(min)
