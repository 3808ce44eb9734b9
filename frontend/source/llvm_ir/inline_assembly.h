#pragma once

#include "base/text.h"

// Turns each asm statement into the call of an imported function, whose name holds its constraints and its
// text. spirv/inline_ptx.h has the form.
void llvm_import_inline_assembly(const char *module, Text *out);
