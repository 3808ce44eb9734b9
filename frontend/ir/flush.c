// This happens as instructions are built, and not in a pass, because constants are folded then, and the two
// builds of a kernel know different ones.
#include "frontend/ir/flush.h"

#include "isa/semantics.h"

static IrValue *flushed(IrBuilder *b, IrValue *number) {
    if (ir_made_by(number, OP_FMA_FLUSH32) || ir_made_by(number, OP_FLUSH32))
        return number;
    return ir_arithmetic(b, OP_FLUSH32, number, NULL, NULL, ISA_FOLDED);
}

static IrValue *constant(IrBuilder *b, float number) {
    return ir_word(b, (uint32_t)isa_bits_F32(number));
}

// These work on bits, or stand for arithmetic on narrower floats.
static bool keeps_subnormals(IsaOp op) {
    return op == OP_NEXTAFTER32 || op == OP_F32_ROUND_BF16;
}

IrValue *ir_flushing_arithmetic(const IrBuilder *builder, IsaOp op, IrValue *const *operands,
                                unsigned flags) {
    const IsaOpInfo *info = &isa_ops[op];
    if ((info->result != ISA_F32 && info->operands[0] != ISA_F32) || keeps_subnormals(op))
        return NULL;
    IrBuilder plain = *builder, *b = &plain;
    plain.flushes_subnormals = false;
    IrValue *x[3] = {operands[0], operands[1], operands[2]};
    switch (op) {
    case OP_FADD32: return ir_ternary(b, OP_FMA_FLUSH32, x[1], constant(b, 1), x[0]);
    case OP_FSUB32: return ir_ternary(b, OP_FMA_FLUSH32, x[1], constant(b, -1), x[0]);
    case OP_FMUL32: return ir_ternary(b, OP_FMA_FLUSH32, x[0], x[1], constant(b, -0.0F));
    case OP_FMA32: return ir_ternary(b, OP_FMA_FLUSH32, x[0], x[1], x[2]);
    default: break;
    }
    for (unsigned i = 0; i < 3; i++)
        x[i] = info->operands[i] == ISA_F32 ? flushed(b, x[i]) : x[i];
    IrValue *result = ir_arithmetic(b, op, x[0], x[1], x[2], flags);
    return info->result == ISA_F32 ? flushed(b, result) : result;
}
