// Lets a launch run more than once from the same inputs. A launch that is given a snapshot reads and writes
// memory through it, and costs only the pages that it touches. A snapshot knows exactly which bytes were
// written, so reverting or committing it leaves alone whatever the host has put beside them.
//
// A snapshot stands on a base: another snapshot, or NULL for the allocations' own bytes. Destroy it before
// the base is run on, reverted or destroyed. Several views of one base may run at once, on different threads.
#pragma once

#include "sim/memory/space.h"

typedef struct MemorySnapshot MemorySnapshot;

typedef enum {
    // Writes go straight to the base, where the host can see them, and what they replace is kept.
    MEMORY_UNDO_LOG,
    // The run works on a private copy of the base.
    MEMORY_VIEW,
    // The same for a base that is an undo log, as it would be if reverted. So a launch can run again while
    // the
    // host goes on seeing the effects of the first run alone.
    MEMORY_VIEW_OF_PAST,
    // A view that also copies each page that a view on it touches, and so misses what the host writes there
    // later.
    MEMORY_FROZEN_VIEW,
} MemorySnapshotKind;

MemorySnapshot *memory_snapshot_create(MemorySnapshotKind kind, MemorySnapshot *base);
// The writes of an undo log stay, and those of a view are lost. It must go before its space does.
void memory_snapshot_destroy(MemorySnapshot *snapshot);
// Takes back all that was written through it. It can then serve another run.
void memory_snapshot_revert(MemorySnapshot *snapshot);
// Writes a view's results to its base. Those of a view of the past replace what the undo log has logged.
void memory_snapshot_commit(MemorySnapshot *view);
// Marks the bytes that were written through it as set; see marks.h.
void memory_snapshot_mark_set(MemorySnapshot *snapshot);

// Copies out bytes as a run through the snapshot, which may be NULL, would see them.
void memory_snapshot_read(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t offset_bytes,
                          void *bytes, uint64_t size_bytes);
// Writes bytes as a run through it would.
void memory_snapshot_write(MemorySnapshot *snapshot, MemoryAllocation *allocation, uint64_t offset_bytes,
                           const void *bytes, uint64_t size_bytes);
// All of an allocation as a run would see it, which for a view costs a copy of the whole. What the caller
// writes there is seen by runs, but is never committed.
uint8_t *memory_snapshot_bytes(MemorySnapshot *snapshot, MemoryAllocation *allocation);
// The allocations that were bound to a launch or touched through it, without windows; NULL past the last.
MemoryAllocation *memory_snapshot_allocation(MemorySnapshot *snapshot, uint32_t index);
// Whether writes through it, which may be NULL, stay away from the allocations' own bytes.
bool memory_snapshot_is_private(const MemorySnapshot *snapshot);
