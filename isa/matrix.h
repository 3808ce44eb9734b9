// Matrices that 32 lanes hold between them, laid out as in NVIDIA's mma.sync.
//
// OP_MMA computes D = A x B + C. A has 8 or 16 rows and B has 8 columns. Each of those lines is cut along the
// depth into words of 32 bits (64 for doubles), which pack their elements from the lowest bit. One operand of
// the instruction is a block of 8 lines by 4 words, and lane 4 * line + word holds a word of it. A's blocks
// go down first, and then along the depth. In C and D, lane 4 * row + pair holds two neighbouring elements of
// each block of 8 rows: in one operand if they are halves, and otherwise in two.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ISA_MATRIX_LANES = 32, ISA_MATRIX_LINES = 8, ISA_MATRIX_BLOCK_WORDS = 4, ISA_MATRIX_MAX_ROWS = 16 };

// clang-format off
// X(name, spelling, bits, of which for the exponent, and for the fraction). Integers come last.
#define ISA_MATRIX_TYPES(X) \
    X(F16, "f16", 16, 5, 10) X(BF16, "bf16", 16, 8, 7) X(TF32, "tf32", 32, 8, 10) X(F32, "f32", 32, 8, 23) \
    X(E4M3, "e4m3", 8, 4, 3) X(E5M2, "e5m2", 8, 5, 2)  X(F64, "f64", 64, 11, 52) \
    X(S32, "s32", 32, 0, 0)  X(S8, "s8", 8, 0, 0)      X(S4, "s4", 4, 0, 0) \
    X(U8, "u8", 8, 0, 0)     X(U4, "u4", 4, 0, 0)      X(B1, "b1", 1, 0, 0)

typedef enum {
#define X(name, ...) ISA_MATRIX_##name,
    ISA_MATRIX_TYPES(X)
#undef X
    ISA_MATRIX_TYPE_COUNT
} IsaMatrixType;
// clang-format on

typedef struct {
    const char *name;
    uint32_t bits, exponent_bits, fraction_bits;
} IsaMatrixTypeInfo;

extern const IsaMatrixTypeInfo isa_matrix_types[ISA_MATRIX_TYPE_COUNT];

// What OP_MATRIX_MOVE does with blocks of 8 x 8 halves. As rows, lane 8 * block + row has a row in four
// operands. With neither of the first two, each block stays in its operand.
enum { ISA_MATRIX_FROM_ROWS = 1, ISA_MATRIX_TO_ROWS = 2, ISA_MATRIX_TRANSPOSES = 4 };

typedef struct {
    uint8_t rows, depth_blocks;
    uint8_t a_type, b_type, sum_type; // IsaMatrixType; the last is that of C and D
    uint8_t rounding;                 // the IsaRounding of doubles
    bool saturates;                   // integer sums do not wrap
    bool uses_xor;                    // in place of the product of single bits
    uint8_t move;
} IsaMatrix;

// Part of an instruction's sources or results.
typedef struct {
    uint32_t operand, lane, shift;
} IsaMatrixPlace;

static inline uint32_t isa_matrix_a_count(const IsaMatrix *matrix) {
    return (uint32_t)matrix->rows / ISA_MATRIX_LINES * matrix->depth_blocks;
}

static inline uint32_t isa_matrix_sum_count(const IsaMatrix *matrix) {
    return (uint32_t)matrix->rows / ISA_MATRIX_LINES * (matrix->sum_type == ISA_MATRIX_F16 ? 1 : 2);
}

// The index of C's first operand among the sources.
static inline uint32_t isa_matrix_c_start(const IsaMatrix *matrix) {
    return isa_matrix_a_count(matrix) + matrix->depth_blocks;
}

static inline uint32_t isa_matrix_word_elements(IsaMatrixType type) {
    return type == ISA_MATRIX_F64 ? 1 : 32 / isa_matrix_types[type].bits;
}

static inline uint32_t isa_matrix_depth(const IsaMatrix *matrix) {
    return matrix->depth_blocks * ISA_MATRIX_BLOCK_WORDS * isa_matrix_word_elements(matrix->a_type);
}

static inline IsaMatrixPlace isa_matrix_a_word(const IsaMatrix *matrix, uint32_t row, uint32_t word) {
    return (IsaMatrixPlace){word / 4 * (matrix->rows / 8U) + row / 8, row % 8 * 4 + word % 4, 0};
}

static inline IsaMatrixPlace isa_matrix_b_word(const IsaMatrix *matrix, uint32_t column, uint32_t word) {
    return (IsaMatrixPlace){isa_matrix_a_count(matrix) + word / 4, column * 4 + word % 4, 0};
}

// Among the results, and among the operands of C.
static inline IsaMatrixPlace isa_matrix_sum_place(const IsaMatrix *matrix, uint32_t row, uint32_t column) {
    uint32_t lane = row % 8 * 4 + column / 2;
    return matrix->sum_type == ISA_MATRIX_F16 ? (IsaMatrixPlace){row / 8, lane, column % 2 * 16}
                                              : (IsaMatrixPlace){row / 8 * 2 + column % 2, lane, 0};
}

// Where a half of a move's results comes from. Rows past the last block name sources that do not exist.
static inline IsaMatrixPlace isa_matrix_moved_from(unsigned move, IsaMatrixPlace to) {
    bool to_rows = move & ISA_MATRIX_TO_ROWS, transposes = move & ISA_MATRIX_TRANSPOSES;
    uint32_t block = to_rows ? to.lane / 8 : to.operand, to_row = to_rows ? to.lane % 8 : to.lane / 4;
    uint32_t to_column = 2 * (to_rows ? to.operand : to.lane % 4) + to.shift / 16;
    uint32_t row = transposes ? to_column : to_row, column = transposes ? to_row : to_column;
    return move & ISA_MATRIX_FROM_ROWS ? (IsaMatrixPlace){column / 2, 8 * block + row, column % 2 * 16}
                                       : (IsaMatrixPlace){block, 4 * row + column / 2, column % 2 * 16};
}
