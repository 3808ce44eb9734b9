#include "host/debug/profile.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"

typedef struct {
    Profile *profile;
    TimingListener timeline;
} Listener;

static void note_group(void *context, const TimingGroupSpan *span) {
    Listener *listener = context;
    Profile *profile = listener->profile;
    ProfilePlace place = {span->start_cycle, (uint32_t)MIN(span->end_cycle - span->start_cycle, UINT32_MAX),
                          span->unit};
    if (span->group < profile->place_count)
        profile->places[span->group] = place;
    if (span->group == profile->focus.group)
        profile->focus_place = place;
    listener->timeline.group(listener->timeline.context, span);
}

static void note_warp(void *context, const TimingWarpSpan *span) {
    Listener *listener = context;
    listener->timeline.warp(listener->timeline.context, span);
}

static bool time_on_view(Profile *profile, const Subject *subject, ExecProgress *progress, Error *error) {
    Listener listener = {profile, timeline_listener(&profile->timeline)};
    Launch launch = *subject->launch;
    launch.settings.no_check = true;
    launch.settings.seed = 0;
    launch.listener = &(TimingListener){&listener, note_group, profile->focus.unit, note_warp};
    launch.progress = progress;
    launch.snapshot = memory_snapshot_create(MEMORY_VIEW, NULL);
    LaunchOutcome outcome;
    bool has_run = device_launch(subject->plan->device, &launch, &outcome, error);
    bool is_timed = has_run && (outcome.is_timed ||
                                error_set(error, "The optimised build does not finish, so it is not timed."));
    if (has_run) {
        profile->timing = outcome.timing;
        outcome.timing = (TimingResult){0};
        launch_outcome_release(&outcome);
    }
    memory_snapshot_destroy(launch.snapshot);
    return is_timed;
}

// An instruction counts once for a row, even where a line calls a lambda that is written on that same line.
static void sum_calls(Profile *profile, const Subject *subject) {
    const IsaProgram *program = subject->timed.program;
    const IsaSource *source = &program->source;
    uint32_t row_count = subject->listing.rows.count;
    uint32_t *call_rows = ARENA_NEW(&profile->arena, uint32_t, source->call_count);
    uint32_t *counted_until = ARENA_NEW(&profile->arena, uint32_t, row_count);
    for (uint32_t i = 0; i < source->call_count; i++)
        call_rows[i] = listing_row_of_call(&subject->listing, &source->calls[i]);
    profile->calls = call_costs(program, &profile->timing, CALLS_BY_SITE, &profile->arena);
    profile->rows_with_calls = arena_copy(&profile->arena, profile->rows, row_count, sizeof(TimingStats));
    for (uint32_t pc = 0; pc < profile->timing.instr_count; pc++) {
        counted_until[subject->timed.row_of_pc[pc]] = pc + 1;
        for (const IsaCall *call = isa_call_at(source, program->instrs[pc].location); call;
             call = call->caller) {
            uint32_t row = call_rows[call - source->calls];
            if (row == LISTING_NO_ROW || counted_until[row] > pc)
                continue;
            counted_until[row] = pc + 1;
            timing_stats_add(&profile->rows_with_calls[row], &profile->timing.instrs[pc]);
        }
    }
}

Profile *profile_run(const Subject *subject, ProfileFocus focus, ExecProgress *progress, Error *error) {
    Profile *profile = alloc_zeroed(1, sizeof *profile);
    profile->focus = focus;
    profile->place_count = (uint32_t)MIN(subject->group_count, SURVEY_MAX_GROUPS);
    profile->places = alloc_zeroed(profile->place_count, sizeof(ProfilePlace));
    profile->rows = alloc_zeroed(subject->listing.rows.count, sizeof(TimingStats));
    profile->timeline = timeline_make(&subject->timed.pass.occupancy, focus.unit, focus.first_cycle);
    if (!time_on_view(profile, subject, progress, error)) {
        profile_destroy(profile);
        return NULL;
    }
    for (uint32_t pc = 0; pc < profile->timing.instr_count; pc++)
        timing_stats_add(&profile->rows[subject->timed.row_of_pc[pc]], &profile->timing.instrs[pc]);
    sum_calls(profile, subject);
    return profile;
}

void profile_destroy(Profile *profile) {
    if (!profile)
        return;
    timing_result_release(&profile->timing);
    timeline_release(&profile->timeline);
    free(profile->places);
    free(profile->rows);
    arena_release(&profile->arena);
    free(profile);
}

uint64_t profile_traffic(const TimingStats *stats) {
    return stats->sectors + stats->passes;
}

uint64_t profile_waste(const TimingStats *stats) {
    uint64_t traffic = profile_traffic(stats);
    return traffic - MIN(traffic, stats->ideal_sectors + stats->ideal_passes);
}

bool profile_refocus(const Profile *profile, uint64_t group, ProfileFocus *focus) {
    const Timeline *timeline = &profile->timeline;
    if (timeline_find_group(timeline, group))
        return false;
    *focus = (ProfileFocus){.group = group};
    if (group >= profile->place_count && group != profile->focus.group)
        return true;
    ProfilePlace place = group < profile->place_count ? profile->places[group] : profile->focus_place;
    bool is_out_of_reach =
        timeline->is_cut && place.start_cycle >= timeline->end_cycle - timeline->first_cycle;
    focus->unit = place.unit;
    focus->first_cycle = is_out_of_reach || timeline->first_cycle ? place.start_cycle : 0;
    return place.cycles && (focus->unit != timeline->unit || focus->first_cycle != timeline->first_cycle);
}
