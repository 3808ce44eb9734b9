// Launch files: what they can say, what they expect, and how they are refused.
#include "host/launch/data/npy.h"
#include "tests/launch/plans.h"

static const char *const passing[] = {
    // Buffers go from launch to launch, and what the file expects, it expects at the end.
    "global = 4\nbuffer data = int[4]=iota\nexpect data = 13, 12, 11, 10\n"
    "[launch]\nkernel = bump\ndefine = STEP=10\narg = data\nexpect data[2] = 12, 13\n"
    "[launch]\nkernel = reverse\narg = data\narg = local:16",
    "kernel = saxpy\nglobal = 2\narg y = float[2]=1\narg = 0.1\narg = float[2]=3\ntolerance = 1ulp\nexpect y "
    "= 1.3000001",
    "kernel = add_into\nglobal = 2\nbuffer both = int[2]=5\narg = both\narg = both\nexpect both = 12",
    "kernel = add_into\nglobal = 2\narg = int[2]=-1\narg = int[2]=random\nexpect to = from",
    "kernel = values\nglobal = 1\narg = double[6]\narg = 200\narg = -5000000000\narg = 1, 2, 3.5\narg = -3, "
    "0.25\n"
    "arg = null\nexpect out = 200, -5e9, 3.5, -3, 0.25, 1",
    "kernel = weigh\nglobal = 2\narg = Item[2]=1,0,2,0\narg = float3[2]=iota\nexpect items = 1, 3, 2, 7",
    "kernel = shape\ngrid = 3, 2\nblock = 4\noffset = 7\narg = ulong[9]\nexpect out = 12,2,1, 4,1,1, 7,0,0",
    "kernel = sample\nglobal = 3\narg = uchar[2,2,4]=255,0,51,0:bgra\narg = nearest, clamp\narg = float4[3]\n"
    "tolerance = 1e-6\nexpect out = 0.2,0,1,0, 0.2,0,1,0, 0,0,0,0",
    "kernel = bump\nglobal = 64\narg = int[64]\nbound = global_load_sectors == 8\n"
    "bound = global_store_sectors / global_store_requests <= 4\nfinding = none",
    "kernel = race\nglobal = 64\narg = int[1]\nsuppress = race:kernels.cl:7\nfinding = none",
    // Large enough to be filled last.
    "kernel = bump\nglobal = 1\narg = int[300000]=4,5\nexpect data[299998] = 4, 5\nexpect data[0] = 5",
    // As a web page has it, with no-break spaces.
    "kernel\u00a0=\u00a0bump\n\u00a0global = 1\narg\u00a0data = int[2]\nexpect data = 1,\u00a00",
    "build-options = -DSTEP=2\ndefine STEP = (3 + 4)\nkernel = bump\nglobal = 1\narg = int[1]\nexpect data = "
    "7",
};

TEST_EACH(launch_files_give_what_they_expect, passing) {
    test_plan_pass(test_launch_file(passing[_i]), NULL);
}

TEST(a_file_as_windows_saves_it_reads_like_a_clean_one) {
    test_write("my kernels/é $(x).CL", "\xef\xbb\xbfkernel void k(global int *out) {\r\n *out = 3;\r\n}\r\n");
    test_plan_pass(
        test_write("my kernels/A.LAUNCH",
                   "\xef\xbb\xbf; a comment\r\n\r\nFormat=1\r\nSOURCE = \"é $(x).CL\"\r\n[ Launch  One ]\r\n"
                   "    Global = 1  # a remark\r\n\tARG out = \\\r\n  Int[1]\r\nNo_Timing = Yes\r\n"
                   "Expect out = 3"),
        NULL);
}

TEST(a_long_line_is_read_whole) {
    const char *list = "0";
    for (int i = 1; i < 500; i++)
        list = test_format("%s, %d", list, i);
    test_plan_pass(test_launch_file(test_format(
                       "kernel = bump\nglobal = 500\narg = int[500]=%s\nexpect data = iota:1", list)),
                   NULL);
}

TEST(arrays_are_found_beside_the_file) {
    float values[] = {1, 2};
    Array array = array_view(values, sizeof values,
                             layout_of_vector((IsaField){0, 4, ISA_FLOAT}, 1, test_arena()), test_arena());
    ck_assert(npy_write(test_path("x.npy"), &array, &(Error){0}));
    test_write_bytes("y.bin", (float[]){2, 4}, sizeof values);
    test_plan_pass(test_launch_file(
                       "kernel = saxpy\nglobal = 2\narg = -1\narg = @x.npy\narg = @y.bin\nexpect y = @x.npy"),
                   NULL);
}

TEST(the_callers_options_hold_over_the_file) {
    LaunchOptions options = {.global = {.text = "8"}};
    LIST_PUSH(test_arena(), options.buffers, (OptionValue){.text = "data=int[8]=6"});
    test_plan_pass(test_launch_file("buffer data = int[2]\n[launch]\nkernel = bump\ngrid = 1\nblock = 2\narg "
                                    "= data\nexpect data = 7"),
                   &options);
}

static const char *const failing[][2] = {
    {"kernel = bump\nglobal = 2\narg = int[3]\nexpect data = 1",
     "1 of 3 values differs: data[2] is 0, not 1"},
    {"kernel = bump\nglobal = 2\narg = int[3]\nexpect data[1] = 5, 6",
     "data[1] is 1, not 5; data[2] is 0, not 6"},
    {"kernel = bump\nglobal = 64\narg = int[64]\nbound = global_load_sectors < 8",
     "global_load_sectors is 8, which is not < 8"},
    {"kernel = bump\nglobal = 1\narg = int[1]\nfinding = race", "no race error"},
    {"kernel = overrun\nglobal = 1\narg = int[1]\nfinding = none",
     "an unexpected out-of-bounds error on line 3"},
    {"kernel = overrun\nglobal = 1\narg = int[1]\nfinding = out-of-bounds:3 warning",
     "no out-of-bounds warning on line 3"},
    {"kernel = race\nglobal = 9\narg = int[1]\nsuppress = race:8\nfinding = none",
     "an unexpected race error on line 7"},
    {"kernel = bump\nglobal = 1\narg = int[1]\nread-only = data\nfinding = none",
     "an unexpected read-only error"},
};

TEST_EACH(a_failed_expectation_says_what_differs, failing) {
    const Plan *plan = test_plan_run(test_launch_file(failing[_i][0]), NULL);
    ck_assert(!plan_expectations_hold(plan));
    ck_assert_contains(plan->steps.items[0]->verdicts.items->message, failing[_i][1]);
}

#define BUMP "kernel = bump\nglobal = 4\n"

static const char *const refused[][2] = {
    {"globl = 4", "test.launch:3: unknown key 'globl'; did you mean 'global'?"},
    {"global 4", "test.launch:3: expected 'key = value'"},
    {"global = 4\n\nglobal = 8", "test.launch:5: 'global' was already given on line 3"},
    {"[buffers]", "test.launch:3: unknown section [buffers]"},
    {"threads = 0", "from 1 to 256"},
    {"global = 4", "several kernels; choose one with --kernel: overrun, race"},
    {"kernel = bumpy", "has no kernel 'bumpy'; it holds overrun"},
    {"kernel = bump", "needs a size"},
    {"kernel = bump\nglobal = 1,024", "write 1,024 as 1024"},
    {"kernel = bump\nglobal = 1e3", "one to three whole numbers"},
    {"kernel = bump\nglobal = 0", "global size is 0"},
    {"kernel = bump\ngrid = 4", "needs --block"},
    {"kernel = bump\nglobal = 100\nlocal = 32",
     "32, does not divide the global size, 100; round the global size up to 128"},
    {"kernel = bump\nglobal = 64,64\nlocal = 64,32",
     "64 x 32 x 1 = 2048 work-items is too large: h100 allows 1024"},
    {"kernel = reverse\nglobal = 8\nlocal = 8", "requires the local size 4,1,1"},
    {"kernel = reverse\nglobal = 8\narg = int[8]\narg = local:9999999", "9999999"},
    {"kernel = reverse\nglobal = 8\narg = int[8]\narg = 16", "such as local:4096"},
    {"kernel = reverse\nglobal = 8\narg = int[8]\narg = local:18446744073709551615", "from 1 to 2147483647"},
    {BUMP "arg = int[4]\nset unit_registers = 1024\nset register_step = 64", "use smaller work-groups"},
    {BUMP, "bump takes 1 argument, and got 0\n  the kernel is bump(global int *data)"},
    {BUMP "arg = long[4]",
     "test.launch:5: for 'data', its elements are long, which the kernel would misread as int"},
    {BUMP "arg = float[4]", "NumPy's int32"},
    {BUMP "arg = 4", "'4' is no buffer"},
    {BUMP "arg = dat", "no buffer named 'dat'"},
    {BUMP "arg dat = int[4]", "no parameter 'dat'"},
    {"kernel = saxpy\nglobal = 1\narg = 2,5\narg = float[1]\narg = float[1]", "float takes 1 number, not 2"},
    {"kernel = saxpy\nglobal = 1\narg = float[4]\narg = float[1]\narg = float[1]", "not a buffer of 16"},
    {"kernel = sample\nglobal = 1\narg = float[4]\narg = linear\narg = float4[1]", "[HEIGHT,WIDTH] or"},
    {"kernel = sample\nglobal = 1\narg = uchar[2,2,3]\narg = linear\narg = float4[1]",
     "3 x uchar does not make a texel"},
    {"kernel = sample\nglobal = 1\narg = uchar[2,2]\narg = cubic\narg = float4[1]",
     "'cubic' does not describe a sampler"},
    {BUMP "buffer a = int[4]\nbuffer a = int[8]\narg = a", "'a' is declared twice"},
    {BUMP "max-memory = 1\nbuffer a = int[200000]\narg = int[200000]",
     "1600000 bytes, past the limit of 1 MiB"},
    {BUMP "arg = int[4]\nexpect data = int[5]", "'data' has 16 bytes"},
    {BUMP "arg = int[4]\nexpect data[3] = 1, 2", "'data' has 16 bytes"},
    {BUMP "arg = int[4]\nexpect out = 1", "no buffer named 'out'"},
    {BUMP "arg = int[4]\nbound = speed > 1", "'speed' is no counter"},
    {BUMP "arg = int[4]\nbound = cycles", "a relation and a number"},
    {BUMP "arg = int[4]\nfinding = racy", "the kinds are out-of-bounds,"},
    {BUMP "arg = int[4]\nsuppress = hang", "cannot be suppressed"},
    {BUMP "arg = int[4]\nvariable v = 1", "test.launch:6: no kernel that is launched uses"},
    {BUMP "arg = int[4]\nset warp_size = 3", "test.launch:6:"},
    {BUMP "[launch]\narg = int[4]\n[launch]", "test.launch:7: bump takes 1 argument"},
};

TEST_EACH(a_bad_launch_is_refused_with_its_cause, refused) {
    ck_assert_contains(test_plan_error(test_launch_file(refused[_i][0])), refused[_i][1]);
}

static const char *repeated(const char *line, int count) {
    char *text = arena_alloc(test_arena(), count * strlen(line) + 1, 1);
    for (char *end = text; count--;)
        end = stpcpy(end, line);
    return text;
}

TEST(too_many_keys_are_refused) {
    ck_assert_contains(test_plan_error(test_launch_file(repeated("define = A\n", 5000))),
                       "test.launch:4097: a launch may have at most 4096 keys");
    const char *lines = test_format("%s%s", repeated("define = A\n", 998), repeated("[launch]\n", 2000));
    ck_assert_contains(test_plan_error(test_launch_file(lines)), "test.launch:2000: a launch may have");
}

TEST(the_format_must_be_given_and_known) {
    ck_assert_contains(test_plan_error(test_write("a.launch", "global = 4\n")), "'format = 1'");
    ck_assert_contains(test_plan_error(test_write("a.launch", "future = 1\nformat = 2\n")),
                       "format 1, not '2'");
}

static const char *const padded[][2] = {{"float[6]", "no whole number of its 16-byte elements"},
                                        {"float[4,3]", "has rows of 3"}};

TEST_EACH(unpadded_vectors_of_three_draw_a_warning, padded) {
    const Plan *plan = test_plan(
        test_launch_file(test_format("kernel = weigh\nglobal = 1\narg = Item[1]\narg = %s", padded[_i][0])),
        NULL);
    ck_assert_uint_eq(plan->warnings.count, 1);
    ck_assert_contains(plan->warnings.items[0], padded[_i][1]);
}

TEST(iota_from_an_index_is_compared_to_the_end) {
    const Plan *plan = test_plan_run(
        test_launch_file("kernel = bump\nglobal = 1\narg = int[4]=9,1,2,7\nexpect data[1] = iota:1"), NULL);
    ck_assert_contains(plan->steps.items[0]->verdicts.items[0].message,
                       "1 of 3 values differs: data[3] is 7, not 3");
}
