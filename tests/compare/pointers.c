// Pointers are translated for a real device, or refused with the cause.
#include "tests/compare/common.h"

#define LINKED(kernel, threads, ...) \
    COMPARE("tests/launch/linked.cu", "--kernel", kernel, "--grid", "1", "--block", threads, __VA_ARGS__)

TEST(an_argument_points_into_a_buffer_there_too) {
    const char *recording = test_path("recording");
    ck_assert_agrees(LINKED("halo", "4", "--buffer", "a=int[8]=iota", "--arg", "a+1", "--arg", "int[4]",
                            "--compare", "pocl", "--record", recording));
    TestCommand other =
        TEST_SIMT_RUN("tests/launch/linked.cu", "--kernel", "halo", "--grid", "1", "--block", "4", "--buffer",
                      "a=int[8]=iota", "--arg", "a+2", "--arg", "int[4]", "--replay", recording);
    ck_assert_status(other, 2);
    ck_assert_contains(other.err, "another value of in");
}

TEST(stored_pointers_go_there_and_come_back) {
    ck_assert_agrees(LINKED("scatter", "2", "--buffer", "a=int[2]", "--buffer", "b=int[2]", "--arg",
                            "pointer[2]=b+1,a", "--compare", "pocl"));
    ck_assert_agrees(LINKED("chain", "4", "--arg", "Node[4]", "--compare", "pocl"));
    ck_assert_agrees(LINKED("paint", "4", "--buffer", "px=float[5]", "--variable", "scene.n=4", "--variable",
                            "scene.pixels=px+1", "--compare", "pocl"));
}

TEST(what_cannot_be_translated_is_refused) {
    TestCommand run =
        LINKED("count", "1", "--arg", "pointer[1]=counts", "--arg", "int[1]", "--compare", "pocl");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "'table' holds a pointer to the variable counts");
    const char *path =
        test_write("k.cl", "kernel void k(global int *out) { *(global ulong *)out = (ulong)out; }");
    run = COMPARE(path, "--global", "1", "--arg", "int[2]", "--compare", "pocl");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "'out' holds a pointer to 'out' at byte 0");
    use_mock_driver();
    run = COMPARE(path, "--global", "1", "--buffer", "a=int[4]", "--arg", "a+2", "--compare", "mock");
    ck_assert_problem(run, "without shared virtual memory");
}

TEST(vulkan_binds_from_an_offset_and_follows_addresses) {
    const char *path =
        test_write("k.comp", "#version 450\n#extension GL_EXT_buffer_reference : require\n"
                             "layout(local_size_x = 1) in;\n"
                             "layout(buffer_reference) buffer Cell { int value; };\n"
                             "layout(binding = 0) buffer Table { Cell cells[2]; };\n"
                             "layout(binding = 1) buffer Out { int x[]; };\n"
                             "void main() { x[0] = cells[0].value + x.length(); cells[1] = cells[0]; }\n");
    ck_assert_agrees(COMPARE(path, "--global", "1", "--buffer", "a=int[256]=iota", "--arg",
                             "pointer[2]=a+4,null", "--arg", "a+64", "--expect", "a[64]=196", "--compare",
                             "lavapipe"));
    ck_assert_problem(COMPARE(path, "--global", "1", "--buffer", "a=int[256]", "--arg", "pointer[2]=a",
                              "--arg", "a+1", "--compare", "lavapipe"),
                      "points 4 bytes into its buffer");
}
