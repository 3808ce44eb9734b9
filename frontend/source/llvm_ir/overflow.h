#pragma once

#include "base/text.h"

// Spells out llvm.umul.with.overflow and llvm.uadd.with.overflow, by which `new T[n]` finds its size.
void llvm_expand_checked_arithmetic(const char *module, Text *out);
