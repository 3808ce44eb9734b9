#include "sim/check/herald.h"

#include "sim/check/race/causes.h"

static const double patient_seconds = 1;
// A preview throws away what has been screened, so it is made only within these times and this share of the
// groups.
static const double earliest_preview_seconds = 0.1, latest_preview_seconds = 3;
enum { PREVIEW_SHARE_DIVISOR = 16 };

typedef struct {
    Checker *checker;
    uint32_t *told_counts; // by worker
    atomic_uint_fast64_t groups_ended;
} Herald;

static bool has_listener(const Checker *checker) {
    return checker->given->progress && checker->given->progress->on_finding;
}

static double seconds_taken(const Checker *checker) {
    return stopwatch_seconds(checker->stopwatch);
}

bool herald_is_due(const Checker *checker) {
    return has_listener(checker) &&
           (checker_is_cancelled(checker) || seconds_taken(checker) >= patient_seconds / 2);
}

static void announce(const Checker *checker, const Finding *finding) {
    const ExecProgress *progress = checker->given->progress;
    if (finding->kind != FINDING_HANG) // a run with a share of the budget only seems to hang
        progress->on_finding(progress->context, finding);
}

void herald_announce(const Checker *checker, const Findings *findings) {
    LIST_EACH (finding, findings->list)
        announce(checker, finding);
}

void herald_announce_conflicts(const Checker *checker, const ConflictSet *conflicts) {
    Findings findings = {0};
    causes_report(conflicts, checker->kernel, checker->machine, &findings);
    herald_announce(checker, &findings);
    findings_release(&findings);
}

static void consider_preview(Herald *herald, ExecMachine *machine) {
    Checker *checker = herald->checker;
    uint64_t early_groups = machine->group_count / PREVIEW_SHARE_DIVISOR;
    if (checker->has_previewed || machine->launch.host || herald->groups_ended >= early_groups)
        return;
    herald->groups_ended++;
    if (!checker->map->has_suspects[RACE_LOCAL] && !checker->map->has_suspects[RACE_GLOBAL])
        return;
    double seconds = seconds_taken(checker);
    if (seconds >= earliest_preview_seconds && seconds < latest_preview_seconds) {
        checker->wants_preview = true;
        machine->first_stopped_group = 0;
    }
}

// An unset value may yet turn out to be the work of a race.
static void end_screened_group(void *self, void *state, ExecGroup *group) {
    (void)state;
    Herald *herald = self;
    const Findings *findings = &group->worker->findings;
    uint32_t *told_count = &herald->told_counts[group->worker->index];
    consider_preview(herald, group->machine);
    if (*told_count == findings->list.count || seconds_taken(herald->checker) < patient_seconds)
        return;
    for (; *told_count < findings->list.count; ++*told_count) {
        const Finding *finding = &findings->list.items[*told_count];
        if (finding->kind != FINDING_UNINITIALIZED || !herald->checker->map->has_suspects[RACE_LOCAL])
            announce(herald->checker, finding);
    }
}

static void end_followed_group(void *self, void *state, ExecGroup *group) {
    (void)state;
    Herald *herald = self;
    const ConflictSet *conflicts = detector_conflicts(herald->checker->detector, group->worker->index);
    uint32_t *told_count = &herald->told_counts[group->worker->index];
    if (*told_count == conflicts->news_count || seconds_taken(herald->checker) < patient_seconds)
        return;
    *told_count = conflicts->news_count;
    herald_announce_conflicts(herald->checker, conflicts);
}

Check herald_check(Checker *checker) {
    if (!has_listener(checker))
        return (Check){0};
    Herald *herald = ARENA_NEW(&checker->arena, Herald, 1);
    herald->checker = checker;
    herald->told_counts = ARENA_NEW(&checker->arena, uint32_t, checker->machine->worker_count);
    return (Check){.self = herald, .end_group = checker->detector ? end_followed_group : end_screened_group};
}
