// Gives the copies of CUDA's vector types their full alignment, where clang has understated it.
#pragma once

#include "base/text.h"

void llvm_align_vector_copies(const char *module, Text *out);
// For the build as written: only the copies that surely assign such a type.
void llvm_align_proven_copies(const char *module, Text *out);
