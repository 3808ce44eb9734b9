// The accesses to each suspect cell that a later one could still race with.
//
// A line's accesses replace those of the same line that they come after, and only a few concurrent ones are
// kept, as far apart as they come. So every pair of lines that races is seen, in whatever order they ran.
#pragma once

#include "sim/check/race/conflicts.h"
#include "sim/check/race/order.h"

typedef struct {
    Moment moment;
    uint32_t pc, next;
    uint32_t value; // a digest of the bytes, where has_value
    uint16_t bytes; // a bit for each byte of the cell
    bool is_write : 1, is_atomic : 1;
    bool has_value : 1; // all lanes wrote this value, or for a read had written it themselves before
} Record;

typedef struct {
    Arena *arena;         // of the records; NULL for the heap
    LIST(Record) records; // numbered from 1
    uint32_t first_free;
} History;

// One lane's access to one cell.
typedef struct {
    const RaceMap *map;
    const Order *order;
    ConflictSet *conflicts;
    RaceMemory memory;
    const ExecRegion *region;
    uint32_t cell_offset_bytes;
    Record record;
} LaneAccess;

// Notes the access's conflicts with the cell's history, then adds it there. `head` holds the number of the
// cell's first record, or 0.
void history_add(History *history, uint32_t *head, LaneAccess *access);
