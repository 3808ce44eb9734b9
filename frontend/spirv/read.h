// From bytes to an indexed module, with its annotations, functions and debug information.
#pragma once

#include "frontend/spirv/writer.h"

// Only assembly has notes. The path names the first file.
void spirv_read(SpirvModule *module, const void *bytes, size_t size_bytes, const char *path,
                const SpirvTextNote *notes, size_t note_count);

// Reads the code as a module, and replaces it by what the pass makes of that. It stays as it is on an error.
bool spirv_rewrite(Text *code, SpirvPass *pass, Error *error);
