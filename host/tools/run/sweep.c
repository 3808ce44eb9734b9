// Runs a file once for each point of a sweep.
#include <inttypes.h>
#include <string.h>

#include "host/report/faults.h"
#include "host/report/sweep_table.h"
#include "host/tools/run/command.h"
#include "host/tools/run/console.h"
#include "host/tools/run/outputs.h"

typedef struct {
    Command *command;
    SweepTable table;
    Plan *reference;
    OptionValue global; // where the size was given in blocks: the same in work-items
    Error first_error;
    uint32_t same_error_count;
} Sweeper;

// Other blocks must still cover the same work.
static void keep_global_size(Sweeper *sweeper, const Plan *plan) {
    const PlanStep *step = plan->steps.items[0];
    const uint64_t *global = step->launch.grid.global;
    if (plan->steps.count > 1 || !step->options->grid.text)
        return;
    const char *size = arena_format(&sweeper->command->arena, "%" PRIu64, global[0]);
    for (uint32_t axis = 1; axis < step->launch.grid.dimensions; axis++)
        size = arena_format(&sweeper->command->arena, "%s,%" PRIu64, size, global[axis]);
    sweeper->global = (OptionValue){.text = size, .option_name = "global"};
}

// False where the whole sweep must stop.
static bool run_point(Sweeper *sweeper, SweepPoint *point) {
    Command *command = sweeper->command;
    if (sweeper->global.text) {
        point->options.global = sweeper->global;
        point->options.grid = (OptionValue){0};
    }
    console_defer_interrupts();
    Plan *plan = plan_load(command->path, &point->options, &command->error);
    if (!console_resume_interrupts(&command->error)) {
        plan_destroy(plan);
        return false;
    }
    if (!plan) {
        if (!sweeper->table.failed_count)
            sweeper->first_error = command->error;
        sweeper->same_error_count += strcmp(sweeper->first_error.message, command->error.message) == 0;
        sweep_table_add_failure(&sweeper->table, point, &command->error);
        return true;
    }
    bool has_run = outputs_check(command, plan) &&
                   console_run_steps(plan, command->report.is_quiet ? 0 : CONSOLE_PROGRESS, &command->error);
    if (has_run && !sweeper->reference && plan_is_complete(plan)) {
        sweeper->reference = plan;
        report_warnings(sweeper->table.faults, plan);
    }
    if (has_run)
        sweep_table_add(&sweeper->table, point, plan, sweeper->reference);
    if (plan != sweeper->reference)
        plan_destroy(plan);
    return has_run;
}

static Status conclude(Sweeper *sweeper, json_t *json) {
    const SweepTable *table = &sweeper->table;
    if (!outputs_write_report(sweeper->command, json))
        return STATUS_NOT_RUN;
    if (table->is_at_fault || !table->failed_count)
        return table->is_at_fault ? STATUS_KERNEL_AT_FAULT : STATUS_WELL;
    error_set(&sweeper->command->error, "%u of the sweep's %u rows could not be run", table->failed_count,
              table->sweep->points.count);
    return STATUS_NOT_RUN;
}

Status command_sweep(Command *command) {
    Sweep sweep;
    if (!sweep_parse(&command->report.sweeps, &command->launch, &command->arena, &sweep, &command->error))
        return STATUS_NOT_RUN;
    FILE *stream = outputs_text_stream(command);
    Report report = report_for(stream), faults = report_for(stderr);
    Sweeper sweeper = {.command = command, .table = sweep_table_begin(&sweep, &report, &faults)};
    Plan *unswept = plan_load_sizes(command->path, &command->launch, &command->error);
    if (unswept)
        keep_global_size(&sweeper, unswept);
    plan_destroy(unswept);
    bool has_run = true;
    for (uint32_t i = 0; has_run && i < sweep.points.count; i++)
        has_run = run_point(&sweeper, &sweep.points.items[i]);
    json_t *json = sweep_table_finish(&sweeper.table);
    // One cause for all, such as a missing file, needs no table.
    if (sweeper.same_error_count == sweep.points.count) {
        has_run = false;
        report_release(&report);
        report_release(&faults);
    }
    console_print(stream, &report);
    console_print(stderr, &faults);
    plan_destroy(sweeper.reference);
    if (has_run)
        return conclude(&sweeper, json);
    json_decref(json);
    return STATUS_NOT_RUN;
}
