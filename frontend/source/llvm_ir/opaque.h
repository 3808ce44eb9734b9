// Operations that LLVM's optimiser must move and share, but not evaluate.
#pragma once

#include "base/text.h"

// Before the optimiser, and after it.
void llvm_hide_operations(const char *module, Text *out);
void llvm_reveal_operations(const char *module, Text *out);
