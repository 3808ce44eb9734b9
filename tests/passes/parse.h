// Reads the text of frontend/ir/print.h, as far as the cases need it, so that a pass can be given any input.
#pragma once

#include "frontend/ir/ir.h"

// The kernel is k(global uint *in, global uint *out, uint n). It has `local uint tile[64]` and `uint
// cell[2]`. Values may have any names after their %p, %w or %d. The function lasts until the test ends.
IrFunction *parse_function(const char *text, FrontendTarget target, Failure *failure);
