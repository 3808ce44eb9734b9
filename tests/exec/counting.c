// Loops that outlast the budget: those that are getting on run to their end, and the rest are hangs.
#include "tests/support/kernel.h"

enum { PASSES = 100000, BUDGET = 50000 };

// `data` starts as {0, PASSES, 0}. Each loop does PASS, and `n` is PASSES.
static const ExecResult *run_loop(const char *loop, bool optimize, bool renews_budget, uint32_t *passes) {
    static uint32_t data[3];
    memcpy(data, (uint32_t[]){0, PASSES, 0}, sizeof data);
    const char *text = test_format("#define PASS (data[0] += get_local_id(0) == 0)\n"
                                   "kernel void k(global uint *data, int n) { %s; }\n",
                                   loop);
    ExecLaunch launch = test_launch(test_compile((TestKernel){.text = text, .optimize = optimize}), 1, 1,
                                    TEST_ARGS(TEST_BUFFER(data), TEST_VALUE(int, PASSES)));
    launch.instruction_budget = BUDGET;
    launch.renews_budget = renews_budget;
    const ExecResult *result = test_run(&launch);
    *passes = data[0];
    return result;
}

static const char *const counted[] = {
    "for (int i = 0; i < n; i++) PASS",
    "while (n--) PASS",
    "for (long i = 3L * n; i != 0; i -= 3) PASS",
    "for (size_t i = n - 1; i < n; i--) PASS",
    "for (float x = 0; x < n; x += 1) PASS",
    "for (float x = 0x1p24f - n; x < 0x1p24f; x += 1) PASS",
    "for (int i = 0; i < n && !data[2]; i++) PASS",
    "for (int i = 0;; i++) { if (i >= n) break; PASS; barrier(CLK_GLOBAL_MEM_FENCE); }",
    "for (int i = 0; i < n; i++) data[0] += 1 + atomic_or(data + 2, 0)",
    "while (data[0] < data[1]) PASS",
    "for (int i = 0; i < n / 100; i++) for (int j = 0; j < n / 1000; j++) PASS",
    "for (int i = 0; i < n / 25000; i++) for (int j = 0; j < n / 4; j++) PASS",
};

TEST_TIMES(a_counted_loop_runs_to_its_end, 2 * COUNT_OF(counted)) {
    uint32_t passes;
    const ExecResult *result = run_loop(counted[_i / 2], _i & 1, true, &passes);
    ck_assert_msg(result->is_complete && !result->findings.list.count, "%s", counted[_i / 2]);
    ck_assert_uint_eq(passes, PASSES);
}

static const char *const endless[] = {
    "for (uint i = n; i >= 0; i--) PASS",
    "for (uint i = 0; i != 200 * n + 1; i += 2) PASS",
    "for (long i = 0; i < n; i--) PASS",
    "for (uchar i = 0; i < n; i++) PASS",
    "for (size_t i = 0; i < (size_t)data[2] - 1; i++) PASS",
    "for (float x = 0; x < 1e9f; x += 1) PASS",
    "for (float x = 16700000; x < 17000000; x += 1) PASS",
    "for (int i = 0; i < n; i++) { PASS; n++; }",
    "while (!data[2]) for (int j = 0; j < n; j++) PASS",
    "for (int i = 0; !atomic_or(data + 2, 0); i++) PASS",
    "for (;;) for (int j = 0; j < n; j++) PASS",
    "for (int i = 0; i < 10000 * n; i++) data[3 + i] = 1",
};

TEST_TIMES(a_loop_that_gets_nowhere_is_a_hang, 2 * COUNT_OF(endless)) {
    uint32_t passes;
    const ExecResult *result = run_loop(endless[_i / 2], _i & 1, true, &passes);
    ck_assert_msg(findings_have_kind(&result->findings, FINDING_HANG), "%s", endless[_i / 2]);
    ck_assert_uint_lt(passes, 4 * PASSES);
}

TEST(a_given_budget_is_a_hard_limit) {
    uint32_t passes;
    ck_assert(findings_have_kind(&run_loop(counted[0], false, false, &passes)->findings, FINDING_HANG));
    ck_assert_uint_lt(passes, BUDGET);
}

TEST_TIMES(counted_loops_that_poll_in_many_groups_are_no_deadlock, 2) {
    enum { GROUPS = 64, POLLS = 2000 };
    const char *text = "kernel void k(volatile global int *in, global int *out, int n) {\n"
                       "    for (int i = 0; i < n; i++) out[get_global_id(0)] += *in;\n"
                       "}\n";
    int in[1] = {3}, out[GROUPS] = {0};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.text = text, .optimize = _i}), GROUPS, 1,
                                    TEST_ARGS(TEST_BUFFER(in), TEST_BUFFER(out), TEST_VALUE(int, POLLS)));
    launch.resident_groups = GROUPS;
    launch.instruction_budget = 4ULL * BUDGET;
    launch.renews_budget = true;
    ck_assert(test_run_clean(&launch)->is_complete);
    ck_assert_int_eq(out[GROUPS - 1], 3LL * POLLS);
}
