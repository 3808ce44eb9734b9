// Tensor cores: nvcuda::wmma. Each function is one of PTX's wmma instructions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

// How elements are kept: `count` of them in each `storage_element_type`.
template <class Element, class Stored, int count> struct __packing {
    typedef Element element_type;
    typedef Stored storage_element_type;
    typedef Stored fill_argument_type;
    static const int __count = count;
};
template <class Element> struct helper_traits : __packing<Element, Element, 1> {};
template <> struct helper_traits<precision::tf32> : __packing<precision::tf32, float, 1> {};
template <>
struct helper_traits<experimental::precision::u4> : __packing<experimental::precision::u4, unsigned, 8> {};
template <>
struct helper_traits<experimental::precision::s4> : __packing<experimental::precision::s4, int, 8> {};
template <>
struct helper_traits<experimental::precision::b1> : __packing<experimental::precision::b1, unsigned, 32> {};

template <class Element, int count> struct alignas(8) __fragment : helper_traits<Element> {
    enum { num_elements = count, num_storage_elements = count / helper_traits<Element>::__count };
    typename helper_traits<Element>::storage_element_type x[num_storage_elements];
};

// Only the combinations that hardware has are defined.
template <class Use, int m, int n, int k, class Element, class Layout = void> struct fragment;

template <class Element, int count>
__SIMT_DEVICE void fill_fragment(__fragment<Element, count> &f,
                                 const typename helper_traits<Element>::fill_argument_type &value) {
    constexpr int packed = helper_traits<Element>::__count;
#pragma unroll
    for (int i = 0; i < count / packed; i++) {
        if constexpr (packed == 1)
            f.x[i] = value;
        else
            f.x[i] = (value & ((1u << 32 / packed) - 1)) * (~0u / ((1u << 32 / packed) - 1));
    }
}

__SIMT_DEVICE float __float_to_tf32(float number) {
    asm("cvt.rna.tf32.f32 %0, %0;" : "+r"(*(unsigned __attribute__((may_alias)) *)&number));
    return number;
}

// clang-format off

// A fragment's registers in the text of an instruction, and as its operands. `kind` is r for words and d for doubles.
typedef unsigned __attribute__((may_alias)) __register_r;
typedef double __register_d;
#define __SIMT_TEXT_1(f) "%[" #f "0]"
#define __SIMT_TEXT_2(f) __SIMT_TEXT_1(f) ", %[" #f "1]"
#define __SIMT_TEXT_4(f) __SIMT_TEXT_2(f) ", %[" #f "2], %[" #f "3]"
#define __SIMT_TEXT_8(f) __SIMT_TEXT_4(f) ", %[" #f "4], %[" #f "5], %[" #f "6], %[" #f "7]"
#define __SIMT_TEXT(f, count) "{" __SIMT_TEXT_##count(f) "}"
#define __SIMT_BIND(f, i, way, kind) [f##i] way #kind(((__register_##kind *)f.x)[i])
#define __SIMT_BIND_1(f, ...) __SIMT_BIND(f, 0, __VA_ARGS__)
#define __SIMT_BIND_2(f, ...) __SIMT_BIND_1(f, __VA_ARGS__), __SIMT_BIND(f, 1, __VA_ARGS__)
#define __SIMT_BIND_4(f, ...) __SIMT_BIND_2(f, __VA_ARGS__), __SIMT_BIND(f, 2, __VA_ARGS__), __SIMT_BIND(f, 3, __VA_ARGS__)
#define __SIMT_BIND_8(f, ...) __SIMT_BIND_4(f, __VA_ARGS__), __SIMT_BIND(f, 4, __VA_ARGS__), __SIMT_BIND(f, 5, __VA_ARGS__), \
                              __SIMT_BIND(f, 6, __VA_ARGS__), __SIMT_BIND(f, 7, __VA_ARGS__)
#define __SIMT_SHAPE(rows, columns, depth) ".m" #rows "n" #columns "k" #depth

#define __SIMT_LOAD_FRAGMENT(use, layout, shape, type, count, kind) \
    asm volatile("wmma.load." #use ".sync.aligned." #layout shape "." #type " " __SIMT_TEXT(f, count) ", [%[p]], %[stride];" \
                 : __SIMT_BIND_##count(f, "=", kind) : [p] "l"(p), [stride] "r"(ldm) : "memory")
#define __SIMT_STORE_FRAGMENT(layout, shape, type, count, kind) \
    asm volatile("wmma.store.d.sync.aligned." #layout shape "." #type " [%[p]], " __SIMT_TEXT(f, count) ", %[stride];" \
                 : : __SIMT_BIND_##count(f, "", kind), [p] "l"(p), [stride] "r"(ldm) : "memory")
#define __SIMT_MULTIPLY(name, shape, types, a_count, b_count, d_count, c_count, kind) \
    asm volatile("wmma.mma" name ".sync.aligned.row.col" shape types " " __SIMT_TEXT(d, d_count) ", " __SIMT_TEXT(a, a_count) ", " \
                 __SIMT_TEXT(b, b_count) ", " __SIMT_TEXT(c, c_count) ";" : __SIMT_BIND_##d_count(d, "=", kind) \
                 : __SIMT_BIND_##a_count(a, "", kind), __SIMT_BIND_##b_count(b, "", kind), __SIMT_BIND_##c_count(c, "", kind))

#define __SIMT_FACTOR(use, layout, m, n, k, Element, Memory, type, elements, count, kind) \
    template <> struct fragment<matrix_##use, m, n, k, Element, layout##_major> : __fragment<Element, elements> {}; \
    __SIMT_DEVICE void load_matrix_sync(fragment<matrix_##use, m, n, k, Element, layout##_major> &f, const Memory *p, unsigned ldm) { \
        __SIMT_LOAD_FRAGMENT(use, layout, __SIMT_SHAPE(m, n, k), type, count, kind); \
    }
#define __SIMT_FACTORS(m, n, k, Element, Memory, type, a_count, b_count, packed, kind) \
    __SIMT_FACTOR(a, row, m, n, k, Element, Memory, type, a_count * packed, a_count, kind) \
    __SIMT_FACTOR(a, col, m, n, k, Element, Memory, type, a_count * packed, a_count, kind) \
    __SIMT_FACTOR(b, row, m, n, k, Element, Memory, type, b_count * packed, b_count, kind) \
    __SIMT_FACTOR(b, col, m, n, k, Element, Memory, type, b_count * packed, b_count, kind)
#define __SIMT_SUMS(m, n, k, Sum, type, count, kind) \
    template <> struct fragment<accumulator, m, n, k, Sum> : __fragment<Sum, m * n / 32> {}; \
    __SIMT_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, Sum> &f, const Sum *p, unsigned ldm, layout_t layout) { \
        if (layout == mem_row_major) __SIMT_LOAD_FRAGMENT(c, row, __SIMT_SHAPE(m, n, k), type, count, kind); \
        else __SIMT_LOAD_FRAGMENT(c, col, __SIMT_SHAPE(m, n, k), type, count, kind); \
    } \
    __SIMT_DEVICE void store_matrix_sync(Sum *p, const fragment<accumulator, m, n, k, Sum> &f, unsigned ldm, layout_t layout) { \
        if (layout == mem_row_major) __SIMT_STORE_FRAGMENT(row, __SIMT_SHAPE(m, n, k), type, count, kind); \
        else __SIMT_STORE_FRAGMENT(col, __SIMT_SHAPE(m, n, k), type, count, kind); \
    }

#define __SIMT_OPERANDS(m, n, k, Element, D, C) \
    fragment<accumulator, m, n, k, D> &d, const fragment<matrix_a, m, n, k, Element, ALayout> &a, \
    const fragment<matrix_b, m, n, k, Element, BLayout> &b, const fragment<accumulator, m, n, k, C> &c
#define __SIMT_FLOAT_PRODUCT(m, n, k, Element, D, C, types, ...) \
    template <class ALayout, class BLayout> __SIMT_DEVICE void mma_sync(__SIMT_OPERANDS(m, n, k, Element, D, C)) { \
        __SIMT_MULTIPLY("", __SIMT_SHAPE(m, n, k), types, __VA_ARGS__); \
    }
#define __SIMT_INTEGER_PRODUCT(m, n, k, Element, type, ...) \
    template <class ALayout, class BLayout> __SIMT_DEVICE void mma_sync(__SIMT_OPERANDS(m, n, k, Element, int, int), bool satf = false) { \
        if (satf) __SIMT_MULTIPLY("", __SIMT_SHAPE(m, n, k), ".s32." #type "." #type ".s32.satfinite", __VA_ARGS__, r); \
        else __SIMT_MULTIPLY("", __SIMT_SHAPE(m, n, k), ".s32." #type "." #type ".s32", __VA_ARGS__, r); \
    }

// The counts are the registers of A and B, for bfloat16 and then for bytes.
#define __SIMT_DEPTH_16(m, n, a_count, b_count, a_byte_count, b_byte_count) \
    __SIMT_FACTORS(m, n, 16, __half, __half, f16, 8, 8, 2, r) \
    __SIMT_FACTORS(m, n, 16, __nv_bfloat16, __nv_bfloat16, bf16, a_count, b_count, 2, r) \
    __SIMT_FACTORS(m, n, 16, signed char, signed char, s8, a_byte_count, b_byte_count, 4, r) \
    __SIMT_FACTORS(m, n, 16, unsigned char, unsigned char, u8, a_byte_count, b_byte_count, 4, r) \
    __SIMT_SUMS(m, n, 16, __half, f16, 4, r) \
    __SIMT_SUMS(m, n, 16, float, f32, 8, r) \
    __SIMT_SUMS(m, n, 16, int, s32, 8, r) \
    __SIMT_FLOAT_PRODUCT(m, n, 16, __half, __half, __half, ".f16.f16", 8, 8, 4, 4, r) \
    __SIMT_FLOAT_PRODUCT(m, n, 16, __half, __half, float, ".f16.f32", 8, 8, 4, 8, r) \
    __SIMT_FLOAT_PRODUCT(m, n, 16, __half, float, __half, ".f32.f16", 8, 8, 8, 4, r) \
    __SIMT_FLOAT_PRODUCT(m, n, 16, __half, float, float, ".f32.f32", 8, 8, 8, 8, r) \
    __SIMT_FLOAT_PRODUCT(m, n, 16, __nv_bfloat16, float, float, ".f32.bf16.bf16.f32", a_count, b_count, 8, 8, r) \
    __SIMT_INTEGER_PRODUCT(m, n, 16, signed char, s8, a_byte_count, b_byte_count, 8, 8) \
    __SIMT_INTEGER_PRODUCT(m, n, 16, unsigned char, u8, a_byte_count, b_byte_count, 8, 8)
#define __SIMT_SUB_BYTE(k, type) \
    __SIMT_FACTOR(a, row, 8, 8, k, experimental::precision::type, void, type, k / 4, 1, r) \
    __SIMT_FACTOR(b, col, 8, 8, k, experimental::precision::type, void, type, k / 4, 1, r)

__SIMT_DEPTH_16(16, 16, 4, 4, 2, 2)
__SIMT_DEPTH_16(32, 8, 8, 2, 4, 1)
__SIMT_DEPTH_16(8, 32, 2, 8, 1, 4)

__SIMT_FACTORS(16, 16, 8, precision::tf32, float, tf32, 4, 4, 1, r)
__SIMT_SUMS(16, 16, 8, float, f32, 8, r)
__SIMT_FLOAT_PRODUCT(16, 16, 8, precision::tf32, float, float, ".f32.tf32.tf32.f32", 4, 4, 8, 8, r)

__SIMT_FACTORS(8, 8, 4, double, double, f64, 1, 1, 1, d)
__SIMT_SUMS(8, 8, 4, double, f64, 2, d)
__SIMT_FLOAT_PRODUCT(8, 8, 4, double, double, double, ".f64.f64.f64.f64", 1, 1, 2, 2, d)

__SIMT_SUB_BYTE(32, s4)
__SIMT_SUB_BYTE(32, u4)
__SIMT_SUMS(8, 8, 32, int, s32, 2, r)
__SIMT_INTEGER_PRODUCT(8, 8, 32, experimental::precision::s4, s4, 1, 1, 2, 2)
__SIMT_INTEGER_PRODUCT(8, 8, 32, experimental::precision::u4, u4, 1, 1, 2, 2)

__SIMT_SUB_BYTE(128, b1)
__SIMT_SUMS(8, 8, 128, int, s32, 2, r)
template <class ALayout, class BLayout>
__SIMT_DEVICE void bmma_sync(__SIMT_OPERANDS(8, 8, 128, experimental::precision::b1, int, int),
                             experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                             experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    if (operation == experimental::bmmaBitOpXOR) __SIMT_MULTIPLY(".xor.popc", ".m8n8k128", ".s32.b1.b1.s32", 1, 1, 2, 2, r);
    else __SIMT_MULTIPLY(".and.popc", ".m8n8k128", ".s32.b1.b1.s32", 1, 1, 2, 2, r);
}

// clang-format on
} // namespace wmma
} // namespace nvcuda
