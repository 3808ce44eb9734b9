// `simt-run -- PROGRAM`: runs an unmodified OpenCL, CUDA or HIP program with the simulator as its only GPU.
#pragma once

#include <jansson.h>

#include "host/api/monitor/environment.h"

typedef struct {
    int status;             // the program's own; 128 plus the signal, where one ended it
    bool has_error_finding; // in any launch of the program or of its children
    bool lacks_capture;     // a launch was to be captured, and none was
    uint64_t launch_count;
    Text summary;   // the table of launches, for stderr: stdout is the program's
    json_t *report; // for --json
} ProgramOutcome;

// `command` is a program and its arguments, up to a NULL. Returns when the program has ended; its findings
// went to stderr as they occurred. False when it could not be started, and there is then nothing to release.
bool program_run(char *const *command, const ProgramOptions *options, ProgramOutcome *outcome, Error *error);
void program_outcome_release(ProgramOutcome *outcome);
