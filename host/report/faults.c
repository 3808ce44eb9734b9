#include "host/report/faults.h"

#include <string.h>

#include "base/prefix.h"
#include "host/launch/options/whole_program.h"
#include "host/report/findings.h"

void report_failed_expectations(Report *report, const PlanStep *step) {
    LIST_EACH (verdict, step->verdicts) {
        if (verdict->holds)
            continue;
        if (verdict->origin.file)
            report_paint(report, TONE_STRONG, "%s:%u: ", verdict->origin.file, verdict->origin.line);
        report_paint(report, TONE_BAD, "failed:");
        report_format(report, " %s\n", verdict->message);
    }
}

// Returns how many it left out, because earlier launches had them.
static uint32_t print_findings(Report *report, const PlanStep *step, const char *heading) {
    const Findings *findings = &step->outcome.result.findings;
    bool has_new = false;
    LIST_EACH (finding, findings->list)
        has_new |= report_is_new_finding(report, finding);
    if (!has_new)
        return findings->list.count;
    report->has_cuda_terms = step->source->language->has_cuda_terms;
    report_format(report, "%s", heading);
    LIST_EACH (finding, findings->list) {
        if (report_rank_among_calls(findings, finding) <= REPORT_CALLS_IN_FULL)
            report_format(report, "\n");
        report_listed_finding(report, findings, finding, &step->launch.grid);
    }
    return 0;
}

void report_add_plan_sources(Report *report, const Plan *plan) {
    LIST_EACH (source, plan->sources) {
        for (uint32_t i = 0; i < (*source)->file_count; i++)
            report_add_source(report, (*source)->files[i].name, (*source)->files[i].text);
    }
}

void report_faults(Report *report, const Plan *plan) {
    uint32_t repeated = 0;
    report_add_plan_sources(report, plan);
    if (!plan_expectations_hold(plan) && !plan_has_error_finding(plan))
        report_format(report, "\n");
    for (uint32_t index = 0; index < plan->steps.count; index++) {
        const PlanStep *step = plan->steps.items[index];
        const char *heading = arena_format(&report->arena, "\nIn launch %u, %s:", index + 1, step->name);
        repeated += print_findings(report, step, plan->steps.count > 1 ? heading : "");
        report_failed_expectations(report, step);
    }
    if (repeated)
        report_format(report, "\nLater launches repeat these: %s not shown.\n",
                      report_plural(report, repeated, "finding"));
}

void report_verdict(Report *report, const Plan *plan) {
    PlanTotals totals = plan_totals(plan);
    const char *counts = report_finding_counts(report, totals.errors, totals.warnings);
    Tone tone = totals.errors ? TONE_BAD : counts ? TONE_WARNING : TONE_GOOD;
    report_format(report, "\n");
    report_paint(report, tone, "%s", counts ? counts : "No findings");
    if (totals.suppressed)
        report_format(report, " (%u suppressed)", totals.suppressed);
    report_format(report, "%s.",
                  plan->steps.items[0]->outcome.is_checked ? "" : ", with only bounds and hangs checked");
    if (totals.failed)
        report_paint(report, TONE_BAD, " %u of %s failed.", totals.failed,
                     report_plural(report, totals.failed + totals.held, "expectation"));
    else if (totals.held)
        report_paint(report, TONE_GOOD, " %s held.", report_plural(report, totals.held, "expectation"));
    report_format(report, "%s\n", plan_is_complete(plan) ? "" : " The run did not finish.");
}

static void print_source_remarks(Report *report, const PlanSource *source) {
    report_format(report, "%s", source->log);
    if (!source->language->has_cuda_terms || source->file_count || !whole_program_has_main(source->path))
        return;
    report_paint(report, TONE_ACCENT, "note:");
    report_format(report,
                  " main is not run; %s's kernels are launched with the sizes and arguments given here\n",
                  source->path);
}

void report_warnings(Report *report, const Plan *plan) {
    LIST_EACH (source, plan->sources) {
        if ((*source)->first == *source)
            print_source_remarks(report, *source);
    }
    LIST_EACH (warning, plan->warnings) {
        report_paint(report, TONE_WARNING, "warning:");
        report_format(report, " %s\n", *warning);
    }
}
