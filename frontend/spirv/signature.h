// An entry point as its caller sees it.
#pragma once

#include "frontend/builder/builder.h"
#include "frontend/spirv/names.h"

typedef struct {
    const SpirvInstr *entry_point;
    const SpirvFunction *function;
    IsaSignature signature;
    BuildParams params;
    // For each parameter, the variable or the function's parameter that it is or is part of.
    LIST(const SpirvInstr *) variables;
} SpirvKernel;

SpirvKernel spirv_read_kernel(SpirvModule *module, const SpirvInstr *entry_point);
// Gives overloaded kernels names that tell them apart.
void spirv_name_overloads(SpirvModule *module, SpirvKernel *kernels, uint32_t count);

// The parameters of each flavour.
void spirv_read_kernel_params(SpirvModule *module, SpirvKernel *kernel, NameList declared_types);
void spirv_read_shader_params(SpirvModule *module, SpirvKernel *kernel);
// Gives it its launch words.
void spirv_add_param(SpirvModule *module, SpirvKernel *kernel, IsaParam param, const SpirvInstr *variable);
