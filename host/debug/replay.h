// Runs one warp's work-group again, on one thread. Runs are deterministic, so none need be recorded.
//
// The group runs alone, unless what it does depends on other groups: then the launch runs until the observer
// stops it. Buffers are copied a page at a time as they are touched, so a replay costs what it uses.
#pragma once

#include "host/debug/subject.h"
#include "sim/exec/observer.h"

typedef struct {
    const uint8_t *original;
    uint8_t *bytes;
    uint64_t size_bytes;
    bool *has_page;
} ReplayBuffer;

// Set the first three fields, and leave the rest zero.
typedef struct {
    const Subject *subject;
    WarpId warp;
    ExecProgress *progress;

    Arena arena;
    LIST(ReplayBuffer) buffers;
    LaunchVariables variables;
    ExecRegion *regions; // the machine's; global bytes stay valid until the replay is released
    uint32_t region_count;
    uint32_t local_bytes, private_bytes; // of the group, and of a lane
    bool is_whole_launch;
} Replay;

// Makes the machine, and fills in the replay. NULL on an error.
ExecMachine *replay_begin(Replay *replay, Error *error);
// Destroys the machine. The observer's `access` must call replay_fetch for every warp.
void replay_run(Replay *replay, ExecMachine *machine, const ExecObserver *observer);
void replay_release(Replay *replay);

// Brings in the pages that an access touches.
void replay_fetch(Replay *replay, const ExecAccess *access);
// For the observer, once it has seen enough.
void replay_stop(Replay *replay, ExecGroup *group);
// Copies bytes out of a global or constant region.
void replay_read(const Replay *replay, const uint8_t *at, void *bytes, size_t size_bytes);
// The parameter whose buffer holds a region, or the number of parameters.
uint32_t replay_param_of(const Replay *replay, const ExecRegion *region);

static inline bool replay_follows(const Replay *replay, const ExecWarp *warp) {
    return warp->index == replay->warp.index && warp->group->index == replay->warp.group;
}
