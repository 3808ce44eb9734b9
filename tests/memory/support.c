#include "tests/memory/support.h"

static void release_space(void *space) {
    memory_space_destroy(space);
}

static void release_snapshot(void *snapshot) {
    memory_snapshot_destroy(snapshot);
}

MemorySpace *new_space(void) {
    MemorySpace *space = memory_space_create();
    test_defer(release_space, space);
    return space;
}

MemoryAllocation *allocate(MemorySpace *space, MemoryRequest request) {
    Error error;
    MemoryAllocation *allocation = memory_allocate(space, &request, &error);
    if (!allocation)
        ck_abort_msg("%s", error.message);
    return allocation;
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
