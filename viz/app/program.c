#include "viz/app/program.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/os.h"
#include "base/path.h"
#include "host/launch/options/whole_program.h"

#define ADD(program, ...) \
    LIST_PUSH(&(program)->arena, (program)->command, arena_format(&(program)->arena, __VA_ARGS__))

// The loading thread blocks every signal, which the program must not inherit.
static bool run_command(const char *const *command, Error *error) {
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    int cause = posix_spawn(&child, command[0], NULL, &attributes, (char *const *)command, environ);
    posix_spawnattr_destroy(&attributes);
    if (cause)
        return error_set_as(error, ERROR_SYSTEM, "cannot run %s: %s", command[0], strerror(cause));
    (void)TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return true;
}

// Whatever its exit status, a program that made launches has something to show.
static bool run(SubjectProgram *subject, Error *error) {
    Program *program = (Program *)subject;
    CapturedLaunches launches = {0};
    if (!capture_index_create(program->folder, error) || !run_command(program->command.items, error) ||
        !capture_index_read(program->folder, &program->arena, &launches, error))
        return false;
    if (!launches.count)
        return error_set(
            error, "there is no launch to show; the terminal has what the compiler and the program said");
    subject->launches = launches;
    return true;
}

static void add_option(Program *program, const Option *option, const void *field) {
    if (option->kind == OPTION_FLAG && *(const bool *)field)
        ADD(program, "--%s", option->name);
    if (option->kind == OPTION_NUMBER && *(const uint64_t *)field)
        ADD(program, "--%s=%" PRIu64, option->name, *(const uint64_t *)field);
    if (option->kind == OPTION_TEXT && ((const OptionValue *)field)->text)
        ADD(program, "--%s=%s", option->name, ((const OptionValue *)field)->text);
    for (uint32_t i = 0; option->kind == OPTION_LIST && i < ((const OptionList *)field)->count; i++)
        ADD(program, "--%s=%s", option->name, ((const OptionList *)field)->items[i].text);
}

static void write_command(Program *program, Arguments *arguments) {
    const char *self = os_program_path(&program->arena), *capture = arguments->options.capture.text;
    uint64_t first = arguments->options.launch;
    ADD(program, "%s", path_beside(&program->arena, self ? self : ".", "simt-run"));
    ADD(program, "--capture-dir=%s", program->folder);
    ADD(program, "--capture-index");
    if (capture)
        ADD(program, "--capture=%s", capture);
    else
        ADD(program, "--capture=" PROGRAM_USUAL_CAPTURE ",%" PRIu64, first ? first : 1);
    OptionTable table = launch_option_table(&arguments->launch);
    for (const Option *option = table.options; option < table.options + table.count; option++)
        add_option(program, option, (const char *)table.values + option->offset);
    LIST_EACH (source, arguments->rest.operands)
        ADD(program, "%s", source->text);
    if (arguments->rest.program)
        ADD(program, "--");
    for (char *const *word = arguments->rest.program; word && *word; word++)
        ADD(program, "%s", *word);
    LIST_PUSH(&program->arena, program->command, NULL);
}

bool program_open(Program *program, Arguments *arguments, Error *error) {
    *program = (Program){.folder = folder_make_temporary(error)};
    if (!program->folder)
        return false;
    write_command(program, arguments);
    if (!run(&program->subject, error))
        return false;
    // Only a program that is built here can change when a source is saved.
    program->subject.run = arguments->rest.operands.count ? run : NULL;
    arguments->request.program = &program->subject;
    arguments->request.launch_index = 0;
    arguments->launch.build_options.text = NULL;
    const CapturedLaunches *launches = &program->subject.launches;
    for (uint32_t i = 0; i < launches->count; i++) {
        arguments->request.launch_index = i;
        if (!arguments->options.launch || launches->items[i].number == arguments->options.launch)
            return true;
    }
    return error_set(error, "the program has no launch %" PRIu64, arguments->options.launch);
}

void program_close(Program *program) {
    if (program->folder)
        folder_remove(program->folder);
    free(program->folder);
    arena_release(&program->arena);
}
