// GLSL and HLSL compute shaders, through glslang. It reads a copy of the text, since it takes no byte order
// mark, and a #line directive gives the copy the file's name.
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "frontend/source/compiler.h"
#include "frontend/source/glsl_text.h"
#include "frontend/source/glslang_faults.h"
#include "frontend/source/hlsl_rewrite.h"

static const OptionRule option_rules[] = {
    {"-w", OPTION_FLAG, NULL}, {"-g", OPTION_FLAG, ""}, {"-O", OPTION_PREFIX, ""}, {0}};

// A #line directive has no escapes here.
static const char *quotable(Arena *arena, const char *path) {
    char *name = arena_string(arena, path);
    for (char *at = name; (at = strpbrk(at, "\"\\\n\r"));)
        *at = '?';
    return name;
}

// The blanks at the end keep the terminator of the embedded source away from any accent: see
// glslang_faults.c.
static const char *named_copy(const Compilation *compilation, Arena *arena) {
    const char *text = text_string(&compilation->text);
    bool is_glsl = compilation->language == SOURCE_GLSL;
    size_t head_length = is_glsl ? glsl_version_length(text) : 0;
    unsigned line = 1;
    for (size_t i = 0; i < head_length; i++)
        line += text[i] == '\n';
    return arena_format(arena, "%.*s%s#line %u \"%s\"\n%s\n    ", (int)head_length, text,
                        is_glsl ? "\n#extension GL_GOOGLE_include_directive : enable\n" : "", line,
                        quotable(arena, compilation->request->path), text + head_length);
}

static void add_source(const Compilation *compilation, Recipe *recipe, const char *text) {
    const char *folder = dirname(arena_string(&recipe->arena, compilation->request->path));
    LIST_PUSH(&recipe->arena, recipe->include_folders, folder);
    recipe_add_arguments(recipe, compilation->options.items, compilation->options.count);
    RECIPE_ADD(recipe, arena_format(&recipe->arena, "-I%s", folder), "-S", "comp");
    recipe_add_file(recipe, "shader", text, strlen(text));
    recipe_add_scratch_argument(recipe, "shader");
}

static bool find_tools(Arena *arena, const char *paths[TOOL_COUNT], Error *error) {
    return tools_find(arena, TOOL_GLSLANG, paths, error);
}

// glslang prints the preprocessed text, so that is the step's log. NULL on an error, which the compilation
// will find again, and report without all that text.
static const char *preprocess(const Compilation *compilation, Arena *arena) {
    Error error;
    Recipe recipe = {.name = compilation->request->path};
    SourceOutput output = {0};
    LIST_PUSH(&recipe.arena, recipe.steps, (RecipeStep){.tool = TOOL_GLSLANG, .output = "shader"});
    RECIPE_ADD(&recipe, "-E", compilation->language == SOURCE_HLSL ? "-D" : "-DVULKAN=100");
    add_source(compilation, &recipe, named_copy(compilation, arena));
    bool is_done = find_tools(&recipe.arena, recipe.tool_paths, &error) &&
                   recipe_run(&recipe, &output, &(StringList){0}, &error);
    const char *text = is_done ? arena_format(arena, "%s\n    ", text_string(&output.log)) : NULL;
    source_output_release(&output);
    arena_release(&recipe.arena);
    return text;
}

// A kernel may be in a header, behind an #if, or named by a macro. NULL if the preprocessor fails.
static const char *hlsl_text(const Compilation *compilation, Arena *arena) {
    bool has_macros = strchr(text_string(&compilation->text), '#') || compilation->options.count;
    return has_macros ? preprocess(compilation, arena) : named_copy(compilation, arena);
}

StringList glslang_list_entries(const Compilation *compilation, Arena *arena) {
    const char *text = hlsl_text(compilation, arena);
    return text ? hlsl_entries(arena, text) : (StringList){0};
}

// glslang compiles one function of an HLSL file, and makes an empty shader of a name that it does not find.
static const char *choose_entry(const Compilation *compilation, const char *text, Arena *arena,
                                Error *error) {
    const char *wanted = compilation->request->entry, *names = "";
    StringList entries = hlsl_entries(arena, text);
    LIST_EACH (entry, entries) {
        if (wanted ? strcmp(*entry, wanted) == 0 : entries.count == 1)
            return *entry;
        names = arena_format(arena, "%s%s%s", names, *names ? ", " : "", *entry);
    }
    const char *path = compilation->request->path;
    if (!entries.count)
        error_set(error, "%s has no compute shader: no function has a [numthreads(X, Y, Z)] attribute", path);
    else if (wanted)
        error_set(error, "%s has no kernel '%s'; it has: %s", path, wanted, names);
    else
        error_set(error, "%s has several kernels, so name one with --kernel: %s", path, names);
    return NULL;
}

// HLSL numbers its b, t, u and s registers separately; each kind gets its own range of bindings.
static bool add_hlsl_arguments(const Compilation *compilation, const char *text, Recipe *recipe,
                               Error *error) {
    // HLSL 2021 has these for vectors, in place of the operators. glslang has the operators.
    static const char *const functions[][2] = {{"select", "-Dselect(c,a,b)=((c)?(a):(b))"},
                                               {"and", "-Dand(a,b)=((a)&&(b))"},
                                               {"or", "-Dor(a,b)=((a)||(b))"}};
    const char *entry = text ? choose_entry(compilation, text, &recipe->arena, error) : "main";
    if (!entry)
        return false;
    for (size_t i = 0; text && i < COUNT_OF(functions); i++) {
        if (hlsl_calls_undeclared(text, functions[i][0]))
            RECIPE_ADD(recipe, functions[i][1]);
    }
    RECIPE_ADD(recipe, "-D", "-Od", "-e", entry, "--hlsl-iomap", "--shift-texture-binding", "16",
               "--shift-ssbo-binding", "16", "--shift-uav-binding", "32", "--shift-image-binding", "32",
               "--shift-sampler-binding", "48");
    return true;
}

// A header can be changed only in the preprocessed text.
static const char *with_initializers_kept(const Compilation *compilation, Arena *arena, const char *text) {
    const char *whole =
        strstr(text_string(&compilation->text), "include") ? preprocess(compilation, arena) : NULL;
    const char *changed = glsl_keep_uniform_initializers(arena, whole ? whole : text);
    return changed ? changed : text;
}

// A preprocessed text has its headers' paths only in #line directives, and glslang_correct needs them.
static bool run_with_headers(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    static const char first_line[] = "#line 1 \"";
    for (const char *at = recipe->run_context; (at = strstr(at, first_line));) {
        at += strlen(first_line);
        const char *path = arena_format(&recipe->arena, "%.*s", (int)strcspn(at, "\"\n"), at);
        if (strcmp(path, recipe->name) != 0 && access(path, R_OK) == 0)
            LIST_PUSH(&recipe->arena, inputs->headers, path);
    }
    return recipe_run_steps(recipe, output, inputs, error);
}

static bool plan(const Compilation *compilation, Recipe *recipe, Error *error) {
    const char *text = named_copy(compilation, &recipe->arena);
    recipe_add_step(recipe, TOOL_GLSLANG, "module.spv");
    RECIPE_ADD(recipe, "-V", "--target-env", "vulkan1.1", "-g", "--quiet", "--auto-map-bindings",
               "--depfile");
    recipe_add_scratch_argument(recipe, RECIPE_DEPENDENCIES);
    if (compilation->language == SOURCE_GLSL) {
        RECIPE_ADD(recipe, "-R"); // OpenGL's loose uniforms become one block
        text = with_initializers_kept(compilation, &recipe->arena, text);
        recipe->correct = glslang_correct;
    } else {
        const char *whole = hlsl_text(compilation, &recipe->arena);
        if (!add_hlsl_arguments(compilation, whole, recipe, error))
            return false;
        HlslRewrite rewrite = whole ? hlsl_rewrite(&recipe->arena, whole) : (HlslRewrite){0};
        text = rewrite.text ? rewrite.text : text;
        recipe->correct = rewrite.marks_products ? glslang_correct_marked_hlsl : glslang_correct_hlsl;
    }
    add_source(compilation, recipe, text);
    recipe->run = run_with_headers;
    recipe->run_context = text;
    return true;
}

const Compiler glslang_compiler = {option_rules, find_tools, plan, NULL};
