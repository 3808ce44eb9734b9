// Runs one warp's work-group again, on one thread. Runs are deterministic, so none need be recorded.
//
// The group runs alone, unless what it does depends on other groups: then the launch runs until the observer
// stops it. It works on a view of memory, which copies pages as they are touched, so a replay costs what it
// uses.
#pragma once

#include "host/debug/subject.h"
#include "sim/exec/observer.h"

// Set the first three fields, and leave the rest zero.
typedef struct {
    const Subject *subject;
    WarpId warp;
    ExecProgress *progress;

    Arena arena;
    MemorySnapshot *view;
    ExecRegion *regions; // the machine's, once it has run; with one for all that the launch can reach
    uint32_t region_count;
    uint32_t local_bytes, private_bytes; // of the group, and of a lane
    bool is_whole_launch;
} Replay;

// Makes the machine, and fills in the replay. NULL on an error.
ExecMachine *replay_begin(Replay *replay, Error *error);
// Destroys the machine.
void replay_run(Replay *replay, ExecMachine *machine, const ExecObserver *observer);
void replay_release(Replay *replay);

// For the observer, once it has seen enough.
void replay_stop(Replay *replay, ExecGroup *group);

static inline bool replay_follows(const Replay *replay, const ExecWarp *warp) {
    return warp->index == replay->warp.index && warp->group->index == replay->warp.group;
}
