#include "host/device/habits.h"
#include "sim/gpus/gpu.h"
#include "tests/support/test.h"

static Gpu load(const char *name_or_path) {
    Gpu gpu;
    Error error;
    ck_assert_msg(gpu_load(&gpu, name_or_path, &error), "%s", error.message);
    return gpu;
}

static const char *listing(const Gpu *gpu) {
    Text text = {0};
    text_format(&text, "format = %d\n", GPU_FORMAT);
    for (size_t i = 0; i < gpu_setting_count(); i++) {
        text_format(&text, "%s = ", gpu_setting_key(i));
        gpu_format_setting(&text, gpu, i);
        text_format(&text, "\n");
    }
    const char *copy = test_format("%s", text.bytes);
    text_release(&text);
    return copy;
}

static size_t builtin_count(void) {
    size_t count = 0;
    while (gpu_builtin_name(count))
        count++;
    return count;
}

TEST_TIMES(each_builtin_reads_back_from_its_listing, builtin_count()) {
    Gpu gpu = load(gpu_builtin_name(_i)), again = load(test_write("again.ini", listing(&gpu)));
    ck_assert_str_eq(gpu.name, gpu_builtin_name(_i));
    ck_assert_str_eq(listing(&again), listing(&gpu));
    ck_assert_int_eq(gpu.calibrated, !strcmp(gpu.name, "h100"));
}

TEST(a_profile_of_version_1_loads_without_the_later_settings) {
    Gpu stored = load("tests/gpus/stored/tiny-1.ini");
    ck_assert_uint_eq(stored.warp_size, 8);
    ck_assert_uint_eq(stored.max_grid_y, UINT32_MAX);
    ck_assert(!stored.clamps_shift_counts);
}

TEST(a_profile_without_compiler_settings_has_nvidias) {
    Gpu stored = load("tests/gpus/stored/tiny-1.ini"), h100 = load("h100");
    FrontendTarget found = {.habits = device_compiler_habits(&stored)},
                   wanted = {.habits = device_compiler_habits(&h100)};
    ck_assert(frontend_same_target(&found, &wanted));
}

TEST(each_number_of_h100_has_a_source) {
    char *rest = strstr(test_format("%s", gpu_builtin_text(0)), "[machine]");
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (line[0] != '#' && strchr(line, '='))
            ck_assert_contains(line, " # ");
    }
}

TEST(a_file_as_people_save_it_changes_its_base) {
    const char *path = test_write(
        "My GPU.INI", "\xef\xbb\xbf; mine\r\nFORMAT = 1\r\n\r\nBase = H100\r\n[Any]\r\n"
                      "  Warp_Size = 16 # narrower\r\nreconvergence = STACK\r\nint_cost = Float 2 0.5 7");
    Gpu gpu = load(path);
    ck_assert_uint_eq(gpu.warp_size, 16);
    ck_assert_int_eq(gpu.reconvergence, GPU_STACK);
    ck_assert_uint_eq(gpu.compute_units, 132);
    GpuCost cost = gpu.costs[ISA_CLASS_INT];
    ck_assert(cost.pipeline == GPU_PIPELINE_FLOAT && cost.instructions == 2 && cost.lanes_per_cycle == 0.5 &&
              cost.latency_cycles == 7);
    ck_assert(!gpu.calibrated && !gpu.device[0]);
    ck_assert_str_eq(gpu.name, "My GPU.INI");
}

TEST(quotes_and_no_break_spaces_mean_nothing) {
    Gpu gpu = load(test_write("p.ini", "format = \"1\"\nbase\u00a0=\u00a0tiny\nname =\nwarp_size = \"4\"\n"));
    ck_assert_uint_eq(gpu.warp_size, 4);
    ck_assert_str_eq(gpu.name, "p.ini");
}

static const char *const bad_profiles[][2] = {
    {"# nothing\n", "is empty"},
    {"warp_size = 8\n", "p.ini:1: a GPU profile begins with 'format = 1'"},
    {"format = 2\n", "reads profiles of format 1, not '2'"},
    {"format = 1\nwarp_size = 8\n", "reconvergence is missing"},
    {"format = 1\nbase = h200\n", "p.ini:2: 'h200' is not a built-in GPU (h100, "},
    {"format = 1\nwarp_size = 8\nbase = tiny\n", "before every setting"},
    {"format = 1\nbase = tiny\nwarp_size = 8\nWARP_SIZE = 4\n",
     "p.ini:4: warp_size was already set on line 3"},
    {"format = 1\nbase = tiny\nwarpsize = 8\n", "no setting 'warpsize'; similar ones are warp_size"},
    {"format = 1\nbase = tiny\nwarp_size\n", "p.ini:3: expected 'key = value'"},
};

TEST_EACH(a_bad_profile_is_refused_with_its_line, bad_profiles) {
    Gpu gpu;
    Error error;
    ck_assert(!gpu_load(&gpu, test_write("p.ini", bad_profiles[_i][0]), &error));
    ck_assert_contains(error.message, bad_profiles[_i][1]);
}

TEST(an_unknown_name_lists_the_gpus) {
    Gpu gpu;
    Error error;
    ck_assert(!gpu_load(&gpu, "h200", &error));
    ck_assert_contains(error.message, "tiny), and there is no such profile file");
}

static const char *const bad_assignments[][2] = {
    {"warp_size", "expected KEY=VALUE"},
    {"warp_size=24", "a power of two from 1 to 64, not '24'"},
    {"warp_size=128", "a power of two"},
    {"compute_units=0", "a whole number from 1 to 1024"},
    {"compute_units=2.5", "a whole number"},
    {"compute_units=4 units", "a whole number"},
    {"compute_units=", "a whole number"},
    {"clock_mhz=nan", "a number from 1 to"},
    {"clock_mhz=1,5", "a number"},
    {"scheduler=fair", "'round-robin' or 'greedy-then-oldest'"},
    {"merges_atomics=maybe", "'yes' or 'no'"},
    {"int_cost=alu 1 16 4", "a pipeline (int, multiply,"},
    {"int_cost=int 1 0 4", "three positive numbers"},
    {"int_cost=int 1 16", "three positive numbers"},
};

TEST_EACH(a_bad_assignment_changes_nothing, bad_assignments) {
    Gpu gpu = load("h100");
    const char *before = listing(&gpu);
    Error error;
    ck_assert(!gpu_set(&gpu, bad_assignments[_i][0], &error));
    ck_assert_contains(error.message, bad_assignments[_i][1]);
    ck_assert_str_eq(listing(&gpu), before);
}

TEST(only_a_real_change_loses_the_calibration) {
    Gpu gpu = load("h100");
    Error error;
    ck_assert(gpu_set(&gpu, " warp_size = 32 ", &error) && gpu_set(&gpu, "name=mine", &error));
    ck_assert(gpu.calibrated && gpu.device[0]);
    ck_assert(gpu_set(&gpu, "warp_size=8", &error));
    ck_assert(!gpu.calibrated && !gpu.device[0]);
}
