// The image instructions. An image has one level, so a level of detail changes nothing.
#include "frontend/spirv/lower/image.h"

#include "base/bits.h"

static Image open_image(Lowering *lowering, const SpirvType *type, IrValue *handle) {
    IrBuilder *b = &lowering->builder;
    if (type->op != SpvOpTypeImage && type->op != SpvOpTypeSampledImage)
        lower_invalid(lowering, "the operand is no image");
    IrValue *param = ir_unary(b, OP_LOW, handle);
    Image image = {.builder = b, .type = spirv_image_type(lowering->module, type)};
    uint32_t fixed[ISA_IMAGE_WORD_COUNT];
    isa_image_words(&(IsaImage){.format = image.type.format}, fixed);
    image.base = lower_param_word(lowering, ISA_PARAM_IMAGE, param, ISA_MEMORY_POINTER, IR_WIDE);
    image.size_bytes = lower_param_word(lowering, ISA_PARAM_IMAGE, param, ISA_MEMORY_SIZE, IR_WORD);
    for (uint32_t i = 0; i < ISA_IMAGE_WORD_COUNT; i++)
        image.words[i] =
            image.type.has_format && i >= ISA_IMAGE_ORDER
                ? ir_word(b, fixed[i])
                : lower_param_word(lowering, ISA_PARAM_IMAGE, param, ISA_MEMORY_IMAGE + i, IR_WORD);
    return image;
}

static Image image_operand(Lowering *lowering, uint32_t word) {
    IrValue *handle = lower_scalar(lowering, word);
    return open_image(lowering, lower_operand(lowering, word).type, handle);
}

static bool is_float(const SpirvType *type) {
    return spirv_scalar(type)->op == SpvOpTypeFloat;
}

// As a 32-bit float or integer.
static IrValue *widened_part(Lowering *lowering, Value value, uint32_t index) {
    IrBuilder *b = &lowering->builder;
    if (is_float(value.type))
        return build_convert_float(b, value.parts[index], value.type->bits, 32, ISA_TO_NEAREST);
    IrValue *word = ir_resize(b, value.parts[index], IR_WORD);
    return spirv_scalar(value.type)->is_signed ? build_sign_extended(b, word, value.type->bits) : word;
}

static Coordinates read_axes(Lowering *lowering, uint32_t word, uint32_t count) {
    Value value = lower_operand(lowering, word);
    Coordinates coordinates = {0};
    if (value.type->scalar_count < count)
        lower_invalid(lowering, "it has too few coordinates");
    for (uint32_t axis = 0; axis < count; axis++)
        coordinates.at[axis] = widened_part(lowering, value, axis);
    return coordinates;
}

static Coordinates read_coordinates(Lowering *lowering, const Image *image, uint32_t word) {
    return read_axes(lowering, word, (uint32_t)image->type.dimensions + image->type.is_array);
}

// The texel offset among the image operands, whose mask is at the word. All NULL if there is none.
static Coordinates read_offset(Lowering *lowering, const Image *image, uint32_t mask_word) {
    enum { EARLIER = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask };
    uint32_t mask = mask_word < lowering->instr->word_count ? lower_word(lowering, mask_word) : 0;
    if (!(mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)))
        return (Coordinates){0};
    uint32_t earlier_words = count_bits(mask & EARLIER) + count_bits(mask & SpvImageOperandsGradMask);
    return read_axes(lowering, mask_word + 1 + earlier_words, image->type.dimensions);
}

static Coordinates shifted(IrBuilder *b, Coordinates position, Coordinates offset) {
    for (uint32_t axis = 0; axis < IMAGE_AXES && offset.at[axis]; axis++)
        position.at[axis] = IR2(b, ADD, position.at[axis], offset.at[axis]);
    return position;
}

// A gather takes the corners of one cell, or the lowest corners of four cells that each have an offset.
static Coordinates gather_offset(Lowering *lowering, const Image *image, uint32_t index) {
    enum { MASK_WORD = 6 };
    IrBuilder *b = &lowering->builder;
    uint32_t mask = MASK_WORD < lowering->instr->word_count ? lower_word(lowering, MASK_WORD) : 0;
    if (!(mask & (SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask))) {
        Coordinates corner = {{ir_word(b, index == 1 || index == 2), ir_word(b, index < 2)}};
        return shifted(b, corner, read_offset(lowering, image, MASK_WORD));
    }
    Value offsets = lower_operand(
        lowering, MASK_WORD + 1 + count_bits(mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask)));
    if (offsets.type->scalar_count != (uint64_t)2 * TEXEL_COMPONENTS)
        lower_invalid(lowering, "it needs four offsets");
    offsets.type = offsets.type->element;
    offsets.parts += (size_t)2 * index;
    return (Coordinates){{widened_part(lowering, offsets, 0), widened_part(lowering, offsets, 1)}};
}

static Texel gather(Lowering *lowering, const Image *image, Coordinates point, bool as_floats) {
    IrBuilder *b = &lowering->builder;
    if (image->type.dimensions != 2)
        lower_invalid(lowering, "the image must have two dimensions");
    IrValue *sampler = ir_unary(b, OP_HIGH, lower_scalar(lowering, 3));
    IrValue *component = lower_index(lowering, 5, IR_WORD, false);
    Texel gathered;
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++) {
        Texel texel =
            image_sample_corner(image, sampler, point, gather_offset(lowering, image, i), as_floats);
        gathered.at[i] = build_pick(b, texel.at, TEXEL_COMPONENTS, component);
    }
    return gathered;
}

static Texel read_texel(Lowering *lowering, bool as_floats) {
    IrBuilder *b = &lowering->builder;
    Image image = image_operand(lowering, 3);
    Coordinates point = read_coordinates(lowering, &image, 4);
    if (lowering->instr->op == SpvOpImageGather)
        return gather(lowering, &image, point, as_floats);
    Coordinates offset = read_offset(lowering, &image, 5);
    if (lowering->instr->op != SpvOpImageSampleExplicitLod)
        return image_load(&image, shifted(b, point, offset), NULL, as_floats);
    IrValue *sampler = ir_unary(b, OP_HIGH, lower_scalar(lowering, 3));
    return is_float(lower_operand(lowering, 4).type)
               ? image_sample(&image, sampler, point, offset, as_floats)
               : image_sample_at(&image, sampler, shifted(b, point, offset), as_floats);
}

static void lower_read(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value result = lower_result(lowering);
    bool as_floats = is_float(result.type);

    if (result.type->bits > 32)
        lower_unsupported(lowering, "an image of 64-bit channels");
    if (result.type->scalar_count > TEXEL_COMPONENTS)
        lower_invalid(lowering, "a texel has up to four components");
    Texel texel = read_texel(lowering, as_floats);
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = as_floats ? lower_narrow_half(b, spirv_scalar(result.type), texel.at[i])
                                    : build_wrapped(b, texel.at[i], result.type->bits);
}

// In Vulkan a write outside the image is no fault: it has no effect.
static void lower_write(Lowering *lowering) {
    Image image = image_operand(lowering, 1);
    Coordinates position = read_coordinates(lowering, &image, 2);
    Value value = lower_operand(lowering, 3);
    Texel texel;
    position = shifted(&lowering->builder, position, read_offset(lowering, &image, 4));
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        texel.at[i] =
            i < value.type->scalar_count ? widened_part(lowering, value, i) : ir_word(&lowering->builder, 0);
    image_store(&image, position, lowering->module->is_shader ? image_contains(&image, position) : NULL,
                is_float(value.type), texel);
}

static void lower_texel_pointer(Lowering *lowering) {
    Value handle = lower_load(lowering, lower_place(lowering, lower_operand(lowering, 3)));
    Image image = open_image(lowering, handle.type, handle.type->scalar_count ? handle.parts[0] : NULL);
    lower_set_result(lowering, image_address(&image, read_coordinates(lowering, &image, 4)));
}

// The result's components are the image's words from `first_word` on.
static void lower_query(Lowering *lowering, uint32_t first_word) {
    Image image = image_operand(lowering, 3);
    Value result = lower_result(lowering);
    if (result.type->scalar_count > IMAGE_AXES)
        lower_invalid(lowering, "the result has too many components");
    for (uint32_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = ir_resize(&lowering->builder, image.words[first_word + i],
                                    ir_width_of_bytes(result.type->bits / 8));
}

static void lower_sampled_image(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    IrValue *param = ir_unary(b, OP_LOW, lower_scalar(lowering, 3));
    lower_set_result(lowering, ir_binary(b, OP_PACK, param, ir_unary(b, OP_HIGH, lower_scalar(lowering, 4))));
}

bool lower_image(Lowering *lowering) {
    switch (lowering->instr->op) {
    case SpvOpSampledImage: lower_sampled_image(lowering); break;
    case SpvOpImage: lower_set_result(lowering, lower_scalar(lowering, 3)); break;
    case SpvOpImageRead:
    case SpvOpImageFetch:
    case SpvOpImageGather:
    case SpvOpImageSampleExplicitLod: lower_read(lowering); break;
    case SpvOpImageWrite: lower_write(lowering); break;
    case SpvOpImageTexelPointer: lower_texel_pointer(lowering); break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: lower_query(lowering, ISA_IMAGE_SIZE); break;
    case SpvOpImageQueryOrder: lower_query(lowering, ISA_IMAGE_ORDER); break;
    case SpvOpImageQueryFormat: lower_query(lowering, ISA_IMAGE_CHANNEL_TYPE); break;
    case SpvOpImageQueryLevels: lower_set_result(lowering, ir_word(&lowering->builder, 1)); break;
    default: return false;
    }
    return true;
}
