// The accesses to each suspect cell that a later one could still race with.
//
// A cell has an entry for each instruction that has touched it, and an entry has a stamp for each warp whose
// accesses no later one of that instruction is known to follow. Nothing else is forgotten, so a race is seen
// however many accesses share its cell. history.c says how that stays cheap.
#pragma once

#include "sim/check/race/conflicts.h"
#include "sim/check/race/order.h"

typedef struct {
    Moment moment;
    uint32_t next;
    uint32_t serial; // of the warp's access, among all that its history has seen
    uint32_t value;  // a digest of the bytes, where has_value
    bool has_value;  // all lanes wrote this value, or for a read had written it themselves before
} Stamp;

typedef struct {
    AccessKind kind;
    uint32_t next;
    uint32_t newest, stamp_count;
    uint32_t crowded_count; // of stamps, at which they are thinned out
    bool has_one_value;     // that of the newest stamp is that of all
    bool has_raced;         // its line has an error from it
    Clock *cover;           // NULL, or a clock that covers all its stamps
} HistoryEntry;

// Entries and stamps are numbered from 1. A zeroed History is empty.
typedef struct {
    Arena *arena; // NULL for the heap
    LIST(HistoryEntry) entries;
    LIST(Stamp) stamps;
    uint32_t free_entry, free_stamp;
    uint32_t serial; // advance it for each access of a warp
} History;

// One lane's access to one cell.
typedef struct {
    const RaceKernel *kernel;
    const Order *order;
    ConflictSet *conflicts;
    const ExecRegion *region;
    uint32_t cell_offset_bytes;
    bool is_on_flag;
    AccessKind kind;
    Stamp stamp;

    // What came of it.
    bool rests_on_hand_off; // it would have raced, but for the order in which atomics came
    uint32_t rival_pc;      // of an access that it is an error to race with; set it to ISA_NOWHERE first
} LaneAccess;

// Notes the access's conflicts with the cell's history, then adds it there. `head` holds the number of the
// cell's first entry, or 0.
void history_add(History *history, uint32_t *head, LaneAccess *access);
// Forgets all cells, whose heads the caller clears.
void history_clear(History *history);
