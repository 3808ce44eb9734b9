// Corners of CUDA where a plausible translation gives another answer than a GPU.
#include "tests/support/command.h"

#define ONE_THREAD "--grid", "1", "--block", "1"

static const char *const tile_kernels[] = {"tiles_count_in_ranks", "objects_are_shuffled"};

TEST_EACH(groups_tile_and_shuffle, tile_kernels) {
    TestCommand run = TEST_SIMT_RUN("tests/cuda/kernels/tiles.cu", "--kernel", tile_kernels[_i], "--grid",
                                    "1", "--block", "32");
    ck_assert_status(run, 0);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), 0);
}

static const struct {
    const char *mode, *options;
    bool is_hushed;
} shift_runs[] = {{"--no-timing", "-O2", false},
                  {"--no-check", "-O2", false},
                  {"--no-check", "-w", true},
                  {"--no-timing", "-std=c++11 -Wno-shift-count-overflow", true}};

TEST_EACH(constant_shifts_give_what_the_gpu_gives, shift_runs) {
    TestCommand run = TEST_SIMT_RUN(
        "tests/cuda/kernels/shifts.cu", ONE_THREAD, shift_runs[_i].mode, "--build-options",
        shift_runs[_i].options, "--arg", "uint[14]", "--arg", "1", "--expect",
        "out=0xffffffff,0,0xffffffff,0,0,7,0xfffffff0,0xfffffff8,0xffffffff,0xffffffff,5,0xfffffffc,4,0");
    ck_assert_status(run, 0);
    ck_assert(!shift_runs[_i].is_hushed || !strstr(run.err, "warning: shift count"));
}

TEST(a_corrected_shift_keeps_its_warning) {
    const char *path = test_write("k.cu", "__global__ void k(unsigned *out) { *out = 1u << 32; }\n");
    ck_assert_contains(TEST_SIMT_RUN(path, ONE_THREAD, "--arg", "uint[1]").err,
                       "k.cu:1:46: warning: shift count");
}

// Clang by itself rejects the first two.
static const char *const masks[] = {
    "constexpr unsigned mask = (1u << 32) - 1;\n",
    "template <int n> struct Low { enum : unsigned { bits = (1u << n) - 1 }; };\n#define mask "
    "Low<32>::bits\n",
    "template <int n> struct Low { static const unsigned bits = (1u << n) - 1; };\n#define mask "
    "Low<32>::bits\n",
    "#pragma GCC diagnostic ignored \"-Wshift-count-overflow\"\n#define mask ((1u << 32) - 1)\n",
    "_Pragma(\"clang diagnostic ignored \\\"-Weverything\\\"\")\n#define mask ((1u << 32) - 1)\n",
    "int main() { return unknown(); }\n#define mask ((1u << 32) - 1)\n",
};

TEST_EACH(a_constant_shift_is_right_wherever_it_stands, masks) {
    const char *path =
        test_write("k.cu", test_format("%s__global__ void k(unsigned *out) { *out = mask; }\n", masks[_i]));
    ck_assert_status(TEST_SIMT_RUN(path, ONE_THREAD, "--arg", "uint[1]", "--expect", "out=0xffffffff"), 0);
}

static const char *const modes[] = {"--no-timing", "--no-check"};

TEST_EACH(constant_shift_counts_wrap_in_opencl, modes) {
    const char *path =
        test_write("k.cl", "constant uint stored = 1u << 33;\n"
                           "kernel void k(global uint *out) {\n"
                           "    const uint local_one = 1u << 34;\n"
                           "    out[0] = (1u << 32) - 1; out[1] = 0xffu >> 33; out[2] = 1u << -1;\n"
                           "    out[3] = stored; out[4] = local_one; out[5] = ((uint2)(1) << 35).y;\n"
                           "}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--global", "1", modes[_i], "--arg", "uint[6]", "--expect",
                                   "out=0,127,0x80000000,2,4,8"),
                     0);
}

TEST(a_star_takes_a_width_or_a_precision_from_an_argument) {
    const char *path =
        test_write("k.cu", "__global__ void k() {\n"
                           "    printf(\"[%*d] [%.*f] [%*d] [%.*f] [%0*.*f] [%.*s] %td\\n\", 4, 7, 2, 1.5, "
                           "-3, 8, -1, 0.5, 6, 1, 2.0, 2, \"text\", -(1L << 40));\n"
                           "    printf(\"[%*d]\\n\");\n"
                           "}\n");
    TestCommand run = TEST_SIMT_RUN(path, ONE_THREAD);
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, "[   7] [1.50] [8  ] [0.500000] [0002.0] [te] -1099511627776\n[%*d]\n");
}

static const struct {
    const char *options, *expectation;
} architectures[] = {
    {"-arch=sm_90a", "out=900"},
    {"-arch compute_80", "out=800"},
    {"--gpu-architecture=sm_100f", "out=1000"},
    {"-arch=native", "out=900"},
    {"-gencode arch=compute_70,code=sm_70 -gencode=arch=compute_86,code=sm_86 -gencode "
     "arch=compute_120,code=sm_120",
     "out=860"},
};

#define STORES_ARCHITECTURE                                                                          \
    "__global__ void k(int *out) {\n#if __CUDA_ARCH__ >= 800 && __CUDACC_VER_MAJOR__ >= 12\n*out = " \
    "__CUDA_ARCH__;\n#endif\n}\n"

TEST_EACH(an_architecture_is_spelled_as_for_nvcc, architectures) {
    ck_assert_status(TEST_SIMT_RUN(test_write("k.cu", STORES_ARCHITECTURE), ONE_THREAD, "--arg", "int[1]",
                                   "--build-options", architectures[_i].options, "--expect",
                                   architectures[_i].expectation),
                     0);
}

TEST(an_unknown_architecture_is_refused) {
    TestCommand run =
        TEST_SIMT_RUN(test_write("k.cu", STORES_ARCHITECTURE), "--list", "--build-options", "-arch=hopper");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "-arch=hopper names no architecture");
}

TEST(assert_needs_no_header) {
    const char *path = test_write("k.cu", "__global__ void k() { assert(threadIdx.x == 1); }\n");
    ck_assert_str_eq(test_json_string(TEST_SIMT_RUN(path, ONE_THREAD).json, "findings.0.kind"), "assertion");
}

TEST(a_library_keeps_an_array_of_pointers) {
    test_write("include/cub/spread.cuh", "__device__ inline void spread(int *out, int count) {\n"
                                         "    int *places[4];\n"
                                         "    for (int i = 0; i < 4; i++) places[i] = out + 3 - i;\n"
                                         "    for (int i = 0; i < count; i++) *places[i] = i;\n"
                                         "}\n");
    const char *path = test_write("k.cu", "#include \"include/cub/spread.cuh\"\n"
                                          "__global__ void k(int *out, int count) { spread(out, count); }\n");
    ck_assert_status(
        TEST_SIMT_RUN(path, ONE_THREAD, "--arg", "int[4]", "--arg", "4", "--expect", "out=3,2,1,0"), 0);
}

TEST(a_dependent_launch_need_not_wait) {
    const char *path = test_write("k.cu", "__global__ void k(int *out) {\n"
                                          "    cudaGridDependencySynchronize();\n"
                                          "    *out += 2;\n"
                                          "    cudaTriggerProgrammaticLaunchCompletion();\n"
                                          "}\n");
    ck_assert_status(TEST_SIMT_RUN(path, ONE_THREAD, "--arg", "int[1]=5", "--expect", "out=7"), 0);
}
