// A live launch: one whose kernel may signal the host, or wait for it, through memory that they share.
#pragma once

#include "host/device/live/mirror.h"

typedef struct {
    Mirror mirror;
    SignalReplay replay;
    ExecHost replay_host;

    DeviceReport *report;
    uint64_t known_change_count;  // the mirror's, when the kernel last could not go on
    uint64_t idle_count;          // how often since then it has found nothing new
    double idle_since, next_look; // in seconds
    bool is_announced;            // the queue knows that the kernel is waiting for the host
    bool was_reported;            // and the observer, that this has taken long
    bool has_given_up;
} Live;

// Whether a launch that is being submitted must be live.
bool live_is_needed(Device *device, const Launch *launch, const IsaProgram *program);

// The live run, which has the launch's effects. `live` must be zeroed; release it whatever happens.
bool live_run(Live *live, Device *device, DeviceReport *report, ExecLaunch exec, ExecResult *result,
              Error *error);
// Makes a later run repeat that one, if it goes through a view of live->mirror.inputs.
void live_prepare_replay(Live *live, ExecLaunch *exec);
void live_release(Live *live);
