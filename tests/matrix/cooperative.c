// SPIR-V's cooperative matrices, through simt-run.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define SOURCE "tests/matrix/kernels/cooperative.comp"
#define MODULE "tests/matrix/kernels/cooperative.spv"
#define RUN(path, which, ...) \
    TEST_SIMT_RUN(path, "--grid", "1", "--arg", "int[2]", "--arg", test_format("%d", which), __VA_ARGS__)

enum { RIGHT_CASES = 6, PARTIAL_CASE = 6, OVERRUN_CASE = 7 };

// NVIDIA's, AMD's and Intel's, and some that take several of the machine's products each way.
static const struct {
    int m, n, k, lanes;
} shapes[] = {{16, 16, 16, 32}, {16, 8, 8, 32}, {8, 8, 32, 32}, {24, 32, 24, 32}, {16, 16, 16, 64}};

// The checked build gives the findings, and the optimised one the counts.
TEST_TIMES(results_equal_those_of_loops, RIGHT_CASES *COUNT_OF(shapes)) {
    int m = shapes[_i / RIGHT_CASES].m, n = shapes[_i / RIGHT_CASES].n,
        lanes = shapes[_i / RIGHT_CASES].lanes;
    ck_assert_status(RUN(MODULE, _i % RIGHT_CASES, "--constant", test_format("M=%d", m), "--constant",
                         test_format("N=%d", n), "--constant",
                         test_format("K=%d", shapes[_i / RIGHT_CASES].k), "--constant",
                         test_format("0=%d", lanes), "--set", test_format("warp_size=%d", lanes), "--expect",
                         test_format("counts=%d,0", m * n), "--finding", "none"),
                     0);
}

TEST(part_of_a_sub_group_is_a_finding) {
    const char *finding = test_format("inactive-lane:%d", marked_line(SOURCE, "part of a sub-group"));
    ck_assert_status(RUN(MODULE, PARTIAL_CASE, "--finding", finding), 1);
}

TEST(each_element_has_its_bounds_checked) {
    const char *finding = test_format("out-of-bounds:%d", marked_line(SOURCE, "past the end"));
    ck_assert_status(RUN(MODULE, OVERRUN_CASE, "--finding", finding), 1);
}

static const struct {
    const char *option, *value, *words;
} refusals[] = {
    {"--constant", "K=12", "16 x 12, which are not both multiples of 8"},
    {"--constant", "K=0", "the length 0"},
    {"--set", "matrix_units=no", "needs matrix units"},
    {"--set", "warp_size=16", "needs warps of 32 lanes"},
};

TEST_EACH(what_the_machine_lacks_is_named, refusals) {
    TestCommand run = RUN(MODULE, 0, refusals[_i].option, refusals[_i].value);
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refusals[_i].words);
}

TEST(glsl_runs_where_glslang_knows_the_extension) {
    TestCommand run = RUN(SOURCE, 0, "--expect", "counts=256,0");
    if (!strstr(run.err, "extension not supported: GL_KHR_cooperative_matrix"))
        ck_assert_status(run, 0);
}

TEST(a_length_may_make_no_sense_until_all_constants_are_set) {
    const char *path = test_write(
        "k.comp",
        "#version 450\n"
        "layout(constant_id = 0) const uint A = 1;\nlayout(constant_id = 1) const uint B = 0;\n"
        "layout(binding = 0) buffer Out { int count; };\n"
        "shared int tile[A / B / 2];\nvoid main() { tile[0] = int(tile.length()); count = tile[0]; }\n");
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--arg", "int[1]", "--constant", "B=4", "--constant",
                                    "A=40", "--expect", "count=5");
    ck_assert_status(run, 0);
    run = TEST_SIMT_RUN(path, "--grid", "1", "--arg", "int[1]", "--constant", "B=4");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "the length 0");
}
