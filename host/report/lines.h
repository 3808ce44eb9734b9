// A timed run's figures by source line, and what each line's mean.
#pragma once

#include "host/device/launch.h"
#include "host/report/report.h"

typedef struct {
    const char *file;
    uint32_t line; // 0 for the instructions that have none
    TimingStats stats;
    uint64_t spill_executions;
} LineCost;

typedef LIST(LineCost) LineCosts;

// The lines that ran, by file and line.
LineCosts line_costs(const IsaProgram *program, const TimingResult *timing, Arena *arena);
void line_costs_sort_by_cycles(LineCosts *costs);
// One plain sentence on why a line costs what it does: "32 sectors a request, where 4 would do".
const char *line_cost_explain(Report *report, const LineCost *cost, const Gpu *gpu);

// Whether the waste is worth a remark.
bool stats_waste_lanes(const TimingStats *stats, const Gpu *gpu);
bool stats_waste_sectors(const TimingStats *stats);
bool stats_waste_passes(const TimingStats *stats);
// What was taken, against what would do.
const char *stats_describe_sectors(Report *report, const TimingStats *stats);
const char *stats_describe_passes(Report *report, const TimingStats *stats);
// The reason with the most cycles.
TimingStall worst_stall(const TimingStats *stats);

// 0 where `whole` is.
static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}
