// Images, as ordinary memory. The format and the sampler are launch words, so the code branches on them;
// every lane goes the same way, and where they are constants the branches fold.
#pragma once

#include "frontend/spirv/lower/lower.h"

enum { TEXEL_COMPONENTS = 4, IMAGE_AXES = 3 };

typedef struct {
    IrBuilder *builder;
    IsaImageType type;
    IrValue *base, *size_bytes;
    IrValue *words[ISA_IMAGE_WORD_COUNT];
} Image;

// Red, green, blue and alpha: floats or integers, as the image's format has them.
typedef struct {
    IrValue *at[TEXEL_COMPONENTS];
} Texel;

// Those that the image lacks are NULL.
typedef struct {
    IrValue *at[IMAGE_AXES];
} Coordinates;

IrValue *image_contains(const Image *image, Coordinates position);
// Outside the image it is an address outside its memory, so that the access is reported.
IrValue *image_address(const Image *image, Coordinates position);
// Gives the border's colour where `guard` is false. The guard may be NULL.
Texel image_load(const Image *image, Coordinates position, IrValue *guard, bool as_floats);
void image_store(const Image *image, Coordinates position, IrValue *guard, bool as_floats, Texel texel);
// At a point in floats, moved by a whole number of texels; and at a position in integers.
Texel image_sample(const Image *image, IrValue *sampler_bits, Coordinates point, Coordinates offset,
                   bool as_floats);
Texel image_sample_at(const Image *image, IrValue *sampler_bits, Coordinates position, bool as_floats);
// The texel at an offset from the lowest corner of those that a filter would blend at the point.
Texel image_sample_corner(const Image *image, IrValue *sampler_bits, Coordinates point, Coordinates offset,
                          bool as_floats);

// A texel that each branch of the code sets.
typedef struct {
    IrVariable *at[TEXEL_COMPONENTS];
} TexelVariable;

TexelVariable texel_variable(IrBuilder *builder);
void texel_write(IrBuilder *builder, TexelVariable variable, Texel texel);
Texel texel_read(IrBuilder *builder, TexelVariable variable);
