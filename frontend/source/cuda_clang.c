#include "frontend/source/cuda_clang.h"

#include <string.h>

#include "frontend/source/cccl.h"
#include "frontend/source/llvm.h"
#include "frontend/source/llvm_ir/cast_alignment.h"
#include "frontend/source/llvm_ir/function_addresses.h"
#include "frontend/source/llvm_ir/host_variables.h"
#include "frontend/source/llvm_ir/index_variables.h"
#include "frontend/source/llvm_ir/rewrite.h"

bool cuda_names_references(const char *text) {
    return strstr(text, "BindTexture") || strstr(text, "BindSurface") || strstr(text, "\ntexture<") ||
           strncmp(text, "texture<", strlen("texture<")) == 0;
}

void cuda_plan_clang(const Compilation *compilation, Recipe *recipe) {
    recipe->is_whole_program = compilation->is_for_fatbin;
    llvm_plan_clang(compilation, recipe);
    RECIPE_ADD(recipe, CUDA_CLANG_DIALECT, "--cuda-device-only", "-fno-math-errno", "-isystem");
    recipe_add_scratch_argument(recipe, CUDA_HEADERS_FOLDER);
    RECIPE_ADD(recipe, "-include", "simt/simt.cuh");
    // The driver drops -g for HIP on SPIR-V.
    RECIPE_ADD(recipe, "-Xclang", "-dwarf-version=5", "-Xclang", "-debug-info-kind=standalone");
    if (compilation->language == SOURCE_HIP)
        RECIPE_ADD(recipe, "-D__SIMT_HIP", "-include", "simt/hip.cuh");
    if (cuda_names_references(text_string(&compilation->text)))
        RECIPE_ADD(recipe, CUDA_REFERENCES_OPTION);
    LIST_EACH (remap, compilation->remaps)
        RECIPE_ADD(recipe, "-Xclang", "-remap-file", "-Xclang", *remap);
    if (compilation->unit)
        RECIPE_ADD(recipe, "-Xclang", "-fgpu-rdc", "-Xclang",
                   arena_format(&recipe->arena, "-cuid=%s", compilation->unit));
}

void cuda_plan_translation(const Compilation *compilation, Recipe *recipe) {
    recipe_add_rewrite(recipe, llvm_keep_wanted_kernel, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    bool keeps_kernels = compilation->is_for_fatbin || cccl_owns_kernel(compilation->request->entry);
    recipe_add_rewrite(recipe, keeps_kernels ? llvm_strip_libraries : llvm_strip_libraries_and_their_kernels,
                       llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    RECIPE_ADD(recipe, keeps_kernels ? "all kernels" : "own kernels"); // for the cache's key
    recipe_add_rewrite(recipe, llvm_correct_casts, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    recipe_add_rewrite(recipe, llvm_define_index_variables, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    recipe_add_rewrite(recipe, llvm_apply_launch_bounds, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    if (compilation->unit)
        recipe_add_rewrite(recipe, llvm_join_static_variables, llvm_rewrite_version, LLVM_OBJECT,
                           LLVM_OBJECT);
    else
        cuda_plan_linked_translation(recipe, compilation->request->optimize, compilation->is_for_fatbin);
}

// Both builds expose the variables, so that both keep all of them, and tell namesakes apart alike.
void cuda_plan_linked_translation(Recipe *recipe, bool optimize, bool exposes_variables) {
    if (exposes_variables)
        recipe_add_rewrite(recipe, llvm_expose_variables, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    if (!optimize)
        recipe_add_rewrite(recipe, llvm_align_proven_copies, llvm_rewrite_version, LLVM_OBJECT, LLVM_OBJECT);
    llvm_plan_translation(recipe, optimize);
    RECIPE_ADD(recipe, "--spirv-ext=+SPV_INTEL_function_pointers,+SPV_INTEL_kernel_attributes");
}
