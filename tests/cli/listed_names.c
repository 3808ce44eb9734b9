// What --list suggests, and what it calls a buffer, is accepted by the other options.
#include "tests/support/command.h"

static const struct {
    const char *declarations, *parameter;
    size_t element_bytes;
} hinted[] = {
    {"#include <cuda_bf16.h>", "__nv_bfloat16 *p", 2},
    {"#include <cuda_fp16.h>", "half2 *p", 4},
    {"", "float3 *p", 12},
    {"", "unsigned long long *p", 8},
    {"", "float (*p)[3]", 12},
    {"template <class T, int N> struct _V { T v[N]; char c; };", "_V<float, 2> *p", 12},
    {"namespace n { struct byte { int i; }; } using n::byte;", "byte *p", 4},
};

TEST_EACH(the_suggested_buffer_has_the_parameters_elements, hinted) {
    const char *path =
        test_write("k.cu", test_format("%s\n__global__ void k(%s) { ((char *)(p + 2))[-1] = 0; }\n",
                                       hinted[_i].declarations, hinted[_i].parameter));
    const char *hint = strstr(TEST_COMMAND(test_built("simt-run"), path, "--list").out, "--arg '");
    ck_assert_ptr_nonnull(hint);
    hint += strlen("--arg '");
    const char *value = test_format("%.*s[2]", (int)(strstr(hint, "[N]'") - hint), hint);
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--no-timing", "--arg", value,
                                   "--expect", test_format("p=%s", value), "--expect",
                                   test_format("p=byte[%zu]", 2 * hinted[_i].element_bytes)),
                     0);
}

TEST(an_element_of_a_descriptor_array_goes_by_its_listed_name) {
    test_write("k.comp", "#version 450\nlayout(local_size_x = 1) in;\n"
                         "layout(binding = 0) buffer Bank { uint word[2]; } banks[2];\n"
                         "void main() { banks[1].word[1] = banks[0].word[0]; }\n");
    TestCommand run =
        TEST_SIMT_RUN(test_write("k.launch", "format = 1\nsource = k.comp\ngrid = 1\n"
                                             "arg banks[1] = uint[2]\narg banks[0] = uint[2]=4\n"
                                             "read-only = banks[0]\nexpect banks[1] = 0, 4\n"
                                             "expect banks[1][1] = 5\n"));
    ck_assert_status(run, 1);
    ck_assert(json_is_true(test_json(run.json, "expectations.0.holds")));
    ck_assert_contains(test_json_string(run.json, "expectations.1.message"),
                       "banks[1][0].word[1] is 4, not 5");
}

TEST(every_kernel_of_an_hlsl_file_is_listed) {
    const char *path = test_write("k.hlsl", "RWStructuredBuffer<int> cells;\n"
                                            "[numthreads(1, 1, 1)] void first() { cells[0] = 1; }\n"
                                            "[numthreads(1, 1, 1)] void second() { cells[0] = 2; }\n");
    TestCommand run = TEST_COMMAND(test_built("simt-run"), path, "--list");
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, "first");
    ck_assert_contains(run.out, "second");
}
