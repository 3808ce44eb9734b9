// Pointer arithmetic.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

// A shader's pointer that went through a phi or through memory promises no alignment.
Place lower_place(Lowering *lowering, Value pointer) {
    if (pointer.place)
        return *pointer.place;
    const SpirvType *type = spirv_pointee(lowering->module, pointer.type);
    return (Place){.address = pointer.parts[0],
                   .type = type,
                   .space = spirv_space(pointer.type->storage),
                   .alignment_bytes = lowering->module->is_shader ? 1 : type->alignment_bytes};
}

static void step(IrBuilder *b, Place *place, IrValue *index, uint64_t stride_bytes) {
    place->address = build_advance(b, place->address, index, stride_bytes);
    stride_bytes *= ir_is_constant(index) ? index->bits : 1;
    place->alignment_bytes = 1U << lowest_bit(place->alignment_bytes | stride_bytes | ISA_MAX_ACCESS_BYTES);
}

static bool is_array_of_buffers(const Lowering *lowering, const Place *place) {
    return place->param && place->type->op == SpvOpTypeArray &&
           spirv_is_block(lowering->module, place->type->element->id);
}

// An index outside the array gives a null pointer.
static void choose_buffer(Lowering *lowering, Place *place, IrValue *index) {
    IrBuilder *b = &lowering->builder;
    IrValue *is_inside = ir_with(b, OP_ULT64, index, place->type->length);
    place->param = IR3(b, SELECT, is_inside, IR2(b, ADD, place->param, ir_resize(b, index, IR_WORD)),
                       ir_word(b, UINT32_MAX));
    place->address = lower_param_word(lowering, ISA_PARAM_BUFFER, place->param, ISA_MEMORY_POINTER, IR_WIDE);
    place->type = place->type->element;
}

static void enter_part(Lowering *lowering, Place *place, IrValue *index) {
    IrBuilder *b = &lowering->builder;
    const SpirvType *whole = place->type;
    if (is_array_of_buffers(lowering, place)) {
        choose_buffer(lowering, place, index);
    } else if (whole->element) {
        step(b, place, index, whole->stride_bytes);
        place->type = whole->element;
    } else {
        uint64_t offset_bytes = 0, first_scalar = 0;
        place->type = spirv_part(lowering->module, whole, ir_is_constant(index) ? index->bits : UINT64_MAX,
                                 &offset_bytes, &first_scalar);
        step(b, place, ir_wide(b, offset_bytes), 1);
        uint32_t member = (uint32_t)index->bits;
        if (spirv_member_decoration(lowering->module, whole->id, member, SpvDecorationVolatile) ||
            spirv_member_decoration(lowering->module, whole->id, member, SpvDecorationCoherent))
            place->flags |= ISA_VOLATILE;
    }
}

static void lower_access_chain(Lowering *lowering, bool steps_over_elements) {
    Value base = lower_operand(lowering, 3);
    Place place = lower_place(lowering, base);
    uint32_t word = 4;
    // With opaque pointers, the translator adds bytes to a variable's address without casting it first.
    if (steps_over_elements && lowering->instr->word_count == word + 1 && !lowering->module->is_shader)
        place.type = spirv_pointee(lowering->module, spirv_type(lowering->module, lowering->instr->type));
    if (steps_over_elements) {
        uint64_t stride_bytes =
            spirv_decoration_value(lowering->module, base.type->id, SpvDecorationArrayStride, 0);
        step(&lowering->builder, &place, lower_index(lowering, word++, IR_WIDE, true),
             stride_bytes ? stride_bytes : place.type->size_bytes);
    }
    for (; word < lowering->instr->word_count; word++)
        enter_part(lowering, &place, lower_index(lowering, word, IR_WIDE, true));
    lower_set_pointer(lowering, place);
}

static void lower_pointer_difference(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value left = lower_operand(lowering, 3);
    uint64_t stride_bytes =
        spirv_decoration_value(lowering->module, left.type->id, SpvDecorationArrayStride, 0);
    IrValue *elements =
        IR2(b, SDIV, IR2(b, SUB, lower_scalar(lowering, 3), lower_scalar(lowering, 4)),
            ir_wide(b, stride_bytes ? stride_bytes : lower_place(lowering, left).type->size_bytes));
    unsigned bits = spirv_type(lowering->module, lowering->instr->type)->bits;
    lower_set_result(lowering, build_wrapped(b, ir_resize(b, elements, ir_width_of_bytes(bits / 8)), bits));
}

static void lower_array_length(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Place block = lower_place(lowering, lower_operand(lowering, 3));
    uint64_t offset_bytes = 0, first_scalar = 0;
    const SpirvType *array =
        spirv_part(lowering->module, block.type, lower_word(lowering, 4), &offset_bytes, &first_scalar);
    if (!block.param)
        lower_unsupported(lowering, "the length of an array that is reached through a variable pointer");
    IrValue *size = lower_param_word(lowering, ISA_PARAM_BUFFER, block.param, ISA_MEMORY_SIZE, IR_WORD);
    IrValue *rest = ir_with(b, OP_SUB32, ir_with(b, OP_UMAX32, size, offset_bytes), offset_bytes);
    lower_set_result(lowering, ir_with(b, OP_UDIV32, rest, array->stride_bytes));
}

bool lower_addressing(Lowering *lowering) {
    switch (lowering->instr->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: lower_access_chain(lowering, false); break;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: lower_access_chain(lowering, true); break;
    case SpvOpPtrDiff: lower_pointer_difference(lowering); break;
    case SpvOpArrayLength: lower_array_length(lowering); break;
    case SpvOpSizeOf:
        lower_set_result(
            lowering, ir_word(&lowering->builder,
                              (uint32_t)lower_place(lowering, lower_operand(lowering, 3)).type->size_bytes));
        break;
    default: return false;
    }
    return true;
}
