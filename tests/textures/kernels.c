// Kernels with texture parameters under simt-run: their arguments, their findings and their time.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define KERNELS "tests/textures/kernels/kernels.cu"
#define RUN(name, block, ...) \
    TEST_SIMT_RUN(KERNELS, "--kernel", name, "--grid", "1", "--block", block, __VA_ARGS__)
#define CLEAN(expected) "--expect", expected, "--finding", "none"

TEST(a_row_is_linear_memory_that_gives_zeros_past_its_end) {
    ck_assert_status(
        RUN("fetch", "4", "--arg", "float[3]=iota:1:1", "--arg", "float[4]=9", CLEAN("out=1,2,3,0")), 0);
}

static const struct {
    const char *image, *x, *y, *expected;
} samples[] = {
    {"float[2,3]=iota", "1.9", "1", "out=4"},
    {"float[2,3]=iota:linear", "1", "1", "out=2"},
    {"float[2,3]=iota:linear", "0.503", "0.5", "out=0.00390625"},
    {"float[2,3]=iota:linear", "2.5", "1.5", "out=5"},
    {"float[1,1]=1e-40:linear", "0.5", "0.5", "out=0"},
    {"float[1,1]=1e-40", "nan", "-inf", "out=1e-40"},
    {"float[2,3]=iota:1:1:clamp", "-1", "0", "out=0"},
    {"float[2,3]=iota:normalized,repeat", "1.5", "-0.25", "out=4"},
    {"float[2,4]=iota:2d", "3", "1", "out=7"},
    {"uchar[1,1]=255:linear", "0", "0", "out=1"},
    {"uchar[1,1]=51:unorm8", "0", "0", "out=0.2"},
    {"uchar[1,1,4]=188:srgb", "0", "0", "out=0.50390625"},
};

TEST_EACH(endings_describe_the_object, samples) {
    ck_assert_status(RUN("sample", "1", "--arg", samples[_i].image, "--arg", samples[_i].x, "--arg",
                         samples[_i].y, "--arg", "float[1]=9", CLEAN(samples[_i].expected)),
                     0);
}

TEST(small_integers_are_read_as_they_are) {
    ck_assert_status(RUN("green", "1", "--arg", "uchar[1,2,4]=iota", "--arg", "int[1]", CLEAN("out=5")), 0);
}

TEST(three_axes_are_a_volume_unless_a_word_says_otherwise) {
    ck_assert_status(RUN("slices", "1", "--arg", "float[2,2,3]=iota:linear", "--arg",
                         "float[2,2,3]=iota:layered", "--arg", "float[6,1,1]=iota:cube", "--arg", "float[3]",
                         CLEAN("out=6,9,3")),
                     0);
}

TEST(a_surface_is_an_output) {
    TestCommand run =
        RUN("paint", "4", "--arg", "float[2,3]", "--arg", "4", "--arg", "0", CLEAN("canvas=0,0,0,1,2,3"));
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, "0 0 0 1 2 3");
}

TEST(ptx_needs_the_word_texture) {
    ck_assert_status(TEST_SIMT_RUN("tests/textures/kernels/fetch.ptx", "--grid", "1", "--block", "1", "--arg",
                                   "float[5]=iota:texture", "--arg", "float[2]", CLEAN("out=2,5")),
                     0);
}

static const char *const bad_images[][2] = {{"int[2,3]:linear", "integers cannot be filtered"},
                                            {"float[5,3,3]:cube", "six for each layer"},
                                            {"uchar[2,3,4]:bgra", "r, rg or rgba"},
                                            {"float[2,3,5,3]", "does not make a texel"}};

TEST_EACH(a_bad_image_is_refused, bad_images) {
    TestCommand run =
        RUN("sample", "1", "--arg", bad_images[_i][0], "--arg", "0", "--arg", "0", "--arg", "float[1]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, bad_images[_i][1]);
}

static void check_finding(TestCommand run, const char *kind, const char *mark, const char *words) {
    ck_assert_int_eq(json_array_size(test_json(run.json, "findings")), 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), kind);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(KERNELS, mark));
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), words);
}

TEST(a_number_or_a_pointer_is_no_handle) {
    check_finding(RUN("fetch", "4", "--arg", "0", "--arg", "float[4]"), "invalid-texture", "fetch",
                  "the handle 0x0 is no texture object");
    check_finding(RUN("fetch", "4", "--buffer", "b=byte[999]", "--allocation", "b=0x500000000000", "--arg",
                      "0x500000000000", "--arg", "float[4]"),
                  "invalid-texture", "fetch", "0x500000000000");
}

TEST(each_shape_has_its_function) {
    check_finding(RUN("fetch", "4", "--arg", "float[3,3]", "--arg", "float[4]"), "invalid-texture", "fetch",
                  "needs linear memory");
    check_finding(RUN("sample", "1", "--arg", "float[3]", "--arg", "0", "--arg", "0", "--arg", "float[1]"),
                  "invalid-texture", "sample", "lies over linear memory");
}

TEST(a_surface_traps_outside_and_off_its_alignment) {
    check_finding(RUN("paint", "4", "--arg", "float[2,3]", "--arg", "4", "--arg", "2"), "out-of-bounds",
                  "paint", "byte (12, 1) is outside the object 'canvas', which has 3 x 2 texels of 4 bytes");
    check_finding(RUN("paint", "4", "--arg", "float[2,3]", "--arg", "1", "--arg", "0"), "misaligned", "paint",
                  "x = 1");
}

TEST(clamped_writes_race) {
    check_finding(RUN("paint", "4", "--arg", "float[2,3]", "--arg", "4", "--arg", "1"), "race", "paint",
                  "canvas[5]");
}

#define SHARED_BUFFER "--buffer", "b=float[64]=1", "--arg", "b", "--arg", "b"

TEST(a_texture_races_with_writes_to_its_memory) {
    TestCommand run = RUN("shift", "64", SHARED_BUFFER, "--suppress", "alias");
    check_finding(run, "race", "shift", "texture read");
    ck_assert_status(RUN("double_in_place", "64", SHARED_BUFFER, CLEAN("b=2")), 0);
}

TEST(no_barrier_makes_the_texture_cache_coherent) {
    check_finding(RUN("read_back", "64", SHARED_BUFFER, "--arg", "float[64]"), "alias", "read back",
                  "data[0]");
}

TEST(unset_texels_and_coordinates_are_followed) {
    check_finding(RUN("fetch", "4", "--arg", "float[4]=unset", "--arg", "float[4]"), "uninitialized", "fetch",
                  "comes from in[0]");
    check_finding(RUN("unset_point", "1", "--arg", "float[3,3]", "--arg", "float[1]"), "uninitialized",
                  "unset point", "is used in an address");
}

static double counter(TestCommand run, const char *name) {
    ck_assert_status(run, 0);
    return test_json_number(run.json, test_format("counters.%s", name));
}

static double cycles_a_round(const char *kernel, const char *block, const char *image) {
    double cycles[2];
    for (int i = 0; i < 2; i++)
        cycles[i] =
            counter(RUN(kernel, block, "--arg", image, "--arg", "float[1024]", "--arg", i ? "320" : "64"),
                    "active_cycles");
    return (cycles[1] - cycles[0]) / 256;
}

// The figures are an H100's.
TEST(the_unit_has_its_latency_and_rate) {
    ck_assert_double_eq_tol(cycles_a_round("chase", "1", "float[8,64]"), 115, 6);
    ck_assert_double_eq_tol(cycles_a_round("box", "1024", "float[8,64]:linear") / 32, 8.1, 0.4);
    ck_assert_double_eq_tol(cycles_a_round("box", "1024", "float[8,64,4]:linear") / 32, 16.1, 0.8);
}

static TestCommand copy(const char *block, const char *stride, const char *turns) {
    return RUN("copy", block, "--arg", "float[256,256]", "--arg", "float[32]", "--arg", stride, "--arg",
               turns);
}

TEST(a_sector_holds_two_rows) {
    ck_assert_int_eq(counter(copy("32", "1", "0"), "texture_sectors"), 8);
    ck_assert_int_eq(counter(copy("32", "1", "1"), "texture_sectors"), 16);
    ck_assert_int_eq(counter(copy("8,4", "1", "0"), "texture_sectors"), 4);
    ck_assert_int_eq(counter(copy("8,4", "1", "1"), "texture_sectors"), 4);
}

TEST(distant_texels_take_more_passes) {
    ck_assert_int_eq(counter(copy("32", "2", "0"), "texture_cycles"), 8);
    ck_assert_int_eq(counter(copy("32", "4", "1"), "texture_cycles"), 16);
    TestCommand run = copy("32", "8", "0");
    ck_assert_int_eq(counter(run, "texture_cycles"), 32);
    ck_assert_contains(run.out, "32 passes a request, where 8 would do");
}

TEST(images_of_opencl_use_the_unit_too) {
    const char *path =
        test_write("k.cl", "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
                           "    int2 at = (int2)(get_global_id(0), 0);\n"
                           "    float4 texel;\n"
                           "    texel.x = read_imagef(in, s, at).x;\n"
                           "    write_imagef(out, at, texel);\n"
                           "}\n");
    TestCommand run = TEST_SIMT_RUN(path, "--global", "32", "--arg", "float[2,32]=3", "--arg", "nearest",
                                    "--arg", "float[1,32]", CLEAN("out=3"));
    ck_assert_int_eq(counter(run, "texture_requests"), 2);
    ck_assert_int_eq(counter(run, "global_load_requests"), 0);
    run = TEST_SIMT_RUN(path, "--global", "32", "--arg", "float[2,32]=3", "--arg", "nearest", "--arg",
                        "float[1,32,2]");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "uninitialized");
}
