// cuRAND's device functions, with its sequences: Marsaglia's XORWOW ("Xorshift RNGs", 2003) and Philox4x32-10
// (Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3", 2011). The states have cuRAND's sizes.
#pragma once

#include <curand.h>
#include <simt/random_jumps.cuh>

// Normal numbers come in pairs, and a state keeps the second for the next call, if that is of the same kind.
enum __simt_spare { __simt_no_spare, __simt_spare_normal, __simt_spare_log_normal };
#define __SIMT_SPARE_NORMALS                  \
    __simt_spare __float_kind, __double_kind; \
    float __float;                            \
    double __double

// XORWOW

typedef struct curandStateXORWOW {
    unsigned d, v[5];
    __SIMT_SPARE_NORMALS;
} curandStateXORWOW_t, curandState, curandState_t;

__SIMT_DEVICE void __simt_xorshift(unsigned &x, unsigned &y, unsigned &z, unsigned &w, unsigned &v) {
    unsigned t = x ^ x >> 2;
    x = y, y = z, z = w, w = v;
    v ^= v << 4 ^ t ^ t << 1;
}
__SIMT_DEVICE unsigned curand(curandState *state) {
    __simt_xorshift(state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]);
    return (state->d += 362437) + state->v[4];
}

typedef unsigned __simt_xorwow_words __attribute__((ext_vector_type(8)));
extern "C" __device__ __simt_xorwow_words __simt_xorwow_polynomial(unsigned, unsigned, unsigned, unsigned,
                                                                   unsigned, unsigned, unsigned, unsigned,
                                                                   unsigned, unsigned);

// Moves v on by count * 2^power steps, with one polynomial for each bit of the count. Lanes take their bits
// together, whichever those are.
__SIMT_DEVICE void __simt_xorwow_jump(curandState *state, unsigned long long count, int power) {
    unsigned x = state->v[0], y = state->v[1], z = state->v[2], w = state->v[3], v = state->v[4];
    for (; count; count &= count - 1) {
        const unsigned *terms = __simt_xorwow_jumps[power - __simt_least_jump + __ffsll(count) - 1];
        auto next = __simt_xorwow_polynomial(x, y, z, w, v, terms[0], terms[1], terms[2], terms[3], terms[4]);
        x = next[0], y = next[1], z = next[2], w = next[3], v = next[4];
    }
    state->v[0] = x, state->v[1] = y, state->v[2] = z, state->v[3] = w, state->v[4] = v;
}
__SIMT_DEVICE void skipahead(unsigned long long count, curandState *state) {
    for (; count % (1 << __simt_least_jump); count--)
        curand(state);
    __simt_xorwow_jump(state, count >> __simt_least_jump, __simt_least_jump);
    state->d += 362437 * unsigned(count);
}
// Sequences are 2^67 steps apart, which leaves d as it is.
__SIMT_DEVICE void skipahead_sequence(unsigned long long count, curandState *state) {
    __simt_xorwow_jump(state, count, 67);
}
// Marsaglia's first state, changed by the two halves of the seed.
__SIMT_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                               unsigned long long offset, curandState *state) {
    unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573, high = (seed >> 32 ^ 0xf7dcefdd) * 2591861531;
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(sequence, state);
    skipahead(offset, state);
}

// Philox

typedef struct __align__(16) curandStatePhilox4_32_10 {
    unsigned long long __counter, __sequence;
    uint4 __block; // the counter, enciphered
    unsigned __key[2], __used;
    __SIMT_SPARE_NORMALS;
}
curandStatePhilox4_32_10_t;
typedef curandStatePhilox4_32_10 __simt_philox;

__SIMT_DEVICE void __simt_philox_advance(__simt_philox *state, unsigned long long blocks) {
    state->__counter += blocks;
    state->__sequence += state->__counter < blocks;
    unsigned x = state->__counter, y = state->__counter >> 32, z = state->__sequence,
             w = state->__sequence >> 32;
    for (unsigned round = 0; round < 10; round++) {
        size_t first = x * size_t(0xd2511f53), second = z * size_t(0xcd9e8d57);
        x = second >> 32 ^ y ^ (state->__key[0] + round * 0x9e3779b9), y = second;
        z = first >> 32 ^ w ^ (state->__key[1] + round * 0xbb67ae85), w = first;
    }
    state->__block = {x, y, z, w};
}
// A word by its index, with no array that would have to lie in memory.
__SIMT_DEVICE unsigned __simt_word_of(uint4 block, unsigned index) {
    return __spirv_Select(index & 2, __spirv_Select(index & 1, block.w, block.z),
                          __spirv_Select(index & 1, block.y, block.x));
}
__SIMT_DEVICE unsigned curand(__simt_philox *state) {
    unsigned word = __simt_word_of(state->__block, state->__used);
    if (!(state->__used = (state->__used + 1) % 4))
        __simt_philox_advance(state, 1);
    return word;
}
__SIMT_DEVICE uint4 curand4(__simt_philox *state) {
    uint4 old = state->__block;
    __simt_philox_advance(state, 1);
    unsigned used = state->__used;
    uint4 unused = {used > 0 ? state->__block.x : old.x, used > 1 ? state->__block.y : old.y,
                    used > 2 ? state->__block.z : old.z, old.w};
    return {__simt_word_of(unused, used), __simt_word_of(unused, used + 1), __simt_word_of(unused, used + 2),
            __simt_word_of(unused, used + 3)};
}
__SIMT_DEVICE void skipahead(unsigned long long count, __simt_philox *state) {
    unsigned used = state->__used + count % 4;
    state->__used = used % 4;
    __simt_philox_advance(state, count / 4 + used / 4);
}
__SIMT_DEVICE void skipahead_sequence(unsigned long long count, __simt_philox *state) {
    state->__sequence += count;
    __simt_philox_advance(state, 0);
}
__SIMT_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                               unsigned long long offset, __simt_philox *state) {
    *state = {0, sequence, {}, {unsigned(seed), unsigned(seed >> 32)}};
    skipahead(offset, state);
}

// Distributions

// Above 0, and up to 1.
__SIMT_DEVICE float __simt_uniform(unsigned word) { return word * 0x1p-32f + 0x1p-33f; }
__SIMT_DEVICE double __simt_uniform(unsigned low, unsigned high) {
    return (low ^ size_t(high) << 21) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's method.
__SIMT_DEVICE float2 __simt_normals(unsigned first, unsigned second) {
    float radius = sqrtf(-2 * logf(__simt_uniform(first))),
          angle = __simt_uniform(second) * float(2 * __SIMT_PI);
    return {radius * __sinf(angle), radius * __cosf(angle)};
}
__SIMT_DEVICE double2 __simt_normals(uint4 words) {
    double radius = sqrt(-2 * log(__simt_uniform(words.x, words.y))),
           half_turns = 2 * __simt_uniform(words.z, words.w);
    return {radius * sinpi(half_turns), radius * cospi(half_turns)};
}
template <class Real> __SIMT_DEVICE Real __simt_log_normal(Real normal, Real mean, Real deviation) {
    return exp(mean + deviation * normal);
}

#define __SIMT_ONE_OF_PAIR(Real, kind, pair)                              \
    if (state->__##Real##_kind == kind)                                   \
        return state->__##Real##_kind = __simt_no_spare, state->__##Real; \
    Real##2 both = pair;                                                  \
    state->__##Real##_kind = kind, state->__##Real = both.y;              \
    return both.x
#define __SIMT_NORMALS(State, suffix, Real, pair)                                                        \
    __SIMT_DEVICE Real##2 curand_normal2##suffix(State *state) { pair; }                                 \
    __SIMT_DEVICE Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) {          \
        Real##2 both = curand_normal2##suffix(state);                                                    \
        return {__simt_log_normal(both.x, mean, deviation), __simt_log_normal(both.y, mean, deviation)}; \
    }                                                                                                    \
    __SIMT_DEVICE Real curand_normal##suffix(State *state) {                                             \
        __SIMT_ONE_OF_PAIR(Real, __simt_spare_normal, curand_normal2##suffix(state));                    \
    }                                                                                                    \
    __SIMT_DEVICE Real curand_log_normal##suffix(State *state, Real mean, Real deviation) {              \
        __SIMT_ONE_OF_PAIR(Real, __simt_spare_log_normal,                                                \
                           curand_log_normal2##suffix(state, mean, deviation));                          \
    }
#define __SIMT_DISTRIBUTIONS(State)                                                            \
    __SIMT_DEVICE float curand_uniform(State *state) { return __simt_uniform(curand(state)); } \
    __SIMT_NORMALS(State, , float, unsigned first = curand(state);                             \
                   return __simt_normals(first, curand(state)))                                \
    __SIMT_NORMALS(State, _double, double, return __simt_normals(__simt_four_words(state)))

__SIMT_DEVICE uint4 __simt_four_words(curandState *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}
__SIMT_DEVICE uint4 __simt_four_words(__simt_philox *state) { return curand4(state); }
__SIMT_DISTRIBUTIONS(curandState)
__SIMT_DISTRIBUTIONS(__simt_philox)

__SIMT_DEVICE double curand_uniform_double(curandState *state) {
    unsigned low = curand(state);
    return __simt_uniform(low, curand(state));
}
// With Philox, cuRAND spends only one word on a lone double.
__SIMT_DEVICE double curand_uniform_double(__simt_philox *state) { return (curand(state) + 1.0) * 0x1p-32; }
__SIMT_DEVICE double2 curand_uniform2_double(__simt_philox *state) {
    uint4 words = curand4(state);
    return {__simt_uniform(words.x, words.y), __simt_uniform(words.z, words.w)};
}
__SIMT_DEVICE double4 curand_uniform4_double(__simt_philox *state) {
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return {first.x, first.y, second.x, second.y};
}
__SIMT_DEVICE float4 curand_uniform4(__simt_philox *state) {
    uint4 words = curand4(state);
    return {__simt_uniform(words.x), __simt_uniform(words.y), __simt_uniform(words.z),
            __simt_uniform(words.w)};
}
__SIMT_DEVICE float4 curand_normal4(__simt_philox *state) {
    uint4 words = curand4(state);
    float2 first = __simt_normals(words.x, words.y), second = __simt_normals(words.z, words.w);
    return {first.x, first.y, second.x, second.y};
}
__SIMT_DEVICE double4 curand_normal4_double(__simt_philox *state) {
    double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
    return {first.x, first.y, second.x, second.y};
}
__SIMT_DEVICE float4 curand_log_normal4(__simt_philox *state, float mean, float deviation) {
    float4 all = curand_normal4(state);
    return {__simt_log_normal(all.x, mean, deviation), __simt_log_normal(all.y, mean, deviation),
            __simt_log_normal(all.z, mean, deviation), __simt_log_normal(all.w, mean, deviation)};
}

#include <simt/random_others.cuh>

// What we cannot give cuRAND's values for: enough for a file to compile, so that only its users are refused.

typedef struct curandStateMtgp32 {
    unsigned __words[1030];
} curandStateMtgp32_t;
#define __SIMT_REFUSED_DRAW(Result, name) \
    __device__ Result name(curandStateMtgp32 *) __SIMT_REFUSED("cuRAND's generator Mtgp32");
#define __SIMT_REFUSED_DRAWS(suffix, Real)                                     \
    __SIMT_REFUSED_DRAW(Real, curand_uniform##suffix)                          \
    __SIMT_REFUSED_DRAW(Real, curand_normal##suffix)                           \
    __device__ Real curand_log_normal##suffix(curandStateMtgp32 *, Real, Real) \
        __SIMT_REFUSED("cuRAND's generator Mtgp32");
__SIMT_REFUSED_DRAW(unsigned, curand)
__SIMT_REFUSED_DRAWS(, float)
__SIMT_REFUSED_DRAWS(_double, double)

__device__ unsigned curand_poisson(void *state, double mean) __SIMT_REFUSED("curand_poisson");
__device__ uint4 curand_poisson4(void *state, double mean) __SIMT_REFUSED("curand_poisson4");
__device__ unsigned curand_discrete(void *state, curandDiscreteDistribution_t)
    __SIMT_REFUSED("curand_discrete");
__device__ uint4 curand_discrete4(void *state, curandDiscreteDistribution_t)
    __SIMT_REFUSED("curand_discrete4");
