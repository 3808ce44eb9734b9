#include "tests/support/command.h"

static TestCommand dump(const char *pass) {
    const char *path = test_write("k.cl", "kernel void k(global int *a) {\n"
                                          "  int i = get_local_id(0);\n"
                                          "  if (i < 7) a[i] = 1; a[9] = i; }\n");
    return TEST_COMMAND(test_built("simt-run"), path, "--dump-ir", pass);
}

TEST(the_ir_can_be_printed_after_a_pass_of_either_build) {
    TestCommand optimized = dump("predicate"), written = dump("as-written:spill");
    ck_assert_status(optimized, 0);
    ck_assert_contains(optimized.out, "; k, after predicate\nblock0:\n");
    ck_assert_contains(optimized.out, ", 1 if %p");
    ck_assert_lacks(optimized.out, "after fuse");
    ck_assert_status(written, 0);
    ck_assert_contains(written.out, "join at block2");
    ck_assert_contains(written.out, "; line 2, i\n");
    ck_assert_contains(dump("all").out, "; k, after read\n");
}

TEST(an_unknown_pass_lists_those_of_the_build) {
    TestCommand run = dump("as-written:unroll");
    ck_assert_status(run, 2);
    ck_assert_contains(
        run.err,
        "the build as written has no pass 'unroll'; choose from all, read, tidy_blocks, remove_dead,");
}
