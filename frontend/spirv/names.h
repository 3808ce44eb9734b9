// Names as the source spells them. All results live as long as the module.
#pragma once

#include "frontend/builder/cxx_names.h"
#include "frontend/spirv/module.h"

// Launches know program variables by name, yet two functions may each have a `static int n`.
void spirv_count_namesakes(SpirvModule *module);
// Of a variable or a parameter; NULL where it has none. A second program variable "n" is "n#2".
const char *spirv_variable_name(SpirvModule *module, uint32_t id, IsaSpace space);
// In OpenCL C for a kernel, in GLSL for a shader.
const char *spirv_type_name(SpirvModule *module, const SpirvType *type);
