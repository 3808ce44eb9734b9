#include "host/tools/run/command.h"

#include "base/bits.h"
#include "host/launch/options/whole_program.h"

#define FIELD(field) offsetof(Questions, field)

// clang-format off
static const Option questions[] = {
    {"list", OPTION_FLAG, FIELD(kernels), NULL, .help = "print the file's kernels and their parameters", .heading = "Information"},
    {"list-gpus", OPTION_FLAG, FIELD(gpus), NULL, .help = "print the GPUs that are built in"},
    {"list-settings", OPTION_FLAG, FIELD(settings), NULL, .help = "print the GPU's settings"},
    {"list-counters", OPTION_FLAG, FIELD(counters), NULL, .help = "print the counters that --bound and --json have"},
    {"dump-ir", OPTION_TEXT, FIELD(dump_ir), "PASS",
     .help = "print the compiler's IR after a pass, or after all; as-written:PASS\n"
             "is for the build that the checks run"},
    {"doctor", OPTION_FLAG, FIELD(doctor), NULL, .help = "say which languages and devices work here, and what to install"},
    {"help", OPTION_FLAG, FIELD(help), NULL, .help = "print this"},
    {"version", OPTION_FLAG, FIELD(version), NULL, .help = "print the version"},
};
// clang-format on

static const char usage[] =
    "usage: simt-run FILE [--kernel NAME] --global X[,Y[,Z]] --arg VALUE... [OPTION...]\n"
    "       simt-run LAUNCH_FILE [OPTION...]\n"
    "       simt-run [OPTION...] MAIN.cu [SOURCE...] [-- ARG...]\n"
    "       simt-run [OPTION...] -- PROGRAM [ARG...]\n"
    "\n"
    "Runs a kernel on a simulated GPU, finds its bugs, and explains its speed.\n"
    "FILE is .cl, .clcpp, .cu, .cuh, .hip, .ptx, .fatbin, .comp, .hlsl, .spv or .spvasm.\n"
    "LAUNCH_FILE is .launch, or Oclgrind's .sim. PROGRAM is any OpenCL program, or one that simt-cc built.\n"
    "A .cu or .hip file that has a main is built and run, unless options describe a launch.\n"
    "\n"
    "  simt-run saxpy.cl --global 1024 --arg 2.5 --arg 'float[1024]=iota' --arg @y.npy\n";

static const char exit_statuses[] =
    "\nExit status: 0 all is well, 1 the kernel is at fault, 2 it could not be run.\n";

typedef struct {
    OptionTable items[5];
} Tables;

static Tables tables_of(Command *command) {
    return (Tables){{launch_option_table(&command->launch),
                     report_option_table(&command->report),
                     compare_option_table(&command->compare),
                     program_option_table(&command->program),
                     {questions, COUNT_OF(questions), &command->asks}}};
}

// Refuses options that would otherwise be ignored.
static bool check_combination(Command *command) {
    const ReportOptions *report = &command->report;
    const char *compares = compare_asked_by(&command->compare);
    const char *needs_timing = report->wants_annotation ? "--annotate"
                               : report->trace.text     ? "--trace"
                                                        : NULL;
    const char *needs_file = report->save.text           ? "--save"
                             : report->wants_disassembly ? "--disassemble"
                                                         : needs_timing;
    const char *needs_one_run = compares ? compares : report->wants_view ? "--view" : needs_file;
    if (needs_timing && command->launch.no_timing)
        return error_set(&command->error, "%s needs timing, which --no-timing turns off", needs_timing);
    if (needs_one_run && report->sweeps.count)
        return error_set(&command->error, "%s does not go with --sweep", needs_one_run);
    if (command->is_program && (needs_file || report->sweeps.count))
        return error_set(&command->error, "%s needs %s; --capture makes one from a program's launch",
                         needs_file ? needs_file : "--sweep",
                         command->path ? "a launch's sizes and arguments, or a launch file" : "a file");
    if (!command->is_program && (command->program.capture.text || command->program.capture_folder.text))
        return error_set(
            &command->error,
            "--capture takes a launch from a program, so it needs '-- PROGRAM' or a file with a main");
    if (report->trace_unit && !report->trace.text)
        return error_set(&command->error, "--trace-unit needs --trace");
    if (report->wants_view && compares)
        return error_set(&command->error, "%s does not go with --view", compares);
    return command_is_question(command) || compare_check_options(&command->compare, &command->error);
}

bool command_parse(Command *command, char *const *words) {
    Tables tables = tables_of(command);
    const OptionList *operands = &command->rest.operands;
    command->words = words;
    if (!option_parse(tables.items, COUNT_OF(tables.items), words, &command->arena, &command->rest,
                      &command->error))
        return false;
    command->path = operands->count ? operands->items[0].text : NULL;
    bool is_built = !command_is_question(command) && whole_program_is_named(operands, &command->launch);
    command->is_program = is_built || command->rest.program;
    if (command->path && command->rest.program && !is_built)
        return error_set(&command->error, "give a file or '-- PROGRAM', not both");
    if (operands->count <= 1 || is_built)
        return check_combination(command);
    return error_set(&command->error,
                     "'%s' comes after the file '%s'; each argument needs its own --arg, and "
                     "sizes take commas without spaces",
                     operands->items[1].text, command->path);
}

void command_format_help(Command *command, Text *text) {
    Tables tables = tables_of(command);
    text_format(text, "%s", usage);
    option_format_help(text, tables.items, COUNT_OF(tables.items));
    text_format(text, "%s%s", launch_value_help, exit_statuses);
}
