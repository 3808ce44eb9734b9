// Takes out of a module what is not understood, so that the rest can be validated and run.
#pragma once

#include "frontend/spirv/unknown.h"

// The module without what is not understood, and without all that depends on what is lacked. An entry point
// that does so keeps an empty body, and a refusal. Fails if no kernel is left.
SpirvCode spirv_prune(SpirvModule *module, const SpirvAssessment *assessments);
// Fails if the entry point has a refusal.
void spirv_require_known(const SpirvModule *module, const SpirvInstr *entry_point);
void spirv_list_warnings(const SpirvModule *module, Text *log);
