// The inside of a device, for this folder alone.
#pragma once

#include "host/device/commands/guard_state.h"
#include "host/device/commands/hazard.h"
#include "host/device/commands/queue.h"
#include "sim/memory/table.h"

// It lasts from the call that maps until the command that unmaps has ended.
struct DeviceMapping {
    Device *device;
    MemoryAllocation *allocation; // held
    Box box;
    DeviceMapAccess access;
    bool is_open; // between the runs of the two commands
    atomic_uint hold_count;
    struct DeviceMapping *next;
};

// What the device keeps of each allocation, as its `traits.owner`.
typedef struct AllocationRecord {
    MemoryAllocation *allocation;
    HazardUses uses;         // of a root and its windows; likewise the next
    DeviceMapping *mappings; // guarded by the queue's mutex
    bool is_always_shared;   // with the host

    // Once device_free has been called.
    uint64_t last_ticket; // of the commands that it outlasts
    char *freed_at;
    struct AllocationRecord *next_due;
} AllocationRecord;

struct Device {
    DeviceOptions options;
    CommandQueue queue;
    MemorySpace *space;
    Guard guard;
    KeyMap variable_uses;                   // HazardUses by physical address, since a variable has no record
    Arena arena;                            // of those
    AllocationRecord *first_due, *last_due; // to be freed, in order; guarded by the queue's mutex
    uint64_t reserved_bytes;                // likewise
    atomic_uint_fast64_t shared_count;      // mappings, and allocations that are always shared
    atomic_uint launch_count;
    Pool *pool; // made when first needed, and so is the next
    TimingL2 *l2;
    struct Repeats *repeats; // NULL until a launch is worth keeping
    uint64_t last_command;   // a hash of the last that left something in L2
    Device *next;            // in the process
};

// allocation.c
// That of the allocation's root. NULL for a variable, and once it is freed.
static inline AllocationRecord *allocation_record(const MemoryAllocation *allocation) {
    return allocation->root->traits.owner;
}
// Whether the host may use its bytes while a kernel runs. Needs the queue's mutex.
bool allocation_is_shared(const MemoryAllocation *allocation);
// Frees those that outlast only commands before this ticket. Needs the queue's mutex, and nothing running.
void allocations_free_due(Device *device, uint64_t first_ticket_left);
void allocations_release_records(Device *device);

// device.c. For the thread that runs a command; it may unwind.
TimingL2 *device_l2(Device *device);
