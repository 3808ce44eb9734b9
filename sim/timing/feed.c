// Feeds the timing model with instructions.
//
// The model computes no values, so it cannot tell where a warp goes next. The executor therefore runs each
// resident group ahead of the clock, and leaves a short trace for each warp (record.c). It pauses a warp
// whose trace is full. When a compute unit has issued all of a warp's trace, it has the group run again, on
// its own thread and in the middle of the epoch.
//
// That will not do for an ordered access, such as an atomic whose result is used, since the result would
// depend on which thread came first. The group stops there and asks for the turn, and its warps starve if
// their traces run out. Between epochs the groups that have asked run one at a time, in the order of their
// numbers.
//
// Groups that only poll also run by turns, which is how a deadlock shows: every resident group has been found
// stuck since any last did something else, or all have been spinning for a whole budget of instructions.
#include <stdlib.h>

#include "sim/timing/model.h"

static uint32_t warp_count(const Group *group) {
    return group->unit->model->occupancy.warps_per_group;
}

static void end_execution(Group *group, unsigned worker) {
    exec_group_end(group->executing, worker);
    group->executing = NULL;
}

static bool is_spinning(const Group *group) {
    bool has_poller = false;
    for (uint32_t i = 0; i < warp_count(group); i++) {
        const ExecWarp *warp = &group->executing->warps[i];
        if (!warp->alive || warp->is_at_barrier)
            continue;
        if (!warp->frame || !warp->frame->spin_count || !group->warps[i].stopped_at_poll)
            return false;
        has_poller = true;
    }
    return has_poller;
}

static ExecStatus run(Group *group, unsigned worker, bool has_turn) {
    for (uint32_t i = 0; i < warp_count(group); i++) {
        if (trace_is_low(&group->warps[i].trace))
            trace_compact(&group->warps[i].trace);
        group->executing->warps[i].is_paused = trace_is_full(&group->warps[i].trace);
    }
    ExecStatus status;
    do
        status = exec_group_run(group->executing, worker, has_turn);
    while (status == EXEC_RUNNING);
    record_stops(group);
    group->is_spinning = is_spinning(group);
    if (status == EXEC_FINISHED)
        end_execution(group, worker);
    else if (status == EXEC_STOPPED)
        group->unit->model->feed.is_stopped = true;
    return status;
}

void feed_ask_for_turn(Group *group) {
    if (!group->wants_turn)
        LIST_PUSH(NULL, group->unit->turn_takers, group);
    group->wants_turn = true;
}

void feed_refill(Group *group) {
    if (!group->wants_turn && !group->is_spinning &&
        run(group, group->unit->worker, false) == EXEC_NEEDS_TURN)
        feed_ask_for_turn(group);
}

void feed_begin(Group *group) {
    group->first_worker = group->unit->worker;
    group->executing = exec_group_begin(group->unit->model->machine, group->index, group->first_worker);
    group->executing->observer_state = group;
    group->is_spinning = false;
    for (uint32_t i = 0; i < warp_count(group); i++) {
        group->executing->warps[i].observer_state = &group->warps[i];
        group->warps[i].is_marked = false;
    }
    feed_refill(group);
}

void feed_abandon(Model *model) {
    LIST_EACH (unit, model->busy_units) {
        for (Group *group = (*unit)->groups; group < (*unit)->groups + (*unit)->slots_used; group++) {
            if (group->executing)
                end_execution(group, 0);
        }
    }
}

static void note_change(Feed *feed) {
    feed->changes++;
    feed->stuck_count = 0;
}

void feed_note_progress(Model *model) {
    note_change(&model->feed);
    model->feed.waiting_steps = 0;
}

static Group *oldest_executing(const Model *model) {
    Group *oldest = NULL;
    LIST_EACH (unit, model->busy_units) {
        for (Group *group = (*unit)->groups; group < (*unit)->groups + model->occupancy.groups; group++) {
            if (group->executing && (!oldest || group->index < oldest->index))
                oldest = group;
        }
    }
    return oldest;
}

static bool are_all_spinning(const Model *model) {
    uint64_t count = 0;
    LIST_EACH (unit, model->busy_units) {
        for (uint32_t slot = 0; slot < model->occupancy.groups; slot++)
            count += (*unit)->groups[slot].executing && (*unit)->groups[slot].is_spinning;
    }
    return count == model->dispatcher.resident_count;
}

static void report_deadlock(Model *model, const Group *group, uint64_t groups_not_begun) {
    if (exec_report_deadlock(group->executing, 0, groups_not_begun))
        model->feed.is_stopped = true;
    else
        feed_note_progress(model);
}

// Counts the turn towards a deadlock, or starts the count afresh.
static void judge_turn(Model *model, Group *group, ExecStatus status, uint64_t steps) {
    Feed *feed = &model->feed;
    feed->waiting_steps = status == EXEC_SPINNING || status == EXEC_STUCK ? feed->waiting_steps + steps : 0;
    if (status != EXEC_STUCK) {
        note_change(feed);
    } else if (!model->machine->has_ordered_ops) {
        report_deadlock(model, group, 0);
        return;
    } else if (group->stuck_since != feed->changes + 1) {
        group->stuck_since = feed->changes + 1;
        feed->stuck_count++;
    }
    if (feed->stuck_count == model->dispatcher.resident_count ||
        (feed->waiting_steps > model->machine->launch.instruction_budget && are_all_spinning(model)))
        report_deadlock(model, oldest_executing(model),
                        model->machine->group_count - model->dispatcher.next_group);
}

// The executor can tell that a group is stuck only if none of its warps is paused, so they poll in step.
static bool is_ready_for_turn(const Group *group) {
    for (uint32_t i = 0; group->is_spinning && i < warp_count(group); i++) {
        if (group->warps[i].state == WARP_ISSUING)
            return false;
    }
    return true;
}

// The group runs under the number of the worker that began it. The executor recycles a group's memory to the
// worker that ends it, and otherwise all would drift to worker 0.
static void give_turn(Model *model, Group *group) {
    group->wants_turn = false;
    LIST_PUSH(NULL, group->unit->resumed, group);
    if (!group->executing || !is_ready_for_turn(group) || model->feed.is_stopped)
        return;
    uint64_t steps_before = group->executing->steps, renewal_before = group->executing->effort_at_renewal;
    ExecStatus status = run(group, group->first_worker, true);
    if (group->executing && group->executing->effort_at_renewal != renewal_before)
        model->feed.waiting_steps = 0;
    judge_turn(model, group, status, group->executing ? group->executing->steps - steps_before : 0);
}

static int by_index(const void *first, const void *second) {
    const Group *a = *(Group *const *)first, *b = *(Group *const *)second;
    return (a->index > b->index) - (a->index < b->index);
}

void feed_give_turns(Model *model) {
    GroupList *queue = &model->feed.queue;
    queue->count = 0;
    LIST_EACH (unit, model->busy_units) {
        LIST_EACH (group, (*unit)->turn_takers)
            LIST_PUSH(&model->arena, *queue, *group);
        (*unit)->turn_takers.count = 0;
    }
    if (queue->count)
        qsort(queue->items, queue->count, sizeof(Group *), by_index);
    LIST_EACH (group, *queue)
        give_turn(model, *group);
}
