#include "host/tools/run/program/summary.h"

#include <inttypes.h>
#include <string.h>

#include "host/report/findings.h"
#include "host/report/json.h"
#include "host/report/kernel_name.h"
#include "host/report/table.h"

static const char *sizes(Report *report, const uint64_t size[3], uint32_t dimensions, const char *mark) {
    const char *text = arena_format(&report->arena, "%" PRIu64, size[0]);
    for (uint32_t axis = 1; axis < dimensions; axis++)
        text = arena_format(&report->arena, "%sx%" PRIu64, text, size[axis]);
    return arena_format(&report->arena, "%s%s", text, mark);
}

static void add_timing(Table *table, const KernelTotals *row, double total_us) {
    Arena *arena = &table->report->arena;
    table_add(
        table, TONE_PLAIN,
        arena_format(arena, "%s%s", row->is_estimate ? "~" : "", report_time(table->report, row->time_us)));
    table_add(table, TONE_PLAIN,
              arena_format(arena, "%.0f%%", total_us > 0 ? 100 * row->time_us / total_us : 0));
    if (row->is_estimate)
        return;
    table_add(table, TONE_PLAIN, arena_format(arena, "#%" PRIu64, row->longest_launch));
    table_add(table, TONE_PLAIN, arena_format(arena, "%.0f", row->longest.registers));
    table_add(table, TONE_PLAIN, arena_format(arena, "%.0f%%", row->longest.occupancy_percent));
}

static void add_row(Table *table, const KernelTotals *row, const ProgramTotals *totals) {
    Report *report = table->report;
    const ExecGrid *grid = &row->grid;
    const uint64_t local[] = {grid->local[0], grid->local[1], grid->local[2]};
    uint64_t global[3];
    for (unsigned axis = 0; axis < 3; axis++)
        global[axis] = grid->global[axis] / (report->has_cuda_terms && local[axis] ? local[axis] : 1);
    const char *findings = report_finding_counts(report, row->error_count, row->warning_count);
    table_begin_row(table);
    table_add(table, TONE_PLAIN, report_brief_kernel_name(&report->arena, row->name));
    table_add(table, TONE_PLAIN, report_count(report, row->count));
    table_add(table, TONE_PLAIN,
              row->is_estimate ? "" : sizes(report, global, grid->dimensions, row->has_one_grid ? "" : "*"));
    table_add(table, TONE_PLAIN, row->is_estimate ? "" : sizes(report, local, grid->dimensions, ""));
    if (row->is_timed)
        add_timing(table, row, totals->sums.time_us + totals->estimated_us);
    if (findings)
        table_add_remark(table, row->error_count ? TONE_BAD : TONE_WARNING, findings);
}

static void print_table(Report *report, const ProgramTotals *totals) {
    Table table = {.report = report, .alignment = "lr"};
    table_begin_row(&table);
    table_add_titles(&table,
                     (const char *[]){"kernel", "launches", report->has_cuda_terms ? "grid" : "global",
                                      report->has_cuda_terms ? "block" : "local",
                                      totals->timed_count || totals->estimated_us > 0 ? "time" : NULL,
                                      "share", "longest", "registers", "occupancy", NULL});
    bool has_several_grids = false;
    LIST_EACH (row, totals->rows) {
        add_row(&table, row, totals);
        has_several_grids |= !row->has_one_grid;
    }
    table_print(&table);
    if (has_several_grids)
        report_paint(report, TONE_FAINT, "  * the sizes vary; these are of the %s launch\n",
                     totals->timed_count ? "longest" : "first");
    if (totals->estimated_us > 0)
        report_paint(report, TONE_FAINT, "  ~ an estimate: the host computed this library call\n");
}

static void print_heading(Report *report, const ProgramSummary *summary) {
    const ProgramTotals *totals = summary->totals;
    const Gpu *gpu = &summary->setup->gpu;
    report_paint(report, TONE_STRONG, "\nsimt: %s on %s",
                 report_plural(report, totals->launch_count, "launch"), gpu->name);
    if (totals->timed_count)
        report_format(report, ", %s in kernels%s", report_time(report, totals->sums.time_us),
                      gpu->calibrated ? "" : " (uncalibrated)");
    report_format(report, "\n");
}

static void print_count(Report *report, uint64_t count, const char *noun, const char *rest) {
    if (count)
        report_format(report, "; %s %s", report_plural(report, count, noun), rest);
}

static void print_verdict(Report *report, const ProgramSummary *summary) {
    const ProgramTotals *totals = summary->totals;
    const char *findings = report_finding_counts(report, totals->error_count, totals->warning_count);
    if (findings)
        report_paint(report, totals->error_count ? TONE_BAD : TONE_WARNING, "%s", findings);
    else if (!totals->launch_count && !totals->library_call_count)
        report_paint(report, TONE_WARNING, "Nothing was checked: the program launched no kernel");
    else
        report_paint(report, TONE_GOOD, "No findings%s",
                     summary->setup->settings.no_check ? " (only bounds were checked)" : "");
    print_count(report, summary->counts->suppressed_findings, "finding", "suppressed");
    print_count(report, summary->counts->failed_calls, report->has_cuda_terms ? "CUDA call" : "OpenCL call",
                "failed");
    print_count(report, summary->counts->failed_launches, "launch", "could not be run");
    if (summary->signal_number)
        report_format(report, "; the program was ended by a signal (%s)", strsignal(summary->signal_number));
    else if (summary->status)
        report_format(report, "; the program exited with status %d", summary->status);
    report_format(report, ".\n");
}

void program_summary_print(Report *report, const ProgramSummary *summary) {
    report->has_cuda_terms = summary->counts->is_cuda;
    print_heading(report, summary);
    if (summary->totals->rows.count)
        print_table(report, summary->totals);
    print_verdict(report, summary);
}

static json_t *kernels_json(const ProgramTotals *totals) {
    json_t *kernels = json_array();
    LIST_EACH (row, totals->rows) {
        json_t *kernel =
            json_pack("{so sI si si}", "kernel", report_json_text(row->name), "launches",
                      (json_int_t)row->count, "errors", row->error_count, "warnings", row->warning_count);
        if (row->is_timed)
            json_object_set_new(kernel, "time_us", json_real(row->time_us));
        if (row->is_estimate)
            json_object_set_new(kernel, "estimate", json_true());
        else if (row->is_timed)
            json_object_set_new(kernel, "longest_launch", json_integer((json_int_t)row->longest_launch));
        json_array_append_new(kernels, kernel);
    }
    return kernels;
}

json_t *program_summary_json(const ProgramSummary *summary) {
    const ProgramTotals *totals = summary->totals;
    const JournalCounts *counts = summary->counts;
    return json_pack(
        "{si s{sf sf} so sO sI s{si sI sI} so sO}", "format", REPORT_JSON_FORMAT, "host_seconds", "compile",
        totals->compile_seconds + 1e-6 * (double)counts->build_microseconds, "simulate",
        totals->simulate_seconds, "counters", report_json_total_counters(&totals->sums, totals->timed_count),
        "findings", totals->findings, "suppressed", (json_int_t)counts->suppressed_findings, "program",
        "status", summary->status, "launches", (json_int_t)totals->launch_count, "failed_calls",
        (json_int_t)counts->failed_calls, "kernels", kernels_json(totals), "launches", totals->launches);
}
