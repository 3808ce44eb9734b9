// How clang and the translator are run for CUDA and HIP.
#pragma once

#include "frontend/source/compiler.h"

// The scratch folder that holds our headers.
#define CUDA_HEADERS_FOLDER "toolkit"

// Arguments for both of clang's passes over a file. The warnings are errors in clang, for what nvcc accepts.
#define CUDA_CLANG_DIALECT                                                                                 \
    "-x", "hip", "-std=c++17", "--offload=spirv64", "-nogpulib", "-nogpuinc", "-fuse-cuid=none",           \
        "-Wno-unknown-warning-option", "-Wno-ignored-attributes", "-Wno-c++11-narrowing", "-Wno-register", \
        "-Wno-writable-strings", "-Wno-reserved-user-defined-literal", "-Wno-enum-constexpr-conversion",   \
        "-Wno-invalid-constexpr", "-Wno-missing-template-arg-list-after-template-kw",                      \
        "-Wno-dynamic-exception-spec", "-Wno-vla-cxx-extension", "-Wno-cuda-compat", "-Wno-section"

// Begins the step that runs clang. The caller adds the source.
void cuda_plan_clang(const Compilation *compilation, Recipe *recipe);
// Adds the steps from clang's output to SPIR-V, or to LLVM's assembly for a relocatable unit.
void cuda_plan_translation(const Compilation *compilation, Recipe *recipe);
// The steps that remain for such units, once they are linked.
void cuda_plan_linked_translation(Recipe *recipe, bool optimize, bool exposes_variables);
// Whether source uses the texture or surface references of CUDA 11, which the headers then declare.
bool cuda_names_references(const char *text);
#define CUDA_REFERENCES_OPTION "-D__SIMT_NAMES_REFERENCES"
