// One texel: its address, its bytes and their encoding.
#include "base/bits.h"
#include "frontend/spirv/lower/image.h"

enum { ALPHA = 3, MAX_TEXEL_BYTES = 16, HALF_MAGNITUDE_BITS = 15 };

// The encodings that a read or write of each kind tells apart. The last also takes those of the other kind,
// for which the result is undefined.
static const IsaEncoding float_encodings[] = {ISA_ENCODING_UNORM, ISA_ENCODING_SNORM,
                                              ISA_ENCODING_SMALL_FLOAT, ISA_ENCODING_FLOAT};
static const IsaEncoding integer_encodings[] = {ISA_ENCODING_SINT, ISA_ENCODING_UINT};

typedef IrValue *Coding(IrBuilder *b, IsaEncoding encoding, IrValue *value, IrValue *bit_count);

TexelVariable texel_variable(IrBuilder *builder) {
    TexelVariable variable;
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        variable.at[i] = ir_temporary(builder->function, IR_WORD);
    return variable;
}

void texel_write(IrBuilder *builder, TexelVariable variable, Texel texel) {
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        ir_write_temporary(builder, variable.at[i], texel.at[i] ? texel.at[i] : ir_word(builder, 0));
}

Texel texel_read(IrBuilder *builder, TexelVariable variable) {
    Texel texel;
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        texel.at[i] = ir_read_temporary(builder, variable.at[i]);
    return texel;
}

IrValue *image_contains(const Image *image, Coordinates position) {
    IrBuilder *b = image->builder;
    IrValue *is_inside = ir_constant(b->function, IR_BOOL, 1);
    for (uint32_t axis = 0; axis < IMAGE_AXES && position.at[axis]; axis++)
        is_inside =
            IR2(b, AND, IR2(b, ULT, position.at[axis], image->words[ISA_IMAGE_SIZE + axis]), is_inside);
    return is_inside;
}

IrValue *image_address(const Image *image, Coordinates position) {
    IrBuilder *b = image->builder;
    IrValue *offset = IR2(b, MUL, position.at[0], image->words[ISA_IMAGE_TEXEL_BYTES]);
    for (uint32_t axis = 1; axis < IMAGE_AXES && position.at[axis]; axis++)
        offset =
            IR2(b, ADD, IR2(b, MUL, position.at[axis], image->words[ISA_IMAGE_PITCH + axis - 1]), offset);
    offset = ir_select(b, image_contains(image, position), offset, image->size_bytes);
    return IR2(b, ADD, image->base, ir_resize(b, offset, IR_WIDE));
}

// Loads the words of a texel, or stores them if `data` is given.
static Texel move_texel(const Image *image, Coordinates position, IrValue *guard, const Texel *data) {
    IrBuilder *b = image->builder;
    IrValue *address = image_address(image, position);
    TexelVariable loaded = texel_variable(b);
    BuildCases sizes = {.selector = image->words[ISA_IMAGE_TEXEL_BYTES]};
    for (uint32_t size = MAX_TEXEL_BYTES; size; size /= 2) {
        IsaAccess access = {.space = ISA_GLOBAL,
                            .element_bytes = (uint8_t)MIN(size, 4),
                            .element_count = (uint8_t)divide_up(size, 4),
                            .alignment_bytes = (uint8_t)size};
        build_case(b, &sizes, size > 1 ? 1U << size : BUILD_OTHER_CASES);
        IrInstr *instr = data ? ir_store(b, address, access, data->at) : ir_load(b, address, access);
        instr->src[ISA_SRC_GUARD] = guard;
        texel_write(b, loaded, (Texel){{instr->dst[0], instr->dst[1], instr->dst[2], instr->dst[3]}});
    }
    build_end_cases(b, &sizes);
    return texel_read(b, loaded);
}

static IrValue *spare_bits(IrBuilder *b, IrValue *bit_count) {
    return IR2(b, SUB, ir_word(b, 32), bit_count);
}

static IrValue *greatest_value(IrBuilder *b, IrValue *bit_count, bool is_signed) {
    return IR2(b, USHR, ir_word(b, is_signed ? INT32_MAX : UINT32_MAX), spare_bits(b, bit_count));
}

// How many of a half's lowest bits a float of this size lacks.
static IrValue *missing_half_bits(IrBuilder *b, IrValue *bit_count) {
    return ir_with(b, OP_SMAX32, IR2(b, SUB, ir_word(b, HALF_MAGNITUDE_BITS), bit_count), 0);
}

// The field comes in the highest bits of its word.
static IrValue *decode(IrBuilder *b, IsaEncoding encoding, IrValue *at_top, IrValue *bit_count) {
    bool is_signed = encoding == ISA_ENCODING_SNORM || encoding == ISA_ENCODING_SINT;
    if (encoding == ISA_ENCODING_FLOAT)
        return at_top;
    IrValue *field = ir_binary(b, is_signed ? OP_SSHR32 : OP_USHR32, at_top, spare_bits(b, bit_count));
    if (encoding == ISA_ENCODING_SMALL_FLOAT)
        return ir_unary(b, OP_F16_TO_F32, IR2(b, SHL, field, missing_half_bits(b, bit_count)));
    if (encoding == ISA_ENCODING_UNORM || encoding == ISA_ENCODING_SNORM)
        return build_from_normalized(b, field, greatest_value(b, bit_count, is_signed), is_signed);
    return field;
}

static IrValue *encode_small_float(IrBuilder *b, IrValue *value, IrValue *bit_count) {
    IrValue *has_sign = ir_with(b, OP_EQ32, bit_count, HALF_MAGNITUDE_BITS + 1);
    IrValue *is_lost = IR2(b, AND, ir_not(b, has_sign), ir_with(b, OP_FLE32, value, 0));
    IrValue *rounding = ir_select(b, has_sign, ir_word(b, ISA_TO_NEAREST), ir_word(b, ISA_TO_ZERO));
    IrValue *half = ir_binary(b, OP_F32_ROUND_F16, ir_select(b, is_lost, ir_word(b, 0), value), rounding);
    return IR2(b, USHR, half, missing_half_bits(b, bit_count));
}

static IrValue *encode(IrBuilder *b, IsaEncoding encoding, IrValue *value, IrValue *bit_count) {
    bool is_signed = encoding == ISA_ENCODING_SNORM || encoding == ISA_ENCODING_SINT;
    IrValue *greatest = greatest_value(b, bit_count, is_signed);
    IrValue *least = is_signed ? ir_with(b, OP_XOR32, greatest, UINT32_MAX) : ir_word(b, 0);
    // Vulkan stops at -1.0, where OpenCL goes on to the least integer.
    if (encoding == ISA_ENCODING_SNORM && b->function->signature->is_shader)
        least = ir_with(b, OP_ADD32, least, 1);
    switch (encoding) {
    case ISA_ENCODING_FLOAT: return value;
    case ISA_ENCODING_SMALL_FLOAT: return encode_small_float(b, value, bit_count);
    case ISA_ENCODING_UINT: return IR2(b, UMIN, value, greatest);
    case ISA_ENCODING_SINT: return IR2(b, SMAX, IR2(b, SMIN, value, greatest), least);
    default: return build_to_normalized(b, value, least, greatest);
    }
}

static Texel recode(const Image *image, Texel texel, bool as_floats, Coding *coding) {
    IrBuilder *b = image->builder;
    const IsaEncoding *encodings = as_floats ? float_encodings : integer_encodings;
    size_t count = as_floats ? COUNT_OF(float_encodings) : COUNT_OF(integer_encodings);
    TexelVariable result = texel_variable(b);
    BuildCases cases = {.selector = image->words[ISA_IMAGE_ENCODING]};
    for (size_t i = 0; i < count; i++) {
        build_case(b, &cases, i + 1 < count ? 1U << encodings[i] : BUILD_OTHER_CASES);
        for (uint32_t component = 0; component < TEXEL_COMPONENTS; component++)
            ir_write_temporary(
                b, result.at[component],
                coding(b, encodings[i], texel.at[component], image->words[ISA_IMAGE_BIT_COUNT + component]));
    }
    build_end_cases(b, &cases);
    return texel_read(b, result);
}

// No format puts a component into a word with a higher number than its own.
static IrValue *is_in_word(const Image *image, uint32_t component, uint32_t word) {
    IrBuilder *b = image->builder;
    return ir_with(b, OP_EQ32, ir_with(b, OP_USHR32, image->words[ISA_IMAGE_FIRST_BIT + component], 5), word);
}

Texel image_load(const Image *image, Coordinates position, IrValue *guard, bool as_floats) {
    IrBuilder *b = image->builder;
    IrValue *const *counts = image->words + ISA_IMAGE_BIT_COUNT;
    Texel words = move_texel(image, position, guard, NULL), texel;
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++) {
        IrValue *word = words.at[0];
        for (uint32_t later = 1; later <= i; later++)
            word = ir_select(b, is_in_word(image, i, later), words.at[later], word);
        texel.at[i] =
            IR2(b, SHL, word,
                ir_with(b, OP_AND32,
                        IR2(b, SUB, spare_bits(b, counts[i]), image->words[ISA_IMAGE_FIRST_BIT + i]), 31));
    }
    texel = recode(image, texel, as_floats, decode);
    IrValue *zero = ir_word(b, 0), *opaque = as_floats ? build_float_like(b, zero, 1) : ir_word(b, 1);
    if (guard)
        opaque =
            ir_select(b, IR2(b, OR, guard, ir_with(b, OP_NE32, image->words[ISA_IMAGE_BORDER_IS_OPAQUE], 0)),
                      opaque, zero);
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++)
        texel.at[i] =
            ir_select(b, ir_with(b, OP_NE32, counts[i], 0), texel.at[i], i == ALPHA ? opaque : zero);
    return texel;
}

void image_store(const Image *image, Coordinates position, IrValue *guard, bool as_floats, Texel texel) {
    IrBuilder *b = image->builder;
    IrValue *zero = ir_word(b, 0);
    Texel fields = recode(image, texel, as_floats, encode), words = {{zero, zero, zero, zero}};
    for (uint32_t i = 0; i < TEXEL_COMPONENTS; i++) {
        IrValue *is_stored =
            ir_with(b, OP_NE32, ir_with(b, OP_AND32, image->words[ISA_IMAGE_STORED], 1U << i), 0);
        IrValue *mask =
            ir_select(b, is_stored, greatest_value(b, image->words[ISA_IMAGE_BIT_COUNT + i], false), zero);
        IrValue *placed = IR2(b, SHL, IR2(b, AND, fields.at[i], mask),
                              ir_with(b, OP_AND32, image->words[ISA_IMAGE_FIRST_BIT + i], 31));
        for (uint32_t word = 0; word <= i; word++)
            words.at[word] =
                IR2(b, OR, words.at[word], ir_select(b, is_in_word(image, i, word), placed, zero));
    }
    move_texel(image, position, guard, &words);
}
