// The inside of host/device/guard.h. The queue's mutex guards it.
#pragma once

#include "host/device/commands/hazard.h"
#include "host/device/guard.h"

enum { GUARD_MAX_USES = 32 };

// A command's use of host-visible memory, for which the host has not waited.
typedef struct {
    HazardAccess access; // with its own copy of `bits`
    OrderPlace place;
    char command_name[64];
    const HostSite *site;
} GuardedUse;

typedef struct {
    DeviceGuardOptions options;
    GuardedUse uses[GUARD_MAX_USES]; // oldest first
    atomic_uint use_count;
    unsigned lift_count;
    bool is_closed; // the pages of the uses are
} Guard;

// For the thread that runs the command, without the mutex.
void guard_add(const Command *command, const char *command_name, HazardAccess access);

// These need it.
void guard_lift(Device *device);
void guard_resume(Device *device);
// After the host's clock has moved on.
void guard_settle(Device *device);
void guard_forget(Device *device, const MemoryAllocation *allocation);
