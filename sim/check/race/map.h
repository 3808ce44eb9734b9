// Divides the memory that work-items share and may write into cells, and keeps what the screen learnt of each
// for the trace. Local cells stand for the same place in every group.
#pragma once

#include "sim/check/checks.h"

typedef enum { RACE_LOCAL, RACE_GLOBAL, RACE_MEMORY_COUNT } RaceMemory;

enum {
    CELL_SUSPECT = 1, // its accesses are not plainly ordered
    CELL_SIGNAL = 2,  // some work-item waits for it to change
    CELL_TRACED = 4,  // a trace has followed it
    CELL_TESTED = 8,  // some work-item tests it as a flag, without waiting
};

typedef struct {
    bool is_mapped;
    uint8_t shift; // a cell has 1 << shift bytes, and at most ISA_MAX_ACCESS_BYTES
    uint64_t first_cell;
} RaceRegion;

typedef struct {
    Arena arena;
    const IsaProgram *program;
    RaceRegion *regions;
    const uint8_t *roles; // by instruction; see roles.h
    bool *may_race;       // by instruction: it seems to reach a mapped region
    uint64_t cell_counts[RACE_MEMORY_COUNT];
    atomic_uchar *cell_flags[RACE_MEMORY_COUNT];
    atomic_bool has_suspects[RACE_MEMORY_COUNT];
    atomic_bool is_incomplete; // a write reached a region that seemed safe from writes
} RaceMap;

// Maps the regions that seem to be written, or else all. NULL when the system refuses the address space.
RaceMap *race_map_create(const CheckSetting *setting, bool maps_all);
void race_map_destroy(RaceMap *map);

static inline RaceMemory race_memory(IsaSpace space) {
    return space == ISA_LOCAL ? RACE_LOCAL : RACE_GLOBAL;
}

static inline unsigned race_cell_flags(const RaceMap *map, RaceMemory memory, uint64_t cell) {
    return atomic_load_explicit(&map->cell_flags[memory][cell], memory_order_relaxed);
}

void race_flag_cell(RaceMap *map, RaceMemory memory, uint64_t cell, unsigned flag);

// Whether a barrier orders all earlier accesses of its group to this memory before all later ones.
// The wait for an asynchronous copy does, as it is a barrier on every known device.
static inline bool race_barrier_orders(const IsaInstr *barrier, RaceMemory memory) {
    return barrier->flags & ISA_ASYNC_COPY ||
           (barrier->sync.memory_scope >= ISA_SCOPE_GROUP &&
            barrier->sync.semantics & (memory == RACE_LOCAL ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL));
}
