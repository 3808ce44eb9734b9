// Program-scope variables keep their values from launch to launch on a real device, as in the simulator.
#include <stdlib.h>

#include "tests/compare/common.h"

#define LAUNCHES "tests/compare/data/variables.launch"

TEST(cuda_variables_reach_the_next_launch_and_a_recording) {
    ck_assert_agrees(COMPARE(LAUNCHES, "--compare", "pocl", "--record", test_path("recording")));
    ck_assert_agrees(TEST_SIMT_RUN(LAUNCHES, "--replay", test_path("recording")));
}

static const char *opencl_launches(const char *second_launch) {
    test_write("k.cl", "global int total = 5;\n"
                       "kernel void add(global int *out) { atomic_add(&total, 1); }\n"
                       "kernel void take(global int *out) { *out = total; }\n");
    return test_write(
        "k.launch",
        test_format(
            "format = 1\nsource = k.cl\nbuild-options = -cl-std=CL2.0\nbuffer out = int[1]\narg = out\n"
            "[launch]\nkernel = add\nglobal = 8\n"
            "[launch]\nkernel = take\nglobal = 1\n%s\n",
            second_launch));
}

TEST(opencl_variables_do_so_too_and_can_be_set) {
    ck_assert_agrees(COMPARE(opencl_launches("expect out = 13"), "--compare", "pocl"));
    ck_assert_agrees(COMPARE(opencl_launches("variable total = 2\nexpect out = 2"), "--compare", "pocl"));
}

TEST(a_device_that_cannot_carry_them_over_says_so) {
    use_mock_driver();
    setenv("MOCK_EXTENSIONS", "cl_nv_device_attribute_query", 1);
    TestCommand run = COMPARE(opencl_launches("max-registers = 32"), "--compare", "mock");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "the variable total cannot keep its value from add");
    ck_assert_problem(COMPARE(opencl_launches("variable total = 2"), "--compare", "mock"),
                      "no way to set the variable total");
}
