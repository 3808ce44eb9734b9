// The host's vectors: the only place with intrinsics. Everything in this folder is built once for each kind
// of host (portable, avx2 or avx512), and works on a warp in chunks of CHUNK lanes.
#pragma once

#include <string.h>

#include "sim/exec/ops.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define CHUNK 16
#define LANES_NAME(name) name##_avx512
#elif defined(__AVX2__)
#include <immintrin.h>
#define CHUNK 8
#define LANES_NAME(name) name##_avx2
#else
#define CHUNK 4
#define LANES_NAME(name) name##_portable
#endif

#define LANES_INLINE static inline __attribute__((always_inline, unused))

typedef uint32_t Lanes __attribute__((vector_size(4 * CHUNK), may_alias));
typedef uint32_t LaneBits; // a bit for each lane of a chunk
enum { ALL_LANES = (1 << CHUNK) - 1 };

// Visits the chunks that have active lanes: `at` is the first lane's number, `bits` the active ones.
#define EACH_CHUNK(at, bits, mask)                                                                 \
    for (uint64_t at##_left = (mask), at = 0, bits; at##_left; at##_left >>= CHUNK, (at) += CHUNK) \
        if (((bits) = at##_left & ALL_LANES))

LANES_INLINE Lanes lanes_at(const uint32_t *row, uint64_t at) {
    return *(const Lanes *)(row + at);
}

LANES_INLINE Lanes lanes_splat(uint32_t value) {
    return (Lanes){0} + value;
}

LANES_INLINE Lanes lanes_numbers(uint64_t at) {
    static const alignas(64) uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return lanes_at(numbers, 0) + (uint32_t)at;
}

#if CHUNK == 16

LANES_INLINE Lanes lanes_choose(uint64_t bits, Lanes chosen, Lanes otherwise) {
    return (Lanes)_mm512_mask_mov_epi32((__m512i)otherwise, (__mmask16)bits, (__m512i)chosen);
}

LANES_INLINE LaneBits lanes_differ(Lanes a, Lanes b) {
    return _mm512_cmpneq_epi32_mask((__m512i)a, (__m512i)b);
}

LANES_INLINE LaneBits lanes_at_least(Lanes a, Lanes b) {
    return _mm512_cmpge_epu32_mask((__m512i)a, (__m512i)b);
}

LANES_INLINE Lanes lanes_load(const uint8_t *base, int64_t offset, uint64_t bits) {
    if (bits == ALL_LANES) // a masked load cannot take its data from a recent store
        return (Lanes)_mm512_loadu_si512(base + offset);
    return (Lanes)_mm512_maskz_loadu_epi32((__mmask16)bits, base + offset);
}

LANES_INLINE void lanes_store(uint8_t *base, int64_t offset, uint64_t bits, Lanes value) {
    if (bits == ALL_LANES)
        _mm512_storeu_si512(base + offset, (__m512i)value);
    else
        _mm512_mask_storeu_epi32(base + offset, (__mmask16)bits, (__m512i)value);
}

#else

LANES_INLINE Lanes lanes_mask(uint64_t bits) {
    return (Lanes)(((lanes_splat(1) << lanes_numbers(0)) & (uint32_t)bits) != 0);
}

LANES_INLINE Lanes lanes_choose(uint64_t bits, Lanes chosen, Lanes otherwise) {
    if (bits == ALL_LANES)
        return chosen;
    return otherwise ^ ((otherwise ^ chosen) & lanes_mask(bits));
}

#if CHUNK == 8

LANES_INLINE LaneBits lanes_bits(Lanes mask) {
    return (LaneBits)_mm256_movemask_ps((__m256)mask);
}

LANES_INLINE Lanes lanes_load(const uint8_t *base, int64_t offset, uint64_t bits) {
    return (Lanes)_mm256_maskload_epi32((const int *)(base + offset), (__m256i)lanes_mask(bits));
}

#else

LANES_INLINE LaneBits lanes_bits(Lanes mask) {
    Lanes bits = mask & (Lanes){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

LANES_INLINE Lanes lanes_load(const uint8_t *base, int64_t offset, uint64_t bits) {
    alignas(Lanes) uint32_t words[CHUNK] = {0};
    if (bits == ALL_LANES)
        memcpy(words, base + offset, sizeof words);
    EACH_LANE (lane, bits == ALL_LANES ? 0 : bits)
        memcpy(&words[lane], base + (offset + 4 * (int64_t)lane), sizeof(uint32_t));
    return lanes_at(words, 0);
}

#endif

LANES_INLINE LaneBits lanes_differ(Lanes a, Lanes b) {
    return lanes_bits((Lanes)(a != b));
}

LANES_INLINE LaneBits lanes_at_least(Lanes a, Lanes b) {
    return lanes_bits((Lanes)(a >= b));
}

LANES_INLINE void lanes_store(uint8_t *base, int64_t offset, uint64_t bits, Lanes value) {
    if (bits == ALL_LANES)
        memcpy(base + offset, &value, sizeof value);
    EACH_LANE (lane, bits == ALL_LANES ? 0 : bits)
        memcpy(base + (offset + 4 * (int64_t)lane), (const uint32_t *)&value + lane, sizeof(uint32_t));
}

#endif

// Writes the active lanes of a register's chunk.
LANES_INLINE void lanes_put(uint32_t *row, uint64_t at, uint64_t bits, Lanes value) {
    *(Lanes *)(row + at) = lanes_choose(bits, value, lanes_at(row, at));
}

// The active lanes where a predicate holds, or where it does not if the instruction is negated.
LANES_INLINE uint64_t lanes_passing(const ExecWarp *warp, const ExecOp *op, ExecSlot predicate,
                                    uint64_t mask) {
    const uint32_t *row = exec_slot(warp, predicate);
    uint64_t holds = 0;
    EACH_CHUNK (at, bits, mask)
        holds |= (uint64_t)lanes_differ(lanes_at(row, at), lanes_splat(0)) << at;
    return (op->is_negated ? ~holds : holds) & mask;
}

ExecHandler *LANES_NAME(lanes_arithmetic_handler)(IsaOp op);
ExecHandler *LANES_NAME(lanes_math_handler)(IsaOp op);
ExecHandler *LANES_NAME(lanes_matrix_handler)(IsaOp op);
ExecHandler *LANES_NAME(lanes_memory_handler)(IsaOp op);
ExecHandler LANES_NAME(lanes_xorwow_jump);
