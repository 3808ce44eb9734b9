// Finds the source's type of what a kernel's module holds, and lays it out. SPIR-V's own types do not serve:
// they have no signedness and no member names, spell padding and bit-fields as integers, and since LLVM 17
// say `char` for what most pointers point to.
#pragma once

#include "frontend/spirv/debug_types.h"

// Its scalars are its members'. Bit-fields that share bytes make one unsigned number, and a union is its
// widest member.
IsaLayout spirv_source_layout(SpirvModule *module, const IsaSourceType *type);
// As C++ spells it, without typedefs and qualifiers.
const char *spirv_source_type_name(SpirvModule *module, const IsaSourceType *type);
// The layout of a variable's contents, or of their innermost element if they are an array.
IsaLayout spirv_variable_element(SpirvModule *module, uint32_t variable_id, const SpirvType *contents);
// The same for a type that no declaration describes.
IsaLayout spirv_undeclared_layout(SpirvModule *module, const SpirvType *type);
// The struct, union or vector of which a copy of this size moves one or more through the pointer, or NULL.
// The size is 0 if it is not known.
const IsaSourceType *spirv_copied_type(SpirvModule *module, uint32_t pointer_id, uint64_t size_bytes);
