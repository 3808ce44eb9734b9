// A compute unit: its schedulers issue the warps' traces, and each cycle of each warp is charged to a reason.
#include <stdlib.h>

#include "sim/timing/model.h"

enum { PREFETCHED_WARPS = 64 };

static void tell_listener(const Unit *unit, const Warp *warp, Wait wait) {
    const Group *group = warp->group;
    unit->listener->warp(unit->listener->context,
                         &(TimingWarpSpan){.group = group->index,
                                           .slot = group->slot,
                                           .warp = (uint32_t)(warp - group->warps),
                                           .scheduler = (uint32_t)(warp->scheduler - unit->schedulers),
                                           .pc = wait.pc,
                                           .reason = wait.reason,
                                           .mask = warp->mask,
                                           .start_cycle = warp->cycle,
                                           .end_cycle = wait.until_cycle});
}

static inline void charge(const Unit *unit, Warp *warp, Wait wait) {
    uint64_t until_cycle = MAX(wait.until_cycle, warp->cycle);
    if (unit->listener && until_cycle > warp->cycle)
        tell_listener(unit, warp, wait);
    unit->stats[wait.pc].cycles[wait.reason] += until_cycle - warp->cycle;
    warp->cycle = until_cycle;
}

// The wait itself is blamed, since the copies are many.
static void await_copies(Warp *warp) {
    uint64_t cycle = copy_times_ready_cycle(warp->copies, warp->op->copy_age);
    if (cycle > warp->operands.until_cycle)
        warp->operands = (Wait){cycle, warp->op->pc, TIMING_GLOBAL_MEMORY};
}

// Shows the scheduler the warp's next instruction.
static inline void offer(Warp *warp) {
    Candidate *candidate = &warp->scheduler->candidates[warp->candidate];
    warp->operands = scoreboard_wait(&warp->scoreboard, warp->op, warp->cycle);
    if (warp->op->copy_role == COPY_WAIT && warp->copies)
        await_copies(warp);
    candidate->ready_cycle = MAX(warp->operands.until_cycle, warp->cycle);
    candidate->pipeline = warp->op->pipeline;
}

static void set_aside(Warp *warp, WarpState state) {
    warp->state = (uint8_t)state;
    warp->scheduler->candidates[warp->candidate].ready_cycle = TIMING_NEVER;
}

static void choose_all(Unit *unit) {
    for (uint32_t i = 0; i < unit->model->gpu->schedulers; i++)
        scheduler_choose(&unit->schedulers[i]);
}

static void end_warp(Unit *unit, Warp *warp) {
    Scheduler *scheduler = warp->scheduler;
    scheduler_remove(scheduler, warp->candidate);
    for (uint32_t candidate = warp->candidate; candidate < scheduler->candidate_count; candidate++)
        unit->warps[scheduler->candidates[candidate].warp].candidate = candidate;
    warp->state = WARP_ABSENT;
    Group *group = warp->group;
    group->end_cycle = MAX(group->end_cycle, warp->cycle);
    if (!--group->warps_left)
        LIST_PUSH(NULL, unit->departures, (Departure){group->end_cycle, group->index, group, unit});
}

// Offers the warp's next instruction that takes any time. False if the segment has none left.
static inline bool offer_next(const Unit *unit, Warp *warp) {
    for (; warp->op <= warp->last_op; warp->op++) {
        if (warp->op->kind == TIMED_ACCESS)
            load_store_prefetch(&unit->memory, &warp->trace);
        if (warp->op->kind != TIMED_FOLDED) {
            offer(warp);
            return true;
        }
        scoreboard_forward(&warp->scoreboard, warp->op);
    }
    return false;
}

static void begin_segment(Unit *unit, Warp *warp, TraceSegment segment) {
    const Model *model = unit->model;
    const TimedOp *previous = warp->last_op;
    warp->op = &model->ops[segment.first_pc];
    if (previous->kind == TIMED_CONTROL && warp->op != previous + 1)
        charge(unit, warp,
               (Wait){warp->cycle + model->gpu->taken_branch_latency, previous->pc, TIMING_BRANCH});
    warp->last_op = &model->ops[segment.last_pc];
    warp->mask = segment.mask;
    warp->state = WARP_ISSUING;
    unit->issued += segment.last_pc - segment.first_pc + 1;
}

static void reach_marker(Unit *unit, Warp *warp, uint32_t marker) {
    Group *group = warp->group;
    group->barrier_cycle = MAX(group->barrier_cycle, warp->cycle);
    if (marker == TRACE_END) {
        end_warp(unit, warp);
    } else {
        set_aside(warp, WARP_IN_BARRIER);
        group->warps_in_barrier++;
    }
}

// Moves a warp that has issued its whole segment on to whatever its trace holds next.
static void fetch(Unit *unit, Warp *warp) {
    do {
        if (trace_is_empty(&warp->trace))
            feed_refill(warp->group);
        if (trace_is_empty(&warp->trace)) {
            set_aside(warp, WARP_STARVED);
            feed_ask_for_turn(warp->group);
            return;
        }
        TraceSegment segment = warp->trace.segments.items[warp->trace.next_segment++];
        if (segment.first_pc >= TRACE_BARRIER) {
            reach_marker(unit, warp, segment.first_pc);
            return;
        }
        begin_segment(unit, warp, segment);
    } while (!offer_next(unit, warp));
}

// Each warp has waited out the barrier's latency since it arrived, so all go on when the last of them has.
static void open_barriers(Unit *unit, Group *group) {
    while (group->warps_in_barrier && group->warps_in_barrier == group->warps_left) {
        uint64_t cycle = group->barrier_cycle;
        group->warps_in_barrier = 0;
        for (Warp *warp = group->warps; warp < group->warps + unit->model->occupancy.warps_per_group;
             warp++) {
            if (warp->state == WARP_IN_BARRIER) {
                charge(unit, warp, (Wait){cycle, warp->last_op->pc, TIMING_BARRIER});
                fetch(unit, warp);
            }
        }
        choose_all(unit);
    }
}

// Of an instruction that accesses no memory. Each scheduler's rate adds up to that of the shared pipeline.
static uint64_t start_cycle(Unit *unit, const TimedOp *op, uint64_t cycle) {
    if (op->pipeline != GPU_PIPELINE_MEMORY)
        return cycle;
    return server_take(&unit->memory.pipeline, cycle, op->pipeline_ticks / unit->model->gpu->schedulers);
}

static void start_copy(Unit *unit, Warp *warp, uint64_t ready_cycle) {
    warp->copies = warp->copies ? warp->copies : ARENA_NEW(&unit->arena, CopyTimes, 1);
    copy_times_start(warp->copies, ready_cycle);
    if (ready_cycle >= TIMING_NEVER)
        unit->memory.loads.items[ready_cycle - TIMING_NEVER].commits = warp->copies->commits;
}

static void use_memory_pipeline(Unit *unit, Warp *warp, const TimedOp *op, uint64_t cycle) {
    const Gpu *gpu = unit->model->gpu;
    AccessOutcome outcome;
    if (op->kind == TIMED_ACCESS) {
        Accessor accessor = {(uint32_t)(warp - unit->warps), op->pc, op->result_count > 0,
                             &unit->stats[op->pc]};
        outcome = load_store_access(&unit->memory, &warp->trace, &accessor, cycle);
        if (op->copy_role == COPY_LOAD) // what L1 holds must still pass to local memory
            start_copy(unit, warp,
                       MAX(outcome.ready_cycle, outcome.start_cycle + gpu->l1_latency + gpu->local_latency));
    } else {
        outcome = (AccessOutcome){.start_cycle = start_cycle(unit, op, cycle), .reason = TIMING_LOCAL_MEMORY};
        outcome.ready_cycle = outcome.start_cycle + op->latency_cycles;
    }
    scoreboard_promise(&warp->scoreboard, op, outcome.ready_cycle, outcome.reason);
    scheduler_block_memory(warp->scheduler,
                           outcome.start_cycle - MIN(outcome.start_cycle, gpu->memory_queue_cycles));
}

static inline void issue(Unit *unit, Scheduler *scheduler, Warp *warp) {
    const TimedOp *op = warp->op;
    uint64_t cycle = scheduler->next_cycle;
    charge(unit, warp, warp->operands);
    charge(unit, warp, (Wait){scheduler->pipeline_free_cycles[op->pipeline], op->pc, op->pipeline_wait});
    charge(unit, warp, (Wait){cycle, op->pc, TIMING_NOT_SELECTED});
    charge(unit, warp, (Wait){cycle + op->issue_cycles, op->pc, TIMING_ISSUED});
    scheduler_issue(scheduler, op);
    if (op->kind == TIMED_ARITHMETIC)
        scoreboard_promise(&warp->scoreboard, op, cycle + op->latency_cycles, TIMING_DEPENDENCY);
    else if (op->kind == TIMED_CONTROL)
        charge(unit, warp, (Wait){start_cycle(unit, op, cycle) + op->latency_cycles, op->pc, op->hold});
    else
        use_memory_pipeline(unit, warp, op, cycle);
    if (op->copy_role == COPY_COMMIT && warp->copies)
        copy_times_commit(warp->copies);
    warp->op++;
    if (!offer_next(unit, warp)) {
        fetch(unit, warp);
        open_barriers(unit, warp->group);
    }
    scheduler_choose(scheduler);
}

// Issues in order up to `others_cycle`, when another scheduler is due. Arithmetic may go further, as far as
// no barrier that opens meanwhile could wake a warp.
static void run_scheduler(Unit *unit, Scheduler *scheduler, uint64_t others_cycle) {
    const Model *model = unit->model;
    uint64_t end_cycle =
        MIN(model->epoch_end_cycle, others_cycle + model->gpu->costs[ISA_CLASS_BARRIER].latency_cycles);
    while (scheduler->next_cycle < end_cycle) {
        Warp *warp = &unit->warps[scheduler->candidates[scheduler->next_candidate].warp];
        if (warp->op->pipeline == GPU_PIPELINE_MEMORY && scheduler->next_cycle > others_cycle)
            return;
        issue(unit, scheduler, warp);
    }
}

static void run_schedulers(Unit *unit) {
    for (;;) {
        Scheduler *first = unit->schedulers;
        uint64_t others_cycle = TIMING_NEVER;
        for (Scheduler *other = first + 1; other < unit->schedulers + unit->model->gpu->schedulers; other++) {
            others_cycle = MIN(others_cycle, MAX(first->next_cycle, other->next_cycle));
            first = other->next_cycle < first->next_cycle ? other : first;
        }
        unit->next_cycle = first->next_cycle;
        if (first->next_cycle >= unit->model->epoch_end_cycle)
            return;
        run_scheduler(unit, first, others_cycle);
    }
}

static void finish_loads(Unit *unit) {
    load_store_collect(&unit->memory, unit->stats);
    for (uint32_t i = 0; i < unit->memory.loads.count; i++) {
        const PendingLoad *load = &unit->memory.loads.items[i];
        scoreboard_settle(&unit->warps[load->warp].scoreboard, &unit->model->ops[load->pc], TIMING_NEVER + i,
                          load->ready_cycle);
        if (unit->model->ops[load->pc].copy_role == COPY_LOAD) {
            copy_times_arrive(unit->warps[load->warp].copies, load->commits, load->ready_cycle);
            unit->warps[load->warp].copies->has_unanswered = false;
        }
    }
    LIST_EACH (load, unit->memory.loads) {
        Warp *warp = &unit->warps[load->warp];
        warp->scoreboard.has_copies = false;
        if (warp->state == WARP_ISSUING && warp->operands.until_cycle >= TIMING_NEVER)
            offer(warp);
    }
    unit->memory.loads.count = 0;
}

// Warp 0 often does more than the others, so successive slots start on different schedulers.
static Scheduler *scheduler_for(const Unit *unit, const Group *group, uint32_t warp) {
    uint32_t count = unit->model->gpu->schedulers, warps = unit->model->occupancy.warps_per_group;
    return &unit->schedulers[(group->slot * (warps % count ? warps : 1) + warp) % count];
}

static void start_group(Unit *unit, Group *group) {
    const Model *model = unit->model;
    group->warps_left = model->occupancy.warps_per_group;
    group->end_cycle = group->barrier_cycle = 0;
    feed_begin(group);
    for (uint32_t i = 0; i < model->occupancy.warps_per_group; i++) {
        Warp *warp = &group->warps[i];
        warp->cycle =
            server_take(&unit->warp_starter, group->start_cycle, ticks_of(model->gpu->warp_start_cycles));
        warp->scheduler = scheduler_for(unit, group, i);
        warp->candidate = scheduler_add(warp->scheduler, (uint32_t)(warp - unit->warps));
        warp->op = warp->last_op = &model->ops[model->program->instr_count];
        warp->mask = low_bits(MIN(model->gpu->warp_size,
                                  exec_group_size(&model->machine->launch.grid) - i * model->gpu->warp_size));
        warp->state = WARP_ISSUING;
        if (!offer_next(unit, warp))
            fetch(unit, warp);
    }
    open_barriers(unit, group);
}

static void resume_group(Unit *unit, Group *group) {
    for (Warp *warp = group->warps; warp < group->warps + unit->model->occupancy.warps_per_group; warp++) {
        if (warp->state == WARP_STARVED) {
            charge(unit, warp, (Wait){unit->model->epoch_cycle, warp->last_op->pc, TIMING_GLOBAL_MEMORY});
            fetch(unit, warp);
        }
    }
    open_barriers(unit, group);
}

// Simulating the other units has evicted this one's warps from the host's cache. Prefetching them all at once
// overlaps the misses.
static void prefetch_warps(const Unit *unit) {
    size_t count = MIN(unit->slots_used * unit->model->occupancy.warps_per_group, PREFETCHED_WARPS);
    for (size_t at = 0; at < count * sizeof(Warp); at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)unit->warps + at);
    for (const Warp *warp = unit->warps; warp < unit->warps + count; warp++) {
        __builtin_prefetch(warp->scoreboard.entries);
        __builtin_prefetch(warp->scoreboard.entries + CACHE_LINE_BYTES / sizeof(uint64_t));
        __builtin_prefetch(warp->scoreboard.loads);
        if (warp->state == WARP_ISSUING && warp->trace.entries.items) {
            __builtin_prefetch(&warp->trace.segments.items[warp->trace.next_segment]);
            __builtin_prefetch(&warp->trace.entries.items[warp->trace.next_entry]);
        }
    }
}

void unit_run_epoch(Unit *unit, unsigned worker) {
    prefetch_warps(unit);
    unit->worker = worker;
    unit->stats = unit->model->worker_counts[worker].stats;
    if (unit->memory.request_count)
        finish_loads(unit);
    LIST_EACH (group, unit->resumed)
        resume_group(unit, *group);
    LIST_EACH (group, unit->arrivals)
        start_group(unit, *group);
    unit->resumed.count = unit->arrivals.count = 0;
    choose_all(unit);
    run_schedulers(unit);
}

void unit_make_slots(Unit *unit, uint32_t count) {
    const Model *model = unit->model;
    const GpuOccupancy *occupancy = &model->occupancy;
    unit->slots_used = count;
    unit->groups = ARENA_NEW(&unit->arena, Group, occupancy->groups);
    unit->warps = ARENA_NEW(&unit->arena, Warp, occupancy->warps);
    unit->schedulers = ARENA_NEW(&unit->arena, Scheduler, model->gpu->schedulers);
    uint64_t candidates = count * divide_up(occupancy->warps_per_group, model->gpu->schedulers);
    for (uint32_t i = 0; i < model->gpu->schedulers; i++)
        unit->schedulers[i] =
            scheduler_make(model->gpu->scheduler, ARENA_NEW(&unit->arena, Candidate, candidates));
    uint32_t row_count = costs_row_count(model->program);
    for (uint32_t slot = 0; slot < count; slot++) {
        Group *group = &unit->groups[slot];
        *group = (Group){
            .unit = unit, .warps = &unit->warps[(size_t)slot * occupancy->warps_per_group], .slot = slot};
        for (Warp *warp = group->warps; warp < group->warps + occupancy->warps_per_group; warp++) {
            warp->group = group;
            warp->scoreboard = (Scoreboard){.entries = ARENA_NEW(&unit->arena, uint64_t, row_count),
                                            .loads = ARENA_NEW(&unit->arena, uint32_t, row_count),
                                            .row_count = row_count};
        }
    }
}

void unit_release(Unit *unit) {
    for (uint32_t i = 0; unit->warps && i < unit->model->occupancy.warps; i++)
        trace_release(&unit->warps[i].trace);
    free(unit->arrivals.items);
    free(unit->departures.items);
    free(unit->turn_takers.items);
    free(unit->resumed.items);
    load_store_release(&unit->memory);
    arena_release(&unit->arena);
}
