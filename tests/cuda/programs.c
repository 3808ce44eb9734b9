// Whole CUDA and HIP programs, through simt-run.
#include "frontend/source/source.h"
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define PROGRAM "tests/cuda/kernels/program.cu"
#define RUN_KERNEL(name, block, ...) \
    TEST_SIMT_RUN(PROGRAM, "--kernel", name, "--grid", "1", "--block", block, __VA_ARGS__)

TEST(variables_structs_and_shared_memory_come_from_the_launch) {
    ck_assert_status(RUN_KERNEL("weigh", "2", "--arg", "float[2]", "--arg", "10,0.5", "--shared", "8",
                                "--expect", "out=120.5,110.5"),
                     0);
    ck_assert_status(RUN_KERNEL("weigh", "2", "--arg", "float[2]", "--arg", "10,0.5", "--shared", "8",
                                "--variable", "weights=3,4", "--variable", "bias=0", "--expect",
                                "out=40.5,30.5"),
                     0);
}

TEST(printf_prints_and_assert_stops_its_thread) {
    TestCommand run = RUN_KERNEL("greet", "2", "--arg", "int[1]");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "0 of 32: 1.50 text x 1099511627776\n1 of 32: 1.50 text x 1099511627776\n");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "threadIdx.x < 1");
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(PROGRAM, "assertion"));
}

static const struct {
    const char *kernel, *argument, *expectation;
} named[] = {
    {"shapes::fill(int*)", "int[1]", "out=1"},
    {"shapes::fill(float*)", "float[1]", "out=2"},
    {"set<float, 256u>", "float[1]", "out=256"},
    {"set<int,7>", "int[1]", "out=7"}, // which main does not launch
};

TEST_EACH(overloads_and_templates_go_by_their_source_names, named) {
    ck_assert_status(
        RUN_KERNEL(named[_i].kernel, "1", "--arg", named[_i].argument, "--expect", named[_i].expectation), 0);
}

static const struct {
    const char *kernel, *mark, *kind;
} faulty[] = {
    {"reads_beyond_its_mask", "beyond", "inactive-lane"},
    {"is_not_in_its_mask", "unnamed", "inactive-lane"},
    {"misses_a_lane", "missing", "inactive-lane"},
    {"trusts_lockstep", "lockstep", "race"},
    {"calls_nothing", "null", "assertion"},
};

TEST_EACH(masks_and_calls_are_checked, faulty) {
    TestCommand run = RUN_KERNEL(faulty[_i].kernel, "32", "--arg", "int[32]");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), faulty[_i].kind);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(PROGRAM, faulty[_i].mark));
}

static const struct {
    const char *kernel, *mark, *name;
} refused[] = {
    {"uses_ptx", "ptx", "in inline PTX: the instruction 'wgmma.fence.sync.aligned'"},
};

TEST_EACH(what_cannot_run_is_refused_by_name_and_line, refused) {
    TestCommand run = RUN_KERNEL(refused[_i].kernel, "1", "--arg", "int[1]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, test_format("program.cu:%d: %s is not supported",
                                            marked_line(PROGRAM, refused[_i].mark), refused[_i].name));
}

TEST(a_texture_reference_is_refused_with_what_to_write) {
    TestCommand run = RUN_KERNEL("uses_a_texture", "1", "--arg", "int[1]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, test_format("program.cu:%d: ", marked_line(PROGRAM, "texture")));
    ck_assert_contains(run.err, "pass the kernel a cudaTextureObject_t");
}

TEST_TIMES(hip_sees_the_whole_warp, 2) {
    ck_assert_status(TEST_SIMT_RUN("tests/cuda/kernels/program.hip", "--grid", "1", "--block", "64",
                                   "--shared", "512", "--arg", "float[3]", "--no-timing", "--set",
                                   _i ? "warp_size=64" : "warp_size=32", "--expect",
                                   _i ? "out=63,32,14" : "out=31,16,14"),
                     0);
}

TEST(host_code_may_use_the_usual_libraries) {
    ck_assert_status(TEST_SIMT_RUN("tests/cuda/kernels/libraries.cu", "--grid", "1", "--block", "3", "--arg",
                                   "float[3]", "--no-timing", "--expect", "out=0,1,2"),
                     0);
}

TEST(nvcc_options_reach_the_kernel) {
    const char *path = test_write("k.CU", "\xef\xbb\xbf__global__ void k(float *v) {\r\n"
                                          "    v[0] = v[0] * v[0] - 1;\r\n"
                                          "    v[1] = __CUDA_ARCH__ + EXTRA + expf(v[2]);\r\n"
                                          "}\r\n");
    ck_assert_status(
        TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "float[3]=1.000244140625,0,0",
                      "--no-timing", "--build-options",
                      "-arch=sm_90 -std=c++14 -cl-std=CL2.0 -O3 --fmad=false --use_fast_math -DEXTRA=2",
                      "--expect", "v=0.00048828125,903,0"),
        0);
}

TEST(only_the_named_instance_is_compiled) {
    const char *path = test_write(
        "k.cu", "template <int N> __global__ void __launch_bounds__(N) k(int *p, void (*)(int)) { *p = N; }\n"
                "__global__ void other(int *p) { *p = 1; }\n"
                "int main() { k<32><<<1, 1>>>(nullptr, nullptr); k<64><<<1, 1>>>(nullptr, nullptr); }\n");
    FrontendModule *module = source_load(&(SourceRequest){.path = path, .entry = "k<64>"}, NULL, &(Error){0});
    ck_assert_ptr_nonnull(module);
    ck_assert_uint_eq(frontend_kernel_count(module), 1);
    ck_assert_str_eq(frontend_kernel(module, 0)->name, "k<64>");
    frontend_module_destroy(module);
}
