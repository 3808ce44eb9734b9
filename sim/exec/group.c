// Runs one work-group: its warps in turn, from barrier to barrier.
#include <stdlib.h>
#include <string.h>

#include "sim/exec/ops.h"

enum {
    SLICE_INSTRUCTIONS = 1 << 14,
    SEEDED_PACES = 8,             // each twice the last
    EFFORT_PER_STRETCH = 1 << 20, // seeded slices grow by their first length each time a group has done this
    IDLE_PASSES_WHEN_STUCK = 256, // more than it takes to abandon joins and try every path
    GROUPS_PER_ANNOUNCEMENT = 16, // to the shared progress counter, where groups are short
    UNFOLLOWED_DIVISOR = 16,      // the share of the budget that a group uses before its loops are followed
    UNFOLLOWED_SPINS = 16,        // or the spins of one warp, since a counted loop may poll as well
};

static size_t frame_bytes(const ExecMachine *machine) {
    size_t row_count = machine->launch.program->first_row[ISA_FILE_COUNT];
    return sizeof(ExecFrame) + row_count * machine->row_lanes * sizeof(uint32_t);
}

static void start_warp(ExecWarp *warp) {
    const ExecMachine *machine = warp->machine;
    ExecWorker *worker = warp->group->worker;
    size_t lanes = machine->launch.warp_size;
    ExecFrame *frame = worker->free_frames;
    if (frame) {
        worker->free_frames = frame->next_free;
        worker->free_frame_count--;
        for (size_t lane = 0; frame->private_dirty_bytes && lane < lanes; lane++)
            memset(frame->private_memory + lane * machine->private_bytes, 0, frame->private_dirty_bytes);
    } else {
        frame = warp->frame = alloc_aligned(1, frame_bytes(machine));
        frame->private_memory = machine->private_bytes ? alloc_zeroed(lanes, machine->private_bytes) : NULL;
    }
    frame->private_dirty_bytes =
        machine->private_bytes <= EXEC_CLEARED_WHOLE_BYTES ? machine->private_bytes : 0;
    frame->joins_in_use = frame->poll_count = frame->spin_state_count = frame->spin_count = 0;
    frame->receivers = 0;
    frame->is_loose = false;
    if (machine->heap) {
        memset(frame->clocks, 0, sizeof frame->clocks);
        memset(frame->malloc_counts, 0, sizeof frame->malloc_counts);
    }
    frame->path_count = 1;
    frame->paths[0] = (ExecPath){.mask = warp->lanes, .join = EXEC_NO_JOIN};
    warp->frame = frame;
    warp->banks[0] = (char *)frame->rows;
}

static void end_warp(ExecWarp *warp) {
    ExecWorker *worker = warp->group->worker;
    warp->frame->next_free = worker->free_frames;
    worker->free_frames = warp->frame;
    worker->free_frame_count++;
    warp->frame = NULL;
}

// These come just before each group in memory. The machine keeps a list of its groups, so that it can be
// abandoned at any time.
typedef struct ExecGroupLinks {
    alignas(CACHE_LINE_BYTES) struct ExecGroupLinks *older;
    struct ExecGroupLinks *newer;
} GroupLinks;

static ExecGroup *create_group(ExecMachine *machine) {
    GroupLinks *links =
        alloc_aligned(1, sizeof *links + sizeof(ExecGroup) + machine->warps_per_group * sizeof(ExecWarp));
    ExecGroup *group = (ExecGroup *)(links + 1);
    group->machine = machine;
    pthread_mutex_lock(&machine->groups_lock);
    links->older = machine->newest_group;
    if (links->older)
        links->older->newer = links;
    machine->newest_group = links;
    pthread_mutex_unlock(&machine->groups_lock);
    group->local_memory = alloc_aligned(MAX(machine->local_bytes, 1), 1);
    return group;
}

static void destroy_group(ExecGroup *group) {
    ExecMachine *machine = group->machine;
    GroupLinks *links = (GroupLinks *)group - 1;
    pthread_mutex_lock(&machine->groups_lock);
    *(links->newer ? &links->newer->older : &machine->newest_group) = links->older;
    if (links->older)
        links->older->newer = links->newer;
    pthread_mutex_unlock(&machine->groups_lock);
    free(group->local_memory);
    free(links);
}

static void destroy_frame(ExecFrame *frame) {
    free(frame->private_memory);
    free(frame->stack);
    free(frame);
}

ExecGroup *exec_group_begin(ExecMachine *machine, uint64_t index, unsigned worker_index) {
    ExecWorker *worker = &machine->workers[worker_index];
    ExecGroup *group = worker->free_groups;
    if (group) {
        worker->free_groups = group->next_free;
        worker->free_group_count--;
        memset(group->local_memory, 0, group->local_dirty_bytes);
    } else {
        group = create_group(machine);
    }
    const uint32_t *along = machine->groups_along;
    *group = (ExecGroup){.machine = machine,
                         .worker = worker,
                         .index = index,
                         .ops = machine->ops,
                         .id = {(uint32_t)(index % along[0]), (uint32_t)(index / along[0] % along[1]),
                                (uint32_t)(index / along[0] / along[1])},
                         .local_memory = group->local_memory,
                         .local_dirty_bytes =
                             machine->local_bytes <= EXEC_CLEARED_WHOLE_BYTES ? machine->local_bytes : 0,
                         .warps_alive = machine->warps_per_group,
                         .random = hash_mix(machine->launch.seed, index)};
    uint32_t warp_size = machine->launch.warp_size, size = exec_group_size(&machine->launch.grid);
    for (uint32_t i = 0; i < machine->warps_per_group; i++) {
        uint64_t lanes = low_bits(MIN(warp_size, size - i * warp_size));
        group->warps[i] = (ExecWarp){.banks = {NULL, (char *)machine->constants - 1},
                                     .group = group,
                                     .machine = machine,
                                     .lanes = lanes,
                                     .alive = lanes,
                                     .index = i,
                                     .exit_pc = ISA_NOWHERE};
    }
    if (machine->observer->group_begin)
        machine->observer->group_begin(machine->observer->context, group);
    return group;
}

static void copy_warp(ExecWarp *warp, const ExecWarp *original) {
    const ExecMachine *machine = warp->machine;
    warp->alive = original->alive;
    warp->steps = original->steps;
    warp->segment_pc = original->segment_pc;
    warp->exit_pc = original->exit_pc;
    warp->lowest_pc = original->lowest_pc;
    warp->is_at_barrier = original->is_at_barrier;
    if (!original->frame)
        return;
    start_warp(warp);
    uint8_t *private_memory = warp->frame->private_memory, *stack = warp->frame->stack;
    uint32_t stack_depth = warp->frame->stack_depth;
    memcpy(warp->frame, original->frame, frame_bytes(machine));
    warp->frame->private_memory = private_memory;
    warp->frame->stack = stack;
    warp->frame->stack_depth = stack_depth;
    exec_copy_stack(warp, original);
    if (private_memory)
        memcpy(private_memory, original->frame->private_memory,
               (size_t)machine->launch.warp_size * machine->private_bytes);
}

ExecGroup *exec_group_copy(ExecMachine *machine, const ExecGroup *original) {
    ExecGroup *group = exec_group_begin(machine, original->index, 0);
    memcpy(group->local_memory, original->local_memory, machine->local_bytes);
    group->local_dirty_bytes = original->local_dirty_bytes;
    group->warps_alive = original->warps_alive;
    group->warps_at_barrier = original->warps_at_barrier;
    group->latest_clock = original->latest_clock;
    group->barrier_clock = original->barrier_clock;
    group->effort = original->effort;
    group->effort_at_renewal = original->effort_at_renewal;
    group->effort_at_fault = original->effort_at_fault;
    for (uint32_t i = 0; i < machine->warps_per_group; i++)
        copy_warp(&group->warps[i], &original->warps[i]);
    return group;
}

void exec_trim_spares(ExecWorker *worker, uint64_t frame_count, uint64_t group_count) {
    for (; worker->free_frame_count > frame_count; worker->free_frame_count--) {
        ExecFrame *frame = worker->free_frames;
        worker->free_frames = frame->next_free;
        destroy_frame(frame);
    }
    for (; worker->free_group_count > group_count; worker->free_group_count--) {
        ExecGroup *group = worker->free_groups;
        worker->free_groups = group->next_free;
        destroy_group(group);
    }
}

void exec_release_groups(ExecMachine *machine) {
    for (GroupLinks *links = machine->newest_group, *older; links; links = older) {
        ExecGroup *group = (ExecGroup *)(links + 1);
        older = links->older;
        for (uint32_t i = 0; i < machine->warps_per_group; i++) {
            if (group->warps[i].frame)
                destroy_frame(group->warps[i].frame);
        }
        exec_release_samples(group);
        text_release(&group->printed);
        free(group->local_memory);
        free(links);
    }
}

void exec_group_end(ExecGroup *group, unsigned worker_index) {
    ExecMachine *machine = group->machine;
    ExecWorker *worker = group->worker = &machine->workers[worker_index];
    if (machine->observer->group_end)
        machine->observer->group_end(machine->observer->context, group);
    for (uint32_t i = 0; group->warps_alive && i < machine->warps_per_group; i++) {
        if (group->warps[i].frame)
            end_warp(&group->warps[i]);
    }
    exec_release_samples(group);
    if (group->printed.bytes)
        LIST_PUSH(NULL, worker->printed, (ExecPrinted){group->index, group->printed});
    worker->warp_instructions += group->steps;
    worker->groups_done += !group->warps_alive;
    uint64_t unannounced = worker->groups_done - worker->groups_announced;
    if (machine->launch.progress &&
        (unannounced >= GROUPS_PER_ANNOUNCEMENT || group->steps > SLICE_INSTRUCTIONS)) {
        atomic_fetch_add_explicit(&machine->launch.progress->groups_done, unannounced, memory_order_relaxed);
        worker->groups_announced += unannounced;
    }
    group->next_free = worker->free_groups;
    worker->free_groups = group;
    worker->free_group_count++;
    // A worker may end more groups than it begins.
    uint64_t most = MAX(machine->launch.resident_groups, 1);
    exec_trim_spares(worker, most * machine->warps_per_group, most);
}

static uint64_t draw(ExecGroup *group, uint64_t count) {
    group->random = hash_mix(group->random, 1);
    return group->random % count;
}

// Under a seed each warp has a pace of its own. One that spins runs to its next poll, so that it is seen to
// spin. Short slices are slow to simulate, so they stretch in a group that runs long.
static uint64_t slice_of(ExecGroup *group, const ExecWarp *warp) {
    uint64_t seed = group->machine->launch.seed;
    if (!seed || warp->frame->spin_count)
        return SLICE_INSTRUCTIONS;
    uint64_t pace = UINT64_C(1) << hash_mix(hash_mix(seed, group->index), warp->index) % SEEDED_PACES;
    return MIN((1 + draw(group, pace)) * (1 + group->effort / EFFORT_PER_STRETCH), SLICE_INSTRUCTIONS);
}

static WarpStatus run_warp(ExecGroup *group, ExecWarp *warp) {
    const ExecMachine *machine = group->machine;
    if (warp->is_paused)
        return WARP_PAUSED;
    if (!warp->frame)
        start_warp(warp);
    uint64_t steps_before = warp->steps;
    if (exec_effort_used(group) < machine->launch.instruction_budget / 2)
        warp->lowest_pc = ISA_NOWHERE;
    WarpStatus status = machine->lanes->run_warp(warp, slice_of(group, warp));
    group->steps += warp->steps - steps_before;
    if (status == WARP_EXITED) {
        group->warps_alive--;
        end_warp(warp);
    } else if (status == WARP_AT_BARRIER) {
        group->warps_at_barrier++;
        warp->is_at_barrier = true;
    } else if (status == WARP_SPINNING && warp->frame->spin_count > UNFOLLOWED_SPINS) {
        exec_follow_loops(group);
    }
    return status;
}

// Gives each warp a slice. Returns a bit for each WarpStatus that came back.
static unsigned run_pass(ExecGroup *group) {
    uint32_t count = group->machine->warps_per_group;
    unsigned statuses = 0;
    uint64_t first = group->machine->launch.seed ? draw(group, count) : 0;
    for (uint64_t i = first; i < first + count; i++) {
        uint64_t index = i < count ? i : i - count;
        ExecWarp *warp = &group->warps[group->machine->launch.is_reversed ? count - 1 - index : index];
        if (warp->alive && !warp->is_at_barrier)
            statuses |= 1U << run_warp(group, warp);
    }
    return statuses;
}

static void open_barrier(ExecGroup *group) {
    const ExecMachine *machine = group->machine;
    if (machine->observer->barrier)
        machine->observer->barrier(machine->observer->context, group, NULL);
    group->warps_at_barrier = 0;
    group->barrier_clock = group->latest_clock;
    for (ExecWarp *warp = group->warps; warp < group->warps + machine->warps_per_group; warp++) {
        if (warp->is_at_barrier)
            exec_leave_barrier(warp, warp->alive);
        warp->is_at_barrier = false;
    }
}

static ExecStatus status_after(ExecGroup *group, unsigned statuses) {
    enum {
        MOVED = 1 << WARP_EXITED | 1 << WARP_AT_BARRIER | 1 << WARP_YIELDED,
        HELD = 1 << WARP_PAUSED | 1 << WARP_NEEDS_TURN
    };
    if (statuses & (MOVED | 1 << WARP_SPINNING))
        group->idle_passes = 0;
    else if (statuses == 1 << WARP_STUCK)
        group->idle_passes++;
    if (statuses & 1 << WARP_NEEDS_TURN)
        return EXEC_NEEDS_TURN;
    if (statuses & 1 << WARP_YIELDED || !(statuses & (HELD | 1 << WARP_SPINNING | 1 << WARP_STUCK)))
        return EXEC_RUNNING;
    if (statuses & 1 << WARP_PAUSED)
        return EXEC_PAUSED;
    return group->idle_passes >= IDLE_PASSES_WHEN_STUCK ? EXEC_STUCK : EXEC_SPINNING;
}

ExecStatus exec_group_run(ExecGroup *group, unsigned worker, bool has_turn) {
    ExecMachine *machine = group->machine;
    group->worker = &machine->workers[worker];
    group->has_turn = has_turn;
    if (exec_is_stopped(machine, group->index))
        return EXEC_STOPPED;
    uint64_t last_step = group->steps + (uint64_t)SLICE_INSTRUCTIONS * machine->warps_per_group;
    for (;;) {
        unsigned statuses = run_pass(group);
        if (!group->warps_alive)
            return EXEC_FINISHED;
        if (group->effort > machine->launch.instruction_budget / UNFOLLOWED_DIVISOR)
            exec_follow_loops(group);
        if (exec_effort_used(group) > machine->launch.instruction_budget) {
            exec_report_overrun(group);
            return EXEC_STOPPED;
        }
        if (group->warps_at_barrier < group->warps_alive)
            return status_after(group, statuses);
        open_barrier(group);
        group->idle_passes = 0;
        if (group->steps > last_step || machine->launch.seed)
            return EXEC_RUNNING;
    }
}
