// Functions that treat a word as two or four integers, and Hopper's for dynamic programming.
#pragma once

// Each part of the result is `formula` of the parts a, b and c of the words x, y and z. These are templates
// only so that clang need not check the bodies of those that go unused.
#define __SIMT_PARTWISE(name, Type, parameters, y, z, formula)            \
    template <class Part = Type> __SIMT_DEVICE unsigned name parameters { \
        unsigned result = 0;                                              \
        for (unsigned at = 0; at < 32; at += 8 * sizeof(Part)) {          \
            Part a = x >> at, b = y >> at, c = z >> at;                   \
            result += formula;                                            \
        }                                                                 \
        return result;                                                    \
    }
#define __SIMT_PLACED(formula) __simt_placed<Part>(formula, at)
#define __SIMT_SIMD1(name, formula)                                             \
    __SIMT_PARTWISE(name##2, short, (unsigned x), 0, 0, __SIMT_PLACED(formula)) \
    __SIMT_PARTWISE(name##4, signed char, (unsigned x), 0, 0, __SIMT_PLACED(formula))
#define __SIMT_SIMD_SUM(name, sign, formula)                                      \
    __SIMT_PARTWISE(name##2, sign short, (unsigned x, unsigned y), y, 0, formula) \
    __SIMT_PARTWISE(name##4, sign char, (unsigned x, unsigned y), y, 0, formula)
#define __SIMT_SIMD2(name, sign, formula) __SIMT_SIMD_SUM(name, sign, __SIMT_PLACED(formula))
#define __SIMT_SIMD_SIGNS(name, formula)   \
    __SIMT_SIMD2(name##s, signed, formula) \
    __SIMT_SIMD2(name##u, unsigned, formula)

template <class Part> __SIMT_DEVICE unsigned __simt_placed(unsigned value, unsigned at) {
    return (value & ~0u >> (32 - 8 * sizeof(Part))) << at;
}
template <class Part> __SIMT_DEVICE int __simt_saturated(int value) {
    constexpr int count = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -count / 2 : 0;
    return min(max(value, least), least + count - 1);
}

__SIMT_SIMD1(__vabs, abs(a))
__SIMT_SIMD1(__vneg, -a)
__SIMT_SIMD1(__vabsss, __simt_saturated<Part>(abs(a)))
__SIMT_SIMD1(__vnegss, __simt_saturated<Part>(-a))
__SIMT_SIMD2(__vadd, unsigned, a + b)
__SIMT_SIMD2(__vsub, unsigned, a - b)
__SIMT_SIMD2(__vaddss, signed, __simt_saturated<Part>(a + b))
__SIMT_SIMD2(__vaddus, unsigned, __simt_saturated<Part>(a + b))
__SIMT_SIMD2(__vsubss, signed, __simt_saturated<Part>(a - b))
__SIMT_SIMD2(__vsubus, unsigned, __simt_saturated<Part>(a - b))
__SIMT_SIMD2(__vhaddu, unsigned, (a + b) >> 1)
__SIMT_SIMD_SIGNS(__vavg, (a + b + (a + b >= 0)) >> 1)
__SIMT_SIMD_SIGNS(__vabsdiff, abs(a - b))
__SIMT_SIMD_SIGNS(__vmax, max(a, b))
__SIMT_SIMD_SIGNS(__vmin, min(a, b))
__SIMT_SIMD_SUM(__vsads, signed, abs(a - b))
__SIMT_SIMD_SUM(__vsadu, unsigned, abs(a - b))

// Where a comparison holds, __vcmp gives a part of ones, and __vset gives 1.
#define __SIMT_SIMD_TESTS(prefix, truth)              \
    __SIMT_SIMD2(prefix##eq, unsigned, truth(a == b)) \
    __SIMT_SIMD2(prefix##ne, unsigned, truth(a != b)) \
    __SIMT_SIMD_SIGNS(prefix##lt, truth(a < b))       \
    __SIMT_SIMD_SIGNS(prefix##le, truth(a <= b))      \
    __SIMT_SIMD_SIGNS(prefix##gt, truth(a > b))       \
    __SIMT_SIMD_SIGNS(prefix##ge, truth(a >= b))
__SIMT_SIMD_TESTS(__vcmp, -)
__SIMT_SIMD_TESTS(__vset, +)

#define __SIMT_DPX_WORD(name, Type, formula) \
    template <class Part = Type> __SIMT_DEVICE Type name(Type a, Type b, Type c) { return formula; }
#define __SIMT_DPX_PAIR(name, Type, formula) \
    __SIMT_PARTWISE(name, Type, (unsigned x, unsigned y, unsigned z), y, z, __SIMT_PLACED(formula))
#define __SIMT_DPX_TYPES(name, formula)                    \
    __SIMT_DPX_WORD(name##_s32, int, formula)              \
    __SIMT_DPX_WORD(name##_u32, unsigned, formula)         \
    __SIMT_DPX_WORD(name##_s32_relu, int, max(formula, 0)) \
    __SIMT_DPX_PAIR(name##_s16x2, short, formula)          \
    __SIMT_DPX_PAIR(name##_u16x2, unsigned short, formula) \
    __SIMT_DPX_PAIR(name##_s16x2_relu, short, max(formula, 0))
// These also say whether the first operand was chosen.
#define __SIMT_DPX_CHOICE(pick, letter, sign)                                                               \
    __SIMT_WEAK __SIMT_DEVICE sign int __vib##pick##_##letter##32(sign int a, sign int b, bool *is_first) { \
        *is_first = pick(a, b) == a;                                                                        \
        return pick(a, b);                                                                                  \
    }                                                                                                       \
    __SIMT_WEAK __SIMT_DEVICE unsigned __vib##pick##_##letter##16x2(                                        \
        unsigned x, unsigned y, bool *is_high_first, bool *is_low_first) {                                  \
        unsigned chosen = __v##pick##letter##2(x, y);                                                       \
        *is_high_first = (chosen ^ x) >> 16 == 0, *is_low_first = (chosen ^ x) << 16 == 0;                  \
        return chosen;                                                                                      \
    }
#define __SIMT_DPX(pick)                                                            \
    __SIMT_DPX_TYPES(__vi##pick##3, pick(pick(a, b), c))                            \
    __SIMT_DPX_TYPES(__viadd##pick, pick(Part(unsigned(a) + b), c))                 \
    __SIMT_DPX_CHOICE(pick, s, signed)                                              \
    __SIMT_DPX_CHOICE(pick, u, unsigned)                                            \
    __SIMT_PARTWISE(__vi##pick##_s16x2_relu, short, (unsigned x, unsigned y), y, 0, \
                    __SIMT_PLACED(max(pick(a, b), 0)))                              \
    __SIMT_WEAK __SIMT_DEVICE int __vi##pick##_s32_relu(int a, int b) { return max(pick(a, b), 0); }
__SIMT_DPX(max)
__SIMT_DPX(min)
