// Work-items that wait for each other, and results that must not depend on host threads.
#include "tests/support/kernel.h"

static const char source[] =
    "kernel void lock(volatile global int *state) {\n"
    "  while (atomic_cmpxchg(state, 0, 1)) {}\n"
    "  state[1]++;\n"
    "  atomic_xchg(state, 0);\n"
    "}\n"
    "kernel void tickets(volatile global int *state) {\n"
    "  int mine = atomic_inc(state + 2);\n"
    "  while (state[0] != mine) {}\n"
    "  state[1]++;\n"
    "  atomic_inc(state);\n"
    "}\n"
    "kernel void meet(volatile global int *state) {\n"
    "  if (get_local_id(0) == 0) { atomic_inc(state);\n"
    "    while (atomic_add(state, 0) < get_num_groups(0)) {} }\n"
    "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "  atomic_inc(state + 1);\n"
    "}\n"
    "kernel void last_warp_first(global int *state) {\n"
    "  volatile local int flag;\n"
    "  if (get_local_id(0) == 127) flag = 1;\n"
    "  if (get_local_id(0) < 32) while (!flag) {}\n"
    "  atomic_inc(state + 1);\n"
    "}\n"
    "kernel void endless(global int *state) {\n"
    "  for (uint i = 9; i >= 0; i--)\n"
    "    for (int j = 0; j < state[2] + 50; j++) state[1] += j;\n"
    "}\n"
    "kernel void queue(global int *out) {\n"
    "  int spent = 0;\n"
    "  for (int i = 0; i < get_group_id(0) % 7 * 300; i++) spent += i ^ spent;\n"
    "  out[1 + atomic_inc(out)] = get_global_id(0) + (spent == -1);\n"
    "}\n"
    "kernel void talk(global int *state) { printf(\"%d:%v2hld %5.2f %s%c|\", "
    "(int)get_global_id(0), (int2)(-1, 2), 0.5f, \"a\", 'b'); }\n"
    "kernel void count(global int *state) { for (;;) atomic_inc(state); }\n"
    "kernel void stray(global int *state) { for (uint i = 9;; i++) state[i] = 1; }\n"
    "kernel void chatter(global int *state) { for (;;) printf(\".\"); }\n"
    "kernel void turn(global int *state) { for (float x = 1;; x = sin(x)) state[0] = x; }\n"
    "kernel void draw(global int *state) { while (atomic_add(state, 2) != 1) {} }\n";

static int state[3];

static ExecLaunch launch_of(const char *kernel, bool optimize, uint64_t global, uint32_t local) {
    static const ExecArgument argument = TEST_BUFFER(state);
    ExecLaunch launch =
        test_launch(test_compile((TestKernel){.text = source, .kernel = kernel, .optimize = optimize}),
                    global, local, &argument);
    launch.pool = test_pool(3);
    launch.resident_groups = 200;
    return launch;
}

static const Finding *only_hang(const ExecLaunch *launch) {
    const ExecResult *result = test_run(launch);
    ck_assert(!result->is_complete);
    ck_assert_uint_eq(result->findings.list.count, 1);
    ck_assert_int_eq(result->findings.list.items->kind, FINDING_HANG);
    return result->findings.list.items;
}

static const struct {
    const char *kernel;
    uint32_t global, local;
} finishing[] = {
    {"lock", 1024, 64}, {"tickets", 256, 64}, {"meet", 200 * 8, 8}, {"last_warp_first", 512, 128}};

TEST_TIMES(waiting_work_items_all_finish, 4 * COUNT_OF(finishing)) {
    ExecLaunch launch =
        launch_of(finishing[_i / 4].kernel, _i & 1, finishing[_i / 4].global, finishing[_i / 4].local);
    launch.seed = _i & 2;
    ck_assert(test_run_clean(&launch)->is_complete);
    ck_assert_int_eq(state[1], finishing[_i / 4].global);
}

TEST_TIMES(a_lock_within_a_warp_deadlocks_under_a_stack, 2) {
    ExecLaunch launch = launch_of("lock", _i, 32, 32);
    launch.is_independent = false;
    const Finding *hang = only_hang(&launch);
    ck_assert_uint_eq(hang->site.location.line, 2);
    ck_assert_contains(hang->advice, "reconvergence=independent");
}

TEST(waiting_for_a_group_that_cannot_start_is_a_deadlock) {
    ExecLaunch launch = launch_of("meet", false, 203 * 8ULL, 8);
    const Finding *hang = only_hang(&launch);
    ck_assert_uint_eq(hang->site.location.line, 14);
    ck_assert_contains(hang->message, "3 more cannot start");
}

TEST_TIMES(the_loop_that_never_ends_is_named_not_the_one_inside, 2) {
    ExecLaunch launch = launch_of("endless", _i, 1, 1);
    launch.instruction_budget = 2000000;
    ck_assert_uint_eq(only_hang(&launch)->site.location.line, 25);
}

static const char *const slow_loops[] = {"count", "stray", "chatter", "turn"};

TEST_TIMES(slow_instructions_use_up_the_budget_sooner, COUNT_OF(slow_loops)) {
    ExecLaunch launch = launch_of(slow_loops[_i], false, 1, 1);
    launch.instruction_budget = 1000000;
    const ExecResult *result = test_run(&launch);
    ck_assert(findings_have_kind(&result->findings, FINDING_HANG));
    ck_assert_uint_lt(result->warp_instructions, launch.instruction_budget / 2);
}

TEST(groups_that_take_turns_do_not_each_use_up_a_budget) {
    uint64_t instructions[2];
    for (int i = 0; i < 2; i++) {
        ExecLaunch launch = launch_of("draw", true, i ? 16 : 1, 1);
        launch.instruction_budget = 8000000;
        const ExecResult *result = test_run(&launch);
        ck_assert(findings_have_kind(&result->findings, FINDING_HANG));
        instructions[i] = result->warp_instructions;
    }
    ck_assert_uint_lt(instructions[1], 4 * instructions[0]);
}

TEST(atomics_hand_out_the_same_values_on_any_number_of_threads) {
    enum { ITEMS = 300 * 40 };
    static int orders[3][1 + ITEMS];
    ExecLaunch launch = launch_of("queue", true, ITEMS, 40);
    for (unsigned i = 0; i < 3; i++) {
        test_set_arguments(&launch, TEST_ARGS(TEST_BUFFER(orders[i])));
        launch.pool = test_pool(1 + 3 * i);
        test_run_clean(&launch);
        ck_assert_int_eq(orders[i][0], ITEMS);
        ck_assert_mem_eq(orders[i], orders[0], sizeof orders[0]);
    }
}

TEST(printed_text_follows_the_groups) {
    ExecLaunch launch = launch_of("talk", true, 400, 2);
    const char *wanted = "";
    for (int i = 0; i < 400; i++)
        wanted = test_format("%s%d:-1,2  0.50 ab|", wanted, i);
    ck_assert(strcmp(text_string(&test_run_clean(&launch)->printed), wanted) == 0);
}

TEST(a_cancelled_launch_stops_without_a_finding) {
    ExecProgress progress = {.is_cancelled = true};
    ExecLaunch launch = launch_of("endless", false, 1ULL << 40, 1024);
    launch.progress = &progress;
    ck_assert(!test_run_clean(&launch)->is_complete);
}
