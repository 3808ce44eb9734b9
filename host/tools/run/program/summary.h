// What a program's run comes to, for a person and as JSON.
#pragma once

#include "host/api/monitor/environment.h"
#include "host/report/report.h"
#include "host/tools/run/program/totals.h"

typedef struct {
    const ProgramSetup *setup;
    const ProgramTotals *totals;
    const JournalCounts *counts;
    int status, signal_number; // as child_run gives them
} ProgramSummary;

void program_summary_print(Report *report, const ProgramSummary *summary);
json_t *program_summary_json(const ProgramSummary *summary);
