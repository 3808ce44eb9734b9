// Findings and failed expectations in SARIF 2.1.0, which code review tools show beside the source.
#pragma once

#include <jansson.h>

// From a JSON report. `subject` is the file or the program that was run, where a result goes that has no
// place of its own. The category tells this run from others of the same commit. The caller owns the result.
json_t *report_sarif(const json_t *report, const char *subject, const char *category);
