// Runs a file's launches, and reports on them.
#include "host/report/dump.h"
#include "host/report/faults.h"
#include "host/report/json.h"
#include "host/report/summary.h"
#include "host/report/trace/perfetto.h"
#include "host/tools/run/command.h"
#include "host/tools/run/console.h"
#include "host/tools/run/outputs.h"

static void print_part(FILE *stream, void (*describe)(Report *, const Plan *), const Plan *plan) {
    Report report = report_for(stream);
    describe(&report, plan);
    console_print(stream, &report);
}

// Whether there was any.
static bool print_kernel_output(FILE *stream, const Plan *plan) {
    bool has_output = false;
    LIST_EACH (step, plan->steps) {
        const ExecResult *result = &(*step)->outcome.result;
        console_print_text(stream, &result->printed);
        has_output |= result->printed.length > 0;
        if (result->is_print_cut)
            (void)fprintf(stderr, "warning: printf's output was cut at %d MiB\n", EXEC_MAX_PRINT_BYTES >> 20);
    }
    return has_output;
}

static void print_report(const Command *command, const Plan *plan) {
    const ReportOptions *options = &command->report;
    FILE *stream = outputs_text_stream(command);
    bool has_output = print_kernel_output(stream, plan);
    print_part(stream, report_dumps, plan);
    Report report = report_for(stream);
    report_format(&report, "%s", has_output && !options->is_quiet ? "\n" : "");
    report_summary(&report, plan, options);
    console_print(stream, &report);
    print_part(stderr, report_faults, plan);
    if (!options->is_quiet)
        print_part(stream, report_verdict, plan);
}

// The comparison's report says why it failed, so no error is left to print.
static Status finish_comparison(Command *command, Comparison *comparison) {
    compare_finish(comparison);
    console_defer_interrupts();
    CompareVerdict verdict = compare_record(comparison);
    if (!console_resume_interrupts(&command->error))
        return STATUS_NOT_RUN;
    bool is_at_fault = verdict == COMPARE_DIFFERS || verdict == COMPARE_WITHHELD;
    Status status = verdict == COMPARE_FAILED ? STATUS_NOT_RUN
                    : is_at_fault             ? STATUS_KERNEL_AT_FAULT
                                              : STATUS_WELL;
    FILE *stream = status == STATUS_NOT_RUN ? stderr : outputs_text_stream(command);
    if (!command->report.is_quiet || status != STATUS_WELL) {
        Report report = report_for(stream);
        compare_report(&report, comparison);
        console_print(stream, &report);
    }
    command->error.message[0] = '\0';
    return status;
}

static bool write_files(Command *command, const Plan *plan, const Comparison *comparison) {
    Report report = {0};
    json_t *json = report_json(&report, plan);
    report_release(&report);
    if (comparison)
        json_object_set_new(json, "compare", compare_json(comparison));
    return outputs_write_report(command, json) && outputs_save_buffers(command, plan);
}

static bool write_trace(Command *command, const Plan *plan, const Timeline *timeline) {
    if (!plan_is_complete(plan)) {
        (void)fprintf(stderr, "warning: there is no trace, since the run did not finish\n");
        return true;
    }
    Text trace = {0};
    const PlanStep *last = LIST_LAST(plan->steps);
    perfetto_format(&trace, timeline, last->outcome.program, &last->gpu);
    bool is_written = outputs_write_text(command, command->report.trace.text, &trace);
    if (is_written && timeline->is_cut)
        (void)fprintf(stderr, "warning: the trace covers only the start of this long launch\n");
    text_release(&trace);
    return is_written;
}

static bool check_trace(Command *command, const Plan *plan) {
    const PlanStep *last = LIST_LAST(plan->steps);
    if (!command->report.trace.text)
        return true;
    if (last->launch.settings.no_timing)
        return error_set(&command->error, "--trace needs timing, which %s turns off", plan->path);
    return command->report.trace_unit < last->gpu.compute_units ||
           error_set(&command->error, "there is no compute unit %u to trace: %s has %u, numbered from 0",
                     (unsigned)command->report.trace_unit, last->gpu.name, last->gpu.compute_units);
}

// A trace listens to the last launch as it is timed.
static bool simulate(Command *command, Plan *plan, Timeline *timeline) {
    Launch *last = &LIST_LAST(plan->steps)->launch;
    TimingListener listener;
    if (command->report.trace.text) {
        LaunchPass pass;
        if (!launch_prepare(last, LAUNCH_OPTIMIZED, &pass, &command->error))
            return false;
        *timeline = timeline_make(&pass.occupancy, (uint32_t)command->report.trace_unit, 0);
        listener = timeline_listener(timeline);
        last->listener = &listener;
    }
    bool has_run = console_run_steps(
        plan, CONSOLE_FINDINGS | (command->report.is_quiet ? 0 : CONSOLE_PROGRESS), &command->error);
    last->listener = NULL;
    if (has_run)
        print_report(command, plan);
    return has_run;
}

// `comparison` may be NULL. The trace is the largest file, so it comes last, where its failure loses no
// other.
static Status run_plan(Command *command, Plan *plan, Comparison *comparison) {
    Timeline timeline = {0};
    bool is_done = plan->is_described || simulate(command, plan, &timeline);
    Status compared = is_done && comparison ? finish_comparison(command, comparison) : STATUS_WELL;
    is_done = is_done && write_files(command, plan, comparison) &&
              (!command->report.trace.text || write_trace(command, plan, &timeline));
    timeline_release(&timeline);
    return !is_done ? STATUS_NOT_RUN : plan_is_at_fault(plan) ? STATUS_KERNEL_AT_FAULT : compared;
}

static Status run_and_compare(Command *command, Plan *plan) {
    print_part(stderr, report_warnings, plan);
    if (!check_trace(command, plan) || !outputs_check(command, plan))
        return STATUS_NOT_RUN;
    if (!compare_asked_by(&command->compare))
        return run_plan(command, plan, NULL);
    Comparison *comparison = compare_begin(plan, &command->launch, &command->compare, &command->error);
    Status status = comparison ? run_plan(command, plan, comparison) : STATUS_NOT_RUN;
    compare_destroy(comparison);
    return status;
}

Status command_run(Command *command) {
    console_defer_interrupts();
    Plan *plan = compare_load_plan(command->path, &command->launch, &command->compare, &command->error);
    bool is_loaded = console_resume_interrupts(&command->error) && plan;
    Status status = is_loaded ? run_and_compare(command, plan) : STATUS_NOT_RUN;
    plan_destroy(plan);
    return status;
}
