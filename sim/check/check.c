// Runs a launch as often as its checks need. Most run once, under every check and the race screen. All runs
// write through an undo log, and two things make memory go back to its inputs for a further one:
// - A work-group runs long. Checks can be slow on faulty code, so an unchecked run first learns whether
//   it hangs.
// - The screen finds suspect cells, which the race detector then follows exactly. Global ones are followed on
//   one thread, so that neither findings nor results depend on how host threads interleave.
#include "sim/check/check.h"

#include <assert.h>
#include <stdlib.h>

#include "base/unwind.h"
#include "sim/check/checks.h"
#include "sim/check/race/detector.h"
#include "sim/check/race/screen.h"
#include "sim/memory/layer.h"

// The shares of the budget for screening a launch that may hang, and for detecting the races of one that
// does.
enum { TRIAL_BUDGET_DIVISOR = 32, DETECTOR_BUDGET_DIVISOR = 256 };

typedef struct {
    const ExecLaunch *given;
    ExecLaunch launch;            // as the next run has it
    ExecProgress repeat_progress; // groups that run again are not progress
    Pool *one_thread;
    RaceMap *map;
    // What the current run owns, for when memory runs out.
    ExecMachine *machine;
    Arena arena;
    Detector *detector;
    ConflictSet *conflict_sets;
    unsigned set_count;
    ExecResult *result;
    Error *error;
} Checker;

static bool is_cancelled(const Checker *checker) {
    return checker->given->progress && checker->given->progress->is_cancelled;
}

static unsigned relay_interest(void *self, uint32_t pc) {
    const Checker *checker = self;
    bool is_repeat = checker->given->progress && checker->launch.progress != checker->given->progress;
    const IsaInstr *instr = &checker->launch.program->instrs[pc];
    return is_repeat && (instr->target <= pc || instr->op == OP_EXIT) ? WATCH_BEFORE : 0;
}

static void relay_cancellation(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)state, (void)warp, (void)pc, (void)mask;
    Checker *checker = self;
    if (is_cancelled(checker))
        checker->repeat_progress.is_cancelled = true;
}

static Check relay_check(Checker *checker) {
    return (Check){.self = checker, .interest = relay_interest, .before = relay_cancellation};
}

static void give_whole_budget(Checker *checker) {
    checker->launch.instruction_budget = checker->given->instruction_budget;
    checker->launch.renews_budget = checker->given->renews_budget;
}

static void give_share_of_budget(Checker *checker, uint64_t divisor) {
    uint64_t given = checker->given->instruction_budget;
    checker->launch.instruction_budget = divide_up(given ? given : EXEC_DEFAULT_BUDGET, divisor);
    checker->launch.renews_budget = false;
}

static void prepare_repeat(Checker *checker, bool needs_one_thread) {
    memory_snapshot_revert(checker->launch.snapshot);
    checker->launch.progress = &checker->repeat_progress;
    if (needs_one_thread && !checker->one_thread)
        checker->launch.pool = checker->one_thread = pool_create(1);
}

static ExecResult finish_run(Checker *checker) {
    ExecMachine *machine = checker->machine;
    checker->machine = NULL;
    return exec_finish(machine);
}

static void run_checks(Checker *checker, const CheckSetting *setting) {
    const Check checks[] = {
        check_alignment(setting),
        check_barriers(setting),
        check_bypasses(setting),
        check_const_writes(setting),
        check_members(),
        check_matrices(setting),
        check_division(setting),
        check_unset(setting),
        check_write_only(setting),
        check_early_accesses(setting),
        check_group_copies(setting),
        screen_check(checker->map),
        relay_check(checker),
    };
    _Static_assert(COUNT_OF(checks) <= WATCH_MAX_CHECKS, "widen Subscribers in watch.c");
    watch_run(checker->machine, checks, COUNT_OF(checks));
}

// Replaces the result and the map of any earlier run.
static bool run_screened(Checker *checker, bool maps_all) {
    ExecMachine *machine = checker->machine = exec_create(&checker->launch, checker->error);
    if (!machine)
        return false;
    Arena *arena = &checker->arena;
    CheckSetting setting = {.machine = machine,
                            .arena = arena,
                            .targets = flow_find_targets(machine, arena),
                            .loops = loops_find(checker->launch.program, arena)};
    RaceMap *map = race_map_create(maps_all);
    race_map_destroy(checker->map);
    checker->map = map;
    race_map_begin_screen(map, &setting);
    run_checks(checker, &setting);
    race_map_end_screen(map);
    arena_release(arena);
    exec_result_release(checker->result);
    *checker->result = finish_run(checker);
    return true;
}

// The same launch was accepted before, so this cannot fail.
static ExecMachine *create_again(Checker *checker) {
    checker->machine = exec_create(&checker->launch, checker->error);
    assert(checker->machine);
    return checker->machine;
}

static bool has_like(const Findings *findings, const Finding *wanted) {
    LIST_EACH (finding, findings->list) {
        if (finding->kind == wanted->kind && finding->site.location.line == wanted->site.location.line)
            return true;
    }
    return false;
}

// If the launch does not end even with its whole budget, that run's result takes over the trial's findings.
static bool confirm_hang(Checker *checker) {
    prepare_repeat(checker, false);
    give_whole_budget(checker);
    ExecMachine *machine = create_again(checker);
    watch_run(machine, (const Check[]){relay_check(checker)}, 1);
    ExecResult unchecked = finish_run(checker);
    if (unchecked.is_complete) {
        exec_result_release(&unchecked);
        return false;
    }
    Findings *trial = &checker->result->findings;
    uint32_t kept = 0;
    LIST_EACH (finding, trial->list) {
        if (finding->kind != FINDING_HANG && !has_like(&unchecked.findings, finding))
            trial->list.items[kept++] = *finding;
    }
    trial->list.count = kept;
    findings_merge(&unchecked.findings, trial);
    exec_result_release(checker->result);
    *checker->result = unchecked;
    return true;
}

static uint64_t groups_done(const Checker *checker) {
    return checker->given->progress ? checker->given->progress->groups_done : 0;
}

static bool may_have_raced(const Checker *checker) {
    return checker->map->has_suspects[RACE_GLOBAL] && pool_worker_count(checker->launch.pool) > 1;
}

// Leaves the launch with the budget that suits further checked runs.
static bool run_within_budget(Checker *checker) {
    uint64_t done_before = groups_done(checker);
    give_share_of_budget(checker, TRIAL_BUDGET_DIVISOR);
    if (!run_screened(checker, false))
        return false;
    // A race may decide which groups hang, and what they do first.
    if (!checker->result->is_complete && !is_cancelled(checker) && may_have_raced(checker)) {
        prepare_repeat(checker, true);
        if (!run_screened(checker, false))
            return false;
    }
    bool has_hung = findings_have_kind(&checker->result->findings, FINDING_HANG) && !is_cancelled(checker);
    bool does_hang = has_hung && confirm_hang(checker);
    checker->launch.is_known_to_hang = does_hang;
    if (does_hang)
        give_share_of_budget(checker, DETECTOR_BUDGET_DIVISOR);
    else
        give_whole_budget(checker);
    if (!has_hung || does_hang)
        return true;
    prepare_repeat(checker, false);
    if (groups_done(checker) == done_before)
        checker->launch.progress = checker->given->progress;
    return run_screened(checker, false);
}

// Screens again if a run overlooked a region, or let threads race in earnest.
static bool settle_suspects(Checker *checker) {
    for (bool maps_all = false; checker->result->is_complete;) {
        bool has_global_suspects = checker->map->has_suspects[RACE_GLOBAL];
        if (!may_have_raced(checker) && (maps_all || !checker->map->is_incomplete))
            break;
        maps_all |= checker->map->is_incomplete;
        prepare_repeat(checker, has_global_suspects);
        if (!run_screened(checker, maps_all))
            return false;
    }
    return true;
}

static void detect_races(Checker *checker) {
    RaceMap *map = checker->map;
    unsigned worker_count = pool_worker_count(checker->launch.pool);
    ConflictSet *conflict_sets = checker->conflict_sets = alloc_aligned(worker_count, sizeof *conflict_sets);
    checker->set_count = worker_count;
    for (bool is_due = map->has_suspects[RACE_LOCAL] || map->has_suspects[RACE_GLOBAL]; is_due;) {
        prepare_repeat(checker, map->has_suspects[RACE_GLOBAL] || !checker->result->is_complete);
        ExecMachine *machine = create_again(checker);
        checker->detector = detector_create(machine, map, conflict_sets);
        watch_run(machine, (const Check[]){detector_check(checker->detector), relay_check(checker)}, 2);
        is_due = detector_is_partial(checker->detector) && !is_cancelled(checker);
        if (!is_due)
            conflicts_report(conflict_sets, worker_count, machine, &checker->result->findings);
        detector_destroy(checker->detector);
        checker->detector = NULL;
        ExecResult repeated = finish_run(checker);
        exec_result_release(&repeated);
        checker->result->is_complete &= !checker->repeat_progress.is_cancelled;
    }
}

static void release_checker(void *context) {
    Checker *checker = context;
    if (checker->machine)
        exec_abandon(checker->machine);
    detector_destroy(checker->detector);
    for (unsigned i = 0; i < checker->set_count; i++)
        free(checker->conflict_sets[i].lines.items);
    free(checker->conflict_sets);
    arena_release(&checker->arena);
    race_map_destroy(checker->map);
    memory_snapshot_destroy(checker->launch.snapshot);
    if (checker->one_thread)
        pool_destroy(checker->one_thread);
}

// A launch that could not be checked leaves memory as it was.
static void take_back(void *context) {
    Checker *checker = context;
    exec_result_release(checker->result);
    memory_snapshot_revert(checker->launch.snapshot);
}

// Which bytes the launch wrote, for the checks between commands.
static void detail_writes(MemorySnapshot *snapshot, ExecTouch *touch) {
    const MemoryAllocation *allocation = touch->allocation;
    if (memory_span_is_empty(touch->written) || allocation->is_freed)
        return;
    const MemoryLayer *layer = memory_layer(snapshot, touch->allocation);
    uint64_t begin = (uint64_t)(allocation->bytes - layer->extent.bytes) + touch->written.begin;
    uint64_t count = touch->written.end - touch->written.begin;
    touch->is_written_densely = bitmap_find(layer->written, begin, begin + count, false) == begin + count;
    if (touch->is_written_densely || !allocation->traits.is_host_visible)
        return;
    touch->written_bits = alloc_zeroed(1, bitmap_bytes(count));
    for (uint64_t at = 0; at < count; at += 64)
        bitmap_set_word(touch->written_bits, at / 64,
                        bitmap_read(layer->written, begin + at, (unsigned)MIN(count - at, 64)));
}

bool check_run(const ExecLaunch *launch, ExecResult *result, Error *error) {
    Checker checker = {.given = launch, .launch = *launch, .result = result, .error = error};
    Cleanup owned, unfinished;
    *result = (ExecResult){0};
    checker.launch.snapshot = memory_snapshot_create(MEMORY_UNDO_LOG, launch->snapshot);
    checker.launch.reports_touches = true;
    cleanup_push(&owned, release_checker, &checker);
    cleanup_push(&unfinished, take_back, &checker);
    bool has_run = run_within_budget(&checker) && settle_suspects(&checker);
    if (has_run && !is_cancelled(&checker))
        detect_races(&checker);
    for (uint32_t i = 0; has_run && i < result->touches.count; i++)
        detail_writes(checker.launch.snapshot, &result->touches.items[i]);
    if (has_run && !launch->is_rehearsal)
        memory_snapshot_mark_set(checker.launch.snapshot);
    (has_run ? cleanup_pop : cleanup_run)(&unfinished);
    cleanup_run(&owned);
    return has_run;
}
