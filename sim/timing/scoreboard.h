// When each register of a warp will hold its value, and what is producing it.
#pragma once

#include "base/bits.h"
#include "sim/timing/costs.h"
#include "sim/timing/timing.h"

// An entry packs a cycle into its high bits and a reason into its low ones, so the latest entry is the
// largest.
enum { SCOREBOARD_REASON_BITS = 4 };
_Static_assert(TIMING_STALL_COUNT <= 1 << SCOREBOARD_REASON_BITS, "a reason must fit below the cycle");

typedef struct {
    uint64_t *entries; // by row
    uint32_t *loads;   // by row: the pc of the load, unless the reason is TIMING_DEPENDENCY
    uint32_t row_count;
    bool has_copies; // a folded instruction has copied an entry that waits for L2 to another row
} Scoreboard;

// A warp's wait until a cycle, and who is to blame.
typedef struct {
    uint64_t until_cycle;
    uint32_t pc;
    TimingStall reason;
} Wait;

static inline void scoreboard_promise(Scoreboard *board, const TimedOp *op, uint64_t cycle,
                                      TimingStall reason) {
    for (uint32_t i = 0; i < op->result_count; i++) {
        board->entries[op->results[i]] = cycle << SCOREBOARD_REASON_BITS | reason;
        if (reason != TIMING_DEPENDENCY)
            board->loads[op->results[i]] = op->pc;
    }
}

static inline uint64_t scoreboard_latest(const Scoreboard *board, const TimedOp *op) {
    const uint64_t *entries = board->entries;
    uint64_t latest = 0;
    for (const IsaRow *rows = op->awaited; rows < op->awaited + op->awaited_count; rows += TIMED_ROW_CHUNK) {
        uint64_t first = MAX(entries[rows[0]], entries[rows[1]]),
                 second = MAX(entries[rows[2]], entries[rows[3]]);
        latest = MAX(latest, MAX(first, second));
    }
    return latest;
}

// What the instruction must wait for, if it could otherwise issue at `cycle`.
static inline Wait scoreboard_wait(const Scoreboard *board, const TimedOp *op, uint64_t cycle) {
    uint64_t latest = scoreboard_latest(board, op);
    Wait wait = {latest >> SCOREBOARD_REASON_BITS, op->pc, latest & low_bits(SCOREBOARD_REASON_BITS)};
    if ((wait.reason != TIMING_DEPENDENCY) & (wait.until_cycle > cycle)) {
        const IsaRow *row = op->awaited;
        while (board->entries[*row] != latest)
            row++;
        wait.pc = board->loads[*row];
    }
    if (op->guard_latency) {
        uint64_t guard_cycle = (board->entries[op->guard] >> SCOREBOARD_REASON_BITS) + op->guard_latency;
        if (guard_cycle > wait.until_cycle)
            wait = (Wait){guard_cycle, op->pc, TIMING_DEPENDENCY};
    }
    return wait;
}

// A folded instruction's results are ready when its sources are.
static inline void scoreboard_forward(Scoreboard *board, const TimedOp *op) {
    Wait wait = scoreboard_wait(board, op, 0);
    board->has_copies |= wait.until_cycle >= TIMING_NEVER;
    for (uint32_t i = 0; i < op->result_count; i++) {
        board->entries[op->results[i]] = wait.until_cycle << SCOREBOARD_REASON_BITS | wait.reason;
        board->loads[op->results[i]] = wait.pc;
    }
}

// A load's results were promised for `placeholder`, a cycle from TIMING_NEVER on that no other load has.
static inline void scoreboard_settle(Scoreboard *board, const TimedOp *load, uint64_t placeholder,
                                     uint64_t cycle) {
    for (uint32_t i = 0; i < (board->has_copies ? board->row_count : load->result_count); i++) {
        uint64_t *entry = &board->entries[board->has_copies ? i : load->results[i]];
        if (*entry >> SCOREBOARD_REASON_BITS == placeholder)
            *entry = cycle << SCOREBOARD_REASON_BITS | TIMING_GLOBAL_MEMORY;
    }
}
