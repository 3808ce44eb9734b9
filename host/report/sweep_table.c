#include "host/report/sweep_table.h"

#include <string.h>

#include "host/report/faults.h"
#include "host/report/findings.h"
#include "host/report/json.h"

SweepTable sweep_table_begin(const Sweep *sweep, Report *report, Report *faults) {
    SweepTable table = {
        .sweep = sweep, .table = {.report = report}, .faults = faults, .json = report_json_empty()};
    json_object_set_new(table.json, "sweep", json_array());
    char *alignment = arena_format(&report->arena, "%*srrrrl", (int)sweep->keys.count, "");
    table.table.alignment = memset(alignment, 'l', sweep->keys.count);
    table_begin_row(&table.table);
    LIST_EACH (key, sweep->keys)
        table_add(&table.table, TONE_FAINT, *key);
    table_add_titles(&table.table, (const char *[]){"time", "occupancy", "lanes", "registers", "findings",
                                                    "outputs", NULL});
    return table;
}

// Returns the row's JSON.
static json_t *begin_row(SweepTable *table, const SweepPoint *point) {
    json_t *values = json_object(), *row = json_pack("{so}", "values", values);
    table_begin_row(&table->table);
    for (uint32_t i = 0; i < table->sweep->keys.count; i++) {
        table_add(&table->table, TONE_STRONG, point->values[i]);
        json_object_set_new(values, table->sweep->keys.items[i], report_json_text(point->values[i]));
    }
    json_array_append_new(json_object_get(table->json, "sweep"), row);
    return row;
}

static void name_row(SweepTable *table, const SweepPoint *point) {
    if (table->named_point == point)
        return;
    table->named_point = point;
    report_format(table->faults, "\nWith");
    for (uint32_t i = 0; i < table->sweep->keys.count; i++)
        report_format(table->faults, " %s=%s", table->sweep->keys.items[i], point->values[i]);
    report_format(table->faults, ":\n");
}

// Time adds up over the launches. The other figures are the longest one's.
static void add_figures(Table *table, const Plan *plan) {
    Report *report = table->report;
    const PlanStep *longest = plan_longest_step(plan);
    const TimingCounters *counters = &longest->outcome.timing.counters;
    if (!longest->outcome.is_timed) {
        table_add_titles(table, (const char *[]){"-", "-", "-", "-", NULL});
        return;
    }
    table_add(table, TONE_PLAIN,
              report_words(report, "%s%s", report_time(report, plan_time_us(plan)),
                           longest->gpu.calibrated ? " " : "*"));
    table_add(table, TONE_PLAIN, report_words(report, "%.0f%%", counters->occupancy_percent));
    table_add(table, TONE_PLAIN,
              report_words(report, "%.0f%%", 100 * counters->lanes_per_instruction / longest->gpu.warp_size));
    table_add(table, TONE_PLAIN, report_words(report, "%.0f", counters->registers));
}

static void add_findings(SweepTable *table, const SweepPoint *point, const Plan *plan) {
    Report *report = table->table.report;
    const char *kinds = "";
    LIST_EACH (step, plan->steps) {
        table->faults->has_cuda_terms = (*step)->source->language->has_cuda_terms;
        const Findings *findings = &(*step)->outcome.result.findings;
        LIST_EACH (finding, findings->list) {
            if (!strstr(kinds, finding_kind_names[finding->kind]))
                kinds = report_words(report, "%s%s%s", kinds, *kinds ? ", " : "",
                                     finding_kind_names[finding->kind]);
            if (report_rank_among_calls(findings, finding) > REPORT_CALLS_IN_FULL ||
                !report_is_new_finding(table->faults, finding))
                continue;
            name_row(table, point);
            report_listed_finding(table->faults, findings, finding, &(*step)->launch.grid);
        }
    }
    table_add(&table->table,
              plan_has_error_finding(plan) ? TONE_BAD
              : *kinds                     ? TONE_WARNING
                                           : TONE_PLAIN,
              *kinds ? kinds : "none");
}

// Describes the first buffer that differs.
static bool find_difference(const Plan *plan, const Plan *reference, Text *description) {
    LIST_EACH (buffer, plan->buffers) {
        const Array *array = &(*buffer)->array;
        const PlanBuffer *other = plan_buffer(reference, (*buffer)->name);
        if (!other || other->array.size_bytes != array->size_bytes) {
            text_format(description, "the first row has no buffer like '%s'", (*buffer)->name);
            return true;
        }
        Difference difference = array_compare(array, other->array.bytes, LIST_LAST(plan->steps)->tolerance);
        if (difference.count) {
            difference_format(description, &difference, (*buffer)->name, array, other->array.bytes);
            return true;
        }
    }
    return false;
}

static const char *judge_outputs(SweepTable *table, const SweepPoint *point, const Plan *plan,
                                 const Plan *reference, json_t *row) {
    Text description = {0};
    if (!plan_is_complete(plan))
        return "unfinished";
    if (plan == reference || !find_difference(plan, reference, &description))
        return plan == reference ? "reference" : "same";
    json_object_set_new(row, "difference", report_json_text(text_string(&description)));
    name_row(table, point);
    report_paint(table->faults, TONE_BAD, "against the reference:");
    report_format(table->faults, " %s\n", report_keep(table->faults, &description));
    return "differ";
}

static void add_expectations(SweepTable *table, const SweepPoint *point, const Plan *plan) {
    if (plan_expectations_hold(plan))
        return;
    table_add_remark(&table->table, TONE_BAD, "expectations failed");
    name_row(table, point);
    LIST_EACH (step, plan->steps)
        report_failed_expectations(table->faults, *step);
}

static void add_to_totals(json_t *root, json_t *row) {
    json_t *seconds = json_object_get(root, "host_seconds"), *findings = json_object_get(row, "findings"),
           *sum = NULL;
    const char *key = NULL;
    json_object_foreach(seconds, key, sum)
        json_real_set(sum, json_real_value(sum) +
                               json_real_value(json_object_get(json_object_get(row, "host_seconds"), key)));
    for (size_t i = 0; i < json_array_size(findings); i++)
        json_object_set_new(json_array_get(findings, i), "row",
                            json_integer((json_int_t)json_array_size(json_object_get(root, "sweep")) - 1));
    json_array_extend(json_object_get(root, "findings"), findings);
}

void sweep_table_add(SweepTable *table, const SweepPoint *point, const Plan *plan, const Plan *reference) {
    json_t *row = begin_row(table, point);
    add_figures(&table->table, plan);
    add_findings(table, point, plan);
    const char *outputs = judge_outputs(table, point, plan, reference, row);
    bool differs = strcmp(outputs, "differ") == 0;
    table_add(&table->table, differs ? TONE_BAD : TONE_PLAIN, outputs);
    add_expectations(table, point, plan);
    table->is_at_fault |= differs || plan_is_at_fault(plan);
    table->has_uncalibrated_time |=
        plan_longest_step(plan)->outcome.is_timed && !plan_longest_step(plan)->gpu.calibrated;
    json_object_set_new(row, "outputs", json_string(outputs));
    json_object_update_new(row, report_json(table->faults, plan));
    add_to_totals(table->json, row);
}

void sweep_table_add_failure(SweepTable *table, const SweepPoint *point, const Error *error) {
    json_object_set_new(begin_row(table, point), "error", report_json_text(error->message));
    table_add_remark(&table->table, TONE_BAD, "could not be run");
    name_row(table, point);
    report_format(table->faults, "%s\n", error->message);
    table->failed_count++;
}

json_t *sweep_table_finish(SweepTable *table) {
    table_print(&table->table);
    if (table->has_uncalibrated_time)
        report_paint(table->table.report, TONE_FAINT, "  * uncalibrated\n");
    return table->json;
}
