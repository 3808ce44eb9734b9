// The clock that kernels read, through simt-run.
#include "tests/support/command.h"

#define RUN(name, grid, block, ...)                                                                     \
    TEST_SIMT_RUN("tests/runtime/kernels/clock.cu", "--kernel", name, "--grid", grid, "--block", block, \
                  __VA_ARGS__)

static const char *const modes[] = {"--threads=3", "--no-check", "--no-timing", "--seed=5"};

TEST_EACH(both_builds_count_readings, modes) {
    ck_assert_status(
        RUN("readings", "2", "4", "--arg", "long[8]", "--expect", "out=32,64,96,128,32,64,96,128", modes[_i]),
        0);
}

TEST(a_loop_that_waits_a_second_is_no_hang) {
    ck_assert_status(RUN("wait", "1", "64", "--arg", "int[64]", "--arg", "1000000000", "--expect", "out=1"),
                     0);
}

TEST_EACH(time_goes_on_across_barriers_and_launches, modes) {
    ck_assert_status(TEST_SIMT_RUN("tests/runtime/kernels/clock.launch", modes[_i]), 0);
}
