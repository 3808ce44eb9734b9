#include "host/debug/replay.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

static const ReplayBuffer *buffer_holding(const Replay *replay, const uint8_t *at) {
    LIST_EACH (buffer, replay->buffers) {
        if ((uintptr_t)at - (uintptr_t)buffer->bytes < buffer->size_bytes)
            return buffer;
    }
    return NULL;
}

// The replay's own copy of a plan's buffer. NULL where there is no memory for it.
static uint8_t *copy_of(Replay *replay, const Array *array) {
    LIST_EACH (buffer, replay->buffers) {
        if (buffer->original == array->bytes)
            return buffer->bytes;
    }
    ReplayBuffer buffer = {array->bytes, alloc_pages(array->size_bytes), array->size_bytes,
                           ARENA_NEW(&replay->arena, bool, divide_up(array->size_bytes, PAGE_BYTES))};
    if (buffer.bytes)
        LIST_PUSH(&replay->arena, replay->buffers, buffer);
    return buffer.bytes;
}

static ExecArgument *copy_arguments(Replay *replay, Error *error) {
    const Subject *subject = replay->subject;
    uint32_t count = subject->step->signature->param_count;
    ExecArgument *arguments =
        arena_copy(&replay->arena, subject->launch->arguments, count, sizeof *arguments);
    for (uint32_t i = 0; i < count; i++) {
        const PlanBuffer *buffer = subject->step->buffers[i];
        if (!buffer || !buffer->array.size_bytes)
            continue;
        uint8_t *bytes = copy_of(replay, &buffer->array);
        if (!bytes) {
            error_set_as(error, ERROR_OUT_OF_MEMORY, "there is no memory for a copy of the buffer '%s'",
                         buffer->name);
            return NULL;
        }
        arguments[i].bytes = bytes + ((uint8_t *)arguments[i].bytes - buffer->array.bytes);
    }
    return arguments;
}

ExecMachine *replay_begin(Replay *replay, Error *error) {
    const Subject *subject = replay->subject;
    ExecLaunch launch = subject->written.pass.exec;
    launch.arguments = copy_arguments(replay, error);
    if (!launch.arguments)
        return NULL;
    if (subject->launch->variables)
        replay->variables = launch_variables_copy(subject->launch->variables);
    launch.variable_memory = launch_variable_table(&replay->variables, launch.program, &replay->arena);
    launch.progress = replay->progress;
    launch.pool = pool_create(1);
    ExecMachine *machine = exec_create(&launch, error);
    if (!machine) {
        pool_destroy(launch.pool);
        return NULL;
    }
    replay->regions = arena_copy(&replay->arena, machine->regions, machine->region_count, sizeof(ExecRegion));
    replay->region_count = machine->region_count;
    replay->local_bytes = machine->local_bytes;
    replay->private_bytes = machine->private_bytes;
    replay->is_whole_launch = machine->has_ordered_ops || launch.seed;
    return machine;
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
    Pool *pool = machine->launch.pool;
    ExecResult result = exec_finish(machine);
    exec_result_release(&result);
    pool_destroy(pool);
}

void replay_release(Replay *replay) {
    LIST_EACH (buffer, replay->buffers)
        free_pages(buffer->bytes, buffer->size_bytes);
    launch_variables_release(&replay->variables);
    arena_release(&replay->arena);
}

static void fetch_page(const ReplayBuffer *buffer, uint64_t offset_bytes) {
    uint64_t page = offset_bytes / PAGE_BYTES, start = page * PAGE_BYTES;
    if (!buffer->has_page[page])
        memcpy(buffer->bytes + start, buffer->original + start, MIN(PAGE_BYTES, buffer->size_bytes - start));
    buffer->has_page[page] = true;
}

void replay_fetch(Replay *replay, const ExecAccess *access) {
    const uint8_t *region = replay->regions[access->region].bytes;
    const ReplayBuffer *buffer = region ? buffer_holding(replay, region) : NULL;
    if (!buffer)
        return;
    uint32_t size_bytes = isa_access_bytes(&replay->subject->written.program->instrs[access->pc]);
    EACH_LANE (lane, access->mask) {
        uint64_t offset_bytes = (uint64_t)(region - buffer->bytes) + access->offsets[lane];
        fetch_page(buffer, offset_bytes);
        fetch_page(buffer, offset_bytes + size_bytes - 1);
    }
}

void replay_stop(Replay *replay, ExecGroup *group) {
    replay->progress->is_cancelled = true;
    for (uint32_t i = 0; i < group->machine->warps_per_group; i++)
        group->warps[i].is_paused = true;
}

void replay_read(const Replay *replay, const uint8_t *at, void *bytes, size_t size_bytes) {
    const ReplayBuffer *buffer = buffer_holding(replay, at);
    for (size_t done = 0, part; done < size_bytes; done += part) {
        uint64_t offset_bytes = buffer ? (uint64_t)(at - buffer->bytes) + done : 0;
        bool is_original = buffer && !buffer->has_page[offset_bytes / PAGE_BYTES];
        part = MIN(size_bytes - done, PAGE_BYTES - offset_bytes % PAGE_BYTES);
        memcpy((uint8_t *)bytes + done, is_original ? buffer->original + offset_bytes : at + done, part);
    }
}

uint32_t replay_param_of(const Replay *replay, const ExecRegion *region) {
    const IsaSignature *signature = &replay->subject->written.program->signature;
    uint32_t param = 0;
    while (param < signature->param_count && signature->params[param].name != region->name)
        param++;
    return param;
}
