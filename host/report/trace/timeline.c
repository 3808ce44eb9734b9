#include "host/report/trace/timeline.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"

Timeline timeline_make(const GpuOccupancy *occupancy, uint32_t unit, uint64_t first_cycle) {
    uint32_t row_count = occupancy->groups * occupancy->warps_per_group;
    return (Timeline){.unit = unit,
                      .warps_per_group = occupancy->warps_per_group,
                      .row_count = row_count,
                      .first_cycle = first_cycle,
                      .end_cycle = first_cycle,
                      .rows = alloc_zeroed(row_count, sizeof(TimelineRow))};
}

void timeline_release(Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->row_count; i++)
        free(timeline->rows[i].spans.items);
    free(timeline->rows);
    free(timeline->groups.items);
    *timeline = (Timeline){0};
}

static bool covers(const Timeline *timeline, uint64_t start_cycle, uint64_t end_cycle) {
    return end_cycle > timeline->first_cycle && !(timeline->is_cut && start_cycle >= timeline->end_cycle);
}

static void note_group(void *context, const TimingGroupSpan *span) {
    Timeline *timeline = context;
    if (span->unit == timeline->unit && covers(timeline, span->start_cycle, span->end_cycle))
        LIST_PUSH(NULL, timeline->groups, *span);
}

static void note_warp(void *context, const TimingWarpSpan *span) {
    Timeline *timeline = context;
    if (!covers(timeline, span->start_cycle, span->end_cycle))
        return;
    TimelineRow *row = &timeline->rows[span->slot * timeline->warps_per_group + span->warp];
    TimelineSpan last = row->spans.count ? LIST_LAST(row->spans) : (TimelineSpan){0};
    uint64_t issued = last.reason == TIMING_ISSUED ? last.end_cycle - last.start_cycle : 0;
    LIST_PUSH(NULL, row->spans,
              (TimelineSpan){span->start_cycle, span->end_cycle, last.issued_before + (uint32_t)issued,
                             span->pc, span->reason});
    row->scheduler = span->scheduler;
    if (!timeline->is_cut)
        timeline->end_cycle = MAX(timeline->end_cycle, span->end_cycle);
    timeline->is_cut = ++timeline->span_count >= TIMELINE_MAX_SPANS;
}

TimingListener timeline_listener(Timeline *timeline) {
    return (TimingListener){
        .context = timeline, .group = note_group, .unit = timeline->unit, .warp = note_warp};
}

// An exponential search from `from`, since a chart asks for one nearby cycle after another.
uint32_t timeline_seek(const TimelineRow *row, uint32_t from, uint64_t cycle) {
    uint32_t low = from, high = from;
    for (uint32_t stride = 1; high < row->spans.count && row->spans.items[high].end_cycle <= cycle;
         stride *= 2) {
        low = high + 1;
        high = MIN(high + stride, row->spans.count);
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (row->spans.items[middle].end_cycle <= cycle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TimingGroupSpan *timeline_group_at(const Timeline *timeline, uint32_t row, uint64_t cycle) {
    LIST_EACH (group, timeline->groups) {
        if (group->slot == row / timeline->warps_per_group && group->start_cycle <= cycle &&
            cycle < group->end_cycle)
            return group;
    }
    return NULL;
}

const TimingGroupSpan *timeline_find_group(const Timeline *timeline, uint64_t group) {
    LIST_EACH (span, timeline->groups) {
        if (span->group == group)
            return span;
    }
    return NULL;
}
