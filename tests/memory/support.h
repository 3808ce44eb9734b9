// Windows and snapshots that last until the test ends.
#pragma once

#include "tests/support/kernel.h"

MemoryAllocation *window_on(MemorySpace *space, MemoryAllocation *parent, MemorySpan span,
                            MemoryTraits traits);
MemorySnapshot *new_snapshot(MemorySnapshotKind kind, MemorySnapshot *base);
