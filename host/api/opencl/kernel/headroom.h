// A kernel's private memory and its program's variables can take gigabytes from the heap, whose refusal would
// end the process. So a launch first asks whether the host has that much room.
#pragma once

#include "host/api/opencl/call.h"
#include "host/device/launch.h"

// A pass is zeroed where the launch does not use its build.
bool headroom_check(Call *call, const LaunchPass passes[LAUNCH_BUILD_COUNT]);
