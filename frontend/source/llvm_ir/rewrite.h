// What is done to a module between LLVM's programs. Each function reads a module's text and appends the new
// one. They know instructions by their tokens (see line.h), so no name or string of a user's can trigger
// them.
#pragma once

#include "base/text.h"

// Changes with the code of this folder, for the cache's key.
extern const char llvm_rewrite_version[];

// Before the optimiser: keeps it from deciding what the language leaves undefined.
void llvm_guard(const char *module, Text *out);
// After it: takes those guards away.
void llvm_unguard(const char *module, Text *out);
// Turns the annotations that stand for __launch_bounds__ into what llvm-spirv translates.
void llvm_apply_launch_bounds(const char *module, Text *out);
// For a file whose host code will not run: lets the kernels go that it launches through Thrust or CUB.
void llvm_drop_library_kernels(const char *module, Text *out);
// Before llvm-spirv: replaces what that cannot translate.
void llvm_legalize(const char *module, Text *out);
