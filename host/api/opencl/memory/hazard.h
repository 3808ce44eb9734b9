// The checks between commands: use of memory that is mapped, commands that share bytes with no order between
// them, and host reads of bytes that nothing wrote. They need the device lock, and report only certainties.
#pragma once

#include "host/api/opencl/queue/command.h"
#include "host/device/box.h"
#include "sim/exec/exec.h"

typedef struct {
    cl_mem memory;
    ExecSpan span; // in the storage. Its first and last bytes are touched
    bool is_dense; // and so are all between
    bool is_write;
    const char *param_name; // where a kernel does it
} HazardAccess;

// An earlier command's access, as a storage remembers it.
typedef struct {
    HazardAccess access; // without its pointers
    OrderPlace place;
    bool is_kernels;
    char doer[64];
} HazardUse;

typedef LIST(HazardUse) HazardUses;

// The checking of one command.
typedef struct {
    const Command *command;
    const char *kernel_name; // NULL where it is no launch
    Findings findings;
} HazardScan;

HazardAccess hazard_access_of_box(cl_mem memory, const Box *box, bool is_write);

// Against earlier commands. Remembers the access for later ones.
void hazard_check_order(HazardScan *scan, HazardAccess access);
// That, and against the host's mappings.
void hazard_check_use(HazardScan *scan, HazardAccess access);
void hazard_check_host_read(HazardScan *scan, cl_mem memory, const Box *box);
// Two arguments of one launch, which the kernel's own checks take for separate memory.
void hazard_check_aliases(HazardScan *scan, HazardAccess first, HazardAccess second);
