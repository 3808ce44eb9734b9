// Most launches run once, under every check and the race screen. Two things make the buffers go back to their
// inputs for further runs:
// - A work-group runs long. Checks can be slow on faulty code, so an unchecked run first learns whether
//   it hangs.
// - The screen finds suspects, which are then traced exactly. Global ones are traced on one thread, so
//   that neither findings nor results depend on how host threads interleave.
#include "sim/check/check.h"

#include <assert.h>
#include <stdlib.h>

#include "base/unwind.h"
#include "sim/check/checks.h"
#include "sim/check/race/screen.h"
#include "sim/check/race/trace.h"

// The shares of the budget for screening a launch that may hang, and for tracing one that does.
enum { TRIAL_BUDGET_DIVISOR = 32, TRACE_BUDGET_DIVISOR = 256 };

typedef struct {
    const ExecLaunch *given;
    ExecLaunch launch;            // as the next run has it
    ExecProgress repeat_progress; // groups that run again are not progress
    Pool *one_thread;
    RaceMap *map;
    // What the current run owns, for when memory runs out.
    ExecMachine *machine;
    Arena arena;
    Trace *trace;
    Tally *tallies;
    unsigned tally_count;
    ExecResult *result;
    Error *error;
} Inquiry;

static bool is_cancelled(const Inquiry *inquiry) {
    return inquiry->given->progress && inquiry->given->progress->is_cancelled;
}

static unsigned relay_interest(void *self, uint32_t pc) {
    const Inquiry *inquiry = self;
    bool is_repeat = inquiry->given->progress && inquiry->launch.progress != inquiry->given->progress;
    const IsaInstr *instr = &inquiry->launch.program->instrs[pc];
    return is_repeat && (instr->target <= pc || instr->op == OP_EXIT) ? WATCH_BEFORE : 0;
}

static void relay_cancellation(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)state, (void)warp, (void)pc, (void)mask;
    Inquiry *inquiry = self;
    if (is_cancelled(inquiry))
        inquiry->repeat_progress.is_cancelled = true;
}

static Check relay_check(Inquiry *inquiry) {
    return (Check){.self = inquiry, .interest = relay_interest, .before = relay_cancellation};
}

static void give_whole_budget(Inquiry *inquiry) {
    inquiry->launch.instruction_budget = inquiry->given->instruction_budget;
    inquiry->launch.renews_budget = inquiry->given->renews_budget;
}

static void give_share_of_budget(Inquiry *inquiry, uint64_t divisor) {
    uint64_t given = inquiry->given->instruction_budget;
    inquiry->launch.instruction_budget = divide_up(given ? given : EXEC_DEFAULT_BUDGET, divisor);
    inquiry->launch.renews_budget = false;
}

static void prepare_repeat(Inquiry *inquiry, bool needs_one_thread) {
    memory_snapshot_revert(inquiry->launch.snapshot);
    inquiry->launch.progress = &inquiry->repeat_progress;
    if (needs_one_thread && !inquiry->one_thread)
        inquiry->launch.pool = inquiry->one_thread = pool_create(1);
}

static ExecResult finish_run(Inquiry *inquiry) {
    ExecMachine *machine = inquiry->machine;
    inquiry->machine = NULL;
    return exec_finish(machine);
}

static void run_checks(Inquiry *inquiry, const CheckSetting *setting) {
    const Check checks[] = {
        check_alignment(setting),    check_barriers(setting),   check_bypasses(setting),
        check_const_writes(setting), check_members(),           check_division(setting),
        check_unset(setting),        check_write_only(setting), screen_check(inquiry->map),
        relay_check(inquiry),
    };
    _Static_assert(COUNT_OF(checks) <= WATCH_MAX_CHECKS, "widen the audiences in watch.c");
    watch_run(inquiry->machine, checks, COUNT_OF(checks));
}

// Replaces the result and the map of any earlier run.
static bool run_screened(Inquiry *inquiry, bool maps_all) {
    ExecMachine *machine = inquiry->machine = exec_create(&inquiry->launch, inquiry->error);
    if (!machine)
        return false;
    Arena *arena = &inquiry->arena;
    CheckSetting setting = {.machine = machine,
                            .arena = arena,
                            .targets = flow_find_targets(machine, arena),
                            .loops = loops_find(inquiry->launch.program, arena)};
    RaceMap *map = race_map_create(maps_all);
    race_map_destroy(inquiry->map);
    inquiry->map = map;
    race_map_begin_screen(map, &setting);
    run_checks(inquiry, &setting);
    race_map_end_screen(map);
    arena_release(arena);
    exec_result_release(inquiry->result);
    *inquiry->result = finish_run(inquiry);
    return true;
}

// The same launch was accepted before, so this cannot fail.
static ExecMachine *create_again(Inquiry *inquiry) {
    inquiry->machine = exec_create(&inquiry->launch, inquiry->error);
    assert(inquiry->machine);
    return inquiry->machine;
}

static bool has_like(const Findings *findings, const Finding *wanted) {
    LIST_EACH (finding, findings->list) {
        if (finding->kind == wanted->kind && finding->site.location.line == wanted->site.location.line)
            return true;
    }
    return false;
}

// If the launch does not end even with its whole budget, that run's result takes over the trial's findings.
static bool confirm_hang(Inquiry *inquiry) {
    prepare_repeat(inquiry, false);
    give_whole_budget(inquiry);
    ExecMachine *machine = create_again(inquiry);
    watch_run(machine, (const Check[]){relay_check(inquiry)}, 1);
    ExecResult unchecked = finish_run(inquiry);
    if (unchecked.is_complete) {
        exec_result_release(&unchecked);
        return false;
    }
    Findings *trial = &inquiry->result->findings;
    uint32_t kept = 0;
    LIST_EACH (finding, trial->list) {
        if (finding->kind != FINDING_HANG && !has_like(&unchecked.findings, finding))
            trial->list.items[kept++] = *finding;
    }
    trial->list.count = kept;
    findings_merge(&unchecked.findings, trial);
    exec_result_release(inquiry->result);
    *inquiry->result = unchecked;
    return true;
}

static uint64_t groups_done(const Inquiry *inquiry) {
    return inquiry->given->progress ? inquiry->given->progress->groups_done : 0;
}

static bool may_have_raced(const Inquiry *inquiry) {
    return inquiry->map->has_suspects[RACE_GLOBAL] && pool_worker_count(inquiry->launch.pool) > 1;
}

// Leaves the launch with the budget that suits further checked runs.
static bool run_within_budget(Inquiry *inquiry) {
    uint64_t done_before = groups_done(inquiry);
    give_share_of_budget(inquiry, TRIAL_BUDGET_DIVISOR);
    if (!run_screened(inquiry, false))
        return false;
    // A race may decide which groups hang, and what they do first.
    if (!inquiry->result->is_complete && !is_cancelled(inquiry) && may_have_raced(inquiry)) {
        prepare_repeat(inquiry, true);
        if (!run_screened(inquiry, false))
            return false;
    }
    bool has_hung = findings_have_kind(&inquiry->result->findings, FINDING_HANG) && !is_cancelled(inquiry);
    bool does_hang = has_hung && confirm_hang(inquiry);
    inquiry->launch.is_known_to_hang = does_hang;
    if (does_hang)
        give_share_of_budget(inquiry, TRACE_BUDGET_DIVISOR);
    else
        give_whole_budget(inquiry);
    if (!has_hung || does_hang)
        return true;
    prepare_repeat(inquiry, false);
    if (groups_done(inquiry) == done_before)
        inquiry->launch.progress = inquiry->given->progress;
    return run_screened(inquiry, false);
}

// Screens again if a run overlooked a region, or let threads race in earnest.
static bool settle_suspects(Inquiry *inquiry) {
    for (bool maps_all = false; inquiry->result->is_complete;) {
        bool has_global_suspects = inquiry->map->has_suspects[RACE_GLOBAL];
        if (!may_have_raced(inquiry) && (maps_all || !inquiry->map->is_incomplete))
            break;
        maps_all |= inquiry->map->is_incomplete;
        prepare_repeat(inquiry, has_global_suspects);
        if (!run_screened(inquiry, maps_all))
            return false;
    }
    return true;
}

static void trace_suspects(Inquiry *inquiry) {
    RaceMap *map = inquiry->map;
    unsigned worker_count = pool_worker_count(inquiry->launch.pool);
    Tally *tallies = inquiry->tallies = alloc_aligned(worker_count, sizeof *tallies);
    inquiry->tally_count = worker_count;
    for (bool is_due = map->has_suspects[RACE_LOCAL] || map->has_suspects[RACE_GLOBAL]; is_due;) {
        prepare_repeat(inquiry, map->has_suspects[RACE_GLOBAL] || !inquiry->result->is_complete);
        ExecMachine *machine = create_again(inquiry);
        inquiry->trace = trace_create(machine, map, tallies);
        watch_run(machine, (const Check[]){trace_check(inquiry->trace), relay_check(inquiry)}, 2);
        is_due = trace_is_partial(inquiry->trace) && !is_cancelled(inquiry);
        if (!is_due)
            tally_report(tallies, worker_count, machine, &inquiry->result->findings);
        trace_destroy(inquiry->trace);
        inquiry->trace = NULL;
        ExecResult repeated = finish_run(inquiry);
        exec_result_release(&repeated);
        inquiry->result->is_complete &= !inquiry->repeat_progress.is_cancelled;
    }
}

static void release_inquiry(void *context) {
    Inquiry *inquiry = context;
    if (inquiry->machine)
        exec_abandon(inquiry->machine);
    trace_destroy(inquiry->trace);
    for (unsigned i = 0; i < inquiry->tally_count; i++)
        free(inquiry->tallies[i].lines.items);
    free(inquiry->tallies);
    arena_release(&inquiry->arena);
    race_map_destroy(inquiry->map);
    memory_snapshot_destroy(inquiry->launch.snapshot);
    if (inquiry->one_thread)
        pool_destroy(inquiry->one_thread);
}

// A launch that could not be checked leaves memory as it was.
static void take_back(void *context) {
    Inquiry *inquiry = context;
    exec_result_release(inquiry->result);
    memory_snapshot_revert(inquiry->launch.snapshot);
}

static bool check_adapted(const ExecLaunch *launch, ExecResult *result, Error *error) {
    Inquiry inquiry = {.given = launch, .launch = *launch, .result = result, .error = error};
    Cleanup owned, unfinished;
    inquiry.launch.snapshot = memory_snapshot_create(MEMORY_UNDO_LOG, launch->snapshot);
    inquiry.launch.reports_touches = true;
    cleanup_push(&owned, release_inquiry, &inquiry);
    cleanup_push(&unfinished, take_back, &inquiry);
    bool has_run = run_within_budget(&inquiry) && settle_suspects(&inquiry);
    if (has_run && !is_cancelled(&inquiry))
        trace_suspects(&inquiry);
    if (has_run && !launch->is_rehearsal)
        memory_snapshot_mark_set(inquiry.launch.snapshot);
    (has_run ? cleanup_pop : cleanup_run)(&unfinished);
    cleanup_run(&owned);
    return has_run;
}

bool check_run(const ExecLaunch *launch, ExecResult *result, Error *error) {
    ExecAdaptor adaptor;
    ExecLaunch touching = *launch;
    touching.reports_touches = true;
    *result = (ExecResult){0};
    if (!exec_adaptor_begin(&adaptor, &touching, error))
        return false;
    bool has_run = check_adapted(&adaptor.launch, result, error);
    exec_adaptor_end(&adaptor, result);
    return has_run;
}
