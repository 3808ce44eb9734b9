// The whole source, and the machine's instructions, with a timed run's figures beside them.
#pragma once

#include "host/device/launch.h"
#include "host/report/report.h"

// The outcome must be a timed one.
void report_annotated_source(Report *report, const LaunchOutcome *outcome, const Gpu *gpu);
// `timing` may be NULL.
void report_disassembly(Report *report, const IsaProgram *program, const TimingResult *timing);
