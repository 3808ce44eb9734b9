// Tries this machine's compilers, for --doctor.
#pragma once

#include "frontend/source/source.h"

// Compiles a small kernel in both builds, runs it with the checks and the timing model, and checks its
// result.
bool probe_language(const SourceLanguage *language, Error *error);
// The line of `TOOL --version` that has the version, or else why there is none.
const char *probe_version(const char *tool_path, Arena *arena);
