// What each instruction of a program asks of a compute unit, settled once a launch.
#pragma once

#include "sim/gpus/gpu.h"

// For an instruction that may take the int or the multiply pipeline, whichever is free first.
enum { PIPELINE_EITHER = GPU_PIPELINE_COUNT, PIPELINE_CHOICES };

typedef enum {
    TIMED_ARITHMETIC,
    TIMED_CONTROL,  // holds up the warp for its latency
    TIMED_EXCHANGE, // between lanes, through the memory pipeline
    TIMED_ACCESS,
    TIMED_FOLDED, // part of another instruction on real hardware, so it takes no time
} TimedKind;

// Rows are the scoreboard's. Lists of them are padded to whole chunks with a row that is always ready.
enum { TIMED_ROW_CHUNK = 4 };

// An instruction's part in deferred copies.
typedef enum { COPY_NONE, COPY_LOAD, COPY_COMMIT, COPY_WAIT } TimedCopyRole;
enum { TIMED_COPY_AGES = 16 };

typedef struct {
    const IsaRow *awaited, *results;
    uint32_t pc;
    uint32_t latency_cycles;
    uint32_t issue_cycles; // also its number of machine instructions
    uint32_t pipeline_ticks;
    uint32_t guard_latency; // further cycles that `guard` takes to act; 0 where there is none
    IsaRow guard;
    uint8_t awaited_count, result_count;
    bool is_merged; // an atomic whose lanes on one address count as one
    uint8_t pipeline;
    uint8_t kind;          // TimedKind
    uint8_t pipeline_wait; // the TimingStall for a busy pipeline
    uint8_t hold;          // and for the latency of a TIMED_CONTROL
    uint8_t copy_role;     // TimedCopyRole
    uint8_t copy_age;      // of the youngest copies that a COPY_WAIT waits for; see copies.h
} TimedOp;

uint32_t costs_row_count(const IsaProgram *program);
// One for each instruction, then one for what a warp does before its first.
const TimedOp *costs_decode(Arena *arena, const Gpu *gpu, const IsaProgram *program);
