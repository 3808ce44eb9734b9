#include "sim/check/checker.h"

#include <assert.h>

enum { PASSES_PER_BATCH = 64 }; // that a group counts before it adds them to those of all

bool checker_is_cancelled(const Checker *checker) {
    return checker->given->progress && checker->given->progress->is_cancelled;
}

bool checker_may_have_raced(const Checker *checker) {
    return checker->map->has_suspects[RACE_GLOBAL] && pool_worker_count(checker->launch.pool) > 1;
}

void checker_prepare_repeat(Checker *checker, bool needs_one_thread) {
    memory_snapshot_revert(checker->launch.snapshot);
    checker->launch.progress = &checker->repeat_progress;
    checker->repeat_progress.is_cancelled = checker_is_cancelled(checker);
    checker->passes = 0;
    if (needs_one_thread && !checker->one_thread)
        checker->launch.pool = checker->one_thread = pool_create(1);
}

void checker_allow_for_waits(Checker *checker) {
    checker->machine->has_ordered_ops |= checker->kernel->has_plain_wait;
}

ExecMachine *checker_begin_run(Checker *checker) {
    checker->machine = exec_create(&checker->launch, checker->error);
    assert(checker->machine);
    checker_allow_for_waits(checker);
    return checker->machine;
}

ExecResult checker_finish_run(Checker *checker) {
    ExecMachine *machine = checker->machine;
    checker->machine = NULL;
    arena_release(&checker->arena);
    return exec_finish(machine);
}

static unsigned relay_interest(void *self, uint32_t pc) {
    const Checker *checker = self;
    bool is_repeat = checker->given->progress && checker->launch.progress != checker->given->progress;
    const IsaInstr *instr = &checker->launch.program->instrs[pc];
    return (is_repeat || checker->pass_limit) && (instr->target <= pc || instr->op == OP_EXIT) ? WATCH_BEFORE
                                                                                               : 0;
}

static void *create_pass_count(void *self, Arena *arena) {
    (void)self;
    return ARENA_NEW(arena, uint32_t, 1);
}

static void relay(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)warp, (void)pc, (void)mask;
    Checker *checker = self;
    bool is_over_limit = checker->pass_limit && ++*(uint32_t *)state % PASSES_PER_BATCH == 0 &&
                         atomic_fetch_add(&checker->passes, PASSES_PER_BATCH) >= checker->pass_limit;
    if (is_over_limit || checker_is_cancelled(checker))
        checker->repeat_progress.is_cancelled = true;
}

Check checker_relay(Checker *checker) {
    return (Check){
        .self = checker, .interest = relay_interest, .create_state = create_pass_count, .before = relay};
}

void checker_release(void *context) {
    Checker *checker = context;
    if (checker->machine)
        exec_abandon(checker->machine);
    detector_destroy(checker->detector);
    conflicts_release(&checker->conflicts);
    arena_release(&checker->arena);
    race_map_destroy(checker->map);
    alias_map_destroy(checker->suspects.aliases);
    arena_release(&checker->lasting);
    memory_snapshot_destroy(checker->launch.snapshot);
    memory_snapshot_destroy(checker->view);
    if (checker->one_thread)
        pool_destroy(checker->one_thread);
}
