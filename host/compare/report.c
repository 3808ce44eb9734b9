// A comparison, for a person.
#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/compare/comparison.h"
#include "host/launch/data/members.h"

static const char *const route_phrases[ROUTE_COUNT] = {"compiled from source by the device",
                                                       "given as SPIR-V", "SPIR-V given as LLVM bitcode",
                                                       "SPIR-V given as PTX"};

void comparison_report_device(Report *report, const Comparison *comparison) {
    const char *replay = comparison->options->replay.text;
    report_paint(report, TONE_STRONG, "\n%s", replay ? "Recorded device: " : "Device: ");
    if (comparison->has_device)
        device_format(&report->text, &comparison->run.result->device);
    else
        report_format(report, "none reached");
    report_format(report, "\n");
}

static void report_worst(Report *report, const PlanBuffer *buffer, const Difference *difference) {
    if (difference->worst_ulps == UINT64_MAX)
        report_format(report, "; worst: NaN on one side only,");
    else
        report_format(report, "; worst: %s ulp", report_count(report, difference->worst_ulps));
    report_format(report, " at ");
    array_format_place(&report->text, buffer->name, &buffer->array, difference->worst_index);
}

static void report_values(Report *report, const PlanBuffer *buffer, const uint8_t *device_bytes,
                          uint64_t index) {
    const Array *array = &buffer->array;
    report_format(report, "    ");
    array_format_place(&report->text, buffer->name, array, index);
    report_format(report, ": simulator ");
    array_format_scalar(&report->text, array, array->bytes, index, 0);
    report_format(report, ", device ");
    array_format_scalar(&report->text, array, device_bytes, index, 0);
    report_format(report, "\n");
}

static void report_buffer(Report *report, const Comparison *comparison, uint32_t index, int name_width) {
    const PlanBuffer *buffer = comparison->plan->buffers.items[index];
    const Difference *difference = &comparison->differences[index];
    report_format(report, "  %-*s  ", name_width, buffer->name);
    if (difference->count)
        report_paint(report, TONE_BAD, "%s of %s differ%s", report_count(report, difference->count),
                     report_plural(report, difference->scalar_count, "value"),
                     difference->count == 1 ? "s" : "");
    else
        report_paint(report, TONE_GOOD, "%s",
                     difference->worst_ulps ? "equal within the tolerance" : "equal");
    if (difference->worst_ulps)
        report_worst(report, buffer, difference);
    report_format(report, "\n");
    for (uint64_t i = 0; i < MIN(difference->count, DIFFERENCE_MAX_LISTED); i++)
        report_values(report, buffer, comparison->run.buffers[index].output, difference->listed[i]);
}

static void report_buffers(Report *report, const Comparison *comparison) {
    size_t name_width = 0;
    LIST_EACH (buffer, comparison->plan->buffers)
        name_width = MAX(name_width, strlen((*buffer)->name));
    for (uint32_t i = 0; i < comparison->plan->buffers.count; i++)
        report_buffer(report, comparison, i, (int)name_width);
    report_format(report, "  tolerance: ");
    tolerance_format(&report->text, comparison->tolerance);
    report_format(report, " for floats; integers must be equal\n");
}

static void report_times(Report *report, const Comparison *comparison, uint32_t index) {
    const PlanStep *step = comparison->plan->steps.items[index];
    const RunResult *result = comparison->run.result;
    const RunStep *measured = &result->steps[index];
    const char *obstacle = comparison_time_obstacle(comparison, index, &report->arena);
    double share = 0;
    report_format(report, "    measured  %s (median of %u after a warm-up, %s caches; %s to %s)\n",
                  report_time(report, measured->median_us), measured->timed_runs,
                  result->has_cold_caches ? "cold" : "warm", report_time(report, measured->least_us),
                  report_time(report, measured->most_us));
    if (comparison_time_error(comparison, index, &share))
        report_format(report, "    predicted %s (%+.1f%%%s)\n",
                      report_time(report, step->outcome.timing.counters.time_us), 100 * share,
                      step->gpu.calibrated ? "" : ", uncalibrated");
    else if (step->outcome.is_timed && obstacle)
        report_paint(report, TONE_FAINT, "    time is not compared: %s\n", obstacle);
}

static void report_launches(Report *report, const Comparison *comparison) {
    for (uint32_t i = 0; i < comparison->plan->steps.count; i++) {
        const RunStep *measured = &comparison->run.result->steps[i];
        report_format(report, "  %s, %s\n", comparison->plan->steps.items[i]->name,
                      route_phrases[measured->route]);
        if (measured->timed_runs)
            report_times(report, comparison, i);
    }
}

static void report_outcome(Report *report, const Comparison *comparison) {
    const char *problem = comparison->problem;
    if (comparison->is_recorded)
        report_format(report, "Recorded in %s\n", comparison->options->record.text);
    switch (comparison->verdict) {
    case COMPARE_AGREES: report_paint(report, TONE_GOOD, "The simulator and the device agree."); break;
    case COMPARE_DIFFERS:
        report_paint(report, TONE_BAD, "The simulator and the device differ%s", problem ? ": " : ".");
        break;
    case COMPARE_WITHHELD: report_paint(report, TONE_BAD, "Not sent to the device: "); break;
    case COMPARE_FAILED: report_paint(report, TONE_BAD, "The comparison failed: "); break;
    case COMPARE_RECORDED:
        report_format(
            report,
            "There is no clang here, so nothing was simulated or checked; --replay compares elsewhere.");
        break;
    }
    report_format(report, "%s\n", problem ? problem : "");
}

void compare_report(Report *report, const Comparison *comparison) {
    comparison_report_device(report, comparison);
    if (comparison->differences)
        report_buffers(report, comparison);
    if (comparison->has_results)
        report_launches(report, comparison);
    LIST_EACH (note, comparison->notes)
        report_format(report, "  note: %s\n", *note);
    report_outcome(report, comparison);
}

// A launch that agrees takes one line.
void comparison_report_as_part(Report *report, const Comparison *comparison, uint64_t number) {
    static const char *const phrases[] = {[COMPARE_AGREES] = "agrees",
                                          [COMPARE_DIFFERS] = "differs",
                                          [COMPARE_WITHHELD] = "not sent",
                                          [COMPARE_FAILED] = "could not be compared"};
    const PlanStep *step = comparison->plan->steps.items[0];
    const RunStep *measured = &comparison->run.result->steps[0];
    double share = 0;
    report_format(report, "  launch %" PRIu64 ", %s: ", number, step->signature->name);
    report_paint(report, comparison->verdict == COMPARE_AGREES ? TONE_GOOD : TONE_BAD, "%s",
                 phrases[comparison->verdict]);
    if (comparison->problem)
        report_format(report, ": %s", comparison->problem);
    if (comparison->has_results && measured->timed_runs)
        report_format(report, "; measured %s", report_time(report, measured->median_us));
    if (comparison->has_results && comparison_time_error(comparison, 0, &share))
        report_format(report, ", predicted %s (%+.1f%%)",
                      report_time(report, step->outcome.timing.counters.time_us), 100 * share);
    report_format(report, "\n");
    for (uint32_t i = 0; comparison->differences && i < comparison->plan->buffers.count; i++) {
        if (!comparison->differences[i].count)
            continue;
        report_format(report, "  ");
        report_buffer(report, comparison, i, 0);
    }
    LIST_EACH (note, comparison->notes)
        report_format(report, "    note: %s\n", *note);
}
