// Pointers into buffers, and pointers in structs, variables and other buffers.
#include <stdlib.h>

#include "tests/launch/linked.h"

static const char *linked_launch(const char *lines) {
    char *source = realpath(LINKED, NULL);
    const char *text = test_format("format = 1\nsource = %s\ngpu = tiny\nglobal = 1\n%s\n", source, lines);
    free(source);
    return test_write("linked.launch", text);
}

static const char *const insides[] = {"a+1", " a + 1 ", "a+4bytes", "a+0x1", "a + 4 Bytes"};

TEST_EACH(an_argument_points_into_a_buffer, insides) {
    ck_assert_holds(RUN_LINKED("halo", "4", "--buffer", "a=int[6]=iota", "--arg", insides[_i], "--arg",
                               "int[4]", "--expect", "out=2,4,6,8"));
}

TEST(its_bounds_are_the_buffers) {
    TestCommand run = RUN_LINKED("halo", "4", "--buffer", "a=int[6]", "--arg", "a+2", "--arg", "int[4]");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "out-of-bounds");
    ck_assert_double_eq(test_json_number(run.json, "findings.0.count"), 1);
}

TEST(it_counts_in_the_elements_that_the_buffer_was_declared_with) {
    ck_assert_holds(RUN_LINKED("halo", "1", "--buffer", "a=int2[4]=iota", "--arg", "a+2", "--arg", "int[1]",
                               "--expect", "out=8"));
}

static const char *const refused[][2] = {
    {"a+7", "a+7 points outside 'a', which has 6 elements"},
    {"a-1", "a-1 points outside 'a'"},
    {"a+", "'a+' is no pointer"},
    {"a+1+1", "is no pointer"},
    {"a+18446744073709551615", "points outside"},
    {"b+1", "there is no buffer named 'b'"},
};

TEST_EACH(a_bad_pointer_is_refused, refused) {
    TestCommand run =
        RUN_LINKED("halo", "1", "--buffer", "a=int[6]", "--arg", refused[_i][0], "--arg", "int[1]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refused[_i][1]);
}

TEST(a_table_holds_pointers_to_buffers_declared_after_it) {
    TestCommand run =
        RUN_LINKED("scatter", "3", "--buffer", "table=pointer[3]=a,b+2,a+1", "--buffer", "a=int[2]",
                   "--buffer", "b=int[3]=1", "--arg", "table", "--expect", "a=10,12", "--expect", "b=1,1,12");
    ck_assert_holds(run);
    ck_assert_contains(run.out, "pointer[3]  a b+2 a+1\n");
    ck_assert_contains(run.out, "int[3]      1 1 12\n");
}

TEST(a_list_is_linked_by_its_members_names) {
    TestCommand run = RUN_LINKED("walk", "1", "--buffer", "nodes=Node[3]={value=iota:1}", "--buffer",
                                 "nodes[0].next=nodes+2", "--buffer", "nodes[2].next=tail", "--buffer",
                                 "tail=Node[1]=100,0.5,null", "--arg", "nodes", "--arg", "int[1]", "--expect",
                                 "sum=104", "--expect", "nodes.next=nodes+2,null,tail");
    ck_assert_holds(run);
    ck_assert_contains(run.out, "{value=1, weight=0, next=nodes+2}");
}

TEST(a_failed_expectation_names_members_and_pointers) {
    TestCommand run = RUN_LINKED("chain", "3", "--arg", "Node[3]", "--expect", "nodes[1].next=nodes");
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "nodes[1].next is nodes+2, not nodes");
}

static const char *const scenes[][2] = {{"scene=3,px+1", "scene.n=3"},
                                        {"scene={pixels=px+1, n=9}", "scene.n=3"},
                                        {"scene.pixels=px+1", "scene.n=3"}};

TEST_EACH(a_variable_holds_a_pointer, scenes) {
    ck_assert_holds(RUN_LINKED("paint", "4", "--buffer", "px=float[5]", "--variable", scenes[_i][0],
                               "--variable", scenes[_i][1], "--expect", "px=0,1,1,1,0"));
}

TEST(a_pointer_leads_to_a_variable) {
    TestCommand run = RUN_LINKED("count", "1", "--variable", "counts=1,2,3,4", "--arg", "pointer[1]=counts+2",
                                 "--arg", "int[1]", "--expect", "out=8");
    ck_assert_holds(run);
    ck_assert_contains(run.out, "counts+2\n");
}

static const char *const struct_arguments[] = {
    "arg = 2\narg = px+1\narg = 7",
    "arg = 2, px+1\narg = 7",
    "arg = {2, px+1}\narg = 7",
    "arg = {pixels = px+1, n = 2}\narg = 7",
    "arg given = 2, px+1\narg = 7",
    "arg given.n = 2\narg given.pixels = px+1\narg colour = 7",
    "arg given_0 = 2\narg given_1 = px+1\narg = 7",
    "arg given = 4, px+1\narg = 7\narg given.n = 2",
};

TEST_EACH(a_struct_argument_holds_a_pointer, struct_arguments) {
    const char *lines =
        test_format("kernel = paint_given\nbuffer px = float[4]\n%s\nexpect given.pixels = 0, 7, 7, 0",
                    struct_arguments[_i]);
    ck_assert_holds(TEST_SIMT_RUN(linked_launch(lines), "--global", "4"));
}

TEST(a_stored_pointer_means_the_same_in_the_next_launch) {
    ck_assert_holds(
        TEST_SIMT_RUN(linked_launch("buffer table = ulong[1]\nbuffer a = int[2]\n"
                                    "[launch]\nkernel = keep\narg = table\narg = a\nexpect table = a+1\n"
                                    "[launch]\nkernel = scatter\narg = table\nexpect a = 0, 10")));
}

TEST(read_only_holds_through_a_pointer_and_for_one_launch) {
    TestCommand run = TEST_SIMT_RUN(
        linked_launch("kernel = scatter\nbuffer a = int[1]\nbuffer table = pointer[1]=a\narg = table\n"
                      "[launch]\nread-only = a\nfinding = read-only\nexpect a = 0\n"
                      "[launch]\nfinding = none\nexpect a = 10"));
    ck_assert_contains(run.out, "1 error. 4 expectations held.");
}

TEST(a_struct_that_only_a_pointer_leads_to_has_its_type) {
    ck_assert_holds(RUN_LINKED("first_edge", "1", "--buffer", "edges=Edge[2]={length=1.5,2.5}", "--arg",
                               "Graph[1]=edges", "--arg", "double[1]", "--expect", "out=2.5"));
}

TEST(a_sweep_compares_stored_pointers) {
    ck_assert_status(RUN_LINKED("chain", "4", "--arg", "Node[4]", "--sweep", "warp_size=2,4"), 0);
}

TEST(a_freed_buffer_is_named) {
    TestCommand run = RUN_LINKED("scatter", "1", "--buffer", "old=int[1]", "--allocation", "old=freed",
                                 "--arg", "pointer[1]=old");
    ck_assert_status(run, 1);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "'old'");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "freed");
}

TEST(an_unset_buffer_stays_so_until_it_is_written) {
    const char *path =
        linked_launch("buffer a = int[3]=unset\nbuffer a[0] = 1\nkernel = halo\narg = a+1\narg = int[1]");
    TestCommand run = TEST_SIMT_RUN(path);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "uninitialized");
    ck_assert_holds(TEST_SIMT_RUN(path, "--buffer", "a[2]=4", "--expect", "out=5"));
}

TEST_TIMES(an_unchecked_launch_sets_exactly_what_it_writes, 2) {
    TestCommand run = TEST_SIMT_RUN(linked_launch(
        test_format("buffer a = int[3]=unset\nbuffer a[0] = 1\nbuffer in = int[3]\nkernel = halo\n"
                    "[launch]\nno-check = yes\narg = in+1\narg = a+%d\n[launch]\narg = a+1\narg = int[1]",
                    2 - _i)));
    ck_assert_status(run, 0);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), _i);
}

TEST(a_buffer_may_exceed_4_gib) {
    ck_assert_holds(RUN_LINKED("halo", "1", "--max-memory", "6000", "--buffer", "a=int[1200000000]=unset",
                               "--buffer", "a[1199999997]=3", "--buffer", "a[1199999999]=4", "--arg",
                               "a+1199999998", "--arg", "int[1]", "--expect", "out=7"));
}

static const char *const bad_allocations[][2] = {
    {"allocation a = soon", "'soon' is not an address"},
    {"allocation c = freed", "'c' is no declared buffer"},
    {"allocation a = freed\nallocation a = write-only", "has its allocation already"},
    {"allocation a = 0x200000000000\nallocation b = 0x200000000004", "linked.launch:11: "},
    {"allocation b = within:a+1", "reach past the end of 'a'"},
    {"allocation a = unset:ulong[2]=4:2", "linked.launch:10: "},
    {"[launch]\n[launch]\nbuffer a[0] = 1", "must stand where the buffer is declared"},
};

TEST_EACH(a_bad_allocation_is_refused, bad_allocations) {
    TestCommand run = TEST_SIMT_RUN(linked_launch(
        test_format("kernel = halo\nbuffer a = int[3]\nbuffer b = int[3]\narg = a+1\narg = b\n%s",
                    bad_allocations[_i][0])));
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, bad_allocations[_i][1]);
}
