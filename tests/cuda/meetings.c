// Who waits for whom at CUDA's _sync functions and barriers.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define MEETINGS "tests/cuda/kernels/meetings.cu"
#define MISUSE "tests/cuda/kernels/misuse.cu"

static const char *const self_checking[] = {"shuffles",
                                            "votes",
                                            "matches_and_reductions",
                                            "syncwarp_orders_memory",
                                            "groups",
                                            "other_call_sites",
                                            "one_half_goes_ahead",
                                            "a_meeting_does_not_wait_for_lanes_that_spin",
                                            "returned_lanes_are_not_awaited",
                                            "returned_threads_are_not_counted",
                                            "threads_return_while_others_wait",
                                            "index_variables_are_values"};

// The results come from the timed run, the build as written, a random schedule, spilling code and wide warps.
static const char *const ways[][2] = {{"--threads=2", "--quiet"},
                                      {"--no-timing", "--quiet"},
                                      {"--no-timing", "--seed=3"},
                                      {"--no-check", "--max-registers=8"},
                                      {"--no-timing", "--set=warp_size=64"}};

TEST_EACH(kernels_give_what_an_h100_gives, self_checking) {
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        TestCommand run =
            TEST_SIMT_RUN(MEETINGS, "--kernel", self_checking[_i], "--grid", "2", "--block", "32,2", "--arg",
                          "int[2]", "--arg", "1", "--expect", "verdict[0]=0", ways[way][0], ways[way][1]);
        ck_assert_status(run, 0);
        ck_assert_ptr_null(test_json(run.json, "findings.0"));
    }
}

#define STACK "reconvergence=stack"
#define INDEPENDENT "reconvergence=independent"

// A finding is on the line that is marked with the kernel's name.
static const struct {
    const char *kernel, *setting, *kind, *phrase;
} verdicts[] = {
    {"two_arms", INDEPENDENT, NULL, NULL},
    {"two_arms", STACK, "inactive-lane", "cannot meet across a branch"},
    {"syncwarp_in_two_arms", INDEPENDENT, NULL, NULL},
    {"syncwarp_in_two_arms", STACK, "barrier-divergence", "cannot meet across a branch"},
    {"different_functions", INDEPENDENT, "inactive-lane", "waits in a different function"},
    {"different_masks", INDEPENDENT, "inactive-lane", "another mask, 0xffff0000"},
    {"different_masks_in_two_arms", INDEPENDENT, "inactive-lane", "another mask, 0x7fffffff"},
    {"caller_outside_its_mask", INDEPENDENT, "inactive-lane",
     "lane 16 makes this call but is not in its mask"},
    {"member_at_the_block_barrier", INDEPENDENT, "inactive-lane",
     "names lane 0, which does not make this call"},
    {"source_has_returned", INDEPENDENT, "inactive-lane", "lane 0"},
    {"source_outside_the_mask", INDEPENDENT, "inactive-lane", "lane 16"},
    {"unset_from_the_other_arm", INDEPENDENT, "uninitialized", "'unset'"},
    {"shuffle_orders_no_memory", INDEPENDENT, "race", "cells"},
    {"returns_early", INDEPENDENT, NULL, NULL},
    {"returns_early", "barrier_skips_exited=no", "barrier-divergence", "only 40 of the 64"},
    {"guards_everything", INDEPENDENT, NULL, NULL},
    {"leaves_a_loop_early", INDEPENDENT, NULL, NULL},
    {"returns_after_all_skipped", INDEPENDENT, NULL, NULL},
    {"lanes_skip_and_work", INDEPENDENT, "barrier-divergence", "only 16 of the 64"},
    {"warp_skips_and_works", INDEPENDENT, "barrier-divergence", "only 32 of the 64"},
    {"returns_only_from_a_function", INDEPENDENT, "barrier-divergence", "only 40 of the 64"},
    {"skips_in_a_loop", INDEPENDENT, "barrier-divergence", "only 32 of the 64"},
    {"two_barriers", INDEPENDENT, "barrier-divergence", "wait at a different one"},
    {"races_after_a_return", INDEPENDENT, "race", "out[0]"},
};

TEST_EACH(misuse_is_found_and_nothing_else, verdicts) {
    TestCommand run = TEST_SIMT_RUN(MISUSE, "--kernel", verdicts[_i].kernel, "--grid", "1", "--block", "64",
                                    "--arg", "int[64]", "--set", verdicts[_i].setting, "--no-timing");
    ck_assert_status(run, verdicts[_i].kind != NULL);
    if (!verdicts[_i].kind)
        return;
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), verdicts[_i].kind);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), marked_line(MISUSE, verdicts[_i].kernel));
    ck_assert_contains(run.err, verdicts[_i].phrase);
}

static const struct {
    const char *name, *text;
} early_returns[] = {
    {"k.cl",
     "kernel void k(global int *out) { if (get_local_id(0) > 9) return; barrier(CLK_LOCAL_MEM_FENCE); }"},
    {"k.comp", "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer B { int cells[]; };\n"
               "void main() { if (gl_LocalInvocationIndex > 9) return; barrier(); "
               "cells[gl_LocalInvocationIndex] = 1; }"},
    {"k.hlsl", "RWStructuredBuffer<int> cells;\n[numthreads(64, 1, 1)] void k(uint i : SV_GroupIndex) {\n"
               "if (i > 9) return; GroupMemoryBarrierWithGroupSync(); cells[i] = 1; }"},
};

TEST_EACH(other_languages_allow_no_return_before_a_barrier, early_returns) {
    TestCommand run = TEST_SIMT_RUN(test_write(early_returns[_i].name, early_returns[_i].text), "--global",
                                    "64", "--local", "64", "--arg", "int[64]");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "barrier-divergence");
}

// HIP's masks name all 64 lanes of a wide warp.
TEST(hip_orders_memory_between_the_halves_of_a_warp) {
    const char *path =
        test_write("k.hip", "__global__ void k(int *out) {\n"
                            "    __shared__ int cells[64];\n"
                            "    cells[threadIdx.x] = threadIdx.x;\n"
                            "    __syncwarp();\n"
                            "    out[threadIdx.x] = cells[63 - threadIdx.x] + __reduce_add_sync(~0ull, 1);\n"
                            "}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--gpu", "gcn", "--grid", "1", "--block", "64", "--arg", "int[64]",
                                   "--expect", "out=iota:127:-1"),
                     0);
}

TEST(index_variables_can_be_printed) {
    const char *path =
        test_write("k.cu", "__global__ void k() { printf(\"%d %u\\n\", warpSize, gridDim.x); }");
    ck_assert_contains(TEST_SIMT_RUN(path, "--grid", "3", "--block", "1").out, "32 3\n");
}
