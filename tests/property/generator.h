// Writes random OpenCL C kernels that have no race, and always end, so that every way of running one must
// leave the same bits in its buffers. Those for PoCL have no undefined arithmetic either.
//
//     kernel void k(global ulong *out, global uint *own, global uint *counters, global const uint *in, int n)
#pragma once

#include <stdbool.h>

#include "base/list.h"

enum {
    GROUP_COUNT = 3,
    MAX_GROUP_SIZE = 96,
    OUT_PER_ITEM = 32,
    OWN_PER_ITEM = 4,
    COUNTER_COUNT = 16,
    IN_COUNT = 1024,
};

typedef struct {
    const char *text;
    uint32_t depth;
    uint32_t span; // where a statement starts, its number of lines: the kernel is as sound without them
    bool is_removed;
} Line;

typedef struct {
    LIST(Line) lines;
    uint32_t group_size;
    const char *options; // to build it with
} RandomKernel;

// PoCL 3.1 crashes on irreducible flow and lacks OpenCL C 2.0, so its kernels do without.
// Both allocate from the test's arena.
RandomKernel random_kernel(uint64_t seed, bool is_for_pocl);
const char *random_kernel_text(const RandomKernel *kernel);
