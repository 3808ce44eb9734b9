// An entry point and its parameters.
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

// The parameters of each flavour.
void spirv_read_kernel_params(SpirvModule *module, SpirvKernel *kernel, StringList declared_types);
void spirv_read_shader_params(SpirvModule *module, SpirvKernel *kernel);

static inline void spirv_add_param(SpirvModule *module, SpirvKernel *kernel, IsaParam param,
                                   const SpirvInstr *variable) {
    build_add_param(&module->arena, module->failure, &kernel->signature, &kernel->params, param);
    LIST_PUSH(&module->arena, kernel->variables, variable);
}
