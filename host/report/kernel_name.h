// The kernels of libraries such as Thrust have names of a thousand characters, which no table has room for.
#pragma once

#include "base/arena.h"

// The name itself, unless it is such a one. Then the kernel's own name and the start of its first template
// argument, as in "cub::DeviceScanKernel<DeviceScanPolicy<int...".
const char *report_brief_kernel_name(Arena *arena, const char *name);
