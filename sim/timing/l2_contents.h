// What L2 holds from one launch to the next, and where each allocation lies in the memory behind it.
#pragma once

#include "sim/timing/l2.h"
#include "sim/timing/timing.h"

// An allocation that lies elsewhere than its physical address says.
typedef struct {
    uint64_t physical_address; // of a root
    uint32_t first_line;
} Placement;

struct TimingL2 {
    Gpu gpu;
    L2 l2;
    void *tags;
    bool is_used; // by a launch or a copy
    LIST(Placement) placements;
    uint32_t first_private_line; // the first past those
};

// For a launch too small to touch most of the tags, and the only one that this L2 will see.
TimingL2 *l2_contents_create_sparse(const Gpu *gpu);
// Puts an allocation of the first launch after those that were placed before it.
void l2_contents_place(TimingL2 *contents, const MemoryAllocation *allocation);
// The line that holds an allocation's byte.
uint32_t l2_contents_line(const TimingL2 *contents, const MemoryAllocation *allocation,
                          uint64_t offset_bytes);
