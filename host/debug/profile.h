// One timed run of the optimised build: figures by line, where each group ran, and one unit's timeline.
#pragma once

#include "host/debug/survey.h"
#include "host/report/lines.h"
#include "host/report/trace/timeline.h"

typedef struct {
    uint64_t start_cycle;
    uint32_t cycles; // 0 for a group that never ran
    uint32_t unit;
} ProfilePlace;

// The timeline to record, and a group whose place is wanted even past SURVEY_MAX_GROUPS.
typedef struct {
    uint64_t group, first_cycle;
    uint32_t unit;
} ProfileFocus;

typedef struct {
    TimingResult timing;
    TimingStats *rows;            // by row of the listing
    TimingStats *rows_with_calls; // the same, with all that each row's calls run
    LineCosts calls;
    Arena arena; // holds those two
    ProfilePlace *places;
    uint32_t place_count;
    ProfileFocus focus;
    ProfilePlace focus_place;
    Timeline timeline;
} Profile;

// NULL on an error.
Profile *profile_run(const Subject *subject, ProfileFocus focus, ExecProgress *progress, Error *error);
void profile_destroy(Profile *profile);

// Sectors and passes through the banks: all, and those that a better pattern of addresses would save.
uint64_t profile_traffic(const TimingStats *stats);
uint64_t profile_waste(const TimingStats *stats);

// Whether another run would bring a group onto the timeline; if so, its focus.
bool profile_refocus(const Profile *profile, uint64_t group, ProfileFocus *focus);
