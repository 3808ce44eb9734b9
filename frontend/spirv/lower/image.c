// The image instructions. An image has one level, so a level of detail changes nothing.
#include "base/bits.h"
#include "frontend/builder/texture.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/types.h"

enum { IMAGE_AXES = 3 };

typedef struct {
    IsaImageType type;
    BuildTexture texture;
} Image;

static Image open_image(Lowering *lowering, const SpirvType *type, IrValue *handle, IsaTextureMode mode) {
    if (type->op != SpvOpTypeImage && type->op != SpvOpTypeSampledImage)
        lower_invalid(lowering, "the operand is no image");
    IsaImageType declared = spirv_image_type(lowering->module, type);
    IsaTextureOp op = {.mode = (uint8_t)mode,
                       .dimensions = declared.dimensions,
                       .is_parameter = true,
                       .is_coherent = declared.is_writable};
    return (Image){declared, {op, {handle}}};
}

static Image image_operand(Lowering *lowering, uint32_t word, IsaTextureMode mode) {
    IrValue *handle = lower_scalar(lowering, word);
    return open_image(lowering, lower_operand(lowering, word).type, handle, mode);
}

static bool is_float(const SpirvType *type) {
    return spirv_scalar(type)->op == SpvOpTypeFloat;
}

// As a 32-bit float or integer.
static IrValue *widened_part(Lowering *lowering, Value value, uint32_t index) {
    IrBuilder *b = &lowering->builder;
    if (index >= value.type->scalar_count)
        lower_invalid(lowering, "it has too few coordinates");
    if (is_float(value.type))
        return build_convert_float(b, value.parts[index], value.type->bits, 32, ISA_TO_NEAREST);
    IrValue *word = ir_resize(b, value.parts[index], IR_WORD);
    return spirv_scalar(value.type)->is_signed ? build_sign_extended(b, word, value.type->bits) : word;
}

static void read_point(Lowering *lowering, Image *image, uint32_t word) {
    IrBuilder *b = &lowering->builder;
    Value point = lower_operand(lowering, word);
    for (uint32_t axis = 0; axis < image->type.dimensions; axis++)
        image->texture.operands[ISA_TEX_POINT + axis] = widened_part(lowering, point, axis);
    if (!image->type.is_array)
        return;
    IrValue *layer = widened_part(lowering, point, image->type.dimensions);
    image->texture.operands[ISA_TEX_LAYER] =
        is_float(point.type) ? ir_unary(b, OP_F32_TO_S32, IR1(b, RINT, layer)) : layer;
}

static uint32_t operand_mask(Lowering *lowering, uint32_t mask_word) {
    return mask_word < lowering->instr->word_count ? lower_word(lowering, mask_word) : 0;
}

// The texel offset among the image operands, whose mask is at the word.
static void read_offset(Lowering *lowering, Image *image, uint32_t mask_word) {
    enum { EARLIER = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask };
    uint32_t mask = operand_mask(lowering, mask_word);
    if (!(mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)))
        return;
    uint32_t earlier_words = count_bits(mask & EARLIER) + count_bits(mask & SpvImageOperandsGradMask);
    Value offset = lower_operand(lowering, mask_word + 1 + earlier_words);
    for (uint32_t axis = 0; axis < image->type.dimensions; axis++)
        image->texture.operands[ISA_TEX_OFFSET + axis] = widened_part(lowering, offset, axis);
}

// A gather takes the corners of one cell, or the lowest corners of four cells that each have an offset.
static void gather(Lowering *lowering, Image *image, IrValue **components) {
    enum { MASK_WORD = 6, LOWEST_CORNER = 3 };
    IrBuilder *b = &lowering->builder;
    IrValue *component = lower_index(lowering, 5, IR_WORD, false);
    uint32_t mask = operand_mask(lowering, MASK_WORD);
    if (image->type.dimensions != 2 || !ir_is_constant(component))
        lower_invalid(lowering, "the image must have two dimensions, and the component must be a constant");
    image->texture.op.component = component->bits % ISA_TEXEL_COMPONENTS;
    if (!(mask & (SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask))) {
        read_offset(lowering, image, MASK_WORD);
        build_texture_read(b, &image->texture, components);
        return;
    }
    Value offsets = lower_operand(
        lowering, MASK_WORD + 1 + count_bits(mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask)));
    if (offsets.type->scalar_count != (uint64_t)2 * ISA_TEXEL_COMPONENTS)
        lower_invalid(lowering, "it needs four offsets");
    offsets.type = offsets.type->element;
    for (uint32_t i = 0; i < ISA_TEXEL_COMPONENTS; i++, offsets.parts += 2) {
        IrValue *corners[ISA_TEXEL_COMPONENTS];
        for (uint32_t axis = 0; axis < 2; axis++)
            image->texture.operands[ISA_TEX_OFFSET + axis] = widened_part(lowering, offsets, axis);
        build_texture_read(b, &image->texture, corners);
        components[i] = corners[LOWEST_CORNER];
    }
}

static IsaTextureMode read_mode(Lowering *lowering) {
    if (lowering->instr->op != SpvOpImageSampleExplicitLod)
        return lowering->instr->op == SpvOpImageGather ? ISA_TEX_GATHER : ISA_TEX_FETCH;
    return is_float(lower_operand(lowering, 4).type) ? ISA_TEX_SAMPLE : ISA_TEX_SAMPLE_AT;
}

static void lower_read(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value result = lower_result(lowering);
    if (result.type->bits > 32)
        lower_unsupported(lowering, "an image of 64-bit channels");
    if (result.type->scalar_count > ISA_TEXEL_COMPONENTS)
        lower_invalid(lowering, "a texel has up to four components");
    Image image = image_operand(lowering, 3, read_mode(lowering));
    IrValue *components[ISA_TEXEL_COMPONENTS];
    read_point(lowering, &image, 4);
    if (lowering->instr->op == SpvOpImageGather) {
        gather(lowering, &image, components);
    } else {
        read_offset(lowering, &image, 5);
        build_texture_read(b, &image.texture, components);
    }
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = is_float(result.type)
                              ? lower_narrow_half(b, spirv_scalar(result.type), components[i])
                              : build_wrapped(b, components[i], result.type->bits);
}

// In Vulkan a write outside the image is no fault: it has no effect.
static void lower_write(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Image image = image_operand(lowering, 1, lowering->module->is_shader ? ISA_TEX_ZERO : ISA_TEX_TRAP);
    Value value = lower_operand(lowering, 3);
    IrValue *components[ISA_TEXEL_COMPONENTS], **point = image.texture.operands + ISA_TEX_POINT,
                                               **offset = image.texture.operands + ISA_TEX_OFFSET;
    read_point(lowering, &image, 2);
    read_offset(lowering, &image, 4);
    for (uint32_t axis = 0; axis < IMAGE_AXES && offset[axis]; offset[axis++] = NULL)
        point[axis] = IR2(b, ADD, point[axis], offset[axis]);
    for (uint32_t i = 0; i < ISA_TEXEL_COMPONENTS; i++)
        components[i] = i < value.type->scalar_count ? widened_part(lowering, value, i) : ir_word(b, 0);
    build_image_write(b, &image.texture, image.type.has_format ? isa_texel_bytes(image.type.format) : 0,
                      components);
}

// Outside the image it is null, so that the access is reported.
static void lower_texel_pointer(Lowering *lowering) {
    Value handle = lower_load(lowering, lower_place(lowering, lower_operand(lowering, 3)));
    Image image =
        open_image(lowering, handle.type, handle.type->scalar_count ? handle.parts[0] : NULL, ISA_TEX_TRAP);
    read_point(lowering, &image, 4);
    lower_set_result(lowering, build_texel_address(&lowering->builder, &image.texture).address);
}

// The result's components answer the questions from `first` on.
static void lower_query(Lowering *lowering, IsaTextureMode first) {
    IrBuilder *b = &lowering->builder;
    Image image = image_operand(lowering, 3, first);
    Value result = lower_result(lowering);
    if (result.type->scalar_count > (first == ISA_TEX_WIDTH ? IMAGE_AXES : 1))
        lower_invalid(lowering, "the result has too many components");
    for (uint32_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = ir_resize(b, build_texture_query(b, &image.texture, first + i),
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
    case SpvOpImageQuerySizeLod: lower_query(lowering, ISA_TEX_WIDTH); break;
    case SpvOpImageQueryOrder: lower_query(lowering, ISA_TEX_ORDER); break;
    case SpvOpImageQueryFormat: lower_query(lowering, ISA_TEX_CHANNEL_TYPE); break;
    case SpvOpImageQueryLevels: lower_query(lowering, ISA_TEX_LEVELS); break;
    default: return false;
    }
    return true;
}
