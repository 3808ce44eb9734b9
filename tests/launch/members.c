// Struct members go by their own names.
#include "tests/launch/linked.h"

static const char *const cameras[][2] = {
    {"1,2,3,0,4", "camera.zoom=3"},
    {"{at = 1,2, history[1] = 4}", "camera.zoom=3"},
    {"{at = {y=2, x=1}, zoom = 3}", "camera.history[1]=4"},
    {"{.at.y=2, .zoom=3, .at.x=1}", "camera.history=0,4"},
    {"camera.at={x=1, y=2}", "camera={zoom=3, history=4}"},
};

TEST_EACH(a_value_is_given_by_its_members, cameras) {
    ck_assert_holds(RUN_LINKED("look", "1", "--arg", cameras[_i][0], "--arg", cameras[_i][1], "--arg",
                               "out=float[4]", "--expect", "out=1,2,3,4"));
}

static const char *const mistakes[][2] = {
    {"{size=1}", "there is no member 'size'; there is at.x, at.y, zoom, history[0], history[1]"},
    {"{a=1}", "there is no member 'a'"},
    {"{zoom=300}", "300 is outside the range of uchar"},
    {"{at=1,2,3}", "3 values do not fill 2 evenly"},
    {"{zoom=}", "'' is not a whole number"},
    {"lens.zoom=1", "there is no parameter 'lens.zoom'"},
    {"out.x=1", "--buffer NAME.x=VALUE"},
};

TEST_EACH(a_wrong_member_is_refused, mistakes) {
    TestCommand run =
        RUN_LINKED("look", "1", "--arg", mistakes[_i][0], "--arg", "out=float[4]", "--arg", "camera.zoom=1");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, mistakes[_i][1]);
}

TEST(a_flat_array_takes_the_kernels_names) {
    TestCommand run =
        RUN_LINKED("shift", "2", "--arg", "float[4]=iota", "--expect", "points.x=1,3", "--expect",
                   "points[1]=1", "--expect", "points[1].y=3", "--expect", "points={y=1,3}");
    ck_assert_holds(run);
    ck_assert_contains(run.out, "{x=1, y=1} {x=3, y=3}\n");
}

TEST(a_member_takes_an_array_and_leaves_the_others) {
    ck_assert_holds(RUN_LINKED("chain", "1", "--buffer", "nodes=Node[100000]=7,1,null", "--buffer",
                               "nodes.weight=float[100000]=iota", "--arg", "nodes", "--expect",
                               "nodes.value=7", "--expect", "nodes[99999]=7,99999,null"));
}

TEST(saved_fields_have_their_names_and_keep_their_numbers) {
    ck_assert_status(RUN_LINKED("chain", "1", "--arg", "Node[1]", "--save", test_path("out")), 0);
    const char *header = test_read(test_path("out/arg0.npy"), NULL) + 10;
    ck_assert_contains(header,
                       "[(('f0', 'value'), '<i4'), (('f1', 'weight'), '<f4'), (('f2', 'next'), '<u8'), ]");
    ck_assert_holds(RUN_LINKED("walk", "1", "--arg", test_format("@%s", test_path("out/arg0.npy")), "--arg",
                               "int[1]", "--buffer", "head.value=5", "--expect", "sum=5"));
}

TEST(a_shaders_blocks_go_by_names_too) {
    const char *path =
        test_write("k.comp", "#version 450\nlayout(local_size_x = 1) in;\n"
                             "struct Ball { vec2 at; int hits; };\n"
                             "layout(binding = 0) buffer Balls { Ball balls[]; };\n"
                             "layout(binding = 1) uniform Rules { float speed; int bonus; } rules;\n"
                             "void main() { balls[0].at.y += rules.speed; balls[0].hits += rules.bonus; }\n");
    ck_assert_holds(TEST_SIMT_RUN(path, "--global", "1", "--arg", "Ball[1]={hits=2}", "--arg",
                                  "rules.speed=1.5", "--arg", "rules.bonus=3", "--expect",
                                  "balls[0]={at=0,1.5, hits=5}"));
}
