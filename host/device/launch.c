#include "host/device/launch.h"

#include <string.h>

#include "base/clock.h"
#include "host/device/source_lines.h"
#include "sim/check/check.h"

typedef enum { RUN_PLAIN, RUN_CHECKED, RUN_TIMED } RunKind;

typedef struct {
    const Launch *launch;
    LaunchPass passes[LAUNCH_BUILD_COUNT];
    LaunchOutcome *outcome;
    Error *error;
} Runner;

static bool has_untimed_run(const LaunchSettings *settings) {
    return !settings->no_check || settings->no_timing || settings->seed;
}

unsigned launch_pass_count(const LaunchSettings *settings) {
    return has_untimed_run(settings) + !settings->no_timing;
}

static bool run_plain(ExecLaunch exec, ExecResult *result, Error *error) {
    exec.may_widen = true;
    ExecMachine *machine = exec_create(&exec, error);
    if (!machine)
        return false;
    exec_run_all(machine);
    *result = exec_finish(machine);
    return true;
}

// `memory` is the launch itself or a copy of it.
static bool run_over(Runner *runner, RunKind kind, const Launch *memory, ExecResult *result) {
    ExecLaunch exec = runner->passes[kind == RUN_CHECKED ? LAUNCH_AS_WRITTEN : LAUNCH_OPTIMIZED].exec;
    Arena arena = {0};
    exec.arguments = memory->arguments;
    if (memory->variables && exec.program->variable_count)
        exec.variable_memory = launch_variable_table(memory->variables, exec.program, &arena);
    bool has_run = kind == RUN_PLAIN     ? run_plain(exec, result, runner->error)
                   : kind == RUN_CHECKED ? check_run(&exec, result, runner->error)
                                         : timing_run(&exec, memory->gpu, memory->listener,
                                                      &runner->outcome->timing, result, runner->error);
    arena_release(&arena);
    if (!has_run)
        return false;
    runner->outcome->program = exec.program;
    runner->outcome->is_checked |= kind == RUN_CHECKED;
    runner->outcome->is_timed = kind == RUN_TIMED && result->is_complete;
    if (!runner->outcome->is_timed) {
        timing_result_release(&runner->outcome->timing);
        runner->outcome->timing = (TimingResult){0};
    }
    return true;
}

// The untimed run describes the source better, so the timed run adds only kinds that are new.
static void add_new_kinds(Findings *findings, const Findings *timed) {
    Findings fresh = {0};
    LIST_EACH (finding, timed->list) {
        if (!findings_have_kind(findings, finding->kind))
            LIST_PUSH(&fresh.arena, fresh.list, *finding);
    }
    findings_merge(findings, &fresh);
    findings_release(&fresh);
}

static void swap_findings(ExecResult *a, ExecResult *b) {
    Findings findings = a->findings;
    a->findings = b->findings;
    b->findings = findings;
}

// Gives the launch the buffers and variables that a run left in its copy.
static void adopt_results(const Launch *launch, const Launch *copy) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (copy->arguments[i].bytes != launch->arguments[i].bytes)
            memcpy(launch->arguments[i].bytes, copy->arguments[i].bytes, copy->arguments[i].size_bytes);
    }
    if (!copy->variables)
        return;
    LIST_EACH (variable, copy->variables->list) {
        IsaVariable named = {.name = variable->name, .size_bytes = variable->size_bytes};
        memcpy(launch_variable_bytes(launch->variables, &named), variable->bytes, variable->size_bytes);
    }
}

// Work-groups that race would run in whatever order the host's threads happened to take, and with the values
// that they read, their paths and times would change from run to run.
static bool run_timed_after(Runner *runner, const ExecResult *first, const Launch *memory,
                            ExecResult *result) {
    ExecLaunch *exec = &runner->passes[LAUNCH_OPTIMIZED].exec;
    Pool *one_thread = findings_have_kind(&first->findings, FINDING_RACE) ? pool_create(1) : NULL;
    exec->pool = one_thread ? one_thread : exec->pool;
    bool has_run = run_over(runner, RUN_TIMED, memory, result);
    if (one_thread)
        pool_destroy(one_thread);
    return has_run;
}

// The timed run gives the results, unless a seed asks for another order or the first run finds an error. Past
// an error the two builds may differ, and the findings describe the first.
static bool run_twice(Runner *runner, RunKind first_kind) {
    const Launch *launch = runner->launch;
    LaunchCopy copy;
    if (!launch_copy(launch, &copy, runner->error))
        return false;
    bool is_seeded = launch->settings.seed != 0;
    ExecResult first = {0}, second = {0};
    bool has_run = run_over(runner, first_kind, is_seeded ? launch : &copy.launch, &first);
    bool is_timed = has_run && first.is_complete;
    bool first_gives_results = !is_timed || is_seeded || findings_have_error(&first.findings);
    if (!first_gives_results)
        launch_copy_release(&copy);
    if (is_timed) {
        has_run = run_timed_after(runner, &first, is_seeded ? &copy.launch : launch, &second);
        if (has_run && first_gives_results && !is_seeded)
            adopt_results(launch, &copy.launch);
        add_new_kinds(&first.findings, &second.findings);
        first.is_complete = second.is_complete;
    }
    launch_copy_release(&copy);
    if (!first_gives_results)
        swap_findings(&first, &second);
    runner->outcome->result = first_gives_results ? first : second;
    exec_result_release(first_gives_results ? &second : &first);
    return has_run;
}

// After an unchecked run with faults, runs the build as written on a copy of the results, for its lines. If
// that fails, the optimised build's lines stand.
static void correct_lines(const Launch *launch, Findings *findings) {
    LaunchCopy copy;
    LaunchPass pass;
    ExecResult as_written = {0};
    Error ignored;
    if (!launch_copy(launch, &copy, &ignored))
        return;
    if (launch_prepare(&copy.launch, LAUNCH_AS_WRITTEN, &pass, &ignored) &&
        run_plain(pass.exec, &as_written, &ignored))
        source_lines_adopt(findings, &as_written.findings);
    exec_result_release(&as_written);
    launch_copy_release(&copy);
}

bool launch_run(const Launch *launch, LaunchOutcome *outcome, Error *error) {
    const LaunchSettings *settings = &launch->settings;
    Runner runner = {.launch = launch, .outcome = outcome, .error = error};
    *outcome = (LaunchOutcome){0};
    double start = clock_seconds();
    if (!launch_prepare_all(launch, runner.passes, error))
        return false;
    double compiled = clock_seconds();
    RunKind untimed = settings->no_check ? RUN_PLAIN : RUN_CHECKED;
    bool has_run =
        launch_pass_count(settings) == 2
            ? run_twice(&runner, untimed)
            : run_over(&runner, settings->no_timing ? untimed : RUN_TIMED, launch, &outcome->result);
    if (has_run && settings->no_check && outcome->result.is_complete && outcome->result.findings.list.count)
        correct_lines(launch, &outcome->result.findings);
    outcome->compile_seconds = compiled - start;
    outcome->simulate_seconds = clock_seconds() - compiled;
    if (!has_run)
        launch_outcome_release(outcome);
    return has_run;
}

void launch_outcome_release(LaunchOutcome *outcome) {
    exec_result_release(&outcome->result);
    timing_result_release(&outcome->timing);
    *outcome = (LaunchOutcome){0};
}
