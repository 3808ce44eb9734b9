// Races whose verdict depends on the language or the GPU, and those of launches at their limits.
#include "base/text.h"
#include "sim/check/check.h"
#include "tests/check/cases.h"
#include "tests/support/command.h"

static const char hand_off_shader[] = "#version 450\n"
                                      "%s\n"
                                      "layout(local_size_x = 1) in;\n"
                                      "layout(binding = 0) %s buffer Flag { uint ready; };\n"
                                      "layout(binding = 1) %s buffer Data { uint data[]; };\n"
                                      "void main() {\n"
                                      "    if (gl_WorkGroupID.x == 0) {\n"
                                      "        data[0] = 5;\n"
                                      "        memoryBarrierBuffer();\n"
                                      "        atomicExchange(ready, 1);\n"
                                      "    } else {\n"
                                      "        while (ready == 0) {}\n"
                                      "        memoryBarrierBuffer();\n"
                                      "        data[1] = data[0];\n"
                                      "    }\n"
                                      "}\n";

#define VULKAN_MODEL "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require"

static const struct {
    const char *heading, *flag, *data;
    const char *phrase; // of the only finding; NULL for none
} shaders[] = {
    {"", "coherent", "coherent", NULL},
    {"", "coherent", "", "the buffer is not coherent"},
    {"", "", "coherent", "at least coherent"},
    {VULKAN_MODEL, "coherent", "coherent", NULL},
    {VULKAN_MODEL, "coherent", "", "the buffer is not coherent"},
};

TEST_EACH(a_shader_hands_over_only_what_is_coherent, shaders) {
    const char *text = test_format(hand_off_shader, shaders[_i].heading, shaders[_i].flag, shaders[_i].data);
    TestCommand run = TEST_SIMT_RUN(test_write("k.comp", text), "--grid", "2", "--arg", "uint[1]", "--arg",
                                    "uint[2]", "--no-timing");
    ck_assert_status(run, shaders[_i].phrase != NULL);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), shaders[_i].phrase != NULL);
    if (shaders[_i].phrase)
        ck_assert_contains(run.err, shaders[_i].phrase);
}

static const char source[] = "#define L get_local_id(0)\n"
                             "kernel void warp_sum(global int *out) {\n"
                             "    volatile local int part[32];\n"
                             "    part[L] = L;\n"
                             "    for (int s = 16; s > 0; s /= 2)\n"
                             "        if (L < s) part[L] += part[L + s];\n"
                             "}\n"
                             "kernel void warp_count(volatile global int *count) { *count += L; }\n"
                             "kernel void sum_under_lock(global int *mutex, global int *total) {\n"
                             "    while (atomic_cmpxchg(mutex, 0, 1)) {}\n"
                             "    mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
                             "    total[0] += 1;\n"
                             "    total[1] = get_group_id(0);\n"
                             "    mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
                             "    atomic_xchg(mutex, 0);\n"
                             "    if (get_group_id(0) + 1 == get_num_groups(0)) total[2] = total[0];\n"
                             "}\n"
                             "kernel void product(global int *out) {\n"
                             "    local int tile[64];\n"
                             "    for (int round = 0; round < 200; round++) {\n"
                             "        tile[L] = round;\n"
                             "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "        for (int k = 0; k < 64; k++) out[L] += tile[k];\n"
                             "    }\n"
                             "    tile[L] = 0;\n"
                             "    out[L] = tile[L ^ 1];\n"
                             "}\n";

static ExecLaunch launch_of(const char *name, uint32_t global, uint32_t local) {
    return case_launch(&(Case){.program = test_compile((TestKernel){.text = source, .kernel = name}),
                               .global = global,
                               .local = local});
}

static const struct {
    const char *kernel;
    bool is_independent;
    const char *finding;
} warps[] = {{"warp_sum", true, "6: race, "},
             {"warp_sum", false, "6: race warning, "},
             {"warp_count", false, "8: race, "}};

TEST_EACH(lockstep_excuses_volatile_data_but_no_lost_update, warps) {
    ExecLaunch launch = launch_of(warps[_i].kernel, 32, 32);
    launch.is_independent = warps[_i].is_independent;
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(case_describe(findings), warps[_i].finding);
}

// With 8 groups resident: one wave, a whole number of waves, and one group more.
static const uint32_t group_counts[] = {2, 8, 9, 64, 65};

TEST_EACH(the_reversed_run_finds_a_race_and_leaves_no_trace, group_counts) {
    uint32_t count = group_counts[_i];
    ExecLaunch launch = launch_of("sum_under_lock", count, 1);
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(case_describe(findings), "16: race, ");
    ck_assert_contains(case_describe(findings), "in another order");
    const uint32_t *total = launch.arguments[1].bytes;
    ck_assert(total[0] == count && total[1] == count - 1 && total[2] == count);
}

TEST(a_line_that_races_without_end_hides_no_later_one) {
    ExecLaunch launch = launch_of("product", 64, 64);
    launch.instruction_budget = 0;
    const char *findings = case_describe(case_check(&launch));
    ck_assert_contains(findings, "23: race, ");
    ck_assert_contains(findings, "26: race, ");
}

TEST(each_of_many_racing_lines_is_reported) {
    enum { LINES = 100 };
    Text text = {0};
    text_format(&text, "kernel void k(global int *x) {\n");
    for (unsigned i = 0; i < LINES; i++)
        text_format(&text, "    x[0] += get_global_id(0) + %u;\n", i);
    const IsaProgram *program = test_compile((TestKernel){.text = test_format("%s}\n", text_string(&text))});
    text_release(&text);
    for (uint32_t local = 1; local <= 64; local *= 64) {
        ExecLaunch launch = case_launch(&(Case){.program = program, .global = 2 * local, .local = local});
        ck_assert_uint_eq(case_check(&launch)->list.count, LINES);
    }
}

TEST(a_flag_that_the_optimiser_hoists_is_one_finding) {
    const char *text = "kernel void k(global int *out) {\n"
                       "    local int go;\n"
                       "    if (get_local_id(0) == 0) go = 0;\n"
                       "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                       "    if (get_local_id(0) == 32) go = 1;\n"
                       "    if (get_local_id(0) == 0) { while (!go) {} *out = 1; }\n"
                       "}\n";
    TestCommand run = TEST_SIMT_RUN(test_write("k.cl", text), "--global", "64", "--local", "64", "--arg",
                                    "int[1]", "--budget", "1000000");
    ck_assert_status(run, 1);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), 1);
    ck_assert_contains(run.err, "at least volatile");
}

static void cancel_at_race(void *context, const Finding *finding) {
    ExecProgress *progress = context;
    if (finding->kind == FINDING_RACE)
        progress->is_cancelled = true;
}

// All of this launch would take hours.
TEST(a_long_launch_tells_of_a_race_before_it_ends) {
    const char *text = "kernel void k(global int *out) {\n"
                       "    local int tile[64];\n"
                       "    tile[get_local_id(0)] = 1;\n"
                       "    if (tile[63 - get_local_id(0)] == 2) *out = 1;\n"
                       "}\n";
    int out[1] = {0};
    ExecProgress progress = {.on_finding = cancel_at_race, .context = &progress};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.text = text}), UINT64_C(64) << 31, 64,
                                    TEST_ARGS(TEST_BUFFER(out)));
    launch.progress = &progress;
    launch.pool = test_pool(2);
    case_check(&launch);
    ck_assert(progress.is_cancelled);
}
