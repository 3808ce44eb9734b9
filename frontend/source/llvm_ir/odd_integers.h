// clang keeps a run of bit-fields in one integer as wide as the run, such as an i24 or an i72. SPIR-V has no
// such types.
#pragma once

#include "base/text.h"

// Rewrites them with integers that SPIR-V has. If a module does more with them than bit-fields and
// __int128 need, it is left as it is, for the translator to refuse.
void llvm_split_odd_integers(const char *module, Text *out);
