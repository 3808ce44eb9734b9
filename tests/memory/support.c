#include "tests/memory/support.h"

static void release_snapshot(void *snapshot) {
    memory_snapshot_destroy(snapshot);
}

MemoryAllocation *window_on(MemorySpace *space, MemoryAllocation *parent, MemorySpan span,
                            MemoryTraits traits) {
    Error error;
    MemoryAllocation *window = memory_allocate_window(space, parent, span, 0, &traits, &error);
    if (!window)
        ck_abort_msg("%s", error.message);
    return window;
}

MemorySnapshot *new_snapshot(MemorySnapshotKind kind, MemorySnapshot *base) {
    MemorySnapshot *snapshot = memory_snapshot_create(kind, base);
    test_defer(release_snapshot, snapshot);
    return snapshot;
}
