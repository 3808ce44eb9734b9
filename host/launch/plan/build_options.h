// The options that a launch gives its compiler.
#pragma once

#include "host/launch/options/launch_options.h"

// --build-options, --define and --include as one text for SourceRequest.options. NULL where there are none.
const char *plan_build_options(const LaunchOptions *options, Arena *arena);
// Sets the specialisation constants that the options give.
bool plan_specialize(LaunchModule *module, const LaunchOptions *options, Arena *arena, Error *error);
// SourceRequest.entry for a kernel's name: HLSL compiles one kernel at a time, and a template must be
// instantiated. `language` may be NULL.
const char *plan_entry_for(const SourceLanguage *language, const char *kernel);
