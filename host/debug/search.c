#include "host/debug/search.h"

#include "base/bits.h"

// A join only waits for lanes to reconverge, so it does not count as the first step of its line.
static bool begins_line(const Track *track, uint32_t segment, uint32_t step, TrackStep here) {
    if (here.instr->op == OP_JOIN)
        return false;
    while (step--) {
        segment -= step < track->segments.items[segment].first_step;
        TrackStep before = track_step_in(track, segment, step);
        if (before.instr->op != OP_JOIN)
            return before.row != here.row;
    }
    return true;
}

static bool matches(const Track *track, Search search, uint32_t segment, uint32_t step) {
    TrackStep here = track_step_in(track, segment, step);
    if (search.lanes & ~here.mask)
        return false;
    switch (search.kind) {
    case SEARCH_LINE: return begins_line(track, segment, step, here);
    case SEARCH_ROW: return here.row == search.place && begins_line(track, segment, step, here);
    case SEARCH_BREAKPOINT: return search.breakpoints[here.row] && begins_line(track, segment, step, here);
    case SEARCH_PC: return here.pc == search.place;
    case SEARCH_SPLIT: return here.splits;
    case SEARCH_RECONVERGENCE: return here.reconverges;
    case SEARCH_BARRIER: return here.instr->op == OP_BARRIER;
    case SEARCH_ACCESS: return isa_has(here.instr->op, ISA_ACCESSES);
    }
    return false;
}

uint32_t search_track(const Track *track, Search search, int64_t from, int64_t to) {
    int64_t first = MAX(MIN(from, to), 0), last = MIN(MAX(from, to), (int64_t)track->step_count - 1);
    int64_t direction = from <= to ? 1 : -1, step = direction > 0 ? first : last;
    uint32_t segment = track_segment_of(track, (uint32_t)step);
    for (; step >= first && step <= last; step += direction) {
        if (step < track->segments.items[segment].first_step || step >= track_segment_end(track, segment))
            segment += (uint32_t)direction;
        if (matches(track, search, segment, (uint32_t)step))
            return (uint32_t)step;
    }
    return SEARCH_NOTHING;
}

uint32_t search_next(const Track *track, Search search, uint32_t step, int direction) {
    return search_track(track, search, (int64_t)step + direction,
                        direction > 0 ? (int64_t)track->step_count : -1);
}

uint32_t search_most_divergent(const Track *track) {
    const IsaInstr *instrs = track->subject->written.program->instrs;
    uint32_t step = 0, fewest = count_bits(track->lanes);
    LIST_EACH (segment, track->segments) {
        if (count_bits(segment->mask) < fewest && !isa_has(instrs[segment->first_pc].op, ISA_CONTROL)) {
            fewest = count_bits(segment->mask);
            step = segment->first_step;
        }
    }
    return step;
}
