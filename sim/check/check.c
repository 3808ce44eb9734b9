// Most launches run once, under every check and the race screen. Two things make the buffers go back to their
// inputs for further runs:
// - A work-group runs long. Checks can be slow on faulty code, so an unchecked run first learns whether
//   it hangs.
// - The screen finds suspects, which are then traced exactly. Global ones are traced on one thread, so
//   that neither findings nor results depend on how host threads interleave.
#include "sim/check/check.h"

#include <stdlib.h>

#include "sim/check/buffers.h"
#include "sim/check/checks.h"
#include "sim/check/race/screen.h"
#include "sim/check/race/trace.h"
#include "sim/check/undo.h"

// The shares of the budget for screening a launch that may hang, and for tracing one that does.
enum { TRIAL_BUDGET_DIVISOR = 32, TRACE_BUDGET_DIVISOR = 256 };

typedef struct {
    const ExecLaunch *given;
    ExecLaunch launch;            // as the next run has it
    ExecProgress repeat_progress; // groups that run again are not progress
    Pool *one_thread;
    Undo *undo;
    RaceMap *map;
    ExecResult *result;
    Error *error;
} Inquiry;

static bool refuse(const Inquiry *inquiry) {
    return error_set_as(inquiry->error, ERROR_OUT_OF_MEMORY,
                        "there is not enough memory to check buffers this large; turn the checks off");
}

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
    undo_restore(inquiry->undo);
    inquiry->launch.progress = &inquiry->repeat_progress;
    if (needs_one_thread && !inquiry->one_thread)
        inquiry->launch.pool = inquiry->one_thread = pool_create(1);
}

static void run_checks(Inquiry *inquiry, ExecMachine *machine, const CheckSetting *setting, Screen *screen) {
    const Check checks[] = {
        check_alignment(setting),    check_barriers(setting), check_bypasses(setting),
        check_const_writes(setting), check_members(),         check_division(setting),
        check_unset(setting),        buffers_check(setting),  screen_check(screen),
        undo_check(inquiry->undo),   relay_check(inquiry),
    };
    _Static_assert(COUNT_OF(checks) <= WATCH_MAX_CHECKS, "widen the audiences in watch.c");
    watch_run(machine, checks, COUNT_OF(checks));
}

// Replaces the result and the map of any earlier run.
static bool run_screened(Inquiry *inquiry, bool maps_all) {
    ExecMachine *machine = exec_create(&inquiry->launch, inquiry->error);
    if (!machine)
        return false;
    Arena arena = {0};
    CheckSetting setting = {.machine = machine,
                            .arena = &arena,
                            .targets = flow_find_targets(machine, &arena),
                            .loops = loops_find(inquiry->launch.program, &arena),
                            .histories = buffers_find_histories(machine, &arena)};
    buffers_settle(&inquiry->launch, false);
    race_map_destroy(inquiry->map);
    inquiry->map = race_map_create(&setting, maps_all);
    inquiry->undo = inquiry->undo ? inquiry->undo : undo_create(machine);
    Screen *screen = inquiry->map && inquiry->undo ? screen_create(inquiry->map) : NULL;
    bool has_memory = screen;
    if (has_memory)
        run_checks(inquiry, machine, &setting, screen);
    screen_destroy(screen);
    arena_release(&arena);
    exec_result_release(inquiry->result);
    *inquiry->result = exec_finish(machine);
    return has_memory || refuse(inquiry);
}

// The same launch was accepted before, so this cannot fail.
static ExecMachine *create_again(Inquiry *inquiry) {
    return exec_create(&inquiry->launch, inquiry->error);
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
    watch_run(machine, (const Check[]){undo_check(inquiry->undo), relay_check(inquiry)}, 2);
    ExecResult unchecked = exec_finish(machine);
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

static bool trace_suspects(Inquiry *inquiry) {
    RaceMap *map = inquiry->map;
    unsigned worker_count = pool_worker_count(inquiry->launch.pool);
    Tally *tallies = alloc_aligned(worker_count, sizeof *tallies);
    bool has_memory = true;
    for (bool is_due = map->has_suspects[RACE_LOCAL] || map->has_suspects[RACE_GLOBAL]; is_due;) {
        prepare_repeat(inquiry, map->has_suspects[RACE_GLOBAL] || !inquiry->result->is_complete);
        ExecMachine *machine = create_again(inquiry);
        Trace *trace = trace_create(machine, map, tallies);
        has_memory = trace;
        if (has_memory)
            watch_run(machine,
                      (const Check[]){trace_check(trace), undo_check(inquiry->undo), relay_check(inquiry)},
                      3);
        is_due = has_memory && trace_is_partial(trace) && !is_cancelled(inquiry);
        if (!is_due)
            tally_report(tallies, worker_count, machine, &inquiry->result->findings);
        trace_destroy(trace);
        ExecResult repeated = exec_finish(machine);
        exec_result_release(&repeated);
        inquiry->result->is_complete &= !inquiry->repeat_progress.is_cancelled;
    }
    free(tallies);
    return has_memory || refuse(inquiry);
}

bool check_run(const ExecLaunch *launch, ExecResult *result, Error *error) {
    Inquiry inquiry = {.given = launch, .launch = *launch, .result = result, .error = error};
    *result = (ExecResult){0};
    bool has_run = run_within_budget(&inquiry) && settle_suspects(&inquiry) &&
                   (is_cancelled(&inquiry) || trace_suspects(&inquiry));
    buffers_settle(launch, has_run);
    if (!has_run)
        exec_result_release(result);
    if (!has_run && inquiry.undo)
        undo_restore(inquiry.undo);
    race_map_destroy(inquiry.map);
    undo_destroy(inquiry.undo);
    if (inquiry.one_thread)
        pool_destroy(inquiry.one_thread);
    return has_run;
}
