// Compiles the kernels of a CUDA or HIP file of which other parts do not compile, most often because its host
// code needs a library that is not here.
#pragma once

#include "frontend/source/compiler.h"
#include "frontend/source/recovery/pruning.h"

// Adds the steps from source to SPIR-V, of which clang's is the first. Preprocessed source holds every
// header.
typedef bool RecoveryPlanner(const Compilation *compilation, bool is_preprocessed, Recipe *recipe,
                             Error *error);

// Plans the plain compilation, with recovery for when clang finds errors. `compilation` must last as long.
bool recovery_plan(const Compilation *compilation, RecoveryPlanner *plan, Recipe *recipe, Error *error);
// Plans a list of the file's kernel templates, which needs no more than the preprocessor.
bool recovery_plan_template_list(const Compilation *compilation, RecoveryPlanner *plan, Recipe *recipe,
                                 Error *error);
