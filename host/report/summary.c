#include "host/report/summary.h"

#include <string.h>

#include "base/bits.h"
#include "host/launch/data/members.h"
#include "host/report/annotate.h"
#include "host/report/faults.h"
#include "host/report/lines.h"
#include "host/report/performance.h"
#include "host/report/table.h"

enum { SCREEN_WIDTH = 80, PREVIEW_DIGITS = 6, MAX_LISTED_LAUNCHES = 12 };

static const char *spell_size(Report *report, const uint64_t size[3], uint32_t dimensions) {
    const char *text = report_count(report, size[0]);
    for (uint32_t axis = 1; axis < dimensions; axis++)
        text = report_words(report, "%s x %s", text, report_count(report, size[axis]));
    return text;
}

static void use_terms_of(Report *report, const PlanStep *step) {
    report->has_cuda_terms = step->source->language->has_cuda_terms;
}

static bool is_warm(const PlanStep *step) {
    return step->outcome.is_timed && step->launch.settings.l2 == LAUNCH_L2_WARM;
}

static void print_heading(Report *report, const PlanStep *step) {
    const ExecGrid *grid = &step->launch.grid;
    uint64_t local[3] = {grid->local[0], grid->local[1], grid->local[2]};
    uint32_t dimensions = grid->global[2] > 1 ? 3 : grid->global[1] > 1 ? 2 : 1;
    bool is_one = exec_group_count(grid) == 1 && exec_group_size(grid) == 1;
    use_terms_of(report, step);
    report_paint(report, TONE_STRONG, "%s", step->name);
    report_format(report, " on %s%s: %s\n", step->gpu.name, is_warm(step) ? ", with warm caches" : "",
                  report_words(report, "%s work-item%s in %s of %s",
                               spell_size(report, grid->global, dimensions), is_one ? "" : "s",
                               report_plural(report, exec_group_count(grid), "work-group"),
                               spell_size(report, local, dimensions)));
}

// A buffer that no launch takes can still be written, through a pointer that a value names.
static bool is_output(const Plan *plan, const PlanBuffer *buffer) {
    bool is_taken = false, is_writable = false;
    LIST_EACH (step, plan->steps) {
        if (plan_step_only_reads(*step, buffer))
            continue;
        is_writable = true;
        for (uint32_t i = 0; i < (*step)->signature->param_count; i++) {
            const IsaParam *param = &(*step)->signature->params[i];
            if ((*step)->buffers[i] != buffer)
                continue;
            if (param->kind == ISA_PARAM_IMAGE ? param->image.is_writable : !param->is_const)
                return true;
            is_taken = true;
        }
    }
    return is_writable && !is_taken && buffer->is_pointed_at && !buffer->is_freed;
}

static void format_value(Text *text, const Array *array, uint64_t index, size_t room) {
    text_format(text, " ");
    if (array_has_structs(array))
        array_format_struct(text, array, index, PREVIEW_DIGITS, room);
    else
        array_format_scalar(text, array, array->bytes, index, PREVIEW_DIGITS);
}

// As many of the first values as fit, and the last. A struct is long, so the last one shows only if it fits.
static void print_values(Report *report, const Array *array, size_t room) {
    bool has_structs = array_has_structs(array);
    uint64_t count = has_structs ? array_struct_count(array) : array_scalar_count(array), shown = 0;
    Text first = {0}, last = {0};
    if (!count)
        return;
    format_value(&last, array, count - 1, room * 3 / 4);
    for (size_t fitting = 0; shown < count - 1; shown++, fitting = first.length) {
        format_value(&first, array, shown, room * 3 / 4);
        if (shown && first.length + strlen(" ...") + last.length > room) {
            first.bytes[fitting] = '\0';
            first.length = fitting;
            break;
        }
    }
    bool shows_last = !has_structs || !shown || first.length + last.length <= room;
    report_format(report, "%s%s%s", text_string(&first), shown < count - 1 || !shows_last ? " ..." : "",
                  shows_last ? last.bytes : "");
    text_release(&first);
    text_release(&last);
}

static const char *spell_type(Report *report, const Array *array) {
    Text type = {0};
    array_format_type(&type, array);
    return report_keep(report, &type);
}

static void print_outputs(Report *report, const Plan *plan) {
    LIST(const PlanBuffer *) outputs = {0};
    size_t name_width = 0, type_width = 0;
    LIST_EACH (buffer, plan->buffers) {
        if (!is_output(plan, *buffer))
            continue;
        LIST_PUSH(&report->arena, outputs, *buffer);
        name_width = MAX(name_width, strlen((*buffer)->name));
        type_width = MAX(type_width, strlen(spell_type(report, &(*buffer)->array)));
    }
    if (outputs.count)
        report_paint(report, TONE_STRONG, "\nOutputs\n");
    LIST_EACH (buffer, outputs) {
        report_format(report, "  %-*s  ", (int)name_width, (*buffer)->name);
        report_paint(report, TONE_FAINT, "%-*s ", (int)type_width, spell_type(report, &(*buffer)->array));
        print_values(report, &(*buffer)->array,
                     SCREEN_WIDTH - MIN(name_width + type_width + 5, SCREEN_WIDTH / 2));
        report_format(report, "\n");
    }
}

static void add_percent(Table *table, double share) {
    table_add(table, TONE_PLAIN,
              share > 0 ? report_words(table->report, "%.0f%%", 100 * MIN(share, 1)) : "-");
}

static void add_launch_row(Table *table, const PlanStep *step) {
    const TimingCounters *counters = &step->outcome.timing.counters;
    const TimingStats *total = &step->outcome.timing.total;
    const ExecGrid *grid = &step->launch.grid;
    table_begin_row(table);
    table_add(table, TONE_PLAIN, step->name);
    table_add(table, TONE_PLAIN, report_count(table->report, exec_group_count(grid) * exec_group_size(grid)));
    if (!step->outcome.result.is_complete)
        table_add_remark(table, TONE_BAD, step->has_run ? "did not finish" : "not run");
    if (!step->outcome.is_timed)
        return;
    table_add(table, TONE_PLAIN, report_time(table->report, counters->time_us));
    add_percent(table, counters->lanes_per_instruction / step->gpu.warp_size);
    add_percent(table, counters->occupancy_percent / 100);
    add_percent(table, share_of(total->ideal_sectors, total->sectors));
    add_percent(table, share_of(total->ideal_passes, total->passes));
    if (is_warm(step))
        table_add_remark(table, TONE_PLAIN, "with warm caches");
}

static void print_launch_table(Report *report, const Plan *plan, uint32_t most_rows) {
    const PlanStep *longest = plan_longest_step(plan);
    Table table = {.report = report, .alignment = "lr"};
    use_terms_of(report, longest);
    report_paint(report, TONE_STRONG, "%s", report_plural(report, plan->steps.count, "launch"));
    table_begin_row(&table);
    table_add_titles(&table, (const char *[]){"launch", "work-items", NULL});
    if (longest->outcome.is_timed) {
        report_format(report, " in %s%s", report_time(report, plan_time_us(plan)),
                      longest->gpu.calibrated ? "" : " (uncalibrated)");
        table_add_titles(&table, (const char *[]){"time", "lanes", "occupancy", "coalescing", "banks", NULL});
    }
    report_format(report, "\n");
    for (uint32_t i = 0; i < MIN(plan->steps.count, most_rows); i++)
        add_launch_row(&table, plan->steps.items[i]);
    table_print(&table);
    if (plan->steps.count > most_rows)
        report_format(report, "  and %u more; --details shows all\n", plan->steps.count - most_rows);
}

static void print_details(Report *report, const Plan *plan, const PlanStep *step,
                          const ReportOptions *options) {
    const LaunchOutcome *outcome = &step->outcome;
    use_terms_of(report, step);
    if (outcome->is_timed && !options->is_quiet) {
        if (plan->steps.count > 1) {
            report_format(report, "\n%s", options->wants_details ? "" : "The longest is ");
            print_heading(report, step);
        }
        report_performance(report, outcome, &step->gpu);
    }
    if (outcome->is_timed && options->wants_annotation)
        report_annotated_source(report, outcome, &step->gpu);
    if (options->wants_disassembly)
        report_disassembly(report, outcome->program, outcome->is_timed ? &outcome->timing : NULL);
}

static void print_overview(Report *report, const Plan *plan, const ReportOptions *options) {
    if (plan->steps.count == 1)
        print_heading(report, plan->steps.items[0]);
    else
        print_launch_table(report, plan, options->wants_details ? UINT32_MAX : MAX_LISTED_LAUNCHES);
    if (plan_is_complete(plan))
        print_outputs(report, plan);
}

void report_summary(Report *report, const Plan *plan, const ReportOptions *options) {
    const PlanStep *longest = plan_longest_step(plan);
    report_add_plan_sources(report, plan);
    if (!options->is_quiet)
        print_overview(report, plan, options);
    LIST_EACH (step, plan->steps) {
        if ((*step)->has_run && (*step == longest || options->wants_details))
            print_details(report, plan, *step, options);
    }
}
