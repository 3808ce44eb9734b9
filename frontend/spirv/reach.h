// What an entry point uses.
#pragma once

#include "frontend/spirv/module.h"

// Sets `is_reached` of every function and variable that the entry point can use.
void spirv_mark_reached(SpirvModule *module, const SpirvInstr *entry_point);
// How many instructions the function has with all its calls inlined; a recursive call counts as one.
uint64_t spirv_inlined_size(SpirvModule *module, uint32_t function_id);
