// The stock compilers, and assembly that states no version, break some rules of SPIR-V that have no bearing
// on what a kernel computes. Lowering copes with each, and the validator is shown a copy that conforms.
#pragma once

#include "frontend/spirv/module.h"

// A driver's copy computes what the module does. The validator's is the same, but for pointers to functions
// and old storage buffers, which it is shown stand-ins for.
typedef enum { SPIRV_FOR_VALIDATOR, SPIRV_FOR_DRIVER } SpirvConsumer;

// The copy lives as long as the module.
SpirvCode spirv_conforming_copy(SpirvModule *module, SpirvConsumer consumer);
