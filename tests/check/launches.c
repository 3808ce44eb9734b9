// What surrounds the checks: repeated runs, buffers that overlap or have a history, progress, and other
// machines.
#include "sim/check/check.h"
#include "sim/memory/marks.h"
#include "tests/check/cases.h"

static const char source[] = "#define I get_global_id(0)\n"
                             "kernel void copy(global const int *from, global int *to) { to[I] = from[I]; }\n"
                             "kernel void add_and_flag(global int *data, global int *flag) {\n"
                             "    data[I] += 1;\n"
                             "    *flag = 1;\n"
                             "    if (I == 0) printf(\"once\\n\");\n"
                             "}\n"
                             "kernel void late_race(global int *data) {\n"
                             "    data[I / 2] = 1;\n"
                             "    if (I + 2 >= get_global_size(0))\n"
                             "        data[I / 2] = I;\n"
                             "}\n"
                             "kernel void long_loop(global int *data, int rounds) {\n"
                             "    int sum;\n"
                             "    for (int i = 0; i < rounds; i++) sum += data[I]++;\n"
                             "    data[64 + I] = sum;\n"
                             "}\n"
                             "global int launches;\n"
                             "kernel void count_launches(global int *out) {\n"
                             "    if (I == 0) launches++;\n"
                             "    out[1] = 1;\n"
                             "    if (I == 0) out[0] = launches;\n"
                             "}\n";

static const IsaProgram *kernel_named(const char *name) {
    return test_compile((TestKernel){.text = source, .kernel = name, .options = "-cl-std=CL2.0"});
}

static const ExecResult *checked(const ExecLaunch *launch) {
    Error error;
    ExecResult result;
    ck_assert(check_run(launch, &result, &error));
    return test_keep(result);
}

TEST(a_repeated_launch_takes_effect_once) {
    enum { COUNT = 8192 };
    static int data[COUNT];
    int flag[1] = {0};
    ExecProgress progress = {0};
    ExecLaunch launch =
        test_launch(kernel_named("add_and_flag"), COUNT, 64, TEST_ARGS(TEST_BUFFER(data), TEST_BUFFER(flag)));
    launch.pool = test_pool(2);
    launch.progress = &progress;
    const ExecResult *result = checked(&launch);
    ck_assert_contains(case_describe(&result->findings), "5: race warning, 8191 times");
    ck_assert_str_eq(text_string(&result->printed), "once\n");
    ck_assert_uint_eq(progress.groups_done, COUNT / 64);
    int ones = 0;
    for (int i = 0; i < COUNT; i++)
        ones += data[i] == 1;
    ck_assert_int_eq(ones, COUNT);
}

TEST_TIMES(a_repeated_launch_changes_a_variable_once, 2) {
    int out[2] = {0};
    ExecLaunch launch = test_launch(kernel_named("count_launches"), 64, 32, TEST_ARGS(TEST_BUFFER(out)));
    if (_i)
        *(int *)test_variable(&launch, 0) = 10;
    ck_assert_contains(case_describe(case_check(&launch)), "race warning");
    ck_assert_int_eq(out[0], _i ? 11 : 1);
}

TEST(a_group_that_outruns_the_trial_is_checked_to_its_end) {
    int data[128] = {0};
    ExecLaunch launch =
        test_launch(kernel_named("long_loop"), 64, 64, TEST_ARGS(TEST_BUFFER(data), TEST_VALUE(int, 1000)));
    launch.instruction_budget = 100000;
    const ExecResult *result = checked(&launch);
    ck_assert(result->is_complete);
    ck_assert_uint_eq(result->findings.list.count, 1);
    ck_assert_contains(case_describe(&result->findings), "16: uninitialized, 64 times");
    ck_assert_int_eq(data[63], 1000);
}

TEST(a_cancelled_launch_stops_without_findings) {
    int data[128] = {0};
    ExecProgress progress = {.is_cancelled = true};
    ExecLaunch launch = test_launch(kernel_named("late_race"), 64, 64, TEST_ARGS(TEST_BUFFER(data)));
    launch.progress = &progress;
    const ExecResult *result = checked(&launch);
    ck_assert(!result->is_complete);
    ck_assert_uint_eq(result->findings.list.count, 0);
}

TEST(suspects_beyond_the_memory_bound_get_a_further_trace) {
    enum { WORDS = 1700000 };
    int *data = ARENA_NEW(test_arena(), int, WORDS);
    ExecLaunch launch = test_launch(kernel_named("late_race"), 2ULL * WORDS, 64,
                                    TEST_ARGS({.bytes = data, .size_bytes = WORDS * sizeof *data}));
    const char *findings = case_describe(case_check(&launch));
    ck_assert_contains(findings, "9: race warning, 1700000 times");
    ck_assert_contains(findings, "11: race, ");
}

static const struct {
    size_t from, to; // in ints
    bool races;
} overlaps[] = {{0, 0, false}, {0, 1, true}, {63, 0, true}, {64, 0, false}};

TEST_EACH(overlapping_buffers_are_one_memory, overlaps) {
    int data[200] = {0};
    ExecLaunch launch = test_launch(kernel_named("copy"), 64, 32,
                                    TEST_ARGS({.bytes = data + overlaps[_i].from, .size_bytes = 256},
                                              {.bytes = data + overlaps[_i].to, .size_bytes = 300}));
    ck_assert(findings_have_kind(case_check(&launch), FINDING_RACE) == overlaps[_i].races);
}

TEST(a_launch_finds_unset_bytes_and_reports_what_it_touched) {
    MemorySpace *space = test_space();
    MemoryRequest request = {.size_bytes = 256, .traits.starts_unset = true};
    MemoryAllocation *to = test_allocate(space, request);
    request.traits.is_write_only = true;
    MemoryAllocation *from = test_allocate(space, request);
    memory_mark_set(from, (MemorySpan){0, 37});
    memory_mark_set(from, (MemorySpan){38, 256});
    ExecLaunch launch = test_launch_in(space, kernel_named("copy"), 32, 16,
                                       TEST_ARGS(TEST_POINTER(from, 0), TEST_POINTER(to, 0)));
    launch.grid.offset[0] = 2;
    const ExecResult *result = checked(&launch);
    const char *findings = case_describe(&result->findings);
    ck_assert_contains(findings, "2: uninitialized warning, 1 times, item 9");
    ck_assert_contains(findings, "2: write-only warning, 32 times");
    const ExecTouch *touches = result->touches.items;
    ck_assert(result->touches.count == 2 && touches[0].allocation == from && touches[1].allocation == to);
    ck_assert(touches[0].read.begin == 8 && touches[0].read.end == 136);
    ck_assert(touches[1].written.begin == 8 && touches[1].written.end == 136);
    ck_assert_uint_eq(touches[0].written.end + touches[1].read.end, 0);
    ck_assert(memory_unset_bytes(to, 7, 2) == 1 && memory_unset_bytes(to, 135, 2) == 2);
}

static const struct {
    uint32_t warp_size;
    bool is_independent;
} machines[] = {{1, true}, {8, false}, {16, true}, {64, false}, {64, true}};

TEST_EACH(correct_kernels_are_quiet_on_any_machine, machines) {
    const CaseFile file = {"tests/check/kernels/algorithms.cl", ""};
    CaseList cases = cases_compile(file, test_read(file.path, NULL));
    LIST_EACH (kernel_case, cases) {
        ExecLaunch launch = case_launch(kernel_case);
        launch.warp_size = machines[_i].warp_size;
        launch.is_independent = machines[_i].is_independent;
        ck_assert_str_eq(case_describe(case_check(&launch)), "");
    }
}

TEST(unset_values_survive_spills) {
    const IsaProgram *program = test_compile((TestKernel){
        .text =
            "kernel void k(global long *data) {\n"
            "    long unset, v[12]; data += get_global_id(0);\n"
            "    v[0] = data[0] + unset, v[1] = data[1], v[2] = data[2], v[3] = data[3], v[4] = data[4];\n"
            "    v[5] = data[5], v[6] = data[6], v[7] = data[7];\n"
            "    data[8] = v[7] * v[6] + v[5] * v[4] + v[3] * v[2] + v[1];\n"
            "    data[9] = v[0];\n"
            "}\n",
        .max_registers = FRONTEND_MIN_REGISTERS});
    int64_t data[10] = {0};
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS(TEST_BUFFER(data)));
    ck_assert_uint_gt(isa_file_size(program, ISA_FILE_SPILL), 0);
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(case_describe(findings), "6: uninitialized");
}
