#pragma once

#include "frontend/target.h"

// Those of a built-in GPU's compiler.
FrontendHabits test_habits(const char *gpu_name);
