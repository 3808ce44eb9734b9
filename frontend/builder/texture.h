// Textures, surfaces and images, for any reader. isa/texture.h describes the instructions.
#pragma once

#include "frontend/builder/builder.h"

// The operands of one instruction. Those that it lacks are NULL.
typedef struct {
    IsaTextureOp op;
    IrValue *operands[ISA_TEX_OPERAND_COUNT];
} BuildTexture;

// The address of a texel, and whether the lane may access it.
typedef struct {
    IrValue *address, *guard;
} BuildTexel;

void build_texture_read(IrBuilder *b, const BuildTexture *texture, IrValue *components[ISA_TEXEL_COMPONENTS]);
IrValue *build_texture_query(IrBuilder *b, const BuildTexture *texture, IsaTextureMode question);
BuildTexel build_texel_address(IrBuilder *b, const BuildTexture *texture);
// One access of `count` elements, under the texel's guard. A load gives zeros where that fails.
void build_texel_load(IrBuilder *b, BuildTexel texel, uint32_t element_bytes, uint32_t count,
                      IrValue **values);
void build_texel_store(IrBuilder *b, BuildTexel texel, uint32_t element_bytes, uint32_t count,
                       IrValue *const *values);
// Stores four components in the image's format. `texel_bytes` is 0 where only the launch will tell.
void build_image_write(IrBuilder *b, const BuildTexture *texture, uint32_t texel_bytes,
                       IrValue *const components[ISA_TEXEL_COMPONENTS]);
