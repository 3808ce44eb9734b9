// The IR's invariants, checked between passes.
#pragma once

#include "frontend/ir/ir.h"

// Fails with the pass's name unless edges agree, blocks are well formed, widths fit and definitions dominate
// their uses.
void ir_verify(IrFunction *function, const char *after_pass);
