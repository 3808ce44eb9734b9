#include "host/compare/opencl/translate.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frontend/source/cache.h"
#include "host/compare/opencl/builtins.h"

#define LIBCLC_FOLDER "/usr/lib/clc"
#define LIBCLC_FILE "nvptx64--nvidiacl.bc"

// One launch's code on its way.
typedef struct {
    const char *symbol;    // of the kernel
    unsigned llvm_version; // of the tools to use; 0 for the usual ones
    Text *code;
    Error *error;
} Translation;

static void add_step(Recipe *recipe, Tool tool, const char *input, const char *output) {
    recipe_add_step(recipe, tool, output);
    recipe_add_scratch_argument(recipe, input);
}

static Recipe recipe_from(const Translation *translation, const char *name) {
    Recipe recipe = {.name = "the kernel's SPIR-V, translated for this driver,"};
    recipe_add_file(&recipe, name, translation->code->bytes, translation->code->length);
    return recipe;
}

// Runs the recipe and releases it. Its result replaces the code.
static bool run_recipe(const Translation *translation, Recipe *recipe) {
    SourceOutput output = {0};
    Error *error = translation->error;
    bool has_tools =
        translation->llvm_version
            ? tools_find_llvm_backend_of(&recipe->arena, translation->llvm_version, recipe->tool_paths, error)
            : tools_find_llvm_backend(&recipe->arena, recipe->tool_paths, error);
    bool is_made = has_tools && cache_run(recipe, &output, error);
    text_release(translation->code);
    *translation->code = output.code;
    output.code = (Text){0};
    source_output_release(&output);
    arena_release(&recipe->arena);
    return is_made;
}

static bool has_typed_pointers(const char *text) {
    LlvmLine line = {0};
    bool has_one = false;
    while (!has_one && llvm_read_line(&text, &line)) {
        for (uint32_t i = 0; i < line.tokens.count; i++)
            has_one |= llvm_is(&line, i, "*");
    }
    llvm_line_release(&line);
    return has_one;
}

// With OpenCL 1.2's names, a sub-group's barrier would become the work-group's. Only an LLVM that still has
// typed pointers has the option that makes them opaque.
static bool make_text(const Translation *translation) {
    Recipe recipe = recipe_from(translation, "module.spv");
    add_step(&recipe, TOOL_LLVM_SPIRV, "module.spv", "module.bc");
    RECIPE_ADD(&recipe, "-r", "--spirv-target-env=CL2.0");
    add_step(&recipe, TOOL_OPT, "module.bc", "module.ll");
    RECIPE_ADD(&recipe, "-strip-debug", "-S");
    if (!run_recipe(translation, &recipe))
        return false;
    if (!has_typed_pointers(text_string(translation->code)))
        return true;
    recipe = recipe_from(translation, "typed.ll");
    add_step(&recipe, TOOL_OPT, "typed.ll", "module.ll");
    RECIPE_ADD(&recipe, "-opaque-pointers", "-S");
    return run_recipe(translation, &recipe);
}

// The list is one of patterns between commas, so the kernel's name goes in a file, with its marks escaped.
static void keep_only_kernel(Recipe *recipe, const char *input, const char *symbol, const char *passes) {
    const char *pattern = "";
    for (const char *letter = symbol; *letter; letter++)
        pattern =
            arena_format(&recipe->arena, "%s%s%c", pattern, strchr("*?[{\\#", *letter) ? "\\" : "", *letter);
    recipe_add_file(recipe, "kept", pattern, strlen(pattern));
    add_step(recipe, TOOL_OPT, input, "kernel");
    RECIPE_ADD(recipe, arena_format(&recipe->arena, "-passes=internalize,%s", passes),
               "-internalize-public-api-file");
    recipe_add_scratch_argument(recipe, "kept");
}

static bool make_bitcode(const Translation *translation) {
    Recipe recipe = recipe_from(translation, "module.ll");
    keep_only_kernel(&recipe, "module.ll", translation->symbol, "always-inline,globalopt,globaldce");
    return run_recipe(translation, &recipe);
}

static bool make_spirv(const Translation *translation) {
    Recipe recipe = recipe_from(translation, "module.ll");
    keep_only_kernel(&recipe, "module.ll", translation->symbol, "always-inline,globaldce");
    add_step(&recipe, TOOL_LLVM_SPIRV, "kernel", "kernel.spv");
    RECIPE_ADD(&recipe, "--spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_INTEL_function_pointers");
    return run_recipe(translation, &recipe);
}

static bool link_libclc(const Translation *translation) {
    Recipe recipe = recipe_from(translation, "module.ll");
    const char *folder = getenv("SIMT_LIBCLC_DIR");
    const char *library = arena_format(&recipe.arena, "%s/" LIBCLC_FILE, folder ? folder : LIBCLC_FOLDER);
    if (access(library, R_OK) != 0) {
        error_set(translation->error,
                  "cannot read %s, which turns SPIR-V into PTX; on Debian or Ubuntu install libclc-N, where "
                  "N is LLVM's version, or name its folder in SIMT_LIBCLC_DIR",
                  library);
        arena_release(&recipe.arena);
        return false;
    }
    add_step(&recipe, TOOL_LLVM_LINK, "module.ll", "linked.bc");
    RECIPE_ADD(&recipe, "--only-needed", library);
    keep_only_kernel(&recipe, "linked.bc", translation->symbol, "default<O2>");
    RECIPE_ADD(&recipe, "-S");
    return run_recipe(translation, &recipe);
}

// The driver's own complaint about a function without a body would not say whose fault that is.
static bool check_is_whole(const char *text, Error *error) {
    LlvmLine line = {0};
    bool is_whole = true;
    while (is_whole && llvm_read_line(&text, &line)) {
        uint32_t index = builtin_name_index(&line);
        if (!llvm_is(&line, 0, "declare") || llvm_starts(&line, index, "@llvm."))
            continue;
        LlvmText symbol = llvm_token(&line, index);
        size_t length = 0;
        const char *name = builtin_plain_name(symbol.start + 1, (size_t)symbol.length - 1, &length);
        is_whole = error_set(error, "the kernel calls %.*s, which the route from SPIR-V to PTX lacks",
                             (int)length, name);
    }
    llvm_line_release(&line);
    return is_whole;
}

// The driver compiles PTX anew for its own GPU. sm_70 is the oldest whose lanes are scheduled independently.
static bool make_ptx(const Translation *translation) {
    if (!link_libclc(translation) || !check_is_whole(text_string(translation->code), translation->error))
        return false;
    Recipe recipe = recipe_from(translation, "kernel.ll");
    add_step(&recipe, TOOL_LLC, "kernel.ll", "kernel.ptx");
    RECIPE_ADD(&recipe, "-mcpu=sm_70", "-mattr=+ptx64");
    return run_recipe(translation, &recipe);
}

bool translate_spirv(const Retargeting *target, unsigned llvm_version, Text *code, Error *error) {
    static bool (*const makers[ROUTE_COUNT])(const Translation *) = {
        [ROUTE_SPIRV] = make_spirv, [ROUTE_BITCODE] = make_bitcode, [ROUTE_PTX] = make_ptx};
    // No LLVM reads the bitcode of a later one.
    Translation translation = {target->step->signature->symbol,
                               target->route == ROUTE_BITCODE ? llvm_version : 0, code, error};
    if (!make_text(&translation))
        return false;
    Text text = *code;
    *code = (Text){0};
    retarget_module(text_string(&text), target, code);
    text_release(&text);
    return makers[target->route](&translation);
}
