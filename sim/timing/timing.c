// Sets a timed run up, and advances it an epoch at a time.
//
// An epoch is as many cycles as a request takes to reach L2 and come back. Nothing that one compute unit does
// can affect another sooner, so within an epoch the units are simulated independently, on any threads. A unit
// only queues its requests to L2; a warp that needs an answer waits, since none could come within the epoch.
// At the end of the epoch all that the units share is settled, in an order that the host cannot change:
//
//   1. L2's slices answer the queued requests, each with the cycle in which its data will be back.
//   2. The dispatcher gives the slots of groups that have ended to new ones (dispatch.c).
//   3. Groups that wait at an ordered access take turns in the executor (feed.c).
//
// A unit collects its answers when it next runs. Cycles in which no unit has anything to do are skipped.
#include <stdlib.h>

#include "base/unwind.h"
#include "sim/timing/model.h"

enum { REQUESTS_WORTH_THREADS = 512 };

// Whether the unit has answers to collect, or groups to start or resume.
static bool has_news(const Unit *unit) {
    return unit->memory.request_count || unit->arrivals.count || unit->resumed.count;
}

static void run_unit(void *context, uint64_t index, unsigned worker) {
    const Model *model = context;
    Unit *unit = model->busy_units.items[index];
    if (has_news(unit) || unit->next_cycle < model->epoch_end_cycle)
        unit_run_epoch(unit, worker);
}

// A different unit goes first in each epoch, so that none always waits longest.
static void serve_queue(void *context, uint64_t queue, unsigned worker) {
    (void)worker;
    const Model *model = context;
    uint32_t count = model->busy_units.count, first = (uint32_t)(hash_mix(0, model->epoch_cycle) % count);
    // Other cores wrote the queues. Prefetching them all at once overlaps the cache misses.
    LIST_EACH (unit, model->busy_units)
        __builtin_prefetch((*unit)->memory.queues[queue].items, true);
    for (uint32_t i = first; i < first + count; i++) {
        const RequestQueue *requests =
            &model->busy_units.items[i < count ? i : i - count]->memory.queues[queue];
        if (requests->count)
            l2_serve(model->l2, requests->items, requests->count, model->epoch_cycle);
    }
}

static void run_epoch(Model *model) {
    Pool *pool = model->machine->launch.pool;
    uint32_t unit_count = model->busy_units.count, queue_count = model->units[0].memory.queue_count;
    model->epoch_end_cycle = model->epoch_cycle + model->gpu->l2_latency;
    pool_for_each(pool, unit_count, 1, run_unit, model);
    uint64_t request_count = 0;
    LIST_EACH (unit, model->busy_units) {
        request_count += (*unit)->memory.request_count;
        model->issued += (*unit)->issued;
        (*unit)->issued = 0;
        __builtin_prefetch((*unit)->departures.items);
    }
    if (request_count)
        pool_for_each(pool, queue_count, request_count < REQUESTS_WORTH_THREADS ? queue_count : 1,
                      serve_queue, model);
    dispatch_replace_groups(model);
    feed_give_turns(model);
    lookahead_catch_hang(model);
}

// Drops the units that are done, and skips the cycles in which no other has anything to do.
static void find_next_epoch(Model *model) {
    uint64_t cycle = TIMING_NEVER;
    uint32_t kept = 0;
    LIST_EACH (unit, model->busy_units) {
        cycle = MIN(cycle, has_news(*unit) ? model->epoch_end_cycle : (*unit)->next_cycle);
        if ((*unit)->group_count || has_news(*unit))
            model->busy_units.items[kept++] = *unit;
    }
    model->busy_units.count = kept;
    model->epoch_cycle = cycle;
}

static uint32_t l1_set_count(const Model *model) {
    const Gpu *gpu = model->gpu;
    uint64_t local_bytes =
        gpu->l1_holds_local ? (uint64_t)model->occupancy.groups * model->occupancy.group_local_bytes : 0;
    return cache_set_count((gpu->l1_bytes - MIN(gpu->l1_bytes, local_bytes)) / gpu->sector_bytes /
                           gpu->line_sectors);
}

static size_t l1_tag_bytes(const Model *model) {
    return (size_t)model->unit_count * l1_set_count(model) * sizeof(CacheSet);
}

static void make_units(Model *model) {
    uint32_t queue_count = 1, set_count = l1_set_count(model);
    while (queue_count < MIN(pool_worker_count(model->machine->launch.pool), LOAD_STORE_MAX_QUEUES))
        queue_count *= 2;
    model->l1_sets = alloc_pages(l1_tag_bytes(model));
    if (!model->l1_sets)
        unwind_out_of_memory();
    model->units = alloc_aligned(model->unit_count, sizeof(Unit));
    for (uint32_t i = 0; i < model->unit_count; i++) {
        Cache l1 = {.sets = model->l1_sets + (size_t)i * set_count, .set_count = set_count};
        model->units[i] =
            (Unit){.model = model,
                   .index = i,
                   .listener = model->listener->warp && model->listener->unit == i ? model->listener : NULL,
                   .memory = load_store_make(model->l2, l1, queue_count)};
    }
}

static void make_model(Model *model) {
    unsigned worker_count = pool_worker_count(model->machine->launch.pool);
    model->ops = costs_decode(&model->arena, model->gpu, model->program);
    l2_begin_launch(model->l2);
    model->worker_counts = alloc_aligned(worker_count, sizeof(WorkerCounts));
    for (unsigned i = 0; i < worker_count; i++)
        model->worker_counts[i].stats = alloc_zeroed(model->program->instr_count + 1, sizeof(TimingStats));
    make_units(model);
    record_attach(model);
}

static void release_unit(void *context, uint64_t index, unsigned worker) {
    (void)worker;
    unit_release(&((Model *)context)->units[index]);
}

// The model may be only partly made, if memory ran out.
static void release_model(void *context) {
    Model *model = context;
    Pool *pool = model->machine->launch.pool;
    pool_for_each(pool, model->units ? model->unit_count : 0, 1, release_unit, model);
    for (unsigned i = 0; model->worker_counts && i < pool_worker_count(pool); i++)
        free(model->worker_counts[i].stats);
    free(model->worker_counts);
    free(model->units);
    free_pages(model->l1_sets, l1_tag_bytes(model));
    arena_release(&model->arena);
}

static void run_model(Model *model, TimingResult *timing) {
    Cleanup owned;
    cleanup_push(&owned, release_model, model);
    make_model(model);
    dispatch_first_groups(model);
    while (model->busy_units.count && !model->feed.is_stopped) {
        run_epoch(model);
        find_next_epoch(model);
    }
    feed_abandon(model);
    *timing = counters_gather(model);
    cleanup_run(&owned);
}

bool timing_run_with_l2(const ExecLaunch *launch, TimingL2 *l2, const TimingListener *listener,
                        TimingResult *timing, ExecResult *executed, Error *error) {
    static const TimingListener nobody;
    const Gpu *gpu = &l2->gpu;
    Model model = {.gpu = gpu,
                   .program = launch->program,
                   .listener = listener ? listener : &nobody,
                   .contents = l2,
                   .l2 = &l2->l2};
    if (!gpu_occupancy(gpu, launch->program, exec_group_size(&launch->grid),
                       exec_local_bytes(launch->program, launch->arguments), &model.occupancy, error))
        return false;
    ExecLaunch on_gpu = *launch;
    on_gpu.warp_size = gpu->warp_size;
    on_gpu.is_independent = gpu->reconvergence == GPU_INDEPENDENT;
    on_gpu.resident_groups = model.occupancy.resident_groups;
    on_gpu.seed = 0;
    model.machine = exec_create(&on_gpu, error);
    if (!model.machine)
        return false;
    model.unit_count = (uint32_t)MIN(gpu->compute_units, model.machine->group_count);
    Cleanup running;
    cleanup_push(&running, exec_abandon, model.machine);
    run_model(&model, timing);
    cleanup_pop(&running);
    *executed = exec_finish(model.machine);
    return true;
}

static void destroy_l2(void *l2) {
    timing_l2_destroy(l2);
}

// The tags are fresh pages, so a small launch pays only for those that it touches.
bool timing_run(const ExecLaunch *launch, const Gpu *gpu, const TimingListener *listener,
                TimingResult *timing, ExecResult *executed, Error *error) {
    bool is_small = exec_group_count(&launch->grid) < gpu->compute_units;
    TimingL2 *l2 = is_small ? l2_contents_create_sparse(gpu) : timing_l2_create(gpu);
    Cleanup owned;
    cleanup_push(&owned, destroy_l2, l2);
    bool has_run = timing_run_with_l2(launch, l2, listener, timing, executed, error);
    cleanup_run(&owned);
    return has_run;
}
