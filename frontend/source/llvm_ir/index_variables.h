// A rewrite of clang's output for CUDA and HIP, like those of rewrite.h.
#pragma once

#include "base/text.h"

// Before the optimiser: gives threadIdx and its kin their values.
void llvm_define_index_variables(const char *module, Text *out);
