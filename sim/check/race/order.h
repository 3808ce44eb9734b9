// Which accesses happen before which, by the rules of the memory model and not by the schedule that ran.
// Each group has a time, which advances whenever one of its work-items synchronises.
#pragma once

#include "sim/check/race/releases.h"

// What all groups of a run share.
typedef struct {
    const ExecMachine *machine;
    bool hands_off;         // some read can acquire
    bool has_implied_scope; // as in OpenCL 1.2, where every fence and atomic is meant for the whole device
    bool spans_groups;      // hand-offs between groups are followed, which takes a run on one thread
    Releases releases;      // at device scope
} OrderRules;

typedef struct Order Order;

// Lanes of one warp at one time.
typedef struct {
    uint64_t lanes;
    uint32_t group, time;
    uint32_t step; // as in a FindingSite, of the first lane
    uint16_t warp;
    bool is_copy; // an asynchronous copy, which belongs to no work-item and lasts until the next wait
} Moment;

// The state of one group after another.
Order *order_create(OrderRules *rules, Arena *arena);
void order_end_group(Order *order);

Moment order_now(const Order *order, const ExecWarp *warp, uint64_t lane, uint32_t pc);
// The lanes of `earlier` that do not happen before the one lane of `now`. A volatile access misses the caches
// that a fence would empty, so it needs none after the read that acquires.
uint64_t order_concurrent_lanes(const Order *order, RaceMemory which, Moment earlier, Moment now,
                                bool is_volatile);
// Whether all that the group will do comes after the moment.
bool order_is_past(const Order *order, RaceMemory memory, Moment moment);
// The group's latest barrier if it came after the moment, or else ISA_NOWHERE.
uint32_t order_barrier_since(const Order *order, Moment moment, Moment now);

void order_barrier(Order *order, const ExecGroup *group, const ExecWarp *warp);
void order_fence(Order *order, const ExecWarp *warp, IsaSync sync, uint64_t mask);
// For one lane of an atomic, or of a volatile access that serves as one: before it, and after it if it
// writes.
void order_acquire(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane);
void order_release(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane);
// After all lanes of such an access.
void order_advance(Order *order);
