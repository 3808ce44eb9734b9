// SPV_KHR_cooperative_matrix, on the machine's matrix instructions.
//
// The extension leaves open which lane holds which element, but a conversion works element by element, so all
// types have one layout: that of the machine's sums. A matrix is cut into blocks of 8 x 8, and lane 4 * line
// + pair holds two neighbours of a line in each. The lines of B are its columns, and those of the others
// their rows. Blocks go along the lines first.
//
// A word of halves is then just what the machine takes for A or B. A word of bytes joins the pairs of two
// blocks, so the machine sees the depth in another order; but that is the same for A and B, and a sum of
// integers does not depend on it.
#include "frontend/spirv/cooperative.h"

#include "base/bits.h"
#include "frontend/builder/matrix.h"
#include "frontend/spirv/lower/lower.h"

enum { SIDE = ISA_MATRIX_LINES, PAIR = 2, WORD_BYTES = 4, MAX_STACKED = 2, MAX_DEPTH_WORDS = 2 };
enum { A_IS_SIGNED = 1, B_IS_SIGNED = 2, RESULT_IS_SIGNED = 8, SATURATES = 16 }; // MulAdd's operands

typedef struct {
    Value value;
    BuildMatrixUse use; // SPIR-V numbers them alike
    uint32_t rows, columns;
    uint32_t line_blocks, blocks_along;
} Matrix;

static uint64_t constant_at(Lowering *lowering, const SpirvInstr *instr, uint32_t word) {
    Value value = lower_value(lowering, spirv_word(lowering->module, instr, word));
    if (value.type->op != SpvOpTypeInt || !ir_is_constant(value.parts[0]))
        lower_invalid(lowering, "an operand must be a constant integer");
    return value.parts[0]->bits;
}

static Matrix matrix_of(Lowering *lowering, Value value) {
    if (value.type->op != SPIRV_OP_MATRIX_TYPE)
        lower_invalid(lowering, "an operand or the result must be a cooperative matrix");
    const SpirvInstr *type = spirv_def(lowering->module, value.type->id);
    uint64_t use = constant_at(lowering, type, SPIRV_MATRIX_USE),
             rows = constant_at(lowering, type, SPIRV_MATRIX_ROWS),
             columns = constant_at(lowering, type, SPIRV_MATRIX_COLUMNS);
    if (use > BUILD_MATRIX_SUM)
        lower_invalid(lowering, "the use of a cooperative matrix is A, B or the accumulator");
    if (constant_at(lowering, type, SPIRV_MATRIX_SCOPE) != SpvScopeSubgroup)
        lower_unsupported(lowering, "a cooperative matrix whose scope is not the sub-group");
    if (!rows || !columns || rows % SIDE || columns % SIDE)
        lower_unsupported(lowering, "a cooperative matrix of %llu x %llu, which are not both multiples of 8,",
                          (unsigned long long)rows, (unsigned long long)columns);
    build_require_matrices(&lowering->builder, "coopmat");
    bool is_b = use == BUILD_MATRIX_B;
    return (Matrix){value,
                    (BuildMatrixUse)use,
                    (uint32_t)rows,
                    (uint32_t)columns,
                    (uint32_t)(is_b ? columns : rows) / SIDE,
                    (uint32_t)(is_b ? rows : columns) / SIDE};
}

static IrValue **pair_of(const Matrix *matrix, uint32_t line_block, uint32_t block_along) {
    return matrix->value.parts + (size_t)PAIR * (line_block * matrix->blocks_along + block_along);
}

static uint32_t element_bytes(const Matrix *matrix) {
    return matrix->value.type->bits / 8;
}

// A pair of halves or bytes moves as one value.
static void transfer_block(IrBuilder *b, BuildMatrixMemory memory, uint32_t size_bytes, IrValue **pair,
                           bool is_store) {
    static const IsaMatrixType types[] = {ISA_MATRIX_U8, ISA_MATRIX_F16, ISA_MATRIX_F32, ISA_MATRIX_F64};
    BuildFragment block = {BUILD_MATRIX_SUM, types[lowest_bit(size_bytes)], SIDE, SIDE, SIDE};
    uint32_t count = build_fragment_values(block), value_bytes = PAIR * size_bytes / count;
    IrValue *values[PAIR];
    if (is_store) {
        build_repack(b, pair, size_bytes, values, value_bytes, count);
        build_store_fragment(b, block, memory, values);
    } else {
        build_load_fragment(b, block, memory, values);
        build_repack(b, values, value_bytes, pair, size_bytes, PAIR);
    }
}

// The layout and the stride are the operands from `first` on. The stride counts what the pointer points at,
// which may be of any type.
static void transfer(Lowering *lowering, const Matrix *matrix, Value pointer, uint32_t first, bool is_store) {
    IrBuilder *b = &lowering->builder;
    Place place = lower_place(lowering, pointer);
    uint64_t layout = constant_at(lowering, lowering->instr, first);
    uint32_t size_bytes = element_bytes(matrix);
    if (layout > 1)
        lower_unsupported(lowering, "a cooperative matrix that lies neither by rows nor by columns");
    if (lower_operand(lowering, first + 1).type->op != SpvOpTypeInt)
        lower_invalid(lowering, "the stride must be an integer");
    IrValue *stride_bytes =
        ir_with(b, OP_MUL64, lower_index(lowering, first + 1, IR_WIDE, false), place.type->size_bytes);
    lower_memory_operands(lowering, first + 2, &place);
    bool is_across = layout != (matrix->use == BUILD_MATRIX_B);
    BuildMatrixMemory memory = {
        lower_pointer(place),
        ir_unary(b, OP_LOW, ir_with(b, OP_USHR64, stride_bytes, lowest_bit(size_bytes))), is_across};
    for (uint32_t line = 0; line < matrix->line_blocks; line++) {
        for (uint32_t along = 0; along < matrix->blocks_along; along++) {
            IrValue *major = ir_with(b, OP_MUL64, stride_bytes, (uint64_t)SIDE * (is_across ? along : line));
            memory.start.address = ir_with(b, OP_ADD64, IR2(b, ADD, place.address, major),
                                           (uint64_t)SIDE * size_bytes * (is_across ? line : along));
            transfer_block(b, memory, size_bytes, pair_of(matrix, line, along), is_store);
        }
    }
}

static void lower_matrix_load(Lowering *lowering) {
    Value pointer = lower_operand(lowering, 3);
    Matrix matrix = matrix_of(lowering, lower_result(lowering));
    transfer(lowering, &matrix, pointer, 4, false);
}

// Each half of a warp of 64 lanes holds the whole matrix, so only the first stores it.
static void lower_matrix_store(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Matrix matrix = matrix_of(lowering, lower_operand(lowering, 2));
    Value pointer = lower_operand(lowering, 1);
    IrBlock *after =
        b->function->target.warp_size == ISA_MATRIX_LANES
            ? NULL
            : build_begin_if(b, ir_with(b, OP_ULT32, ir_special(b, ISA_SPECIAL_LANE), ISA_MATRIX_LANES));
    transfer(lowering, &matrix, pointer, 3, true);
    if (after)
        build_end_if(b, after);
}

static bool holds(const Matrix *matrix, SpvOp kind, uint32_t bits) {
    return matrix->value.type->element->op == kind && matrix->value.type->bits == bits;
}

static IsaMatrix product_types(Lowering *lowering, const Matrix *a, const Matrix *b, const Matrix *sum) {
    uint32_t options = lowering->instr->word_count > 6 ? lower_word(lowering, 6) : 0;
    if (holds(a, SpvOpTypeFloat, 16) && holds(b, SpvOpTypeFloat, 16) &&
        (holds(sum, SpvOpTypeFloat, 16) || holds(sum, SpvOpTypeFloat, 32)))
        return (IsaMatrix){.a_type = ISA_MATRIX_F16,
                           .b_type = ISA_MATRIX_F16,
                           .sum_type = element_bytes(sum) == WORD_BYTES ? ISA_MATRIX_F32 : ISA_MATRIX_F16};
    if (!holds(a, SpvOpTypeInt, 8) || !holds(b, SpvOpTypeInt, 8) || !holds(sum, SpvOpTypeInt, 32))
        lower_unsupported(lowering, "a product of cooperative matrices other than halves into halves or "
                                    "floats, or bytes into 32-bit integers,");
    if (options & SATURATES && !(options & RESULT_IS_SIGNED))
        lower_unsupported(lowering, "a saturating product of cooperative matrices with an unsigned result");
    return (IsaMatrix){.a_type = options & A_IS_SIGNED ? ISA_MATRIX_S8 : ISA_MATRIX_U8,
                       .b_type = options & B_IS_SIGNED ? ISA_MATRIX_S8 : ISA_MATRIX_U8,
                       .sum_type = ISA_MATRIX_S32,
                       .saturates = options & SATURATES};
}

static uint32_t depth_words(const Matrix *factor) {
    return (uint32_t)divide_up((uint64_t)factor->blocks_along * PAIR * element_bytes(factor), WORD_BYTES);
}

// A factor's lines as words, of which the last is filled up with zeros.
static IrValue **pack_factor(IrBuilder *b, const Matrix *factor) {
    uint32_t size_bytes = element_bytes(factor), count = depth_words(factor);
    IrValue **words = ARENA_NEW(&b->function->scratch, IrValue *, (size_t)factor->line_blocks * count);
    for (uint32_t line = 0; line < factor->line_blocks; line++) {
        for (uint32_t i = 0; i < PAIR * factor->blocks_along; i++) {
            IrValue **word = &words[line * count + i * size_bytes / WORD_BYTES];
            *word =
                ir_deposit_bytes(b, *word, IR_WORD, i * size_bytes % WORD_BYTES, pair_of(factor, line, 0)[i]);
        }
    }
    return words;
}

typedef struct {
    IsaMatrix how;
    IrValue **left, **right;
    uint32_t depth; // in words
    Matrix sum;
} Product;

// The blocks of the sum in one column, from `row` down, that the machine takes at once.
static void multiply_tile(IrBuilder *b, const Product *product, uint32_t row, uint32_t column) {
    IsaMatrix how = product->how;
    uint32_t stacked = MIN(product->sum.line_blocks - row, MAX_STACKED),
             size_bytes = element_bytes(&product->sum), block_words = PAIR * size_bytes / WORD_BYTES;
    IrValue *sums[MAX_STACKED * PAIR], *left[MAX_STACKED * MAX_DEPTH_WORDS];
    how.rows = (uint8_t)(SIDE * stacked);
    for (size_t i = 0; i < stacked; i++)
        build_repack(b, pair_of(&product->sum, row + (uint32_t)i, column), size_bytes, sums + i * block_words,
                     WORD_BYTES, block_words);
    for (size_t word = 0; word < product->depth; word += how.depth_blocks) {
        how.depth_blocks = (uint8_t)MIN(product->depth - word, MAX_DEPTH_WORDS);
        for (size_t i = 0; i < (size_t)stacked * how.depth_blocks; i++)
            left[i] = product->left[(row + i % stacked) * product->depth + word + i / stacked];
        build_mma(b, how, left, product->right + (size_t)column * product->depth + word, sums);
    }
    for (size_t i = 0; i < stacked; i++)
        build_repack(b, sums + i * block_words, WORD_BYTES, pair_of(&product->sum, row + (uint32_t)i, column),
                     size_bytes, PAIR);
}

static void lower_matrix_product(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Matrix left = matrix_of(lowering, lower_operand(lowering, 3)),
           right = matrix_of(lowering, lower_operand(lowering, 4));
    Matrix addend = matrix_of(lowering, lower_operand(lowering, 5));
    lower_copy_to_result(lowering, addend.value);
    Matrix sum = matrix_of(lowering, lowering->values[lowering->instr->result]);
    if (left.use != BUILD_MATRIX_A || right.use != BUILD_MATRIX_B || addend.use != BUILD_MATRIX_SUM ||
        sum.use != BUILD_MATRIX_SUM || left.columns != right.rows || left.rows != sum.rows ||
        right.columns != sum.columns || addend.rows != sum.rows)
        lower_invalid(lowering, "the shapes or the uses of the matrices do not fit");
    if (!holds(&addend, sum.value.type->element->op, sum.value.type->bits))
        lower_unsupported(lowering,
                          "a product of cooperative matrices whose addend and result differ in type");
    Product product = {
        .how = product_types(lowering, &left, &right, &sum), .depth = depth_words(&left), .sum = sum};
    product.left = pack_factor(b, &left);
    product.right = pack_factor(b, &right);
    for (uint32_t row = 0; row < sum.line_blocks; row += MAX_STACKED) {
        for (uint32_t column = 0; column < sum.blocks_along; column++)
            multiply_tile(b, &product, row, column);
    }
}

static void lower_length(Lowering *lowering) {
    lower_set_result(
        lowering,
        ir_word(&lowering->builder, (uint32_t)spirv_type(lowering->module, lower_word(lowering, 3))->length));
}

static void lower_fill(Lowering *lowering) {
    IrValue *element = lower_scalar(lowering, 3);
    Value result = lower_result(lowering);
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = element;
}

static IrValue *scale_integer(Component *component) {
    return build_wrapped(component->builder, IR2(component->builder, MUL, component->x, component->y),
                         component->bits);
}

// Other arithmetic, conversions and the access to elements are those of vectors.
bool lower_cooperative_matrix(Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    bool may_make_matrix = op == SpvOpCompositeConstruct || op == SpvOpConstantComposite ||
                           op == SpvOpSpecConstantComposite || op == SpvOpMatrixTimesScalar;
    const SpirvType *type = may_make_matrix ? spirv_type(lowering->module, lowering->instr->type) : NULL;
    if (op == SPIRV_OP_MATRIX_LOAD)
        lower_matrix_load(lowering);
    else if (op == SPIRV_OP_MATRIX_STORE)
        lower_matrix_store(lowering);
    else if (op == SPIRV_OP_MATRIX_MUL_ADD)
        lower_matrix_product(lowering);
    else if (op == SPIRV_OP_MATRIX_LENGTH)
        lower_length(lowering);
    else if (!type || type->op != SPIRV_OP_MATRIX_TYPE)
        return false;
    else if (op != SpvOpMatrixTimesScalar)
        lower_fill(lowering);
    else
        return type->element->op == SpvOpTypeInt &&
               lower_components(lowering, op, 3, HALVES_AS_BITS, scale_integer);
    return true;
}
