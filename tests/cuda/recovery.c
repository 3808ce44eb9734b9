// Files of which a part does not compile: their kernels run as written, or are refused with the compiler's
// error.
#include "tests/support/command.h"

#define RUN(path, ...) TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "int[1]", __VA_ARGS__)
#define SEVEN "__global__ void k(int *out) { *out = 7; }\n"
#define TEMPLATE "template <class T, int n> __global__ void k(T *out) { *out = n; }\n"

// In each, the kernel k stores 7.
static const char *const running[] = {
    SEVEN "int main() { int v; cudaDeviceGetAttribute(&v, cudaDevAttrUnheardOf, 0); return v; }\n",
    "#include <torch/extension.h>\n#ifndef VALUE\n#define VALUE 7\n#endif\n"
    "__global__ void k(int *out) { *out = VALUE; }\n"
    "torch::Tensor call(torch::Tensor x) { k<<<1, 1>>>(x.data_ptr<int>()); return x; }\n"
    "PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def(\"call\", &call); }\n",
    // The instance that host code launches is kept.
    "#include <absent.h>\n" TEMPLATE "void call(Matrix m) { k<int, 7><<<m.rows(), 1>>>(m.data()); }\n",
    "#include \"absent.h\"\nstatic Timer timer;\nstruct Host { Handle handle; };\n" SEVEN
    "int main() {\n#ifdef VERBOSE\n    puts(\"\");\n#endif\n}\n",
    "struct Pair { int a, b; void show() { Log::print(a); } __device__ int sum() { return a + b; } };\n"
    "__global__ void k(int *out) { *out = Pair{3, 4}.sum(); }\n",
    "__device__ int unused() { return unknown; }\n__global__ void other(int *out) { *out = unused(); "
    "}\n" SEVEN,
};

TEST_EACH(kernels_run_beside_code_that_does_not_compile, running) {
    TestCommand run = RUN(test_write("k.cu", running[_i]), "--kernel", "k", "--expect", "out=7");
    ck_assert_status(run, 0);
    ck_assert_contains(run.err, "note: left out of");
}

// In each, k would compile and store something else if the faulty part were simply gone.
static const struct {
    const char *text, *error;
} refused[] = {
    {"__global__ void k(int *out) { *out = unknown; }\n",
     "k.cu:1:38: error: use of undeclared identifier 'unknown'"},
    {"__device__ int f(long) { return 1; }\n__device__ int f(int) { return unknown; }\n"
     "__global__ void k(int *out) { *out = f(0); }\n",
     "k.cu:2:32: error"},
    {"__device__ int f(long) { return 1; }\n__device__ int f(Unknown) { return 2; }\n"
     "__global__ void k(int *out) { *out = f(0); }\n",
     "k.cu:2:18: error"},
    {"template <class T> struct S { enum { n = 1 }; };\ntemplate <> struct S<int> { enum { n = UNKNOWN }; "
     "};\n"
     "__global__ void k(int *out) { *out = S<int>::n; }\n",
     "k.cu:2:40: error"},
    {"const int n = 1;\nnamespace inner { const int n = UNKNOWN;\n__device__ int f() { return n; } }\n"
     "__global__ void k(int *out) { *out = inner::f(); }\n",
     "k.cu:2:33: error"},
    {"struct S { Unknown first; int second; };\n__global__ void k(int *out) { *out = sizeof(S); }\n",
     "k.cu:1:12: error"},
    {"#include \"absent.h\"\n#ifndef TILE\n#define TILE 16\n#endif\n__global__ void k(int *out) { *out = "
     "TILE; }\n",
     "k.cu:2:9: error: 'absent.h' may be meant to define TILE"},
    {"#include <absent.h>\n__global__ void k(int *out) {\n#if FAST\n    *out = 1;\n#endif\n}\n",
     "may be meant to define FAST"},
    {"#include <absent.h>\n#define FAST (USE_X + 0)\n__global__ void k(int *out) {\n#if FAST\n    *out = "
     "1;\n#endif\n}\n",
     "may be meant to define USE_X"},
    {"#include <cudnn.h>\n#if CUDNN_MAJOR > 7\ntypedef long T;\n#else\ntypedef int T;\n#endif\n"
     "__global__ void k(int *out) { *out = sizeof(T); }\n",
     "may be meant to define CUDNN_MAJOR"},
};

TEST_EACH(an_error_in_what_a_kernel_uses_is_the_compilers, refused) {
    const char *text =
        test_format("%s__global__ void sound(int *out) { *out = 7; }\nint main() { return lacking(); }\n",
                    refused[_i].text);
    TestCommand run = RUN(test_write("k.cu", text), "--kernel", "k");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refused[_i].error);
}

TEST(no_kernel_runs_in_place_of_one_that_is_left_out) {
    TestCommand run = RUN(test_write("k.cu", SEVEN "__global__ void other(Unknown *out) {}\n"), "--quiet");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "choose one with --kernel: other, k");
}

TEST(an_option_or_the_header_settles_a_macro) {
    const char *path =
        test_write("k.cuh", "#pragma once\n#include \"tile.h\"\n#ifndef TILE\n#define TILE 16\n#endif\n"
                            "__global__ void k(int *out) { *out = TILE; }\n");
    ck_assert_status(RUN(path, "--build-options", "-UTILE", "--expect", "out=16"), 0);
    ck_assert_status(RUN(path, "-DTILE=8", "--expect", "out=8"), 0);
    test_write("my headers/tile.h", "#define TILE 4\n");
    ck_assert_status(RUN(path, "-I", test_path("my headers"), "--expect", "out=4"), 0);
    // The first result is in the cache, and must not outlive the header's absence.
    test_write("tile.h", "#define TILE 2\n");
    ck_assert_status(RUN(path, "--build-options", "-UTILE", "--expect", "out=2"), 0);
}

TEST(findings_keep_their_places) {
    const char *path = test_write("k.cu", "#include <absent.h>\nvoid call(Matrix m) {\n}\n"
                                          "__global__ void k(int *out) {\n    out[1] = 7;\n}\n");
    TestCommand run = RUN(path, "--quiet");
    ck_assert_status(run, 1);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), 5);
    ck_assert_contains(run.err, "k.cu:5:12");
}

TEST(a_listed_instance_keeps_its_default_numbers) {
    const char *path =
        test_write("k.cu", "template <int rows = 64, int n = rows, bool b = true> __global__ void k() {}\n");
    ck_assert_contains(TEST_COMMAND(test_built("simt-run"), path, "--list").out,
                       "--kernel 'k<64, 32, true>'");
}

TEST(templates_are_listed_with_an_instance_that_runs) {
    const char *path = test_write("k.cu", TEMPLATE);
    TestCommand listing = TEST_COMMAND(test_built("simt-run"), path, "--list");
    ck_assert_status(listing, 0);
    ck_assert_contains(listing.out, "--kernel 'k<float, 32>'");
    ck_assert_status(TEST_SIMT_RUN(path, "--kernel", "k<float, 32>", "--grid", "1", "--block", "1", "--arg",
                                   "float[1]", "--expect", "out=32"),
                     0);
    ck_assert_contains(RUN(path, "--quiet").err, "has no instance of the template k<class T, int n>");
}
