// Undoes the faults of glslang in the SPIR-V that it makes. The output of a sound version stays as it is.
#pragma once

#include "frontend/source/recipe.h"

RecipeCorrection glslang_correct, glslang_correct_hlsl;
// For a text in which hlsl_rewrite has marked the products.
void glslang_correct_marked_hlsl(const char *name, const StringList *headers, Text *spirv);
