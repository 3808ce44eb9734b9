// Spaces, allocations and snapshots that last until the test ends.
#pragma once

#include "sim/memory/snapshot.h"
#include "tests/support/test.h"

MemorySpace *new_space(void);
// Fails the test on an error.
MemoryAllocation *allocate(MemorySpace *space, MemoryRequest request);
MemoryAllocation *window_on(MemorySpace *space, MemoryAllocation *parent, MemorySpan span,
                            MemoryTraits traits);
MemorySnapshot *new_snapshot(MemorySnapshotKind kind, MemorySnapshot *base);
