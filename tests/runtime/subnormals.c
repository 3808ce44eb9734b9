// Which options and GPUs flush subnormal numbers, through simt-run.
#include "tests/support/command.h"

#define RUN(name, ...)                                                                                    \
    TEST_SIMT_RUN("tests/runtime/kernels/subnormals.cu", "--kernel", name, "--grid", "1", "--block", "1", \
                  "--arg", "float[2]=1e-40,1", __VA_ARGS__)

static const struct {
    const char *options, *expected;
} builds[] = {
    {"-O3", "out=1"},
    {"-ftz=true", "out=0"},
    {"--use_fast_math", "out=0"},
    {"--use_fast_math --ftz=false", "out=1"},
};

TEST_EACH(both_builds_flush_where_the_options_ask, builds) {
    ck_assert_status(RUN("arithmetic", "--arg", "int[18]", "--build-options", builds[_i].options, "--expect",
                         builds[_i].expected),
                     0);
    ck_assert_status(RUN("arithmetic", "--arg", "int[18]", "--build-options", builds[_i].options, "--expect",
                         builds[_i].expected, "--no-timing"),
                     0);
}

TEST(only_arithmetic_on_floats_flushes) {
    ck_assert_status(
        RUN("unaffected", "--arg", "int[3]", "--build-options", "-ftz=true", "--expect", "out=1"), 0);
}

TEST(global_atomic_sums_flush_where_the_profile_says) {
    ck_assert_status(RUN("sums", "--arg", "float[1]", "--arg", "int[2]", "--expect", "out=1,0"), 0);
    ck_assert_status(RUN("sums", "--arg", "float[1]", "--arg", "int[2]", "--set", "flushes_global_sums=no",
                         "--expect", "out=1,1"),
                     0);
}
