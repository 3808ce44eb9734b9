// Each shape and type of nvcuda::wmma; see harness.cuh. The fragments are written out as well as the
// product, since kernels come to rely on which lane holds what.
#include <cuda_bf16.h>
#include <mma.h>

#include "harness.cuh"

using namespace nvcuda::wmma;

enum { TILE_WORDS = 512 };

template <class Fragment> __device__ void write_out(const Fragment &fragment, unsigned *words) {
    memcpy(words, fragment.x, sizeof fragment.x);
    words[8] = Fragment::num_elements;
}

template <class Sum, class A, class B> __device__ void multiply(Sum &sum, const A &a, const B &b) {
    if constexpr (A::num_elements == 32)
        bmma_sync(sum, a, b, sum);
    else
        mma_sync(sum, a, b, sum);
}

template <int m, int n, int k, class Element, class Sum, class ALayout, class BLayout>
__device__ void product(unsigned *words, Format format, Format sum_format, layout_t layout) {
    __shared__ __align__(32) unsigned tiles[3][TILE_WORDS];
    for (int i = threadIdx.x; i < 3 * TILE_WORDS; i += 32)
        tiles[i / TILE_WORDS][i % TILE_WORDS] = random_word(i < 2 * TILE_WORDS ? format : sum_format, i);
    __syncwarp();
    fragment<matrix_a, m, n, k, Element, ALayout> a;
    fragment<matrix_b, m, n, k, Element, BLayout> b;
    fragment<accumulator, m, n, k, Sum> sum;
    typedef typename decltype(a)::storage_element_type Stored;
    unsigned stride = k > 16 ? k : m == n ? 16 : 32, sum_stride = layout == mem_row_major ? n : m;
    load_matrix_sync(a, (const Stored *)tiles[0], stride);
    load_matrix_sync(b, (const Stored *)tiles[1], stride);
    load_matrix_sync(sum, (const Sum *)tiles[2], sum_stride, layout);
    write_out(a, words + 16);
    write_out(b, words + 32);
    write_out(sum, words + 48);
    multiply(sum, a, b);
    store_matrix_sync((Sum *)tiles[2], sum, sum_stride, layout);
    __syncwarp();
    for (int i = 0; i < 8; i++)
        words[i] = tiles[2][threadIdx.x * 8 + i];
    // Hardware keeps the payloads of NaNs in doubles, so all become one number here.
    for (int i = 0; sizeof(Sum) == 8 && i < 8; i += 2) {
        if ((words[i + 1] & 0x7fffffff) > 0x7ff00000)
            words[i] = words[i + 1] = 1;
    }
}

#define WMMA(name, m, n, k, Element, Sum, format, sum_format, ALayout, BLayout, layout)                \
    FORM(wmma_##name) {                                                                                \
        product<m, n, k, Element, Sum, ALayout, BLayout>(lane_words(out), format, sum_format, layout); \
    }

// clang-format off
WMMA(f16_m16, 16, 16, 16, half, half, F16, F16, row_major, row_major, mem_row_major)
WMMA(f16_m16_columns, 16, 16, 16, half, half, F16, F16, col_major, col_major, mem_col_major)
WMMA(f32_m16, 16, 16, 16, half, float, F16, F32, row_major, col_major, mem_row_major)
WMMA(bf16_m16, 16, 16, 16, __nv_bfloat16, float, BF16, F32, col_major, row_major, mem_col_major)
WMMA(s8_m16, 16, 16, 16, signed char, int, INT, INT, row_major, row_major, mem_row_major)
WMMA(u8_m16, 16, 16, 16, unsigned char, int, INT, INT, col_major, col_major, mem_col_major)
WMMA(f16_m32, 32, 8, 16, half, half, F16, F16, row_major, row_major, mem_row_major)
WMMA(f16_m32_columns, 32, 8, 16, half, half, F16, F16, col_major, col_major, mem_col_major)
WMMA(f32_m32, 32, 8, 16, half, float, F16, F32, row_major, col_major, mem_row_major)
WMMA(bf16_m32, 32, 8, 16, __nv_bfloat16, float, BF16, F32, col_major, row_major, mem_col_major)
WMMA(s8_m32, 32, 8, 16, signed char, int, INT, INT, row_major, row_major, mem_row_major)
WMMA(u8_m32, 32, 8, 16, unsigned char, int, INT, INT, col_major, col_major, mem_col_major)
WMMA(f16_m8, 8, 32, 16, half, half, F16, F16, row_major, row_major, mem_row_major)
WMMA(f16_m8_columns, 8, 32, 16, half, half, F16, F16, col_major, col_major, mem_col_major)
WMMA(f32_m8, 8, 32, 16, half, float, F16, F32, row_major, col_major, mem_row_major)
WMMA(bf16_m8, 8, 32, 16, __nv_bfloat16, float, BF16, F32, col_major, row_major, mem_col_major)
WMMA(s8_m8, 8, 32, 16, signed char, int, INT, INT, row_major, row_major, mem_row_major)
WMMA(u8_m8, 8, 32, 16, unsigned char, int, INT, INT, col_major, col_major, mem_col_major)
WMMA(tf32, 16, 16, 8, precision::tf32, float, F32, F32, row_major, row_major, mem_row_major)
WMMA(tf32_columns, 16, 16, 8, precision::tf32, float, F32, F32, col_major, col_major, mem_col_major)
WMMA(f64, 8, 8, 4, double, double, F64, F64, row_major, row_major, mem_row_major)
WMMA(f64_columns, 8, 8, 4, double, double, F64, F64, col_major, col_major, mem_col_major)
WMMA(s4, 8, 8, 32, experimental::precision::s4, int, INT, INT, row_major, col_major, mem_row_major)
WMMA(u4, 8, 8, 32, experimental::precision::u4, int, INT, INT, row_major, col_major, mem_col_major)
WMMA(b1, 8, 8, 128, experimental::precision::b1, int, INT, INT, row_major, col_major, mem_row_major)
// clang-format on

// The rest work in global memory, on the block's own part of `out`.
template <class Number> __device__ Number *random_tile(unsigned *out, int index, Format format) {
    unsigned *tile = out + blockIdx.x * 32 * LANE_WORDS + index * TILE_WORDS;
    for (int i = threadIdx.x; i < TILE_WORDS; i += 32)
        tile[i] = random_word(format, index * TILE_WORDS + i);
    __syncwarp();
    return (Number *)tile;
}

template <int m, int n, class D, class C> __device__ void mixed_sums(unsigned *out, Format c_format) {
    fragment<matrix_a, m, n, 16, half, col_major> a;
    fragment<matrix_b, m, n, 16, half, row_major> b;
    fragment<accumulator, m, n, 16, C> c;
    fragment<accumulator, m, n, 16, D> d;
    load_matrix_sync(a, random_tile<half>(out, 0, F16), 40);
    load_matrix_sync(b, random_tile<half>(out, 1, F16), 40);
    load_matrix_sync(c, random_tile<C>(out, 2, c_format), n, mem_row_major);
    mma_sync(d, a, b, c);
    store_matrix_sync(random_tile<D>(out, 3, INT), d, m, mem_col_major);
}

FORM(wmma_halves_to_floats) {
    mixed_sums<8, 32, float, half>(out, F16);
}

FORM(wmma_floats_to_halves) {
    mixed_sums<16, 16, half, float>(out, F32);
}

FORM(wmma_saturated) {
    fragment<matrix_a, 32, 8, 16, signed char, col_major> a;
    fragment<matrix_b, 32, 8, 16, signed char, row_major> b;
    fragment<accumulator, 32, 8, 16, int> sum;
    load_matrix_sync(a, random_tile<signed char>(out, 0, INT), 48);
    load_matrix_sync(b, random_tile<signed char>(out, 1, INT), 16);
    fill_fragment(sum, blockIdx.x % 2 ? 0x7ffff000 : -0x7ffff000);
    mma_sync(sum, a, b, sum, true);
    store_matrix_sync(random_tile<int>(out, 2, INT), sum, 8, mem_row_major);
}

FORM(wmma_filled) {
    fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> nibbles;
    fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> ones;
    fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> bits;
    fragment<accumulator, 8, 8, 128, int> counts;
    fragment<matrix_b, 16, 16, 16, half, col_major> halves;
    unsigned *words = lane_words(out);
    fill_fragment(nibbles, (int)blockIdx.x % 16 - 8);
    fill_fragment(ones, 1);
    fill_fragment(counts, 7);
    fill_fragment(halves, 1.5f);
    bits.x[0] = random_word(INT, threadIdx.x);
    bmma_sync(counts, ones, bits, counts, experimental::bmmaBitOpAND);
    write_out(nibbles, words);
    write_out(counts, words + 16);
    write_out(halves, words + 32);
    words[48] = __float_as_uint(__float_to_tf32(__uint_as_float(random_word(F32, threadIdx.x) & 0xbfffffff)));
}
