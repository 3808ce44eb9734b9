#include "host/debug/subject.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/launch/plan/reach.h"

static bool reach_step(Subject *subject, uint32_t index, ExecProgress *progress, Error *error) {
    Plan *plan = subject->plan;
    if (index >= plan->steps.count)
        return error_set(error, "there is no launch %u: %s has %u", index + 1, plan->path, plan->steps.count);
    for (uint32_t i = 0; i < index; i++) {
        PlanStep *earlier = plan->steps.items[i];
        earlier->launch.settings.no_check = earlier->launch.settings.no_timing = true;
        if (!plan_run_step(plan, earlier, progress, error))
            return false;
        if (!earlier->outcome.result.is_complete)
            return error_set(error, "launch %u (%s) does not finish, so launch %u never starts", i + 1,
                             earlier->name, index + 1);
    }
    subject->step = plan->steps.items[index];
    subject->launch = &subject->step->launch;
    subject->step->launch.pool = device_pool(plan->device);
    return plan_begin_step(plan, subject->step, error);
}

static bool find_reachable(Subject *subject, Error *error) {
    Reach reach = {.space = subject->launch->memory};
    bool is_found = reach_launch(&reach, subject->launch, subject->written.program, NULL, error);
    LIST_EACH (reached, reach.list)
        LIST_PUSH(&subject->arena, subject->reachable, (*reached)->allocation->address);
    reach_release(&reach);
    return is_found;
}

static bool prepare_builds(Subject *subject, Error *error) {
    SubjectBuild *written = &subject->written, *timed = &subject->timed;
    LaunchBuild timed_build = subject->launch->settings.no_timing ? LAUNCH_AS_WRITTEN : LAUNCH_OPTIMIZED;
    if (!launch_prepare(subject->launch, LAUNCH_AS_WRITTEN, &written->pass, error) ||
        !launch_prepare(subject->launch, timed_build, &timed->pass, error))
        return false;
    written->program = written->pass.exec.program;
    timed->program = timed->pass.exec.program;
    subject->listing = listing_make(&subject->arena, written->program, subject->step->source->files,
                                    subject->step->source->file_count);
    written->row_of_pc = listing_map(&subject->arena, &subject->listing, written->program);
    timed->row_of_pc = listing_map(&subject->arena, &subject->listing, timed->program);
    listing_mark_code(&subject->listing, written->program, written->row_of_pc);
    subject->symbols = symbols_make(&subject->arena, written->program);
    return true;
}

// To load the same launch again is to ask for what the sources now say.
static bool load_from_program(Subject *subject, const SubjectRequest *request, ExecProgress *progress,
                              Error *error) {
    SubjectProgram *program = request->program;
    if (program->run && program->loaded_count == request->launch_index + 1 && !program->run(program, error))
        return false;
    program->loaded_count = request->launch_index + 1;
    const CapturedLaunch *launch =
        &program->launches.items[MIN(request->launch_index, program->launches.count - 1)];
    subject->launch_count = program->launches.count;
    subject->launch_number = launch->number;
    subject->last_number = LIST_LAST(program->launches).number;
    subject->plan = plan_load(launch->path, request->options, error);
    return subject->plan && reach_step(subject, 0, progress, error);
}

static bool load_from_file(Subject *subject, const SubjectRequest *request, ExecProgress *progress,
                           Error *error) {
    subject->plan = plan_load(request->path, request->options, error);
    if (!subject->plan)
        return false;
    subject->launch_number = request->launch_index + 1;
    subject->last_number = subject->launch_count = subject->plan->steps.count;
    return reach_step(subject, request->launch_index, progress, error);
}

Subject *subject_load(const SubjectRequest *request, ExecProgress *progress, Error *error) {
    Subject *subject = alloc_zeroed(1, sizeof *subject);
    if (!(request->program ? load_from_program : load_from_file)(subject, request, progress, error) ||
        !prepare_builds(subject, error) || !find_reachable(subject, error)) {
        subject_destroy(subject);
        return NULL;
    }
    const ExecGrid *grid = &subject->launch->grid;
    subject->warp_size = subject->launch->gpu->warp_size;
    subject->warps_per_group = subject->written.pass.occupancy.warps_per_group;
    subject->group_count = exec_group_count(grid);
    for (int axis = 0; axis < 3; axis++)
        subject->groups_along[axis] = (uint32_t)(grid->global[axis] / grid->local[axis]);
    return subject;
}

void subject_destroy(Subject *subject) {
    if (!subject)
        return;
    plan_destroy(subject->plan);
    arena_release(&subject->arena);
    free(subject);
}

uint64_t subject_lanes(const Subject *subject, uint32_t warp) {
    return low_bits(
        MIN(subject->warp_size, exec_group_size(&subject->launch->grid) - warp * subject->warp_size));
}

static void format_point(Text *text, const uint64_t point[3], uint32_t dimensions) {
    for (uint32_t axis = 0; axis < MIN(dimensions, 3); axis++)
        text_format(text, "%s%" PRIu64, axis ? ", " : dimensions > 1 ? "(" : "", point[axis]);
    text_format(text, "%s", dimensions > 1 ? ")" : "");
}

static void unflatten(uint64_t index, const uint32_t sizes[3], uint64_t point[3]) {
    for (int axis = 0; axis < 3; index /= sizes[axis++])
        point[axis] = index % sizes[axis];
}

void subject_format_group(Text *text, const Subject *subject, uint64_t group) {
    uint64_t id[3];
    unflatten(group, subject->groups_along, id);
    format_point(text, id, subject->launch->grid.dimensions);
}

void subject_format_item(Text *text, const Subject *subject, WarpId warp, uint32_t lane) {
    const ExecGrid *grid = &subject->launch->grid;
    uint64_t group[3], id[3];
    unflatten(warp.group, subject->groups_along, group);
    unflatten(warp.index * subject->warp_size + lane, grid->local, id);
    for (int axis = 0; axis < 3; axis++)
        id[axis] += grid->offset[axis] + group[axis] * grid->local[axis];
    format_point(text, id, grid->dimensions);
}

ExecLaunch subject_rehearsal(const Subject *subject, MemorySnapshot *view, ExecProgress *progress) {
    ExecLaunch launch = subject->written.pass.exec;
    launch.snapshot = view;
    launch.is_rehearsal = true;
    launch.progress = progress;
    return launch;
}
