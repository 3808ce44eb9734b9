// Sobol's quasi-random sequence. Point n of a dimension is the exclusive or of the direction vectors that the
// bits of n's Gray code select.
#pragma once

#include <stdint.h>

enum { SOBOL_DIMENSIONS = 20000, SOBOL_PUBLISHED_DIMENSIONS = 53 };

// Arrays with an entry for each dimension, which are made at the first call. Those of 32 bits hold the upper
// halves. A dimension is scrambled by an exclusive or with its constant.
typedef struct {
    unsigned long long vectors_64[SOBOL_DIMENSIONS][64], constants_64[SOBOL_DIMENSIONS];
    unsigned vectors_32[SOBOL_DIMENSIONS][32], constants_32[SOBOL_DIMENSIONS];
} SobolTables;

SobolTables *sobol_tables(void);
uint64_t sobol_point(const unsigned long long *vectors, uint64_t index);
