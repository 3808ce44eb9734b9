#include "isa/image.h"

#include <string.h>

#include "base/bits.h"
#include "isa/semantics.h"

enum { COMPONENTS = ISA_TEXEL_COMPONENTS, ALPHA = ISA_ALPHA, HALF_MAGNITUDE_BITS = 15 };

static const struct {
    const char *name, *channels;
} orders[] = {
#define X(name, channels) {#name, channels},
    ISA_CHANNEL_ORDERS(X)
#undef X
};

static const struct {
    const char *name;
    IsaEncoding encoding;
    uint32_t size_bytes, packed_bits[COMPONENTS];
} types[] = {
#define X(name, spelling, encoding, size_bytes, ...) \
    {spelling, ISA_ENCODING_##encoding, size_bytes, {__VA_ARGS__}},
    ISA_CHANNEL_TYPES(X)
#undef X
};

const char *isa_channel_order_name(IsaChannelOrder order) {
    return orders[order].name;
}

const char *isa_channel_type_name(IsaChannelType type) {
    return types[type].name;
}

uint32_t isa_texel_bytes(IsaImageFormat format) {
    if ((unsigned)format.order >= ISA_ORDER_COUNT || (unsigned)format.type >= ISA_CHANNEL_TYPE_COUNT)
        return 0;
    const char *channels = orders[format.order].channels;
    const uint32_t *packed = types[format.type].packed_bits, size_bytes = types[format.type].size_bytes;
    if (packed[0])
        return strcmp(channels, packed[ALPHA] ? "rgba" : "rgb") == 0 ? size_bytes : 0;
    bool needs_bytes = format.order == ISA_ORDER_BGRA || format.order == ISA_ORDER_ARGB;
    bool needs_fractions = strpbrk(channels, "il") || format.order == ISA_ORDER_DEPTH;
    if (strlen(channels) == 3 || (needs_bytes && size_bytes != 1) ||
        (needs_fractions && types[format.type].encoding >= ISA_ENCODING_UINT))
        return 0;
    return (uint32_t)strlen(channels) * size_bytes;
}

// OpenCL packs red into the highest bits, Vulkan into the lowest.
static void place_packed_components(IsaChannelType type, IsaTexelLayout *layout) {
    for (uint32_t i = 0, first_bit = 0; i < COMPONENTS; i++) {
        uint32_t component = type > ISA_CHANNEL_FLOAT ? i : COMPONENTS - 1 - i;
        uint32_t bits = types[type].packed_bits[component];
        layout->first_bit[component] = (uint8_t)first_bit;
        layout->bit_count[component] = (uint8_t)bits;
        layout->stored |= bits ? 1U << component : 0;
        first_bit += bits;
    }
}

// Intensity is read as all four components, luminance as the three colours; both are written from red.
static void place_channels(IsaImageFormat format, IsaTexelLayout *layout) {
    static const char *const sources[COMPONENTS] = {"ril", "gil", "bil", "ai"};
    const char *channels = orders[format.order].channels;
    uint32_t bits = 8 * types[format.type].size_bytes;
    for (uint32_t component = 0; component < COMPONENTS; component++) {
        const char *channel = strpbrk(channels, sources[component]);
        if (!channel)
            continue;
        layout->first_bit[component] = (uint8_t)((channel - channels) * bits);
        layout->bit_count[component] = (uint8_t)bits;
        if (!component || *channel == *sources[component])
            layout->stored |= 1U << component;
    }
}

IsaTexelLayout isa_texel_layout(IsaImageFormat format) {
    IsaTexelLayout layout = {.encoding = types[format.type].encoding,
                             .size_bytes = (uint8_t)isa_texel_bytes(format)};
    if (types[format.type].packed_bits[0])
        place_packed_components(format.type, &layout);
    else
        place_channels(format, &layout);
    bool is_padded = format.order >= ISA_ORDER_RX && format.order <= ISA_ORDER_RGBX;
    layout.border_is_opaque = !layout.bit_count[ALPHA] && !is_padded;
    return layout;
}

// How many of a half's lowest bits a float of this size lacks.
static unsigned missing_half_bits(unsigned bit_count) {
    return HALF_MAGNITUDE_BITS - MIN(bit_count, HALF_MAGNITUDE_BITS);
}

static uint32_t decode(IsaEncoding encoding, uint32_t field, unsigned bit_count) {
    switch (encoding) {
    case ISA_ENCODING_UNORM: return isa_bits_F32((float)field / (float)low_bits(bit_count));
    case ISA_ENCODING_SNORM: {
        float fraction = (float)(int32_t)field / (float)low_bits(bit_count - 1);
        return isa_bits_F32(MAX(fraction, -1));
    }
    case ISA_ENCODING_SMALL_FLOAT: return isa_bits_F32(isa_from_f16(field << missing_half_bits(bit_count)));
    default: return field;
    }
}

IsaTexel isa_texel_decode(const IsaTexelLayout *layout, const IsaTexel *bytes) {
    IsaTexel components = {0};
    for (unsigned i = 0; i < COMPONENTS; i++) {
        if (layout->bit_count[i])
            components.at[i] =
                decode(layout->encoding, isa_texel_field(layout, bytes, i), layout->bit_count[i]);
    }
    return components;
}

static uint32_t encode_small_float(float number, unsigned bit_count) {
    if (bit_count > HALF_MAGNITUDE_BITS)
        return isa_round_f16(number, ISA_TO_NEAREST);
    return number <= 0 ? 0 : isa_round_f16(number, ISA_TO_ZERO) >> missing_half_bits(bit_count);
}

static uint32_t encode(IsaEncoding encoding, uint32_t value, unsigned bit_count, bool is_symmetric) {
    bool is_signed = encoding == ISA_ENCODING_SNORM || encoding == ISA_ENCODING_SINT;
    int64_t greatest = (int64_t)low_bits(bit_count - is_signed), least = is_signed ? -greatest - 1 : 0;
    int64_t integer = is_signed ? (int64_t)(int32_t)value : value;
    float number = isa_unpack_F32(value, 0);
    if (encoding == ISA_ENCODING_FLOAT)
        return value;
    if (encoding == ISA_ENCODING_SMALL_FLOAT)
        return encode_small_float(number, bit_count);
    if (encoding == ISA_ENCODING_UNORM || encoding == ISA_ENCODING_SNORM) {
        integer = isa_saturate_s32(rintf(number * (float)greatest));
        least += is_signed && is_symmetric;
    }
    return (uint32_t)MAX(MIN(integer, greatest), least);
}

IsaTexel isa_texel_encode(const IsaTexelLayout *layout, const IsaTexel *components, bool is_symmetric) {
    IsaTexel bytes = {0};
    EACH_LANE (i, layout->stored) {
        uint32_t field = encode(layout->encoding, components->at[i], layout->bit_count[i], is_symmetric);
        bytes.at[layout->first_bit[i] / 32] |= (field & low_bits(layout->bit_count[i]))
                                               << layout->first_bit[i] % 32;
    }
    return bytes;
}
