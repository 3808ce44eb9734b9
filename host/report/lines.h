// A timed run's figures by source line and by call, and what they mean.
#pragma once

#include "host/device/launch.h"
#include "host/report/report.h"

typedef struct {
    const char *file;
    uint32_t line; // 0 where the module has no lines
    TimingStats stats;
    uint64_t spill_executions;
    const IsaCall *call; // NULL for the line's own instructions; otherwise they are all that this call runs
} LineCost;

typedef LIST(LineCost) LineCosts;

// The lines that ran, by file and line.
LineCosts line_costs(const IsaProgram *program, const TimingResult *timing, Arena *arena);
// The calls that ran, by file and line, each with the calls within it. A call in a helper is either summed
// over the helper's own callers, or listed once for each chain of them.
typedef enum { CALLS_BY_SITE, CALLS_BY_STACK } CallGrouping;
LineCosts call_costs(const IsaProgram *program, const TimingResult *timing, CallGrouping grouping,
                     Arena *arena);
// By file and line, with a line's own cost before its calls.
void line_costs_sort_by_place(LineCosts *costs);
void line_costs_sort_by_cycles(LineCosts *costs);
// One plain sentence on why a line costs what it does: "32 sectors a request, where 4 would do".
const char *line_cost_explain(Report *report, const LineCost *cost, const Gpu *gpu);

// Whether the waste is worth a remark.
bool stats_waste_lanes(const TimingStats *stats, const Gpu *gpu);
bool stats_waste_sectors(const TimingStats *stats);
bool stats_waste_passes(const TimingStats *stats);
// These compare the sectors or passes that accesses took with the fewest that they could have.
const char *stats_describe_sectors(Report *report, const TimingStats *stats);
const char *stats_describe_textures(Report *report, const TimingStats *stats);
const char *stats_describe_passes(Report *report, const TimingStats *stats);
// The reason with the most cycles.
TimingStall worst_stall(const TimingStats *stats);

// 0 where `whole` is.
static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}
