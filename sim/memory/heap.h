// What malloc and new in kernels take from. Each block is an allocation, and so has bounds, marks and shadows
// as any buffer does.
//
// Allocating cannot be taken back, yet a launch runs several times from the same inputs. So a block is known
// by a key that every run works out alike: the first run to ask makes its allocation, and the others get that
// one. Whether a block is in use is a matter of each run. It stands in the *ledger*, which is global memory,
// and so snapshots take it back with all else. memory_heap_settle frees what the last run left unused.
//
// Any thread may call, but only one at a time may change the ledger of one snapshot, which may be NULL.
#pragma once

#include "sim/memory/snapshot.h"

typedef struct MemoryHeap MemoryHeap;

// The blocks in use, and those that were freed since the heap was last settled.
enum { MEMORY_HEAP_MAX_BLOCKS = (1 << 21) - 1 };
// A block takes a multiple of this from the heap.
enum { MEMORY_HEAP_STEP_BYTES = 16 };

// What one launch leaves for the next, besides blocks.
typedef struct {
    uint64_t launch_count, clock;
} MemoryHeapTime;

// The space's heap, which is made at the first call and goes with the space.
MemoryHeap *memory_heap(MemorySpace *space);
MemoryHeapTime memory_heap_time(MemoryHeap *heap, MemorySnapshot *snapshot);
void memory_heap_set_time(MemoryHeap *heap, MemorySnapshot *snapshot, MemoryHeapTime time);

typedef struct {
    uint64_t key; // no two calls in one run, or in launches that follow each other, have the same
    uint64_t size_bytes;
    const char *origin;
    bool starts_unset;
} MemoryHeapRequest;

bool memory_heap_has_room(MemoryHeap *heap, MemorySnapshot *snapshot, uint64_t size_bytes,
                          uint64_t capacity_bytes);
// NULL past MEMORY_HEAP_MAX_BLOCKS.
const MemoryAllocation *memory_heap_take(MemoryHeap *heap, MemorySnapshot *snapshot,
                                         const MemoryHeapRequest *request);
// The block must be in use.
void memory_heap_give_back(MemoryHeap *heap, MemorySnapshot *snapshot, const MemoryAllocation *block,
                           const char *site);

// These take any allocation, and tell how a run through the snapshot sees it. The site may be NULL.
bool memory_is_freed_in(MemorySnapshot *snapshot, const MemoryAllocation *allocation);
const char *memory_free_site_in(MemorySnapshot *snapshot, const MemoryAllocation *allocation);

// After a launch that will not run again. `view` is NULL, unless the run that counts left its ledger there.
void memory_heap_settle(MemorySpace *space, MemorySnapshot *view);
