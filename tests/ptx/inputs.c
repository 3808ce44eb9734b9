#include "tests/ptx/inputs.h"

#include "frontend/ptx/module.h"
#include "tests/support/test.h"

enum { COLUMNS = 4, EDGES = 24 };
typedef enum {
    INT16,
    INT32,
    INT64,
    HALF,
    BFLOAT,
    SINGLE,
    DOUBLE,
    HALF_PAIR,
    BFLOAT_PAIR,
    PREDICATE,
    COUNT,
    LANE,
    KIND_COUNT
} Kind;

static uint64_t integer_edge(unsigned bits, unsigned index) {
    uint64_t top = UINT64_C(1) << (bits - 1), middle = UINT64_C(1) << bits / 2;
    const uint64_t edges[EDGES] = {0,
                                   1,
                                   2,
                                   3,
                                   7,
                                   127,
                                   128,
                                   255,
                                   256,
                                   UINT64_MAX,
                                   UINT64_MAX - 1,
                                   ~UINT64_C(127),
                                   top,
                                   top - 1,
                                   top + 1,
                                   middle,
                                   middle - 1,
                                   middle / 2,
                                   0x8080808080808080,
                                   0x7f7f7f7f7f7f7f7f,
                                   0x80007fff80007fff,
                                   0x1000001,
                                   0x0080000000800000,
                                   0x4040000000000001};
    return edges[index] & low_bits(bits);
}

static uint64_t float_edge(unsigned bits, unsigned fraction_bits, unsigned index) {
    uint64_t unit = UINT64_C(1) << fraction_bits, sign = UINT64_C(1) << (bits - 1), infinity = sign - unit,
             one = (infinity >> 1) & -unit;
    uint64_t half = one - unit, ulp = one - fraction_bits * unit;
    const uint64_t edges[EDGES] = {0,
                                   sign,
                                   1,
                                   sign | (unit - 1),
                                   unit,
                                   sign | (unit + 1),
                                   one,
                                   sign | one,
                                   one + 1,
                                   one - 1,
                                   half,
                                   sign | (one + unit / 2),
                                   one + unit + unit / 4,
                                   ulp - unit,
                                   sign | ulp,
                                   one + 7 * unit,
                                   sign | (one + 15 * unit),
                                   MIN(one + 31 * unit, infinity - 2),
                                   MIN(one + 63 * unit, infinity - unit),
                                   infinity - 1,
                                   infinity,
                                   sign | infinity,
                                   infinity | unit / 2,
                                   sign | infinity | 1};
    return edges[index];
}

// Most are of moderate size, and some have few digits, which makes ties.
static uint64_t random_float(unsigned bits, unsigned fraction_bits, uint64_t seed) {
    uint64_t value = hash_mix(seed, 1) & low_bits(bits), bias = low_bits(bits - fraction_bits - 2),
             spread = MIN(bias, seed % 3 ? 8 : 36);
    if (seed % 8)
        value = (value & ~(low_bits(bits - 1) ^ low_bits(fraction_bits))) |
                (bias - spread + hash_mix(seed, 2) % (2 * spread)) << fraction_bits;
    return seed % 5 < 2 ? value & ~low_bits((unsigned)(hash_mix(seed, 3) % fraction_bits)) : value;
}

// `edge` is EDGES or more for a random value.
static uint64_t value_of(Kind kind, unsigned edge, uint64_t seed) {
    static const uint32_t counts[EDGES] = {0,  1,  2,   5,   7,   8,     15,         16,
                                           17, 24, 30,  31,  32,  33,    48,         63,
                                           64, 65, 255, 256, 261, 65539, 0x80000000, UINT32_MAX};
    static const unsigned sizes[][2] = {{16, 0}, {32, 0}, {64, 0}, {16, 10}, {16, 7}, {32, 23}, {64, 52}};
    switch (kind) {
    case HALF_PAIR:
    case BFLOAT_PAIR:
        kind = kind == HALF_PAIR ? HALF : BFLOAT;
        return value_of(kind, edge, seed) | value_of(kind, seed % 64, hash_mix(seed, 4)) << 16;
    case PREDICATE: return edge < EDGES ? edge / 3 % 2 : seed % 2;
    case COUNT: return edge < EDGES ? counts[edge] : seed % 40;
    case LANE: return seed % 32;
    default: break;
    }
    unsigned bits = sizes[kind][0], fraction_bits = sizes[kind][1];
    if (fraction_bits)
        return edge < EDGES ? float_edge(bits, fraction_bits, edge) : random_float(bits, fraction_bits, seed);
    return edge < EDGES
               ? integer_edge(bits, edge)
               : (uint64_t)sign_extend(hash_mix(seed, 1), seed % 2 ? bits : 1 + (unsigned)(seed % bits)) &
                     low_bits(bits);
}

static uint64_t table[KIND_COUNT][COLUMNS][INPUT_CASES];

uint64_t *input_table(void) {
    static bool is_filled;
    for (unsigned cell = 0; !is_filled && cell < KIND_COUNT * COLUMNS * INPUT_CASES; cell++) {
        unsigned row = cell % INPUT_CASES, column = cell / INPUT_CASES % COLUMNS,
                 kind = cell / INPUT_CASES / COLUMNS;
        uint64_t seed = hash_mix(1, cell);
        // Column 1 keeps an edge value for a whole warp.
        unsigned edge = row >= 32 * EDGES ? EDGES
                        : column == 0     ? row % 32
                        : column == 1     ? row / 32
                                          : (unsigned)(seed >> 32) % 32;
        table[kind][column][row] = value_of(kind, edge, seed);
    }
    is_filled = true;
    return **table;
}

size_t input_table_bytes(void) {
    return sizeof table;
}

static Kind kind_of(const char *name) {
    PtxType type = ptx_type_named(name);
    switch (type) {
    case PTX_NO_TYPE: return strcmp(name, "count") == 0 ? COUNT : LANE;
    case PTX_PRED: return PREDICATE;
    case PTX_F16: return HALF;
    case PTX_BF16: return BFLOAT;
    case PTX_F32: return SINGLE;
    case PTX_F64: return DOUBLE;
    case PTX_F16X2: return HALF_PAIR;
    case PTX_BF16X2: return BFLOAT_PAIR;
    default: return ptx_bits(type) == 64 ? INT64 : ptx_bits(type) == 32 ? INT32 : INT16;
    }
}

size_t input_offset(const char *kind, unsigned column) {
    return (size_t)(table[kind_of(kind)][column] - **table) * sizeof ***table;
}
