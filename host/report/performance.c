#include "host/report/performance.h"

#include <string.h>

#include "base/bits.h"
#include "base/path.h"
#include "host/report/findings.h"
#include "host/report/lines.h"

enum { LABEL_WIDTH = 15, BAR_WIDTH = 10, MAX_STALLS = 4, MAX_LINES = 4, MAX_QUOTED_BYTES = 64 };
static const double least_shown_share = 0.02;

static void print_label(Report *report, const char *label) {
    report_format(report, "  %-*s", LABEL_WIDTH, report_words(report, "%s", label));
}

static void print_share(Report *report, const char *label, Tone tone, double share) {
    print_label(report, label);
    report_bar(report, tone, share, BAR_WIDTH);
    report_format(report, " %3.0f%%  ", 100 * share);
}

// A bar that is green when nearly full, and red when low.
static void print_gauge(Report *report, const char *label, double share, const char *detail) {
    print_share(report, label, share >= 0.8 ? TONE_GOOD : share >= 0.4 ? TONE_WARNING : TONE_BAD, share);
    report_format(report, "%s\n", detail);
}

static void print_time(Report *report, const TimingCounters *counters, const Gpu *gpu) {
    report_paint(report, TONE_STRONG, "\n%-*s%s", LABEL_WIDTH + 2, "Time",
                 report_time(report, counters->time_us));
    if (!gpu->calibrated)
        report_paint(report, TONE_WARNING, " (uncalibrated)");
    report_format(report, ": %s", report_plural(report, (uint64_t)counters->active_cycles, "cycle"));
    if (gpu->launch_us > 0)
        report_format(report, ", and %s to launch", report_time(report, gpu->launch_us));
    report_format(report, "\n");
}

static void print_occupancy(Report *report, const TimingResult *timing) {
    const GpuOccupancy *occupancy = &timing->occupancy;
    const char *room =
        occupancy->warps == occupancy->max_warps
            ? report_words(report, "of %u warp slots; all could be filled", occupancy->max_warps)
            : report_words(report, "of %u warp slots; at most %u, for lack of %s", occupancy->max_warps,
                           occupancy->warps, gpu_limit_names[occupancy->limit]);
    print_gauge(report, "occupancy", timing->counters.occupancy_percent / 100, room);
}

static const char *describe_sectors(Report *report, const TimingStats *total) {
    if (total->sectors > total->ideal_sectors)
        return stats_describe_sectors(report, total);
    return report_words(report, "%.3g sector%s a request, none wasted",
                        share_of(total->sectors, total->requests),
                        total->sectors == total->requests ? "" : "s");
}

static void print_textures(Report *report, const TimingResult *timing, const Gpu *gpu) {
    const TimingCounters *counters = &timing->counters;
    double busy_share = counters->texture_cycles / (MAX(counters->active_cycles, 1) * gpu->compute_units);
    print_gauge(report, "textures",
                MIN(share_of(timing->total.ideal_texture_passes, timing->total.texture_passes), 1),
                report_words(report, "%s; the unit was %.0f%% busy",
                             stats_describe_textures(report, &timing->total), 100 * MIN(busy_share, 1)));
}

static void print_memory(Report *report, const TimingResult *timing, const Gpu *gpu) {
    const TimingStats *total = &timing->total;
    if (total->requests)
        print_gauge(report, "coalescing", MIN(share_of(total->ideal_sectors, total->sectors), 1),
                    describe_sectors(report, total));
    if (total->local_requests)
        print_gauge(report, "banks", MIN(share_of(total->ideal_passes, total->passes), 1),
                    total->passes > total->ideal_passes ? stats_describe_passes(report, total)
                                                        : "no bank conflicts");
    if (total->texture_passes)
        print_textures(report, timing, gpu);
    if (!total->requests && !total->texture_passes)
        return;
    const TimingCounters *counters = &timing->counters;
    print_label(report, "cache hits");
    report_format(report, "L1 %.0f%%, L2 %.0f%%; DRAM: %s read, %s written\n", counters->l1_hit_percent,
                  counters->l2_hit_percent, report_bytes(report, counters->dram_read_bytes),
                  report_bytes(report, counters->dram_write_bytes));
}

static void print_resources(Report *report, const LaunchOutcome *outcome) {
    const GpuOccupancy *occupancy = &outcome->timing.occupancy;
    uint32_t spilled = isa_file_size(outcome->program, ISA_FILE_SPILL);
    print_label(report, "registers");
    report_format(report, "%s", report_words(report, "%u a work-item", occupancy->registers));
    if (spilled)
        report_paint(report, TONE_WARNING, ", and %u spilled", spilled);
    if (outcome->timing.total.local_requests)
        report_format(report, "%s",
                      report_words(report, "; %s of local memory a work-group",
                                   report_bytes(report, occupancy->group_local_bytes)));
    report_format(report, "\n");
}

static void print_stalls(Report *report, const TimingStats *total) {
    uint64_t all_cycles = timing_stats_cycles(total);
    TimingStats left = *total;
    report_paint(report, TONE_STRONG, "\nWhere the warps' cycles went\n");
    for (unsigned row = 0; row < MAX_STALLS; row++) {
        TimingStall worst = worst_stall(&left);
        double share = share_of(left.cycles[worst], all_cycles);
        if (share < least_shown_share)
            return;
        print_share(report, timing_stalls[worst].label, TONE_ACCENT, share);
        report_paint(report, TONE_FAINT, "%s", report_words(report, "%s", timing_stalls[worst].explanation));
        report_format(report, "\n");
        left.cycles[worst] = 0;
    }
}

// Quotes a source line. A long one is cut between two UTF-8 characters.
static void print_shortened(Report *report, const char *text) {
    size_t length = MIN(strlen(text), MAX_QUOTED_BYTES);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    report_paint(report, TONE_FAINT, "        %.*s%s", (int)length, text, text[length] ? "..." : "");
    report_format(report, "\n");
}

static void print_line(Report *report, const LineCost *cost, double share, const char *main_file,
                       const Gpu *gpu) {
    report_format(report, "  %3.0f%%  ", 100 * share);
    if (cost->call)
        report_format(report, "%s%s", report_function_name(cost->call), cost->line ? ", called on " : "");
    if (cost->line)
        report_format(report, "line %u", cost->line);
    if (cost->line && strcmp(cost->file, main_file) != 0)
        report_format(report, " of %s", path_base_name(cost->file));
    report_format(report, ": %s\n", line_cost_explain(report, cost, gpu));
    const char *text = report_source_line(report, cost->file, cost->line);
    if (text)
        print_shortened(report, text + strspn(text, " \t"));
}

static void print_costliest(Report *report, const char *title, LineCosts costs, const LaunchOutcome *outcome,
                            const Gpu *gpu) {
    uint64_t all_cycles = timing_stats_cycles(&outcome->timing.total);
    unsigned shown = 0;
    line_costs_sort_by_cycles(&costs);
    LIST_EACH (cost, costs) {
        double share = share_of(timing_stats_cycles(&cost->stats), all_cycles);
        bool is_minor = share < least_shown_share && (shown || cost->call);
        if ((!cost->line && !cost->call) || shown == MAX_LINES || is_minor)
            continue;
        if (!shown++)
            report_paint(report, TONE_STRONG, "\n%s\n", title);
        print_line(report, cost, share, outcome->program->files[0], gpu);
    }
}

void report_performance(Report *report, const LaunchOutcome *outcome, const Gpu *gpu) {
    const TimingResult *timing = &outcome->timing;
    const TimingCounters *counters = &timing->counters;
    print_time(report, counters, gpu);
    print_gauge(report, "lanes", counters->lanes_per_instruction / gpu->warp_size,
                report_words(report, "%.3g of %u active, in %s", counters->lanes_per_instruction,
                             gpu->warp_size,
                             report_plural(report, (uint64_t)counters->warp_instructions, "instruction")));
    print_occupancy(report, timing);
    print_memory(report, timing, gpu);
    print_resources(report, outcome);
    print_stalls(report, &timing->total);
    print_costliest(report, "Costliest lines", line_costs(outcome->program, timing, &report->arena), outcome,
                    gpu);
    print_costliest(report, "Costliest calls",
                    call_costs(outcome->program, timing, CALLS_BY_SITE, &report->arena), outcome, gpu);
}
