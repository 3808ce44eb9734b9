// Corrections of what glslang makes of HLSL, which rely on the order in which it writes an expression and on
// the names that it gives. See glslang_faults.c.
#pragma once

#include "frontend/spirv/writer.h"

// Single instructions get HLSL's meaning where glslang gives them GLSL's, or operands of the wrong type.
SpirvPass hlsl_correct_operations;
// No two resources share a binding.
SpirvPass hlsl_separate_bindings;
// Only the chosen arm of ?: runs, and the right side of && and || only when it decides, as in HLSL 2021.
SpirvPass hlsl_short_circuit;
// A buffer that is passed to a function takes its own counter along, and an unused counter is no parameter.
SpirvPass hlsl_connect_counters;
// The operands that hlsl_rewrite has marked lose their marks, and `i *= x` multiplies as floats.
SpirvPass hlsl_remove_marks;
// `*` multiplies two matrices component by component. Only for a text whose calls of mul are marked.
SpirvPass hlsl_correct_products;
