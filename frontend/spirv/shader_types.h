// A shader has no debug information about types, but its structs name their members. That is enough to tell a
// filler from a forgotten member, and to name the member in a finding.
#pragma once

#include "frontend/spirv/module.h"

// As spirv_layout, with the source's type if this is a struct. The size is the type's own, or the stride of
// an array of it.
IsaLayout spirv_shader_layout(SpirvModule *module, const SpirvType *type, uint64_t size_bytes);
// The source's type of a variable that no debug information describes, as far as SPIR-V's own type tells it.
// NULL if that holds no numbers.
const IsaSourceType *spirv_type_from_shape(SpirvModule *module, const SpirvType *type);
