// A fragment is a list of blocks of 8 lines, in which four lanes share each line. The lines of A are rows and
// those of B are columns, so both run along the depth. A product that has 8 rows and more columns is computed
// transposed, as hardware does it: B takes A's place, and the lines of the sums are columns.
#include "frontend/builder/matrix.h"

#include "base/bits.h"

enum { LINES = ISA_MATRIX_LINES, LINE_LANES = ISA_MATRIX_BLOCK_WORDS };

void build_require_matrices(const IrBuilder *b, const char *what) {
    const FrontendTarget *target = &b->function->target;
    if (target->lacks_matrix_units)
        build_fail(b, "'%s' needs matrix units (tensor cores), and this GPU has matrix_units = no", what);
    if (target->warp_size && target->warp_size < ISA_MATRIX_LANES)
        build_fail(b, "'%s' needs warps of %d lanes, and this GPU's have %u", what, ISA_MATRIX_LANES,
                   target->warp_size);
}

void build_mma(IrBuilder *b, IsaMatrix matrix, IrValue *const *left, IrValue *const *right, IrValue **sums) {
    uint32_t count = isa_matrix_sum_count(&matrix);
    IrTuple sources[] = {{left, isa_matrix_a_count(&matrix)}, {right, matrix.depth_blocks}, {sums, count}};
    IrInstr *instr = ir_append_tuples(b, OP_MMA, sources, COUNT_OF(sources), count, sums[0]->width);
    instr->matrix = matrix;
    for (uint32_t i = 0; i < count; i++)
        sums[i] = instr->dst[i];
}

static IrInstr *append_move(IrBuilder *b, unsigned move, IrTuple from, uint32_t to_count) {
    IrInstr *instr = ir_append_tuples(b, OP_MATRIX_MOVE, &from, 1, to_count, IR_WORD);
    instr->matrix.move = (uint8_t)move;
    return instr;
}

// Hardware moves rows within the load or the store.
void build_matrix_move(IrBuilder *b, unsigned move, IrValue *const *from, uint32_t from_count, IrValue **to,
                       uint32_t to_count) {
    IrInstr *instr = append_move(b, move, (IrTuple){from, from_count}, to_count);
    if (b->function->target.optimize && move & (ISA_MATRIX_FROM_ROWS | ISA_MATRIX_TO_ROWS))
        instr->flags |= ISA_FOLDED;
    for (uint32_t i = 0; i < to_count; i++)
        to[i] = instr->dst[i];
}

// Lanes load and store their own elements, so the checks need a matrix instruction to see who is missing.
static void mark_collective(IrBuilder *b) {
    IrValue *zero = ir_word(b, 0);
    if (!b->function->target.optimize)
        append_move(b, 0, (IrTuple){&zero, 1}, 1)->is_pinned = true;
}

typedef struct {
    uint32_t line_count, line_length; // of the whole fragment
    bool has_column_lines;
    uint32_t stacked;       // the blocks that lie below each other in one of the machine's operands
    uint32_t bits;          // of an element
    uint32_t lane_elements; // neighbours that a lane holds in each block
    uint32_t lane_values;   // and the values that they make
    uint32_t value_bytes, blocks_along, block_count;
} Blocks;

static bool is_transposed(BuildFragment fragment) {
    return fragment.m == LINES && fragment.n > LINES;
}

static Blocks blocks_of(BuildFragment fragment) {
    bool is_sum = fragment.use == BUILD_MATRIX_SUM;
    bool has_column_lines = is_sum ? is_transposed(fragment) : fragment.use == BUILD_MATRIX_B;
    uint32_t word_elements = isa_matrix_word_elements(fragment.type);
    Blocks blocks = {.line_count = has_column_lines ? fragment.n : fragment.m,
                     .line_length = !is_sum            ? fragment.k
                                    : has_column_lines ? fragment.m
                                                       : fragment.n,
                     .has_column_lines = has_column_lines,
                     .bits = isa_matrix_types[fragment.type].bits,
                     .lane_elements = is_sum ? 2 : word_elements};
    blocks.stacked = has_column_lines == is_transposed(fragment) && blocks.line_count > LINES ? 2 : 1;
    blocks.lane_values = MAX(blocks.lane_elements / word_elements, 1);
    blocks.value_bytes = blocks.lane_elements * blocks.bits / 8 / blocks.lane_values;
    blocks.blocks_along = blocks.line_length / (LINE_LANES * blocks.lane_elements);
    blocks.block_count = blocks.line_count / LINES * blocks.blocks_along;
    return blocks;
}

uint32_t build_fragment_values(BuildFragment fragment) {
    Blocks blocks = blocks_of(fragment);
    return blocks.block_count * blocks.lane_values;
}

typedef struct {
    IrBuilder *b;
    Blocks blocks;
    BuildPointer start;
    IrValue *stride_bytes;
    bool is_store;
} Transfer;

// Moves adjacent scalars at the lane's own offset from a place that the whole warp shares.
static void access_at(const Transfer *transfer, IrValue *lane_address, uint32_t major, uint32_t minor_bytes,
                      uint32_t size_bytes, uint32_t count, IrValue **values) {
    IrBuilder *b = transfer->b;
    BuildPointer at = transfer->start;
    IsaField fields[] = {{minor_bytes, (uint8_t)size_bytes, ISA_INTEGER},
                         {minor_bytes + size_bytes, (uint8_t)size_bytes, ISA_INTEGER}};
    at.address = IR2(b, ADD, lane_address, ir_with(b, OP_MUL64, transfer->stride_bytes, major));
    at.alignment_bytes = size_bytes * count;
    if (transfer->is_store)
        build_store(b, at, fields, count, values);
    else
        build_load(b, at, fields, count, values);
}

static IrValue *address_in_lane(const Transfer *transfer, IrValue *major, IrValue *minor,
                                uint32_t step_bytes) {
    IrBuilder *b = transfer->b;
    IrValue *line = IR2(b, ADD, transfer->start.address,
                        IR2(b, MUL, ir_resize(b, major, IR_WIDE), transfer->stride_bytes));
    return build_advance(b, line, ir_resize(b, minor, IR_WIDE), step_bytes);
}

// Where a lane's elements lie a stride apart, each has an access of its own.
static void access_apart(const Transfer *transfer, IrValue *lane_address, uint32_t line, uint32_t along,
                         IrValue **values) {
    const Blocks *blocks = &transfer->blocks;
    uint32_t bytes = blocks->bits / 8;
    bool is_packed = blocks->lane_values < blocks->lane_elements;
    IrValue *parts[4], **elements = is_packed ? parts : values;
    if (is_packed && transfer->is_store)
        build_repack(transfer->b, values, blocks->value_bytes, parts, bytes, blocks->lane_elements);
    for (uint32_t i = 0; i < blocks->lane_elements; i++)
        access_at(transfer, lane_address, along + i, line * bytes, bytes, 1, &elements[i]);
    if (is_packed && !transfer->is_store)
        build_repack(transfer->b, parts, bytes, values, blocks->value_bytes, 1);
}

// Halves that lie across the lines are moved in pairs all the same, and transposed.
static void transfer_fragment(IrBuilder *b, BuildFragment fragment, BuildMatrixMemory memory, bool is_store,
                              IrValue **values) {
    Blocks blocks = blocks_of(fragment);
    bool is_across = memory.is_column_major != blocks.has_column_lines;
    bool transposes = is_across && blocks.bits == 16, is_apart = is_across && !transposes;
    uint32_t value_bytes = blocks.value_bytes;
    IrValue *stride =
        memory.stride ? memory.stride : ir_word(b, is_across ? blocks.line_count : blocks.line_length);
    stride = ir_resize(b, stride, IR_WIDE);
    Transfer transfer = {b, blocks, memory.start,
                         blocks.bits < 8 ? ir_with(b, OP_USHR64, stride, lowest_bit(8 / blocks.bits))
                                         : ir_with(b, OP_MUL64, stride, blocks.bits / 8),
                         is_store};
    IrValue *lane = ir_with(b, OP_AND32, ir_special(b, ISA_SPECIAL_LANE), ISA_MATRIX_LANES - 1);
    IrValue *own_line = ir_with(b, OP_USHR32, lane, 2),
            *own_part = ir_with(b, OP_AND32, lane, LINE_LANES - 1);
    IrValue *address = is_apart
                           ? address_in_lane(&transfer, ir_with(b, OP_MUL32, own_part, blocks.lane_elements),
                                             own_line, blocks.bits / 8)
                           : address_in_lane(&transfer, own_line, own_part, value_bytes * blocks.lane_values);
    mark_collective(b);
    for (uint32_t i = 0; i < blocks.block_count; i++, values += blocks.lane_values) {
        uint32_t stack = i / blocks.stacked;
        uint32_t line = (stack / blocks.blocks_along * blocks.stacked + i % blocks.stacked) * LINES;
        uint32_t along = stack % blocks.blocks_along * LINE_LANES * blocks.lane_elements;
        if (transposes && is_store)
            build_matrix_move(b, ISA_MATRIX_TRANSPOSES, values, 1, values, 1);
        if (is_apart)
            access_apart(&transfer, address, line, along, values);
        else
            access_at(&transfer, address, transposes ? along : line,
                      (transposes ? line : along) * blocks.bits / 8, value_bytes, blocks.lane_values, values);
        if (transposes && !is_store)
            build_matrix_move(b, ISA_MATRIX_TRANSPOSES, values, 1, values, 1);
    }
}

void build_load_fragment(IrBuilder *b, BuildFragment fragment, BuildMatrixMemory from, IrValue **values) {
    transfer_fragment(b, fragment, from, false, values);
}

void build_store_fragment(IrBuilder *b, BuildFragment fragment, BuildMatrixMemory to,
                          IrValue *const *values) {
    IrValue *stored[BUILD_MAX_FRAGMENT_VALUES] = {0};
    for (uint32_t i = 0; i < build_fragment_values(fragment); i++)
        stored[i] = values[i];
    transfer_fragment(b, fragment, to, true, stored);
}

void build_fragment_product(IrBuilder *b, BuildFragment shape, IsaMatrix how, IrValue *const *a,
                            IrValue *const *b_values, IrValue **sums) {
    bool swaps = is_transposed(shape);
    uint32_t row_count = swaps ? shape.n : shape.m, column_count = swaps ? shape.m : shape.n;
    IrValue *const *left = swaps ? b_values : a, *const *right = swaps ? a : b_values;
    IsaMatrix matrix = how;
    matrix.a_type = swaps ? how.b_type : how.a_type;
    matrix.b_type = swaps ? how.a_type : how.b_type;
    matrix.rows = (uint8_t)MIN(row_count, ISA_MATRIX_MAX_ROWS);
    // Hardware rounds a product of tf32 after each block of the depth.
    uint32_t depth_blocks = shape.k / (LINE_LANES * isa_matrix_word_elements(how.a_type));
    matrix.depth_blocks = (uint8_t)(how.a_type == ISA_MATRIX_TF32 ? 1 : depth_blocks);
    size_t stacked = matrix.rows / LINES;
    for (uint32_t row = 0; row < row_count; row += matrix.rows, left += stacked * depth_blocks) {
        for (size_t column = 0; column < column_count / LINES; column++) {
            for (size_t block = 0; block < depth_blocks; block += matrix.depth_blocks)
                build_mma(b, matrix, left + stacked * block, right + column * depth_blocks + block, sums);
            sums += isa_matrix_sum_count(&matrix);
        }
    }
}
