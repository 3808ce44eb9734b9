// How programs reach images: the operands of the texture instructions, and the descriptors of CUDA's objects.
//
// Each instruction takes a 64-bit handle. That of an image parameter has the parameter's number in its low
// word, and a sampler (image.h) in its high word. That of a texture or surface object is the address of an
// IsaTexture in global memory, so it may be stored, passed on, and differ between lanes.
//
// OP_TEXTURE reads and filters texels. A surface access or a write to an image is an ordinary load, store or
// atomic, whose address and guard come from OP_TEXEL_ADDRESS.
#pragma once

#include "isa/image.h"

// The places of the operands. Those that an instruction has no use for are absent.
enum {
    ISA_TEX_HANDLE,
    ISA_TEX_POINT,                     // x, y and z. For OP_TEXEL_ENCODE, the four components
    ISA_TEX_LAYER = ISA_TEX_POINT + 3, // an integer
    ISA_TEX_LEVEL,                     // of detail; an integer where the point is, and for a query
    ISA_TEX_DX, // how the point changes from one pixel to the next, and to the one below
    ISA_TEX_DY = ISA_TEX_DX + 3,
    ISA_TEX_OFFSET = ISA_TEX_DY + 3, // in whole texels
    ISA_TEX_OPERAND_COUNT = ISA_TEX_OFFSET + 3,
};

// clang-format off
// X(name, spelling): how OP_TEXTURE reads, what OP_TEXEL_ADDRESS does outside the image, and what
// OP_TEXTURE_QUERY asks.
#define ISA_TEXTURE_MODES(X) \
    X(SAMPLE, "sample")       /* filters at a point in floats */ \
    X(GATHER, "gather")       /* one component of each of the four texels that a filter would blend */ \
    X(SAMPLE_AT, "sample_at") /* at integers, through the sampler's address mode */ \
    X(FETCH, "fetch")         /* at integers, with no sampler */ \
    X(TRAP, "trap") X(CLAMP, "clamp") X(ZERO, "zero") \
    X(WIDTH, "width") X(HEIGHT, "height") X(DEPTH, "depth") X(LAYERS, "layers") X(LEVELS, "levels") \
    X(ORDER, "order") X(CHANNEL_TYPE, "channel_type") X(TEXEL_BYTES, "texel_bytes")

typedef enum {
#define X(name, spelling) ISA_TEX_##name,
    ISA_TEXTURE_MODES(X)
#undef X
} IsaTextureMode;
// clang-format on

typedef struct {
    uint8_t mode;       // IsaTextureMode
    uint8_t dimensions; // of the point: 3 for a cube
    uint8_t component;  // that a gather takes
    uint8_t size_bytes; // of a surface access, whose x counts bytes; 0 where x counts texels
    bool is_cube;
    bool is_parameter; // the handle is that of an image parameter
    bool is_coherent;  // the read sees the launch's own writes, as that of a storage image does
} IsaTextureOp;

// In the order of CUDA's constants.
typedef enum { ISA_WRAP, ISA_CLAMP_TO_EDGE, ISA_MIRROR, ISA_BORDER } IsaAddressMode;

enum { ISA_MAX_TEXTURE_LEVELS = 18, ISA_CUBE_FACES = 6 };
// Captures store descriptors with the rest of memory, so another layout needs another signature.
#define ISA_TEXTURE_SIGNATURE UINT64_C(0x31786574746d6973) // "simttex1"

// A texture or surface object. It has no implicit padding, and any bits in its members are safe to read.
typedef struct {
    uint64_t signature;
    uint64_t
        levels[ISA_MAX_TEXTURE_LEVELS]; // the address of each one's texels; after the first, without gaps
    IsaImage image;                     // the first level. A cube's faces count as layers
    float border[ISA_TEXEL_COMPONENTS];
    float level_bias, least_level, greatest_level;
    uint8_t level_count;
    uint8_t dimensions;       // 2 for a cube
    uint8_t address_modes[3]; // IsaAddressMode
    uint8_t is_layered, is_cube;
    uint8_t is_buffer; // linear memory, which only a fetch can read
    uint8_t is_array;  // memory that a GPU would keep in tiles, and not in rows
    uint8_t is_normalized, is_linear, blends_levels, is_srgb, is_seamless;
    uint8_t unused[2];
} IsaTexture;
