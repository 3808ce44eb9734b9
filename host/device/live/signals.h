// What the host changed in memory while a kernel ran, and the feeding of that to later runs of the launch.
#pragma once

#include "sim/exec/exec.h"

typedef struct {
    MemoryAllocation *root;
    uint64_t offset_bytes;
    uint32_t size_bytes; // at most a page
    const uint8_t *bytes;
} SignalBytes;

typedef LIST(SignalBytes) SignalList;

// One turn of the conversation: what the kernel wrote by volatile stores and atomics since the turn before,
// and what the host changed after that.
typedef struct {
    SignalList sent, received;
} SignalExchange;

typedef LIST(SignalExchange) SignalLog;

// When a later run gets the host's changes. Each schedule is safer and slower than the one before.
typedef enum {
    SIGNALS_ALL_AT_START,
    SIGNALS_FIRST_AT_START, // and the rest as in the next
    SIGNALS_WHEN_SENT,      // at the first poll after the kernel has sent what it had in the live run
    SIGNALS_WHEN_STUCK,     // once no work-group can go on
    SIGNALS_SCHEDULE_COUNT,
} SignalSchedule;

typedef struct {
    const SignalLog *log;
    SignalSchedule schedule;
    uint32_t fed_count;    // of exchanges
    uint32_t sent_count;   // of the next one's, those that this run is known to have sent
    uint64_t first_to_ask; // since the last feed, the first group that ran short of budget, plus one
} SignalReplay;

// For runs through a snapshot, one after another.
ExecHost signals_replay_host(SignalReplay *replay);
