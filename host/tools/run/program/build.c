#include "host/tools/run/program/build.h"

#include "base/os/os.h"
#include "base/path.h"
#include "frontend/source/shell_words.h"
#include "host/tools/run/program/child.h"

static bool add_options(LaunchOptions *options, Arena *arena, StringList *words, Error *error) {
    if (options->build_options.text && !shell_words_split(arena, options->build_options.text, words, error))
        return false;
    // simt-cc would split a value at its commas.
    LIST_EACH (define, options->defines) {
        Text word = {0};
        for (const char *letter = define->text; *letter; letter++)
            text_format(&word, *letter == ',' ? "\\%c" : "%c", *letter);
        LIST_PUSH(arena, *words, arena_format(arena, "-D%s", text_string(&word)));
        text_release(&word);
    }
    LIST_EACH (folder, options->includes)
        LIST_PUSH(arena, *words, arena_format(arena, "-I%s", folder->text));
    options->build_options.text = NULL;
    options->defines = options->includes = (OptionList){0};
    return true;
}

static char *const *as_command(Arena *arena, StringList words) {
    LIST_PUSH(arena, words, NULL);
    return (char *const *)words.items;
}

char *const *program_build(const OptionRest *rest, LaunchOptions *options, const char *folder, Arena *arena,
                           Error *error) {
    const char *self = os_program_path(arena), *name = path_base_name(rest->operands.items[0].text);
    const char *program = arena_format(arena, "%s/%.*s.out", folder, (int)strcspn(name, "."), name);
    StringList words = {0}, command = {0};
    LIST_PUSH(arena, words, self ? path_beside(arena, self, "simt-cc") : "simt-cc");
    LIST_EACH (source, rest->operands)
        LIST_PUSH(arena, words,
                  *source->text == '@' ? arena_format(arena, "./%s", source->text) : source->text);
    if (!add_options(options, arena, &words, error))
        return NULL;
    LIST_PUSH(arena, words, "-lsimt-all"); // whichever of the toolkit's libraries it calls
    LIST_PUSH(arena, words, "-o");
    LIST_PUSH(arena, words, program);
    int status = 0, signal_number = 0;
    if (!child_run(as_command(arena, words), &status, &signal_number, error))
        return NULL;
    if (status) {
        error_set_as(error, ERROR_COMPILE, "%s was not built, so nothing was run", name);
        return NULL;
    }
    LIST_PUSH(arena, command, program);
    for (char *const *word = rest->program; word && *word; word++)
        LIST_PUSH(arena, command, *word);
    return as_command(arena, command);
}
