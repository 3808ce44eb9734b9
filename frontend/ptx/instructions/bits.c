// Logic, shifts, bit fields and permutes. PTX clamps a shift's count, which build_shift does here.
#include "frontend/ptx/lower.h"

enum { LOGIC_TYPES = PTX_BIT_TYPES | PTX_SET(PRED) };

static IrValue *complement(IrBuilder *b, IrValue *x) {
    return ir_with(b, IR_LIKE(XOR, x), x, low_bits(32 * ir_words(x)));
}

static IrValue *shift_left(IrBuilder *b, IrValue *x, IrValue *count) {
    return build_shift(b, IR_LIKE(SHL, x), x, count);
}

static IrValue *shift_right(IrBuilder *b, IrValue *x, IrValue *count, bool is_signed) {
    return build_shift(b, is_signed ? IR_LIKE(SSHR, x) : IR_LIKE(USHR, x), x, count);
}

// `count` ones from bit 0 on, as wide as `like`.
static IrValue *ones(IrBuilder *b, const IrValue *like, IrValue *count) {
    return complement(b, shift_left(b, build_integer_like(b, like, low_bits(32 * ir_words(like))), count));
}

static void lower_logic(PtxLowering *l) {
    static const IsaOp wide[] = {OP_AND64, OP_OR64, OP_XOR64}, narrow[] = {OP_AND32, OP_OR32, OP_XOR32};
    IrValue *x = ptx_source(l, 1, l->type), *y = ptx_source(l, 2, l->type);
    ptx_result(l, l->type, ir_binary(l->b, (l->type == PTX_B64 ? wide : narrow)[l->row->variant], x, y));
}

static void lower_not(PtxLowering *l) {
    IrValue *x = ptx_source(l, 1, l->type);
    ptx_result(l, l->type, IR2(l->b, XOR, x, build_integer_like(l->b, x, low_bits(ptx_bits(l->type)))));
}

static void lower_logical_not(PtxLowering *l) {
    IrValue *x = ptx_source(l, 1, l->type);
    ptx_result(l, l->type, ir_resize(l->b, ir_with(l->b, IR_LIKE(EQ, x), x, 0), x->width));
}

// The table's upper half is what the function gives where its first input is 1.
static IrValue *evaluate_table(IrBuilder *b, uint64_t table, IrValue *const *inputs, unsigned count) {
    if (!count)
        return ir_word(b, table ? UINT32_MAX : 0);
    unsigned half = 1U << (count - 1);
    uint64_t all = low_bits(half), if_clear = table & all, if_set = table >> half;
    IrValue *clear = evaluate_table(b, if_clear, inputs + 1, count - 1);
    if (if_clear == if_set)
        return clear;
    if (if_clear == (if_set ^ all))
        return IR2(b, XOR, *inputs, clear);
    if (if_set == all)
        return IR2(b, OR, *inputs, clear);
    IrValue *set = IR2(b, AND, *inputs, evaluate_table(b, if_set, inputs + 1, count - 1));
    return if_clear ? IR2(b, OR, set, IR2(b, AND, complement(b, *inputs), clear)) : set;
}

static void lower_lookup(PtxLowering *l) {
    IrBuilder *b = l->b;
    int logic = ptx_take_any(l, "and or");
    IrValue *inputs[3];
    ptx_require_operands(l, logic < 0 ? 5 : 6);
    for (uint32_t i = 0; i < 3; i++)
        inputs[i] = ptx_source(l, 1 + i, PTX_B32);
    IrValue *result = evaluate_table(b, ptx_constant(l, 4, UINT8_MAX), inputs, 3),
            *is_set = ir_with(b, OP_NE32, result, 0);
    ptx_result_pair(l, PTX_B32, result,
                    logic < 0 ? is_set
                              : ir_binary(b, logic ? OP_OR32 : OP_AND32, is_set, ptx_source(l, 5, PTX_PRED)));
}

static void lower_shift(PtxLowering *l) {
    IrBuilder *b = l->b;
    unsigned bits = ptx_bits(l->type);
    bool is_signed = ptx_is_signed(l->type);
    IrValue *x = ptx_source(l, 1, l->type), *count = ptx_source(l, 2, PTX_U32);
    x = l->row->variant ? shift_right(b, is_signed ? build_sign_extended(b, x, bits) : x, count, is_signed)
                        : shift_left(b, x, count);
    ptx_result(l, l->type, build_wrapped(b, x, bits));
}

// With .wrap the low five bits; with .clamp, at most 32.
static IrValue *limited(PtxLowering *l, uint32_t index, bool clamps) {
    return ir_with(l->b, clamps ? OP_UMIN32 : OP_AND32, ptx_source(l, index, PTX_U32), clamps ? 32 : 31);
}

static void lower_funnel_shift(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool goes_right = ptx_take_one(l, "l r");
    IrValue *count = limited(l, 3, ptx_take_one(l, "wrap clamp")), *low = ptx_source(l, 1, PTX_B32),
            *high = ptx_source(l, 2, PTX_B32);
    IrValue *rest = IR2(b, SUB, ir_word(b, 32), count);
    ptx_result(l, PTX_B32,
               IR2(b, OR, shift_right(b, low, goes_right ? count : rest, false),
                   shift_left(b, high, goes_right ? rest : count)));
}

static void lower_count(PtxLowering *l) {
    IrValue *x = ptx_source(l, 1, l->type);
    ptx_result(l, PTX_U32, l->row->variant ? IR1(l->b, CLZ, x) : IR1(l->b, POPCOUNT, x));
}

static void lower_reverse(PtxLowering *l) {
    ptx_result(l, l->type, IR1(l->b, REVERSE, ptx_source(l, 1, l->type)));
}

static void lower_find_top(PtxLowering *l) {
    IrBuilder *b = l->b;
    unsigned top = ptx_bits(l->type) - 1;
    IrValue *x = ptx_source(l, 1, l->type);
    if (ptx_is_signed(l->type))
        x = IR2(b, XOR, x, IR2(b, SSHR, x, ir_word(b, top)));
    IrValue *zeros = IR1(b, CLZ, x);
    ptx_result(l, PTX_U32,
               ptx_take(l, "shiftamt")
                   ? IR3(b, SELECT, ir_with(b, OP_ULE32, zeros, top), zeros, ir_word(b, UINT32_MAX))
                   : IR2(b, SUB, ir_word(b, top), zeros));
}

// The place of the nth set bit from `base` on, by bisection. Downward it is the same in the mirrored mask.
static void lower_find_nth(PtxLowering *l) {
    IrBuilder *b = l->b;
    IrValue *mask = ptx_source(l, 1, PTX_B32), *base = ptx_source(l, 2, PTX_U32),
            *offset = ptx_source(l, 3, PTX_S32);
    IrValue *goes_down = ir_with(b, OP_SLT32, offset, 0), *stays = ir_with(b, OP_EQ32, offset, 0);
    IrValue *mirror = IR3(b, SELECT, goes_down, ir_word(b, 31), ir_word(b, 0)),
            *place = IR2(b, XOR, base, mirror);
    IrValue *rest = shift_right(b, ir_select(b, goes_down, IR1(b, REVERSE, mask), mask), place, false);
    IrValue *wanted = ir_with(b, OP_UMAX32, IR1(b, ABS, offset), 1);
    rest = ir_select(b, stays, ir_with(b, OP_AND32, rest, 1), rest);
    IrValue *exists = IR2(b, ULE, wanted, IR1(b, POPCOUNT, rest));
    for (unsigned step = 16; step; step /= 2) {
        IrValue *below = IR1(b, POPCOUNT, ir_with(b, OP_AND32, rest, low_bits(step))),
                *is_above = IR2(b, ULT, below, wanted);
        IrValue *skipped = IR3(b, SELECT, is_above, ir_word(b, step), ir_word(b, 0));
        wanted = ir_select(b, is_above, IR2(b, SUB, wanted, below), wanted);
        rest = IR2(b, USHR, rest, skipped);
        place = IR2(b, ADD, place, skipped);
    }
    ptx_result(l, PTX_B32, IR3(b, SELECT, exists, IR2(b, XOR, place, mirror), ir_word(b, UINT32_MAX)));
}

// The place or the length of a field. Only the 32-bit forms ignore all but its low byte.
static IrValue *field_operand(PtxLowering *l, uint32_t index) {
    return ir_with(l->b, OP_AND32, ptx_source(l, index, PTX_U32),
                   ptx_bits(l->type) == 32 ? UINT8_MAX : UINT32_MAX);
}

static IrValue *low_field(IrBuilder *b, IrValue *x, IrValue *count, bool is_signed) {
    return is_signed ? build_extract_field(b, x, ir_word(b, 0),
                                           ir_with(b, OP_UMIN32, count, 32ULL * ir_words(x)), true)
                     : IR2(b, AND, x, ones(b, x, count));
}

static void lower_extract(PtxLowering *l) {
    bool is_signed = ptx_is_signed(l->type);
    IrValue *x = ptx_source(l, 1, l->type), *shifted = shift_right(l->b, x, field_operand(l, 2), is_signed);
    ptx_result(l, l->type, low_field(l->b, shifted, field_operand(l, 3), is_signed));
}

static void lower_insert(PtxLowering *l) {
    IrBuilder *b = l->b;
    IrValue *field = ptx_source(l, 1, l->type), *whole = ptx_source(l, 2, l->type),
            *place = field_operand(l, 3);
    IrValue *mask = shift_left(b, ones(b, whole, field_operand(l, 4)), place);
    ptx_result(
        l, l->type,
        IR2(b, OR, IR2(b, AND, whole, complement(b, mask)), IR2(b, AND, IR2(b, SHL, field, place), mask)));
}

static void lower_extend(PtxLowering *l) {
    IrValue *count = limited(l, 2, ptx_take_one(l, "wrap clamp"));
    ptx_result(l, l->type, low_field(l->b, ptx_source(l, 1, l->type), count, ptx_is_signed(l->type)));
}

static void lower_mask(PtxLowering *l) {
    bool clamps = ptx_take_one(l, "wrap clamp");
    IrValue *place = limited(l, 1, clamps);
    ptx_result(l, PTX_B32, shift_left(l->b, ones(l->b, place, limited(l, 2, clamps)), place));
}

// A mode is four selectors, among which the last operand's low two bits choose.
static void lower_permute(PtxLowering *l) {
    static const uint64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                     0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    IrBuilder *b = l->b;
    int mode = ptx_take_any(l, "f4e b4e rc8 ecl ecr rc16");
    IrValue *low = ptx_source(l, 1, PTX_B32), *high = ptx_source(l, 2, PTX_B32),
            *selector = ptx_source(l, 3, PTX_B32);
    if (mode >= 0)
        selector = ir_unary(b, OP_LOW,
                            IR2(b, USHR, ir_wide(b, modes[mode]),
                                ir_with(b, OP_SHL32, ir_with(b, OP_AND32, selector, 3), 4)));
    ptx_result(l, PTX_B32, ir_ternary(b, OP_PERMUTE, low, high, selector));
}

const PtxRow ptx_bit_rows[] = {
    {"and", lower_logic, LOGIC_TYPES, 3, 3, PTX_PURE, 0},
    {"or", lower_logic, LOGIC_TYPES, 3, 3, PTX_PURE, 1},
    {"xor", lower_logic, LOGIC_TYPES, 3, 3, PTX_PURE, 2},
    {"not", lower_not, LOGIC_TYPES, 2, 2, PTX_PURE, 0},
    {"cnot", lower_logical_not, PTX_BIT_TYPES, 2, 2, PTX_PURE, 0},
    {"lop3", lower_lookup, PTX_SET(B32), 5, 6, PTX_SIMPLE, 0},
    {"shl", lower_shift, PTX_BIT_TYPES, 3, 3, PTX_SIMPLE, 0},
    {"shr", lower_shift, PTX_BIT_TYPES | PTX_INT_TYPES, 3, 3, PTX_SIMPLE, 1},
    {"shf", lower_funnel_shift, PTX_SET(B32), 4, 4, PTX_SIMPLE, 0},
    {"popc", lower_count, PTX_WORD_TYPES, 2, 2, PTX_PURE, 0},
    {"clz", lower_count, PTX_WORD_TYPES, 2, 2, PTX_PURE, 1},
    {"brev", lower_reverse, PTX_WORD_TYPES, 2, 2, PTX_PURE, 0},
    {"bfind", lower_find_top, PTX_LARGE_INT_TYPES, 2, 2, PTX_SIMPLE, 0},
    {"fns", lower_find_nth, PTX_SET(B32), 4, 4, PTX_PURE, 0},
    {"bfe", lower_extract, PTX_LARGE_INT_TYPES, 4, 4, PTX_PURE, 0},
    {"bfi", lower_insert, PTX_WORD_TYPES, 5, 5, PTX_PURE, 0},
    {"szext", lower_extend, PTX_INT32_TYPES, 3, 3, PTX_SIMPLE, 0},
    {"bmsk", lower_mask, PTX_SET(B32), 3, 3, PTX_SIMPLE, 0},
    {"prmt", lower_permute, PTX_SET(B32), 4, 4, PTX_SIMPLE, 0},
    {0},
};
