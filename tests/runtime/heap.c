// malloc, free, new and delete in kernels, through simt-run.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define KERNELS "tests/runtime/kernels/heap.cu"
#define RUN(name, grid, block, ...) \
    TEST_SIMT_RUN(KERNELS, "--kernel", name, "--grid", grid, "--block", block, __VA_ARGS__)

static const char *const modes[] = {"--threads=3", "--no-check", "--no-timing", "--seed=5", "--warm"};

TEST_EACH(each_thread_has_its_own_block, modes) {
    ck_assert_status(RUN("own_blocks", "6", "64", "--arg", "int[384]", "--expect", "out=1", "--finding",
                         "none", modes[_i]),
                     0);
}

TEST(addresses_repeat_on_any_number_of_threads) {
    const char *folder = test_format("%s.saved", test_write("addresses", ""));
    ck_assert_status(RUN("addresses", "80", "40", "--arg", "ulong[3200]", "--threads=1", "--save", folder),
                     0);
    ck_assert_status(RUN("addresses", "80", "40", "--arg", "ulong[3200]", "--threads=4", "--expect",
                         test_format("out=@%s/arg0.npy", folder)),
                     0);
}

TEST(new_gives_null_and_constructs_nothing) {
    ck_assert_status(RUN("failed_new", "1", "1", "--arg", "int[3]", "--arg", "0x4000000000000001", "--set",
                         "heap_bytes=16", "--expect", "out=1"),
                     0);
}

TEST(delete_destroys_each_element) {
    ck_assert_status(RUN("destructors", "1", "1", "--arg", "int[2]", "--arg", "5", "--expect", "out=5,0",
                         "--finding", "none"),
                     0);
}

TEST(an_exhausted_heap_gives_null) {
    ck_assert_status(RUN("exhaust", "1", "1", "--arg", "int[3]", "--expect", "out=8,1,1"), 0);
    ck_assert_status(
        RUN("exhaust", "1", "1", "--arg", "int[3]", "--set", "heap_bytes=3500000", "--expect", "out=3,1,1"),
        0);
}

static const struct {
    const char *kernel, *good, *bad, *kind, *mark, *words;
} faults[] = {
    {"overrun", "3", "4", "out-of-bounds", "overrun", "which has 16 bytes"},
    {"overrun", "0", "-1", "out-of-bounds", "overrun", "before the start"},
    {"late_use", "0", "1", "use-after-free", "late use", "which was freed at " KERNELS},
    {"free_twice", "1", "2", "invalid-free", "free twice", "double free"},
    {"free_within", "0", "4", "invalid-free", "free within", "byte 4"},
    {"free_buffer", "0", "1", "invalid-free", "free buffer", "'out'"},
    {"unset", "0", "1", "uninitialized", "unset", "byte 4 of heap block"},
    {"shared_block", "1", "0", "race", NULL, "heap block"},
};

TEST_EACH(faults_are_found_and_their_neighbours_pass, faults) {
    TestCommand run = RUN(faults[_i].kernel, "1", "64", "--arg", "int[64]", "--arg", faults[_i].bad);
    ck_assert_status(run, strcmp(faults[_i].kind, "uninitialized") != 0); // a warning, as for any buffer
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), faults[_i].kind);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), faults[_i].words);
    if (faults[_i].mark)
        ck_assert_int_eq(test_json_number(run.json, "findings.0.line"),
                         marked_line(KERNELS, faults[_i].mark));
    ck_assert_status(
        RUN(faults[_i].kernel, "1", "64", "--arg", "int[64]", "--arg", faults[_i].good, "--finding", "none"),
        0);
}

// An error that was expected is still an error.
static void assert_only_expected_errors(TestCommand run) {
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "[use-after-free]");
    ck_assert_msg(!strstr(run.err, "failed: "), "%s", run.err);
}

TEST_EACH(objects_outlive_their_kernel, modes) {
    assert_only_expected_errors(TEST_SIMT_RUN("tests/runtime/kernels/shapes.launch", modes[_i]));
}

TEST(ptx_calls_malloc_and_free) {
    assert_only_expected_errors(TEST_SIMT_RUN("tests/runtime/kernels/heap.ptx", "--grid", "2", "--block", "4",
                                              "--arg", "int[4]", "--expect", "out=0,2,4,6", "--finding",
                                              "use-after-free"));
}
