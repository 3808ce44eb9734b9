// The options that a launch gives its compiler.
#pragma once

#include "host/launch/options/launch_options.h"

// --build-options, --define and --include as one text for SourceRequest.options. NULL where there are none.
const char *plan_build_options(const LaunchOptions *options, Arena *arena);
