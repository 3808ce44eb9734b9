// Results that the language leaves open, and the ways in which a thread can end.
#include "tests/support/command.h"

static const char *const builds[] = {"--no-check", "--no-timing"};
static const char *const self_checking[] = {"shift_counts_are_clamped", "floats_outside_an_integer",
                                            "known_operands_change_nothing", "functions"};

TEST_EACH(open_results_are_those_of_an_h100, self_checking) {
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        ck_assert_status(TEST_SIMT_RUN("tests/cuda/kernels/open.cu", "--kernel", self_checking[_i], "--grid",
                                       "2", "--block", "32,2", "--arg", "int[2]", "--arg", "1", "--expect",
                                       "verdict[0]=0", builds[build]),
                         0);
    }
}

TEST_EACH(another_gpu_wraps_the_count_and_saturates_the_byte, builds) {
    const char *path = test_write("k.cu", "__global__ void k(unsigned *o, int n) {\n"
                                          "    o[0] = 1u << n; o[1] = (unsigned char)(10.f * n);\n}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--gpu", "tiny", "--grid", "1", "--block", "1", "--arg", "uint[2]",
                                   "--arg", "33", "--expect", "o=2,255", builds[_i]),
                     0);
}

TEST_EACH(a_function_without_its_return_goes_back_to_its_caller, builds) {
    const char *path = test_write("k.cu", "__device__ int bump(int *p) { *p += 1; }\n"
                                          "__global__ void k(int *o) { bump(o); o[1] = 7; }\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "int[2]", "--expect",
                                   "o=1,7", builds[_i]),
                     0);
}

TEST_EACH(restrict_changes_no_result_when_buffers_overlap, builds) {
    const char *path =
        test_write("k.cu", "__global__ void k(int *__restrict__ a, const int *__restrict__ b) {\n"
                           "    a[0] = b[0] + 2; a[1] = b[0];\n}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--buffer", "both=int[2]", "--arg",
                                   "both", "--arg", "both", "--expect", "both=2,2", builds[_i]),
                     0);
}

static const struct {
    const char *name, *text;
} endings[] = {
    {"k.cu", "__global__ void k(int *o) {\n if (!*o) __trap();\n *o = 1; }"},
    {"k.cu", "__global__ void k(int *o) {\n if (!*o) __builtin_trap();\n *o = 1; }"},
    {"k.cu", "__global__ void k(int *o) {\n if (!*o) __builtin_unreachable();\n *o = 1; }"},
    {"k.cl", "kernel void k(global int *o) {\n if (!*o) __builtin_trap();\n *o = 1; }"},
    {"k.cl", "kernel void k(global int *o) {\n if (!*o) __builtin_unreachable();\n *o = 1; }"},
};

TEST_EACH(a_thread_that_traps_is_reported, endings) {
    const char *path = test_write(endings[_i].name, endings[_i].text);
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        TestCommand run =
            TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "int[1]", builds[build]);
        ck_assert_status(run, 1);
        ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "assertion");
        ck_assert_contains(run.err, test_format("%s:2:", endings[_i].name));
    }
}
