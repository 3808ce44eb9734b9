// OpenCL C's conversions between integers, which may name a rounding mode that means nothing.
#pragma once

#include "base/text.h"

// Before llvm-spirv: drops such modes, which it either leaves untranslated or turns into invalid SPIR-V.
void llvm_drop_integer_rounding(const char *module, Text *out);
