// Findings as a compiler would print them.
#pragma once

#include "host/report/report.h"
#include "sim/exec/exec.h"

// A fault in a helper may show through every call of it. Past this many, the rest get one note.
enum { REPORT_CALLS_IN_FULL = 3 };

// `grid` is the launch's; it may be NULL for a finding that has no site.
void report_finding(Report *report, const Finding *finding, const ExecGrid *grid);
// One line, for a run that has yet to end.
void report_finding_so_far(Report *report, const Finding *finding);
// How many findings before it in its sorted list differ from it only in their call stacks.
uint32_t report_rank_among_calls(const Findings *findings, const Finding *finding);
// By that rank: the finding in full, the note on it and the rest, or nothing.
void report_listed_finding(Report *report, const Findings *findings, const Finding *finding,
                           const ExecGrid *grid);
const char *report_function_name(const IsaCall *call);
// Whether the report meets a finding of this kind, variable, line and call stack for the first time.
bool report_is_new_finding(Report *report, const Finding *finding);
// "2 errors and 1 warning"; NULL where both are 0.
const char *report_finding_counts(Report *report, uint32_t error_count, uint32_t warning_count);
FindingSite report_note_site(Report *report, const FindingNote *note);
