// Arithmetic that the machine has no one instruction for.
#include "base/bits.h"
#include "frontend/builder/builder.h"
#include "isa/semantics.h"

IrValue *build_integer_like(IrBuilder *builder, const IrValue *like, uint64_t bits) {
    return ir_constant(builder->function, like->width, bits);
}

IrValue *build_float_like(IrBuilder *builder, const IrValue *like, double number) {
    return build_integer_like(builder, like,
                              like->width == IR_WIDE ? isa_bits_F64(number) : isa_bits_F32((float)number));
}

IrValue *build_sign_extended(IrBuilder *builder, IrValue *value, unsigned bits) {
    return bits == 8 || bits == 16 ? ir_with(builder, OP_SEXT_BITS, value, bits) : value;
}

IrValue *build_wrapped(IrBuilder *builder, IrValue *value, unsigned bits) {
    return bits == 8 || bits == 16 ? ir_with(builder, OP_AND32, value, low_bits(bits)) : value;
}

IrValue *build_from_half(IrBuilder *b, IrValue *half) {
    return ir_unary(b, OP_F16_TO_F32, half);
}

IrValue *build_to_half(IrBuilder *b, IrValue *number) {
    return ir_with(b, OP_F32_ROUND_F16, number, ISA_TO_NEAREST);
}

IrValue *build_pick(IrBuilder *builder, IrValue *const *choices, uint64_t count, IrValue *index) {
    IrValue *picked = build_integer_like(builder, choices[0], 0);
    for (uint64_t i = 0; i < count; i++)
        picked = ir_select(builder, ir_with(builder, IR_LIKE(EQ, index), index, i), choices[i], picked);
    return picked;
}

IrValue *build_high_product(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits, bool is_signed) {
    if (bits >= 32)
        return is_signed ? IR2(b, SMULHI, x, y) : IR2(b, UMULHI, x, y);
    IrValue *product = is_signed
                           ? IR2(b, MUL, build_sign_extended(b, x, bits), build_sign_extended(b, y, bits))
                           : IR2(b, MUL, x, y);
    return build_wrapped(b, ir_with(b, OP_USHR32, product, bits), bits);
}

IrValue *build_saturating_sum(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits, bool is_signed,
                              bool subtracts) {
    uint64_t greatest = low_bits(bits - is_signed);
    if (is_signed) {
        x = build_sign_extended(b, x, bits);
        y = build_sign_extended(b, y, bits);
    }
    IrValue *sum = subtracts ? IR2(b, SUB, x, y) : IR2(b, ADD, x, y);
    if (bits < 32) { // the exact sum fits the register
        sum = ir_with(b, OP_SMAX32, sum, is_signed ? ~greatest : 0);
        return build_wrapped(b, ir_with(b, OP_SMIN32, sum, greatest), bits);
    }
    if (!is_signed)
        return ir_select(b, subtracts ? IR2(b, ULT, x, y) : IR2(b, ULT, sum, x),
                         build_integer_like(b, x, subtracts ? 0 : greatest), sum);
    IrValue *overflow = IR2(b, AND, IR2(b, XOR, x, sum), IR2(b, XOR, y, subtracts ? x : sum));
    return IR3(b, SELECT, IR2(b, SLT, overflow, build_integer_like(b, x, 0)),
               IR2(b, XOR, IR2(b, SSHR, x, ir_word(b, bits - 1)), build_integer_like(b, x, greatest)), sum);
}

IrValue *build_extract_field(IrBuilder *b, IrValue *x, IrValue *offset, IrValue *count, bool is_signed) {
    IrValue *spare = IR2(b, SUB, ir_word(b, 32 * ir_words(x)), count);
    IrValue *at_top = IR2(b, SHL, x, IR2(b, SUB, spare, offset));
    IrValue *field = is_signed ? IR2(b, SSHR, at_top, spare) : IR2(b, USHR, at_top, spare);
    return IR3(b, SELECT, ir_with(b, OP_EQ32, count, 0), build_integer_like(b, x, 0), field);
}

IrValue *build_insert_field(IrBuilder *b, IrValue *x, IrValue *field, IrValue *offset, IrValue *count) {
    IrValue *ones = IR2(b, USHR, build_integer_like(b, x, UINT64_MAX), IR2(b, SUB, ir_word(b, 0), count));
    IrValue *mask =
        IR3(b, SELECT, ir_with(b, OP_EQ32, count, 0), build_integer_like(b, x, 0), IR2(b, SHL, ones, offset));
    return IR2(b, XOR, x, IR2(b, AND, IR2(b, XOR, x, IR2(b, SHL, field, offset)), mask));
}
