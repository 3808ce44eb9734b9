// The memory of a live run. The kernel works on a private view, so that it is known exactly what it has seen.
// All that it writes also goes to the allocations' own bytes at once, and what the host has changed there is
// brought into the view, and logged, when the kernel polls.
#pragma once

#include "host/device/device.h"
#include "host/device/live/signals.h"
#include "sim/exec/observer.h"
#include "sim/memory/shadow.h"

typedef struct {
    Device *device;
    const IsaProgram *program;
    MemorySnapshot *inputs; // memory as the kernel first found it, for later runs to stand on
    MemorySnapshot *view;   // the live run's, over that
    SignalLog log;
    uint64_t change_count;       // of looks at memory that found the host to have changed it
    uint64_t polls_since_shared; // the kernel's polls since one of memory that it shares with the host
    bool is_spinning_on_host;    // it was seen to repeat such a poll

    pthread_mutex_t lock; // for the next three, which atomics reach from any of the pool's threads
    ShadowArena shadows;
    KeyMap by_root;
    LIST(struct MirrorRoot *) roots;
    atomic_bool has_written_plainly; // since the last exchange
    bool is_unsettled;               // the view may hold a flag without the data that it announces
    uint64_t atomic_lanes, atomic_results[ISA_MAX_LANES]; // of the ordered atomic under way
} Mirror;

// The mirror must be zeroed. Release it even if this unwinds.
void mirror_open(Mirror *mirror, Device *device);
void mirror_release(Mirror *mirror);
// For a machine whose snapshot is the view.
void mirror_observe(Mirror *mirror, ExecMachine *machine);
// Brings the host's changes into the view; with `looks_everywhere`, also those that other commands have made
// to memory that the host cannot reach. No group may be running. Returns whether there were any.
bool mirror_pull(Mirror *mirror, bool looks_everywhere);
// Whether a later run has left memory as the live run did.
bool mirror_matches(Mirror *mirror, MemorySnapshot *later);
