// All of a warp's state, over some thousands of steps around a chosen one. Within them it moves either way by
// its undo log; any other step takes a new excerpt. The state at a step is that before its instruction.
#pragma once

#include "host/debug/replay.h"
#include "host/debug/undo_log.h"

enum { EXCERPT_REACH_STEPS = 8192 }; // to each side, unless the undo log grows too large first

// A register or a source variable, across the lanes.
typedef struct {
    uint64_t set_lanes;           // those that have been given a value
    uint64_t changed_lanes;       // by the last write
    uint32_t changed_step;        // from which that write shows
    uint32_t pc, result;          // that made it
    uint64_t bits[ISA_MAX_LANES]; // a register that begins a 64-bit value holds all of it
} ExcerptValue;

typedef struct {
    uint32_t path_count;
    ExecPath paths[ISA_MAX_LANES]; // the running path is last
    ExecJoin joins[ISA_MAX_LANES];
} ExcerptStack;

// One instruction's lanes in one region, as in ExecAccess.
typedef struct {
    uint32_t step, pc, region;
    IsaSpace space;
    uint64_t mask;
    uint32_t offsets[ISA_MAX_LANES];
    uint32_t size_bytes; // of each lane's part
} ExcerptAccess;

typedef struct {
    Replay replay;
    UndoLog undo_log;
    uint32_t first_step, end_step;
    LIST(ExcerptAccess) accesses; // those within the steps, and the last one before

    ExcerptValue *registers; // by row
    ExcerptValue *variables; // by slot; see symbols.h
    ExcerptStack stack;
    uint8_t *local_memory, *private_memory;
    uint8_t *frames; // each lane's, of the innermost call of a routine that it has been seen in
} Excerpt;

// NULL on an error.
Excerpt *excerpt_record(const Subject *subject, WarpId warp, uint32_t step, ExecProgress *progress,
                        Error *error);
void excerpt_destroy(Excerpt *excerpt);

// False for a step outside it.
bool excerpt_seek(Excerpt *excerpt, uint32_t step);
// The step's own access, or else the last before it, or else the next. NULL where the excerpt has none.
const ExcerptAccess *excerpt_access_near(const Excerpt *excerpt, uint32_t step);
// Copies bytes out of a region as a lane sees it.
void excerpt_read(const Excerpt *excerpt, const ExecRegion *region, uint32_t lane, uint64_t offset_bytes,
                  void *bytes, size_t size_bytes);
