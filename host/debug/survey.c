#include "host/debug/survey.h"

#include <stdlib.h>

#include "sim/exec/observer.h"

typedef struct {
    WarpId warp;
    uint64_t masked_lanes;
} Candidate;

// What one host thread has seen. A segment adds at its first instruction and subtracts after its last.
typedef struct {
    alignas(CACHE_LINE_BYTES) SurveyCount *differences;
    Candidate most_divergent;
} Share;

typedef struct {
    Survey *survey;
    Share *shares;
} Surveyor;

void survey_count_add(SurveyCount *sum, SurveyCount count) {
    sum->steps += count.steps;
    sum->active_lanes += count.active_lanes;
    sum->present_lanes += count.present_lanes;
}

double survey_lane_use(SurveyCount count) {
    return count.present_lanes ? (double)count.active_lanes / (double)count.present_lanes : 1;
}

static void begin_group(void *context, ExecGroup *group) {
    (void)context;
    group->observer_state = alloc_zeroed(group->machine->warps_per_group, sizeof(SurveyCount));
}

static void count_segment(void *context, ExecWarp *warp, uint32_t first_pc, uint32_t last_pc, uint64_t mask) {
    SurveyCount *differences = ((Surveyor *)context)->shares[warp->group->worker->index].differences;
    uint64_t active = count_bits(mask), present = count_bits(warp->lanes), length = last_pc - first_pc + 1;
    survey_count_add(&differences[first_pc], (SurveyCount){1, active, present});
    survey_count_add(&differences[last_pc + 1], (SurveyCount){UINT64_MAX, -active, -present});
    survey_count_add((SurveyCount *)warp->group->observer_state + warp->index,
                     (SurveyCount){length, length * active, length * present});
}

static void keep_more_divergent(Candidate *best, Candidate other) {
    if (other.masked_lanes > best->masked_lanes ||
        (other.masked_lanes == best->masked_lanes && other.warp.group < best->warp.group))
        *best = other;
}

static void end_group(void *context, ExecGroup *group) {
    Surveyor *surveyor = context;
    SurveyCount *warps = group->observer_state, sum = {0};
    Candidate best = {.warp.group = group->index};
    for (uint32_t i = 0; i < group->machine->warps_per_group; i++) {
        survey_count_add(&sum, warps[i]);
        keep_more_divergent(&best,
                            (Candidate){{group->index, i}, warps[i].present_lanes - warps[i].active_lanes});
    }
    keep_more_divergent(&surveyor->shares[group->worker->index].most_divergent, best);
    if (group->index < surveyor->survey->group_count)
        surveyor->survey->groups[group->index] =
            (SurveyGroup){(uint32_t)MIN(sum.steps, UINT32_MAX), (float)survey_lane_use(sum), best.warp.index};
    free(warps);
}

static void gather(Survey *survey, const Share *shares, unsigned share_count, uint32_t instr_count) {
    SurveyCount running = {0};
    for (uint32_t pc = 0; pc < instr_count; pc++) {
        for (unsigned i = 0; i < share_count; i++)
            survey_count_add(&running, shares[i].differences[pc]);
        survey->instrs[pc] = running;
    }
    Candidate best = {0};
    for (unsigned i = 0; i < share_count; i++)
        keep_more_divergent(&best, shares[i].most_divergent);
    survey->most_divergent = best.warp;
}

static Survey *run_machine(const Subject *subject, ExecMachine *machine) {
    uint32_t instr_count = subject->written.program->instr_count;
    unsigned share_count = pool_worker_count(machine->launch.pool);
    Survey *survey = alloc_zeroed(1, sizeof *survey);
    survey->group_count = (uint32_t)MIN(subject->group_count, SURVEY_MAX_GROUPS);
    survey->groups = ARENA_NEW(&survey->arena, SurveyGroup, survey->group_count);
    survey->instrs = ARENA_NEW(&survey->arena, SurveyCount, instr_count);
    Surveyor surveyor = {survey, alloc_aligned(share_count, sizeof(Share))};
    for (unsigned i = 0; i < share_count; i++)
        surveyor.shares[i].differences = alloc_aligned(instr_count + 1, sizeof(SurveyCount));
    exec_observe(machine, &(ExecObserver){.context = &surveyor,
                                          .group_begin = begin_group,
                                          .group_end = end_group,
                                          .segment = count_segment});
    exec_run_all(machine);
    survey->result = exec_finish(machine);
    gather(survey, surveyor.shares, share_count, instr_count);
    for (unsigned i = 0; i < share_count; i++)
        free(surveyor.shares[i].differences);
    free(surveyor.shares);
    return survey;
}

Survey *survey_run(const Subject *subject, ExecProgress *progress, Error *error) {
    MemorySnapshot *view = memory_snapshot_create(MEMORY_VIEW, NULL);
    ExecLaunch launch = subject_rehearsal(subject, view, progress);
    ExecMachine *machine = exec_create(&launch, error);
    if (!machine) {
        memory_snapshot_destroy(view);
        return NULL;
    }
    Survey *survey = run_machine(subject, machine);
    survey->final_memory = view;
    findings_suppress(&survey->result.findings, &subject->step->suppressions);
    return survey;
}

void survey_destroy(Survey *survey) {
    if (!survey)
        return;
    exec_result_release(&survey->result);
    memory_snapshot_destroy(survey->final_memory);
    arena_release(&survey->arena);
    free(survey);
}
