// OpenCL C and C++ for OpenCL.
#include <string.h>

#include "base/bits.h"
#include "base/embed.h"
#include "base/prefix.h"
#include "frontend/source/llvm.h"

EMBED_TEXT(opencl_prelude, "frontend/source/opencl_prelude.h");

static const OptionRule option_rules[] = {
    {"-cl-std=", OPTION_PREFIX, NULL},
    {"-cl-single-precision-constant", OPTION_FLAG, NULL},
    {"-cl-denorms-are-zero", OPTION_FLAG, NULL},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OPTION_FLAG, NULL},
    {"-cl-opt-disable", OPTION_FLAG, NULL},
    {"-cl-mad-enable", OPTION_FLAG, NULL},
    {"-cl-no-signed-zeros", OPTION_FLAG, NULL},
    {"-cl-unsafe-math-optimizations", OPTION_FLAG, NULL},
    {"-cl-finite-math-only", OPTION_FLAG, NULL},
    {"-cl-fast-relaxed-math", OPTION_FLAG, NULL},
    {"-cl-uniform-work-group-size", OPTION_FLAG, NULL},
    {"-cl-kernel-arg-info", OPTION_FLAG, ""},
    {"-cl-strict-aliasing", OPTION_FLAG, ""},
    {"-cl-no-subgroup-ifp", OPTION_FLAG, ""},
    {"-cl-nv-", OPTION_PREFIX, ""},
    {"-ffp-contract=off", OPTION_FLAG, NULL},
    {"-w", OPTION_FLAG, NULL},
    {"-W", OPTION_PREFIX, NULL},
    {"-g", OPTION_FLAG, ""},
    {"-O", OPTION_PREFIX, ""},
    {0},
};

// clang claims every extension for SPIR, and kernels test those macros to choose their code.
static const char absent_extensions[] =
    "-cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2,-cl_intel_subgroups,-cl_intel_subgroups_short,"
    "-cl_intel_device_side_avc_motion_estimation,-cl_arm_integer_dot_product_int8,"
    "-cl_arm_integer_dot_product_accumulate_int8,-cl_arm_integer_dot_product_accumulate_int16,"
    "-cl_arm_integer_dot_product_accumulate_saturate_int8,-cl_khr_depth_images,-cl_khr_gl_msaa_sharing,"
    "-cl_khr_mipmap_image,-cl_khr_mipmap_image_writes,-cl_khr_srgb_image_writes";

// From this version on, clang always loads and stores a vector of three as one of four.
enum { FIRST_CLANG_THAT_WIDENS_VEC3 = 20 };

bool opencl_plan_object(const Compilation *compilation, Recipe *recipe, Error *error) {
    llvm_plan_clang(compilation, recipe);
    recipe_add_file(recipe, "prelude.h", opencl_prelude, strlen(opencl_prelude));
    RECIPE_ADD(recipe, "-target", "spir64", "-cl-kernel-arg-info", "-Xclang", absent_extensions,
               "-D__OPENCL_VERSION__=120", "-include");
    recipe_add_scratch_argument(recipe, "prelude.h");
    if (tools_clang_version(recipe->tool_paths[TOOL_CLANG]) < FIRST_CLANG_THAT_WIDENS_VEC3)
        RECIPE_ADD(recipe, "-Xclang", "-fpreserve-vec3-type");
    if (compilation->language == SOURCE_OPENCL_CPP)
        RECIPE_ADD(recipe, "-x", "clcpp");
    else // with C99's rules, a function marked inline would be left undefined
        RECIPE_ADD(recipe, "-x", "cl", "-cl-std=CL1.2", "-fgnu89-inline");
    return llvm_plan_source(compilation, NULL, recipe, error);
}

static bool plan(const Compilation *compilation, Recipe *recipe, Error *error) {
    if (!opencl_plan_object(compilation, recipe, error))
        return false;
    llvm_plan_translation(recipe, compilation->request->optimize);
    return true;
}

// clang only says that the names of later versions are unknown.
static void advise(const Compilation *compilation, Error *error) {
    static const char *const symptoms[] = {"identifier 'sub_group_",    "identifier 'get_sub_group_",
                                           "identifier 'work_group_",   "identifier 'memory_order_",
                                           "identifier 'atomic_fetch_", "identifier 'atomic_load",
                                           "identifier 'atomic_store",  "type name 'atomic_"};
    bool has_version = compilation->language == SOURCE_OPENCL_CPP, has_symptom = false;
    LIST_EACH (option, compilation->options)
        has_version |= starts_with(*option, "-cl-std=");
    for (size_t i = 0; i < COUNT_OF(symptoms); i++)
        has_symptom |= strstr(error->message, symptoms[i]) != NULL;
    if (has_symptom && !has_version)
        error_reword(error, "%s\nThis looks like OpenCL C 2.0, which needs the build option -cl-std=CL2.0.",
                     error->message);
}

const Compiler opencl_compiler = {option_rules, tools_find_llvm, plan, advise};
