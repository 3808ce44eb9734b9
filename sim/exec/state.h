// The executor's state. Observers may read all of it, and write only what says so.
#pragma once

#include <stdalign.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "sim/exec/region.h"

typedef struct ExecWarp ExecWarp;
typedef struct ExecOp ExecOp;
typedef struct ExecLanes ExecLanes;
typedef struct ExecLoopTests ExecLoopTests;
typedef struct ExecSamples ExecSamples;

enum { EXEC_NO_JOIN = 0xff, EXEC_REMEMBERED_POLLS = 4 };

typedef enum { EXEC_PATH_READY, EXEC_PATH_AT_BARRIER, EXEC_PATH_AT_WARP_BARRIER } ExecPathState;

// Lanes of a warp that execute together. While they wait, pc is the instruction that holds them.
typedef struct {
    uint64_t mask;
    uint32_t pc;
    uint32_t depth; // how many calls of routines they are in
    uint8_t join;   // the innermost that they are heading for
    uint8_t state;  // ExecPathState
} ExecPath;

// A place where lanes that split will meet again.
typedef struct {
    uint64_t expected, arrived;
    uint32_t pc, depth;
    uint8_t parent;
} ExecJoin;

// What a warp needs only between its first instruction and its last.
typedef struct ExecFrame {
    struct ExecFrame *next_free;
    uint8_t *private_memory;
    uint8_t *stack;               // the frames of calls, by depth and then by lane; see calls.c
    uint32_t stack_depth;         // that it has room for
    uint32_t private_dirty_bytes; // of each lane's; the rest is still zero
    uint32_t path_count;
    uint64_t joins_in_use;
    uint32_t poll_count, spin_state_count, spin_count;
    bool is_loose; // lanes have left a join without the others
    uint64_t polls[EXEC_REMEMBERED_POLLS], spin_states[EXEC_REMEMBERED_POLLS];
    uint64_t meeting; // the lanes whose wait within the warp is ending, for the observer
    bool is_forced;   // that meeting has not got the lanes that its masks name
    uint64_t
        receivers; // lanes that have met, and have yet to execute the instruction that takes their result
    uint64_t received[ISA_MAX_LANES];
    // By lane, and only in a machine that has a heap.
    uint64_t clocks[ISA_MAX_LANES];
    uint32_t malloc_counts[ISA_MAX_LANES];
    ExecPath paths[ISA_MAX_LANES]; // a stack: the running path is on top
    ExecJoin joins[ISA_MAX_LANES];
    alignas(CACHE_LINE_BYTES) uint32_t rows[];
} ExecFrame;

struct ExecWarp {
    char *banks[2]; // its registers, and one byte before the machine's constants; see ExecSlot
    ExecGroup *group;
    const ExecMachine *machine;
    ExecFrame *frame; // NULL before it starts and after it ends
    uint64_t lanes;   // those that hold a work-item
    uint64_t alive;   // those that have not returned
    uint64_t steps;   // instructions executed before the current segment
    uint32_t index;
    uint32_t segment_pc; // where the current segment began
    uint32_t exit_pc;    // where lanes last returned
    uint32_t lowest_pc;  // since its group used half of its budget, to name the loop that hangs
    bool is_at_barrier;
    bool is_paused;       // the observer's to write
    void *observer_state; // likewise
};

typedef struct {
    uint64_t group;
    Text text;
} ExecPrinted;

// Loads that lie wholly within these bytes of a region need no tracking: they add nothing to what is known.
typedef struct {
    uint32_t begin, size_bytes;
} ExecKnownReads;

// What one host thread keeps.
typedef struct {
    alignas(CACHE_LINE_BYTES) unsigned index;
    ExecFrame *free_frames;
    ExecGroup *free_groups;
    uint64_t free_frame_count, free_group_count;
    uint64_t warp_instructions, lane_instructions;
    uint64_t groups_done, groups_announced;
    uint64_t latest_clock;
    Findings findings; // observers add theirs here too
    LIST(ExecPrinted) printed;
    uint8_t **replicas; // by fixed region
    Arena arena;
    ExecRegionCache region_cache;
    KeyMap textures;             // those that it has met, by handle
    ExecKnownReads *known_reads; // by fixed region
    StableArray touched;         // by region; see track.c
} ExecWorker;

struct ExecGroup {
    ExecMachine *machine;
    ExecWorker *worker;
    uint64_t index; // with x fastest
    uint32_t id[3];
    uint8_t *local_memory;
    uint32_t local_dirty_bytes; // the rest is still zero
    uint32_t warps_alive, warps_at_barrier;
    uint32_t idle_passes;       // in a row, in which every warp spun without a change
    uint64_t steps;             // of all its warps
    uint64_t effort;            // steps, weighted by ExecEffort
    uint64_t effort_at_renewal; // the budget limits the effort since then; see counting.c
    uint64_t effort_at_fault;   // at its latest faulty access, or 0
    const ExecOp *ops;          // the machine's, until its loops are followed
    ExecSamples **samples;      // from then on: by warp, then by loop test
    uint64_t returns_due;       // the effort at which calls.c next looks at how far its calls return
    uint32_t least_depth, earlier_least_depth; // returned to since it last looked, and before that
    uint64_t random;                           // for a seeded schedule
    uint64_t latest_clock;                     // of all its lanes; see clock.c
    uint64_t barrier_clock;                    // what that was when its barrier last opened
    bool has_turn;
    Text printed;
    ExecGroup *next_free;
    void *observer_state; // the observer's to write
    ExecWarp warps[];
};

struct ExecMachine {
    ExecLaunch launch;
    const ExecObserver *observer; // never NULL
    const ExecLanes *lanes;
    ExecRegion *regions; // the fixed ones; exec_region gives any
    uint32_t region_count;
    uint32_t *param_regions; // by parameter; 0 for a value or a null pointer
    uint32_t row_lanes;      // the warp size, padded to whole host vectors
    uint32_t warps_per_group;
    uint32_t stated_warp_size;           // launch.warp_size before any widening
    uint32_t local_bytes, private_bytes; // of a group, and of a work-item
    uint32_t groups_along[3];
    uint64_t group_count;
    const uint32_t *launch_words;
    uint32_t *constants;   // a row for each
    uint32_t *lane_values; // rows by warp, then by the IsaSpecials that differ between lanes
    ExecOp *ops;
    _Atomic(ExecLoopTests *) loop_tests; // NULL until a group runs long
    struct MemoryHeap *heap;             // NULL unless the program uses the heap or the clock
    uint64_t launch_number, start_clock; // from the heap's ledger
    bool has_ordered_ops;
    bool tracks_writes; // its local or private memory is too large to clear whole
    ExecWorker *workers;
    unsigned worker_count;
    Arena arena;
    atomic_uint_fast64_t first_stopped_group; // groups from this one on do not go on
    atomic_uint_fast64_t printed_bytes;
    ExecReached reached;
    pthread_mutex_t groups_lock;
    struct ExecGroupLinks *newest_group;
};

static inline const ExecRegion *exec_region(const ExecMachine *machine, uint32_t index) {
    return index < machine->region_count ? &machine->regions[index]
                                         : stable_array_at(&machine->reached.regions,
                                                           index - machine->region_count, sizeof(ExecRegion));
}

// So far: it grows as the launch runs.
static inline uint32_t exec_region_count(const ExecMachine *machine) {
    return machine->region_count + machine->reached.count;
}

static inline uint32_t *exec_row(const ExecWarp *warp, IsaRow row) {
    const ExecMachine *machine = warp->machine;
    uint32_t *rows = isa_is_register(row) ? warp->frame->rows : machine->constants;
    return rows + (size_t)(row % ISA_FIRST_CONSTANT) * machine->row_lanes;
}

static inline uint64_t exec_read(const ExecWarp *warp, IsaOperand operand, uint64_t lane) {
    uint64_t high = operand.high == ISA_NO_ROW ? 0 : exec_row(warp, operand.high)[lane];
    return high << 32 | exec_row(warp, operand.low)[lane];
}

static inline void exec_write(const ExecWarp *warp, IsaOperand operand, uint64_t lane, uint64_t bits) {
    exec_row(warp, operand.low)[lane] = (uint32_t)bits;
    if (operand.high != ISA_NO_ROW)
        exec_row(warp, operand.high)[lane] = (uint32_t)(bits >> 32);
}

// Of the lanes that are running.
static inline uint32_t exec_depth(const ExecWarp *warp) {
    return warp->frame->paths[warp->frame->path_count - 1].depth;
}

// From a lane's frame at depth 1 to its frame at this depth.
static inline uint32_t exec_stack_offset(const ExecMachine *machine, uint32_t depth) {
    return (depth - 1) * machine->launch.warp_size * machine->launch.program->frame_bytes;
}

// From a private region as one lane sees it to the same for the next; 0 for any other region.
static inline uint32_t exec_lane_stride(const ExecMachine *machine, const ExecRegion *region) {
    if (region->space != ISA_PRIVATE)
        return 0;
    return region->is_in_frame ? machine->launch.program->frame_bytes : machine->private_bytes;
}

// A region's first byte as one lane sees it; for a routine's variable, at depth 1.
static inline uint8_t *exec_memory(const ExecWarp *warp, const ExecRegion *region, uint64_t lane) {
    if (region->space == ISA_LOCAL)
        return warp->group->local_memory + region->offset_bytes;
    if (region->space == ISA_PRIVATE)
        return (region->is_in_frame ? warp->frame->stack : warp->frame->private_memory) +
               lane * exec_lane_stride(warp->machine, region) + region->offset_bytes;
    return region->bytes;
}
