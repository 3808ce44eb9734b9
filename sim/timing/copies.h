// When a warp's deferred copies will have arrived. The age of a copy is how many groups the warp has
// committed since it began, and a wait is for all copies of some age or more.
#pragma once

#include <string.h>

#include "base/bits.h"
#include "sim/timing/costs.h"
#include "sim/timing/server.h"

typedef struct {
    uint64_t ready_cycles[TIMED_COPY_AGES]; // by age, of those copies and all older ones
    uint32_t commits;
    uint32_t commits_before_unanswered; // of the oldest copy that L2 has yet to answer
    bool has_unanswered;
} CopyTimes;

// `commits` are those before the copy.
static inline void copy_times_arrive(CopyTimes *times, uint32_t commits, uint64_t cycle) {
    for (uint32_t age = 0; age <= MIN(times->commits - commits, TIMED_COPY_AGES - 1); age++)
        times->ready_cycles[age] = MAX(times->ready_cycles[age], cycle);
}

// A cycle from TIMING_NEVER on means that the copy waits for L2.
static inline void copy_times_start(CopyTimes *times, uint64_t ready_cycle) {
    if (ready_cycle < TIMING_NEVER) {
        copy_times_arrive(times, times->commits, ready_cycle);
    } else if (!times->has_unanswered) {
        times->has_unanswered = true;
        times->commits_before_unanswered = times->commits;
    }
}

static inline void copy_times_commit(CopyTimes *times) {
    memmove(times->ready_cycles + 1, times->ready_cycles, sizeof times->ready_cycles - sizeof(uint64_t));
    times->commits++;
}

static inline uint64_t copy_times_ready_cycle(const CopyTimes *times, uint32_t age) {
    bool is_unknown = times->has_unanswered && times->commits - times->commits_before_unanswered >= age;
    return is_unknown ? TIMING_NEVER : times->ready_cycles[age];
}
