// The video instructions, which work on the bytes or the halves of words. Every step is exact in 64 bits.
// Recent GPUs lack them, and what ptxas puts in the place of the scalar ones departs from PTX's manual in the
// ways noted below. Results follow the GPU.
#include <string.h>

#include "frontend/ptx/lower.h"

typedef enum {
    ADD,
    SUBTRACT,
    DIFFERENCE,
    LEAST,
    GREATEST,
    AVERAGE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    COMPARE
} Operation;
enum { OPERATION_BITS = 4 }; // above them, a row's `variant` has how many lanes the word has
enum { SHIFTED_BITS = 34 };  // that a shift to the left keeps

typedef struct {
    Operation operation;
    int comparison;
    PtxType result, first, second;
    bool saturates, clamps_count;
} Video;

static Video take_video(PtxLowering *l) {
    Video video = {
        .operation = l->row->variant & ((1 << OPERATION_BITS) - 1), .result = PTX_U32, .first = l->type};
    if (video.operation == COMPARE) {
        video.comparison = ptx_take_comparison(l, PTX_S64);
    } else {
        video.result = l->type;
        video.first = ptx_take_type(l, PTX_INT32_TYPES);
        video.saturates = ptx_take(l, "sat");
    }
    video.second = ptx_take_type(l, PTX_INT32_TYPES);
    if (video.operation == SHIFT_LEFT || video.operation == SHIFT_RIGHT)
        video.clamps_count = ptx_take_one(l, "wrap clamp");
    return video;
}

static IrValue *operate(IrBuilder *b, const Video *video, IrValue *x, IrValue *y) {
    switch (video->operation) {
    case ADD: return IR2(b, ADD, x, y);
    case SUBTRACT: return IR2(b, SUB, x, y);
    case DIFFERENCE: return IR1(b, ABS, IR2(b, SUB, x, y));
    case LEAST: return IR2(b, SMIN, x, y);
    case GREATEST: return IR2(b, SMAX, x, y);
    case COMPARE: return ir_resize(b, ptx_compare(b, video->comparison, PTX_S64, x, y), x->width);
    case AVERAGE: { // halves go away from zero
        IrValue *sum = IR2(b, ADD, x, y);
        return IR2(b, SSHR,
                   IR2(b, ADD, sum, ir_resize(b, IR2(b, SLE, build_integer_like(b, x, 0), sum), x->width)),
                   ir_word(b, 1));
    }
    default: {
        IrValue *count = ir_with(b, video->clamps_count ? OP_UMIN32 : OP_AND32, ir_resize(b, y, IR_WORD),
                                 video->clamps_count ? 32 : 31);
        return video->operation == SHIFT_LEFT ? IR2(b, SHL, x, count) : IR2(b, SSHR, x, count);
    }
    }
}

static IrValue *saturated(IrBuilder *b, const Video *video, IrValue *x, unsigned bits) {
    uint64_t greatest = low_bits(bits - ptx_is_signed(video->result));
    if (!video->saturates)
        return x;
    x = IR2(b, SMAX, x, build_integer_like(b, x, ptx_is_signed(video->result) ? ~greatest : 0));
    return IR2(b, SMIN, x, build_integer_like(b, x, greatest));
}

static PtxOperand without_suffix(const PtxLowering *l, uint32_t index) {
    PtxOperand operand = *ptx_operand(l, index);
    operand.suffix = "";
    return operand;
}

static IrValue *whole_source(PtxLowering *l, uint32_t index) {
    PtxOperand operand = without_suffix(l, index);
    return ptx_read(l, &operand, PTX_B32);
}

// The digits of a suffix such as .b3210, which must be below `limit`; `usual` where there is none.
static const char *digits_of(const PtxLowering *l, uint32_t index, unsigned bits, unsigned limit,
                             const char *usual) {
    const char *suffix = ptx_operand(l, index)->suffix;
    if (!*suffix)
        return usual;
    bool is_valid = *suffix == (bits == 8 ? 'b' : 'h') && suffix[1] &&
                    (index ? strlen(suffix + 1) == strlen(usual) : strlen(suffix + 1) <= strlen(usual));
    for (const char *digit = suffix + 1; *digit; digit++)
        is_valid &= *digit >= '0' && *digit < '0' + (int)limit;
    if (!is_valid)
        ptx_fail(l, "'.%s' selects no part of an operand of '%s'", suffix, l->statement->opcode);
    return suffix + 1;
}

static IrValue *part_of(IrBuilder *b, IrValue *word, unsigned number, unsigned bits, PtxType type) {
    IrValue *part = ir_extract_bytes(b, word, number * bits / 8, bits / 8);
    return ptx_is_signed(type) ? build_sign_extended(b, part, bits) : part;
}

static IrValue *merged(IrBuilder *b, IrValue *whole, IrValue *part, unsigned number, unsigned bits) {
    IrValue *others = ir_with(b, OP_AND32, whole, ~(low_bits(bits) << number * bits) & UINT32_MAX);
    return ir_deposit_bytes(b, others, IR_WORD, number * bits / 8, build_wrapped(b, part, bits));
}

// Each source's suffix picks from the parts of both. The result's tells which lanes count.
static void lower_simd(PtxLowering *l) {
    IrBuilder *b = l->b;
    Video video = take_video(l);
    unsigned count = (unsigned)l->row->variant >> OPERATION_BITS, bits = 32 / count;
    const char *lower = count == 4 ? "3210" : "10", *lanes = digits_of(l, 0, bits, count, lower);
    const char *picks[] = {digits_of(l, 1, bits, 2 * count, lower),
                           digits_of(l, 2, bits, 2 * count, count == 4 ? "7654" : "32")};
    bool accumulates = ptx_take(l, "add");
    IrValue *words[2], *result = ptx_source(l, 3, PTX_B32);
    for (uint32_t side = 0; side < 2; side++)
        words[side] = whole_source(l, 1 + side);
    for (unsigned lane = 0; lane < count; lane++) {
        IrValue *parts[2];
        if (!strchr(lanes, '0' + (int)lane))
            continue;
        for (unsigned side = 0; side < 2; side++) {
            unsigned pick = (unsigned)(picks[side][count - 1 - lane] - '0');
            parts[side] =
                part_of(b, words[pick / count], pick % count, bits, side ? video.second : video.first);
        }
        IrValue *value = saturated(b, &video, operate(b, &video, parts[0], parts[1]), bits);
        result = accumulates ? IR2(b, ADD, result, value) : merged(b, result, value, lane, bits);
    }
    PtxOperand destination = without_suffix(l, 0);
    ptx_write(l, &destination, PTX_B32, result);
}

static unsigned selected_bits(const PtxLowering *l, uint32_t index) {
    char letter = *ptx_operand(l, index)->suffix;
    return !letter ? 32 : letter == 'b' ? 8 : 16;
}

static unsigned selected_number(const PtxLowering *l, uint32_t index) {
    unsigned bits = selected_bits(l, index);
    return (unsigned)(*digits_of(l, index, bits, 32 / bits, "0") - '0');
}

static IrValue *scalar_source(PtxLowering *l, uint32_t index, PtxType type) {
    IrValue *part =
        part_of(l->b, whole_source(l, index), selected_number(l, index), selected_bits(l, index), type);
    return ptx_is_signed(type) ? ir_unary(l->b, OP_SEXT, part) : ir_resize(l->b, part, IR_WIDE);
}

static IrValue *cut_to(IrBuilder *b, IrValue *x, unsigned bits, bool is_signed) {
    IrValue *count = ir_word(b, 64 - bits);
    return ir_binary(b, is_signed ? OP_SSHR64 : OP_USHR64, ir_binary(b, OP_SHL64, x, count), count);
}

// A byte or a half becomes its greatest value on either side of the range from 0 to that. An unsigned word
// wraps at the top, unless it was shifted.
static IrValue *scalar_saturated(IrBuilder *b, const Video *video, IrValue *x, unsigned bits) {
    bool is_signed = ptx_is_signed(video->result);
    if (video->saturates && bits < 32)
        return ir_with(b, OP_UMIN64, x, low_bits(bits - is_signed));
    if (video->saturates && !is_signed && video->operation < SHIFT_LEFT)
        return cut_to(b, ir_with(b, OP_SMAX64, x, 0), 32, false);
    return saturated(b, video, x, bits);
}

// `second` is ADD, LEAST or GREATEST. A sum or a difference comes to it as a signed word.
static IrValue *combined(PtxLowering *l, const Video *video, Operation second, IrValue *x) {
    IrBuilder *b = l->b;
    PtxType type = video->operation == COMPARE ? video->first : video->result;
    IrValue *y = scalar_source(l, 3, type);
    x = video->operation <= SUBTRACT ? cut_to(b, x, 32, true) : x;
    if (second == ADD || ptx_is_signed(type))
        return operate(b, &(Video){.operation = second}, x, y);
    return second == LEAST ? IR2(b, UMIN, x, y) : IR2(b, UMAX, x, y);
}

// A fourth operand is combined with the result, or has the result merged into it.
static void lower_scalar(PtxLowering *l) {
    static const Operation seconds[] = {ADD, LEAST, GREATEST};
    IrBuilder *b = l->b;
    Video video = take_video(l);
    int second = ptx_take_any(l, "add min max");
    unsigned bits = selected_bits(l, 0);
    ptx_require_operands(l, second >= 0 || bits < 32 ? 4 : 3);
    IrValue *x = scalar_source(l, 1, video.first), *y = scalar_source(l, 2, video.second);
    IrValue *result = operate(b, &video, x, y);
    result = video.operation == SHIFT_LEFT ? cut_to(b, result, SHIFTED_BITS, true) : result;
    result = scalar_saturated(b, &video, result, bits);
    result = ir_resize(b, second >= 0 ? combined(l, &video, seconds[second], result) : result, IR_WORD);
    if (bits == 16 && selected_number(l, 0)) // it gets the result's upper half
        result = ir_with(b, OP_USHR32, result, 16);
    if (bits < 32)
        result = merged(b, ptx_source(l, 3, PTX_B32), result, selected_number(l, 0), bits);
    PtxOperand destination = without_suffix(l, 0);
    ptx_write(l, &destination, PTX_B32, result);
}

// clang-format off
#define SCALAR(name, operation) {name, lower_scalar, PTX_INT32_TYPES, 3, 4, PTX_PURE, operation}
#define SIMD(name, operation, traits) \
    {name "2", lower_simd, PTX_INT32_TYPES, 4, 4, PTX_PURE, 2 << OPERATION_BITS | (operation)}, \
    {name "4", lower_simd, PTX_INT32_TYPES, 4, 4, traits, 4 << OPERATION_BITS | (operation)}

// Only vabsdiff4 is still one instruction of the hardware.
const PtxRow ptx_video_rows[] = {
    SCALAR("vadd", ADD),            SIMD("vadd", ADD, PTX_PURE),
    SCALAR("vsub", SUBTRACT),       SIMD("vsub", SUBTRACT, PTX_PURE),
    SCALAR("vabsdiff", DIFFERENCE), SIMD("vabsdiff", DIFFERENCE, PTX_SIMPLE),
    SCALAR("vmin", LEAST),          SIMD("vmin", LEAST, PTX_PURE),
    SCALAR("vmax", GREATEST),       SIMD("vmax", GREATEST, PTX_PURE),
    SCALAR("vset", COMPARE),        SIMD("vset", COMPARE, PTX_PURE),
    SCALAR("vshl", SHIFT_LEFT),     SIMD("vavrg", AVERAGE, PTX_PURE),
    SCALAR("vshr", SHIFT_RIGHT),
    {0},
};
// clang-format on
