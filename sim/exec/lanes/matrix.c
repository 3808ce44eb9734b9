// Matrix products and moves; isa/matrix.h has the layouts.
//
// Floats are summed as Hopper's tensor cores do it. The products of a row and a column are exact. They and
// the addend are aligned to the greatest of their exponents, where a product's is the sum of its factors',
// and each is cut off 25 bits below that. Their exact sum is then cut to a float, or rounded to a half. Every
// step before the last is exact in doubles, so no host can differ. The eight columns are one vector.
#include "isa/semantics.h"
#include "sim/exec/lanes/vector.h"

enum { COLUMNS = ISA_MATRIX_LINES, MAX_WORDS = 2 * ISA_MATRIX_BLOCK_WORDS, MAX_FLOAT_ELEMENTS = 4 };
enum { DOUBLE_BIAS = 1023, DOUBLE_FRACTION_BITS = 52 };
#define ALIGNED_STEPS 0x1p25
#define LEAST_ALIGNMENT 0x1p-133

typedef struct {
    alignas(Lanes) uint32_t low[ISA_MATRIX_LANES], high[ISA_MATRIX_LANES];
} Operand;

// The operands of 32 lanes. They are copies, since a result may take a source's register.
typedef struct {
    const IsaInstr *instr;
    Operand sources[ISA_MAX_SOURCES], results[ISA_MAX_RESULTS];
} Operands;

// One element of each lane's word. A scale is the power of two that the exponent stands for; zero has none.
typedef struct {
    double values[ISA_MATRIX_LANES], scales[ISA_MATRIX_LANES];
} Floats;

typedef struct {
    double values[COLUMNS], scales[COLUMNS];
} FloatRow;

LANES_INLINE double power_of_two(int64_t exponent) {
    uint64_t bits = (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

LANES_INLINE double with_bits(double number, uint64_t kept) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits &= kept;
    memcpy(&number, &bits, sizeof bits);
    return number;
}

LANES_INLINE double scale_of(double number, double least) {
    double scale = with_bits(number, UINT64_C(0x7ff) << DOUBLE_FRACTION_BITS);
    return number == 0 ? 0 : scale < least ? least : scale;
}

// Hardware widens 8-bit floats to halves first.
static double least_scale(IsaMatrixType type) {
    return isa_matrix_types[type].exponent_bits == 8 ? 0x1p-126 : 0x1p-14;
}

static void unpack_floats(const uint32_t *words, uint32_t shift, IsaMatrixType type, Floats *floats) {
    IsaMatrixTypeInfo info = isa_matrix_types[type];
    uint32_t one = 1U << info.fraction_bits, top = (1U << info.exponent_bits) - 1;
    uint32_t sign_at = shift + info.bits - 1, lowest_at = sign_at - info.exponent_bits - info.fraction_bits;
    uint32_t all_ones = top * one + one - 1, first_special = type == ISA_MATRIX_E4M3 ? all_ones : top * one;
    int64_t bias = (int64_t)(top / 2) + info.fraction_bits;
    double least = least_scale(type);
#pragma omp simd
    for (size_t lane = 0; lane < ISA_MATRIX_LANES; lane++) {
        uint32_t size = words[lane] >> lowest_at & all_ones, exponent = size >> info.fraction_bits;
        int32_t significand = (int32_t)((size & (one - 1)) | (exponent ? one : 0));
        double value = significand * power_of_two((int64_t)(exponent ? exponent : 1) - bias);
        value = size < first_special ? value : size == top * one ? INFINITY : NAN;
        floats->values[lane] = words[lane] >> sign_at & 1 ? -value : value;
        floats->scales[lane] = scale_of(value, least);
    }
}

// A's factors are read where they lie, and B's are gathered into rows.
typedef struct {
    Floats a[4][MAX_FLOAT_ELEMENTS];
    FloatRow b[MAX_WORDS][MAX_FLOAT_ELEMENTS];
} Factors;

static void unpack_factors(const Operands *operands, Factors *factors) {
    const IsaMatrix *matrix = &operands->instr->matrix;
    uint32_t bits = isa_matrix_types[matrix->a_type].bits, a_count = isa_matrix_a_count(matrix);
    for (uint32_t element = 0; element * bits < 32; element++) {
        for (uint32_t i = 0; i < a_count; i++)
            unpack_floats(operands->sources[i].low, element * bits, matrix->a_type, &factors->a[i][element]);
        for (uint32_t block = 0; block < matrix->depth_blocks; block++) {
            Floats floats;
            unpack_floats(operands->sources[a_count + block].low, element * bits, matrix->b_type, &floats);
            for (uint32_t lane = 0; lane < ISA_MATRIX_LANES; lane++) {
                FloatRow *row = &factors->b[4 * block + lane % 4][element];
                row->values[lane / 4] = floats.values[lane];
                row->scales[lane / 4] = floats.scales[lane];
            }
        }
    }
}

// Adds the products of elements `first` up to `end` of each word to one row of sums, without the rounding.
static void add_products(const IsaMatrix *matrix, const Factors *factors, uint32_t row, uint32_t first,
                         uint32_t end, double *sums) {
    uint32_t word_count = ISA_MATRIX_BLOCK_WORDS * (uint32_t)matrix->depth_blocks;
    double greatest[COLUMNS], steps[COLUMNS], totals[COLUMNS], least = least_scale(matrix->sum_type);
#pragma omp simd
    for (size_t i = 0; i < COLUMNS; i++)
        greatest[i] = MAX(scale_of(sums[i], least), LEAST_ALIGNMENT);
    for (uint32_t word = 0; word < word_count; word++) {
        IsaMatrixPlace place = isa_matrix_a_word(matrix, row, word);
        for (uint32_t element = first; element < end; element++) {
            double scale = factors->a[place.operand][element].scales[place.lane];
            const double *scales = factors->b[word][element].scales;
#pragma omp simd
            for (size_t i = 0; i < COLUMNS; i++)
                greatest[i] = scale * scales[i] > greatest[i] ? scale * scales[i] : greatest[i];
        }
    }
    // An infinite scale gives way to one beyond any product's, so that infinities and NaNs pass through.
#pragma omp simd
    for (size_t i = 0; i < COLUMNS; i++) {
        steps[i] = ALIGNED_STEPS / (greatest[i] < 0x1p256 ? greatest[i] : 0x1p256);
        totals[i] = 0.0 + __builtin_trunc(sums[i] * steps[i]);
    }
    for (uint32_t word = 0; word < word_count; word++) {
        IsaMatrixPlace place = isa_matrix_a_word(matrix, row, word);
        for (uint32_t element = first; element < end; element++) {
            double value = factors->a[place.operand][element].values[place.lane];
            const double *values = factors->b[word][element].values;
#pragma omp simd
            for (size_t i = 0; i < COLUMNS; i++)
                totals[i] += __builtin_trunc(value * values[i] * steps[i]);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < COLUMNS; i++)
        sums[i] = totals[i] / steps[i];
}

// To the nearest half, or towards zero to a float. A sum that vanishes has no sign.
static void round_sums(IsaMatrixType type, double *sums) {
    bool is_half = type == ISA_MATRIX_F16;
    double least = least_scale(type), beyond = is_half ? 0x1p16 : 0x1p128, last = is_half ? 0x1p-10 : 0x1p-23;
#pragma omp simd
    for (size_t i = 0; i < COLUMNS; i++) {
        double scale = scale_of(sums[i], least);
        double step = last * (scale < least ? least : scale < beyond ? scale : beyond);
        double steps = sums[i] / step;
        double rounded = 0.0 + step * (is_half ? __builtin_rint(steps) : __builtin_trunc(steps));
        sums[i] = __builtin_fabs(rounded) >= beyond ? rounded * INFINITY : rounded;
    }
}

// The number is exactly a half, so only the bias of its exponent changes.
static uint32_t half_bits(double number) {
    double size = __builtin_fabs(number);
    if (number != number)
        return 0x7fff;
    uint32_t bits = size < 0x1p-14  ? (uint32_t)(size * 0x1p24)
                    : size < 0x1p16 ? (isa_bits_F32((float)size) >> 13) - ((127 - 15) << 10)
                                    : 0x7c00;
    return bits | (__builtin_signbit(number) ? 0x8000 : 0);
}

// Hardware takes 8-bit floats as two products of halves, and adds C to their sum last.
static void multiply_floats(Operands *operands) {
    const IsaMatrix *matrix = &operands->instr->matrix;
    uint32_t element_count = isa_matrix_word_elements(matrix->a_type);
    bool adds_last = element_count > 2, is_half = matrix->sum_type == ISA_MATRIX_F16;
    Factors factors;
    unpack_factors(operands, &factors);
    for (uint32_t first_row = 0; first_row < matrix->rows; first_row += ISA_MATRIX_LINES) {
        IsaMatrixPlace pair[2];
        Floats addends[2];
        for (uint32_t i = 0; i < 2; i++) {
            pair[i] = isa_matrix_sum_place(matrix, first_row, i);
            unpack_floats(operands->sources[isa_matrix_c_start(matrix) + pair[i].operand].low, pair[i].shift,
                          matrix->sum_type, &addends[i]);
        }
        for (uint32_t row = 0; row < ISA_MATRIX_LINES; row++) {
            double sums[COLUMNS];
            for (uint32_t i = 0; i < COLUMNS; i++)
                sums[i] = adds_last ? 0 : addends[i % 2].values[4 * row + i / 2];
            for (uint32_t first = 0; first < element_count; first += 2) {
                add_products(matrix, &factors, first_row + row, first, MIN(first + 2, element_count), sums);
                round_sums(matrix->sum_type, sums);
            }
            for (uint32_t i = 0; i < COLUMNS; i++) {
                uint32_t lane = 4 * row + i / 2;
                double sum = adds_last ? sums[i] + addends[i % 2].values[lane] : sums[i];
                uint32_t bits = !is_half    ? isa_bits_F32((float)sum)
                                : adds_last ? isa_round_f16(sum, ISA_TO_NEAREST)
                                            : half_bits(sum);
                operands->results[pair[i % 2].operand].low[lane] |= bits << pair[i % 2].shift;
            }
        }
    }
}

static uint32_t word_at(const Operands *operands, IsaMatrixPlace place) {
    return operands->sources[place.operand].low[place.lane];
}

static double double_at(const Operands *operands, IsaMatrixPlace place) {
    return isa_unpack_F64(word_at(operands, place), operands->sources[place.operand].high[place.lane]);
}

static IsaMatrixPlace addend_place(const IsaMatrix *matrix, uint32_t row, uint32_t column) {
    IsaMatrixPlace place = isa_matrix_sum_place(matrix, row, column);
    place.operand += isa_matrix_c_start(matrix);
    return place;
}

static void put_sum(Operands *operands, uint32_t row, uint32_t column, uint64_t bits) {
    IsaMatrixPlace place = isa_matrix_sum_place(&operands->instr->matrix, row, column);
    operands->results[place.operand].low[place.lane] = (uint32_t)bits;
    operands->results[place.operand].high[place.lane] = (uint32_t)(bits >> 32);
}

// A chain of fused multiply-adds along the depth.
static void multiply_doubles(Operands *operands) {
    const IsaMatrix *matrix = &operands->instr->matrix;
    double sums[ISA_MATRIX_MAX_ROWS][COLUMNS] = {0}, b[COLUMNS];
    for (uint32_t i = 0; i < matrix->rows * (uint32_t)COLUMNS; i++)
        sums[i / COLUMNS][i % COLUMNS] = double_at(operands, addend_place(matrix, i / COLUMNS, i % COLUMNS));
    for (uint32_t word = 0; word < isa_matrix_depth(matrix); word++) {
        for (uint32_t i = 0; i < COLUMNS; i++)
            b[i] = double_at(operands, isa_matrix_b_word(matrix, i, word));
        for (uint32_t row = 0; row < matrix->rows; row++) {
            double a = double_at(operands, isa_matrix_a_word(matrix, row, word));
            if (matrix->rounding == ISA_TO_NEAREST) {
#pragma omp simd
                for (size_t i = 0; i < COLUMNS; i++)
                    sums[row][i] = __builtin_fma(a, b[i], sums[row][i]);
            } else {
                for (size_t i = 0; i < COLUMNS; i++)
                    sums[row][i] = isa_fma_f64(a, b[i], sums[row][i], matrix->rounding);
            }
        }
    }
    for (uint32_t i = 0; i < matrix->rows * (uint32_t)COLUMNS; i++)
        put_sum(operands, i / COLUMNS, i % COLUMNS, isa_bits_F64(sums[i / COLUMNS][i % COLUMNS]));
}

// `sign` is an element's top bit, or 0 if it has no sign.
LANES_INLINE int32_t integer_at(uint32_t word, uint32_t shift, uint32_t bits, uint32_t sign) {
    return (int32_t)((word >> shift & ((1U << bits) - 1)) ^ sign) - (int32_t)sign;
}

static uint32_t sign_of(IsaMatrixType type) {
    return type == ISA_MATRIX_S8 || type == ISA_MATRIX_S4 ? 1U << (isa_matrix_types[type].bits - 1) : 0;
}

static void add_integer_products(const IsaMatrix *matrix, uint32_t a, const uint32_t *b, int32_t *sums) {
    uint32_t bits = isa_matrix_types[matrix->a_type].bits;
    uint32_t a_sign = sign_of(matrix->a_type), b_sign = sign_of(matrix->b_type);
    if (bits == 1) {
        for (size_t i = 0; i < COLUMNS; i++)
            sums[i] += __builtin_popcount(matrix->uses_xor ? a ^ b[i] : a & b[i]);
        return;
    }
    for (uint32_t shift = 0; shift < 32; shift += bits) {
#pragma omp simd
        for (size_t i = 0; i < COLUMNS; i++)
            sums[i] += integer_at(a, shift, bits, a_sign) * integer_at(b[i], shift, bits, b_sign);
    }
}

static void multiply_integers(Operands *operands) {
    const IsaMatrix *matrix = &operands->instr->matrix;
    int32_t sums[ISA_MATRIX_MAX_ROWS][COLUMNS] = {0};
    for (uint32_t word = 0; word < ISA_MATRIX_BLOCK_WORDS * (uint32_t)matrix->depth_blocks; word++) {
        uint32_t b[COLUMNS];
        for (uint32_t i = 0; i < COLUMNS; i++)
            b[i] = word_at(operands, isa_matrix_b_word(matrix, i, word));
        for (uint32_t row = 0; row < matrix->rows; row++)
            add_integer_products(matrix, word_at(operands, isa_matrix_a_word(matrix, row, word)), b,
                                 sums[row]);
    }
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t i = 0; i < COLUMNS; i++) {
            int64_t sum = (int64_t)sums[row][i] + (int32_t)word_at(operands, addend_place(matrix, row, i));
            put_sum(operands, row, i,
                    (uint64_t)(matrix->saturates ? MIN(MAX(sum, INT32_MIN), INT32_MAX) : sum));
        }
    }
}

LANES_INLINE void move_halves(Operands *operands, unsigned move) {
    uint32_t source_count = operands->instr->src_count;
    for (uint32_t i = 0; i < operands->instr->dst_count; i++) {
        for (uint32_t lane = 0; lane < ISA_MATRIX_LANES; lane++) {
            IsaMatrixPlace low = isa_matrix_moved_from(move, (IsaMatrixPlace){i, lane, 0});
            IsaMatrixPlace high = isa_matrix_moved_from(move, (IsaMatrixPlace){i, lane, 16});
            if (low.operand < source_count)
                operands->results[i].low[lane] = (word_at(operands, low) >> low.shift & 0xffff) |
                                                 word_at(operands, high) >> high.shift << 16;
        }
    }
}

static void compute(Operands *operands) {
    enum { TRANSPOSED_LOAD = ISA_MATRIX_FROM_ROWS | ISA_MATRIX_TRANSPOSES };
    const IsaMatrix *matrix = &operands->instr->matrix;
    if (operands->instr->op == OP_MMA) {
        (matrix->sum_type == ISA_MATRIX_S32   ? multiply_integers
         : matrix->sum_type == ISA_MATRIX_F64 ? multiply_doubles
                                              : multiply_floats)(operands);
    } else if (matrix->move ==
               ISA_MATRIX_FROM_ROWS) { // loads are common, and a constant simplifies the places
        move_halves(operands, ISA_MATRIX_FROM_ROWS);
    } else if (matrix->move == TRANSPOSED_LOAD) {
        move_halves(operands, TRANSPOSED_LOAD);
    } else {
        move_halves(operands, matrix->move);
    }
}

// Inactive lanes give zeros; the checks report them.
static void copy_in(const ExecWarp *warp, IsaRow row, uint32_t first_lane, uint32_t lanes, uint32_t *words) {
    EACH_CHUNK (at, bits, row == ISA_NO_ROW ? 0 : lanes)
        lanes_put(words, at, bits, lanes_at(exec_row(warp, row) + first_lane, at));
}

static void copy_out(const ExecWarp *warp, IsaRow row, uint32_t first_lane, uint32_t lanes,
                     const uint32_t *words) {
    EACH_CHUNK (at, bits, row == ISA_NO_ROW ? 0 : lanes)
        lanes_put(exec_row(warp, row) + first_lane, at, bits, lanes_at(words, at));
}

// A warp of 64 lanes holds two sets of matrices.
static void run_matrix(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const IsaInstr *instr = op->instr;
    for (uint32_t first = 0; first < ISA_MAX_LANES; first += ISA_MATRIX_LANES) {
        uint32_t lanes = (uint32_t)(mask >> first);
        if (!lanes)
            continue;
        Operands operands = {.instr = instr};
        for (uint32_t i = 0; i < instr->src_count; i++) {
            copy_in(warp, instr->src[i].low, first, lanes, operands.sources[i].low);
            copy_in(warp, instr->src[i].high, first, lanes, operands.sources[i].high);
        }
        compute(&operands);
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            copy_out(warp, instr->dst[i].low, first, lanes, operands.results[i].low);
            copy_out(warp, instr->dst[i].high, first, lanes, operands.results[i].high);
        }
    }
}

ExecHandler *LANES_NAME(lanes_matrix_handler)(IsaOp op) {
    return isa_is_matrix_op(op) ? run_matrix : NULL;
}
