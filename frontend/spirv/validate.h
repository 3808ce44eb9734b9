// Validation, for ourselves and for a real driver, which may crash on an invalid module.
#pragma once

#include "frontend/spirv/module.h"

// The rules that a module is held to. A zeroed one gives SPIR-V's own.
typedef struct {
    bool is_vulkan;
    bool has_vulkan_1_3, has_scalar_layout, has_standard_uniform_layout; // the device's
    bool allows_hlsl; // which passes buffers and images to functions; only inlining makes that legal
} SpirvRules;

// The error is the validator's reason.
bool spirv_obeys(const uint32_t *words, size_t word_count, SpirvRules rules, Error *error);
// Fails with the validator's message.
void spirv_validate(SpirvModule *module);
