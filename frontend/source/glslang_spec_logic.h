#pragma once

#include "frontend/spirv/writer.h"

// Newer versions of glslang compute `A && (N > 4)` of specialisation constants with a branch in whichever
// function first uses it, and then use the phi as a constant. Each such phi becomes a constant.
SpirvPass glslang_hoist_spec_logic;
