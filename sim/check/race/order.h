// Which accesses happen before which, by the rules of the memory model and not by the schedule that ran.
// Each group has a time, which advances whenever one of its work-items synchronises.
#pragma once

#include "sim/check/race/model.h"
#include "sim/check/race/releases.h"

// What all groups of a run share.
typedef struct {
    const ExecMachine *machine;
    const RaceKernel *kernel;
    unsigned relations; // a bit for each of the ORDER_RELATIONS that is kept
    unsigned narrowest_scope;
    bool hands_off;    // some read can acquire
    bool spans_groups; // hand-offs between groups are followed, which takes a run on one thread
    bool links_groups; // and the kernel has the means for one
    Releases releases; // at device scope
} OrderRules;

// For a run that follows the suspects of these memories.
OrderRules order_rules(const ExecMachine *machine, const RaceKernel *kernel, bool follows_local,
                       bool follows_global);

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

// It has no lanes yet.
Moment order_now(const Order *order, const ExecWarp *warp, uint32_t pc);

// In all of these, `now` is one lane of the order's group.
typedef struct {
    uint64_t unknown;    // the lanes of `earlier` that do not happen before `now`
    uint64_t unheard;    // those of them for which more than an acquire is missing
    bool is_handed_over; // others do so only through an atomic
} OpenLanes;

OpenLanes order_open_lanes(const Order *order, RaceMemory which, Moment earlier, Moment now);
// The lanes of `earlier` that no barrier or flag holds before `now`, whatever fences and scopes there are.
uint64_t order_unsequenced_lanes(const Order *order, Moment earlier, Moment now);
// HEARD_BY_WAIT and HEARD_BY_LOCK.
unsigned order_heard_by(const Order *order, RaceMemory memory, Moment now);

// What `now` has learnt from others: first what it has acquired, then what it has only heard of.
enum { ORDER_KNOWN_CLOCKS = 2 };
typedef struct {
    Clock *all[2 * ORDER_KNOWN_CLOCKS];
} OrderClocks;

OrderClocks order_clocks(const Order *order, RaceMemory memory, Moment now);
bool order_covers(const Order *order, const Clock *clock, Moment moment);
bool order_links_groups(const Order *order);
// Whether all that the group will do comes after the moment.
bool order_is_past(const Order *order, RaceMemory memory, Moment moment);
// The group's latest barrier if it came after the moment, or else ISA_NOWHERE.
uint32_t order_barrier_since(const Order *order, Moment moment, Moment now);

void order_barrier(Order *order, const ExecGroup *group, const ExecWarp *warp);
void order_fence(Order *order, const ExecWarp *warp, uint32_t pc, uint64_t mask);
// For one lane of an access that synchronises: the first if its value is used, and the second if it writes.
// A flag is a word that some loop waits on.
void order_acquire(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                   bool is_on_flag);
void order_release(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                   bool is_on_flag);
// After all lanes of such an access.
void order_advance(Order *order);
