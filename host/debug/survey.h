// One run of the whole launch as written: how well each instruction and each work-group used its lanes, and
// what the buffers hold in the end.
#pragma once

#include "host/debug/subject.h"

enum { SURVEY_MAX_GROUPS = 1 << 21 }; // that are told apart; later ones count only in the sums

typedef struct {
    uint64_t steps, active_lanes;
    uint64_t present_lanes; // active or not
} SurveyCount;

typedef struct {
    uint32_t steps;
    float lane_use; // active lanes over present lanes
    uint32_t most_divergent_warp;
} SurveyGroup;

typedef struct {
    SurveyCount *instrs; // by pc
    SurveyGroup *groups;
    uint32_t group_count;
    WarpId most_divergent; // the first of those whose lanes spent most steps masked off
    ExecResult result;
    MemorySnapshot *final_memory; // a view, as the launch has left it
    Arena arena;
} Survey;

// NULL on an error.
Survey *survey_run(const Subject *subject, ExecProgress *progress, Error *error);
void survey_destroy(Survey *survey);

void survey_count_add(SurveyCount *sum, SurveyCount count);
// From 0 to 1.
double survey_lane_use(SurveyCount count);
