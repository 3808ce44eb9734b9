// Where one warp went and which lanes went along: all of its control flow, and none of its values. A step is
// one executed instruction, counted from 0.
#pragma once

#include "host/debug/subject.h"

enum { TRACK_MAX_SEGMENTS = 1 << 22, TRACK_MAX_STEPS = 1 << 30 };

// Steps under one mask, at consecutive instructions.
typedef struct {
    uint64_t mask, alive;
    uint32_t first_step;
    uint32_t first_pc : 30;
    uint32_t splits : 1, reconverges : 1; // what its last instruction does to the warp
} TrackSegment;

// Counts over a stretch of steps.
typedef struct {
    uint32_t active[ISA_MAX_LANES];
    uint32_t hues[LISTING_HUES + 1]; // steps by the hue of their line; joins come last
    uint32_t splits, reconvergences, barriers;
} TrackTotals;

// The totals of all steps before `step`. A zeroed cursor stands at step 0.
typedef struct {
    TrackTotals totals;
    uint32_t step, segment;
} TrackCursor;

typedef struct {
    const Subject *subject;
    WarpId warp;
    uint64_t lanes;
    uint32_t step_count;
    bool is_finished; // otherwise the warp hung, or the track reached its limit
    bool is_cut;
    LIST(TrackSegment) segments;
    LIST(TrackCursor) checkpoints;             // a cursor at every CHECKPOINT_SEGMENTS-th segment
    uint32_t (*hues_before)[LISTING_HUES + 1]; // for each pc, how many earlier instructions have each hue
} Track;

typedef struct {
    uint32_t pc, row;
    const IsaInstr *instr;
    uint64_t mask, alive;
    bool splits, reconverges;
} TrackStep;

// NULL on an error. A warp that never started has no steps.
Track *track_record(const Subject *subject, WarpId warp, ExecProgress *progress, Error *error);
void track_destroy(Track *track);

uint32_t track_segment_of(const Track *track, uint32_t step);
uint32_t track_segment_end(const Track *track, uint32_t segment);
// The step must lie in the segment with this index.
TrackStep track_step_in(const Track *track, uint32_t index, uint32_t step);
TrackStep track_step(const Track *track, uint32_t step);
// Moves the cursor to a step, which may be step_count.
void track_count_to(const Track *track, TrackCursor *cursor, uint32_t step);
// The same for a chart, which needs no exact step: after a long move it stays at the last checkpoint.
void track_count_roughly_to(const Track *track, TrackCursor *cursor, uint32_t step);
