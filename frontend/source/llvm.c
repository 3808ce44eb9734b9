#include "frontend/source/llvm.h"

#include <ctype.h>
#include <libgen.h>
#include <string.h>

#include "frontend/source/llvm_ir/rewrite.h"
#include "frontend/source/llvm_passes.h"

#define HEADERS_FOLDER "headers"

// Both builds contract a * b + c in the front end, and alike, so that they round alike; and neither assumes
// that pointers of different types differ. Debug information names files as the user did.
void llvm_plan_clang(const Compilation *compilation, Recipe *recipe) {
    recipe_add_step(recipe, TOOL_CLANG, LLVM_OBJECT);
    RECIPE_ADD(recipe, "-S", "-emit-llvm", "-g", "-fstandalone-debug", "-fno-discard-value-names",
               "-ffp-contract=on", "-fno-strict-aliasing", "-fdebug-compilation-dir=/.",
               "-fdebug-prefix-map=/.=", "-fno-color-diagnostics", "-fno-crash-diagnostics");
    // A function without its `return` goes back to its caller, a cast of a constant is left for the machine
    // to work out, and neither a null pointer nor an endless loop is assumed away.
    RECIPE_ADD(recipe, "-Xclang", "-fno-strict-return", "-Xclang", "-fno-strict-float-cast-overflow",
               "-Xclang", "-fno-delete-null-pointer-checks", "-Xclang", "-fno-finite-loops");
    // With lifetime markers, each way out of a scope goes through a switch that our passes would leave in
    // place.
    if (compilation->request->optimize)
        RECIPE_ADD(recipe, "-O2", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers");
    else
        RECIPE_ADD(recipe, "-O0");
    // The driver of clang 22 drops -MF for device code.
    RECIPE_ADD(recipe, "-Xclang", "-MT", "-Xclang", "module", "-Xclang", "-dependency-file", "-Xclang");
    recipe_add_scratch_argument(recipe, RECIPE_DEPENDENCIES);
}

// A #line directive makes messages and debug information use the text's own name.
static void add_named_text(Recipe *recipe, const char *file, const char *name, const char *contents) {
    Text text = {0};
    text_format(&text, "#line 1 \"");
    for (const unsigned char *letter = (const unsigned char *)name; *letter; letter++)
        text_format(&text, isalnum(*letter) ? "%c" : "\\%03o", *letter);
    text_format(&text, "\"\n%s", contents);
    recipe_add_file(recipe, file, arena_copy(&recipe->arena, text.bytes, text.length, 1), text.length);
    text_release(&text);
}

static bool add_headers(const SourceRequest *request, Recipe *recipe, Error *error) {
    // Of two headers with one name the first counts, so it is written last.
    for (uint32_t i = request->header_count; i-- > 0;) {
        const SourceHeader *header = &request->headers[i];
        const char *file = arena_format(&recipe->arena, HEADERS_FOLDER "/%s", header->name);
        if (header->name[0] == '/' || strstr(file, "/../"))
            return error_set(error, "the header name '%s' must be a relative path without '..'",
                             header->name);
        add_named_text(recipe, file, header->name, header->text);
    }
    RECIPE_ADD(recipe, "-I");
    recipe_add_scratch_argument(recipe, HEADERS_FOLDER);
    return true;
}

// clang reads a file where it lies, to find the headers beside it; our copy only enters the cache's key.
static void add_main_file(const Compilation *compilation, const char *epilogue, Recipe *recipe) {
    const char *path = compilation->request->path, *text = text_string(&compilation->text);
    Arena *arena = &recipe->arena;
    add_named_text(recipe, "source", path, epilogue ? arena_format(arena, "%s\n%s", text, epilogue) : text);
    LIST_PUSH(arena, recipe->include_folders,
              compilation->request->text ? "." : dirname(arena_string(arena, path)));
    if (compilation->request->text) {
        LIST_LAST(recipe->steps).input = "source";
        RECIPE_ADD(recipe, "-");
        return;
    }
    if (epilogue)
        RECIPE_ADD(recipe, "-include");
    RECIPE_ADD(recipe, strchr("-@", path[0]) ? arena_format(arena, "./%s", path) : path);
    if (epilogue) {
        add_named_text(recipe, "epilogue", "--kernel", epilogue);
        recipe_add_scratch_argument(recipe, "epilogue");
    }
}

bool llvm_plan_source(const Compilation *compilation, const char *epilogue, Recipe *recipe, Error *error) {
    if (compilation->request->header_count && !add_headers(compilation->request, recipe, error))
        return false;
    recipe_add_arguments(recipe, compilation->options.items, compilation->options.count);
    add_main_file(compilation, epilogue, recipe);
    return true;
}

void llvm_plan_link(Recipe *recipe, const Text *objects, uint32_t object_count) {
    recipe_add_step(recipe, TOOL_LLVM_LINK, "linked.ll");
    RECIPE_ADD(recipe, "-S");
    for (uint32_t i = 0; i < object_count; i++) {
        const char *name = arena_format(&recipe->arena, "object-%u", i + 1);
        recipe_add_file(recipe, name, objects[i].bytes, objects[i].length);
        recipe_add_scratch_argument(recipe, name);
    }
    recipe_add_rewrite(recipe, llvm_keep_pointers_opaque, llvm_rewrite_version, "linked.ll", LLVM_OBJECT);
}

static void plan_optimization(Recipe *recipe, const char *output) {
    recipe_add_rewrite(recipe, llvm_guard, llvm_rewrite_version, LLVM_OBJECT, "guarded.ll");
    recipe_add_step(recipe, TOOL_OPT, "optimized.ll");
    RECIPE_ADD(recipe, "-S",
               recipe->has_deep_calls ? "-passes=" LLVM_DEEP_INLINING LLVM_OPTIMIZED_PASSES
                                      : "-passes=" LLVM_OPTIMIZED_PASSES,
               LLVM_OPTIMIZED_FLAGS);
    recipe_add_scratch_argument(recipe, "guarded.ll");
    recipe_add_rewrite(recipe, llvm_unguard, llvm_rewrite_version, "optimized.ll", output);
}

// The build as written only loses what nothing uses: our own passes keep its names and its unset variables.
void llvm_plan_translation(Recipe *recipe, bool optimize) {
    const char *module = optimize ? "unguarded.ll" : LLVM_OBJECT;
    if (optimize)
        plan_optimization(recipe, module);
    recipe_add_rewrite(recipe, llvm_legalize, llvm_rewrite_version, module, "legal.ll");
    recipe_add_step(recipe, TOOL_OPT, "legal.bc");
    RECIPE_ADD(recipe, "-passes=globaldce");
    recipe_add_scratch_argument(recipe, "legal.ll");
    recipe_add_step(recipe, TOOL_LLVM_SPIRV, "module.spv");
    RECIPE_ADD(recipe, "--preserve-ocl-kernel-arg-type-metadata-through-string",
               "--spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,"
               "+SPV_KHR_integer_dot_product,+SPV_KHR_bit_instructions,+SPV_KHR_subgroup_rotate");
    recipe_add_scratch_argument(recipe, "legal.bc");
}
