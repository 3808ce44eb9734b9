// An entry point as its caller sees it.
#pragma once

#include "frontend/spirv/params.h"

SpirvKernel spirv_read_kernel(SpirvModule *module, const SpirvInstr *entry_point);
// Gives overloaded kernels names that tell them apart.
void spirv_name_overloads(SpirvModule *module, SpirvKernel *kernels, uint32_t count);
