#include "host/launch/options/image.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/option.h"

static const struct {
    const char *name;
    uint32_t bits, mask;
} sampler_words[] = {
    {"nearest", 0, ISA_SAMPLER_LINEAR},
    {"linear", ISA_SAMPLER_LINEAR, ISA_SAMPLER_LINEAR},
    {"none", ISA_ADDRESS_NONE, ISA_ADDRESS_MASK},
    {"clamp-to-edge", ISA_ADDRESS_CLAMP_TO_EDGE, ISA_ADDRESS_MASK},
    {"clamp", ISA_ADDRESS_CLAMP, ISA_ADDRESS_MASK},
    {"repeat", ISA_ADDRESS_REPEAT, ISA_ADDRESS_MASK},
    {"mirrored-repeat", ISA_ADDRESS_MIRRORED_REPEAT, ISA_ADDRESS_MASK},
    {"normalized", ISA_SAMPLER_NORMALIZED, ISA_SAMPLER_NORMALIZED},
};

bool image_take_format_word(const char *word, ImageFormatChoice *choice) {
    for (unsigned order = 0; order < ISA_ORDER_COUNT; order++) {
        if (strcasecmp(word, isa_channel_order_name(order)) == 0) {
            choice->format.order = order;
            return choice->has_order = true;
        }
    }
    for (unsigned type = 0; type < ISA_CHANNEL_TYPE_COUNT; type++) {
        if (strcasecmp(word, isa_channel_type_name(type)) == 0) {
            choice->format.type = type;
            return choice->has_type = true;
        }
    }
    return false;
}

const char *image_take_format(const char *text, ImageFormatChoice *choice, Arena *arena) {
    char *rest = arena_string(arena, text);
    *choice = (ImageFormatChoice){0};
    for (char *colon; (colon = strrchr(rest, ':')) && image_take_format_word(colon + 1, choice);)
        *colon = '\0';
    return rest;
}

// Small integers are usually colours, and so read as fractions.
static IsaChannelType usual_channel_type(IsaField type) {
    bool is_unsigned = type.kind == ISA_UNSIGNED;
    if (type.kind == ISA_FLOAT)
        return type.size_bytes == 2 ? ISA_CHANNEL_HALF : ISA_CHANNEL_FLOAT;
    if (type.size_bytes == 1)
        return is_unsigned ? ISA_CHANNEL_UNORM8 : ISA_CHANNEL_SNORM8;
    if (type.size_bytes == 2)
        return is_unsigned ? ISA_CHANNEL_UNORM16 : ISA_CHANNEL_SNORM16;
    return is_unsigned ? ISA_CHANNEL_UINT32 : ISA_CHANNEL_SINT32;
}

static bool choose_format(const Array *array, uint64_t channels, IsaImageType type, ImageFormatChoice choice,
                          IsaImageFormat *format, Error *error) {
    IsaField scalar;
    array_scalar(array, 0, &scalar);
    if (scalar.kind == ISA_BFLOAT)
        return error_set(error, "no image format holds bfloat16; give it half or float");
    IsaImageFormat usual = {channels == 1   ? ISA_ORDER_R
                            : channels == 2 ? ISA_ORDER_RG
                                            : ISA_ORDER_RGBA,
                            usual_channel_type(scalar)};
    if (type.has_format)
        usual = type.format;
    *format = (IsaImageFormat){choice.has_order ? choice.format.order : usual.order,
                               choice.has_type ? choice.format.type : usual.type};
    const char *order_name = isa_channel_order_name(format->order),
               *type_name = isa_channel_type_name(format->type);
    if (type.has_format && (format->order != usual.order || format->type != usual.type))
        return error_set(error, "the shader declares the format %s:%s", isa_channel_order_name(usual.order),
                         isa_channel_type_name(usual.type));
    if (!isa_texel_bytes(*format))
        return error_set(error, "%s:%s is not an image format", order_name, type_name);
    bool is_float = format->type == ISA_CHANNEL_FLOAT || format->type == ISA_CHANNEL_HALF;
    if (isa_texel_bytes(*format) != channels * array->element.size_bytes ||
        (array->element.field_count && is_float != (scalar.kind == ISA_FLOAT)))
        return error_set(error,
                         "%" PRIu64 " x %s does not make a texel of the format %s:%s, which takes %u bytes",
                         channels, scalar_type_name(scalar), order_name, type_name, isa_texel_bytes(*format));
    return true;
}

bool image_describe(const Array *array, IsaImageType type, ImageFormatChoice choice, IsaImage *image,
                    Error *error) {
    static const char *const shapes[] = {"WIDTH", "HEIGHT,WIDTH", "DEPTH,HEIGHT,WIDTH"};
    uint32_t axes = MIN(type.dimensions + (unsigned)type.is_array, 3U);
    if ((array->rank != axes && array->rank != axes + 1) || !array->size_bytes)
        return error_set(error, "this image needs an array of the shape [%s] or [%s,CHANNELS]",
                         shapes[axes - 1], shapes[axes - 1]);
    *image = (IsaImage){.size = {1, 1, 1}};
    if (!choose_format(array, array->rank > axes ? array->shape[axes] : 1, type, choice, &image->format,
                       error))
        return false;
    for (uint32_t axis = 0; axis < axes; axis++)
        image->size[axis] = (uint32_t)array->shape[axes - 1 - axis];
    image->pitch_bytes[0] = image->size[0] * isa_texel_bytes(image->format);
    image->pitch_bytes[1] = image->size[1] * image->pitch_bytes[0];
    return true;
}

bool sampler_parse(const char *text, uint32_t *sampler, Arena *arena, Error *error) {
    *sampler = ISA_ADDRESS_CLAMP_TO_EDGE;
    return sampler_add_words(text, sampler, arena, error);
}

bool sampler_add_words(const char *text, uint32_t *sampler, Arena *arena, Error *error) {
    OptionWords words = option_split(text, ",", arena);
    LIST_EACH (word, words) {
        size_t i = 0;
        while (i < COUNT_OF(sampler_words) && strcasecmp(*word, sampler_words[i].name) != 0)
            i++;
        if (i == COUNT_OF(sampler_words))
            return error_set(error,
                             "'%s' does not describe a sampler; the words are nearest, linear, normalized, "
                             "none, clamp, clamp-to-edge, repeat and mirrored-repeat",
                             *word);
        *sampler = (*sampler & ~sampler_words[i].mask) | sampler_words[i].bits;
    }
    return true;
}

void sampler_format(Text *text, uint32_t sampler) {
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(sampler_words); i++) {
        if ((sampler & sampler_words[i].mask) == sampler_words[i].bits) {
            text_format(text, "%s%s", separator, sampler_words[i].name);
            separator = ",";
        }
    }
}
