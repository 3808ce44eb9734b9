// Gathers conflicts into findings: one for each line and variable, at the later of the two lines, with its
// most telling conflict as the example.
#pragma once

#include "base/list.h"
#include "sim/check/watch.h"

// In rising order of concern.
typedef enum { CONFLICT_SAME_VALUE, CONFLICT_OPENS_EXCHANGE, CONFLICT_RACE } ConflictKind;

typedef struct {
    uint32_t pc, group, step;
    uint16_t warp, lane;
} ConflictSide;

// Two accesses to one byte that nothing orders.
typedef struct {
    ConflictKind kind;
    ConflictSide sides[2];
    const ExecRegion *region;
    uint32_t offset_bytes;
    uint32_t barrier_pc; // of a barrier between them that failed to order them, or ISA_NOWHERE
} Conflict;

typedef struct {
    Conflict example; // its first side is on the line
    uint64_t count;   // of accesses that met such a conflict; 0 if the line was only ever the earlier one
    uint64_t last_counted;
    bool is_racing;     // either side of some CONFLICT_RACE is on the line
    bool is_one_target; // several work-items write one place on the line itself
} ConflictLine;

// One worker's. A zeroed ConflictSet is empty.
typedef struct {
    alignas(CACHE_LINE_BYTES) LIST(ConflictLine) lines;
    uint32_t last_found;
    uint64_t access_number; // advance it for each access, which then counts once however many others it meets
} ConflictSet;

// Which of two instructions is a conflict's first side.
bool conflicts_comes_later(const IsaProgram *program, uint32_t pc, uint32_t other_pc);
void conflicts_note(ConflictSet *conflicts, const IsaProgram *program, const Conflict *conflict);
// Adds the findings of all the conflict_sets, and drops those that the races explain. Empties the
// conflict_sets.
void conflicts_report(ConflictSet *conflict_sets, unsigned set_count, const ExecMachine *machine,
                      Findings *findings);

// describe.c
typedef enum { REACH_WARP, REACH_GROUP, REACH_DEVICE } ConflictReach;
ConflictReach conflict_reach(const Conflict *conflict);
void conflict_describe(const ConflictLine *line, const ExecMachine *machine, Findings *findings);
