#pragma once

#include "base/text.h"

// Adds a kernel for each variable that the host can name; see FATBIN_VARIABLE_KERNEL.
void llvm_expose_variables(const char *module, Text *out);
// The same, before a link, for those that are private to their unit and so may have namesakes in others. The
// unit's name ends each kernel's.
void llvm_expose_unit_variables(const char *module, const char *unit, Text *out);
// In a unit, clang 15 gives a static variable a longer name once it has seen host code use it, and leaves
// earlier device code with the old one. This gives that code the new name.
void llvm_join_static_variables(const char *module, Text *out);
