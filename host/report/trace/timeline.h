// What every warp of one compute unit did in each cycle, as the timing model reports it. Its size is bounded:
// a long run is recorded from a chosen cycle until the limit.
#pragma once

#include "sim/timing/timing.h"

enum { TIMELINE_MAX_SPANS = 1 << 21 };

typedef struct {
    uint64_t start_cycle, end_cycle;
    uint32_t issued_before; // cycles in which the row's earlier spans issued
    uint32_t pc : 28, reason : 4;
} TimelineSpan;

// One warp slot. The warps of successive work-groups take turns in it.
typedef struct {
    LIST(TimelineSpan) spans; // in order
    uint32_t scheduler;
} TimelineRow;

typedef struct {
    uint32_t unit, warps_per_group, row_count;
    uint64_t first_cycle, end_cycle;
    bool is_cut; // the unit went on after end_cycle
    uint64_t span_count;
    TimelineRow *rows;            // by slot * warps_per_group + warp
    LIST(TimingGroupSpan) groups; // the work-groups that were resident in the recorded cycles
} Timeline;

Timeline timeline_make(const GpuOccupancy *occupancy, uint32_t unit, uint64_t first_cycle);
void timeline_release(Timeline *timeline);
// Pass it to timing_run.
TimingListener timeline_listener(Timeline *timeline);

// The first span that ends after the cycle, or the number of spans. The search starts at `from`.
uint32_t timeline_seek(const TimelineRow *row, uint32_t from, uint64_t cycle);
// NULL where the row's slot was empty.
const TimingGroupSpan *timeline_group_at(const Timeline *timeline, uint32_t row, uint64_t cycle);
// NULL where the timeline does not show the group.
const TimingGroupSpan *timeline_find_group(const Timeline *timeline, uint64_t group);
