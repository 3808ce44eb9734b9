// Products of vectors and matrices, determinants and inverses. Scalars are listed column by column.
#include <spirv/unified1/GLSL.std.450.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { MAX_SCALARS = 16 };

// In the precision that it is computed in. A vector is one column.
typedef struct {
    IrValue *at[MAX_SCALARS];
    uint32_t rows, columns;
} Matrix;

static const SpirvType *column_type(const SpirvType *type) {
    return type->op == SpvOpTypeMatrix ? type->element : type;
}

static Matrix read_matrix(Lowering *lowering, uint32_t word) {
    Value value = lower_operand(lowering, word);
    const SpirvType *column = column_type(value.type);
    if (!value.type->scalar_count || value.type->scalar_count > MAX_SCALARS)
        lower_invalid(lowering, "an operand is neither a vector nor a matrix");
    Matrix matrix = {.rows = (uint32_t)column->scalar_count,
                     .columns = (uint32_t)(value.type->scalar_count / column->scalar_count)};
    for (uint64_t i = 0; i < value.type->scalar_count; i++)
        matrix.at[i] = lower_widen_half(&lowering->builder, spirv_scalar(column), value.parts[i]);
    return matrix;
}

static void write_matrix(Lowering *lowering, Matrix matrix) {
    Value result = lower_result(lowering);
    if (result.type->scalar_count != (uint64_t)matrix.rows * matrix.columns)
        lower_invalid(lowering, "the result has the wrong size");
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] =
            lower_narrow_half(&lowering->builder, spirv_scalar(column_type(result.type)), matrix.at[i]);
}

static Matrix transposed(Matrix matrix) {
    Matrix result = {.rows = matrix.columns, .columns = matrix.rows};
    for (uint32_t i = 0; i < matrix.rows * matrix.columns; i++)
        result.at[i % matrix.rows * result.rows + i / matrix.rows] = matrix.at[i];
    return result;
}

static void lower_product(Lowering *lowering, bool transposes_left, bool transposes_right) {
    IrBuilder *b = &lowering->builder;
    Matrix left = read_matrix(lowering, 3), right = read_matrix(lowering, 4);
    left = transposes_left ? transposed(left) : left;
    right = transposes_right ? transposed(right) : right;
    Matrix product = {.rows = left.rows, .columns = right.columns};
    if (left.columns != right.rows || product.rows * product.columns > MAX_SCALARS)
        lower_invalid(lowering, "the sizes of its operands do not fit");
    for (uint32_t i = 0; i < product.rows * product.columns; i++) {
        for (uint32_t k = 0; k < left.columns; k++) {
            IrValue *x = left.at[k * left.rows + i % product.rows],
                    *y = right.at[i / product.rows * right.rows + k];
            product.at[i] = k ? IR3(b, FMA, x, y, product.at[i]) : IR2(b, FMUL, x, y);
        }
    }
    write_matrix(lowering, product);
}

// Of the rows and columns in the two masks, by expansion along the first column.
static IrValue *determinant(IrBuilder *b, const Matrix *matrix, uint64_t rows, uint64_t columns) {
    uint64_t column = lowest_bit(columns), other_columns = columns & (columns - 1);
    IrValue *sum = NULL;
    EACH_LANE (row, rows) {
        IrValue *term = matrix->at[column * matrix->rows + row];
        if (other_columns)
            term = IR2(b, FMUL, term, determinant(b, matrix, rows & ~(UINT64_C(1) << row), other_columns));
        bool subtracts = count_bits(rows & low_bits((unsigned)row)) % 2;
        sum = !sum ? term : subtracts ? IR2(b, FSUB, sum, term) : IR2(b, FADD, sum, term);
    }
    return sum;
}

static Matrix inverse(IrBuilder *b, const Matrix *matrix, IrValue *whole_determinant) {
    uint64_t all = low_bits(matrix->rows);
    IrValue *scale = IR2(b, FDIV, build_float_like(b, whole_determinant, 1), whole_determinant);
    Matrix result = *matrix;
    for (uint32_t i = 0; i < matrix->rows * matrix->columns; i++) {
        uint32_t row = i % matrix->rows, column = i / matrix->rows;
        IrValue *minor = determinant(b, matrix, all & ~(UINT64_C(1) << column), all & ~(UINT64_C(1) << row));
        result.at[i] = IR2(b, FMUL, (row + column) % 2 ? IR1(b, FNEG, minor) : minor, scale);
    }
    return result;
}

bool lower_glsl_matrix(Lowering *lowering, uint32_t opcode) {
    if (opcode != GLSLstd450Determinant && opcode != GLSLstd450MatrixInverse)
        return false;
    Matrix matrix = read_matrix(lowering, EXT_INST_FIRST_OPERAND);
    if (matrix.rows != matrix.columns || matrix.rows < 2)
        lower_invalid(lowering, "the matrix is not square");
    IrValue *whole = determinant(&lowering->builder, &matrix, low_bits(matrix.rows), low_bits(matrix.rows));
    write_matrix(lowering, opcode == GLSLstd450Determinant ? (Matrix){{whole}, 1, 1}
                                                           : inverse(&lowering->builder, &matrix, whole));
    return true;
}

// A component of a vector, or a byte of a word that packs four, extended to 64 bits.
static IrValue *dot_component(IrBuilder *b, Value operand, uint32_t index, bool is_signed) {
    bool is_packed = operand.type->scalar_count == 1;
    IrValue *part = is_packed ? ir_extract_bytes(b, operand.parts[0], index, 1) : operand.parts[index];
    if (!is_signed || part->width == IR_WIDE)
        return ir_resize(b, part, IR_WIDE);
    return ir_unary(b, OP_SEXT, build_sign_extended(b, part, is_packed ? 8 : operand.type->bits));
}

static void lower_integer_dot(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    SpvOp op = lowering->instr->op;
    bool is_signed = op != SpvOpUDot && op != SpvOpUDotAccSat,
         right_is_signed = op == SpvOpSDot || op == SpvOpSDotAccSat;
    Value left = lower_operand(lowering, 3), right = lower_operand(lowering, 4);
    unsigned bits = spirv_type(lowering->module, lowering->instr->type)->bits;
    if (left.type->scalar_count != right.type->scalar_count)
        lower_invalid(lowering, "the vectors differ in size");
    IrValue *sum = ir_wide(b, 0);
    for (uint32_t i = 0; i < (left.type->scalar_count == 1 ? 4 : left.type->scalar_count); i++)
        sum = IR2(
            b, ADD,
            IR2(b, MUL, dot_component(b, left, i, is_signed), dot_component(b, right, i, right_is_signed)),
            sum);
    sum = build_wrapped(b, ir_resize(b, sum, ir_width_of_bytes(bits / 8)), bits);
    lower_set_result(lowering, op >= SpvOpSDotAccSat ? build_saturating_sum(b, sum, lower_scalar(lowering, 5),
                                                                            bits, is_signed, false)
                                                     : sum);
}

bool lower_matrix(Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    if (op == SpvOpTranspose)
        write_matrix(lowering, transposed(read_matrix(lowering, 3)));
    else if (op >= SpvOpVectorTimesMatrix && op <= SpvOpDot)
        lower_product(lowering, op == SpvOpDot || op == SpvOpVectorTimesMatrix, op == SpvOpOuterProduct);
    else if (op >= SpvOpSDot && op <= SpvOpSUDotAccSat)
        lower_integer_dot(lowering);
    else
        return false;
    return true;
}
