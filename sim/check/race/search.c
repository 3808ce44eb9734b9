// Happens-before shows a race in any run where nothing orders the two accesses. But a lock orders whatever
// comes before one holder with whatever comes after the next, so an access outside the lock is hidden if its
// work-item happens to come first, or last. A ticket hides a race in the same way.
//
// So where the detector has relied on such an order, the launch runs again with the order of its groups,
// warps and lanes reversed, which turns each of those hand-offs round. A lockset would have to guess which
// atomics are locks, and takes a queue under a lock for a race. Weak causal precedence does not, but it keeps
// the order of two holders that update one total, and so misses the commonest case. A second run needs no
// guess, and each race that it shows is one that a GPU may run into.
#include "sim/check/race/search.h"

#include "base/unwind.h"
#include "sim/check/herald.h"
#include "sim/check/race/causes.h"
#include "sim/check/race/screen.h"

enum { PREVIEW_PASSES = 1 << 15, SPARE_PASSES = 1 << 16 };

typedef struct {
    bool is_upset; // by a race between the threads of the screened run
    bool depends_on_order;
    bool is_cancelled;
} Pursuit;

static unsigned ends_of_loops(void *self, uint32_t pc) {
    const IsaInstr *instr = &((const Checker *)self)->launch.program->instrs[pc];
    return instr->target <= pc || instr->op == OP_EXIT ? WATCH_BEFORE : 0;
}

static void stop_at_global_race(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)state, (void)pc, (void)mask;
    if (detector_conflicts(((const Checker *)self)->detector, 0)->has_global_race)
        warp->group->machine->first_stopped_group = 0;
}

// Returns whether suspects are left.
static bool run_detector(Checker *checker, bool may_be_upset, Pursuit *pursuit) {
    ExecMachine *machine = checker_begin_run(checker);
    Detector *detector = checker->detector = detector_create(machine, checker->map);
    const Check checks[] = {
        detector_check(detector), checker_relay(checker),
        may_be_upset ? (Check){.self = checker, .interest = ends_of_loops, .before = stop_at_global_race}
                     : (Check){0},
        checker->view ? (Check){0} : herald_check(checker)};
    watch_run(machine, checks, COUNT_OF(checks));
    for (unsigned worker = 0; worker < machine->worker_count; worker++)
        conflicts_merge(&checker->conflicts, checker->kernel, detector_conflicts(detector, worker), false);
    pursuit->is_upset = may_be_upset && checker->conflicts.has_global_race;
    pursuit->depends_on_order |= detector_depends_on_order(detector);
    pursuit->is_cancelled = checker_is_cancelled(checker);
    bool is_partial = detector_is_partial(detector);
    detector_destroy(detector);
    checker->detector = NULL;
    ExecResult repeated = checker_finish_run(checker);
    exec_result_release(&repeated);
    return is_partial;
}

static Pursuit follow_suspects(Checker *checker, bool may_be_upset, bool needs_one_thread) {
    const RaceMap *map = checker->map;
    Pursuit pursuit = {0};
    for (bool is_due = map->has_suspects[RACE_LOCAL] || map->has_suspects[RACE_GLOBAL]; is_due;) {
        checker_prepare_repeat(checker, needs_one_thread || map->has_suspects[RACE_GLOBAL]);
        is_due = run_detector(checker, may_be_upset, &pursuit) && !pursuit.is_upset && !pursuit.is_cancelled;
    }
    return pursuit;
}

// Screens the launch afresh and follows its suspects, on a view of its inputs. Other work-items may win
// there, and take other paths.
static void search_aside(Checker *checker, ExecLaunch launch, uint64_t pass_limit, bool is_other_order) {
    Checker aside = {.given = checker->given,
                     .launch = launch,
                     .pass_limit = pass_limit,
                     .kernel = checker->kernel,
                     .error = checker->error};
    Cleanup owned;
    aside.launch.snapshot = NULL;
    aside.launch.reports_touches = false;
    cleanup_push(&owned, checker_release, &aside);
    aside.view = memory_snapshot_create(MEMORY_VIEW_OF_PAST, checker->launch.snapshot);
    aside.launch.snapshot = memory_snapshot_create(MEMORY_UNDO_LOG, aside.view);
    aside.map = race_map_create(checker->map->maps_all);
    checker_prepare_repeat(&aside, !is_other_order);
    ExecMachine *machine = checker_begin_run(&aside);
    race_map_begin_screen(aside.map, machine, aside.kernel);
    watch_run(machine, (const Check[]){screen_check(aside.map), checker_relay(&aside)}, 2);
    race_map_end_screen(aside.map);
    ExecResult screened = checker_finish_run(&aside);
    exec_result_release(&screened);
    follow_suspects(&aside, false, false);
    conflicts_merge(&checker->conflicts, checker->kernel, &aside.conflicts, is_other_order);
    cleanup_run(&owned);
}

// A seeded launch gets the usual order too, so that the seed hides nothing. Groups that wait for each other
// may take far longer in another order, or hang, so each gets work in proportion to the launch's own. A
// launch that talks with its host can only be replayed as it ran.
static void search_other_orders(Checker *checker) {
    uint64_t pass_limit = checker->result->warp_instructions + SPARE_PASSES;
    ExecLaunch launch = checker->launch;
    if (launch.host || !checker->result->is_complete)
        return;
    launch.seed = 0;
    if (checker->launch.seed)
        search_aside(checker, launch, pass_limit, true);
    launch.is_reversed = true;
    search_aside(checker, launch, pass_limit, true);
}

// A finding's sites are worked out by a machine, though this one never runs.
static void put_away_machine(Checker *checker) {
    exec_abandon(checker->machine);
    checker->machine = NULL;
}

bool search_races(Checker *checker) {
    ExecResult *result = checker->result;
    if (!checker->map->has_suspects[RACE_LOCAL] && !checker->map->has_suspects[RACE_GLOBAL])
        return true;
    race_kernel_study(checker->kernel, &checker->lasting);
    Pursuit pursuit = follow_suspects(checker, result->is_complete && checker_may_have_raced(checker),
                                      !result->is_complete);
    if (pursuit.is_upset && !pursuit.is_cancelled) {
        conflicts_release(&checker->conflicts);
        return false;
    }
    if (pursuit.depends_on_order && !pursuit.is_cancelled)
        search_other_orders(checker);
    result->is_complete &= !checker_is_cancelled(checker);
    result->has_global_race = checker->conflicts.has_global_race;
    if (checker->conflicts.lines.count) {
        causes_report(&checker->conflicts, checker->kernel, checker_begin_run(checker), &result->findings);
        put_away_machine(checker);
    }
    return true;
}

void search_preview(Checker *checker) {
    race_kernel_study(checker->kernel, &checker->lasting);
    search_aside(checker, checker->launch, PREVIEW_PASSES, false);
    checker_begin_run(checker);
    herald_announce_conflicts(checker, &checker->conflicts);
    put_away_machine(checker);
    conflicts_release(&checker->conflicts);
}
