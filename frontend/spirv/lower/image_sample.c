// Addressing and filter modes, as section 8 of the OpenCL 1.2 specification defines them.
#include "frontend/spirv/lower/image.h"

typedef struct {
    const Image *image;
    IrBuilder *b;
    IrValue *bits, *mode;
} Sampler;

static IrValue *has_mode(const Sampler *sampler, uint32_t mode) {
    return ir_with(sampler->b, OP_EQ32, sampler->mode, mode);
}

static IrValue *has_flag(const Sampler *sampler, uint32_t flag) {
    return ir_with(sampler->b, OP_NE32, ir_with(sampler->b, OP_AND32, sampler->bits, flag), 0);
}

static IrValue *size_along(const Sampler *sampler, uint32_t axis) {
    return sampler->image->words[ISA_IMAGE_SIZE + axis];
}

static IrValue *clamp_to_edge(IrBuilder *b, IrValue *index, IrValue *size) {
    return IR2(b, SMIN, ir_with(b, OP_SMAX32, index, 0), ir_with(b, OP_SUB32, size, 1));
}

// A coordinate in units of texels. The repeating modes take only normalised coordinates.
static IrValue *unnormalize(const Sampler *sampler, IrValue *s, uint32_t axis) {
    IrBuilder *b = sampler->b;
    IrValue *nearest_even =
        IR2(b, FMUL, IR1(b, RINT, IR2(b, FMUL, s, build_float_like(b, s, 0.5))), build_float_like(b, s, 2));
    IrValue *u = IR3(b, SELECT, has_mode(sampler, ISA_ADDRESS_REPEAT), IR2(b, FSUB, s, IR1(b, FLOOR, s)), s);
    u = IR3(b, SELECT, has_mode(sampler, ISA_ADDRESS_MIRRORED_REPEAT),
            IR1(b, FABS, IR2(b, FSUB, s, nearest_even)), u);
    return IR3(b, SELECT, has_flag(sampler, ISA_SAMPLER_NORMALIZED),
               IR2(b, FMUL, u, ir_unary(b, OP_U32_TO_F32, size_along(sampler, axis))), s);
}

// Without an addressing mode, an index outside the image stays there and is reported; but a filter may
// reach one texel over the edge, with a weight of nothing.
static IrValue *bring_inside(const Sampler *sampler, IrValue *index, uint32_t axis, bool is_filtered) {
    IrBuilder *b = sampler->b;
    IrValue *size = size_along(sampler, axis), *stays = has_mode(sampler, ISA_ADDRESS_CLAMP);
    IrValue *repeated = IR3(b, SELECT, IR2(b, SLT, index, size), index, IR2(b, SUB, index, size));
    repeated = IR3(b, SELECT, ir_with(b, OP_SLT32, index, 0), IR2(b, ADD, index, size), repeated);
    index = ir_select(b, has_mode(sampler, ISA_ADDRESS_REPEAT), repeated, index);
    if (!is_filtered)
        stays = IR2(b, OR, stays, has_mode(sampler, ISA_ADDRESS_NONE));
    return ir_select(b, stays, index, clamp_to_edge(b, index, size));
}

static Texel fetch(const Sampler *sampler, Coordinates position, bool is_filtered, bool as_floats) {
    IrBuilder *b = sampler->b;
    uint32_t dimensions = sampler->image->type.dimensions;
    for (uint32_t axis = 0; axis < dimensions; axis++)
        position.at[axis] = bring_inside(sampler, position.at[axis], axis, is_filtered);
    if (sampler->image->type.is_array)
        position.at[dimensions] = clamp_to_edge(b, position.at[dimensions], size_along(sampler, dimensions));
    IrValue *guard =
        IR2(b, OR, image_contains(sampler->image, position), ir_not(b, has_mode(sampler, ISA_ADDRESS_CLAMP)));
    return image_load(sampler->image, position, ir_equals(guard, 1) ? NULL : guard, as_floats);
}

static Texel nearest(const Sampler *sampler, Coordinates point, bool as_floats) {
    for (uint32_t axis = 0; axis < sampler->image->type.dimensions; axis++)
        point.at[axis] = ir_unary(sampler->b, OP_F32_TO_S32, IR1(sampler->b, FLOOR, point.at[axis]));
    return fetch(sampler, point, false, as_floats);
}

// A loop over the corners of the cell around the point, so that the code holds one fetch and not eight.
static Texel linear(const Sampler *sampler, Coordinates point) {
    IrBuilder *b = sampler->b;
    uint32_t dimensions = sampler->image->type.dimensions;
    IrValue *one = build_float_like(b, point.at[0], 1), *fractions[IMAGE_AXES], *weight = one;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        IrValue *from_centre = IR2(b, FSUB, point.at[axis], build_float_like(b, one, 0.5)),
                *floor = IR1(b, FLOOR, from_centre);
        fractions[axis] = IR2(b, FSUB, from_centre, floor);
        point.at[axis] = ir_with(b, OP_SMIN32, ir_unary(b, OP_F32_TO_S32, floor), INT32_MAX - 1);
    }
    TexelVariable sum = texel_variable(b);
    texel_write(b, sum, (Texel){0});
    IrLoop corners = ir_begin_loop(b, ir_word(b, 0), ir_word(b, 1U << dimensions));
    corners.header->keeps_rolled = true;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        IrValue *side = ir_with(b, OP_AND32, ir_with(b, OP_USHR32, corners.index, axis), 1);
        point.at[axis] = IR2(b, ADD, point.at[axis], side);
        weight = IR2(
            b, FMUL,
            IR3(b, SELECT, ir_with(b, OP_NE32, side, 0), fractions[axis], IR2(b, FSUB, one, fractions[axis])),
            weight);
    }
    Texel corner = fetch(sampler, point, true, true), total = texel_read(b, sum);
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        total.at[i] = IR3(b, FMA, weight, corner.at[i], total.at[i]);
    texel_write(b, sum, total);
    ir_end_loop(b, &corners, ir_word(b, 1));
    return texel_read(b, sum);
}

static Texel filter(const Sampler *sampler, Coordinates point) {
    IrBuilder *b = sampler->b;
    TexelVariable result = texel_variable(b);
    BuildCases filters = {.selector = ir_with(b, OP_AND32, sampler->bits, ISA_SAMPLER_LINEAR)};
    build_case(b, &filters, 1U << 0);
    texel_write(b, result, nearest(sampler, point, true));
    build_case(b, &filters, BUILD_OTHER_CASES);
    texel_write(b, result, linear(sampler, point));
    build_end_cases(b, &filters);
    return texel_read(b, result);
}

static IrValue *shift_point(const Sampler *sampler, IrValue *s, IrValue *offset, uint32_t axis) {
    IrBuilder *b = sampler->b;
    IrValue *texels = ir_unary(b, OP_S32_TO_F32, offset);
    IrValue *fraction = IR2(b, FDIV, texels, ir_unary(b, OP_U32_TO_F32, size_along(sampler, axis)));
    return IR2(b, FADD, s, ir_select(b, has_flag(sampler, ISA_SAMPLER_NORMALIZED), fraction, texels));
}

static Sampler open_sampler(const Image *image, IrValue *bits) {
    return (Sampler){image, image->builder, bits, ir_with(image->builder, OP_AND32, bits, ISA_ADDRESS_MASK)};
}

Texel image_sample(const Image *image, IrValue *sampler_bits, Coordinates point, Coordinates offset,
                   bool as_floats) {
    IrBuilder *b = image->builder;
    Sampler sampler = open_sampler(image, sampler_bits);
    uint32_t dimensions = image->type.dimensions;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        IrValue *s =
            offset.at[axis] ? shift_point(&sampler, point.at[axis], offset.at[axis], axis) : point.at[axis];
        point.at[axis] = unnormalize(&sampler, s, axis);
    }
    if (image->type.is_array)
        point.at[dimensions] = ir_unary(b, OP_F32_TO_S32, IR1(b, RINT, point.at[dimensions]));
    return as_floats ? filter(&sampler, point) : nearest(&sampler, point, false);
}

Texel image_sample_at(const Image *image, IrValue *sampler_bits, Coordinates position, bool as_floats) {
    Sampler sampler = open_sampler(image, sampler_bits);
    return fetch(&sampler, position, false, as_floats);
}

// Mirroring the point, as filters do, would also mirror the order of the texels around it.
static IrValue *wrap_index(const Sampler *sampler, IrValue *index, uint32_t axis) {
    IrBuilder *b = sampler->b;
    IrValue *size = size_along(sampler, axis), *period = IR2(b, ADD, size, size);
    IrValue *phase = IR2(b, UREM, IR2(b, ADD, IR2(b, SREM, index, period), period), period);
    IrValue *is_first_half = IR2(b, ULT, phase, size);
    IrValue *repeated = IR3(b, SELECT, is_first_half, phase, IR2(b, SUB, phase, size));
    IrValue *mirrored =
        IR3(b, SELECT, is_first_half, phase, IR2(b, SUB, ir_with(b, OP_SUB32, period, 1), phase));
    index = ir_select(b, has_mode(sampler, ISA_ADDRESS_REPEAT), repeated, index);
    return ir_select(b, has_mode(sampler, ISA_ADDRESS_MIRRORED_REPEAT), mirrored, index);
}

Texel image_sample_corner(const Image *image, IrValue *sampler_bits, Coordinates point, Coordinates offset,
                          bool as_floats) {
    IrBuilder *b = image->builder;
    Sampler sampler = open_sampler(image, sampler_bits);
    uint32_t dimensions = image->type.dimensions;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        IrValue *s = point.at[axis], *size = ir_unary(b, OP_U32_TO_F32, size_along(&sampler, axis));
        s = IR3(b, SELECT, has_flag(&sampler, ISA_SAMPLER_NORMALIZED), IR2(b, FMUL, s, size), s);
        IrValue *index =
            ir_unary(b, OP_F32_TO_S32, IR1(b, FLOOR, IR2(b, FSUB, s, build_float_like(b, s, 0.5))));
        point.at[axis] = wrap_index(&sampler, IR2(b, ADD, index, offset.at[axis]), axis);
    }
    if (image->type.is_array)
        point.at[dimensions] = ir_unary(b, OP_F32_TO_S32, IR1(b, RINT, point.at[dimensions]));
    return fetch(&sampler, point, true, as_floats);
}
