// Which of CUDA's accesses are wide in the optimised build, and that it stores what the build as written
// does.
#include "tests/support/command.h"

static const struct {
    const char *body, *has, *lacks;
} accesses[] = {
    {"float4 q = IN(float4); OUT(float4) = make_float4(q.w, q.x * 2, q.y, q.z);", "load.global.32x4",
     "global.32 "},
    {"int2 q = IN(int2); OUT(int2) = make_int2(q.y, q.x + 1);", "store.global.32x2", "global.32 "},
    {"half2 q = IN(half2); OUT(half2) = half2(q.y, q.x);", "load.global.", "global.16 "},
    {"uchar4 q = IN(uchar4); OUT(uchar4) = make_uchar4(q.w + 200, q.x, q.y, q.z);", "store.global.8x4",
     "global.8 "},
    {"alignas(16) short h[8]; *(int4 *)h = IN(int4); for (int k = 0; k < 8; k++) h[k] -= 77 * k;"
     "OUT(int4) = *(int4 *)h;",
     "store.global.32x4", "global.16"},
    {"struct alignas(16) S { long a; int b; short c; char d, e; } s = IN(S);"
     "OUT(S) = S{s.a * 3, s.c, s.d, s.e, char(s.b)};",
     "store.global.32x4", "global.64"},
    {"if (i % 3) { int4 q = IN(int4); out[i] = q.x - q.w; }", "load.global.32x4", "load.global.32 "},
    // Nothing shows that these indices are aligned but the cast.
    {"__shared__ float s[256]; *(float4 *)&s[n * i] = IN(float4); __syncthreads();"
     "float4 q = *(float4 *)&s[n * (i ^ 1)]; out[i] = q.x + q.y + q.z + q.w > 0;",
     "load.local.32x4", "local.32 "},
    {"struct S { int a, b; } s = IN(S); OUT(S) = S{s.b, s.a};", "load.global.32 ", "32x2"},
    {"int4 &q = OUT(int4); q.x = 1; q.z = 2; q.w = 3;", "store.global.32x2", "32x4"},
    // The load may read what the first store wrote, and here it does.
    {"int2 &q = OUT(int2); q.x = 5; q.y = out[2 * i + n - 4] + 1;", "store.global.32 ", "32x2"},
    // The sum wraps back into the array.
    {"__shared__ int s[64]; s[i] = in[i]; __syncthreads(); unsigned j = i - n; out[i] = s[j + 4];",
     "*4 + 16]", "*4u + 16]"},
};

static TestCommand run(const char *path, const char *mode, const char *folder) {
    return TEST_SIMT_RUN(path, "--grid", "1", "--block", "64", "--arg", "int[256]=random", "--arg",
                         "int[256]", "--arg", "4", mode, "--disassemble", "--save", folder);
}

TEST_EACH(an_access_is_as_wide_as_its_type_allows, accesses) {
    const char *path = test_write("k.cu", test_format("#include <cuda_fp16.h>\n"
                                                      "#define IN(T) ((const T *)in)[i]\n"
                                                      "#define OUT(T) ((T *)out)[i]\n"
                                                      "__global__ void k(const int *in, int *out, int n) {\n"
                                                      "  int i = threadIdx.x; %s }\n",
                                                      accesses[_i].body));
    const char *optimized = test_format("%s.optimized", path), *written = test_format("%s.written", path);
    TestCommand timed = run(path, "--no-check", optimized);
    ck_assert_status(timed, 0);
    ck_assert_contains(timed.out, accesses[_i].has);
    ck_assert_lacks(timed.out, accesses[_i].lacks);
    ck_assert_status(run(path, "--no-timing", written), 0);
    size_t size_bytes, other_bytes;
    const char *stored = test_read(test_format("%s/arg1.npy", optimized), &size_bytes);
    const char *wanted = test_read(test_format("%s/arg1.npy", written), &other_bytes);
    ck_assert_uint_eq(size_bytes, other_bytes);
    ck_assert_mem_eq(stored, wanted, size_bytes);
}
