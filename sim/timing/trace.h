// What a warp has executed and the timing model has yet to issue. The executor pauses a warp whose trace is
// full, so memory does not grow with the length of a run.
#pragma once

#include "base/list.h"
#include "sim/timing/access.h"

// In place of a segment's first_pc.
#define TRACE_BARRIER (UINT32_MAX - 1) // the whole warp has reached its group's barrier
#define TRACE_END UINT32_MAX

typedef struct {
    uint32_t first_pc, last_pc;
    uint64_t mask;
} TraceSegment;

// The kinds from TRACE_CONSTANT_LOAD on have lines.
typedef enum {
    TRACE_LOCAL,
    TRACE_LOCAL_ATOMIC,
    TRACE_CONSTANT_LOAD,
    TRACE_LOAD,
    TRACE_TEXTURE_LOAD, // its passes, and those of the TEXEL kinds, are half passes of the texture unit
    TRACE_TEXEL_LOAD,
    TRACE_UNCACHED_LOAD,
    TRACE_STORE,
    TRACE_TEXEL_STORE,
    TRACE_PRIVATE_STORE,
    TRACE_ATOMIC,
} TraceKind;

typedef struct {
    uint16_t passes, line_count;
    uint8_t kind;   // TraceKind
    bool continues; // another access of the same instruction follows
} TraceAccess;

// An access, then its lines, which are numbered across all of memory.
typedef union {
    TraceAccess access;
    TimingLine line;
} TraceEntry;

typedef struct {
    LIST(TraceSegment) segments;
    LIST(TraceEntry) entries;
    uint32_t next_segment, next_entry;
} WarpTrace;

enum { TRACE_FULL_SEGMENTS = 64, TRACE_FULL_ENTRIES = 256 };

static inline bool trace_is_empty(const WarpTrace *trace) {
    return trace->next_segment == trace->segments.count;
}

static inline bool trace_is_full(const WarpTrace *trace) {
    return trace->segments.count >= TRACE_FULL_SEGMENTS || trace->entries.count >= TRACE_FULL_ENTRIES;
}

// Whether enough has been read for the warp to run again.
static inline bool trace_is_low(const WarpTrace *trace) {
    return trace->segments.count - trace->next_segment < TRACE_FULL_SEGMENTS / 2 &&
           trace->entries.count - trace->next_entry < TRACE_FULL_ENTRIES / 2;
}

static inline void trace_add_segment(WarpTrace *trace, TraceSegment segment) {
    if (trace->segments.count < trace->segments.capacity)
        trace->segments.items[trace->segments.count++] = segment;
    else
        LIST_PUSH(NULL, trace->segments, segment);
}

// Line numbers count from `first_line`.
void trace_add_access(WarpTrace *trace, TraceAccess access, const TimingLine *lines, uint32_t first_line);
// Drops what has been read.
void trace_compact(WarpTrace *trace);
void trace_release(WarpTrace *trace);
