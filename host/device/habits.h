// A profile's [compiler] settings, as the frontend takes them.
#pragma once

#include "frontend/target.h"
#include "sim/gpus/gpu.h"

FrontendHabits device_compiler_habits(const Gpu *gpu);
