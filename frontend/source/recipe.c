#include "frontend/source/recipe.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/prefix.h"
#include "base/unwind.h"
#include "frontend/source/process.h"

enum { MAX_INTERMEDIATE_BYTES = 1 << 30 };

typedef struct {
    Recipe *recipe;
    const char *folder;
    SourceOutput *output;
    RecipeInputs *inputs;
    Error *error;
} Run;

void recipe_add_file(Recipe *recipe, const char *name, const void *bytes, size_t size_bytes) {
    LIST_PUSH(&recipe->arena, recipe->files, (RecipeFile){name, bytes, size_bytes});
}

static void add_argument(Recipe *recipe, RecipeArgument argument) {
    RecipeStep *step = &LIST_LAST(recipe->steps);
    LIST_PUSH(&recipe->arena, step->arguments, argument);
}

void recipe_add_arguments(Recipe *recipe, const char *const *arguments, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_argument(recipe, (RecipeArgument){.text = arguments[i]});
}

void recipe_add_scratch_argument(Recipe *recipe, const char *name) {
    add_argument(recipe, (RecipeArgument){.text = name, .is_scratch = true});
}

void recipe_add_step(Recipe *recipe, Tool tool, const char *output) {
    LIST_PUSH(&recipe->arena, recipe->steps, (RecipeStep){.tool = tool, .output = output});
    RECIPE_ADD(recipe, "-o");
    recipe_add_scratch_argument(recipe, output);
    // The cache must know where clang looks for headers, and which of the system's it reads.
    if (tool == TOOL_CLANG)
        RECIPE_ADD(recipe, "-Xclang", "-v", "-Xclang", "-sys-header-deps");
}

void recipe_add_rewrite(Recipe *recipe, RecipeRewrite *rewrite, const char *version, const char *input,
                        const char *output) {
    LIST_PUSH(&recipe->arena, recipe->steps,
              (RecipeStep){.rewrite = rewrite, .input = input, .output = output});
    RECIPE_ADD(recipe, output, version);
}

static char *scratch_path(const Run *run, const char *name) {
    return arena_format(&run->recipe->arena, "%s/%s", run->folder, name);
}

static bool write_file(const Run *run, const RecipeFile *file) {
    char *parent = scratch_path(run, file->name);
    *strrchr(parent, '/') = '\0';
    return folder_make(parent, run->error) &&
           file_write(scratch_path(run, file->name), file->bytes, file->size_bytes, run->error);
}

static const char *const *command_of(const Run *run, const RecipeStep *step) {
    const char **command = ARENA_NEW(&run->recipe->arena, const char *, step->arguments.count + 2);
    const char **next = command;
    *next++ = run->recipe->tool_paths[step->tool];
    LIST_EACH (argument, step->arguments)
        *next++ = argument->is_scratch ? scratch_path(run, argument->text) : argument->text;
    return command;
}

static bool has_contents(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

// llvm-spirv and glslang do not say when a write fails. Their file then cannot grow any further.
static bool check_has_room(const Run *run, const char *path) {
    struct stat status;
    int file = stat(path, &status) == 0 ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (file < 0)
        return true;
    bool has_room = (write(file, "", 1) == 1 && ftruncate(file, status.st_size) == 0) ||
                    error_set_as(run->error, ERROR_SYSTEM, "cannot write %s: %m", path);
    close(file);
    return has_room;
}

// Of a crash report, only what comes before LLVM's stack dump means anything to a user.
static bool report_failure(const Run *run, const RecipeStep *step, ProcessEnd end, const char *said) {
    const char *dump = strstr(said, "PLEASE submit a bug report");
    int length = (int)(dump ? (size_t)(dump - said) : strlen(said));
    while (length && isspace((unsigned char)said[length - 1]))
        length--;
    const char *name = run->recipe->name, *colon = length ? ":\n" : "";
    run->recipe->is_rejected = step == run->recipe->steps.items && end != PROCESS_CRASHED;
    if (run->recipe->is_rejected)
        return error_set_as(run->error, ERROR_COMPILE, "%s does not compile%s%.*s", name, colon, length,
                            said);
    return error_set_as(
        run->error, ERROR_COMPILE, "%s %s on %s%s%.*s", basename(run->recipe->tool_paths[step->tool]),
        end == PROCESS_CRASHED ? "was ended by a signal while working" : "failed", name, colon, length, said);
}

// The folder's name differs in every run, and means nothing to a user.
static void append_without_folder(const Run *run, const char *said) {
    const char *prefix = scratch_path(run, "");
    for (const char *found; (found = strstr(said, prefix)); said = found + strlen(prefix))
        text_append(&run->output->log, said, (size_t)(found - said));
    text_format(&run->output->log, "%s", said);
}

static void add_system_folder(const Run *run, const char *start, size_t length) {
    Arena *arena = &run->recipe->arena;
    const char *folder = arena_format(arena, "%.*s", (int)length, start);
    if (!starts_with(folder, run->folder) && !strings_contain(&run->recipe->include_folders, folder))
        strings_add_once(arena, &run->inputs->system_folders, folder);
}

// Takes the search path out of what `clang -v` said, and returns the rest.
static const char *read_search_path(const Run *run, const char *said) {
    static const char absent[] = "ignoring nonexistent directory \"", last_line[] = "End of search list.\n";
    const char *first = strstr(said, "clang -cc1 version "), *last = first ? strstr(first, last_line) : NULL;
    if (!last)
        return said;
    for (const char *line = first; line < last; line += strcspn(line, "\n") + 1) {
        size_t length = strcspn(line, "\n");
        if (starts_with(line, absent))
            add_system_folder(run, line + strlen(absent), length - strlen(absent) - 1);
        else if (starts_with(line, " /"))
            add_system_folder(run, line + 1, length - 1);
    }
    return arena_format(&run->recipe->arena, "%.*s%s", (int)(first - said), said, last + strlen(last_line));
}

typedef struct {
    Text input, output;
} RewriteTexts;

static void release_texts(void *context) {
    RewriteTexts *texts = context;
    text_release(&texts->input);
    text_release(&texts->output);
}

static bool run_rewrite(const Run *run, const RecipeStep *step) {
    RewriteTexts texts = {0};
    Cleanup cleanup;
    cleanup_push(&cleanup, release_texts, &texts);
    bool is_read =
        file_read(scratch_path(run, step->input), MAX_INTERMEDIATE_BYTES, &texts.input, run->error);
    if (is_read)
        step->rewrite(text_string(&texts.input), &texts.output);
    bool is_written = is_read && file_write(scratch_path(run, step->output), text_string(&texts.output),
                                            texts.output.length, run->error);
    cleanup_run(&cleanup);
    return is_written;
}

static bool run_tool(const Run *run, const RecipeStep *step) {
    Process process = {.arguments = command_of(run, step),
                       .input_path = step->input ? scratch_path(run, step->input) : NULL,
                       .limit_seconds = run->recipe->is_whole_program ? SOURCE_MAX_PROGRAM_SECONDS
                                                                      : SOURCE_MAX_COMPILE_SECONDS};
    size_t log_start = run->output->log.length;
    Text said = {0};
    ProcessEnd end = PROCESS_UNKNOWN;
    bool has_ended = process_run(&process, &said, &end, run->error);
    append_without_folder(run, read_search_path(run, text_string(&said)));
    text_release(&said);
    if (!has_ended)
        return error_reword(run->error, "%s: %s", run->recipe->name, run->error->message);
    if (!check_has_room(run, scratch_path(run, step->output)))
        return false;
    if ((end != PROCESS_SUCCEEDED && end != PROCESS_UNKNOWN) ||
        !has_contents(scratch_path(run, step->output)))
        return report_failure(run, step, end, text_string(&run->output->log) + log_start);
    // opt's warnings are not about the user's code: newer ones warn that they have no back end for SPIR.
    if (step->tool == TOOL_OPT && run->output->log.length > log_start)
        run->output->log.bytes[run->output->log.length = log_start] = '\0';
    return true;
}

// Reads one path of a rule for make, undoing its escapes.
static const char *read_rule_word(const char *at, Text *word) {
    while (isspace((unsigned char)*at) || (at[0] == '\\' && at[1] == '\n'))
        at++;
    for (; *at && !isspace((unsigned char)*at); at++) {
        if ((at[0] == '\\' && at[1] && strchr(" #:[]", at[1])) || (at[0] == '$' && at[1] == '$'))
            at++;
        text_append(word, at, 1);
    }
    return at;
}

static bool list_headers(const Run *run) {
    StringList *headers = &run->inputs->headers;
    const char *path = scratch_path(run, RECIPE_DEPENDENCIES);
    Text rule = {0};
    bool is_read = !has_contents(path) || file_read(path, SOURCE_MAX_BYTES, &rule, run->error);
    const char *colon = strstr(text_string(&rule), ": ");
    for (const char *at = colon ? colon + 1 : ""; *at;) {
        Text word = {0};
        at = read_rule_word(at, &word);
        if (word.length && !strstr(word.bytes, basename(run->folder)))
            LIST_PUSH(&run->recipe->arena, *headers, arena_string(&run->recipe->arena, word.bytes));
        text_release(&word);
    }
    text_release(&rule);
    return is_read;
}

static bool run_in_folder(const Run *run) {
    LIST_EACH (file, run->recipe->files) {
        if (!write_file(run, file))
            return false;
    }
    LIST_EACH (step, run->recipe->steps) {
        if (!(step->rewrite ? run_rewrite : run_tool)(run, step))
            return false;
    }
    return list_headers(run) && file_read(scratch_path(run, LIST_LAST(run->recipe->steps).output),
                                          SOURCE_MAX_BYTES, &run->output->code, run->error);
}

static void remove_folder(void *folder) {
    folder_remove(folder);
    free(folder);
}

bool recipe_run_steps(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    char *folder = folder_make_temporary(error);
    if (!folder)
        return false;
    Cleanup cleanup;
    cleanup_push(&cleanup, remove_folder, folder);
    bool is_made = run_in_folder(&(Run){recipe, folder, output, inputs, error});
    cleanup_run(&cleanup);
    if (is_made && recipe->correct)
        recipe->correct(recipe->name, &inputs->headers, &output->code);
    return is_made;
}

bool recipe_run(Recipe *recipe, SourceOutput *output, StringList *headers, Error *error) {
    RecipeInputs inputs = {0};
    bool is_made = recipe_run_steps(recipe, output, &inputs, error);
    *headers = inputs.headers;
    return is_made;
}
