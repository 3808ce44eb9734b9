// Under the clock, instructions take many times longer to simulate, and all resident groups advance together.
// An endless loop would so take minutes to use up a budget. When a group has been resident for long, a copy
// of it therefore runs ahead in a machine of its own, untimed, until it ends or hangs. Where groups can wait
// for each other, copies of the other resident ones run with it. Whatever the copies wrote is then undone, so
// a launch that does end is timed just as if nobody had looked.
#include <stdlib.h>

#include "sim/check/undo.h"
#include "sim/timing/model.h"

enum {
    INTERVAL_DIVISOR = 128, // the least share of the budget that is issued between looks
    ISSUED_PER_LOOKED = 8,  // after a long look, the next waits for this many times its instructions
};

typedef LIST(const ExecGroup *) Groups;

typedef struct {
    Undo *undo;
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

static void on_access(void *context, ExecWarp *warp, const ExecAccess *access) {
    if (access->mask && isa_writes_memory(watch_instr(warp->machine, access->pc)))
        undo_save(((const Look *)context)->undo, warp, access);
}

static void relay_cancellation(void *context, ExecWarp *warp, uint32_t first_pc, uint32_t last_pc,
                               uint64_t mask) {
    (void)warp, (void)first_pc, (void)last_pc, (void)mask;
    Look *look = context;
    if (look->given && atomic_load_explicit(&look->given->is_cancelled, memory_order_relaxed))
        look->progress.is_cancelled = true;
}

// It works on the same buffers and variables. The launch was accepted before, so this cannot fail.
static ExecMachine *create_twin(const ExecMachine *machine, Look *look, Arena *arena) {
    ExecLaunch launch = machine->launch;
    uint8_t **variables = ARENA_NEW(arena, uint8_t *, launch.program->variable_count);
    for (uint32_t i = 0; i < launch.program->variable_count; i++)
        variables[i] = machine->regions[i + 1].bytes;
    launch.variable_memory = variables;
    launch.progress = &look->progress;
    launch.pool = pool_create(1);
    return exec_create(&launch, &(Error){0});
}

// Returns the number of instructions that it took.
static uint64_t look_ahead(Model *model, Groups groups, uint32_t watched) {
    Arena arena = {0};
    Look look = {.given = model->machine->launch.progress};
    ExecMachine *twin = create_twin(model->machine, &look, &arena);
    Pool *pool = twin->launch.pool;
    look.undo = undo_create(twin);
    if (look.undo) {
        exec_observe(twin,
                     &(ExecObserver){.context = &look, .segment = relay_cancellation, .access = on_access});
        exec_run_ahead(twin,
                       &(ExecHeadStart){groups.items, groups.count, watched, model->dispatcher.next_group});
        undo_restore(look.undo);
    }
    ExecResult result = exec_finish(twin);
    if (findings_have_kind(&result.findings, FINDING_HANG)) {
        findings_merge(&model->machine->workers[0].findings, &result.findings);
        model->feed.is_stopped = true;
    }
    uint64_t instructions = result.warp_instructions;
    exec_result_release(&result);
    undo_destroy(look.undo);
    pool_destroy(pool);
    arena_release(&arena);
    return instructions;
}

void lookahead_catch_hang(Model *model) {
    Lookahead *state = &model->lookahead;
    if (model->feed.is_stopped || model->issued < state->due_instructions)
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
