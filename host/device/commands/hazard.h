// The checks between commands: use of memory that is mapped, commands that share bytes with no order between
// them, and host reads of bytes that nothing wrote. They are for the thread that runs the command, and report
// only what is certain.
#pragma once

#include "host/device/commands/command.h"

typedef struct {
    const MemoryAllocation *allocation;
    MemorySpan span; // in the allocation. Its first and last bytes are touched
    bool is_dense;   // and so are all between
    bool is_write;
    const char *param_name;       // where a kernel or a library does it through a parameter
    bool synchronizes;            // a kernel's, which may be sharing the bytes through atomics or fences
    const _Atomic uint64_t *bits; // as in ExecCoverage
} HazardAccess;

// An earlier command's access, as a root allocation remembers it.
typedef struct {
    HazardAccess access; // in the root, and without its pointers
    OrderPlace place;
    bool is_by_kernel;
    const HostSite *site;
    char command_name[64];
} HazardUse;

typedef LIST(HazardUse) HazardUses;

// The checking of one command. Its findings go to the command's.
typedef struct {
    Command *command;
    const char *kernel_name; // NULL where it is no launch
} HazardScan;

HazardAccess hazard_access_of_box(const MemoryAllocation *allocation, const Box *box, bool is_write);

// Against earlier commands. Remembers the access for later ones.
void hazard_check_order(const HazardScan *scan, HazardAccess access);
// That, and against the host's mappings.
void hazard_check_use(const HazardScan *scan, HazardAccess access);
void hazard_check_host_read(const HazardScan *scan, const MemoryAllocation *allocation, const Box *box);
// The same for a read by a library.
void hazard_check_read(const HazardScan *scan, HazardAccess access, const Box *box);
// Two arguments of one launch that are different windows on the same bytes.
void hazard_check_aliases(const HazardScan *scan, HazardAccess first, HazardAccess second);
