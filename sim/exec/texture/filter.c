// How NVIDIA's hardware blends texels. The rules were found by experiment on an H100.
//
// It works in integers, and rounds once. Fractions of 8 and 16 bits are blended into 16 bits. Floats are
// first aligned with the greatest of their quad, which leaves four bits more than the format has; the quads'
// sums are aligned again, in steps of four bits; and the total is rounded to the format, with ties away from
// zero. sRGB's colours come from a table of 8-bit mantissas, and are blended into halves.
#include <math.h>

#include "isa/semantics.h"
#include "sim/exec/texture/sampler.h"

enum { GUARD_BITS = 4, STEP_BITS = 3, NO_EXPONENT = -1000, SRGB_BITS = 8 };

// Linear light in 1/16384, as the GPU gives it for each code. Eight neighbours share an exponent.
static const uint16_t srgb_table[256] = {
    0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,
    78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,   169,   180,   190,   201,
    213,   224,   236,   250,   262,   276,   290,   304,   318,   332,   348,   364,   380,   396,   412,
    430,   448,   466,   484,   504,   524,   544,   564,   584,   604,   624,   648,   672,   692,   716,
    740,   764,   788,   816,   840,   864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,
    1152,  1184,  1216,  1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,
    1672,  1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,  2272,
    2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,  2912,  2976,  3024,
    3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,  3664,  3712,  3776,  3840,  3904,
    3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,  4512,  4576,  4640,  4704,  4768,  4864,  4928,
    4992,  5056,  5152,  5216,  5280,  5376,  5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,
    6176,  6240,  6336,  6400,  6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,
    7488,  7584,  7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
    8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240, 10304, 10432,
    10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712, 11840, 11968, 12096, 12224,
    12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376, 13504, 13632, 13760, 13888, 14016, 14144,
    14272, 14400, 14528, 14656, 14848, 14976, 15104, 15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256,
    16384};

// A format of floats. Exponents count as frexp's do: a number is less than 2 to their power.
typedef struct {
    int precision, least_exponent, greatest_exponent;
    int aligned_bits; // that a quad's texels keep
    bool flushes;
    uint32_t nan_bits; // as a float
} FloatFormat;

static const FloatFormat singles = {24, -125, 128, 24 + GUARD_BITS, true, 0x7fffffff};
static const FloatFormat halves = {11, -13, 16, 11 + GUARD_BITS, false, 0x7fffe000};
static const FloatFormat srgb_colors = {11, -13, 16, SRGB_BITS, false, 0};

typedef struct {
    uint32_t mantissa; // of aligned_bits; for an infinity 0, and for NaN not
    int exponent;
    bool is_negative;
} Unpacked;

static inline Unpacked unpack(const FloatFormat *format, uint32_t field) {
    if (format == &srgb_colors) {
        int length = 32 - __builtin_clz(srgb_table[field | 7]);
        return (Unpacked){(uint32_t)srgb_table[field] << SRGB_BITS >> length, length - 14, false};
    }
    unsigned fraction_bits = (unsigned)format->precision - 1, sign_bit = format == &singles ? 31 : 15;
    uint32_t fraction = field & low_bits(fraction_bits),
             biased = (field & low_bits(sign_bit)) >> fraction_bits;
    int exponent = (int)MAX(biased, 1) - 1 + format->least_exponent;
    if (biased && exponent <= format->greatest_exponent)
        fraction |= 1U << fraction_bits;
    return (Unpacked){!biased && format->flushes ? 0 : fraction << GUARD_BITS, exponent, field >> sign_bit};
}

// A sum of weighted texels. Its exponent goes in steps of four, so its mantissa has STEP_BITS more than a
// quad's.
typedef struct {
    int64_t mantissa;
    int exponent;
    bool has_positive; // a texel, even a zero
    bool has_infinity[2], has_nan;
} Sum;

static int64_t shift_right(int64_t value, int count) {
    return count < 0 ? value * (INT64_C(1) << -count) : value >> MIN(count, 63);
}

static inline void add_quad(Sum *sum, const FloatFormat *format, const Tap *taps, const uint32_t *fields) {
    Unpacked texels[QUAD_TAPS];
    int greatest = NO_EXPONENT;
    for (unsigned i = 0; i < QUAD_TAPS; i++) {
        texels[i] = unpack(format, fields[i]);
        greatest = taps[i].weight ? MAX(greatest, texels[i].exponent) : greatest;
    }
    int64_t total = 0;
    for (unsigned i = 0; i < QUAD_TAPS; i++) {
        Unpacked texel = texels[i];
        if (taps[i].place == TAP_UNUSED)
            continue;
        if (texel.exponent > format->greatest_exponent)
            *(texel.mantissa ? &sum->has_nan : &sum->has_infinity[texel.is_negative]) = true;
        int64_t part =
            (int64_t)(texel.mantissa >> MIN((unsigned)(greatest - texel.exponent), 31)) * taps[i].weight;
        total += texel.is_negative ? -part : part;
        sum->has_positive |= !texel.is_negative;
    }
    int exponent = MAX(sum->exponent, ((greatest + 2) & ~3) + 1);
    sum->mantissa = shift_right(sum->mantissa, exponent - sum->exponent) +
                    shift_right(total, exponent - greatest - STEP_BITS);
    sum->exponent = exponent;
}

static double power_of_two(int exponent) {
    return isa_unpack_F64(0, (uint32_t)(exponent + 1023) << 20);
}

static inline uint32_t round_sum(const Sum *sum, const FloatFormat *format) {
    if (sum->has_nan || (sum->has_infinity[0] && sum->has_infinity[1]))
        return format->nan_bits;
    if (sum->has_infinity[0] || sum->has_infinity[1])
        return isa_bits_F32(sum->has_infinity[0] ? INFINITY : -INFINITY);
    if (!sum->mantissa)
        return sum->has_positive ? 0 : isa_bits_F32(-0.0F);
    uint64_t size = (uint64_t)(sum->mantissa < 0 ? -sum->mantissa : sum->mantissa);
    int unit = sum->exponent - format->aligned_bits - WEIGHT_BITS - STEP_BITS,
        length = 64 - __builtin_clzll(size);
    int dropped = (format->flushes ? length : MAX(length, format->least_exponent - unit)) - format->precision;
    if (dropped > 0)
        size = ((size >> (dropped - 1)) + 1) >> 1 << dropped;
    double rounded = (double)size * power_of_two(unit);
    rounded = rounded < power_of_two(singles.least_exponent - 1) ? 0 : rounded;
    return isa_bits_F32((float)(sum->mantissa < 0 ? -rounded : rounded));
}

ISA_INLINE uint32_t blend_floats(const FloatFormat *format, const Footprint *footprint,
                                 const uint32_t *fields) {
    Sum sum = {.exponent = NO_EXPONENT};
    for (unsigned first = 0; first < footprint->tap_count; first += QUAD_TAPS)
        add_quad(&sum, format, footprint->taps + first, fields + first);
    return round_sum(&sum, format);
}

static uint32_t blend_fractions(bool is_signed, unsigned bit_count, const Footprint *footprint,
                                const uint32_t *fields) {
    int32_t sum = 0;
    for (unsigned i = 0; i < footprint->tap_count; i++)
        sum += (int32_t)fields[i] * footprint->taps[i].weight;
    if (bit_count == 8 && is_signed)
        sum += ((sum >> 4) * 257 + 1024) >> 11; // nearly 32767 / (127 * 256) times as much
    else
        sum = (sum * (bit_count == 8 ? 257 : 1) + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
    return isa_bits_F32(is_signed ? (float)MAX(sum, -INT16_MAX) / INT16_MAX : (float)sum / UINT16_MAX);
}

static uint32_t blend(const Texture *texture, const Footprint *footprint, const IsaTexel *texels,
                      unsigned component) {
    const IsaTexelLayout *layout = &texture->layout;
    uint32_t fields[MAX_TAPS] = {0};
    for (unsigned i = 0; i < footprint->tap_count; i++)
        fields[i] =
            footprint->taps[i].place != TAP_UNUSED ? isa_texel_field(layout, &texels[i], component) : 0;
    if (texture->srgb_components >> component & 1)
        return blend_floats(&srgb_colors, footprint, fields);
    switch (layout->encoding) {
    case ISA_ENCODING_FLOAT: return blend_floats(&singles, footprint, fields);
    case ISA_ENCODING_SMALL_FLOAT: return blend_floats(&halves, footprint, fields);
    case ISA_ENCODING_UNORM:
    case ISA_ENCODING_SNORM:
        return blend_fractions(layout->encoding == ISA_ENCODING_SNORM, layout->bit_count[component],
                               footprint, fields);
    default: return fields[0]; // integers are never blended
    }
}

static IsaTexel decode(const Texture *texture, const IsaTexel *bytes) {
    IsaTexel components = isa_texel_decode(&texture->layout, bytes);
    EACH_LANE (i, texture->srgb_components)
        components.at[i] =
            isa_bits_F32((float)srgb_table[isa_texel_field(&texture->layout, bytes, i)] / 16384);
    for (unsigned i = 0; texture->layout.encoding == ISA_ENCODING_SMALL_FLOAT && i < ISA_TEXEL_COMPONENTS;
         i++) {
        if (components.at[i] == singles.nan_bits) // it keeps its sign and payload
            components.at[i] =
                (uint32_t)sign_extend(isa_texel_field(&texture->layout, bytes, i), 16) << 13 | 0x7f800000;
    }
    return components;
}

IsaTexel texture_filter_one(const Texture *texture, const IsaTexel *bytes, bool is_filtered) {
    static const Footprint alone = {.tap_count = QUAD_TAPS,
                                    .taps = {{.weight = WHOLE_WEIGHT, .place = TAP_INSIDE}}};
    if (!is_filtered)
        return decode(texture, bytes);
    IsaTexel result = {0};
    for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS && texture->layout.bit_count[i]; i++)
        result.at[i] = blend(texture, &alone, bytes, i);
    return result;
}

IsaTexel texture_filter(const Texture *texture, const TextureRequest *request, const Footprint *footprint,
                        const IsaTexel *texels) {
    IsaTexel result = {0};
    if (request->op.mode == ISA_TEX_GATHER) {
        for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS; i++)
            result.at[i] =
                texture_filter_one(texture, &texels[gathered_tap(i)], true).at[request->op.component];
    } else if (footprint->is_blended) {
        for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS && texture->layout.bit_count[i]; i++)
            result.at[i] = blend(texture, footprint, texels, i);
    } else {
        result = decode(texture, texels);
    }
    return result;
}

static float srgb_code(float light) {
    unsigned code = 0;
    while (code < UINT8_MAX && light * 2 * 16384 >= (float)(srgb_table[code] + srgb_table[code + 1]))
        code++;
    return (float)code / UINT8_MAX;
}

// The border is stored like any texel. Fractions round with ties towards zero, halves are cut short, and
// integers take the low bits of the floats.
IsaTexel texture_border(const Texture *texture) {
    IsaTexelLayout layout = texture->layout;
    IsaTexel components;
    for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS; i++) {
        float color = texture->described.border[i];
        if (texture->srgb_components >> i & 1)
            color = srgb_code(color);
        if (layout.encoding <= ISA_ENCODING_SNORM && layout.bit_count[i]) {
            float greatest = (float)low_bits(layout.bit_count[i] - (layout.encoding == ISA_ENCODING_SNORM));
            color = copysignf(ceilf(fabsf(color) * greatest - 0.5F), color) / greatest;
        }
        if (layout.encoding == ISA_ENCODING_SMALL_FLOAT)
            color = isa_from_f16(isa_round_f16(color, ISA_TO_ZERO));
        memcpy(&components.at[i], &color, sizeof color);
        if (layout.encoding >= ISA_ENCODING_UINT)
            components.at[i] &= low_bits(layout.bit_count[i]);
    }
    layout.encoding = MIN(layout.encoding, ISA_ENCODING_UINT);
    return isa_texel_encode(&layout, &components, true);
}
