// Compares a whole program, one captured launch at a time. Each starts on both sides from the memory that it
// found in the simulated run, so a difference shows in the launch that makes it, and in no later one.
#pragma once

#include "host/compare/compare.h"
#include "host/launch/plan/capture_index.h"

typedef struct {
    const LaunchOptions *launch_options;
    const CompareOptions *options;
    CapturedLaunches launches; // at least one
    uint64_t launch_count;     // of the program, with those that were not captured
    const char *scratch;       // a folder
    // Runs a plan as plan_run does.
    bool (*simulate)(Plan *plan, Error *error);
} ProgramComparison;

// Refuses what can be known to fail before the program runs: a device or a recording that is not there.
bool compare_program_check(const CompareOptions *options, Error *error);
// Writes the recording, if one is wanted. The verdict is the worst of the launches'. The caller owns the
// JSON. False, with nothing to own, if no comparison could be made.
bool compare_program(const ProgramComparison *program, Report *report, json_t **json, CompareVerdict *verdict,
                     Error *error);
