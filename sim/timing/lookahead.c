// Under the clock, instructions take many times longer to simulate, and all resident groups advance together.
// An endless loop would so take minutes to use up a budget. When a group has been resident for long, a copy
// of it therefore runs ahead in a machine of its own, untimed, until it ends or hangs. Where groups can wait
// for each other, copies of the other resident ones run with it. The copies work on a private view of memory,
// so a launch that does end is timed just as if nobody had looked.
#include <stdlib.h>

#include "base/unwind.h"
#include "sim/timing/model.h"

enum {
    INTERVAL_DIVISOR = 128, // the least share of the budget that is issued between looks
    ISSUED_PER_LOOKED = 8,  // after a long look, the next waits for this many times its instructions
};

typedef LIST(const ExecGroup *) Groups;

typedef struct {
    MemorySnapshot *view;
    Pool *pool;
    const ExecProgress *given;
    ExecProgress progress; // the copies' groups are no progress of the launch
} Look;

static int by_index(const void *first, const void *second) {
    const ExecGroup *a = *(const ExecGroup *const *)first, *b = *(const ExecGroup *const *)second;
    return (a->index > b->index) - (a->index < b->index);
}

// Oldest first. The caller frees the list.
static Groups executing_groups(const Model *model) {
    Groups groups = {0};
    LIST_EACH (unit, model->busy_units) {
        for (const Group *group = (*unit)->groups; group < (*unit)->groups + (*unit)->slots_used; group++) {
            if (group->executing)
                LIST_PUSH(NULL, groups, group->executing);
        }
    }
    if (groups.count)
        qsort(groups.items, groups.count, sizeof(const ExecGroup *), by_index);
    return groups;
}

static void relay_cancellation(void *context, ExecWarp *warp, uint32_t first_pc, uint32_t last_pc,
                               uint64_t mask) {
    (void)warp, (void)first_pc, (void)last_pc, (void)mask;
    Look *look = context;
    if (look->given && atomic_load_explicit(&look->given->is_cancelled, memory_order_relaxed))
        look->progress.is_cancelled = true;
}

// The launch was accepted before, so this cannot fail.
static ExecMachine *create_twin(const ExecMachine *machine, Look *look) {
    ExecLaunch launch = machine->launch;
    launch.snapshot = look->view = memory_snapshot_create(MEMORY_VIEW, launch.snapshot);
    launch.pool = look->pool = pool_create(1);
    launch.progress = &look->progress;
    launch.reports_touches = false;
    return exec_create(&launch, &(Error){0});
}

static void release_look(void *context) {
    Look *look = context;
    memory_snapshot_destroy(look->view);
    if (look->pool)
        pool_destroy(look->pool);
}

// Returns the number of instructions that it took.
static uint64_t look_ahead(Model *model, Groups groups, uint32_t watched) {
    Look look = {.given = model->machine->launch.progress};
    Cleanup looking, running;
    cleanup_push(&looking, release_look, &look);
    ExecMachine *twin = create_twin(model->machine, &look);
    cleanup_push(&running, exec_abandon, twin);
    exec_observe(twin, &(ExecObserver){.context = &look, .segment = relay_cancellation});
    exec_run_ahead(twin, &(ExecHeadStart){groups.items, groups.count, watched, model->dispatcher.next_group});
    cleanup_pop(&running);
    ExecResult result = exec_finish(twin);
    if (findings_have_kind(&result.findings, FINDING_HANG)) {
        findings_merge(&model->machine->workers[0].findings, &result.findings);
        model->feed.is_stopped = true;
    }
    uint64_t instructions = result.warp_instructions;
    exec_result_release(&result);
    cleanup_run(&looking);
    return instructions;
}

void lookahead_catch_hang(Model *model) {
    Lookahead *state = &model->lookahead;
    // A launch with a host has been run before, and a copy would take the host's signals from it.
    if (model->feed.is_stopped || model->machine->launch.host || model->issued < state->due_instructions)
        return;
    Groups groups = executing_groups(model);
    uint32_t watched = 0;
    while (watched < groups.count && groups.items[watched]->index < state->first_doubtful_group)
        watched++;
    uint64_t instructions = 0;
    if (watched < groups.count && groups.items[watched]->index < state->first_recent_group) {
        state->first_doubtful_group = groups.items[watched]->index + 1;
        instructions = look_ahead(model, groups, watched);
    }
    free(groups.items);
    state->first_recent_group = model->dispatcher.next_group;
    state->due_instructions =
        model->issued +
        MAX(model->machine->launch.instruction_budget / INTERVAL_DIVISOR, ISSUED_PER_LOOKED * instructions);
}
