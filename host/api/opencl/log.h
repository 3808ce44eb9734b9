// All that the platform tells the user as it happens, on stderr, and simt-run for its report.
#pragma once

#include "host/api/opencl/program/binary.h"
#include "host/device/launch.h"

__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
// A failed call. Of one cause in one call only the first few are printed.
void log_misuse(const char *call_name, const char *cause_format, const char *line);
// `start` is from clock_seconds.
void log_compile_time(double start);

// The rest needs the device lock. A finding is printed once, however many commands repeat it.

// Gives the launch its number among all of the program's, and captures it if it is the chosen one.
uint64_t log_begin_launch(const Launch *launch, const Binary *binary);
// Removes the suppressed findings from the outcome.
void log_end_launch(uint64_t number, const Launch *launch, const Binary *binary, LaunchOutcome *outcome);
// For a command that is no launch. Releases the findings.
void log_command_findings(const char *call_name, Findings *findings);
