// Gathers conflicts by line and variable: each is kept at the later of its two lines, and the most telling
// one is the line's example.
#pragma once

#include "sim/check/race/model.h"

typedef struct {
    uint32_t pc, group, step;
    uint16_t warp, lane;
} ConflictSide;

// Two accesses to one byte that the memory model does not allow.
typedef struct {
    ConflictKind kind;
    ConflictSide sides[2];
    uint8_t earlier_side; // the one that ran first
    IsaScope reach;
    OrderGap gap;
    const ExecRegion *region;
    uint32_t offset_bytes;
    uint32_t barrier_pc; // of a barrier between them that failed to order them, or ISA_NOWHERE
    bool is_on_flag;
    bool is_in_one_pass; // both work-items had come equally far
} Conflict;

typedef struct {
    Conflict example; // its first side is on the line
    uint64_t count;   // of accesses that met such a conflict; 0 if the line was only ever the earlier one
    uint64_t last_counted;
    uint32_t racing_read;   // a read on the line that is a side of some error, or ISA_NOWHERE
    bool is_racing;         // either side of some error is on the line
    bool is_one_target;     // several work-items write one place on the line itself
    bool is_so_in_one_pass; // and not only in different passes of a loop
    bool needs_other_order; // the launch's own order of work-items does not show the example
} ConflictLine;

// One worker's, or all that a launch has shown. A zeroed ConflictSet is empty.
typedef struct {
    alignas(CACHE_LINE_BYTES) Arena arena;
    LIST(ConflictLine *) lines;
    KeyMap by_place;
    uint64_t access_number; // advance it for each access, which then counts once however many others it meets
    uint32_t news_count;    // rises whenever a line gets its first conflict, or its first error
    bool has_global_race;   // one that may make a run depend on how host threads interleave
} ConflictSet;

// Which of two instructions is a conflict's first side.
bool conflicts_comes_later(const RaceKernel *kernel, uint32_t pc, uint32_t other_pc);
// Its region must last as long as the set, or until that is merged.
void conflicts_note(ConflictSet *conflicts, const RaceKernel *kernel, const Conflict *conflict);
// Adds copies. From another order of the work-items it takes only what is graver than all that the line has.
void conflicts_merge(ConflictSet *conflicts, const RaceKernel *kernel, const ConflictSet *from,
                     bool is_other_order);
void conflicts_release(ConflictSet *conflicts);
