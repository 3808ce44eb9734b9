#include "sim/timing/scheduler.h"

#include <string.h>

enum { CANDIDATE_BITS = 15, CANDIDATES_PER_LOOK = 16 };
#define NO_CANDIDATE UINT32_MAX

Scheduler scheduler_make(GpuScheduler policy, Candidate *candidates) {
    return (Scheduler){.next_cycle = TIMING_NEVER,
                       .last_candidate = NO_CANDIDATE,
                       .policy = policy,
                       .candidates = candidates};
}

uint32_t scheduler_add(Scheduler *scheduler, uint32_t warp) {
    scheduler->candidates[scheduler->candidate_count] =
        (Candidate){.ready_cycle = TIMING_NEVER, .warp = warp};
    return scheduler->candidate_count++;
}

void scheduler_remove(Scheduler *scheduler, uint32_t candidate) {
    memmove(&scheduler->candidates[candidate], &scheduler->candidates[candidate + 1],
            (--scheduler->candidate_count - candidate) * sizeof(Candidate));
    if (scheduler->last_candidate == candidate && scheduler->policy == GPU_GREEDY_THEN_OLDEST)
        scheduler->last_candidate = NO_CANDIDATE;
    else if (scheduler->last_candidate != NO_CANDIDATE && scheduler->last_candidate >= candidate)
        scheduler->last_candidate--;
}

static inline uint64_t issue_cycle(const Scheduler *scheduler, uint32_t index) {
    const Candidate *candidate = &scheduler->candidates[index];
    uint64_t cycle = MAX(candidate->ready_cycle, scheduler->pipeline_free_cycles[candidate->pipeline]);
    return MAX(cycle, scheduler->free_cycle);
}

// Chooses the first of these candidates that can issue soonest, if that is before the choice so far.
static inline void consider(Scheduler *scheduler, uint32_t first, uint32_t end) {
    for (; first < end && scheduler->next_cycle > scheduler->free_cycle; first += CANDIDATES_PER_LOOK) {
        uint64_t best = UINT64_MAX;
        for (uint32_t candidate = first; candidate < MIN(end, first + CANDIDATES_PER_LOOK); candidate++) {
            uint64_t rank = issue_cycle(scheduler, candidate) << CANDIDATE_BITS | candidate;
            best = MIN(best, rank);
        }
        bool is_sooner = best >> CANDIDATE_BITS < scheduler->next_cycle;
        scheduler->next_candidate =
            is_sooner ? (uint32_t)(best & low_bits(CANDIDATE_BITS)) : scheduler->next_candidate;
        scheduler->next_cycle = MIN(best >> CANDIDATE_BITS, scheduler->next_cycle);
    }
}

void scheduler_choose(Scheduler *scheduler) {
    uint32_t last = scheduler->last_candidate;
    scheduler->next_cycle = TIMING_NEVER;
    if (scheduler->policy == GPU_ROUND_ROBIN) {
        consider(scheduler, last + 1, scheduler->candidate_count);
        consider(scheduler, 0, last + 1);
        return;
    }
    if (last != NO_CANDIDATE) {
        scheduler->next_candidate = last;
        scheduler->next_cycle = issue_cycle(scheduler, last);
    }
    consider(scheduler, 0, scheduler->candidate_count);
}
