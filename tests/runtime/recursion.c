// Recursive device functions, through simt-run.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"
#include "tests/support/kernel.h"

#define KERNELS "tests/runtime/kernels/recursion.cu"
#define RUN(name, ...) \
    TEST_SIMT_RUN(KERNELS, "--kernel", name, "--grid", "2", "--block", "64", "--arg", "int[128]", __VA_ARGS__)

static const char *const kernels[] = {"numbers", "sorts", "frames", "pointers", "together", "reconverges"};
static const char *const modes[] = {"--threads=2", "--no-timing", "--seed=5", "--max-registers=12",
                                    "--set=reconvergence=stack"};

TEST_EACH(recursion_gives_what_a_loop_does, kernels) {
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        ck_assert_status(RUN(kernels[_i], "--expect", "out=1", "--finding", "none", modes[i]), 0);
}

TEST_EACH(functions_of_ptx_recurse, modes) {
    ck_assert_status(TEST_SIMT_RUN("tests/runtime/kernels/recursion.ptx", "--grid", "1", "--block", "48",
                                   "--arg", "int[48]", "--expect", "out=1", "--finding", "none", modes[_i]),
                     0);
}

TEST(each_call_prints_its_own_variables) {
    ck_assert_contains(
        TEST_SIMT_RUN(KERNELS, "--kernel", "prints", "--grid", "1", "--block", "1", "--arg", "int[1]").out,
        "n=0 o=1 p=2 q=3 ");
}

static const struct {
    const char *kernel, *good, *bad, *kind, *mark, *words;
} faults[] = {
    {"overflow", "128", "129", "stack-overflow", "deep call",
     "take at least 1032 bytes, and the limit is 1024"},
    {"large_frames", "3", "5", "stack-overflow", "large frame", "the limit is 1024"},
    {"endless", "-100001", "0", "stack-overflow", "endless", "the simulator has room for"},
    {"overrun", "3", "4", "out-of-bounds", "overrun", "own[4] is past the end of local 'own'"},
    {"overrun", "0", "-1", "out-of-bounds", "overrun", "own[-1] is before the start"},
    {"unset", "1", "3", "uninitialized", NULL, "comes from own[3]"},
    {"unset", "2", "5", "uninitialized", NULL, "comes from 'scalar'"},
    {"late_use", "0", "1", "use-after-free", "late use", "a variable of a call that has returned"},
};

TEST_EACH(faults_in_recursion_are_found_and_their_neighbours_pass, faults) {
    TestCommand run = TEST_SIMT_RUN(KERNELS, "--kernel", faults[_i].kernel, "--grid", "1", "--block", "1",
                                    "--arg", "int[1]", "--arg", faults[_i].bad);
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), faults[_i].kind);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), faults[_i].words);
    if (faults[_i].mark)
        ck_assert_int_eq(test_json_number(run.json, "findings.0.line"),
                         marked_line(KERNELS, faults[_i].mark));
    ck_assert_status(TEST_SIMT_RUN(KERNELS, "--kernel", faults[_i].kernel, "--grid", "1", "--block", "1",
                                   "--arg", "int[1]", "--arg", faults[_i].good, "--finding", "none"),
                     0);
}

TEST(an_overflow_names_its_calls_and_the_limit_can_be_raised) {
    TestCommand run = RUN("overflow", "--arg", "500");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.function"), "nest");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.stack.0.function"), "overflow");
    ck_assert_int_eq(test_json_number(run.json, "findings.0.recursive_calls"), 128);
    ck_assert_contains(run.err, "--set stack_bytes=N");
    ck_assert_status(RUN("overflow", "--arg", "500", "--set", "stack_bytes=4000", "--expect", "out=2"), 0);
}

TEST_TIMES(a_long_recursion_renews_the_budget_and_an_endless_loop_around_one_does_not, 2) {
    int out[1] = {0};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.path = KERNELS, .kernel = "long_run"}), 1, 1,
                                    TEST_ARGS(TEST_BUFFER(out), TEST_VALUE(int, _i)));
    launch.instruction_budget = 100000;
    launch.renews_budget = true;
    launch.stack_bytes = 1024;
    ck_assert_int_eq(findings_have_kind(&test_run(&launch)->findings, FINDING_HANG), _i);
    ck_assert_int_eq(out[0], _i ? 8 : 28657);
}
