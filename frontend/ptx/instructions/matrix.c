// Tensor cores: mma.sync with the instructions that move its operands, and wmma.
#include "frontend/builder/matrix.h"

#include <stdio.h>

#include "frontend/ptx/lower.h"

enum { ROW_WORDS = 4, ROW_BYTES = 16 };

#define TYPE_NAME(name, spelling, ...) spelling " "
static const char type_names[] = ISA_MATRIX_TYPES(TYPE_NAME);

static void begin(PtxLowering *l) {
    build_require_matrices(l->b, l->statement->opcode);
    ptx_take_one(l, "sync");
    ptx_take(l, "aligned");
}

static void require(const PtxLowering *l, bool is_valid) {
    if (!is_valid)
        ptx_refuse(l);
}

static IsaMatrixType take_type(PtxLowering *l) {
    int type = ptx_take_any(l, type_names);
    require(l, type >= 0);
    return (IsaMatrixType)type;
}

static BuildFragment take_shape(PtxLowering *l) {
    for (uint32_t m = 8; m <= 32; m *= 2) {
        for (uint32_t n = 8; n <= 32; n *= 2) {
            for (uint32_t k = 4; k <= 256; k *= 2) {
                char name[sizeof "m32n32k256"];
                if (snprintf(name, sizeof name, "m%un%uk%u", m, n, k) > 0 && ptx_take(l, name))
                    return (BuildFragment){.m = m, .n = n, .k = k};
            }
        }
    }
    ptx_refuse(l);
}

static bool take_is_column_major(PtxLowering *l) {
    return ptx_take_one(l, "row col") == 1;
}

static PtxType register_type(IsaMatrixType type) {
    return type == ISA_MATRIX_F64 ? PTX_F64 : type == ISA_MATRIX_F32 ? PTX_F32 : PTX_B32;
}

static bool can_sum(IsaMatrixType factor, IsaMatrixType sum) {
    switch (factor) {
    case ISA_MATRIX_F16:
    case ISA_MATRIX_E4M3:
    case ISA_MATRIX_E5M2: return sum == ISA_MATRIX_F16 || sum == ISA_MATRIX_F32;
    case ISA_MATRIX_BF16:
    case ISA_MATRIX_TF32: return sum == ISA_MATRIX_F32;
    case ISA_MATRIX_F64: return sum == ISA_MATRIX_F64;
    default: return factor > ISA_MATRIX_S32 && sum == ISA_MATRIX_S32;
    }
}

// Takes the types of B and C, which follow those of D and A, and the options that go with them.
static IsaMatrix take_arithmetic(PtxLowering *l, IsaMatrixType sum_type, IsaMatrixType a_type) {
    IsaMatrixType b_type = take_type(l);
    uint32_t bits = isa_matrix_types[a_type].bits;
    require(l, take_type(l) == sum_type && can_sum(a_type, sum_type) && can_sum(b_type, sum_type) &&
                   (bits > 8 ? b_type == a_type : isa_matrix_types[b_type].bits == bits));
    IsaMatrix matrix = {.a_type = (uint8_t)a_type, .b_type = (uint8_t)b_type, .sum_type = (uint8_t)sum_type};
    if (a_type == ISA_MATRIX_B1) {
        matrix.uses_xor = ptx_take_one(l, "and xor") == 1;
        ptx_take_one(l, "popc");
    } else if (sum_type == ISA_MATRIX_S32) {
        matrix.saturates = ptx_take(l, "satfinite");
    } else if (sum_type == ISA_MATRIX_F64) {
        int rounding = ptx_take_rounding(l);
        matrix.rounding = (uint8_t)MAX(rounding, ISA_TO_NEAREST);
    }
    return matrix;
}

static uint32_t block_depth(IsaMatrixType type) {
    return ISA_MATRIX_BLOCK_WORDS * isa_matrix_word_elements(type);
}

static void lower_mma(PtxLowering *l) {
    begin(l);
    BuildFragment shape = take_shape(l);
    IsaMatrixType sum_type = take_type(l), type = take_type(l);
    IsaMatrix matrix = take_arithmetic(l, sum_type, type);
    uint32_t depth_blocks = shape.k / block_depth(type), most_blocks = type == ISA_MATRIX_F64 ? 4 : 2;
    bool may_be_short = (sum_type == ISA_MATRIX_S32 || sum_type == ISA_MATRIX_F64) && depth_blocks == 1;
    require(l, shape.n == 8 && (shape.m == 16 || (shape.m == 8 && may_be_short)) && depth_blocks &&
                   depth_blocks <= most_blocks);
    require(l, !take_is_column_major(l));
    require(l, take_is_column_major(l));
    matrix.rows = (uint8_t)shape.m;
    matrix.depth_blocks = (uint8_t)depth_blocks;
    IrValue *left[BUILD_MAX_FRAGMENT_VALUES], *right[BUILD_MAX_FRAGMENT_VALUES], *sums[ISA_MAX_RESULTS];
    ptx_read_vector(l, ptx_operand(l, 1), register_type(type), isa_matrix_a_count(&matrix), left);
    ptx_read_vector(l, ptx_operand(l, 2), register_type(type), depth_blocks, right);
    ptx_read_vector(l, ptx_operand(l, 3), register_type(sum_type), isa_matrix_sum_count(&matrix), sums);
    build_mma(l->b, matrix, left, right, sums);
    ptx_write_vector(l, ptx_operand(l, 0), register_type(sum_type), isa_matrix_sum_count(&matrix), sums);
}

static unsigned begin_move(PtxLowering *l) {
    begin(l);
    require(l, ptx_take(l, "m8n8") && ptx_take(l, "b16"));
    return ptx_take(l, "trans") ? ISA_MATRIX_TRANSPOSES : 0;
}

// Eight lanes for each block access a row of 16 bytes each, so the checks and the banks see what hardware
// does. The other lanes' addresses are ignored.
static void lower_row_access(PtxLowering *l) {
    static const IsaField fields[ROW_WORDS] = {
        {0, 4, ISA_INTEGER}, {4, 4, ISA_INTEGER}, {8, 4, ISA_INTEGER}, {12, 4, ISA_INTEGER}};
    IrBuilder *b = l->b;
    bool is_store = l->row->variant == ISA_MATRIX_TO_ROWS;
    unsigned move = begin_move(l) | (unsigned)l->row->variant;
    uint32_t count = 1U << ptx_take_one(l, "x1 x2 x4");
    IsaSpace space = ptx_take_space(l);
    require(l, space == ISA_LOCAL || space == ISA_GENERIC);
    BuildPointer row = ptx_pointer(l, ptx_operand(l, !is_store), space, ROW_BYTES);
    row.space = ISA_LOCAL;
    IrValue *blocks[ISA_MAX_RESULTS], *words[ROW_WORDS];
    if (is_store) {
        ptx_read_vector(l, ptx_operand(l, 1), PTX_B32, count, blocks);
        build_matrix_move(b, move, blocks, count, words, ROW_WORDS);
    }
    l->guard = count < 4 ? ir_with(b, OP_ULT32, ptx_lane(b), (uint64_t)count * ISA_MATRIX_LINES) : NULL;
    const IrInstr *mark = b->block->last;
    if (is_store)
        build_store(b, row, fields, ROW_WORDS, words);
    else
        build_load(b, row, fields, ROW_WORDS, words);
    ptx_guard_accesses(l, mark);
    l->guard = NULL;
    if (!is_store) {
        build_matrix_move(b, move, words, ROW_WORDS, blocks, count);
        ptx_write_vector(l, ptx_operand(l, 0), PTX_B32, count, blocks);
    }
}

static void lower_transpose(PtxLowering *l) {
    require(l, begin_move(l) == ISA_MATRIX_TRANSPOSES);
    IrValue *block = ptx_source(l, 1, PTX_B32);
    build_matrix_move(l->b, ISA_MATRIX_TRANSPOSES, &block, 1, &block, 1);
    ptx_result(l, PTX_B32, block);
}

static bool has_wmma_shape(BuildFragment shape, IsaMatrixType factor) {
    switch (factor) {
    case ISA_MATRIX_F16:
    case ISA_MATRIX_BF16:
    case ISA_MATRIX_S8:
    case ISA_MATRIX_U8: return shape.m * shape.n == 256 && shape.k == 16;
    case ISA_MATRIX_TF32: return shape.m == 16 && shape.n == 16 && shape.k == 8;
    case ISA_MATRIX_F64:
    case ISA_MATRIX_S4:
    case ISA_MATRIX_U4:
    case ISA_MATRIX_B1: return shape.m == 8 && shape.n == 8 && shape.k == block_depth(factor);
    default: return false;
    }
}

static BuildFragment fragment_of(const PtxLowering *l, BuildFragment shape, BuildMatrixUse use,
                                 IsaMatrixType type) {
    bool exists = use != BUILD_MATRIX_SUM && has_wmma_shape(shape, type);
    for (IsaMatrixType factor = 0; use == BUILD_MATRIX_SUM && factor < ISA_MATRIX_TYPE_COUNT; factor++)
        exists |= can_sum(factor, type) && has_wmma_shape(shape, factor);
    require(l, exists);
    return (BuildFragment){use, type, shape.m, shape.n, shape.k};
}

// A factor of halves always has eight registers, in which its values repeat.
static uint32_t register_count(BuildFragment fragment) {
    bool repeats = fragment.type == ISA_MATRIX_F16 && fragment.use != BUILD_MATRIX_SUM;
    return repeats ? BUILD_MAX_FRAGMENT_VALUES : build_fragment_values(fragment);
}

static void read_fragment(PtxLowering *l, uint32_t index, BuildFragment fragment, IrValue **values) {
    ptx_read_vector(l, ptx_operand(l, index), register_type(fragment.type), register_count(fragment), values);
}

static void write_fragment(PtxLowering *l, BuildFragment fragment, IrValue **values) {
    uint32_t distinct = build_fragment_values(fragment);
    for (uint32_t i = distinct; i < register_count(fragment); i++)
        values[i] = values[i - distinct];
    ptx_write_vector(l, ptx_operand(l, 0), register_type(fragment.type), register_count(fragment), values);
}

static BuildFragment take_fragment(PtxLowering *l, uint32_t address_index, BuildMatrixMemory *memory) {
    begin(l);
    BuildFragment shape = take_shape(l);
    BuildFragment fragment = fragment_of(l, shape, (BuildMatrixUse)l->row->variant, take_type(l));
    IsaSpace space = ptx_take_space(l);
    require(l, space == ISA_GLOBAL || space == ISA_LOCAL || space == ISA_GENERIC);
    memory->is_column_major = take_is_column_major(l);
    require(l, isa_matrix_types[fragment.type].bits >= 8 ||
                   memory->is_column_major == (fragment.use == BUILD_MATRIX_B));
    memory->start = ptx_pointer(l, ptx_operand(l, address_index), space, 1);
    memory->stride = l->statement->operand_count > 2 ? ptx_source(l, 2, PTX_U32) : NULL;
    return fragment;
}

static void lower_wmma_load(PtxLowering *l) {
    BuildMatrixMemory memory;
    IrValue *values[BUILD_MAX_FRAGMENT_VALUES];
    BuildFragment fragment = take_fragment(l, 1, &memory);
    build_load_fragment(l->b, fragment, memory, values);
    write_fragment(l, fragment, values);
}

static void lower_wmma_store(PtxLowering *l) {
    BuildMatrixMemory memory;
    IrValue *values[BUILD_MAX_FRAGMENT_VALUES];
    BuildFragment fragment = take_fragment(l, 0, &memory);
    read_fragment(l, 1, fragment, values);
    build_store_fragment(l->b, fragment, memory, values);
}

static void widen_halves(IrBuilder *b, IrValue **sums) {
    for (uint32_t i = BUILD_MAX_FRAGMENT_VALUES; i--;)
        sums[i] = ptx_unpack_float(b, sums[i / 2], PTX_F16X2, i % 2, false);
}

static void narrow_to_halves(IrBuilder *b, IrValue **sums) {
    IrValue *halves[BUILD_MAX_FRAGMENT_VALUES];
    for (uint32_t i = 0; i < COUNT_OF(halves); i++)
        halves[i] = ptx_round_float(b, sums[i], PTX_F16, ISA_TO_NEAREST);
    build_repack(b, halves, sizeof(uint16_t), sums, sizeof(uint32_t), COUNT_OF(halves) / 2);
}

// A product of halves names only the types of D and C. Where those differ, it sums in floats.
static void lower_wmma_product(PtxLowering *l) {
    begin(l);
    take_is_column_major(l); // a fragment is the same whichever way it lay in memory
    take_is_column_major(l);
    BuildFragment shape = take_shape(l);
    IsaMatrixType d_type = take_type(l), second = take_type(l);
    bool has_halves = can_sum(ISA_MATRIX_F16, second) && can_sum(ISA_MATRIX_F16, d_type);
    IsaMatrixType c_type = has_halves ? second : d_type;
    IsaMatrix how = has_halves
                        ? (IsaMatrix){.a_type = ISA_MATRIX_F16,
                                      .b_type = ISA_MATRIX_F16,
                                      .sum_type = (uint8_t)(c_type == d_type ? d_type : ISA_MATRIX_F32)}
                        : take_arithmetic(l, d_type, second);
    IrValue *values[3][BUILD_MAX_FRAGMENT_VALUES], **sums = values[BUILD_MATRIX_SUM];
    const IsaMatrixType types[] = {how.a_type, how.b_type, c_type};
    for (BuildMatrixUse use = BUILD_MATRIX_A; use <= BUILD_MATRIX_SUM; use++)
        read_fragment(l, 1 + use, fragment_of(l, shape, use, types[use]), values[use]);
    if (c_type != how.sum_type)
        widen_halves(l->b, sums);
    build_fragment_product(l->b, shape, how, values[BUILD_MATRIX_A], values[BUILD_MATRIX_B], sums);
    if (d_type != how.sum_type)
        narrow_to_halves(l->b, sums);
    write_fragment(l, fragment_of(l, shape, BUILD_MATRIX_SUM, d_type), sums);
}

const PtxRow ptx_matrix_rows[] = {
    {"mma", lower_mma, 0, 4, 4, 0, 0},
    {"mma.sp", NULL, 0, 0, 0, 0, 0},
    {"mma.sp::ordered_metadata", NULL, 0, 0, 0, 0, 0},
    {"ldmatrix", lower_row_access, 0, 2, 2, 0, ISA_MATRIX_FROM_ROWS},
    {"stmatrix", lower_row_access, 0, 2, 2, 0, ISA_MATRIX_TO_ROWS},
    {"movmatrix", lower_transpose, 0, 2, 2, 0, 0},
    {0},
};

const PtxRow ptx_wmma_rows[] = {
    {"wmma.load.a", lower_wmma_load, 0, 2, 3, 0, BUILD_MATRIX_A},
    {"wmma.load.b", lower_wmma_load, 0, 2, 3, 0, BUILD_MATRIX_B},
    {"wmma.load.c", lower_wmma_load, 0, 2, 3, 0, BUILD_MATRIX_SUM},
    {"wmma.store.d", lower_wmma_store, 0, 2, 3, 0, BUILD_MATRIX_SUM},
    {"wmma.mma", lower_wmma_product, 0, 4, 4, 0, 0},
    {0},
};
