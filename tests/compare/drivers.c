// Drivers that misbehave, lack something, or are not what they claim, played by the mock. It runs no kernel,
// so its buffers keep their inputs.
#include <stdlib.h>

#include "tests/compare/common.h"

#define SOURCE "tests/compare/data/faults.cl"
#define ON_MOCK(kernel, ...) \
    COMPARE(SOURCE, "--kernel", kernel, "--global", "8", "--compare", "gpu", "--arg", __VA_ARGS__)

static const struct {
    const char *fault, *problem;
} faults[] = {
    {"crash:list", "the driver crashed while listing the OpenCL devices (Segmentation fault)"},
    {"crash:launch", "the driver crashed while running count (Segmentation fault); its last output "
                     "was:\nmock driver: giving up"},
    {"hang:launch", "the driver did not answer within 1 s while running count"},
    {"exit:launch", "the driver ended its process while running count (exit status 0)"},
    {"error:launch", "count: the driver could not launch the kernel: CL_OUT_OF_RESOURCES"},
    {"error:build", "CL_BUILD_PROGRAM_FAILURE\nthe mock compiler's log"},
};

TEST_EACH(a_failing_driver_leaves_the_simulators_results, faults) {
    use_mock_driver();
    setenv("MOCK_FAULT", faults[_i].fault, 1);
    const char *limit_seconds = strstr(faults[_i].fault, "hang") ? "1" : "60";
    TestCommand run =
        ON_MOCK("count", "int[8]", "--device-timeout", limit_seconds, "--save", test_path("out"));
    ck_assert_status(run, 2);
    ck_assert_json_eq(run, "compare.verdict", "failed");
    ck_assert_problem(run, faults[_i].problem);
    ck_assert_contains(run.err, faults[_i].problem);
    ck_assert_double_gt(test_json_number(run.json, "counters.time_us"), 0);
    size_t size_bytes = 0;
    const char *saved = test_read(test_path("out/arg0.npy"), &size_bytes);
    const int counted[] = {0, 1, 2, 3, 4, 5, 6, 7};
    ck_assert_mem_eq(saved + size_bytes - sizeof counted, counted, sizeof counted);
}

static const struct {
    const char *kernel, *kind, *option;
} unsafe[] = {{"overrun", "out-of-bounds", "--no-check"},
              {"overrun", "out-of-bounds", "--suppress=out-of-bounds"},
              {"spin", "hang", "--budget=1000"}};

TEST_EACH(an_unsafe_kernel_is_sent_only_by_force, unsafe) {
    use_mock_driver();
    setenv("MOCK_FAULT", "error:launch", 1);
    TestCommand run = ON_MOCK(unsafe[_i].kernel, "int[8]", unsafe[_i].option);
    ck_assert_status(run, 1);
    ck_assert_json_eq(run, "compare.verdict", "withheld");
    ck_assert_problem(run, unsafe[_i].kind);
    run = ON_MOCK(unsafe[_i].kernel, "int[8]", unsafe[_i].option, "--force");
    ck_assert_problem(run, "CL_OUT_OF_RESOURCES");
}

TEST(a_mismatch_is_counted_and_listed) {
    use_mock_driver();
    TestCommand run = ON_MOCK("count", "int[8]=2");
    ck_assert_status(run, 1);
    ck_assert_json_eq(run, "compare.verdict", "differ");
    ck_assert_json_is(run, "compare.buffers.0.differences", 7);
    ck_assert_json_is(run, "compare.buffers.0.first.2.index", 3);
    ck_assert_contains(run.out, "7 of 8 values differ\n    out[0]: simulator 0, device 2\n");
}

TEST(the_tolerance_decides_and_the_worst_is_shown) {
    use_mock_driver();
    TestCommand run = ON_MOCK("nudge", "float[8]=1");
    ck_assert_agrees(run);
    ck_assert_contains(run.out, "equal within the tolerance; worst: 7 ulp at out[7]");
    run = ON_MOCK("nudge", "float[8]=1", "--compare-tolerance", "5ulp");
    ck_assert_status(run, 1);
    ck_assert_json_is(run, "compare.buffers.0.differences", 2);
    ck_assert_json_is(run, "compare.buffers.0.worst_ulps", 7);
    ck_assert_contains(run.out, "tolerance: 5 ulp");
    run = ON_MOCK("nudge", "float[8]=1", "--tolerance", "6ulp");
    ck_assert_json_is(run, "compare.buffers.0.differences", 1);
}

TEST(time_is_compared_only_with_the_devices_own_profile) {
    use_mock_driver();
    TestCommand run = ON_MOCK("count", "int[8]=iota");
    ck_assert_json_is(run, "compare.launches.0.measured_us", 20);
    ck_assert_json_is(run, "compare.launches.0.most_us", 90);
    ck_assert_ptr_null(test_json(run.json, "compare.launches.0.predicted_us"));
    setenv("MOCK_DEVICE", "NVIDIA H100 80GB HBM3", 1);
    run = ON_MOCK("count", "int[8]=iota");
    double predicted_us = test_json_number(run.json, "counters.time_us");
    ck_assert_double_eq_tol(test_json_number(run.json, "compare.launches.0.error_percent"),
                            (predicted_us - 20) * 5, 1e-3);
    ck_assert_contains(run.out, "cold caches");
    run = ON_MOCK("count", "int[8]=iota", "--set", "compute_units=2");
    ck_assert_ptr_null(test_json(run.json, "compare.launches.0.predicted_us"));
}

TEST(a_register_cap_goes_to_the_driver_or_else_times_are_not_compared) {
    use_mock_driver();
    setenv("MOCK_DEVICE", "NVIDIA H100 80GB HBM3", 1);
    TestCommand run = ON_MOCK("count", "int[8]=iota", "--max-registers", "32");
    ck_assert_ptr_null(test_json(run.json, "compare.launches.0.predicted_us"));
    ck_assert_contains(run.out, "a cap of 32 registers, and the device was given no cap");
    setenv("MOCK_EXTENSIONS", "cl_nv_device_attribute_query", 1);
    setenv("MOCK_OPTIONS", test_path("options"), 1);
    run = ON_MOCK("count", "int[8]=iota", "--max-registers", "32", "--record", test_path("recording"));
    ck_assert_ptr_nonnull(test_json(run.json, "compare.launches.0.predicted_us"));
    ck_assert_contains(test_read(test_path("options"), NULL), "-cl-nv-maxrregcount=32");
#define REPLAY(cap)                                                                                        \
    TEST_SIMT_RUN(SOURCE, "--kernel", "count", "--global", "8", "--arg", "int[8]=iota", "--max-registers", \
                  cap, "--replay", test_path("recording"))
    ck_assert_ptr_nonnull(test_json(REPLAY("32").json, "compare.launches.0.predicted_us"));
    run = REPLAY("255");
    ck_assert_agrees(run);
    ck_assert_contains(run.out, "no cap on registers, and the device was given a cap of 32");
}

TEST(a_simulator_is_no_gpu) {
    use_mock_driver();
    setenv("MOCK_PLATFORM", "simt", 1);
    setenv("MOCK_DEVICE", "A GPU", 1);
    TestCommand run = ON_MOCK("count", "int[8]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "no device matches 'gpu'");
    ck_assert_contains(run.err, "A GPU (simulator; OpenCL on simt");
}

TEST(a_limit_of_the_device_is_named) {
    use_mock_driver();
    TestCommand run = ON_MOCK("count", "int[512]", "--global", "512", "--local", "512");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "the launch needs 512 work-items in a group, and the device allows 256");
    run = ON_MOCK("count", "int[300000]");
    ck_assert_problem(run, "the launch needs 1200000 bytes in one buffer");
}

TEST(a_missing_feature_is_named) {
    use_mock_driver();
    setenv("MOCK_FAULT", "error:standard", 1);
    TestCommand run =
        COMPARE("tests/compare/data/builtins.cl", "--build-options", "-cl-std=CL2.0", "--kernel", "lanes",
                "--global", "32", "--arg", "int[384]", "--arg", "double[32]", "--compare", "mock");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "sub-groups (cl_khr_subgroups), which the device lacks");
}

TEST(spirv_goes_as_it_is_where_the_device_takes_it) {
    use_mock_driver();
    const char *module = spirv_file(SOURCE, NULL);
    TestCommand run =
        COMPARE(module, "--kernel", "count", "--global", "8", "--arg", "int[8]=iota", "--compare", "mock");
    ck_assert_problem(run, "the device takes no SPIR-V (cl_khr_il_program)");
    setenv("MOCK_IL", "SPIR-V_1.4", 1);
    run = COMPARE(module, "--kernel", "count", "--global", "8", "--arg", "int[8]=iota", "--compare", "mock");
    ck_assert_agrees(run);
    ck_assert_json_eq(run, "compare.launches.0.route", "spirv");
}

TEST(spirv_goes_to_nvidia_as_ptx) {
    use_mock_driver();
    setenv("MOCK_EXTENSIONS", "cl_nv_device_attribute_query", 1);
    setenv("MOCK_BINARY", test_path("kernel.ptx"), 1);
    const char *module = spirv_file("tests/compare/data/builtins.cl", "-cl-std=CL2.0");
    TestCommand run = COMPARE(module, "--kernel", "lanes", "--global", "48", "--arg", "int[576]", "--arg",
                              "double[48]", "--compare", "gpu");
    ck_assert_json_eq(run, "compare.launches.0.route", "ptx");
    const char *ptx = test_read(test_path("kernel.ptx"), NULL);
    ck_assert_contains(ptx, ".entry lanes(");
    ck_assert_contains(ptx, "shfl.sync.bfly.b32");
    ck_assert_contains(ptx, "bar.warp.sync");
    ck_assert_lacks(ptx, ".entry memory(");
}

TEST(a_function_that_ptx_lacks_is_named) {
    use_mock_driver();
    setenv("MOCK_EXTENSIONS", "cl_nv_device_attribute_query", 1);
    TestCommand run = COMPARE(spirv_file(SOURCE, NULL), "--kernel", "measure", "--global", "1", "--arg",
                              "float[2,2,4]", "--arg", "int[1]", "--compare", "gpu");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "the kernel calls get_image_dim, which the route from SPIR-V to PTX lacks");
}
