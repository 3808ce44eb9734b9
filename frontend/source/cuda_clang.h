// How clang and the translator are run for CUDA and HIP.
#pragma once

#include "frontend/source/compiler.h"

// The scratch folder that holds our headers.
#define CUDA_HEADERS_FOLDER "toolkit"

// Begins the step that runs clang. The caller adds the source.
void cuda_plan_clang(const Compilation *compilation, Recipe *recipe);
// Adds the steps from clang's output to SPIR-V.
void cuda_plan_translation(const Compilation *compilation, Recipe *recipe);
