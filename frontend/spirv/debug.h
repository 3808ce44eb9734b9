// What a module says about its source: lines, the names of variables, and through debug_types.h their types.
#pragma once

#include "frontend/spirv/module.h"

// Gives every instruction its location. Where the module states no lines or names, the notes do.
void spirv_read_debug_information(SpirvModule *module, const SpirvTextNote *notes, size_t note_count);
// Whether the instruction only describes the source.
bool spirv_is_debug_note(const SpirvModule *module, const SpirvInstr *instr);
