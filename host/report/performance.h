// How a GPU would have run one launch, in about twenty lines.
#pragma once

#include "host/device/launch.h"
#include "host/report/report.h"

// The outcome must be a timed one.
void report_performance(Report *report, const LaunchOutcome *outcome, const Gpu *gpu);
