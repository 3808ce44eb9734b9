// `simt-run -- PROGRAM`.
#include "host/tools/run/command.h"
#include "host/tools/run/console.h"
#include "host/tools/run/outputs.h"

int command_run_program(Command *command) {
    ProgramOutcome outcome;
    command->program.launch = command->launch;
    if (!*command->rest.program) {
        error_set(&command->error, "'--' needs a program after it");
        return STATUS_NOT_RUN;
    }
    if (!outputs_check(command, NULL) ||
        !program_run(command->rest.program, &command->program, &outcome, &command->error))
        return STATUS_NOT_RUN;
    if (!command->report.is_quiet || outcome.lacks_capture)
        console_print_text(stderr, &outcome.summary);
    int status = outcome.has_error_finding                  ? STATUS_KERNEL_AT_FAULT
                 : outcome.lacks_capture && !outcome.status ? STATUS_NOT_RUN
                                                            : outcome.status;
    command->error.message[0] = '\0'; // the program's own status 2 has no message
    if (!outputs_write_report(command, json_incref(outcome.report)))
        status = STATUS_NOT_RUN;
    program_outcome_release(&outcome);
    return status;
}
