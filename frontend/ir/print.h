// The IR as text, for people and for the tests of passes.
//
//     block1:
//       %w2 = phi 0 block0, %w4 block1
//       %w3 = load.global.32 [$in:64 + %w2*4 + 8] if %p1  ; line 12
//       %w4:u = add.32 %w2, 1 (no_wrap uniform)
//
// A value is a predicate (%p), a word (%w) or two words (%d), numbered in the order of the text. After `:`
// its definition has the letter of its register file, if that is the uniform or the spill file. A 64-bit
// constant or launch value ends in `:64`, &name is a variable's address, braces hold a tuple, and parentheses
// hold flags.
#pragma once

#include "base/text.h"
#include "frontend/ir/ir.h"

typedef struct {
    unsigned flag;
    const char *name;
} IrFlagName;

// The last has no name.
extern const IrFlagName ir_flag_names[];

void ir_print(IrFunction *function, Text *text);
