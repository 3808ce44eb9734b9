// Kernels in blocks of 1,024 threads, which leave each thread 64 registers.
#include "tests/support/command.h"

static TestCommand run(const char *body, const char *expectation) {
    const char *path = test_write(
        "k.cu",
        test_format("__global__ void k(int *o, unsigned n) { unsigned t = threadIdx.x; %s }\n", body));
    return TEST_SIMT_RUN(path, "--grid", "1", "--block", "1024", "--arg", "int[131072]=1", "--arg", "2",
                         "--expect", expectation);
}

TEST(a_tiles_unsigned_indices_share_their_registers) {
    TestCommand tiled = run("__shared__ int a[1024], b[1024]; int sum = 0;\n"
                            "for (unsigned r = 0; r < n; r++) {\n"
                            "  a[t] = b[t] = o[1024 + r * 1024 + t]; __syncthreads();\n"
                            "  for (int k = 0; k < 32; k++) sum += a[t / 32 * 32 + k] * b[k * 32 + t % 32];\n"
                            "  __syncthreads(); }\n"
                            "o[t] = sum;",
                            "o[1023]=64,1");
    ck_assert_status(tiled, 0);
    ck_assert_double_le(test_json_number(tiled.json, "counters.registers"), 32);
}

TEST(indices_are_recomputed_to_fit_the_block) {
    TestCommand gather = run("int sum = 0;\n"
                             "for (unsigned r = 0; r < n; r++)\n"
                             "  for (unsigned k = 0; k < 96; k++) sum += o[1024 + (t ^ k) * n];\n"
                             "o[t] = sum;",
                             "o[1023]=192,1");
    ck_assert_status(gather, 0);
    ck_assert_double_eq(test_json_number(gather.json, "counters.private_load_sectors"), 0);
}

static TestCommand hold_values(unsigned count) {
    return run(test_format("enum { N = %u }; volatile int *v = o + t * N; int a[N];\n"
                           "for (int i = 0; i < N; i++) a[i] = v[i];\n"
                           "for (int i = 0; i < N; i++) v[i] = a[N - 1 - i];",
                           count),
               "o=1");
}

TEST(a_kernel_that_nearly_fits_spills) {
    TestCommand near = hold_values(66);
    ck_assert_status(near, 0);
    ck_assert_double_eq(test_json_number(near.json, "counters.registers"), 64);
    ck_assert_ptr_null(strstr(near.err, "[resources]"));
}

TEST(a_kernel_whose_data_cannot_fit_runs_with_a_warning) {
    TestCommand far = hold_values(100);
    ck_assert_status(far, 0);
    ck_assert_double_eq(test_json_number(far.json, "counters.registers"), 64);
    ck_assert_str_eq(test_json_string(far.json, "findings.0.kind"), "resources");
    ck_assert_contains(far.err, "--max-registers 64");
}
