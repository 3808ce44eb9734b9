// The order of the passes, from what a reader built to what register assignment takes.
#pragma once

#include "base/text.h"
#include "frontend/ir/ir.h"

// The name of the IR as the reader left it, and the name that stands for every pass.
#define PIPELINE_INPUT "read"
#define PIPELINE_ALL "all"

typedef struct {
    const char *after; // the name of a pass. One that runs several times is printed each time
    Text *text;
} PipelineDump;

// Runs every pass that the function's build has, and verifies the IR after each. `dump` may be NULL.
void pipeline_run(IrFunction *function, const PipelineDump *dump);
// Whether a dump can be asked for after it. If not, the error lists those that it can.
bool pipeline_check_name(const char *name, bool optimize, Error *error);
