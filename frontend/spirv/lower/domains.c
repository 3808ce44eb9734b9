// Tells the checks of the operands for which the language leaves a result undefined.
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "base/bits.h"
#include "frontend/ir/rule.h"
#include "frontend/spirv/lower/lower.h"

static void add_rule(const Component *of, IrValue *result, IrValue *is_broken, IsaRule rule) {
    ir_add_rule(of->builder, &rule, (IrValue *[]){result, is_broken, of->x, of->y, of->z},
                ISA_RULE_OPERANDS + 1 + !!of->y + !!of->z);
}

// OpenCL C masks its counts, and so do many programs.
static void note_shift(const Component *shift, IrValue *result) {
    const IrInstr *mask = ir_made_by(shift->y, IR_LIKE(AND, shift->y));
    if (mask && ir_is_constant(mask->src[1]) && mask->src[1]->bits < shift->bits)
        return;
    IrBuilder *b = shift->builder;
    add_rule(shift, result, IR2(b, ULE, build_integer_like(b, shift->y, shift->bits), shift->y),
             (IsaRule){.kind = ISA_RULE_SHIFT, .bits = shift->bits});
}

// A conversion that names its rounding is a function with its own meaning, and no cast.
static void note_conversion(Component cast, IrValue *result, bool is_signed) {
    const Lowering *lowering = cast.lowering;
    if (spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationSaturatedConversion) ||
        spirv_decoration(lowering->module, lowering->instr->result, SpvDecorationFPRoundingMode))
        return;
    IrBuilder *b = cast.builder;
    IrValue *x = cast.x = cast.bits == 16 ? build_from_half(b, cast.x) : cast.x;
    double above = ldexp(1, (int)cast.result_bits - is_signed), least = is_signed ? -above : 0;
    bool has_fraction = !is_signed || cast.result_bits <= (x->width == IR_WIDE ? 32 : 16);
    IrValue *is_low = has_fraction ? IR2(b, FLE, x, build_float_like(b, x, least - 1))
                                   : IR2(b, FLT, x, build_float_like(b, x, least));
    add_rule(&cast, result, IR2(b, OR, is_low, IR2(b, FNLT, x, build_float_like(b, x, above))),
             (IsaRule){.kind = ISA_RULE_CONVERSION,
                       .bits = cast.result_bits,
                       .scalar_kind = is_signed ? ISA_SIGNED : ISA_UNSIGNED});
}

static void note_shader_function(const Component *call, uint32_t opcode, IrValue *result) {
    IrBuilder *b = call->builder;
    IrValue *x = call->x, *y = call->y, *z = call->z;
    IsaRule rule = {.kind = ISA_RULE_CLAMP, .scalar_kind = ISA_FLOAT};
    IrValue *is_broken = NULL, *zero = build_integer_like(b, x, 0);
    switch (opcode) {
    case GLSLstd450Pow:
        rule.kind = ISA_RULE_POWER;
        is_broken = IR2(b, OR, IR2(b, FLT, x, zero), IR2(b, AND, IR2(b, FEQ, x, zero), IR2(b, FLE, y, zero)));
        break;
    case GLSLstd450SmoothStep: rule.kind = ISA_RULE_SMOOTHSTEP, is_broken = IR2(b, FLE, y, x); break;
    case GLSLstd450NClamp:
    case GLSLstd450FClamp: is_broken = IR2(b, FLT, z, y); break;
    case GLSLstd450UClamp: rule.scalar_kind = ISA_UNSIGNED, is_broken = IR2(b, ULT, z, y); break;
    case GLSLstd450SClamp:
        rule.scalar_kind = ISA_SIGNED;
        is_broken = IR2(b, SLT, build_sign_extended(b, z, call->bits), build_sign_extended(b, y, call->bits));
        break;
    default: return;
    }
    add_rule(call, result, is_broken, rule);
}

void lower_note_domain(const Component *component, IrValue *result) {
    const Lowering *lowering = component->lowering;
    switch (lowering->instr->op) {
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: note_shift(component, result); break;
    case SpvOpConvertFToS: note_conversion(*component, result, true); break;
    case SpvOpConvertFToU: note_conversion(*component, result, false); break;
    case SpvOpExtInst:
        if (spirv_instruction_set(lowering->module, lowering->instr) == SPIRV_SET_GLSL)
            note_shader_function(component, lower_word(lowering, 4), result);
        break;
    default: break;
    }
}
