// A replay records the warp as a list of segments, each a straight run of instructions under one mask, so a
// step is found by binary search. Charts need totals over any range of millions of steps in every frame.
// Those are differences of prefix sums: a checkpoint keeps the sums at regular intervals, and a cursor adds
// the few segments from there to the step that is wanted.
#include "host/debug/track.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "host/debug/replay.h"

enum { CHECKPOINT_SEGMENTS = 32 };

// Each lane's bit. The loop that uses this vectorises on SSE2, which a shift by the lane would prevent.
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lane_bits[32] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                       FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

typedef struct {
    Replay replay;
    Track *track;
} Recorder;

static bool splits(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    uint64_t holding = 0;
    EACH_LANE (lane, instr->op == OP_BRANCH ? mask : 0)
        holding |= (uint64_t)(exec_read(warp, instr->src[0], lane) != 0) << lane;
    return holding && holding != mask;
}

static void record_segment(void *context, ExecWarp *warp, uint32_t first_pc, uint32_t last_pc,
                           uint64_t mask) {
    Recorder *recorder = context;
    Track *track = recorder->track;
    if (!replay_follows(&recorder->replay, warp))
        return;
    const IsaInstr *last = &track->subject->written.program->instrs[last_pc];
    if (track->segments.count) {
        TrackSegment *previous = &LIST_LAST(track->segments);
        previous->reconverges = mask != previous->mask && (mask & previous->mask) == previous->mask;
    }
    LIST_PUSH(
        NULL, track->segments,
        (TrackSegment){mask, warp->alive, track->step_count, first_pc, splits(warp, last, mask), false});
    track->step_count += last_pc - first_pc + 1;
    track->is_finished = last->op == OP_EXIT && mask == warp->alive;
    track->is_cut = !track->is_finished &&
                    (track->segments.count == TRACK_MAX_SEGMENTS || track->step_count >= TRACK_MAX_STEPS);
    if (track->is_finished || track->is_cut)
        replay_stop(&recorder->replay, warp->group);
}

static void count_hues(Track *track) {
    const IsaProgram *program = track->subject->written.program;
    track->hues_before = alloc_zeroed(program->instr_count + 1, sizeof *track->hues_before);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        memcpy(track->hues_before[pc + 1], track->hues_before[pc], sizeof *track->hues_before);
        uint32_t hue =
            program->instrs[pc].op == OP_JOIN ? LISTING_HUES : subject_row(track->subject, pc)->hue;
        track->hues_before[pc + 1][hue]++;
    }
}

// Adds the rest of the cursor's segment, or as much of it as lies before `limit`.
static void count_segment(const Track *track, TrackCursor *cursor, uint32_t limit) {
    const TrackSegment *segment = &track->segments.items[cursor->segment];
    TrackTotals *totals = &cursor->totals;
    uint32_t end = track_segment_end(track, cursor->segment), count = MIN(end, limit) - cursor->step;
    uint32_t pc = segment->first_pc + cursor->step - segment->first_step;
    for (uint32_t half = 0; half * 32 < track->subject->warp_size; half++) {
        uint32_t bits = (uint32_t)(segment->mask >> 32 * half), *active = totals->active + 32 * half;
#pragma omp simd
        for (uint32_t lane = 0; lane < 32; lane++)
            active[lane] += bits & lane_bits[lane] ? count : 0;
    }
    for (uint32_t hue = 0; hue <= LISTING_HUES; hue++)
        totals->hues[hue] += track->hues_before[pc + count][hue] - track->hues_before[pc][hue];
    cursor->step += count;
    if (cursor->step < end)
        return;
    totals->splits += segment->splits;
    totals->reconvergences += segment->reconverges;
    totals->barriers += track->subject->written.program->instrs[pc + count - 1].op == OP_BARRIER;
    cursor->segment++;
}

static void make_checkpoints(Track *track) {
    TrackCursor cursor = {0};
    while (cursor.segment < track->segments.count) {
        if (cursor.segment % CHECKPOINT_SEGMENTS == 0)
            LIST_PUSH(NULL, track->checkpoints, cursor);
        count_segment(track, &cursor, track->step_count);
    }
}

Track *track_record(const Subject *subject, WarpId warp, ExecProgress *progress, Error *error) {
    Recorder recorder = {.replay = {.subject = subject, .warp = warp, .progress = progress}};
    ExecMachine *machine = replay_begin(&recorder.replay, error);
    if (machine) {
        recorder.track = alloc_zeroed(1, sizeof(Track));
        *recorder.track =
            (Track){.subject = subject, .warp = warp, .lanes = subject_lanes(subject, warp.index)};
        replay_run(&recorder.replay, machine,
                   &(ExecObserver){.context = &recorder, .segment = record_segment});
        count_hues(recorder.track);
        make_checkpoints(recorder.track);
    }
    replay_release(&recorder.replay);
    return recorder.track;
}

void track_destroy(Track *track) {
    if (!track)
        return;
    free(track->segments.items);
    free(track->checkpoints.items);
    free(track->hues_before);
    free(track);
}

uint32_t track_segment_of(const Track *track, uint32_t step) {
    uint32_t low = 0, high = track->segments.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (track->segments.items[middle].first_step <= step)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t track_segment_end(const Track *track, uint32_t segment) {
    return segment + 1 < track->segments.count ? track->segments.items[segment + 1].first_step
                                               : track->step_count;
}

TrackStep track_step_in(const Track *track, uint32_t index, uint32_t step) {
    const TrackSegment *segment = &track->segments.items[index];
    const SubjectBuild *build = &track->subject->written;
    assert(step >= segment->first_step && step < track_segment_end(track, index));
    uint32_t pc = segment->first_pc + step - segment->first_step;
    bool is_last = step + 1 == track_segment_end(track, index);
    return (TrackStep){pc,
                       build->row_of_pc[pc],
                       &build->program->instrs[pc],
                       segment->mask,
                       segment->alive,
                       is_last && segment->splits,
                       is_last && segment->reconverges};
}

TrackStep track_step(const Track *track, uint32_t step) {
    return track_step_in(track, track_segment_of(track, step), step);
}

// The last checkpoint at or before the step.
static const TrackCursor *checkpoint_before(const Track *track, uint32_t step) {
    const TrackCursor *low = track->checkpoints.items;
    for (uint32_t count = track->checkpoints.count; count > 1; count -= count / 2)
        low += low[count / 2].step <= step ? count / 2 : 0;
    return low;
}

static bool passes_checkpoints(const Track *track, const TrackCursor *cursor, uint32_t step, uint32_t count) {
    uint32_t index = cursor->segment / CHECKPOINT_SEGMENTS + count;
    return index < track->checkpoints.count && track->checkpoints.items[index].step <= step;
}

void track_count_to(const Track *track, TrackCursor *cursor, uint32_t step) {
    if (step < cursor->step || passes_checkpoints(track, cursor, step, 1))
        *cursor = *checkpoint_before(track, step);
    while (cursor->step < step)
        count_segment(track, cursor, step);
}

void track_count_roughly_to(const Track *track, TrackCursor *cursor, uint32_t step) {
    if (step < track->step_count && passes_checkpoints(track, cursor, step, 2))
        *cursor = *checkpoint_before(track, step);
    else
        track_count_to(track, cursor, step);
}
