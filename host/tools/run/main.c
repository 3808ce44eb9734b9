// simt-run: picks what the command line asks for, and turns its outcome into an exit status.
#include <string.h>

#include "host/tools/run/command.h"
#include "host/tools/run/console.h"

static int dispatch(Command *command) {
    if (command_is_question(command))
        return command_answer(command);
    if ((command->path || command->is_program) && command->report.wants_view)
        return command_view(command);
    if (command->is_program)
        return command_run_program(command);
    if (command->path)
        return command->report.sweeps.count ? command_sweep(command) : command_run(command);
    error_set(&command->error, "no file to run; --help shows how to give one");
    return STATUS_NOT_RUN;
}

// Only the first line is our own prose; the rest may quote the source.
static void print_error(const Command *command) {
    const SourceLanguage *language = command->path ? source_language_of(command->path) : NULL;
    const char *message = command->error.message, *rest = message + strcspn(message, "\n");
    Report report = report_for(stderr);
    report.has_cuda_terms = language && language->has_cuda_terms;
    report_paint(&report, TONE_BAD, "simt-run:");
    report_format(&report, " %s%s\n", report_words(&report, "%.*s", (int)(rest - message), message), rest);
    console_print(stderr, &report);
}

int main(int argc, char **argv) {
    Command command = {0};
    console_start();
    int status = command_parse(&command, argv + (argc > 0)) ? dispatch(&command) : STATUS_NOT_RUN;
    if (status != STATUS_NOT_RUN && !console_finish(&command.error))
        status = STATUS_NOT_RUN;
    if (*command.error.message && status == STATUS_NOT_RUN)
        print_error(&command);
    arena_release(&command.arena);
    console_deliver_interrupt();
    return status;
}
