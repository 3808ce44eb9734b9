// Pictures with no display, refusals, and the trace for Perfetto.
#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "base/list.h"
#include "tests/viz/screen.h"

// `options` are words with spaces between them.
static TestCommand view(const char *path, const char *options) {
    LIST(const char *) words = {0};
    LIST_PUSH(test_arena(), words, test_built("simt-view"));
    LIST_PUSH(test_arena(), words, path);
    LIST_PUSH(test_arena(), words, test_format("--screenshot=%s", test_path("view.png")));
    LIST_PUSH(test_arena(), words, test_format("--transcript=%s", test_path("view.txt")));
    for (char *rest = test_format("%s", options); rest;) {
        const char *word = strsep(&rest, " ");
        LIST_PUSH(test_arena(), words, word);
    }
    LIST_PUSH(test_arena(), words, NULL);
    screen_leave_desktop();
    return test_command(words.items);
}

static const struct {
    const char *launch, *options, *shown[2];
} pictures[] = {
    {"reduce", "--global 256 --at line:12:3", {"[lanes 0–15]", "waiting at line 9"}},
    {"reduce", "--global 256 --item 200 --at barrier:2", {"lane 8 is work-item 200", "Work-group 1, warp 2"}},
    {"reduce", "--global 256 --show source:optimised", {"share of cycles", "optimised build"}},
    {"reduce", "--global 256 --show occupancy", {"100% possible", "the limit: room for 16 work-groups"}},
    {"reduce", "--global 256 --show timeline --no-timing", {"Timing is off", "reduce.cl"}},
    {"loop", "--show values --at end", {"\t3.8125\n", "\tcount\n"}},
    {"transpose",
     "--global 64,64 --show access --at access:3",
     {"32-way conflict", "Load from local 'tile'"}},
    {"transpose", "--global 64,64 --show access --at access", {"4 sectors", "0% wasted"}},
    {"transpose", "--global 64,64 --show values", {"Nothing is set yet", "Step 0 of"}},
    {"race", "--show memory:values", {"16 elements to a row", "\t224\n"}},
    {"transpose", "--global 64,64 --show memory:out:after", {"512 elements to a row", "\t192\n"}},
    {"transpose", "--global 64,64 --show grid:unit --group 1,1", {"4 work-groups", "Work-group (1, 1)"}},
    {"reduce", "--global 65536 --show grid", {"512 work-groups", "optimised build on h100"}},
    {"reduce", "--global 65536 --show grid:divergence", {"512 work-groups", "9% in every work-group"}},
    {"loop", "--show timeline", {"64 warps, but this launch gives it only 1.", "\twarp 0\n"}},
    {"race", "--show findings --at other-side", {"Race on line 11", "lane 0 is work-item 32"}},
    {"race", "--show findings --suppress race", {"The checks found nothing wrong", "Findings"}},
};

TEST_EACH(a_screenshot_shows_what_was_asked_for, pictures) {
    ck_assert_status(
        view(screen_tour(pictures[_i].launch), test_format("%s --size 960x540", pictures[_i].options)), 0);
    for (size_t i = 0; i < COUNT_OF(pictures[_i].shown); i++)
        ck_assert_contains(test_read(test_path("view.txt"), NULL), pictures[_i].shown[i]);
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, test_path("view.png")));
    ck_assert_uint_eq(image.width, 960);
    ck_assert_uint_eq(image.height, 540);
    png_image_free(&image);
}

static const char *const refusals[][2] = {
    {"--size 100x100", "from 640x360"},
    {"--size big", "such as 1920x1080"},
    {"--theme blue", "dark and light"},
    {"--show nothing", "the views are Divergence, Source"},
    {"--show grid:nothing", "no choice 'nothing'"},
    {"--item 32", "x runs from 0 to 31"},
    {"--item 1,", "whole numbers"},
    {"--item 1 --warp 0", "leave out --group and --warp"},
    {"--group 0,1", "y runs from 0 to 0"},
    {"--warp 1", "warps 0 to 0"},
    {"--at 99999", "last step is"},
    {"--at line:2", "line 2 has no instructions"},
    {"--at line:11:21", "only 20 times"},
    {"--at barrier", "never gets there"},
    {"--at finding", "has 0 findings"},
    {"--launch 2", "there is no launch 2"},
    {"--screenshot /nonexistent/view.png", "cannot write /nonexistent/view.png"},
};

TEST_EACH(a_bad_option_is_named, refusals) {
    TestCommand run = view(screen_tour("loop"), refusals[_i][0]);
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refusals[_i][1]);
}

TEST(with_no_display_it_points_to_screenshot) {
    screen_leave_desktop();
    TestCommand run = TEST_COMMAND(test_built("simt-run"), screen_tour("loop"), "--view");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "no display");
    ck_assert_contains(run.err, "--screenshot");
}

TEST(a_cuda_kernel_is_shown_in_its_own_words) {
    ck_assert_status(
        view("labs/06-banks/run.launch", "--source labs/06-banks/starter.cu --show access --at access:3"), 0);
    const char *shown = test_read(test_path("view.txt"), NULL);
    ck_assert_contains(shown, "Load from shared 'tile'");
    ck_assert_contains(shown, "4096 threads");
    ck_assert_lacks(shown, "work-");
}

TEST(oblong_work_groups_keep_their_places_and_zooming_keeps_the_selected_one) {
    const char *path = test_write("k.cl", "kernel void k(int n) {}\n");
    ck_assert_status(view(path, "--global 512,512 --local 64,1 --arg 0 --show grid --group 7,400 --zoom 50"),
                     0);
    ck_assert_contains(test_read(test_path("view.txt"), NULL), "x across, y down");
    ck_assert_contains(test_read(test_path("view.txt"), NULL), "\t400\n");
}

TEST(a_later_launch_sees_what_earlier_ones_wrote) {
    test_write("k.cl", "kernel void add(global int *x) { x[get_global_id(0)] += 1111; }\n");
    const char *path =
        test_write("k.launch", "format = 1\nsource = k.cl\nbuffer x = int[32]\n"
                               "[launch]\nglobal = 32\narg = x\n[launch]\nglobal = 32\narg = x\n");
    ck_assert_status(view(path, "--launch 2 --show memory:x:before"), 0);
    ck_assert_contains(test_read(test_path("view.txt"), NULL), "launch 2 of 2");
    ck_assert_contains(test_read(test_path("view.txt"), NULL), "\t1111\n");
}

TEST(a_trace_has_every_cycle_of_every_warp) {
    const char *path = test_path("trace.json");
    TestCommand run = TEST_SIMT_RUN(screen_tour("reduce"), "--global", "128", "--trace", path);
    ck_assert_status(run, 0);
    json_t *trace = test_json_file(path), *event;
    ck_assert_double_eq(test_json_number(trace, "otherData.format"), 1);
    double ends[128] = {0}, issued = 0, group_cycles = 0;
    size_t index, gaps = 0, warps = 0;
    json_array_foreach(test_json(trace, "traceEvents"), index, event) {
        const char *name = test_json_string(event, "name");
        if (strcmp(test_json_string(event, "ph"), "X") != 0) {
            warps += strncmp(test_json_string(event, "args.name"), "warp ", 5) == 0;
            continue;
        }
        double *end = &ends[(size_t)test_json_number(event, "tid") % COUNT_OF(ends)],
               start = test_json_number(event, "ts");
        gaps += *end > 0 && fabs(start - *end) > 1e-6;
        *end = start + test_json_number(event, "dur");
        issued += strcmp(name, "issuing") == 0 ? test_json_number(event, "args.cycles") : 0;
        group_cycles += strcmp(name, "work-group 0") == 0 ? test_json_number(event, "args.cycles") : 0;
    }
    ck_assert_uint_eq(warps, 4);
    ck_assert_uint_eq(gaps, 0);
    ck_assert_double_eq(issued, test_json_number(run.json, "counters.warp_instructions"));
    ck_assert_double_gt(group_cycles, issued / 4);
}

static const struct {
    const char *options, *shown[2];
} call_pictures[] = {
    {"--show findings", {"in at from line 4", "in at from line 5"}},
    {"--show values --at line:1:2", {"In at from line 5", "\ti\n"}},
    {"--show source", {"include its calls", "float left"}},
};

TEST_EACH(views_tell_the_calls_of_a_helper_apart, call_pictures) {
    const char *path = test_write("k.cl", "float at(global float *p, int i) { return p[i]; }\n"
                                          "kernel void k(global float *a, global float *out) {\n"
                                          "    int me = get_global_id(0);\n"
                                          "    float left = at(a, me - 1);\n"
                                          "    float right = at(a, me + 1);\n"
                                          "    out[me] = left + right;\n"
                                          "}\n");
    ck_assert_status(
        view(path, test_format("--global 32 --arg float[32] --arg float[32] %s", call_pictures[_i].options)),
        0);
    ck_assert_contains(test_read(test_path("view.txt"), NULL), call_pictures[_i].shown[0]);
    ck_assert_contains(test_read(test_path("view.txt"), NULL), call_pictures[_i].shown[1]);
}
