// The timed build keeps halves as a GPU does, and gives the bits of the build as written.
#include "tests/support/command.h"

static const char source[] =
    "#include <cuda_bf16.h>\n"
    "#include <cuda_fp16.h>\n"
    "#define KERNEL(name, T) __device__ void name##_of(T *, T *, T *); \\\n"
    "    extern \"C\" __global__ void name(unsigned *x, unsigned *y, unsigned *z) \\\n"
    "    { name##_of((T *)x, (T *)y, (T *)z); } __device__ void name##_of(T *a, T *b, T *c)\n"
    "#define i threadIdx.x\n"
    "KERNEL(copy, half2) { c[i] = __hadd2(a[i], b[i]); }\n"
    "KERNEL(apart, half2) { half2 x = a[i], y = b[i]; c[i] = {x.x + y.x, x.y + y.y}; }\n"
    "KERNEL(brain, __nv_bfloat162) { auto x = a[i], y = b[i]; c[i] = {x.x * y.x - y.x, x.y * y.y - y.y}; }\n"
    "KERNEL(spread, half2) { half2 x = a[i], y = b[i]; c[i] = {__hmax(x.y, y.x), __hmax(x.y, y.y)}; }\n"
    "KERNEL(plain, _Float16) { c[i] = a[i] - b[i]; }\n"
    "KERNEL(crossed, half2) { half2 x = a[i], y = b[i]; c[i] = {x.y * y.x, x.x - y.y}; }\n"
    "KERNEL(floats, half2) { float2 x = __half22float2(a[i]), y = __half22float2(b[i]);\n"
    "                        c[i] = __floats2half2_rn(fmaf(x.x, y.y, 1), fmaf(x.y, y.x, 1)); }\n"
    "KERNEL(compared, half2) { half2 x = a[i], y = b[i]; c[i] = x.y < y.x ? x : y; }\n"
    "KERNEL(widened, __nv_bfloat162) { auto x = a[i]; c[i] = {float(x.y) * float(b[i].x) + 1, x.x}; }\n";

// How many instructions a warp issues beyond those of `copy`, which has one for its arithmetic.
static const struct {
    const char *kernel;
    int most_extra;
} kernels[] = {{"apart", 0},   {"brain", 0},  {"spread", 0},   {"plain", 0},
               {"crossed", 2}, {"floats", 6}, {"compared", 1}, {"widened", 4}};

static TestCommand run(const char *path, const char *kernel, const char *option, const char *value,
                       const char *mode) {
    return TEST_SIMT_RUN(path, "--kernel", kernel, "--gpu", "h100", "--grid", "1", "--block", "1024", "--arg",
                         "uint[1024]=iota:12345:2654435761", "--arg", "uint[1024]=iota:77:1103515245",
                         "--arg", "uint[1024]", option, value, mode);
}

TEST(halves_take_a_gpus_instructions_and_keep_their_bits) {
    const char *path = test_write("k.cu", source), *saved = test_format("%s.saved", path);
    double base =
        test_json_number(run(path, "copy", "--save", saved, "--quiet").json, "counters.warp_instructions");
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        ck_assert_status(run(path, kernels[i].kernel, "--save", saved, "--no-timing"), 0);
        TestCommand timed =
            run(path, kernels[i].kernel, "--expect", test_format("z=@%s/arg2.npy", saved), "--no-check");
        ck_assert_status(timed, 0);
        double extra = (test_json_number(timed.json, "counters.warp_instructions") - base) / 32;
        ck_assert_msg(extra <= kernels[i].most_extra, "%s has %g more", kernels[i].kernel, extra);
    }
}
