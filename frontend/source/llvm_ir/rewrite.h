// What is done to a module between LLVM's programs. Each function reads a module's text and appends the new
// one. They know instructions by their tokens (see line.h), so no name or string of a user's can trigger
// them.
#pragma once

#include "base/text.h"

// Changes with the code of this folder, for the cache's key.
extern const char llvm_rewrite_version[];

// After the linker: makes a module that has opaque pointers say so before anything else can.
void llvm_keep_pointers_opaque(const char *module, Text *out);
// Before the optimiser: keeps it from deciding what the language leaves undefined.
void llvm_guard(const char *module, Text *out);
// After it: takes those guards away.
void llvm_unguard(const char *module, Text *out);
// Turns the annotations that stand for __launch_bounds__ into what llvm-spirv translates.
void llvm_apply_launch_bounds(const char *module, Text *out);
// Leaves only the kernel that a device variable of this name points at, and takes the variable away.
#define LLVM_WANTED_KERNEL "__simt_kernel"
void llvm_keep_wanted_kernel(const char *module, Text *out);
// Takes the debug information from the functions of libraries, such as Thrust.
void llvm_strip_libraries(const char *module, Text *out);
// Where host code will not run, the kernels that it launches through a library go too.
void llvm_strip_libraries_and_their_kernels(const char *module, Text *out);
// Before llvm-spirv: replaces what that cannot translate.
void llvm_legalize(const char *module, Text *out);
