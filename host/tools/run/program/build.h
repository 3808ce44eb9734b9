// Builds the sources on simt-run's command line into a program, with the simt-cc beside it.
#pragma once

#include "host/launch/options/launch_options.h"

// Returns the program's command line, with the words after `--` as its arguments; NULL on an error.
// The options for the compiler are taken out of `options`.
char *const *program_build(const OptionRest *rest, LaunchOptions *options, const char *folder, Arena *arena,
                           Error *error);
