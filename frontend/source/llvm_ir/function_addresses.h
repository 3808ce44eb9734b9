// Pointers to functions, and the tables of C++ classes, which clang and llvm-spirv both get wrong for SPIR-V.
#pragma once

#include "base/text.h"

// For `(void *)function` and pointers to members, clang writes a `bitcast` between address spaces, which LLVM
// refuses to read. This makes it an `addrspacecast`, and comes before any of LLVM's programs.
void llvm_correct_casts(const char *module, Text *out);
// Before llvm-spirv: rewrites the uses of a function's address that it cannot translate.
void llvm_legalize_function_addresses(const char *module, Text *out);
