// A journal's entries, added up.
#pragma once

#include <jansson.h>

#include "host/api/monitor/journal.h"

// The launches of one kernel.
typedef struct {
    const char *name;
    ExecGrid grid;               // of the longest
    bool has_one_grid, is_timed; // a launch that hangs has no time
    bool is_estimate;            // the calls of a library, which the host computed
    uint64_t count, longest_launch;
    double time_us;
    TimingCounters longest; // zeros without timing
    uint32_t error_count, warning_count;
} KernelTotals;

typedef struct {
    Arena arena;
    LIST(KernelTotals) rows; // in the order of their first launches
    uint64_t launch_count, timed_count, library_call_count;
    double estimated_us; // of those calls
    TimingCounters sums;
    double compile_seconds, simulate_seconds;
    uint32_t error_count, warning_count;
    json_t *launches, *findings; // arrays
    json_t *findings_by_key, *rows_by_name;
} ProgramTotals;

// Release the totals whether or not this succeeds.
bool totals_read(const Journal *journal, ProgramTotals *totals, Error *error);
void totals_release(ProgramTotals *totals);
