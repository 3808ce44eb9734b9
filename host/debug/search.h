// Finds the steps of a track at which something happens.
#pragma once

#include "host/debug/track.h"

#define SEARCH_NOTHING UINT32_MAX

typedef enum {
    SEARCH_LINE,       // the first step on any line
    SEARCH_ROW,        // the first step on the given row
    SEARCH_BREAKPOINT, // the first step on a row that has one
    SEARCH_PC,
    SEARCH_SPLIT,
    SEARCH_RECONVERGENCE,
    SEARCH_BARRIER,
    SEARCH_ACCESS,
} SearchKind;

typedef struct {
    SearchKind kind;
    uint32_t place;          // the row or the pc
    const bool *breakpoints; // by row
    uint64_t lanes;          // that must be active
} Search;

// The first match on the way from one step to another, in either direction; both ends count. Steps outside
// the track are left out.
uint32_t search_track(const Track *track, Search search, int64_t from, int64_t to);
// The nearest match after a step, for a direction of 1, or before it, for -1.
uint32_t search_next(const Track *track, Search search, uint32_t step, int direction);
// The first step on a line at which the fewest lanes work while others wait; 0 if the warp never splits.
uint32_t search_most_divergent(const Track *track);
