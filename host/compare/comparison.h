// A comparison's state, between the code that makes it and the code that reports it.
#pragma once

#include "host/compare/compare.h"
#include "host/compare/run.h"

struct Comparison {
    Arena arena;
    const Plan *plan;
    const CompareOptions *options;
    Tolerance tolerance;
    Run run;
    json_t *fingerprint; // for a recording or a replay
    bool has_device;     // false where the driver died before it named one
    bool has_results;    // the device's side is complete
    bool is_recorded;
    CompareVerdict verdict;
    const char *problem; // why the verdict is withheld or failed
    LIST(const char *) notes;
    Difference *differences; // by buffer; NULL where nothing was compared
};

// Why a launch's prediction is not for what the device ran; NULL where it is.
const char *comparison_time_obstacle(const Comparison *comparison, uint32_t step_index, Arena *arena);
// The prediction's error as a share of the measured time. False where the two are not to be compared.
bool comparison_time_error(const Comparison *comparison, uint32_t step_index, double *share);

extern const char *const comparison_verdict_names[]; // as the JSON has them
// The parts of a program's report: its first line, and then one launch.
void comparison_report_device(Report *report, const Comparison *comparison);
void comparison_report_as_part(Report *report, const Comparison *comparison, uint64_t number);
