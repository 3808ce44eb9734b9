#include "host/debug/replay.h"

#include "sim/exec/ops.h"

ExecMachine *replay_begin(Replay *replay, Error *error) {
    replay->view = memory_snapshot_create(MEMORY_VIEW, NULL);
    ExecLaunch launch = subject_rehearsal(replay->subject, replay->view, replay->progress);
    launch.pool = pool_create(1);
    ExecMachine *machine = exec_create(&launch, error);
    if (!machine) {
        pool_destroy(launch.pool);
        return NULL;
    }
    // A region is otherwise made when a pointer is first followed, so replays that stop at different steps
    // would list different memory.
    LIST_EACH (address, replay->subject->reachable)
        exec_find_region(machine, &machine->workers[0], *address);
    replay->local_bytes = machine->local_bytes;
    replay->private_bytes = machine->private_bytes;
    replay->is_whole_launch = machine->has_ordered_ops || launch.seed;
    return machine;
}

static void keep_regions(Replay *replay, const ExecMachine *machine) {
    replay->region_count = exec_region_count(machine);
    replay->regions = ARENA_NEW(&replay->arena, ExecRegion, replay->region_count);
    for (uint32_t i = 0; i < replay->region_count; i++) {
        replay->regions[i] = *exec_region(machine, i);
        replay->regions[i].name = arena_string(&replay->arena, replay->regions[i].name);
        replay->regions[i].next_alias = NULL;
    }
}

void replay_run(Replay *replay, ExecMachine *machine, const ExecObserver *observer) {
    exec_observe(machine, observer);
    if (replay->is_whole_launch) {
        exec_run_all(machine);
    } else {
        ExecGroup *group = exec_group_begin(machine, replay->warp.group, 0);
        for (ExecStatus status = EXEC_RUNNING; status == EXEC_RUNNING || status == EXEC_SPINNING;)
            status = exec_group_run(group, 0, true);
        exec_group_end(group, 0);
    }
    keep_regions(replay, machine);
    Pool *pool = machine->launch.pool;
    ExecResult result = exec_finish(machine);
    exec_result_release(&result);
    pool_destroy(pool);
}

void replay_release(Replay *replay) {
    if (replay->view)
        memory_snapshot_destroy(replay->view);
    arena_release(&replay->arena);
}

void replay_stop(Replay *replay, ExecGroup *group) {
    replay->progress->is_cancelled = true;
    for (uint32_t i = 0; i < group->machine->warps_per_group; i++)
        group->warps[i].is_paused = true;
}
