// A warp scheduler and its pipelines. It knows of a warp only when it is ready and which pipeline it needs,
// and works out the next issue directly, so idle cycles cost nothing.
#pragma once

#include "sim/timing/costs.h"
#include "sim/timing/server.h"

// A warp that competes for the issue slot.
typedef struct {
    uint64_t ready_cycle; // TIMING_NEVER while unknown
    uint32_t pipeline;
    uint32_t warp; // the caller's number for it
} Candidate;

typedef struct {
    uint64_t next_cycle; // of the next issue, as of the last scheduler_choose
    uint32_t next_candidate;
    uint32_t last_candidate; // that issued; none where it is past the candidates
    uint32_t candidate_count;
    GpuScheduler policy;
    uint64_t free_cycle;   // of the issue slot
    Candidate *candidates; // oldest first; not owned
    uint64_t pipeline_free_cycles[PIPELINE_CHOICES];
    Server pipelines[GPU_PIPELINE_COUNT];
} Scheduler;

Scheduler scheduler_make(GpuScheduler policy, Candidate *candidates);
// Adds a warp that is not ready yet, and returns its number among the candidates.
uint32_t scheduler_add(Scheduler *scheduler, uint32_t warp);
// The later candidates move down by one.
void scheduler_remove(Scheduler *scheduler, uint32_t candidate);
// Sets next_cycle and next_candidate. Call it after any change.
void scheduler_choose(Scheduler *scheduler);

// Books the issue slot and the pipeline for the chosen warp's instruction.
static inline void scheduler_issue(Scheduler *scheduler, const TimedOp *op) {
    uint64_t *free_cycles = scheduler->pipeline_free_cycles;
    uint32_t either = free_cycles[GPU_PIPELINE_MULTIPLY] <= free_cycles[GPU_PIPELINE_INT]
                          ? GPU_PIPELINE_MULTIPLY
                          : GPU_PIPELINE_INT;
    uint32_t pipeline = op->pipeline == PIPELINE_EITHER ? either : op->pipeline;
    server_take(&scheduler->pipelines[pipeline], scheduler->next_cycle, op->pipeline_ticks);
    free_cycles[pipeline] = server_free_cycle(&scheduler->pipelines[pipeline]);
    free_cycles[PIPELINE_EITHER] = MIN(free_cycles[GPU_PIPELINE_INT], free_cycles[GPU_PIPELINE_MULTIPLY]);
    scheduler->free_cycle = scheduler->next_cycle + op->issue_cycles;
    scheduler->last_candidate = scheduler->next_candidate;
}

// Keeps further instructions out of the memory pipeline until `cycle`.
static inline void scheduler_block_memory(Scheduler *scheduler, uint64_t cycle) {
    uint64_t *free_cycle = &scheduler->pipeline_free_cycles[GPU_PIPELINE_MEMORY];
    *free_cycle = MAX(*free_cycle, cycle);
}
