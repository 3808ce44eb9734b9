// Rewrites the LLVM text that came from SPIR-V for one driver and one launch.
#pragma once

#include "host/compare/opencl/variables.h"
#include "host/compare/run.h"

typedef struct {
    const PlanStep *step;
    Route route;                      // any but the source
    const DeviceVariables *variables; // that have been moved out of the module
} Retargeting;

// The text is as `opt -S` prints it, with opaque pointers.
void retarget_module(const char *text, const Retargeting *target, Text *output);
