// clang keeps a run of bit-fields in one integer as wide as the run, such as an i24 or an i72. SPIR-V has
// none.
#pragma once

#include "base/text.h"

// Rewrites them with integers that SPIR-V has. A module that does more with them than bit-fields need, as
// with
// __int128, is left as it is, for the translator to refuse.
void llvm_split_odd_integers(const char *module, Text *out);
