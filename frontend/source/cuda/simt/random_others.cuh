// cuRAND's other generators for kernels: L'Ecuyer's MRG32k3a and Sobol's sequence. A part of random.cuh.
#pragma once

// MRG32k3a

// C++11 cannot work the table of jumps out as it compiles, so there each thread does.
#if __cplusplus >= 201402L
#define __SIMT_EARLY constexpr
#define __SIMT_TABLE __attribute__((nodebug)) static constexpr
#else
#define __SIMT_EARLY
#define __SIMT_TABLE const
#endif

// The last three numbers of each of its two components, the oldest first.
struct __simt_mrg_numbers {
    unsigned last[2][3];
};
typedef struct curandStateMRG32k3a {
    __simt_mrg_numbers __numbers;
    __SIMT_SPARE_NORMALS;
} curandStateMRG32k3a_t;

__SIMT_BOTH __SIMT_EARLY unsigned __simt_mrg_reduce(size_t value, int component) {
    return component ? value % 4294944443 : value % 4294967087;
}
__SIMT_BOTH __SIMT_EARLY __simt_mrg_numbers __simt_mrg_step(__simt_mrg_numbers old) {
    unsigned *a = old.last[0], *b = old.last[1];
    return {{{a[1], a[2], __simt_mrg_reduce(1403580ul * a[1] + 810728 * (4294967087 - a[0]), 0)},
             {b[1], b[2], __simt_mrg_reduce(527612ul * b[2] + 1370589 * (4294944443 - b[0]), 1)}}};
}

// Any number of steps is a linear map, which is given by what becomes of each of the three places.
struct __simt_mrg_map {
    __simt_mrg_numbers images[3];
};
__SIMT_BOTH __SIMT_EARLY __simt_mrg_numbers __simt_mrg_apply(const __simt_mrg_map &map,
                                                             __simt_mrg_numbers old) {
    __simt_mrg_numbers made{};
    for (int c = 0; c < 2; c++)
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                made.last[c][i] =
                    __simt_mrg_reduce(made.last[c][i] + size_t(map.images[j].last[c][i]) * old.last[c][j], c);
    return made;
}
// The maps for each power of two.
struct __simt_mrg_maps {
    __simt_mrg_map of[192];
    __host__ __device__ __SIMT_EARLY __simt_mrg_maps() : of() {
        for (int i = 0; i < 3; i++) {
            of[0].images[i].last[0][i] = of[0].images[i].last[1][i] = 1;
            of[0].images[i] = __simt_mrg_step(of[0].images[i]);
        }
        for (int power = 1; power < 192; power++)
            for (int i = 0; i < 3; i++)
                of[power].images[i] = __simt_mrg_apply(of[power - 1], of[power - 1].images[i]);
    }
};
// These are templates so that the table is worked out only for a file that uses it.
template <class Maps = __simt_mrg_maps>
__SIMT_DEVICE void __simt_mrg_jump(curandStateMRG32k3a *state, unsigned long long count, int power) {
    __SIMT_TABLE Maps maps;
    for (; count; count >>= 1, power++)
        if (count % 2)
            state->__numbers = __simt_mrg_apply(maps.of[power], state->__numbers);
}
#define __SIMT_MRG_SKIP(name, power)                                                \
    template <class Maps = __simt_mrg_maps>                                         \
    __SIMT_DEVICE void name(unsigned long long count, curandStateMRG32k3a *state) { \
        __simt_mrg_jump<Maps>(state, count, power);                                 \
    }
__SIMT_MRG_SKIP(skipahead, 0)
__SIMT_MRG_SKIP(skipahead_subsequence, 76)
__SIMT_MRG_SKIP(skipahead_sequence, 127)
template <class Maps = __simt_mrg_maps>
__SIMT_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandStateMRG32k3a *state) {
    size_t low = 12345ul * (seed ? unsigned(seed) ^ 0x55555555 : 1),
           high = 12345 * (seed ? seed >> 32 ^ 0xaaaaaaaa : 1);
    *state = {{{{__simt_mrg_reduce(low, 0), __simt_mrg_reduce(high, 0), __simt_mrg_reduce(low, 0)},
                {__simt_mrg_reduce(high, 1), __simt_mrg_reduce(low, 1), __simt_mrg_reduce(high, 1)}}}};
    skipahead_subsequence<Maps>(subsequence, state);
    skipahead<Maps>(offset, state);
}

__SIMT_DEVICE double __simt_mrg_next(curandStateMRG32k3a *state) {
    state->__numbers = __simt_mrg_step(state->__numbers);
    unsigned first = state->__numbers.last[0][2], second = state->__numbers.last[1][2];
    return first - second + (first > second ? 0 : 4294967087u);
}
__SIMT_DEVICE unsigned curand(curandStateMRG32k3a *state) { return __simt_mrg_next(state) * 1.000000048662; }
__SIMT_DEVICE double curand_uniform_double(curandStateMRG32k3a *state) {
    return __simt_mrg_next(state) * 2.3283065498378288e-10;
}
__SIMT_DEVICE float curand_uniform(curandStateMRG32k3a *state) { return curand_uniform_double(state); }
template <class Real, class Pair> __SIMT_DEVICE Pair __simt_mrg_normals(curandStateMRG32k3a *state) {
    Real radius = sqrt(-2 * log(Real(curand_uniform_double(state)))),
         half_turns = 2 * curand_uniform_double(state);
    return {radius * Real(sinpi(half_turns)), radius * Real(cospi(half_turns))};
}
__SIMT_NORMALS(curandStateMRG32k3a, , float, return (__simt_mrg_normals<float, float2>(state)))
__SIMT_NORMALS(curandStateMRG32k3a, _double, double, return (__simt_mrg_normals<double, double2>(state)))

// Sobol. Point n is the exclusive or of the direction vectors that the bits of n's Gray code select.

// A point stands for the middle of its interval, and the upper half mirrors the lower.
template <class Real, class Word> __SIMT_DEVICE Real __simt_sobol_normal(Word point) {
    const int bits = sizeof(Real) == 8 && sizeof(Word) == 8 ? 53 : 32, spare = 8 * sizeof(Word) - bits;
    bool is_upper = point >> (8 * sizeof(Word) - 1);
    Real below = normcdfinv((Real((is_upper ? ~point : point) >> spare) + Real(0.5)) / Real(1ul << bits));
    return is_upper ? -below : below;
}

#define __SIMT_SOBOL_NORMALS(State, suffix, Real)                                           \
    __SIMT_DEVICE Real curand_normal##suffix(State *state) {                                \
        return __simt_sobol_normal<Real>(curand(state));                                    \
    }                                                                                       \
    __SIMT_DEVICE Real curand_log_normal##suffix(State *state, Real mean, Real deviation) { \
        return __simt_log_normal(curand_normal##suffix(state), mean, deviation);            \
    }
#define __SIMT_SOBOL(State, Word, bits, scramble, ...)                                                   \
    typedef struct State {                                                                               \
        Word i, x, c, direction_vectors[bits];                                                           \
    } State##_t;                                                                                         \
    __SIMT_DEVICE void skipahead(Word count, State *state) {                                             \
        state->i += count, state->x = state->c;                                                          \
        for (Word code = state->i ^ state->i >> 1, bit = 0; code; code >>= 1, bit++)                     \
            if (code % 2)                                                                                \
                state->x ^= state->direction_vectors[bit];                                               \
    }                                                                                                    \
    __SIMT_DEVICE void curand_init(const Word *vectors, __VA_ARGS__ Word offset, State *state) {         \
        state->i = 0, state->c = scramble;                                                               \
        for (int bit = 0; bit < bits; bit++)                                                             \
            state->direction_vectors[bit] = vectors[bit];                                                \
        skipahead(offset, state);                                                                        \
    }                                                                                                    \
    __SIMT_DEVICE Word curand(State *state) {                                                            \
        Word point = state->x;                                                                           \
        state->x ^= state->direction_vectors[(__ffsll(++state->i) + bits - 1) % bits];                   \
        return point;                                                                                    \
    }                                                                                                    \
    __SIMT_DEVICE float curand_uniform(State *state) {                                                   \
        return __simt_uniform(curand(state) >> (bits - 32));                                             \
    }                                                                                                    \
    __SIMT_DEVICE double curand_uniform_double(State *state) {                                           \
        return bits == 32 ? (curand(state) + 1.0) * 0x1p-32 : (curand(state) >> 11) * 0x1p-53 + 0x1p-54; \
    }                                                                                                    \
    __SIMT_SOBOL_NORMALS(State, , float) __SIMT_SOBOL_NORMALS(State, _double, double)

// clang-format off
__SIMT_SOBOL(curandStateSobol32, unsigned, 32, 0, )
__SIMT_SOBOL(curandStateSobol64, unsigned long long, 64, 0, )
__SIMT_SOBOL(curandStateScrambledSobol32, unsigned, 32, constant, unsigned constant,)
__SIMT_SOBOL(curandStateScrambledSobol64, unsigned long long, 64, constant, unsigned long long constant,)
// clang-format on
