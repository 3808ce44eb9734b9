// Answers what needs no run: the help, listings, and a disassembly alone.
#include <string.h>

#include "base/version.h"
#include "host/device/kernel_choice.h"
#include "host/launch/plan/build_options.h"
#include "host/report/annotate.h"
#include "host/report/listing.h"
#include "host/tools/run/command.h"
#include "host/tools/run/console.h"

static bool only_disassembles(const Command *command) {
    return command->report.wants_disassembly && command->path && source_language_of(command->path) &&
           !command->launch.global.text && !command->launch.grid.text;
}

bool command_is_question(const Command *command) {
    const Questions *asks = &command->asks;
    return asks->kernels || asks->gpus || asks->settings || asks->counters || asks->doctor || asks->help ||
           asks->version || asks->dump_ir.text || command->compare.list_devices || only_disassembles(command);
}

static bool dump_ir(Command *command, const Launch *launch, Report *report) {
    static const char prefix[] = "as-written:";
    const char *pass = command->asks.dump_ir.text;
    bool is_as_written = strncmp(pass, prefix, strlen(prefix)) == 0;
    return launch_dump_ir(launch, is_as_written ? LAUNCH_AS_WRITTEN : LAUNCH_OPTIMIZED,
                          is_as_written ? pass + strlen(prefix) : pass, &report->text, &command->error);
}

static bool describe_kernel(Command *command, const Launch *launch, Report *report) {
    if (command->asks.kernels) {
        report_format(report, "%s", report->text.length ? "\n" : "");
        report_kernel(report, launch_kernel(launch->module, launch->kernel_index));
    }
    if (command->asks.dump_ir.text && !dump_ir(command, launch, report))
        return false;
    if (!command->report.wants_disassembly)
        return true;
    const IsaProgram *program = launch_program(launch, LAUNCH_OPTIMIZED, &command->error);
    if (program)
        report_disassembly(report, program, NULL);
    return program != NULL;
}

static void describe_templates(const char *templates, Report *report) {
    for (const char *line = templates; *line; line += strcspn(line, "\n") + 1) {
        Text instance = {0};
        kernel_format_instance(&instance, line);
        report_format(report, "%s", report->text.length && line == templates ? "\n" : "");
        report_paint(report, TONE_STRONG, "%.*s", (int)strcspn(line, "\n"), line);
        report_format(report, " is a template; name an instance, as in --kernel '%s'\n", instance.bytes);
        text_release(&instance);
    }
}

static bool describe_kernels(Command *command, const PlanSource *source, Launch launch, Report *report) {
    const char *wanted = command->launch.kernel.text;
    report->has_cuda_terms = source->language->has_cuda_terms;
    launch.module = source->module;
    for (launch.kernel_index = 0; launch.kernel_index < launch_kernel_count(launch.module);
         launch.kernel_index++) {
        const IsaSignature *signature = launch_kernel(launch.module, launch.kernel_index);
        if (!kernel_matches(signature, wanted))
            continue;
        for (unsigned axis = 0; axis < 3; axis++)
            launch.grid.local[axis] =
                signature->required_local_size[axis] ? signature->required_local_size[axis] : 1;
        if (!describe_kernel(command, &launch, report))
            return false;
    }
    return true;
}

static bool describe_source(Command *command, const PlanSource *source, Launch launch, Report *report) {
    const char *wanted = command->launch.kernel.text;
    Text templates = {0};
    bool is_described =
        !command->asks.kernels || kernel_list_templates(source->module, wanted, &templates, &command->error);
    if (is_described && !templates.length &&
        !kernel_count_matches(source->module, wanted)) // the error says why
        is_described =
            kernel_choose(source->module, source->path, wanted, &launch.kernel_index, &command->error);
    is_described = is_described && describe_kernels(command, source, launch, report);
    if (is_described) {
        describe_templates(text_string(&templates), report);
        (void)fputs(source->log, stderr);
    }
    text_release(&templates);
    return is_described;
}

static bool describe_plan(Command *command, Report *report) {
    Plan *plan = plan_load_sources(command->path, &command->launch, &command->error);
    bool is_described = plan != NULL;
    for (uint32_t i = 0; is_described && i < plan->sources.count; i++)
        is_described = describe_source(command, plan->sources.items[i], plan->steps.items[0]->launch, report);
    plan_destroy(plan);
    return is_described;
}

// A language that compiles one kernel at a time has the file loaded once for each.
static bool describe_file(Command *command, Report *report) {
    if (!command->path)
        return error_set(&command->error, "%s",
                         command->asks.dump_ir.text
                             ? "--dump-ir needs a file"
                             : "--list needs a file; there are also --list-gpus and --list-settings");
    Text entries = {0};
    SourceRequest request = {.path = command->path,
                             .options = plan_build_options(&command->launch, &command->arena)};
    bool is_described =
        command->launch.kernel.text || source_list_entries(&request, &entries, &command->error);
    if (is_described && !entries.length)
        return describe_plan(command, report);
    char *rest = arena_string(&command->arena, text_string(&entries));
    text_release(&entries);
    while (is_described && *rest) {
        command->launch.kernel.text = strsep(&rest, "\n");
        is_described = describe_plan(command, report);
    }
    return is_described;
}

static bool describe_settings(Command *command, Report *report) {
    Gpu gpu;
    if (!launch_options_gpu(&command->launch, &gpu, &command->error))
        return false;
    report_gpu_settings(report, &gpu);
    return true;
}

static bool answer(Command *command, Report *report) {
    const Questions *asks = &command->asks;
    if (asks->help)
        command_format_help(command, &report->text);
    else if (asks->version)
        report_format(report, "simt-run %s\n", SIMT_VERSION);
    else if (asks->doctor)
        command_doctor(command, report);
    else if (asks->counters)
        report_counter_names(report);
    else if (command->compare.list_devices)
        return compare_list_devices(&command->compare, &report->text, &command->error);
    else if (asks->gpus)
        return report_gpus(report, &command->error);
    else
        return asks->settings ? describe_settings(command, report) : describe_file(command, report);
    return true;
}

Status command_answer(Command *command) {
    Report report = report_for(stdout);
    bool is_answered = answer(command, &report);
    console_print(stdout, &report);
    return is_answered ? STATUS_WELL : STATUS_NOT_RUN;
}
