#include "host/api/cuda/libraries/rand/sobol.h"

#include <pthread.h>

#include "base/bits.h"

// The initial direction numbers of dimensions 2 to 53, from Joe and Kuo, "Constructing Sobol Sequences with
// Better Two-Dimensional Projections", 2008. Any odd numbers make a Sobol sequence, and later dimensions draw
// theirs.
// clang-format off
static const uint8_t published[SOBOL_PUBLISHED_DIMENSIONS - 1][8] = {
    {1}, {1, 3}, {1, 3, 1}, {1, 1, 1}, {1, 1, 3, 3}, {1, 3, 5, 13}, {1, 1, 5, 5, 17}, {1, 1, 5, 5, 5},
    {1, 1, 7, 11, 19}, {1, 1, 5, 1, 1}, {1, 1, 1, 3, 11}, {1, 3, 5, 5, 31}, {1, 3, 3, 9, 7, 49},
    {1, 1, 1, 15, 21, 21}, {1, 3, 1, 13, 27, 49}, {1, 1, 1, 15, 7, 5}, {1, 3, 1, 15, 13, 25},
    {1, 1, 5, 5, 19, 61}, {1, 3, 7, 11, 23, 15, 103}, {1, 3, 7, 13, 13, 15, 69}, {1, 1, 3, 13, 7, 35, 63},
    {1, 3, 5, 9, 1, 25, 53}, {1, 3, 1, 13, 9, 35, 107}, {1, 3, 1, 5, 27, 61, 31}, {1, 1, 5, 11, 19, 41, 61},
    {1, 3, 5, 3, 3, 13, 69}, {1, 1, 7, 13, 1, 19, 1}, {1, 3, 7, 5, 13, 19, 59}, {1, 1, 3, 9, 25, 29, 41},
    {1, 3, 5, 13, 23, 1, 55}, {1, 3, 7, 3, 13, 59, 17}, {1, 3, 1, 3, 5, 53, 69}, {1, 1, 5, 5, 23, 33, 13},
    {1, 1, 7, 7, 1, 61, 123}, {1, 1, 7, 9, 13, 61, 49}, {1, 3, 3, 5, 3, 55, 33},
    {1, 3, 1, 15, 31, 13, 49, 245}, {1, 3, 5, 15, 31, 59, 63, 97}, {1, 3, 1, 11, 11, 11, 77, 249},
    {1, 3, 1, 11, 27, 43, 71, 9}, {1, 1, 7, 15, 21, 11, 81, 45}, {1, 3, 7, 3, 25, 31, 65, 79},
    {1, 3, 1, 1, 19, 11, 3, 205}, {1, 1, 5, 9, 19, 21, 29, 157}, {1, 3, 7, 11, 1, 33, 89, 185},
    {1, 3, 3, 3, 15, 9, 79, 71}, {1, 3, 7, 11, 15, 39, 119, 27}, {1, 1, 3, 1, 11, 31, 97, 225},
    {1, 1, 1, 3, 23, 43, 57, 177}, {1, 3, 7, 7, 17, 17, 37, 71}, {1, 3, 1, 5, 27, 63, 123, 213},
    {1, 1, 3, 5, 11, 43, 53, 133}};
// clang-format on

// A polynomial over GF(2) is an integer whose bits are its coefficients.
static uint32_t times(uint32_t a, uint32_t b, uint32_t modulus, int degree) {
    uint32_t product = 0;
    for (; b; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a <<= 1;
        a ^= a >> degree ? modulus : 0;
    }
    return product;
}

static uint32_t power_of_x(uint32_t exponent, uint32_t modulus, int degree) {
    uint32_t power = 1;
    for (uint32_t square = degree > 1 ? 2 : 1; exponent;
         exponent >>= 1, square = times(square, square, modulus, degree))
        if (exponent & 1)
            power = times(power, square, modulus, degree);
    return power;
}

// Whether x has the greatest order that there can be, 2^degree - 1.
static bool is_primitive(uint32_t polynomial, int degree) {
    uint32_t order = (1U << degree) - 1;
    if (degree > 1 && (count_bits(polynomial) % 2 == 0 || power_of_x(order, polynomial, degree) != 1))
        return false;
    for (uint32_t factor = 3, rest = order; rest > 1; factor += 2) {
        if (rest % factor == 0 && power_of_x(order / factor, polynomial, degree) == 1)
            return false;
        while (rest % factor == 0)
            rest /= factor;
    }
    return true;
}

static void make_vectors(unsigned long long *vectors, uint32_t dimension, uint32_t polynomial, int degree) {
    for (int i = 0; i < degree; i++) {
        uint64_t number = dimension < SOBOL_PUBLISHED_DIMENSIONS ? published[dimension - 1][i]
                                                                 : hash_mix(dimension, (uint64_t)i) | 1;
        vectors[i] = number << (63 - i);
    }
    for (int i = degree; i < 64; i++) {
        vectors[i] = vectors[i - degree] >> degree;
        for (int back = 1; back <= degree; back++)
            vectors[i] ^= polynomial >> (degree - back) & 1 ? vectors[i - back] : 0;
    }
}

static SobolTables tables;

// The dimensions after the first take the primitive polynomials in order.
static void make_tables(void) {
    for (int i = 0; i < 64; i++)
        tables.vectors_64[0][i] = UINT64_C(1) << (63 - i);
    for (uint32_t dimension = 1, polynomial = 3; dimension < SOBOL_DIMENSIONS; polynomial += 2) {
        int degree = 31 - __builtin_clz(polynomial);
        if (is_primitive(polynomial, degree)) {
            make_vectors(tables.vectors_64[dimension], dimension, polynomial, degree);
            dimension++;
        }
    }
    for (uint32_t dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        for (int i = 0; i < 32; i++)
            tables.vectors_32[dimension][i] = tables.vectors_64[dimension][i] >> 32;
        tables.constants_64[dimension] = hash_mix(dimension, UINT64_MAX);
        tables.constants_32[dimension] = tables.constants_64[dimension] >> 32;
    }
}

SobolTables *sobol_tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
    return &tables;
}

uint64_t sobol_point(const unsigned long long *vectors, uint64_t index) {
    uint64_t point = 0;
    EACH_LANE (bit, index ^ index >> 1)
        point ^= vectors[bit];
    return point;
}
