// Corners of the device language, through simt-run.
#include "tests/support/command.h"

#define RUN(name, grid, block, ...)                                                                        \
    TEST_SIMT_RUN("tests/runtime/kernels/builtins.cu", "--kernel", name, "--grid", grid, "--block", block, \
                  "--arg", "int[1]=1", __VA_ARGS__)

static const char *const correct[][3] = {
    {"aligned", "1", "1"}, {"powers", "1", "1"}, {"atomics", "1", "64"}, {"ordered", "2", "1"}};

TEST_EACH(built_ins_give_their_values, correct) {
    ck_assert_status(
        RUN(correct[_i][0], correct[_i][1], correct[_i][2], "--expect", "out=1", "--finding", "none"), 0);
}

static const char *const racy[] = {"relaxed", "narrow"};

TEST_EACH(an_atomic_orders_no_more_than_it_says, racy) {
    ck_assert_str_eq(test_json_string(RUN(racy[_i], "2", "1", "--quiet").json, "findings.0.kind"), "race");
}
