// The state of one timed run.
//
// The executor runs each work-group ahead of the clock and leaves traces (record.c, feed.c). Compute units
// issue those traces (unit.c), in parallel, for one epoch at a time. Between epochs they meet at L2, the
// dispatcher (dispatch.c) and the turns, in an order that the host cannot change (timing.c).
#pragma once

#include "sim/exec/observer.h"
#include "sim/timing/copies.h"
#include "sim/timing/l2_contents.h"
#include "sim/timing/load_store.h"
#include "sim/timing/scheduler.h"
#include "sim/timing/scoreboard.h"

typedef struct Model Model;
typedef struct Unit Unit;
typedef struct Group Group;

typedef enum {
    WARP_ABSENT,
    WARP_ISSUING, // has an instruction to issue
    WARP_IN_BARRIER,
    WARP_STARVED, // its trace is empty until its group has had the turn
} WarpState;

typedef struct {
    const TimedOp *op, *last_op; // what is left of the current segment
    uint64_t cycle;              // the first that has not been charged to anything
    Wait operands;               // of `op`
    Scoreboard scoreboard;
    CopyTimes *copies; // NULL until its first deferred copy
    Scheduler *scheduler;
    uint32_t candidate;
    uint8_t state;        // WarpState
    bool is_marked;       // the trace shows the barrier or the end that the executor's warp has reached
    bool stopped_at_poll; // the last instruction that it executed was an access
    uint64_t mask;

    Group *group;
    WarpTrace trace;
} Warp;

// A slot for a work-group.
struct Group {
    Unit *unit;
    Warp *warps;
    ExecGroup *executing; // NULL once the executor is done with it
    uint64_t index;
    uint64_t start_cycle, end_cycle, barrier_cycle;
    uint64_t stuck_since; // the Feed's `changes` when it was last found stuck, plus one
    uint32_t slot;
    uint32_t warps_left, warps_in_barrier;
    unsigned first_worker; // that began it
    bool wants_turn;
    bool is_spinning; // all its warps poll, or wait for those that do
};

typedef LIST(Group *) GroupList;

// A group that has ended. This copies what the dispatcher needs, since the group lies in another core's
// cache.
typedef struct {
    uint64_t end_cycle, index;
    Group *group;
    Unit *unit;
} Departure;

typedef LIST(Departure) DepartureList;

struct Unit {
    alignas(CACHE_LINE_BYTES) Model *model;
    TimingStats *stats; // of the worker that runs it now
    unsigned worker;
    uint32_t index;
    const TimingListener *listener; // NULL unless its warps are being watched
    Scheduler *schedulers;          // these three are NULL until it is given work
    Group *groups;
    Warp *warps;
    uint32_t slots_used;
    uint32_t group_count; // resident
    uint64_t next_cycle;  // before which nothing happens here, unless it has requests or is handed something
    uint64_t issued;      // instructions, in this epoch
    uint64_t first_cycle, last_cycle; // with a group resident
    Server warp_starter;
    GroupList arrivals;    // from the dispatcher, to start in the next epoch
    GroupList turn_takers; // that have asked for the turn in this epoch
    GroupList resumed;     // that have had it since the last
    DepartureList departures;
    LoadStore memory;
    Arena arena;
};

typedef struct {
    uint64_t next_group, resident_count;
    Server server;
    DepartureList vacated;
} Dispatcher;

typedef struct {
    GroupList queue;
    uint64_t changes;       // how often any group did more than stay stuck
    uint64_t stuck_count;   // groups found stuck since the last change
    uint64_t waiting_steps; // instructions executed since any group did more than spin
    atomic_bool is_stopped;
} Feed;

typedef struct {
    uint64_t due_instructions;     // the next look is when this many have been issued
    uint64_t first_doubtful_group; // those before it are known to end
    uint64_t first_recent_group;   // it and later ones began after the last look
} Lookahead;

enum { BANK_MEMOS = 64 };

// The taps of one texture read so far, which go into the trace together.
typedef struct {
    uint32_t passes, line_count;
    TimingLine lines[TIMING_MAX_LINES];
} TextureReads;

// What one host thread counts.
typedef struct {
    alignas(CACHE_LINE_BYTES) TimingStats *stats; // by instruction, and one more
    TimingCounters counters;                      // those that depend on an access's space
    TimingBankMemo memos[BANK_MEMOS];             // by pc
    TimingLine lines[TIMING_MAX_LINES];           // of the access being recorded
    TextureReads texture;
} WorkerCounts;

struct Model {
    const Gpu *gpu;
    const IsaProgram *program;
    const TimingListener *listener; // never NULL
    ExecMachine *machine;
    GpuOccupancy occupancy;
    const TimedOp *ops;
    uint32_t *first_lines;                      // of each fixed region in the GPU's memory
    uint32_t first_private_line, private_lines; // of the first warp, and for each
    uint64_t epoch_cycle, epoch_end_cycle;
    uint64_t issued;
    Unit *units; // only those that get a group
    uint32_t unit_count;
    LIST(Unit *) busy_units; // in order
    TimingL2 *contents;
    L2 *l2;            // of those
    CacheSet *l1_sets; // of all units
    Dispatcher dispatcher;
    Feed feed;
    Lookahead lookahead;
    WorkerCounts *worker_counts; // by worker
    Arena arena;
};

// record.c
// Lays out the GPU's memory, and has the executor write traces.
void record_attach(Model *model);
// Adds to the traces where the executor's warps have stopped at a barrier or ended.
void record_stops(Group *group);

// feed.c
void feed_begin(Group *group);
// Runs the group until its traces are full, if it can without the turn; otherwise asks for the turn.
void feed_refill(Group *group);
void feed_ask_for_turn(Group *group);
// Between epochs.
void feed_give_turns(Model *model);
// Something has happened that may free a waiting group.
void feed_note_progress(Model *model);
// Ends the groups that a stopped launch left in the executor.
void feed_abandon(Model *model);

// lookahead.c
// Between epochs: stops the launch if a group that has been resident for long will never end.
void lookahead_catch_hang(Model *model);

// unit.c
// Sets up the slots that the launch will use.
void unit_make_slots(Unit *unit, uint32_t count);
void unit_run_epoch(Unit *unit, unsigned worker);
// Once no group is executing.
void unit_release(Unit *unit);

// dispatch.c
void dispatch_first_groups(Model *model);
// Between epochs: takes note of the groups that have ended, and fills their slots.
void dispatch_replace_groups(Model *model);

// counters.c
TimingResult counters_gather(const Model *model);
