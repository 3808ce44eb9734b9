// Mapping. The program gets a pointer into the storage itself, so nothing is copied.
#pragma once

#include "host/api/opencl/api.h"
#include "host/device/box.h"

// Guarded by the state lock. It lasts from the call that maps until the command that unmaps has ended.
typedef struct Mapping {
    cl_mem memory;
    Box box; // in the storage
    cl_map_flags flags;
    bool is_open;     // between the runs of the two commands
    bool is_returned; // its unmapping is enqueued
} Mapping;

static inline bool map_writes(const Mapping *mapping) {
    return mapping->flags != CL_MAP_READ;
}

cl_uint map_count(cl_mem memory);
// For a memory object that is destroyed while it is mapped.
void map_forget_all(cl_mem memory);
