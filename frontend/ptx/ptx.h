// NVIDIA's PTX, as whole files and as inline assembly. docs/ptx.md says what is taken.
#pragma once

#include "frontend/frontend.h"

// The text is terminated, and need not outlast the call. NULL on an error.
FrontendModule *ptx_load(const char *path, const char *text, Error *error);
