// What an H100 refuses and what it runs, under CUDA 13 and NVIDIA's OpenCL.
#include "host/device/launch.h"
#include "tests/support/command.h"

#define CUDA "k.cu", "__global__ void k(int *o) {}"
#define BOUNDED "k.cu", "__global__ void __launch_bounds__(128) k(int *o) {}"
#define SHARED(bytes)                                                                                  \
    "k.cu", "__global__ void k(int *o) { __shared__ char s[" #bytes "]; extern __shared__ char d[];\n" \
            "s[*o] = d[*o] = 1; o[0] = s[0] + d[0]; }"
#define TABLES(declarations) "k.cu", declarations "\n__global__ void k(int *o) { *o = a[*o]; }"
#define OPENCL "k.cl", "kernel void k(global int *o) {}"
#define SHADER                                                                       \
    "k.comp", "#version 450\nlayout(local_size_x = 1) in;\nbuffer B { int o[]; };\n" \
              "void main() { if (o[0] > 0) o[0] = 0; }"

static const struct {
    const char *name, *text, *keys;
    int status;
    const char *message; // NULL for silence
} launches[] = {
    {CUDA, "grid = 1,65535\nblock = 1", 0, NULL},
    {CUDA, "grid = 1,65536\nblock = 1", 2, "65536 blocks along y; the limit is 65535"},
    {CUDA, "grid = 1,1,65536\nblock = 1", 2, "along z; the limit is 65535"},
    {CUDA, "grid = 2147483648\nblock = 1024", 2, "along x; the limit is 2147483647"},
    {CUDA, "grid = 1\nblock = 1,1,65", 2, "65 threads along z is too large: h100 allows 64"},
    {OPENCL, "global = 1,65536\nlocal = 1", 0, NULL},
    {OPENCL, "global = 1,1,128\nlocal = 1,1,128", 2, "h100 allows 64"},
    {OPENCL, "global = 1,1,256", 0, NULL},
    {OPENCL, "global = 2048\nlocal = 2048\nset max_group_size = 2048", 0, NULL},
    {SHADER, "grid = 1,65536", 2, "the limit is 65535"},
    {SHADER, "grid = 1,1,2\ngpu = g80", 0, NULL},
    {BOUNDED, "grid = 1\nblock = 16,8", 0, NULL},
    {BOUNDED, "grid = 1\nblock = 16,9", 2, "the __launch_bounds__ of k allow 128"},
    {BOUNDED, "global = 1024", 0, NULL},
    {SHARED(4096), "global = 1\nshared = 45056", 0, NULL},
    {SHARED(4096), "global = 1\nshared = 45057", 0, "MaxDynamicSharedMemorySize, 45057"},
    {SHARED(4096), "global = 1\nshared = 228352", 0, "a host program must ask for it"},
    {SHARED(4096), "global = 1\nshared = 228353", 2, "the limit of h100 is 232448"},
    {SHARED(49153), "global = 1\nshared = 1", 2, "static shared memory, and the limit of h100 is 49152"},
    {CUDA, "global = 1\nshared = 232449", 2, "the limit of h100 is 232448"},
    {"k.cl", "kernel void k(local int *l, global int *o) {}", "global = 1\narg = local:49153", 2, "is 49152"},
    {TABLES("__constant__ int a[16384];"), "global = 1", 0, NULL},
    {TABLES("__constant__ int a[10000], unused[10000];"), "global = 1", 2, "80000 bytes of constant memory"},
    {TABLES("static __constant__ int a[20000];"), "global = 1", 2, "the limit of h100 is 65536"},
    {TABLES("__device__ const int a[20000] = {1, 2};"), "global = 1", 0, NULL},
    {"k.cl", "kernel void k(constant int *c, global int *o) {}", "global = 1\narg = int[16385]", 0,
     "65540 bytes, and the limit of h100 is 65536"},
};

TEST_EACH(a_launch_is_refused_where_the_gpu_refuses_it, launches) {
    test_write(launches[_i].name, launches[_i].text);
    const char *text =
        test_format("format = 1\nsource = %s\n%s\narg = int[1]\n", launches[_i].name, launches[_i].keys);
    TestCommand run = TEST_SIMT_RUN(test_write("k.launch", text), "--no-timing");
    ck_assert_status(run, launches[_i].status);
    if (launches[_i].message)
        ck_assert_contains(run.err, launches[_i].message);
    else
        ck_assert_str_eq(run.err, "");
}

// What ptxas gives a kernel that could use more, for sm_90.
static const struct {
    uint32_t threads, blocks, registers;
} bounds[] = {{1024, 0, 64}, {1024, 2, 32}, {1024, 3, 64}, {640, 0, 96}, {512, 3, 40},
              {160, 3, 128}, {100, 5, 96},  {96, 7, 80},   {64, 20, 48}, {32, 17, 96},
              {32, 32, 64},  {32, 33, 0},   {256, 9, 0}};

TEST_EACH(launch_bounds_cap_registers_as_ptxas_does, bounds) {
    IsaSignature signature = {.name = "k",
                              .symbol = "k",
                              .attributes = "",
                              .is_cuda = true,
                              .max_group_size = bounds[_i].threads,
                              .min_unit_groups = bounds[_i].blocks};
    Gpu gpu;
    Error error;
    ck_assert(gpu_load(&gpu, "h100", &error));
    Launch launch = {.module = launch_module_describe(&signature, 1), .gpu = &gpu};
    ck_assert_uint_eq(launch_register_cap(&launch), bounds[_i].registers);
    launch_module_destroy(launch.module);
}

static const char *const forty_registers[] = {"__launch_bounds__(512, 3)", "__maxnreg__(40)"};

TEST_EACH(a_kernel_spills_to_stay_within_its_launch_bounds, forty_registers) {
    const char *path = test_write(
        "k.cu", test_format("__global__ void %s k(volatile int *o) {\n"
                            "  int a[64];\n"
                            "  for (int i = 0; i < 64; i++) a[i] = o[threadIdx.x * 64 + i];\n"
                            "  for (int i = 0; i < 64; i++) o[threadIdx.x * 64 + i] = a[63 - i];\n}\n",
                            forty_registers[_i]));
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--block", "2", "--arg", "int[128]");
    ck_assert_status(run, 0);
    ck_assert_double_le(test_json_number(run.json, "counters.registers"), 40);
    ck_assert_double_gt(test_json_number(run.json, "counters.registers"), 32);
}
