// Limits that must hold before validation: the validator walks each type as a tree, by recursion.
#pragma once

#include "frontend/spirv/module.h"

void spirv_check_type_limits(SpirvModule *module);
