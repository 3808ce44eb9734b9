// Benchmarks launch one kernel on the same data hundreds of times. A launch is a function of its arguments
// and of the memory that it touches, so one that meets all of those again need not be simulated again.
//
// The first launch shows which bytes are touched. The second is preceded by a digest of those, and its
// outcome and what it wrote are kept. A later one that finds the same digest takes them over, with the
// findings and the time. The time also depends on L2, so the command before must have been the same too.
#pragma once

#include <xxhash.h>

#include "host/device/run.h"

typedef struct Repeats Repeats;

// What one launch needs to remember between the two calls.
typedef struct {
    uint64_t key; // 0 for a launch that is never reused
    XXH128_hash_t digest;
    uint64_t marks;
    bool has_digest;
} RepeatTrial;

// Does the launch's work and fills in its zeroed outcome, if it can. Otherwise run it, and call repeats_keep.
bool repeats_reuse(const LaunchRuns *runs, RepeatTrial *trial, LaunchOutcome *outcome);
void repeats_keep(const LaunchRuns *runs, const RepeatTrial *trial, const LaunchOutcome *outcome);
// Accepts NULL.
void repeats_destroy(Repeats *repeats);
