// CUDA and HIP, with no vendor's toolkit: clang compiles the device side against the headers in cuda/.
#include <string.h>

#include "frontend/source/cccl.h"
#include "frontend/source/cuda_clang.h"
#include "frontend/source/cuda_headers.h"
#include "frontend/source/cuda_options.h"
#include "frontend/source/llvm.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "frontend/source/recovery/recovery.h"
#include "frontend/source/recovery/shift_counts.h"

// A template is compiled only where host code launches it, or where the user names it with its arguments.
static const char *instantiation(Arena *arena, const char *entry) {
    bool is_template = entry && !cccl_owns_kernel(entry) && strchr(entry, '<') &&
                       entry[strlen(entry) - 1] == '>' && !strpbrk(entry, "(\n");
    return is_template
               ? arena_format(arena, "__attribute__((device, nodebug)) auto *" LLVM_WANTED_KERNEL " = &%s;\n",
                              entry)
               : NULL;
}

static bool plan_steps(const Compilation *given, bool is_preprocessed, Recipe *recipe, Error *error) {
    Compilation compilation = *given;
    if (!cuda_resolve_architecture(&recipe->arena, text_string(&compilation.text), &compilation.options,
                                   error))
        return false;
    cuda_resolve_flushing(&recipe->arena, &compilation.options);
    shift_counts_force_warnings(&recipe->arena, &compilation.options);
    cuda_add_headers(recipe, is_preprocessed);
    cuda_plan_clang(&compilation, recipe);
    RECIPE_ADD(recipe, "-Wno-pragma-once-outside-header"); // a .cuh file may be the main one
    if (!llvm_plan_source(&compilation, instantiation(&recipe->arena, compilation.request->entry), recipe,
                          error))
        return false;
    cuda_plan_translation(&compilation, recipe);
    return true;
}

static bool plan(const Compilation *compilation, Recipe *recipe, Error *error) {
    return recovery_plan(compilation, plan_steps, recipe, error);
}

bool cuda_plan_template_list(const Compilation *compilation, Recipe *recipe, Error *error) {
    return recovery_plan_template_list(compilation, plan_steps, recipe, error);
}

const Compiler cuda_compiler = {.options = cuda_option_rules, .find_tools = tools_find_llvm, .plan = plan};
