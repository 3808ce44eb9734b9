// Instructions that only rearrange scalars.
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

static void lower_construct(Lowering *lowering) {
    Value whole = lower_new_value(lowering, spirv_type(lowering->module, lowering->instr->type));
    uint64_t filled = 0;
    for (uint32_t word = 3; word < lowering->instr->word_count; word++) {
        Value part = lower_operand(lowering, word);
        if (filled + part.type->scalar_count > whole.type->scalar_count)
            lower_invalid(lowering, "it has too many constituents");
        memcpy(whole.parts + filled, part.parts, part.type->scalar_count * sizeof(IrValue *));
        filled += part.type->scalar_count;
    }
    if (filled < whole.type->scalar_count)
        lower_invalid(lowering, "it has too few constituents");
    lowering->values[lowering->instr->result] = whole;
}

// The part that the literal indices from `first_word` on select. It shares the composite's list.
static Value select_part(Lowering *lowering, Value whole, uint32_t first_word) {
    uint64_t offset_bytes = 0, first_scalar = 0;
    for (uint32_t word = first_word; word < lowering->instr->word_count; word++)
        whole.type = spirv_part(lowering->module, whole.type, lower_word(lowering, word), &offset_bytes,
                                &first_scalar);
    return (Value){.type = whole.type, .parts = whole.parts + first_scalar};
}

static void lower_extract(Lowering *lowering) {
    Value whole = lower_operand(lowering, 3);
    if (spirv_is_beyond_axes(lowering->module, lowering->instr))
        lower_set_result(lowering, build_integer_like(&lowering->builder, whole.parts[0],
                                                      lower_beyond_axes(lowering, lower_word(lowering, 3))));
    else
        lower_copy_to_result(lowering, select_part(lowering, whole, 4));
}

static void lower_insert(Lowering *lowering) {
    Value object = lower_operand(lowering, 3);
    lower_copy_to_result(lowering, lower_operand(lowering, 4));
    Value part = select_part(lowering, lowering->values[lowering->instr->result], 5);
    if (part.type->scalar_count != object.type->scalar_count)
        lower_invalid(lowering, "the object does not fit");
    memcpy(part.parts, object.parts, object.type->scalar_count * sizeof(IrValue *));
}

static void lower_shuffle(Lowering *lowering) {
    Value first = lower_operand(lowering, 3), second = lower_operand(lowering, 4),
          result = lower_result(lowering);
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        uint64_t index = lower_word(lowering, 5 + i), split = first.type->scalar_count;
        result.parts[i] = index < split ? first.parts[index]
                          : index - split < second.type->scalar_count
                              ? second.parts[index - split]
                              : lower_undefined(lowering, spirv_scalar(result.type), NULL).parts[0];
    }
}

static void lower_dynamic_extract(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value vector = lower_operand(lowering, 3);
    IrValue *index = lower_scalar(lowering, 4),
            *picked = build_pick(b, vector.parts, vector.type->scalar_count, index);
    uint64_t beyond = lower_beyond_axes(lowering, lower_word(lowering, 3));
    if (beyond)
        picked = ir_select(b, ir_with(b, IR_LIKE(ULT, index), index, vector.type->scalar_count), picked,
                           build_integer_like(b, picked, beyond));
    lower_set_result(lowering, picked);
}

static void lower_dynamic_insert(Lowering *lowering) {
    IrValue *component = lower_scalar(lowering, 4), *index = lower_scalar(lowering, 5);
    lower_copy_to_result(lowering, lower_operand(lowering, 3));
    Value result = lowering->values[lowering->instr->result];
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] =
            ir_select(&lowering->builder, ir_with(&lowering->builder, IR_LIKE(EQ, index), index, i),
                      component, result.parts[i]);
}

bool lower_composite(Lowering *lowering) {
    switch (lowering->instr->op) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: lower_construct(lowering); break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR: lower_copy_to_result(lowering, lower_operand(lowering, 3)); break;
    case SpvOpCompositeExtract: lower_extract(lowering); break;
    case SpvOpCompositeInsert: lower_insert(lowering); break;
    case SpvOpVectorShuffle: lower_shuffle(lowering); break;
    case SpvOpVectorInsertDynamic: lower_dynamic_insert(lowering); break;
    case SpvOpVectorExtractDynamic: lower_dynamic_extract(lowering); break;
    default: return false;
    }
    return true;
}
