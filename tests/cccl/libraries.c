// The system's Thrust, CUB and libcu++. Each compilation takes seconds, so each test asks much of one.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define IN_KERNELS "tests/cccl/programs/in_kernels.cu"
#define ALGORITHMS "tests/cccl/programs/algorithms.cu"
#define RUN_KERNEL(name, ...)                                                                         \
    TEST_SIMT_RUN(IN_KERNELS, "--kernel", name, "--grid", "2", "--block", "128", "--arg", "int[2]=0", \
                  "--arg", "int[512]=iota", __VA_ARGS__)

TEST(kernels_use_cub_and_libcudacxx) {
    ck_assert_status(RUN_KERNEL("correct", "--expect", "out=0,256", "--finding", "none"), 0);

    TestCommand run = RUN_KERNEL("reuses_storage", "--no-timing");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "race");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.file"), IN_KERNELS);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(IN_KERNELS, "second use"));
}

TEST(a_program_uses_thrust_and_cub) {
    const char *program = test_path("algorithms");
    TestCommand build = TEST_COMMAND(test_built("simt-cc"), ALGORITHMS, "-o", program);
    ck_assert_status(build, 0);
    ck_assert_str_eq(build.err, "");

    TestCommand run = TEST_SIMT_RUN("--", program);
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, "17 checks");
    ck_assert_ptr_null(strstr(run.out, "failed"));
    ck_assert_ptr_null(test_json(run.json, "findings.0"));
    ck_assert_contains(run.err, "  cub::DeviceScanKernel<");

    run = TEST_SIMT_RUN("--", program, "mistake");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "out-of-bounds");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "write to buffer1[12345]");
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(ALGORITHMS, "one too many"));
}

// No package has these headers, so they stand for those of a package that is not installed.
TEST(a_missing_header_names_its_package) {
    const char *path = test_write("k.cu", "#include <thrust/absent.h>\n"
                                          "#include <cub/absent.cuh>\n"
                                          "__global__ void own(int *out) { *out = 7; }\n"
                                          "__global__ void needy(int *out) { *out = cub::Absent(); }\n"
                                          "int main() { return thrust::absent(); }\n");
#define RUN(name)                                                                                          \
    TEST_SIMT_RUN(path, "--kernel", name, "--grid", "1", "--block", "1", "--arg", "int[1]", "--no-timing", \
                  "--expect", "out=7")
    ck_assert_status(RUN("own"), 0);
    TestCommand run = RUN("needy");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "Install libthrust-dev, libcub-dev");
    run = TEST_COMMAND(test_built("simt-cc"), "-c", path, "-o", test_path("k.o"));
    ck_assert_int_ne(run.status, 0);
    ck_assert_contains(run.err, "sudo apt install libthrust-dev");
}

TEST(the_users_error_is_not_lost_among_the_librarys_asm) {
    const char *path = test_write("k.cu", "#include <cub/util_ptx.cuh>\n__global__ void k() { mistake; }\n");
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--no-timing");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "k.cu:2:23: error: use of undeclared identifier 'mistake'");
    ck_assert_ptr_null(strstr(run.err, "constraint"));
}
