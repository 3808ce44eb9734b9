#include "sim/timing/scheduler.h"
#include "sim/timing/scoreboard.h"
#include "tests/support/test.h"

enum { WARPS = 3, ISSUES = 8 };

typedef struct {
    GpuScheduler policy;
    uint8_t pipeline;
    uint32_t pipeline_cycles, latency_cycles; // of every second instruction of a warp
    const char *issues;                       // the warp in each cycle
} Case;

static const Case cases[] = {
    {GPU_ROUND_ROBIN, GPU_PIPELINE_INT, 1, 1, "01201201"},
    {GPU_GREEDY_THEN_OLDEST, GPU_PIPELINE_INT, 1, 1, "00000000"},
    {GPU_GREEDY_THEN_OLDEST, GPU_PIPELINE_INT, 1, 3, "00110011"},
    {GPU_GREEDY_THEN_OLDEST, GPU_PIPELINE_INT, 1, 8, "001122...00"},
    {GPU_ROUND_ROBIN, GPU_PIPELINE_INT, 2, 1, "0.1.2.0.1.2.0.1"},
    {GPU_ROUND_ROBIN, PIPELINE_EITHER, 2, 1, "01201201"},
};

TEST_EACH(warps_issue_in_the_order_of_the_policy, cases) {
    const Case *wanted = &cases[_i];
    Candidate candidates[WARPS];
    Scheduler scheduler = scheduler_make(wanted->policy, candidates);
    for (uint32_t warp = 0; warp < WARPS; warp++)
        candidates[scheduler_add(&scheduler, warp)] = (Candidate){0, wanted->pipeline, warp};
    TimedOp op = {.issue_cycles = 1,
                  .pipeline = wanted->pipeline,
                  .pipeline_ticks = wanted->pipeline_cycles * TICKS_PER_CYCLE};
    char issues[32];
    uint32_t counts[WARPS] = {0};
    memset(issues, '.', sizeof issues);
    for (int i = 0; i < ISSUES; i++) {
        scheduler_choose(&scheduler);
        scheduler_issue(&scheduler, &op);
        Candidate *candidate = &candidates[scheduler.next_candidate];
        issues[scheduler.next_cycle] = (char)('0' + candidate->warp);
        candidate->ready_cycle =
            scheduler.next_cycle + (counts[candidate->warp]++ % 2 ? wanted->latency_cycles : 1);
    }
    issues[scheduler.next_cycle + 1] = '\0';
    ck_assert_str_eq(issues, wanted->issues);
}

TEST(round_robin_goes_on_after_a_warp_that_left) {
    Candidate candidates[WARPS];
    Scheduler scheduler = scheduler_make(GPU_ROUND_ROBIN, candidates);
    for (uint32_t warp = 0; warp < WARPS; warp++)
        candidates[scheduler_add(&scheduler, warp)].ready_cycle = 0;
    scheduler.last_candidate = 1;
    scheduler_remove(&scheduler, 1);
    scheduler_choose(&scheduler);
    ck_assert_uint_eq(candidates[scheduler.next_candidate].warp, 2);
}

TEST(a_server_keeps_fractions_of_a_cycle) {
    Server server = {0};
    for (int i = 0; i < 100; i++)
        server_take(&server, 10, ticks_of(1.25));
    ck_assert_uint_eq(server_free_cycle(&server), 135);
    ck_assert_uint_eq(server_take(&server, 500, 0), 500);
}

static TimedOp op_on(uint32_t pc, const IsaRow *result, const IsaRow *awaited) {
    return (TimedOp){
        .pc = pc, .results = result, .result_count = 1, .awaited = awaited, .awaited_count = TIMED_ROW_CHUNK};
}

TEST(a_wait_is_blamed_on_its_load_even_through_a_folded_copy) {
    static const IsaRow rows[][TIMED_ROW_CHUNK] = {{0, 3, 3, 3}, {1, 3, 3, 3}, {2, 1, 3, 3}};
    uint64_t entries[4] = {0};
    uint32_t loads[4] = {0};
    Scoreboard board = {.entries = entries, .loads = loads, .row_count = 4};
    TimedOp load = op_on(5, rows[0], rows[0]), copy = op_on(6, rows[1], rows[0]),
            use = op_on(7, rows[2], rows[2]);
    scoreboard_promise(&board, &load, TIMING_NEVER + 9, TIMING_GLOBAL_MEMORY);
    scoreboard_forward(&board, &copy);
    ck_assert_uint_ge(scoreboard_wait(&board, &use, 0).until_cycle, TIMING_NEVER);
    scoreboard_settle(&board, &load, TIMING_NEVER + 9, 300);
    Wait wait = scoreboard_wait(&board, &use, 0);
    ck_assert(wait.until_cycle == 300 && wait.pc == 5 && wait.reason == TIMING_GLOBAL_MEMORY);
    scoreboard_promise(&board, &use, 304, TIMING_DEPENDENCY);
    use.guard = 2;
    use.guard_latency = 6;
    wait = scoreboard_wait(&board, &use, 0);
    ck_assert(wait.until_cycle == 310 && wait.pc == 7 && wait.reason == TIMING_DEPENDENCY);
}
