// A generator, and the numbers that it gives.
#pragma once

#pragma GCC visibility push(default)
#include <curand.h>
#pragma GCC visibility pop

#include "host/api/cuda/libraries/common/library.h"
#include "host/api/cuda/libraries/rand/sequences.h"

typedef enum {
    GENERATOR_XORWOW,
    GENERATOR_MRG,
    GENERATOR_PHILOX,
    GENERATOR_SOBOL_32,
    GENERATOR_SOBOL_64
} GeneratorKind;

typedef struct curandGenerator_st {
    LibraryObject object;
    curandRngType_t type;
    GeneratorKind kind;
    bool is_on_host, is_scrambled, has_legacy_order;
    uint32_t dimension_count;
    uint64_t seed;
    uint64_t position; // the offset, and the draws since it was set
    void *states;      // of each subsequence at that position, or NULL until they are needed
} Generator;

typedef enum { DRAW_BITS, DRAW_UNIFORM, DRAW_NORMAL, DRAW_LOG_NORMAL, DRAW_POISSON } Distribution;

typedef struct {
    Distribution distribution;
    bool is_wide; // 64 bits to a number, and not 32
    double mean, deviation;
} Request;

// How many numbers one draw gives. A call asks for whole draws.
size_t generator_draw_size(const Generator *generator, const Request *request);
// False if memory ran out.
bool generator_fill(Generator *generator, const Request *request, void *numbers, size_t count);
