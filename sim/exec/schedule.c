// Decides when groups run, where no timing model does.
//
// Work-groups that cannot observe each other run to their ends on any thread, in any order.
//
// Some accesses can show the order in which groups reach them: an atomic whose result is used, a float
// atomic, a volatile load. The compiler marks those ISA_ORDERED, and a group may execute one only while it
// has the turn. A window of resident groups then advances in rounds. First all run in parallel until each
// needs the turn or has used its time slice. Then those that stopped get the turn one at a time, in the order
// of their numbers. So the ordered accesses happen in the same order on any number of threads.
//
// The window's size does not depend on the host either. It starts small, which keeps few groups in memory,
// and doubles up to what the GPU holds while its groups wait, since they may be waiting for one that has not
// begun.
#include <assert.h>
#include <stdlib.h>

#include "sim/exec/ops.h"

enum { FIRST_WINDOW_GROUPS = 64, PATIENT_ROUNDS = 32, BATCHES_PER_WORKER = 64, MAX_BATCH_GROUPS = 64 };
enum { PATIENT_EFFORT = 1 << 22 }; // not a share of the budget, which must not change the schedule
enum { MAX_HASTE = 8 };

static void run_to_end(ExecGroup *group, unsigned worker) {
    for (ExecStatus status = EXEC_RUNNING; status != EXEC_FINISHED && status != EXEC_STOPPED;) {
        status = exec_group_run(group, worker, false);
        if (status == EXEC_STUCK)
            exec_report_deadlock(group, worker, 0);
    }
    exec_group_end(group, worker);
}

typedef struct {
    ExecMachine *machine;
    uint64_t first_group;
} Stretch;

static void run_in_stretch(void *context, uint64_t index, unsigned worker) {
    const Stretch *stretch = context;
    if (!exec_is_stopped(stretch->machine, stretch->first_group + index))
        run_to_end(exec_group_begin(stretch->machine, stretch->first_group + index, worker), worker);
}

// In stretches, so that a stopped launch need not count through a vast grid.
static void run_independently(ExecMachine *machine) {
    enum { STRETCH_GROUPS = 1 << 20 };
    Pool *pool = machine->launch.pool;
    for (uint64_t first = 0; first < machine->group_count && !exec_is_stopped(machine, first);
         first += STRETCH_GROUPS) {
        uint64_t count = MIN(machine->group_count - first, STRETCH_GROUPS);
        uint64_t batch =
            MIN(divide_up(count, (uint64_t)pool_worker_count(pool) * BATCHES_PER_WORKER), MAX_BATCH_GROUPS);
        pool_for_each(pool, count, batch, run_in_stretch, &(Stretch){machine, first});
    }
}

typedef struct {
    uint64_t index;
    ExecGroup *group; // NULL until it begins
    ExecStatus status;
    uint64_t effort_at_renewal; // as last seen
} Resident;

typedef struct {
    ExecMachine *machine;
    LIST(Resident) residents;
    ExecHeadStart start; // what is left of it
    uint64_t last_group; // the rounds stop when this one has finished
    uint64_t size, random;
    uint64_t waiting_effort;    // since any group did more than spin
    uint64_t unfinished_rounds; // since any group finished; a wait need not look like a spin
    uint64_t unfinished_effort; // of those rounds
} Window;

static void advance(Window *window, Resident *resident, unsigned worker, bool has_turn) {
    if (!resident->group)
        resident->group = exec_group_begin(window->machine, resident->index, worker);
    assert(resident->status != EXEC_FINISHED);
    resident->status = exec_group_run(resident->group, worker, has_turn);
    if (resident->status == EXEC_FINISHED)
        exec_group_end(resident->group, worker);
}

static void advance_without_turn(void *context, uint64_t index, unsigned worker) {
    Window *window = context;
    if (window->residents.items[index].status == EXEC_RUNNING)
        advance(window, &window->residents.items[index], worker, false);
}

static void run_round(Window *window) {
    const ExecLaunch *launch = &window->machine->launch;
    if (!launch->seed)
        pool_for_each(launch->pool, window->residents.count, 1, advance_without_turn, window);
    LIST_EACH (resident, window->residents) {
        window->random = hash_mix(window->random, 1);
        // A stuck group always looks again, since a round in which all are stuck is a deadlock.
        bool is_due = launch->seed ? window->random % 2 || resident->status == EXEC_STUCK
                                   : resident->status != EXEC_RUNNING;
        if (is_due && resident->status != EXEC_FINISHED)
            advance(window, resident, 0, true);
    }
}

static uint64_t effort_in(const Window *window) {
    uint64_t effort = 0;
    LIST_EACH (resident, window->residents)
        effort += resident->group && resident->status != EXEC_FINISHED ? resident->group->effort : 0;
    return effort;
}

static bool is_at_work(const Resident *resident) {
    return resident->status == EXEC_RUNNING || resident->status == EXEC_NEEDS_TURN;
}

static uint64_t haste_of(const Window *window) {
    if (window->machine->launch.is_known_to_hang)
        return MAX_HASTE;
    return MIN(window->unfinished_effort / PATIENT_EFFORT * 2, MAX_HASTE);
}

// Groups that advance in step would each use up a budget before an endless loop showed. So the oldest that is
// at work gets a growing multiple of what the whole round took, which still lets it wait for the others.
static void hasten_oldest(Window *window, uint64_t effort) {
    LIST_EACH (resident, window->residents) {
        if (!resident->group || !is_at_work(resident))
            continue;
        for (uint64_t last = resident->group->effort + effort;
             is_at_work(resident) && resident->group->effort < last;)
            advance(window, resident, 0, true);
        return;
    }
}

// Takes finished groups out of the window. Returns a bit for each ExecStatus that the round ended with.
static unsigned review_round(Window *window) {
    unsigned statuses = 0;
    uint32_t kept = 0;
    LIST_EACH (resident, window->residents) {
        statuses |= 1U << resident->status;
        if (resident->status != EXEC_FINISHED)
            window->residents.items[kept++] = *resident;
        else if (resident->index == window->last_group)
            statuses |= 1U << EXEC_STOPPED;
    }
    window->residents.count = kept;
    return statuses;
}

// A counted loop may poll memory that never changes, and still be no deadlock.
static bool has_any_progressed(Window *window) {
    bool has_progressed = false;
    LIST_EACH (resident, window->residents) {
        uint64_t latest = resident->group ? resident->group->effort_at_renewal : 0;
        has_progressed |= latest != resident->effort_at_renewal;
        resident->effort_at_renewal = latest;
    }
    return has_progressed;
}

static uint64_t capacity_of(const ExecMachine *machine) {
    return MIN(MAX(machine->launch.resident_groups, 1), machine->group_count);
}

// The group that begins after so many others. A reversed launch is cut into waves of nearly equal size that
// each fit the GPU, and each wave is reversed.
static uint64_t group_in_place(const ExecMachine *machine, uint64_t place) {
    if (!machine->launch.is_reversed)
        return place;
    uint64_t waves = divide_up(machine->group_count, capacity_of(machine));
    uint64_t size = machine->group_count / waves, in_larger = machine->group_count % waves * (size + 1);
    uint64_t within = place < in_larger ? place % (size + 1) : (place - in_larger) % size;
    return place - within + (place < in_larger ? size : size - 1) - within;
}

static void fill_window(Window *window) {
    ExecHeadStart *start = &window->start;
    for (; window->residents.count < window->size && start->count; start->groups++, start->count--) {
        ExecGroup *copy = exec_group_copy(window->machine, *start->groups);
        LIST_PUSH(NULL, window->residents,
                  (Resident){copy->index, copy, EXEC_RUNNING, copy->effort_at_renewal});
    }
    while (window->residents.count < window->size && start->next_group < window->machine->group_count)
        LIST_PUSH(NULL, window->residents,
                  (Resident){.index = group_in_place(window->machine, start->next_group++),
                             .status = EXEC_RUNNING});
}

static void run_in_rounds(ExecMachine *machine, const ExecHeadStart *start) {
    uint64_t capacity = capacity_of(machine);
    Window window = {.machine = machine,
                     .start = *start,
                     .last_group = start->count ? start->groups[start->watched]->index : UINT64_MAX,
                     .size = MIN(FIRST_WINDOW_GROUPS, capacity),
                     .random = machine->launch.seed};
    for (unsigned statuses = 0; !(statuses & 1 << EXEC_STOPPED);) {
        fill_window(&window);
        if (!window.residents.count)
            break;
        uint64_t effort_before = effort_in(&window);
        run_round(&window);
        uint64_t effort = MAX(effort_in(&window), effort_before) - effort_before; // less if any finished
        hasten_oldest(&window, effort * haste_of(&window));
        statuses = review_round(&window);
        bool all_wait = !(statuses & ~(1U << EXEC_SPINNING | 1U << EXEC_STUCK));
        window.waiting_effort = all_wait && !has_any_progressed(&window) ? window.waiting_effort + effort : 0;
        window.unfinished_rounds = statuses & 1 << EXEC_FINISHED ? 0 : window.unfinished_rounds + 1;
        window.unfinished_effort = window.unfinished_rounds ? window.unfinished_effort + effort : 0;
        if (window.size < capacity &&
            (all_wait || window.unfinished_rounds % PATIENT_ROUNDS == PATIENT_ROUNDS - 1))
            window.size = MIN(2 * window.size, capacity);
        else if (statuses == 1 << EXEC_STUCK || window.waiting_effort > machine->launch.instruction_budget)
            exec_report_deadlock(window.residents.items[0].group, 0,
                                 machine->group_count - window.start.next_group);
    }
    LIST_EACH (resident, window.residents) {
        if (resident->group)
            exec_group_end(resident->group, 0);
    }
    free(window.residents.items);
}

void exec_run_all(ExecMachine *machine) {
    if (machine->has_ordered_ops || machine->launch.seed)
        run_in_rounds(machine, &(ExecHeadStart){0});
    else
        run_independently(machine);
}

void exec_run_ahead(ExecMachine *machine, const ExecHeadStart *start) {
    if (machine->has_ordered_ops)
        run_in_rounds(machine, start);
    else
        run_to_end(exec_group_copy(machine, start->groups[start->watched]), 0);
}
