// The launch path: which builds run, on what memory, and over what grid.
#include <pthread.h>

#include "tests/launch/plans.h"

static const LaunchOptions modes[] = {
    {.seed = 0},         {.no_check = true},
    {.no_timing = true}, {.no_check = true, .no_timing = true},
    {.seed = 5},         {.seed = 5, .no_check = true},
};

TEST_EACH(results_count_once_in_every_mode, modes) {
    const char *path =
        test_launch_file("kernel = bump\nglobal = 100\narg = int[100]=iota\nexpect data = iota:1");
    const LaunchOutcome *outcome = &test_plan_pass(path, &modes[_i])->steps.items[0]->outcome;
    ck_assert_int_eq(outcome->is_checked, !modes[_i].no_check);
    ck_assert_int_eq(outcome->is_timed, !modes[_i].no_timing);
    ck_assert_int_eq(outcome->timing.counters.cycles > 0, !modes[_i].no_timing);
}

TEST_EACH(printf_speaks_once_in_every_mode, modes) {
    const Plan *plan = test_plan_run(test_launch_file("kernel = speak\nglobal = 2"), &modes[_i]);
    ck_assert_str_eq(text_string(&plan->steps.items[0]->outcome.result.printed), "item 0\nitem 1\n");
}

TEST_EACH(an_overrun_is_found_once_and_on_its_line_in_every_mode, modes) {
    const Plan *plan =
        test_plan_run(test_launch_file("kernel = overrun\nglobal = 8\narg = int[8]"), &modes[_i]);
    const Findings *findings = &plan->steps.items[0]->outcome.result.findings;
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_int_eq(findings->list.items->kind, FINDING_OUT_OF_BOUNDS);
    ck_assert_uint_eq(findings->list.items->site.location.line, 3);
    ck_assert_uint_eq(findings->list.items->count, 1);
}

TEST_EACH(a_load_that_is_moved_out_of_a_loop_keeps_its_line, modes) {
    test_write("sum.cl", "kernel void sum(global float *out, global const float *in, int n) {\n"
                         "    float total = 0;\n"
                         "    for (int i = 0; i < n; i++)\n"
                         "        total += in[9];\n"
                         "    *out = total;\n"
                         "}\n");
    const char *lines = "format = 1\nsource = sum.cl\nglobal = 1\narg = float[1]\narg = float[1]\narg = 3\n";
    const Plan *plan = test_plan_run(test_write("sum.launch", lines), &modes[_i]);
    const Findings *findings = &plan->steps.items[0]->outcome.result.findings;
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_uint_eq(findings->list.items->site.location.line, 4);
}

TEST_EACH(a_hang_stops_the_plan_and_has_no_time, modes) {
    const Plan *plan =
        test_plan_run(test_launch_file("budget = 10000\nglobal = 1\n[launch]\nkernel = endless\n"
                                       "arg = int[1]\n[launch]\nkernel = speak"),
                      &modes[_i]);
    const LaunchOutcome *outcome = &plan->steps.items[0]->outcome;
    ck_assert(findings_have_kind(&outcome->result.findings, FINDING_HANG));
    ck_assert_uint_eq(outcome->result.findings.list.items->site.location.line, 12);
    ck_assert_str_eq(text_string(&outcome->result.printed), "waiting\n");
    ck_assert(!outcome->is_timed && !plan->steps.items[1]->has_run);
}

TEST_EACH(program_scope_variables_last_from_launch_to_launch, modes) {
    test_write("count.cl", "global int total = 100, amount = 1;\n"
                           "kernel void count(void) { total += amount; }\n"
                           "kernel void tell(global int *out) { *out = total; }\n");
    test_plan_pass(test_write("count.launch",
                              "format = 1\nsource = count.cl\nbuild-options = -cl-std=CL2.0\nglobal = 1\n"
                              "[launch]\nkernel = count\n[launch]\nkernel = count\nvariable amount = 20\n"
                              "[launch]\nkernel = tell\narg = int[1]\nexpect out = 121\n"),
                   &modes[_i]);
}

TEST(without_optimisation_the_build_as_written_is_timed) {
    const char *lines = "kernel = shape\nglobal = 1\narg = ulong[9]\nbuild-options =";
    const Plan *usual = test_plan_run(test_launch_file(lines), NULL);
    const Plan *plain = test_plan_run(test_launch_file(test_format("%s -cl-opt-disable", lines)), NULL);
    ck_assert_double_gt(plain->steps.items[0]->outcome.timing.counters.warp_instructions,
                        usual->steps.items[0]->outcome.timing.counters.warp_instructions);
}

typedef struct {
    pthread_t thread;
    Launch launch;
    int data[64];
} Worker;

enum { ROUNDS = 20 };

static void *launch_repeatedly(void *context) {
    Worker *worker = context;
    Launch launch = worker->launch;
    Error error;
    Device *device = device_create(&(DeviceOptions){.gpu = *launch.gpu, .thread_count = 1}, &error);
    MemoryRequest request = {.size_bytes = sizeof worker->data, .host_bytes = worker->data};
    launch.arguments = &(ExecArgument){.address = device_allocate(device, &request, &error)->address};
    launch.variables = memory_variables_create(device_space(device));
    LaunchOutcome outcome;
    for (int round = 0; round < ROUNDS && device_launch(device, &launch, &outcome, &error); round++)
        launch_outcome_release(&outcome);
    memory_variables_destroy(launch.variables);
    device_destroy(device);
    return NULL;
}

TEST(threads_share_a_module_while_its_builds_are_made) {
    Plan *plan =
        test_plan(test_launch_file("kernel = bump\nglobal = 64\narg = int[64]\ngpu = tiny"), &modes[2]);
    Worker workers[4] = {0};
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i].launch = plan->steps.items[0]->launch;
        workers[i].launch.settings = (LaunchSettings){.no_check = i & 1, .no_timing = i & 2};
        pthread_create(&workers[i].thread, NULL, launch_repeatedly, &workers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        ck_assert_int_eq(workers[i].data[63], ROUNDS);
    }
}

static const struct {
    uint64_t global[3];
    uint32_t local[3];
} chosen[] = {
    {{1 << 20, 1, 1}, {256, 1, 1}}, {{1000, 1, 1}, {250, 1, 1}}, {{480, 1, 1}, {160, 1, 1}},
    {{1009, 1, 1}, {1, 1, 1}},      {{7, 1, 1}, {7, 1, 1}},      {{512, 512, 1}, {32, 8, 1}},
    {{1024, 2, 1}, {128, 2, 1}},    {{4, 4, 64}, {4, 4, 16}},
};

TEST_EACH(a_chosen_local_size_divides_the_grid_and_fills_warps, chosen) {
    Gpu gpu;
    ExecGrid grid = {.dimensions = 3};
    ck_assert(gpu_load(&gpu, "h100", &(Error){0}));
    memcpy(grid.global, chosen[_i].global, sizeof grid.global);
    launch_choose_local_size(&grid, &(IsaSignature){0}, &gpu);
    ck_assert_mem_eq(grid.local, chosen[_i].local, sizeof grid.local);
}
