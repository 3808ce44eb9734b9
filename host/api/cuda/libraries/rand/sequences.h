// The pseudo-random sequences behind cuRAND's generators, and how each skips ahead.
#pragma once

#include <stdint.h>

// Marsaglia, "Xorshift RNGs", 2003. Its subsequences are 2^67 steps apart.
typedef struct {
    uint32_t v[5], d;
} Xorwow;

// L'Ecuyer, "Good Parameters and Implementations for Combined Multiple Recursive Random Number Generators",
// 1999. Its subsequences are 2^76 steps apart.
typedef struct {
    uint32_t last[2][3]; // of each component, the oldest first
} Mrg;

#define MRG_MODULUS UINT32_C(4294967087)

// These fill in the first `count` subsequences, each moved on by `steps`.
void xorwow_start(Xorwow *states, uint32_t count, uint64_t seed, uint64_t steps);
void mrg_start(Mrg *states, uint32_t count, uint64_t seed, uint64_t steps);

uint32_t xorwow_next(Xorwow *state);
// From 1 to MRG_MODULUS.
uint32_t mrg_next(Mrg *state);

// Philox4x32-10: Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3", 2011.
void philox_block(uint64_t seed, uint64_t subsequence, uint64_t counter, uint32_t words[4]);
