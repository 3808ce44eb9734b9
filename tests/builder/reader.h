// A whole reader with no input format: its input is a C function that calls the builder.
#pragma once

#include "frontend/builder/builder.h"
#include "tests/support/kernel.h"

// The module "k.toy", with `kernel void k(global uint *out, uint n)`, all on line 7. It lasts until the test
// ends.
FrontendModule *reader_load(void (*body)(IrBuilder *b));
