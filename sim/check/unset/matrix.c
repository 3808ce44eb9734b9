// Unset bits in matrices. A move carries them with their halves. An element of a product is unset if its
// addend is, or any of its row of A or its column of B: padding that only reaches unused elements is no
// fault.
#include "sim/check/unset/shadow.h"

// The 32 lanes that hold one set of matrices.
typedef struct {
    const ExecWarp *warp;
    const IsaInstr *instr;
    uint32_t first_lane, active;
    Unset results[ISA_MAX_RESULTS][ISA_MAX_LANES];
} Holders;

// Inactive lanes give zeros, and have a finding of their own.
static Unset unset_at(const Holders *holders, IsaMatrixPlace place, uint32_t bits) {
    if (place.operand >= holders->instr->src_count || !(holders->active >> place.lane & 1))
        return (Unset){0};
    Unset unset =
        unset_read(holders->warp, holders->instr->src[place.operand], holders->first_lane + place.lane);
    unset.bits = unset.bits >> place.shift & low_bits(bits);
    return unset;
}

static void add_unset(Holders *holders, IsaMatrixPlace place, Unset unset) {
    Unset *result = &holders->results[place.operand][holders->first_lane + place.lane];
    if (unset.bits)
        *result = (Unset){result->bits | unset.bits << place.shift, unset.origin};
}

static void follow_move(Holders *holders) {
    for (uint32_t i = 0; i < holders->instr->dst_count; i++) {
        for (uint32_t half = 0; half < 2 * ISA_MATRIX_LANES; half++) {
            IsaMatrixPlace to = {i, half / 2, half % 2 * 16};
            add_unset(holders, to,
                      unset_at(holders, isa_matrix_moved_from(holders->instr->matrix.move, to), 16));
        }
    }
}

// The bits of a word that may be ones.
static uint64_t possible_bits(const Holders *holders, IsaMatrixPlace place, Unset unset) {
    bool is_active = holders->active >> place.lane & 1;
    IsaOperand operand = holders->instr->src[place.operand];
    return unset.bits | (is_active ? exec_read(holders->warp, operand, holders->first_lane + place.lane) : 0);
}

// Zero times any integer is zero, but an unset float may be a NaN.
static Unset unset_in_products(const Holders *holders, IsaMatrixPlace a_place, IsaMatrixPlace b_place) {
    const IsaMatrix *matrix = &holders->instr->matrix;
    Unset a = unset_at(holders, a_place, 64), b = unset_at(holders, b_place, 64);
    if (matrix->sum_type != ISA_MATRIX_S32 || matrix->uses_xor || !(a.bits | b.bits))
        return a.bits ? a : b;
    uint64_t a_bits = possible_bits(holders, a_place, a), b_bits = possible_bits(holders, b_place, b);
    uint32_t bits = isa_matrix_types[matrix->a_type].bits;
    for (uint64_t element = low_bits(bits); element <= UINT32_MAX; element <<= bits) {
        if ((a.bits | b.bits) & element && a_bits & element && b_bits & element)
            return a.bits & element ? a : b;
    }
    return (Unset){0};
}

static void follow_product(Holders *holders) {
    const IsaMatrix *matrix = &holders->instr->matrix;
    uint32_t sum_bits = isa_matrix_types[matrix->sum_type].bits;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t column = 0; column < ISA_MATRIX_LINES; column++) {
            IsaMatrixPlace sum = isa_matrix_sum_place(matrix, row, column), addend = sum;
            addend.operand += isa_matrix_c_start(matrix);
            Unset unset = unset_at(holders, addend, sum_bits);
            for (uint32_t word = 0; !unset.bits && word / ISA_MATRIX_BLOCK_WORDS < matrix->depth_blocks;
                 word++)
                unset = unset_in_products(holders, isa_matrix_a_word(matrix, row, word),
                                          isa_matrix_b_word(matrix, column, word));
            add_unset(holders, sum, (Unset){unset.bits ? low_bits(sum_bits) : 0, unset.origin});
        }
    }
}

void unset_propagate_matrix(UnsetGroup *group, ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    uint64_t doubtful = 0;
    for (uint32_t i = 0; i < instr->src_count; i++)
        doubtful |= unset_lanes(warp, instr->src[i]) & mask;
    if (!doubtful) {
        unset_clear_results(warp, instr, mask);
        return;
    }
    Holders holders = {.warp = warp, .instr = instr};
    for (; holders.first_lane < ISA_MAX_LANES; holders.first_lane += ISA_MATRIX_LANES) {
        holders.active = (uint32_t)(mask >> holders.first_lane);
        if (holders.active)
            (instr->op == OP_MMA ? follow_product : follow_move)(&holders);
    }
    for (uint32_t i = 0; i < instr->dst_count; i++)
        unset_write_lanes(group, warp, instr->dst[i], mask, holders.results[i]);
}
