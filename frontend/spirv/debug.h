// What a module says about its source: lines, the names of variables, and through debug_types.h their types.
#pragma once

#include "frontend/spirv/debug_instr.h"

// Gives every instruction its location. Where the module states no lines or names, the notes do.
void spirv_read_debug_information(SpirvModule *module, const SpirvTextNote *notes, size_t note_count);
// The index of the file that holds a function, a block or a variable. For anything else, or where the
// description is malformed, the module's own file stands in.
uint16_t spirv_debug_file(SpirvModule *module, DebugInstr described);
// Whether the file is one of simt's own headers, which users never see.
bool spirv_is_own_header(const SpirvModule *module, uint16_t file);
// See isa/library_files.h. The module's own file is never one.
bool spirv_is_library_file(const SpirvModule *module, uint16_t file);
