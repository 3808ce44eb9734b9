// A compute unit's memory pipeline: local memory, the texture unit, L1, and the port to L2.
//
// What misses L1 becomes a request, which L2 answers when the epoch ends. No answer can come sooner than
// that, since an epoch is no longer than L2's latency.
#pragma once

#include "sim/timing/l2.h"
#include "sim/timing/timing.h"
#include "sim/timing/trace.h"

enum { LOAD_STORE_MAX_QUEUES = 16 };

// An instruction whose result waits for L2.
typedef struct {
    uint64_t ready_cycle; // complete after load_store_collect
    uint32_t warp, pc;
    uint32_t later_cycles; // in the texture unit, once the texels have come
    uint32_t commits;      // for a deferred copy, those of its warp before it
} PendingLoad;

// A load of sectors that an earlier one of the same epoch has asked for.
typedef struct {
    uint32_t line, load;
} MergedLoad;

typedef LIST(L2Request) RequestQueue;

typedef struct {
    const Gpu *gpu;
    const L2 *l2;
    Cache l1;
    Server pipeline, texture_unit, to_l2, from_l2;
    uint64_t pass_ticks, local_atomic_ticks, constant_ticks, l1_request_ticks, line_ticks, texture_ticks;
    uint64_t port_request_ticks, port_read_ticks, port_write_ticks; // the last two for a sector
    uint64_t last_write_cycle;
    uint32_t request_count;
    TimingLine last_written; // in this epoch
    uint32_t queue_count;    // a power of two. A slice's requests all go to one queue, in order
    LIST(PendingLoad) loads;
    LIST(MergedLoad) merged;
    RequestQueue queues[LOAD_STORE_MAX_QUEUES];
} LoadStore;

typedef struct {
    uint64_t start_cycle; // in the pipeline
    uint64_t ready_cycle; // of the result; for a PendingLoad, TIMING_NEVER plus its index
    TimingStall reason;   // for a wait on it
} AccessOutcome;

// Who makes an access.
typedef struct {
    uint32_t warp, pc;
    bool has_result;
    TimingStats *stats; // the instruction's
} Accessor;

// `l1` has no sets where there is no such cache.
LoadStore load_store_make(const L2 *l2, Cache l1, uint32_t queue_count);
void load_store_release(LoadStore *unit);

// A hint that the trace's next access comes soon.
void load_store_prefetch(const LoadStore *unit, const WarpTrace *trace);
// Performs the trace's next instruction's accesses, issued at `cycle`.
AccessOutcome load_store_access(LoadStore *unit, WarpTrace *trace, const Accessor *accessor, uint64_t cycle);
// Takes in L2's answers, which completes `loads`. The caller empties that list. `stats` is by instruction.
void load_store_collect(LoadStore *unit, TimingStats *stats);
