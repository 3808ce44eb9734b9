// The host's side of half precision, bfloat16 and floats of eight bits. Their headers say what each function
// does as a PTX instruction. Here those instructions are done in software, so that host code gets the bits
// that a kernel would. A C++ compiler that knows no CUDA reads this too.
#pragma once

#include <vector_types.h>

namespace __simt_host {

// An instruction is told by the words that it holds.
enum : unsigned {
    converts = 1 << 0,
    adds = 1 << 1,
    subtracts = 1 << 2,
    multiplies = 1 << 3,
    takes_least = 1 << 4,
    takes_most = 1 << 5,
    toward_zero = 1 << 6,
    upward = 1 << 7,
    downward = 1 << 8,
    to_integer = 1 << 9,
    to_float = 1 << 10,
    keeps_nan = 1 << 11,
    rectifies = 1 << 12,
    of_pairs = 1 << 13,
    of_bf16 = 1 << 14,
    of_e4m3 = 1 << 15,
    of_e5m2 = 1 << 16,
};

constexpr bool holds(const char *text, const char *word) {
    for (; *text; text++) {
        int length = 0;
        while (word[length] && word[length] == text[length])
            length++;
        if (!word[length])
            return true;
    }
    return false;
}

constexpr unsigned decode(const char *instruction) {
    const char *words[] = {"cvt.", "add.",  "sub.", "mul.",  "min.", "max.", ".rz",  ".rp", ".rm",
                           "i.",   ".f32.", ".NaN", ".relu", "x2",   "bf16", "e4m3", "e5m2"};
    unsigned flags = 0;
    for (unsigned i = 0; i < sizeof words / sizeof *words; i++)
        flags |= unsigned(holds(instruction, words[i])) << i;
    return flags;
}

// A binary format, by the bits of its fraction and its exponent, and the bits of its greatest finite number.
struct Format {
    int fraction_bits, exponent_bits;
    unsigned greatest;
};

constexpr Format format_of(unsigned flags) {
    return flags & of_e4m3    ? Format{3, 4, 0x7e}
           : flags & of_e5m2  ? Format{2, 5, 0x7b}
           : flags & of_bf16  ? Format{7, 8, 0x7f7f}
           : flags & to_float ? Format{23, 8, 0x7f7fffff}
                              : Format{10, 5, 0x7bff};
}

__SIMT_BOTH double widened(unsigned bits, Format format) {
    int width = format.fraction_bits + format.exponent_bits, bias = (1 << (format.exponent_bits - 1)) - 1;
    unsigned long long size = bits & ((1u << width) - 1), sign = bits >> width & 1;
    double value = __builtin_bit_cast(double, size << (52 - format.fraction_bits)) *
                   __builtin_bit_cast(double, (2046ull - bias) << 52);
    if (size > format.greatest)
        value = size & ((1u << format.fraction_bits) - 1) ? __builtin_nan("") : __builtin_inf();
    return sign ? -value : value;
}

// Eight bits saturate, as they do in the only conversions that a GPU has for them.
__SIMT_BOTH unsigned rounded(double x, Format format, unsigned flags) {
    int width = format.fraction_bits + format.exponent_bits, bias = (1 << (format.exponent_bits - 1)) - 1;
    if (x != x)
        return (1u << width) - 1;
    unsigned long long bits = __builtin_bit_cast(unsigned long long, x), one = 1ull << 52;
    bool is_negative = bits >> 63, is_nearest = !(flags & (toward_zero | upward | downward));
    bool is_away = flags & (is_negative ? downward : upward);
    int stored = bits >> 52 & 0x7ff, exponent = stored - 1023 + bias;
    int dropped = 52 - format.fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    dropped = dropped < 60 ? dropped : 60;
    unsigned long long digits = (bits & (one - 1)) | (stored ? one : 0), half = 1ull << (dropped - 1);
    unsigned long long size = digits >> dropped, rest = digits & (2 * half - 1);
    size += is_nearest ? rest > half || (rest == half && size & 1) : is_away && rest;
    size += (unsigned long long)(exponent < 1 ? 0 : exponent - 1) << format.fraction_bits;
    if (size > format.greatest)
        size = format.greatest + (width > 8 && (is_nearest || is_away || stored == 0x7ff));
    return unsigned(is_negative) << width | unsigned(size);
}

// Digits that a double cannot hold leave its last bit set, so that rounding it gives what rounding them
// would.
template <class Number> __SIMT_BOTH double exactly(Number x) {
    if (sizeof x < 8 || Number(0.5))
        return double(x);
    unsigned long long size = x < Number(0) ? 0 - (unsigned long long)x : (unsigned long long)x;
    if (size >> 53)
        size = (size & ~0x7ffull) | (size & 0x7ff ? 0x800 : 0);
    return x < Number(0) ? -double(size) : double(size);
}

template <class Integer> __SIMT_BOTH Integer saturated(double x) {
    Integer least = Integer(-1) < Integer(0) ? Integer(1ull << (8 * sizeof(Integer) - 1)) : Integer(0);
    Integer most = Integer(~(unsigned long long)least);
    if (x != x)
        return Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0);
    return x <= double(least) ? least : x >= double(most) ? most : Integer(x);
}

__SIMT_BOTH double whole(double x, unsigned flags) {
    return flags & toward_zero ? __builtin_trunc(x)
           : flags & upward    ? __builtin_ceil(x)
           : flags & downward  ? __builtin_floor(x)
                               : __builtin_rint(x);
}

// A double has more than twice the digits, so rounding its result again gives what one rounding would.
__SIMT_BOTH unsigned computed(unsigned flags, unsigned first, unsigned second, unsigned third) {
    Format format = format_of(flags);
    double x = widened(first, format), y = widened(second, format);
    bool is_first_less = x < y || (x == y && __builtin_signbit(x));
    double result = flags & adds                                 ? x + y
                    : flags & subtracts                          ? x - y
                    : flags & multiplies                         ? x * y
                    : !(flags & (takes_least | takes_most))      ? x * y + widened(third, format)
                    : x != x || y != y                           ? (flags & keeps_nan ? x + y
                                                                    : x != x          ? y
                                                                                      : x)
                    : is_first_less == bool(flags & takes_least) ? x
                                                                 : y;
    return rounded(flags & rectifies && result <= 0 ? 0 : result, format, 0);
}

template <class Result> struct From {
    static __SIMT_BOTH Result bits(unsigned bits) { return Result(bits); }
};
template <> struct From<float> {
    static __SIMT_BOTH float bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
};

template <class Result, unsigned flags, class Number> __SIMT_BOTH Result run(Number x) {
    constexpr Format format = format_of(flags), half = format_of(0);
    if (flags & to_integer)
        return saturated<Result>(whole(widened(unsigned(x), format), flags));
    if (flags & of_pairs)
        return Result(rounded(widened(unsigned(x) >> 8, format), half, 0) << 16 |
                      rounded(widened(unsigned(x), format), half, 0));
    return From<Result>::bits(rounded(exactly(x), format, flags));
}

template <class Result, unsigned flags, class Number>
__SIMT_BOTH Result run(Number x, Number y, Number z = 0) {
    if (flags & converts)
        return Result(rounded(x, format_of(flags), 0) << 8 | rounded(y, format_of(flags), 0));
    unsigned high =
        flags & of_pairs ? computed(flags, unsigned(x) >> 16, unsigned(y) >> 16, unsigned(z) >> 16) : 0;
    return Result(high << 16 | computed(flags, unsigned(x), unsigned(y), unsigned(z)));
}

} // namespace __simt_host
