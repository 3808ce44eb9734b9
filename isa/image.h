// Images, their formats, and OpenCL's samplers. An image is a buffer of texels in rows; texture.h has how
// programs reach one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off

// X(name, the component in each channel). In the order of OpenCL's constants, from CL_R on.
#define ISA_CHANNEL_ORDERS(X) \
    X(R, "r") X(A, "a") X(RG, "rg") X(RA, "ra") X(RGB, "rgb") X(RGBA, "rgba") X(BGRA, "bgra") X(ARGB, "argb") \
    X(INTENSITY, "i") X(LUMINANCE, "l") X(RX, "r") X(RGX, "rg") X(RGBX, "rgb") X(DEPTH, "r")

// X(name, spelling, encoding, bytes of a channel or of a packed texel, bits of a packed texel's r, g, b and a).
// In the order of OpenCL's constants, from CL_SNORM_INT8 on; the last three are Vulkan's.
#define ISA_CHANNEL_TYPES(X) \
    X(SNORM8, "snorm8", SNORM, 1, 0, 0, 0, 0)               X(SNORM16, "snorm16", SNORM, 2, 0, 0, 0, 0) \
    X(UNORM8, "unorm8", UNORM, 1, 0, 0, 0, 0)               X(UNORM16, "unorm16", UNORM, 2, 0, 0, 0, 0) \
    X(UNORM565, "unorm565", UNORM, 2, 5, 6, 5, 0)           X(UNORM555, "unorm555", UNORM, 2, 5, 5, 5, 0) \
    X(UNORM101010, "unorm101010", UNORM, 4, 10, 10, 10, 0) \
    X(SINT8, "sint8", SINT, 1, 0, 0, 0, 0)                  X(SINT16, "sint16", SINT, 2, 0, 0, 0, 0) \
    X(SINT32, "sint32", SINT, 4, 0, 0, 0, 0)                X(UINT8, "uint8", UINT, 1, 0, 0, 0, 0) \
    X(UINT16, "uint16", UINT, 2, 0, 0, 0, 0)                X(UINT32, "uint32", UINT, 4, 0, 0, 0, 0) \
    X(HALF, "half", SMALL_FLOAT, 2, 0, 0, 0, 0)             X(FLOAT, "float", FLOAT, 4, 0, 0, 0, 0) \
    X(UNORM1010102, "unorm1010102", UNORM, 4, 10, 10, 10, 2) X(UINT1010102, "uint1010102", UINT, 4, 10, 10, 10, 2) \
    X(FLOAT111110, "float111110", SMALL_FLOAT, 4, 11, 11, 10, 0)

typedef enum {
#define X(name, ...) ISA_ORDER_##name,
    ISA_CHANNEL_ORDERS(X)
#undef X
    ISA_ORDER_COUNT
} IsaChannelOrder;

typedef enum {
#define X(name, ...) ISA_CHANNEL_##name,
    ISA_CHANNEL_TYPES(X)
#undef X
    ISA_CHANNEL_TYPE_COUNT
} IsaChannelType;

// clang-format on

typedef struct {
    IsaChannelOrder order;
    IsaChannelType type;
} IsaImageFormat;

// What a kernel declares of an image.
typedef struct {
    uint8_t dimensions;            // 1 to 3, not counting the layers of an array
    bool is_array, is_buffer;      // is_buffer: image1d_buffer_t, or a shader's texel buffer
    bool is_readable, is_writable; // its access qualifier
    bool has_format;               // a shader may fix the format, and the image must then have it
    IsaImageFormat format;
} IsaImageType;

// An image in memory. The layers of an array are its last axis: y for a 1D array, z for a 2D array.
typedef struct {
    IsaImageFormat format;
    uint32_t size[3];        // in texels; 1 along the axes that it lacks
    uint32_t pitch_bytes[2]; // from one y to the next, and from one z to the next
} IsaImage;

// A sampler is one word: an addressing mode ORed with flags, all with the values of OpenCL C's constants.
enum {
    ISA_SAMPLER_NORMALIZED = 1,
    ISA_ADDRESS_NONE = 0,
    ISA_ADDRESS_CLAMP_TO_EDGE = 2,
    ISA_ADDRESS_CLAMP = 4,
    ISA_ADDRESS_REPEAT = 6,
    ISA_ADDRESS_MIRRORED_REPEAT = 8,
    ISA_ADDRESS_MASK = 14,
    ISA_SAMPLER_LINEAR = 32,
};

typedef enum {
    ISA_ENCODING_UNORM,
    ISA_ENCODING_SNORM,
    ISA_ENCODING_SMALL_FLOAT, // half, or its top bits without the sign
    ISA_ENCODING_FLOAT,
    ISA_ENCODING_UINT,
    ISA_ENCODING_SINT,
} IsaEncoding;

enum { ISA_TEXEL_COMPONENTS = 4, ISA_ALPHA = 3 };

// Where red, green, blue and alpha lie in a texel. None straddles two words.
typedef struct {
    IsaEncoding encoding;
    uint8_t size_bytes;
    uint8_t first_bit[ISA_TEXEL_COMPONENTS];
    uint8_t bit_count[ISA_TEXEL_COMPONENTS]; // 0 for a component that the format lacks
    uint8_t stored;                          // a bit for each component that a write keeps
    bool border_is_opaque;                   // OpenCL's border has an alpha of 1
} IsaTexelLayout;

// The four components as floats or integers; or a texel's bytes, as they lie in memory.
typedef struct {
    uint32_t at[ISA_TEXEL_COMPONENTS];
} IsaTexel;

// 0 where the order and the type do not go together.
uint32_t isa_texel_bytes(IsaImageFormat format);
const char *isa_channel_order_name(IsaChannelOrder order); // "RGBA"
const char *isa_channel_type_name(IsaChannelType type);    // "unorm8"
// The format must be one with a texel size.
IsaTexelLayout isa_texel_layout(IsaImageFormat format);

// The bits of a component that the format has, with the sign extended in the signed encodings.
static inline uint32_t isa_texel_field(const IsaTexelLayout *layout, const IsaTexel *bytes,
                                       unsigned component) {
    unsigned first = layout->first_bit[component], spare = 32 - layout->bit_count[component];
    uint32_t at_top = bytes->at[first / 32] << (spare - first % 32);
    bool is_signed = layout->encoding == ISA_ENCODING_SNORM || layout->encoding == ISA_ENCODING_SINT;
    return is_signed ? (uint32_t)((int32_t)at_top >> spare) : at_top >> spare;
}

// From bytes to components. Those that the format lacks are 0.
IsaTexel isa_texel_decode(const IsaTexelLayout *layout, const IsaTexel *bytes);
// The reverse, which rounds and saturates. Vulkan's signed fractions are symmetric: they stop at -1.0, where
// OpenCL's go on to the least integer.
IsaTexel isa_texel_encode(const IsaTexelLayout *layout, const IsaTexel *components, bool is_symmetric);
