// `simt-run -- PROGRAM`, and `simt-run main.cu`, which builds the program first.
#include <stdlib.h>

#include "base/file.h"
#include "host/compare/program.h"
#include "host/launch/options/whole_program.h"
#include "host/tools/run/command.h"
#include "host/tools/run/console.h"
#include "host/tools/run/outputs.h"
#include "host/tools/run/program/build.h"

static bool simulate(Plan *plan, Error *error) {
    return console_run_steps(plan, 0, error);
}

// The captures hold the GPU and the cap on registers already.
static Status compare_launches(Command *command, const ProgramOutcome *outcome, const char *scratch) {
    const LaunchOptions *given = &command->launch;
    LaunchOptions options = {.no_check = given->no_check,
                             .no_timing = given->no_timing,
                             .gpu_settings = given->gpu_settings,
                             .budget = given->budget,
                             .threads = given->threads,
                             .simd = given->simd,
                             .max_memory_mib = given->max_memory_mib,
                             .tolerance = given->tolerance};
    ProgramComparison program = {.launch_options = &options,
                                 .options = &command->compare,
                                 .launch_count = outcome->launch_count,
                                 .scratch = scratch,
                                 .simulate = simulate};
    if (!capture_index_read(command->program.capture_folder.text, &command->arena, &program.launches,
                            &command->error))
        return STATUS_NOT_RUN;
    Report report = report_for(stderr);
    json_t *json = NULL;
    CompareVerdict verdict = COMPARE_FAILED;
    console_defer_interrupts();
    bool is_made = compare_program(&program, &report, &json, &verdict, &command->error);
    is_made = console_resume_interrupts(&command->error) && is_made;
    if (json)
        json_object_set_new(outcome->report, "compare", json);
    if (!is_made || (command->report.is_quiet && verdict == COMPARE_AGREES))
        text_release(&report.text);
    console_print(stderr, &report);
    if (is_made)
        command->error.message[0] = '\0';
    return !is_made || verdict == COMPARE_FAILED ? STATUS_NOT_RUN
           : verdict == COMPARE_AGREES           ? STATUS_WELL
                                                 : STATUS_KERNEL_AT_FAULT;
}

static bool prepare_comparison(Command *command, const char *scratch) {
    ProgramOptions *program = &command->program;
    if (!program->capture.text)
        program->capture = (OptionValue){.text = PROGRAM_USUAL_CAPTURE, .option_name = "capture"};
    if (!program->capture_folder.text)
        program->capture_folder.text = arena_format(&command->arena, "%s/launches", scratch);
    program->indexes_captures = true;
    program->launch.tolerance.text = NULL;
    return compare_program_check(&command->compare, &command->error);
}

static int run(Command *command, const char *scratch) {
    bool compares = compare_asked_by(&command->compare);
    char *const *words = command->rest.program;
    ProgramOutcome outcome;
    command->program.launch = command->launch;
    if (!outputs_check(command, NULL) || (compares && !prepare_comparison(command, scratch)))
        return STATUS_NOT_RUN;
    if (command->path)
        words = program_build(&command->rest, &command->program.launch, scratch, &command->arena,
                              &command->error);
    if (!words || !program_run(words, &command->program, &outcome, &command->error))
        return STATUS_NOT_RUN;
    if (!command->report.is_quiet || outcome.lacks_capture)
        console_print_text(stderr, &outcome.summary);
    command->error.message[0] = '\0'; // the program's own status 2 has no message
    Status compared =
        compares && !outcome.lacks_capture ? compare_launches(command, &outcome, scratch) : STATUS_WELL;
    int status = compared == STATUS_NOT_RUN && *command->error.message ? STATUS_NOT_RUN
                 : outcome.has_error_finding                           ? STATUS_KERNEL_AT_FAULT
                 : outcome.status                                      ? outcome.status
                 : outcome.lacks_capture                               ? STATUS_NOT_RUN
                                                                       : (int)compared;
    if (!outputs_write_report(command, json_incref(outcome.report)))
        status = STATUS_NOT_RUN;
    program_outcome_release(&outcome);
    return status;
}

int command_run_program(Command *command) {
    if (!command->path && !*command->rest.program) {
        error_set(&command->error, "'--' needs a program after it");
        return STATUS_NOT_RUN;
    }
    char *scratch = folder_make_temporary(&command->error);
    if (!scratch)
        return STATUS_NOT_RUN;
    int status = run(command, scratch);
    folder_remove(scratch);
    free(scratch);
    return status;
}
