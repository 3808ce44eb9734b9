// The runs that make up one launch, for the thread that runs its command.
#pragma once

#include "host/device/device.h"

typedef struct {
    Device *device;
    DeviceReport *report;                  // which has the launch
    LaunchPass passes[LAUNCH_BUILD_COUNT]; // from launch_prepare_all
    bool is_live;                          // see live/live.h
} LaunchRuns;

// The outcome must be zeroed. Release it whatever happens.
bool launch_run_all(const LaunchRuns *runs, LaunchOutcome *outcome, Error *error);
