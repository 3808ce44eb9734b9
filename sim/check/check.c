// Runs a launch as often as its checks need. Most run once, under every check and the race screen. All runs
// write through an undo log, and three things make memory go back to its inputs for a further one:
// - A work-group runs long. Checks can be slow on faulty code, so an unchecked run first learns whether
//   it hangs.
// - The screen finds suspect cells, which the race detector then follows exactly (race/search.c). Global
//   ones are followed on one thread. If they do race, the screened run is made again on one thread too, so
//   that neither findings nor results depend on how host threads interleave.
// - A value is undefined or NaN, and is followed to where it matters (values/).
#include "sim/check/check.h"

#include "base/unwind.h"
#include "sim/check/consequences.h"
#include "sim/check/herald.h"
#include "sim/check/race/screen.h"
#include "sim/check/race/search.h"
#include "sim/memory/layer.h"

// The shares of the budget for screening a launch that may hang, and for detecting the races of one that
// does.
enum { TRIAL_BUDGET_DIVISOR = 32, DETECTOR_BUDGET_DIVISOR = 256 };

static void give_whole_budget(Checker *checker) {
    checker->launch.instruction_budget = checker->given->instruction_budget;
    checker->launch.renews_budget = checker->given->renews_budget;
}

static void give_share_of_budget(Checker *checker, uint64_t divisor) {
    uint64_t given = checker->given->instruction_budget;
    checker->launch.instruction_budget = divide_up(given ? given : EXEC_DEFAULT_BUDGET, divisor);
    checker->launch.renews_budget = false;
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
        check_rules(setting),
        values_screen(setting, &checker->suspects),
        alias_screen(setting, &checker->suspects),
        check_unset(setting),
        check_write_only(setting),
        check_stale_texels(setting),
        check_early_accesses(setting),
        check_group_copies(setting),
        screen_check(checker->map),
        checker_relay(checker),
        herald_check(checker),
    };
    _Static_assert(COUNT_OF(checks) <= WATCH_MAX_CHECKS, "widen Subscribers in watch.c");
    watch_run(checker->machine, checks, COUNT_OF(checks));
}

static CheckSetting setting_of(Checker *checker) {
    CheckSetting setting = {.machine = checker->machine, .arena = &checker->arena};
    setting.targets =
        checker->kernel ? checker->kernel->targets : flow_find_targets(checker->machine, &checker->lasting);
    setting.loops =
        checker->kernel ? checker->kernel->loops : loops_find(checker->launch.program, &checker->lasting);
    if (!checker->kernel)
        checker->kernel = race_kernel_create(&setting, &checker->lasting);
    return setting;
}

// Replaces the result and the map of any earlier run.
static bool run_screened(Checker *checker, bool maps_all) {
    checker->machine = exec_create(&checker->launch, checker->error);
    if (!checker->machine)
        return false;
    CheckSetting setting = setting_of(checker);
    checker_allow_for_waits(checker);
    RaceMap *map = race_map_create(maps_all);
    race_map_destroy(checker->map);
    checker->map = map;
    race_map_begin_screen(map, checker->machine, checker->kernel);
    run_checks(checker, &setting);
    race_map_end_screen(map);
    exec_result_release(checker->result);
    *checker->result = checker_finish_run(checker);
    checker->has_previewed = true;
    if (!atomic_exchange(&checker->wants_preview, false))
        return true;
    search_preview(checker);
    memory_snapshot_revert(checker->launch.snapshot);
    return run_screened(checker, maps_all);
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
    checker_prepare_repeat(checker, false);
    give_whole_budget(checker);
    ExecMachine *machine = checker_begin_run(checker);
    watch_run(machine, (const Check[]){checker_relay(checker)}, 1);
    ExecResult unchecked = checker_finish_run(checker);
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

// Leaves the launch with the budget that suits further checked runs.
static bool run_within_budget(Checker *checker) {
    uint64_t done_before = groups_done(checker);
    give_share_of_budget(checker, TRIAL_BUDGET_DIVISOR);
    if (!run_screened(checker, false))
        return false;
    // A race may decide which groups hang, and what they do first.
    if (!checker->result->is_complete && !checker_is_cancelled(checker) && checker_may_have_raced(checker)) {
        checker_prepare_repeat(checker, true);
        if (!run_screened(checker, false))
            return false;
    }
    bool has_hung =
        findings_have_kind(&checker->result->findings, FINDING_HANG) && !checker_is_cancelled(checker);
    bool does_hang = has_hung && confirm_hang(checker);
    checker->launch.is_known_to_hang = does_hang;
    if (does_hang)
        give_share_of_budget(checker, DETECTOR_BUDGET_DIVISOR);
    else
        give_whole_budget(checker);
    if (!has_hung || does_hang)
        return true;
    checker_prepare_repeat(checker, false);
    if (groups_done(checker) == done_before)
        checker->launch.progress = checker->given->progress;
    return run_screened(checker, false);
}

// Screens again if a run overlooked a region, or let threads race in earnest.
static bool find_races(Checker *checker) {
    while (!checker_is_cancelled(checker)) {
        bool has_overlooked =
            checker->result->is_complete && checker->map->is_incomplete && !checker->map->maps_all;
        if (!has_overlooked && search_races(checker))
            break;
        checker_prepare_repeat(checker, !has_overlooked);
        if (!run_screened(checker, checker->map->maps_all || has_overlooked))
            return false;
    }
    return true;
}

// The further run of values/values.h.
static void trace_values(Checker *checker) {
    if (!values_are_suspect(&checker->suspects) || checker_is_cancelled(checker))
        return;
    checker_prepare_repeat(checker, !checker->result->is_complete);
    CheckSetting setting = {.machine = checker_begin_run(checker), .arena = &checker->arena};
    const Check checks[] = {values_trace(&setting, &checker->suspects),
                            alias_trace(&setting, &checker->suspects), checker_relay(checker)};
    watch_run(checker->machine, checks, COUNT_OF(checks));
    ExecResult traced = checker_finish_run(checker);
    uint32_t kept = 0;
    LIST_EACH (finding, traced.findings.list) {
        if (values_made(finding))
            traced.findings.list.items[kept++] = *finding;
    }
    traced.findings.list.count = kept;
    findings_merge(&checker->result->findings, &traced.findings);
    checker->result->is_complete &= !checker_is_cancelled(checker);
    exec_result_release(&traced);
}

// A launch that could not be checked leaves memory as it was.
static void take_back(void *context) {
    Checker *checker = context;
    exec_result_release(checker->result);
    memory_snapshot_revert(checker->launch.snapshot);
}

// Which bytes the launch wrote, for the checks between commands.
static void cover_writes(MemorySnapshot *snapshot, ExecTouch *touch) {
    const MemoryAllocation *allocation = touch->allocation;
    if (memory_span_is_empty(touch->written) || allocation->is_freed)
        return;
    const MemoryLayer *layer = memory_layer(snapshot, touch->allocation);
    touch->written_coverage = exec_coverage(allocation, touch->written, layer->written,
                                            (uint64_t)(allocation->bytes - layer->extent.bytes));
}

bool check_run(const ExecLaunch *launch, ExecResult *result, Error *error) {
    Checker checker = {
        .given = launch, .launch = *launch, .result = result, .error = error, .stopwatch = stopwatch_start()};
    Cleanup owned, unfinished;
    *result = (ExecResult){0};
    checker.launch.snapshot = memory_snapshot_create(MEMORY_UNDO_LOG, launch->snapshot);
    checker.launch.reports_touches = true;
    cleanup_push(&owned, checker_release, &checker);
    cleanup_push(&unfinished, take_back, &checker);
    bool has_run = run_within_budget(&checker) && find_races(&checker);
    if (has_run) {
        trace_values(&checker);
        consequences_settle(&result->findings);
    }
    if (has_run && herald_is_due(&checker))
        herald_announce(&checker, &result->findings);
    for (uint32_t i = 0; has_run && i < result->touches.count; i++)
        cover_writes(checker.launch.snapshot, &result->touches.items[i]);
    if (has_run && !launch->is_rehearsal)
        memory_snapshot_mark_set(checker.launch.snapshot);
    (has_run ? cleanup_pop : cleanup_run)(&unfinished);
    cleanup_run(&owned);
    return has_run;
}
