// The checks of values that need a shader, an image, or one buffer for two parameters.
#include <string.h>

#include "tests/support/command.h"

static void expect_only(TestCommand run, const char *kind, int line, const char *phrase) {
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == !!kind, "%s%s", run.out, run.err);
    if (!kind)
        return;
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), kind);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), line);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), phrase);
}

static const struct {
    const char *value, *kind, *phrase;
} shader_values[] = {
    {"step(pow(x, 4.0), 0.5)", "undefined", "pow(-2, 4)"},
    {.value = "mix(x, pow(x, 2.2), x > 0.0) + smoothstep(-3.0, x, 0.0) + clamp(1.0, -2.0, x)"},
    {"smoothstep(1.0, 0.0, x)", "undefined", "edges are 1 and 0"},
    {"float(clamp(1, 0, int(x)))", "undefined", "lower bound, 0, is above its upper one, -2"},
    {.value = "float(int(x) * 0x7fffffff)"},
    {"rows[0][i]", "out-of-bounds", "rows[0][2]"},
};

TEST_EACH(a_shader_is_held_to_its_domains, shader_values) {
    const char *path =
        test_write("k.comp", test_format("#version 450\nlayout(local_size_x = 4) in;\n"
                                         "layout(binding = 0) buffer B { float v[]; };\n"
                                         "void main() { uint i = gl_LocalInvocationID.x; float x = v[i];\n"
                                         "float rows[2][2] = {{x, 1}, {2, 3}};\n"
                                         "v[i] = %s; }",
                                         shader_values[_i].value));
    expect_only(TEST_SIMT_RUN(path, "--grid", "1", "--arg", "float[4]=iota:-2", "--no-timing"),
                shader_values[_i].kind, 6, shader_values[_i].phrase);
}

static TestCommand run_on_one_buffer(const char *text, const char *buffer, const char *second) {
    return TEST_SIMT_RUN(test_write("k.cl", text), "--global", "32", "--local", "8", "--buffer", buffer,
                         "--arg", "data", "--arg", second, "--no-timing");
}

TEST(restrict_is_broken_only_where_bytes_are_shared_and_written) {
    const char *copy = "kernel void k(global const int *restrict from, global int *to) {\n"
                       "    to[get_global_id(0)] = from[get_global_id(0)]; }";
    expect_only(run_on_one_buffer(copy, "data=int[64]", "data"), "alias", 2, "'from' is declared restrict");
    expect_only(run_on_one_buffer(copy, "data=int[64]", "data+32"), NULL, 0, NULL);
    expect_only(run_on_one_buffer(
                    "kernel void k(global int *restrict even, global int *restrict odd) {\n"
                    "    even[2 + 2 * get_global_id(0)] = even[0]; odd[3 + 2 * get_global_id(0)] = odd[0]; }",
                    "data=int[66]", "data"),
                NULL, 0, NULL);
}

TEST(one_image_may_not_be_read_and_written) {
    expect_only(
        run_on_one_buffer(
            "kernel void k(read_only image2d_t from, write_only image2d_t to) {\n"
            "    int2 at = (int2)(get_global_id(0), 0); write_imagef(to, at, read_imagef(from, at)); }",
            "data=float[1,32,4]", "data"),
        "alias", 2, "which this launch also has to write, as 'to'");
}

TEST(an_atomic_sum_needs_a_start) {
    const char *path = test_write("k.cl", "kernel void k(global int *sums, global int *last) {\n"
                                          "    atomic_xchg(last, 1);\n"
                                          "    atomic_add(&sums[get_global_id(0) % 4], 1); }");
    TestCommand run = TEST_SIMT_RUN(path, "--global", "4096", "--local", "4", "--arg", "int[4]=unset",
                                    "--arg", "int[1]=unset", "--threads", "3");
    expect_only(run, "uninitialized", 3, "it comes from sums[0]");
}

TEST(an_overrun_by_padding_is_put_down_to_the_stride) {
    const char *path = test_write("k.cl", "kernel void k(global float3 *p) { p[get_global_id(0)] = 1; }");
    TestCommand run = TEST_SIMT_RUN(path, "--global", "16", "--arg", "float[48]", "--no-timing");
    ck_assert_contains(run.err, "Elements lie 16 bytes apart here, with their padding, and not 12");
    run = TEST_SIMT_RUN(path, "--global", "16", "--arg", "float[32]", "--no-timing");
    ck_assert_contains(run.err, "Guard the access");
}

TEST(an_overrun_by_overflow_is_put_down_to_that) {
    const char *path =
        test_write("k.cl", "kernel void k(global int *p, int n) {\n int i = n * n;\n p[i] = 1; }");
    TestCommand run =
        TEST_SIMT_RUN(path, "--global", "1", "--arg", "int[1]", "--arg", "50000", "--no-timing");
    ck_assert_contains(run.err, "The index comes from a signed overflow on line 2");
}

TEST(a_mismatch_as_small_as_rounding_is_put_down_to_fusing) {
    const char *path = test_write(
        "k.cl", "kernel void k(global float *o, float a) {\n o[0] = a * a - 1.21f; o[1] = a * a + a; }");
    TestCommand run =
        TEST_SIMT_RUN(path, "--global", "1", "--arg", "float[2]", "--arg", "1.1", "--expect", "o=0,2.31");
    ck_assert_contains(run.err, "is fused, as on line 2");
    run = TEST_SIMT_RUN(path, "--global", "1", "--arg", "float[2]", "--arg", "1.1", "--expect", "o=0,2.4");
    ck_assert_status(run, 1);
    ck_assert_ptr_null(strstr(run.err, "fused"));
}
