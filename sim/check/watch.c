#include "sim/check/watch.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/unwind.h"

typedef struct GroupStates {
    struct GroupStates *next_spare, *next_made;
    Arena arena;
    void *of_check[WATCH_MAX_CHECKS];
} GroupStates;

// A bit for each check.
typedef struct {
    uint32_t before, access, after;
} Subscribers;

typedef struct {
    alignas(CACHE_LINE_BYTES) GroupStates *states;
} Spare;

typedef struct {
    const Check *checks;
    uint32_t check_count;
    Subscribers *subscribers; // by instruction
    Spare *worker_spares;
    pthread_mutex_t lock;
    GroupStates *shared_spares; // a group may end on another worker than it began on
    GroupStates *made;          // all of them
} Watch;

static GroupStates *create_states(Watch *watch) {
    GroupStates *states = alloc_zeroed(1, sizeof *states);
    pthread_mutex_lock(&watch->lock);
    states->next_made = watch->made;
    watch->made = states;
    pthread_mutex_unlock(&watch->lock);
    for (uint32_t i = 0; i < watch->check_count; i++) {
        if (watch->checks[i].create_state)
            states->of_check[i] = watch->checks[i].create_state(watch->checks[i].self, &states->arena);
    }
    return states;
}

static void retire_states(const Watch *watch) {
    for (const GroupStates *states = watch->made; states; states = states->next_made) {
        for (uint32_t i = 0; i < watch->check_count; i++) {
            if (watch->checks[i].retire_state)
                watch->checks[i].retire_state(watch->checks[i].self, states->of_check[i]);
        }
    }
}

static void release_watch(void *context) {
    Watch *watch = context;
    for (GroupStates *states = watch->made, *next; states; states = next) {
        next = states->next_made;
        arena_release(&states->arena);
        free(states);
    }
    free(watch->worker_spares);
    free(watch->subscribers);
}

static GroupStates *take_states(Watch *watch, unsigned worker) {
    GroupStates *states = watch->worker_spares[worker].states;
    watch->worker_spares[worker].states = NULL;
    if (states)
        return states;
    pthread_mutex_lock(&watch->lock);
    states = watch->shared_spares;
    if (states)
        watch->shared_spares = states->next_spare;
    pthread_mutex_unlock(&watch->lock);
    return states ? states : create_states(watch);
}

static void give_back_states(Watch *watch, unsigned worker, GroupStates *states) {
    if (!watch->worker_spares[worker].states) {
        states->next_spare = NULL;
        watch->worker_spares[worker].states = states;
        return;
    }
    pthread_mutex_lock(&watch->lock);
    states->next_spare = watch->shared_spares;
    watch->shared_spares = states;
    pthread_mutex_unlock(&watch->lock);
}

static void begin_group(void *context, ExecGroup *group) {
    Watch *watch = context;
    GroupStates *states = group->observer_state = take_states(watch, group->worker->index);
    for (uint32_t i = 0; i < watch->check_count; i++) {
        if (watch->checks[i].begin_group)
            watch->checks[i].begin_group(watch->checks[i].self, states->of_check[i], group);
    }
}

static void end_group(void *context, ExecGroup *group) {
    Watch *watch = context;
    GroupStates *states = group->observer_state;
    for (uint32_t i = 0; i < watch->check_count; i++) {
        if (watch->checks[i].end_group)
            watch->checks[i].end_group(watch->checks[i].self, states->of_check[i], group);
    }
    give_back_states(watch, group->worker->index, states);
}

static bool watches(void *context, uint32_t pc) {
    const Watch *watch = context;
    return watch->subscribers[pc].before | watch->subscribers[pc].after;
}

static void before(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const Watch *watch = context;
    const GroupStates *states = warp->group->observer_state;
    EACH_LANE (i, watch->subscribers[pc].before)
        watch->checks[i].before(watch->checks[i].self, states->of_check[i], warp, pc, mask);
}

static void after(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const Watch *watch = context;
    const GroupStates *states = warp->group->observer_state;
    EACH_LANE (i, watch->subscribers[pc].after)
        watch->checks[i].after(watch->checks[i].self, states->of_check[i], warp, pc, mask);
}

static void on_access(void *context, ExecWarp *warp, const ExecAccess *access) {
    const Watch *watch = context;
    const GroupStates *states = warp->group->observer_state;
    EACH_LANE (i, access->mask ? watch->subscribers[access->pc].access : 0)
        watch->checks[i].access(watch->checks[i].self, states->of_check[i], warp, access);
}

static void on_barrier(void *context, ExecGroup *group, ExecWarp *warp) {
    const Watch *watch = context;
    const GroupStates *states = group->observer_state;
    for (uint32_t i = 0; i < watch->check_count; i++) {
        if (watch->checks[i].barrier)
            watch->checks[i].barrier(watch->checks[i].self, states->of_check[i], group, warp);
    }
}

static Subscribers *gather_subscribers(const IsaProgram *program, const Check *checks, uint32_t check_count) {
    Subscribers *subscribers = alloc_zeroed(program->instr_count, sizeof *subscribers);
    for (uint32_t i = 0; i < check_count; i++) {
        for (uint32_t pc = 0; checks[i].interest && pc < program->instr_count; pc++) {
            unsigned interest = checks[i].interest(checks[i].self, pc);
            subscribers[pc].before |= interest & WATCH_BEFORE ? 1U << i : 0;
            subscribers[pc].after |= interest & WATCH_AFTER ? 1U << i : 0;
            subscribers[pc].access |= interest & WATCH_ACCESS ? 1U << i : 0;
        }
    }
    return subscribers;
}

void watch_run(ExecMachine *machine, const Check *checks, uint32_t check_count) {
    Watch watch = {.checks = checks, .check_count = check_count, .lock = PTHREAD_MUTEX_INITIALIZER};
    Cleanup running;
    cleanup_push(&running, release_watch, &watch);
    watch.subscribers = gather_subscribers(machine->launch.program, checks, check_count);
    watch.worker_spares = alloc_aligned(machine->worker_count, sizeof(Spare));
    bool needs_after = false;
    for (uint32_t i = 0; i < check_count; i++)
        needs_after |= checks[i].after != NULL;
    exec_observe(machine, &(ExecObserver){.context = &watch,
                                          .group_begin = begin_group,
                                          .group_end = end_group,
                                          .access = on_access,
                                          .barrier = on_barrier,
                                          .watches = watches,
                                          .before = before,
                                          .after = needs_after ? after : NULL});
    exec_run_all(machine);
    retire_states(&watch);
    cleanup_run(&running);
}

uint64_t watch_nonzero_lanes(const ExecWarp *warp, IsaOperand operand, uint64_t mask) {
    const uint32_t *low = exec_row(warp, operand.low);
    const uint32_t *high = operand.high == ISA_NO_ROW ? low : exec_row(warp, operand.high);
    uint32_t any_zero = 0, end = mask ? watch_last_lane(mask) + 1 : 0;
#pragma omp simd reduction(| : any_zero)
    for (uint32_t lane = 0; lane < end; lane++)
        any_zero |= !(low[lane] | high[lane]);
    if (!any_zero)
        return mask;
    uint64_t lanes = 0;
    EACH_LANE (lane, mask)
        lanes |= (uint64_t)((low[lane] | high[lane]) != 0) << lane;
    return lanes;
}

bool watch_any_nonzero(const ExecWarp *warp, IsaRow row, uint64_t mask) {
    const uint32_t *values = exec_row(warp, row);
    uint32_t any = 0, end = watch_last_lane(mask) + 1;
#pragma omp simd reduction(| : any)
    for (size_t lane = lowest_bit(mask); lane < end; lane++)
        any |= values[lane];
    return any;
}

uint64_t watch_jumping_lanes(const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op != OP_BRANCH)
        return instr->op == OP_JUMP ? mask : 0;
    return watch_nonzero_lanes(warp, instr->src[0], mask) ^ (instr->flags & ISA_NEGATED ? mask : 0);
}

uint32_t watch_opening_barrier(const ExecGroup *group) {
    const ExecWarp *warp = group->warps;
    while (!warp->is_at_barrier)
        warp++;
    return warp->frame->paths[warp->frame->path_count - 1].pc;
}

uint32_t watch_lane_pc(const ExecWarp *warp, uint64_t lane) {
    if (!(warp->alive >> lane & 1))
        return warp->exit_pc;
    const ExecFrame *frame = warp->frame;
    EACH_LANE (join, frame->joins_in_use) {
        if (frame->joins[join].arrived >> lane & 1)
            return frame->joins[join].pc;
    }
    const ExecPath *path = frame->paths;
    while (!(path->mask >> lane & 1))
        path++;
    return path->pc;
}

uint64_t watch_lanes_at(const ExecWarp *warp, uint32_t pc) {
    uint64_t lanes = 0;
    for (uint32_t i = 0; warp->frame && i < warp->frame->path_count; i++) {
        const ExecPath *path = &warp->frame->paths[i];
        lanes |= path->state != EXEC_PATH_READY && path->pc == pc ? path->mask : 0;
    }
    return lanes;
}

Finding *watch_note(const ExecWarp *warp, uint32_t pc, uint64_t lanes, Finding instance) {
    instance.site = exec_site(warp, pc, lowest_bit(lanes));
    instance.count = count_bits(lanes);
    return findings_note(&warp->group->worker->findings, instance);
}
