// One compilation, as data: the files to put in a scratch folder, and the programs to run over them. A
// language only writes a recipe. The cache's key is a hash of all of it, so no flag can be left out.
#pragma once

#include "base/string_list.h"
#include "frontend/source/source.h"
#include "frontend/source/tools.h"

// A step that reads the user's headers lists them in this scratch file, as a rule for make.
#define RECIPE_DEPENDENCIES "dependencies"

typedef struct {
    const char *name; // may hold folders
    const void *bytes;
    size_t size_bytes;
} RecipeFile;

typedef struct {
    const char *text;
    bool is_scratch; // the text names a file or folder in the scratch folder
} RecipeArgument;

// Reads a text and appends another.
typedef void RecipeRewrite(const char *text, Text *out);

typedef struct {
    Tool tool;
    RecipeRewrite *rewrite; // if not NULL, this makes the output from the input, and no tool runs
    LIST(RecipeArgument) arguments;
    const char *input;  // the scratch file to give as standard input, or NULL
    const char *output; // the scratch file that it makes; the last step's is the result
} RecipeStep;

// Changes the result in place. The key cannot see into it: raise the cache's FORMAT_VERSION when one changes.
typedef void RecipeCorrection(const char *name, const StringList *headers, Text *code);

// What a compilation depended on outside its scratch folder.
typedef struct {
    StringList headers;         // the files that the compiler read
    StringList missing_headers; // those that it did without, as their #include spells them
    StringList system_folders;  // where it looks by itself, whether or not they exist
} RecipeInputs;

typedef struct Recipe Recipe;
// Appends to `output`, and fills in `inputs` from the recipe's arena.
typedef bool RecipeRunner(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error);

// A zeroed Recipe is empty and ready. It copies nothing: use its arena for what must last.
struct Recipe {
    Arena arena;
    const char *name; // of what is compiled, for messages
    const char *tool_paths[TOOL_COUNT];
    LIST(RecipeFile) files;
    LIST(RecipeStep) steps;
    StringList include_folders; // all that are searched for the user's headers
    RecipeCorrection *correct;  // may be NULL
    // What the cache calls in place of recipe_run_steps, unless NULL. The note on RecipeCorrection holds for
    // it too.
    RecipeRunner *run;
    const void *run_context;
    bool is_whole_program; // so it may take SOURCE_MAX_PROGRAM_SECONDS
    bool has_deep_calls;   // its optimised build takes LLVM_DEEP_INLINING
    bool is_rejected;      // the steps failed because the compiler found errors in the source
};

void recipe_add_file(Recipe *recipe, const char *name, const void *bytes, size_t size_bytes);
// The calls that add arguments add them to the latest step. This one adds `-o output`.
void recipe_add_step(Recipe *recipe, Tool tool, const char *output);
void recipe_add_arguments(Recipe *recipe, const char *const *arguments, size_t count);
void recipe_add_scratch_argument(Recipe *recipe, const char *name);
// A step that is a function of ours. The cache's key cannot see into it, and holds `version` in its place.
void recipe_add_rewrite(Recipe *recipe, RecipeRewrite *rewrite, const char *version, const char *input,
                        const char *output);

#define RECIPE_ADD(recipe, ...)                                      \
    recipe_add_arguments(recipe, (const char *const[]){__VA_ARGS__}, \
                         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

// Runs the steps in order.
RecipeRunner recipe_run_steps;
// The same, for a caller that needs to know of no input but the headers.
bool recipe_run(Recipe *recipe, SourceOutput *output, StringList *headers, Error *error);
