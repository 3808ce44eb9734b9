// Changes to PTX as text, for a program that loads modules itself. Each appends to a Text, and may unwind.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *name, *text; // the text must be one that ptx_load takes
} PtxUnit;

// Makes one module of several, in which each `.extern` that is used has its definition. `max_registers`,
// unless it is 0, becomes the .maxnreg of each kernel that has none.
bool ptx_link(const PtxUnit *units, size_t count, uint32_t max_registers, Text *linked, Error *error);
// The module, and after it a kernel for each .global and .const variable, which refers to that variable. Its
// name is the prefix and the variable's.
bool ptx_expose_variables(PtxUnit unit, const char *prefix, Text *exposed, Error *error);
