// Programs print the same here as on a GPU. programs/calls/ has what an H100 printed under CUDA 13.0.
#include "tests/support/command.h"

static TestCommand run_part(const char *part) {
    TestCommand run = TEST_SIMT_RUN("--", test_built("tests/cudart-calls"), part);
    ck_assert_str_eq(run.out, test_read(test_format("tests/cudart/programs/calls/%s.txt", part), NULL));
    return run;
}

static const char *const correct_parts[] = {"device", "errors", "memory", "streams", "kernels"};

TEST_EACH(a_program_that_probes_is_not_at_fault, correct_parts) {
    TestCommand run = run_part(correct_parts[_i]);
    ck_assert_status(run, 0);
    ck_assert_contains(run.err, "No findings; ");
    ck_assert_contains(run.err, " failed.");
}

static const char *const faulty_parts[][2] = {{"near_overrun", "out-of-bounds"},
                                              {"far_overrun", "out-of-bounds"},
                                              {"null_pointer", "out-of-bounds"},
                                              {"assertion", "assertion"},
                                              {"trap", "assertion"}};

TEST_EACH(a_fault_sticks_where_a_gpu_would_raise_it, faulty_parts) {
    TestCommand run = run_part(faulty_parts[_i][0]);
    ck_assert_status(run, 1);
    ck_assert_int_eq(json_array_size(test_json(run.json, "findings")), 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), faulty_parts[_i][1]);
}

TEST(a_failed_call_gets_a_line) {
    TestCommand run = TEST_COMMAND(test_built("tests/cudart-calls"), "device");
    ck_assert_contains(run.err, ": cudaSetDevice: cudaErrorInvalidDevice: there is no device 1");
    ck_assert_contains(run.err, "simt: tests/cudart/programs/calls.cu:");
    ck_assert_lacks(TEST_SIMT_RUN("--no-api-errors", "--", test_built("tests/cudart-calls"), "device").err,
                    "cudaSetDevice");
}

TEST(properties_come_from_the_profile) {
    TestCommand run = TEST_SIMT_RUN("--gpu", "gcn", "--set", "compute_units=3", "--",
                                    test_built("tests/cudart-calls"), "device");
    ck_assert_contains(run.out, " 10:64\n");
    ck_assert_contains(run.out, "\n7.5, 3 x ");
}

TEST(the_report_has_each_launch_with_its_line) {
    TestCommand run = run_part("kernels");
    ck_assert_str_eq(test_json_string(run.json, "launches.1.kernel"), "add");
    ck_assert_str_eq(test_json_string(run.json, "launches.1.host.file"), "tests/cudart/programs/calls.cu");
    ck_assert_contains(run.err, "grid");
    ck_assert_contains(run.err, "4 launches on h100");
}
