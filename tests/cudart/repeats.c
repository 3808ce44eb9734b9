// Launches that host/device/repeats.c takes over from earlier ones.
#include "tests/support/command.h"

TEST(a_repeated_launch_follows_every_change) {
    TestCommand run = TEST_SIMT_RUN("tests/cudart/programs/repeats.cu");
    ck_assert_status(run, 0);
    ck_assert_str_eq(run.out,
                     "00000 0 0\n55555 0 5\n1010101010 0 10\n1010101010 2 10\n1111111111 2 11\n111111\n");
    ck_assert_contains(run.err, "36 launches");
    ck_assert(test_json_number(run.json, "launches.4.counters.cycles") ==
              test_json_number(run.json, "launches.2.counters.cycles"));
}
