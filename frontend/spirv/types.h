// Types and their layouts, and the constants that give arrays their lengths.
#pragma once

#include "frontend/spirv/module.h"

// Lays out every type, anew after a specialisation. Needs a valid module.
void spirv_read_types(SpirvModule *module);
// The bits of a scalar constant, which may be specialised or computed from others.
uint64_t spirv_constant_bits(SpirvModule *module, uint32_t id);
// The same for one that is not computed from others; false if it is.
bool spirv_stated_bits(const SpirvModule *module, const SpirvInstr *instr, uint64_t *bits);

const SpirvType *spirv_type(const SpirvModule *module, uint32_t type_id);
const SpirvType *spirv_pointee(const SpirvModule *module, const SpirvType *pointer);
// What a variable holds.
const SpirvType *spirv_contents(const SpirvModule *module, const SpirvInstr *variable);
// The type itself, or the innermost element of an array.
const SpirvType *spirv_innermost(const SpirvType *type);
// The component type of a vector or a cooperative matrix, or the type itself.
const SpirvType *spirv_scalar(const SpirvType *type);
// The type of a composite's part; adds its place in bytes and in scalars to the totals.
const SpirvType *spirv_part(const SpirvModule *module, const SpirvType *type, uint64_t index,
                            uint64_t *offset_bytes, uint64_t *first_scalar);
// Fields are listed up to FRONTEND_MAX_VALUE_SCALARS.
IsaLayout spirv_layout(SpirvModule *module, const SpirvType *type);
// Fails if a field lies past the layout's size, which the validator does not check.
void spirv_require_within(const SpirvModule *module, IsaLayout layout);
// Reading and writing are both allowed, unless the type itself says otherwise.
IsaImageType spirv_image_type(const SpirvModule *module, const SpirvType *image);
