// --warm times a launch as a second run would be timed, and runs it once.
#include "tests/support/command.h"

static const char *launch_file(const char *lines) {
    test_write("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] += 1; }");
    return test_write(
        "k.launch",
        test_format("format = 1\nsource = k.cl\nglobal = 65536\nbuffer x = int[65536]\narg = x\n%s", lines));
}

TEST(a_warm_launch_is_faster_and_says_so) {
    const char *path = launch_file("expect x = 1\n");
    TestCommand cold = TEST_SIMT_RUN(path), warm = TEST_SIMT_RUN(path, "--warm");
    ck_assert_status(warm, 0);
    ck_assert_double_lt(test_json_number(warm.json, "counters.time_us"),
                        test_json_number(cold.json, "counters.time_us"));
    ck_assert(json_is_true(test_json(warm.json, "launches.0.warm")));
    ck_assert(json_is_false(test_json(cold.json, "launches.0.warm")));
    ck_assert_contains(warm.out, "with warm caches");
    ck_assert_lacks(cold.out, "warm");
}

TEST(each_launch_of_a_file_is_cold_unless_it_asks) {
    TestCommand run = TEST_SIMT_RUN(launch_file("[launch]\n[launch]\n[launch]\nwarm = yes\nexpect x = 3\n"));
    ck_assert_status(run, 0);
    double first_us = test_json_number(run.json, "launches.0.counters.time_us");
    ck_assert_double_eq(test_json_number(run.json, "launches.1.counters.time_us"), first_us);
    ck_assert_double_lt(test_json_number(run.json, "launches.2.counters.time_us"), first_us);
}
