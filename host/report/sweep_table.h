// The one table that a sweep prints, built a row at a time so that only two plans are ever loaded.
#pragma once

#include <jansson.h>

#include "host/launch/options/sweep.h"
#include "host/launch/plan/plan.h"
#include "host/report/table.h"

typedef struct {
    const Sweep *sweep;
    Table table;
    Report *faults; // each finding and difference is printed here once, under the first row that has it
    const SweepPoint *named_point; // the last that got a heading there
    json_t *json;                  // the whole report
    bool is_at_fault;              // an error finding, a failed expectation, or outputs that differ
    bool has_uncalibrated_time;
    uint32_t failed_count;
} SweepTable;

SweepTable sweep_table_begin(const Sweep *sweep, Report *report, Report *faults);
// `reference` is the first plan that ran to its end: NULL, an earlier one, or this one.
void sweep_table_add(SweepTable *table, const SweepPoint *point, const Plan *plan, const Plan *reference);
void sweep_table_add_failure(SweepTable *table, const SweepPoint *point, const Error *error);
// Prints the table, and returns the JSON report, which the caller owns.
json_t *sweep_table_finish(SweepTable *table);
