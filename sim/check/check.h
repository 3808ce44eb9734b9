// Runs a launch while watching it for bugs that hardware hides. The executor itself reports accesses out of
// bounds, writes to read-only memory and hangs; the checks add misalignment, races, barrier divergence,
// uninitialised values, shuffles from inactive lanes and division by zero.
#pragma once

#include "sim/exec/exec.h"

// The program should be the as-written build: an optimiser moves loads and folds unset variables.
// The launch's buffers are changed as by a plain run, and what it writes is marked as set. The result always
// has the touches. On success the caller releases the result.
bool check_run(const ExecLaunch *launch, ExecResult *result, Error *error);
