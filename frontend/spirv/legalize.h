// glslang passes some of HLSL's loose typing on to SPIR-V, which does not allow it. Only invalid instructions
// are changed, so this is safe for a shader from anywhere.
#pragma once

#include "frontend/spirv/module.h"

// The module with valid instructions in their place, or no words if it has none of them.
SpirvCode spirv_legalize(SpirvModule *module);
