#pragma once

#include "base/text.h"

// Adds a kernel for each variable that the host can name; see FATBIN_VARIABLE_KERNEL.
void llvm_expose_variables(const char *module, Text *out);
