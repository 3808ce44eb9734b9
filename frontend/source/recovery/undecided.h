// A missing header may be meant to define a macro that a later #if tests. Passing over the header would then
// choose the other branch in silence, so such a condition is an error wherever it could reach a kernel.
#pragma once

#include "frontend/source/recovery/diagnostics.h"

// Adds an error for each such condition within a device function. Returns the error of the first that could
// reach further than its own function, or NULL. The user settles a macro with -D or -U among the `options`.
const char *undecided_find(const Unit *unit, const StringList *options, DiagnosticList *in_device_code);
