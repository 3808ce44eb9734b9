// Divides the memory that work-items share and may write into cells, and keeps what the screen learnt of each
// for the detector. Local cells stand for the same place in every group. An allocation that only a stored
// pointer leads to gets its cells when it is first touched.
#pragma once

#include "sim/check/race/kernel.h"
#include "sim/memory/shadow.h"

typedef enum { RACE_LOCAL, RACE_GLOBAL, RACE_MEMORY_COUNT } RaceMemory;

enum {
    CELL_SUSPECT = 1,  // its accesses are not plainly ordered
    CELL_SIGNAL = 2,   // some work-item waits for it to change
    CELL_FOLLOWED = 4, // a detector has followed it
    CELL_TESTED = 8,   // some work-item tests it as a flag, without waiting
};

// What the instructions that seem to reach some memory do there.
typedef struct {
    bool is_written;
    uint32_t sizes; // all access sizes and region offsets, or-ed: the lowest bit is the largest exact cell
} RaceUsage;

// The cells of one extent of global memory, or of all local memory.
typedef struct {
    RaceUsage usage;
    atomic_bool has_suspects;
    bool is_settled; // the usage has decided on its cells
    uint64_t cell_count;
    atomic_uchar *flags;         // NULL where it seems safe from writes, and so has no cells
    _Atomic uint64_t *summaries; // the screen's, of global cells
    uint32_t *heads;             // the detector's, likewise
    uint32_t detector_number;    // of the detector that those belong to
} RaceBlock;

// Byte i of a region is in the cell first_cell + ((skew_bytes + i) >> shift) of its block.
typedef struct {
    RaceBlock *block; // NULL where it has no cells
    uint8_t shift;    // a cell has 1 << shift bytes, and at most ISA_MAX_ACCESS_BYTES
    uint8_t skew_bytes;
    atomic_bool is_ready; // of a region beyond the fixed ones
    uint64_t first_cell;
} RaceRegion;

typedef struct {
    const RaceKernel *kernel;
    const IsaProgram *program;
    const ExecMachine *machine; // that runs now
    bool maps_all, is_screening;
    bool *may_race;       // by instruction: it seems to reach a mapped region
    RaceUsage usages[64]; // by flow mark
    RaceRegion *fixed_regions;
    RaceBlock local_block;
    uint32_t detector_count;
    atomic_bool has_suspects[RACE_MEMORY_COUNT];
    atomic_bool is_incomplete; // a write reached a region that seemed safe from writes

    pthread_mutex_t lock; // for what grows during a run
    ShadowArena shadows, screen_shadows;
    KeyMap blocks; // by layer of the snapshot
    StableArray reached_regions;
} RaceMap;

// It maps the regions that seem to be written, or else all. One screen uses it, and then any number of
// detectors. All these runs must have the same snapshot.
RaceMap *race_map_create(bool maps_all);
void race_map_begin_screen(RaceMap *map, const ExecMachine *machine, const RaceKernel *kernel);
void race_map_end_screen(RaceMap *map);
// For a further run, which numbers the regions beyond the fixed ones afresh.
void race_map_move_to(RaceMap *map, const ExecMachine *machine);
void race_map_destroy(RaceMap *map);

const RaceRegion *race_reached_region(RaceMap *map, uint32_t index);

static inline const RaceRegion *race_region(RaceMap *map, uint32_t index) {
    return index < map->machine->region_count ? &map->fixed_regions[index] : race_reached_region(map, index);
}

static inline RaceMemory race_memory(IsaSpace space) {
    return space == ISA_LOCAL ? RACE_LOCAL : RACE_GLOBAL;
}

static inline unsigned race_cell_flags(const RaceBlock *block, uint64_t cell) {
    return atomic_load_explicit(&block->flags[cell], memory_order_relaxed);
}

void race_flag_cell(RaceMap *map, RaceBlock *block, uint64_t cell, unsigned flag);

// Whether a barrier orders all earlier accesses of its group to this memory before all later ones.
// The wait for an asynchronous copy does, as it is a barrier on every known device.
static inline bool race_barrier_orders(const IsaInstr *barrier, RaceMemory memory) {
    return barrier->flags & ISA_ASYNC_COPY ||
           (barrier->sync.memory_scope >= ISA_SCOPE_GROUP &&
            barrier->sync.semantics & (memory == RACE_LOCAL ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL));
}
