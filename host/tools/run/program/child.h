// Running the user's program in the foreground.
#pragma once

#include "base/error.h"

// With this process's streams and environment. While it runs, a signal to end goes to it, so that there is
// still a report. `status` is its exit status, or 128 plus `signal_number`, which is 0 unless one ended it.
bool child_run(char *const *command, int *status, int *signal_number, Error *error);
