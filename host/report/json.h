// The report for programs. The caller owns each value that these return.
#pragma once

#include <jansson.h>

#include "host/launch/plan/plan.h"
#include "host/report/report.h"

enum { REPORT_JSON_FORMAT = 1 };

// Bytes that are not UTF-8 become '?'. NULL gives null.
json_t *report_json_text(const char *text);
json_t *report_json_finding(Report *report, const Finding *finding);
// The counters of all timed launches together. For more than one, ratios are left out, since they do not add.
json_t *report_json_total_counters(const TimingCounters *sums, uint64_t launch_count);
// What one launch was, and how it went, without its findings.
json_t *report_json_launch(Report *report, const Launch *launch, const LaunchOutcome *outcome);
// A report of no launch.
json_t *report_json_empty(void);
json_t *report_json(Report *report, const Plan *plan);

// Appends the JSON as text; the flags are those of json_dumps.
void report_json_append(Text *text, const json_t *json, size_t flags);
// Appends it indented and with a final line end, as a report file has it.
void report_json_format(Text *text, const json_t *json);
