// From our SPIR-V to code that a driver takes: LLVM bitcode for an older PoCL, PTX for NVIDIA's, and for the
// others SPIR-V that needs nothing of the simulator.
#pragma once

#include "host/compare/opencl/retarget.h"

// Replaces the SPIR-V in `code` by this launch's kernel alone, with its dynamic shared memory. `llvm_version`
// is that of the LLVM inside the driver, or 0 where it has none or does not say.
bool translate_spirv(const Retargeting *target, unsigned llvm_version, Text *code, Error *error);
