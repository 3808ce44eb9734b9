// With checks and timing a launch runs twice from the same inputs: first the build as written, checked, and
// then the optimised build, timed. The first run writes through an undo log. Normally that is then reverted,
// and the timed run gives the results. But past an error the two builds may differ, and the findings describe
// the first. So after an error, or where a seed has asked for another order, the first run's results stay,
// and the timed run gets a view of memory as it was before. A live launch has its effects in a run of its
// own; see live.c.
#include "host/device/run.h"

#include "base/clock.h"
#include "base/unwind.h"
#include "host/device/live/live.h"
#include "host/device/source_lines.h"
#include "host/device/state.h"
#include "sim/check/check.h"
#include "sim/memory/heap.h"

// The memory that a run starts from, for a run whose results are not kept.
typedef struct {
    MemorySnapshotKind kind;
    MemorySnapshot *base;
} Inputs;

typedef struct {
    const LaunchRuns *runs;
    const Launch *launch;
    LaunchOutcome *outcome;
    Error *error;

    // All of these are released at the end.
    Live *live;
    MemorySnapshot *undo_log, *view;
    Pool *one_thread;
    TimingL2 *warmed_l2;
    ExecResult later; // of a run after the one whose result is the outcome's
} Runner;

static void release_runner(void *context) {
    Runner *runner = context;
    exec_result_release(&runner->later);
    memory_snapshot_destroy(runner->view);
    memory_snapshot_destroy(runner->undo_log);
    if (runner->live)
        live_release(runner->live);
    pool_destroy(runner->one_thread);
    timing_l2_destroy(runner->warmed_l2);
}

// It replaces the runner's last one.
static MemorySnapshot *make_view(Runner *runner, Inputs inputs) {
    memory_snapshot_destroy(runner->view);
    runner->view = NULL;
    return runner->view = memory_snapshot_create(inputs.kind, inputs.base);
}

static bool run_plain(ExecLaunch exec, ExecResult *result, Error *error) {
    exec.may_widen = true;
    ExecMachine *machine = exec_create(&exec, error);
    if (!machine)
        return false;
    Cleanup running;
    cleanup_push(&running, exec_abandon, machine);
    exec_run_all(machine);
    cleanup_pop(&running);
    *result = exec_finish(machine);
    return true;
}

static ExecLaunch describe_run(const Runner *runner, LaunchBuild build, MemorySnapshot *snapshot) {
    ExecLaunch exec = runner->runs->passes[build].exec;
    exec.pool = runner->one_thread ? runner->one_thread : runner->launch->pool;
    exec.snapshot = snapshot;
    if (runner->live)
        live_prepare_replay(runner->live, &exec);
    return exec;
}

static bool run_untimed(Runner *runner, MemorySnapshot *snapshot, ExecResult *result) {
    bool is_checked = runner->outcome->is_checked = !runner->launch->settings.no_check;
    ExecLaunch exec = describe_run(runner, is_checked ? LAUNCH_AS_WRITTEN : LAUNCH_OPTIMIZED, snapshot);
    runner->outcome->program = exec.program;
    return is_checked ? check_run(&exec, result, runner->error) : run_plain(exec, result, runner->error);
}

// A timed run whose only result is what it leaves in L2.
static bool warm_l2(Runner *runner, Inputs inputs) {
    runner->warmed_l2 = timing_l2_create(runner->launch->gpu);
    ExecLaunch exec = describe_run(runner, LAUNCH_OPTIMIZED, make_view(runner, inputs));
    TimingResult timing;
    ExecResult result;
    if (!timing_run_with_l2(&exec, runner->warmed_l2, NULL, &timing, &result, runner->error))
        return false;
    timing_result_release(&timing);
    exec_result_release(&result);
    return true;
}

// It runs on a view of the inputs, or else on their base itself.
static bool run_timed(Runner *runner, Inputs inputs, bool gives_results, ExecResult *result) {
    const Launch *launch = runner->launch;
    LaunchOutcome *outcome = runner->outcome;
    if (launch->settings.l2 == LAUNCH_L2_WARM && !warm_l2(runner, inputs))
        return false;
    TimingL2 *l2 =
        launch->settings.l2 == LAUNCH_L2_DEVICE ? device_l2(runner->runs->device) : runner->warmed_l2;
    ExecLaunch exec =
        describe_run(runner, LAUNCH_OPTIMIZED, gives_results ? inputs.base : make_view(runner, inputs));
    if (l2 ? !timing_run_with_l2(&exec, l2, launch->listener, &outcome->timing, result, runner->error)
           : !timing_run(&exec, launch->gpu, launch->listener, &outcome->timing, result, runner->error))
        return false;
    outcome->program = exec.program;
    outcome->is_timed = result->is_complete;
    if (!outcome->is_timed)
        timing_result_release(&outcome->timing);
    return true;
}

// Work-groups that race would run in whatever order the host's threads happened to take, and with the values
// that they read, their paths and times would change from run to run.
static void keep_races_to_one_thread(Runner *runner) {
    if (runner->outcome->result.has_global_race)
        runner->one_thread = pool_create(1);
}

// The checked run describes the source better, so another run adds only kinds that are new.
static void add_new_kinds(Findings *findings, const Findings *other) {
    Findings fresh = {0};
    LIST_EACH (finding, other->list) {
        if (!findings_have_kind(findings, finding->kind))
            LIST_PUSH(&fresh.arena, fresh.list, *finding);
    }
    findings_merge(findings, &fresh);
    findings_release(&fresh);
}

#define SWAP(a, b)                 \
    do {                           \
        __typeof__(a) first = (a); \
        (a) = (b);                 \
        (b) = first;               \
    } while (0)

// What only the checks know.
static void swap_checked_parts(ExecResult *a, ExecResult *b) {
    SWAP(a->findings, b->findings);
    SWAP(a->touches, b->touches);
    SWAP(a->has_global_race, b->has_global_race);
}

// The optimiser may keep a flag that is not volatile in a register, which the race on its line already says.
static bool hangs_by_race(const Findings *timed, const Findings *checked) {
    LIST_EACH (hang, timed->list) {
        LIST_EACH (race, checked->list) {
            uint32_t line = hang->site.location.line;
            if (hang->kind == FINDING_HANG && race->kind == FINDING_RACE && !race->is_warning &&
                (race->site.location.line == line || race->other.location.line == line))
                return true;
        }
    }
    return false;
}

static bool run_twice(Runner *runner) {
    const Launch *launch = runner->launch;
    ExecResult *result = &runner->outcome->result, *timed = &runner->later;
    runner->undo_log = memory_snapshot_create(MEMORY_UNDO_LOG, launch->snapshot);
    if (!run_untimed(runner, runner->undo_log, result))
        return false;
    // The optimised build may have made an endless loop of an endless recursion.
    if (!result->is_complete || findings_have_kind(&result->findings, FINDING_STACK_OVERFLOW))
        return true;
    bool timed_gives_results = !launch->settings.seed && !findings_have_error(&result->findings);
    Inputs inputs = {MEMORY_VIEW_OF_PAST, runner->undo_log};
    if (timed_gives_results) {
        memory_snapshot_revert(runner->undo_log);
        memory_snapshot_destroy(runner->undo_log);
        runner->undo_log = NULL;
        inputs = (Inputs){MEMORY_VIEW, launch->snapshot};
    }
    keep_races_to_one_thread(runner);
    if (!run_timed(runner, inputs, timed_gives_results, timed))
        return false;
    if (hangs_by_race(&timed->findings, &result->findings))
        return true;
    add_new_kinds(&result->findings, &timed->findings);
    result->is_complete = timed->is_complete;
    if (timed_gives_results) {
        swap_checked_parts(result, timed);
        SWAP(*result, *timed);
    }
    return true;
}

// Only the live run can tell whether the kernel hangs: a later one may be waiting for a host that it lacks.
static void drop_hangs(Findings *findings) {
    uint32_t kept = 0;
    LIST_EACH (finding, findings->list) {
        if (finding->kind != FINDING_HANG)
            findings->list.items[kept++] = *finding;
    }
    findings->list.count = kept;
}

static bool run_live(Runner *runner, Live *live) {
    const LaunchSettings *settings = &runner->launch->settings;
    ExecResult *result = &runner->outcome->result, *later = &runner->later;
    bool has_optimized = launch_builds(settings) >> LAUNCH_OPTIMIZED;
    ExecLaunch exec = describe_run(runner, has_optimized ? LAUNCH_OPTIMIZED : LAUNCH_AS_WRITTEN, NULL);
    runner->outcome->program = exec.program;
    runner->live = live;
    if (!live_run(live, runner->runs->device, runner->runs->report, exec, result, runner->error))
        return false;
    Inputs inputs = {MEMORY_VIEW, live->mirror.inputs};
    bool is_repeatable = result->is_complete;
    if (!settings->no_check) {
        if (!run_untimed(runner, make_view(runner, inputs), later))
            return false;
        memory_snapshot_mark_set(live->mirror.view);
        is_repeatable &= later->is_complete;
        drop_hangs(&later->findings);
        add_new_kinds(&later->findings, &result->findings);
        swap_checked_parts(result, later);
        exec_result_release(later);
    }
    keep_races_to_one_thread(runner);
    return settings->no_timing || !is_repeatable || run_timed(runner, inputs, false, later);
}

// After an unchecked run with faults, runs the build as written on a view of the results, for its lines. If
// that fails, the optimised build's lines stand.
static void correct_lines(Runner *runner) {
    LaunchPass pass;
    Error ignored;
    if (!launch_prepare(runner->launch, LAUNCH_AS_WRITTEN, &pass, &ignored))
        return;
    pass.exec.snapshot = make_view(runner, (Inputs){MEMORY_VIEW, runner->launch->snapshot});
    exec_result_release(&runner->later);
    if (run_plain(pass.exec, &runner->later, &ignored))
        source_lines_adopt(&runner->outcome->result.findings, &runner->later.findings);
}

static void warn_of_registers(const LaunchRuns *runs, Findings *findings) {
    const Launch *launch = runs->report->launch;
    const LaunchPass *pass = &runs->passes[LAUNCH_OPTIMIZED];
    if (!(launch_builds(&launch->settings) >> LAUNCH_OPTIMIZED) || !pass->excessive_registers)
        return;
    uint32_t size = exec_group_size(&launch->grid), fitting = gpu_fitting_registers(launch->gpu, size, 1);
    Finding *finding =
        findings_note(findings, (Finding){.kind = FINDING_RESOURCES, .is_warning = true, .count = 1});
    finding->message =
        arena_format(&findings->arena,
                     "a GPU would refuse this launch: the kernel takes about %u registers, and in a "
                     "work-group of %u each work-item can have %u. It ran here with the rest spilled",
                     pass->excessive_registers, size, fitting);
    finding->advice = arena_format(
        &findings->arena, "Use smaller work-groups, or cap the registers with %s or --max-registers %u.",
        pass->exec.program->signature.is_cuda ? "__launch_bounds__" : "reqd_work_group_size", fitting);
}

bool launch_run_all(const LaunchRuns *runs, LaunchOutcome *outcome, Error *error) {
    const Launch *launch = runs->report->launch;
    const LaunchSettings *settings = &launch->settings;
    double start = clock_seconds();
    Live live = {0};
    Runner runner = {.runs = runs, .launch = launch, .outcome = outcome, .error = error};
    Cleanup owned;
    cleanup_push(&owned, release_runner, &runner);
    bool has_run;
    if (runs->is_live)
        has_run = run_live(&runner, &live);
    else if (settings->no_timing)
        has_run = run_untimed(&runner, launch->snapshot, &outcome->result);
    else if (settings->no_check && !settings->seed)
        has_run = run_timed(&runner, (Inputs){MEMORY_VIEW, launch->snapshot}, true, &outcome->result);
    else
        has_run = run_twice(&runner);
    if (has_run && settings->no_check && outcome->result.is_complete && outcome->result.findings.list.count)
        correct_lines(&runner);
    if (has_run)
        warn_of_registers(runs, &outcome->result.findings);
    if (!launch->snapshot)
        memory_heap_settle(launch->memory, runner.live ? live.mirror.view : NULL);
    cleanup_run(&owned);
    outcome->simulate_seconds = clock_seconds() - start;
    return has_run;
}

unsigned launch_pass_count(const LaunchSettings *settings) {
    bool has_untimed_run = !settings->no_check || settings->no_timing || settings->seed;
    return has_untimed_run + (settings->no_timing ? 0 : settings->l2 == LAUNCH_L2_WARM ? 2 : 1);
}

void launch_outcome_release(LaunchOutcome *outcome) {
    exec_result_release(&outcome->result);
    timing_result_release(&outcome->timing);
    *outcome = (LaunchOutcome){0};
}
