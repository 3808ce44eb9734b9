// Ids as lists of scalars, and the helpers that all families share.
#include <string.h>

#include "frontend/spirv/lower/lower.h"

void lower_invalid(const Lowering *lowering, const char *problem) {
    build_fail(&lowering->builder, "invalid Op%s: %s", spirv_op_name(lowering->instr->op), problem);
}

uint32_t lower_word(const Lowering *lowering, uint32_t index) {
    return spirv_word(lowering->module, lowering->instr, index);
}

static bool is_fixed(Value value) {
    for (uint64_t i = 0; i < value.type->scalar_count; i++) {
        if (ir_is_result(value.parts[i]))
            return false;
    }
    return true;
}

// Constants and variables of the module are lowered where they are used, and kept if that took no
// instructions.
Value lower_value(Lowering *lowering, uint32_t id) {
    const SpirvInstr *def = spirv_def(lowering->module, id), *user = lowering->instr;
    if (lowering->values[id].type)
        return lowering->values[id];
    if (!def->type || def->op == SpvOpFunction || def->op == SpvOpFunctionCall ||
        def->op == SpvOpFunctionPointerCallINTEL || def->op == SpvOpPhi)
        lower_invalid(lowering, "an operand is no value");
    if (++lowering->constant_depth > FRONTEND_MAX_CONSTANT_DEPTH)
        lower_unsupported(lowering, "a value of constants nested more than %d deep",
                          FRONTEND_MAX_CONSTANT_DEPTH);
    lowering->instr = def;
    if (def->op == SpvOpVariable)
        lower_global_variable(lowering);
    else
        lower_instruction(lowering, def);
    lowering->instr = user;
    lowering->constant_depth--;
    Value value = lowering->values[id];
    if (!value.type)
        lower_invalid(lowering, "an operand is no value");
    if (!is_fixed(value) || spirv_decoration(lowering->module, id, SpvDecorationBuiltIn))
        lowering->values[id].type = NULL;
    return value;
}

Value lower_operand(Lowering *lowering, uint32_t index) {
    return lower_value(lowering, lower_word(lowering, index));
}

IrValue *lower_scalar(Lowering *lowering, uint32_t index) {
    Value value = lower_operand(lowering, index);
    if (value.type->scalar_count != 1)
        lower_invalid(lowering, "an operand must be a scalar");
    return value.parts[0];
}

IrValue *lower_index(Lowering *lowering, uint32_t index, IrWidth width, bool is_signed) {
    IrValue *value = lower_scalar(lowering, index);
    if (!is_signed || value->width == IR_WIDE)
        return ir_resize(&lowering->builder, value, width);
    value = build_sign_extended(&lowering->builder, value, lower_operand(lowering, index).type->bits);
    return width == IR_WIDE ? ir_unary(&lowering->builder, OP_SEXT, value) : value;
}

Value lower_new_value(Lowering *lowering, const SpirvType *type) {
    Arena *arena = &lowering->function->arena;
    const SpirvType *culprit = type->unsupported;
    if (culprit)
        lower_unsupported(lowering, culprit->op == SpvOpTypeInt ? "Op%s of %u bits" : "Op%s",
                          spirv_op_name(culprit->op), culprit->bits);
    if (type->scalar_count > FRONTEND_MAX_VALUE_SCALARS)
        lower_unsupported(lowering, "a value of more than %d scalars", FRONTEND_MAX_VALUE_SCALARS);
    // Large values cost memory even where they make no instructions, so they count toward the same limit.
    lowering->function->instrs_made += (uint32_t)type->scalar_count / 16;
    if (lowering->function->instrs_made > FRONTEND_MAX_INSTRUCTIONS)
        lower_unsupported(lowering, "a kernel with so many large values");
    return (Value){.type = type, .parts = ARENA_NEW(arena, IrValue *, type->scalar_count)};
}

Value lower_result(Lowering *lowering) {
    const SpirvInstr *instr = lowering->instr;
    return lowering->values[instr->result] =
               lower_new_value(lowering, spirv_type(lowering->module, instr->type));
}

void lower_set_result(Lowering *lowering, IrValue *scalar) {
    Value result = lower_result(lowering);
    if (result.type->scalar_count != 1)
        lower_invalid(lowering, "the result must be a scalar");
    result.parts[0] = scalar;
}

void lower_set_pointer(Lowering *lowering, Place place) {
    lower_set_result(lowering, place.address);
    if (lowering->module->is_shader)
        lowering->values[lowering->instr->result].place =
            arena_copy(&lowering->function->arena, &place, 1, sizeof place);
}

void lower_copy_to_result(Lowering *lowering, Value value) {
    Value result = lower_result(lowering);
    if (result.type->scalar_count != value.type->scalar_count)
        lower_invalid(lowering, "the result's type does not fit");
    memcpy(result.parts, value.parts, value.type->scalar_count * sizeof(IrValue *));
    lowering->values[lowering->instr->result].place = value.place;
}

IrWidth lower_field_width(IsaField field) {
    return field.kind == ISA_BOOL ? IR_BOOL : ir_width_of_bytes(field.size_bytes);
}

Value lower_undefined(Lowering *lowering, const SpirvType *type, const char *name) {
    Value value = lower_new_value(lowering, type);
    IsaLayout layout = spirv_layout(lowering->module, type);
    for (uint32_t i = 0; i < layout.field_count; i++)
        value.parts[i] = ir_undefined(&lowering->builder, lower_field_width(layout.fields[i]), name);
    return value;
}

static bool is_half(const SpirvType *type) {
    return type->op == SpvOpTypeFloat && type->bits == 16;
}

IrValue *lower_widen_half(IrBuilder *builder, const SpirvType *scalar_type, IrValue *value) {
    return is_half(scalar_type) ? build_from_half(builder, value) : value;
}

IrValue *lower_narrow_half(IrBuilder *builder, const SpirvType *scalar_type, IrValue *value) {
    return is_half(scalar_type) ? build_to_half(builder, value) : value;
}
