// Asynchronous copies and the barriers that go with them, through simt-run.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define PROGRAMS "tests/async/kernels/programs.cu"
#define RUN(name, number, ...)                                                                      \
    TEST_SIMT_RUN(PROGRAMS, "--kernel", name, "--block", "128", "--arg", "int[1024]=iota", "--arg", \
                  "int[512]=0", "--arg", number, __VA_ARGS__)

static const char *const kernels[] = {"stages",         "own_copy",        "zero_fill",      "group_copies",
                                      "barrier_copies", "thread_pipeline", "block_pipeline", "split_pipeline",
                                      "named_barriers", "two_places",      "phases",         "reused_source",
                                      "bulk_copies",    "full_memory"};

TEST_EACH(correct_kernels_are_right_and_quiet, kernels) {
    ck_assert_status(RUN(kernels[_i], "0", "--grid", "3", "--expect", "out[0]=384", "--finding", "none"), 0);
}

TEST(a_barrier_made_of_atomics_orders_every_lane) {
    const char *path = test_write("k.cu", "#include <cuda/barrier>\n"
                                          "__global__ void k(int *data) {\n"
                                          "    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;\n"
                                          "    __shared__ int tile[64];\n"
                                          "    if (!threadIdx.x) init(&barrier, 64);\n"
                                          "    __syncthreads();\n"
                                          "    tile[threadIdx.x] = data[threadIdx.x];\n"
                                          "    barrier.arrive_and_wait();\n"
                                          "    data[threadIdx.x] = tile[63 - threadIdx.x];\n"
                                          "}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--build-options=-arch=sm_75", "--grid", "1", "--block", "64",
                                   "--no-timing", "--arg", "int[64]=iota", "--expect", "data[0]=63",
                                   "--finding", "none"),
                     0);
}

static const struct {
    const char *kernel, *fault, *kind, *mark, *words;
} faults[] = {
    {"stages", "1", "race", "stage read", "it needs cp.async.commit_group"},
    {"stages", "2", "race", "stage read", "no cp.async.wait_group 2 or less"},
    {"stages", "3", "race", "stage read", "asynchronous"},
    {"stages", "4", "race", "stage read", "asynchronous"},
    {"own_copy", "1", "race", "own write", "cp.async.wait_all"},
    {"own_copy", "2", "race", "neighbour's read", "no barrier keeps the other access out"},
    {"group_copies", "1", "race", "group read", "still in flight"},
    {"barrier_copies", "1", "race", "barrier read", "no wait at its mbarrier"},
    {"barrier_copies", "2", "hang", NULL, "deadlock"},
    {"thread_pipeline", "1", "race", "thread read", "still in flight"},
    {"block_pipeline", "1", "race", "block read", "asynchronous"},
    {"named_barriers", "1", "race", "named read", "no barrier lies between them"},
    {"named_barriers", "2", "hang", NULL, "deadlock"},
    {"reused_source", "1", "race", "own source", "still in flight"},
    {"reused_source", "2", "race", "other's source", "asynchronous"},
    {"bulk_copies", "1", "race", "bulk read", "no wait at its mbarrier"},
    {"bulk_copies", "2", "hang", NULL, "deadlock"},
    {"two_places", "1", "barrier-divergence", NULL, "others wait at a different one"},
};

// A copy that is never waited for also races with the next one, on an earlier line.
TEST_EACH(faults_are_found, faults) {
    TestCommand run =
        RUN(faults[_i].kernel, faults[_i].fault, "--grid", "1", "--no-timing", "--budget", "1000000");
    ck_assert_status(run, 1);
    int index = faults[_i].mark &&
                test_json_number(run.json, "findings.0.line") != marked_line(PROGRAMS, faults[_i].mark);
    ck_assert_str_eq(test_json_string(run.json, test_format("findings.%d.kind", index)), faults[_i].kind);
    ck_assert_contains(test_json_string(run.json, test_format("findings.%d.message", index)),
                       faults[_i].words);
    if (faults[_i].mark)
        ck_assert_int_eq(test_json_number(run.json, test_format("findings.%d.line", index)),
                         marked_line(PROGRAMS, faults[_i].mark));
}

static double cycles(const char *order) {
    TestCommand run = RUN("overlap", order, "--grid", "1");
    ck_assert_status(run, 0);
    return test_json_number(run.json, "counters.cycles");
}

TEST(a_copy_overlaps_the_work_before_its_wait) {
    double late = cycles("0"), early = cycles("1"), without = cycles("2");
    ck_assert_double_lt(late - without, 100);
    ck_assert_double_gt(early - late, 200);
}

// `order` 0 waits for the second tile after the arithmetic, and 1 before it.
TEST(an_opencl_copy_overlaps_the_work_before_the_wait_for_its_event) {
    const char *path =
        test_write("k.cl", "kernel void k(global const uint *in, global uint *out, int order) {\n"
                           "    local uint x[32], y[32];\n"
                           "    size_t me = get_local_id(0);\n"
                           "    event_t e = async_work_group_copy(x, in, 32, 0);\n"
                           "    wait_group_events(1, &e);\n"
                           "    e = async_work_group_copy(x, in, 32, 0);\n"
                           "    event_t f = async_work_group_copy(y, in + 512, 32, 0);\n"
                           "    wait_group_events(1, order ? &f : &e);\n"
                           "    uint value = me;\n"
                           "    for (int i = 0; i < 400; i++) value = value * value + 1;\n"
                           "    out[me] = value;\n"
                           "    wait_group_events(1, order ? &e : &f);\n"
                           "    out[me] = x[me] + y[me];\n}\n");
    double taken[2];
    for (int order = 0; order < 2; order++) {
        TestCommand run =
            TEST_SIMT_RUN(path, "--global", "32", "--local", "32", "--arg", "uint[1024]=iota", "--arg",
                          "uint[32]", "--arg", order ? "1" : "0", "--expect", "out[31]=574");
        ck_assert_status(run, 0);
        taken[order] = test_json_number(run.json, "counters.cycles");
    }
    ck_assert_double_gt(taken[1] - taken[0], 200);
}

static const struct {
    const char *instruction, *words;
} refused[] = {
    {"cp.async.cg.shared.global [%r], [%p], 8;", "copies 16 bytes, not 8"},
    {"cp.async.ca.shared.global [%r], [%p], 12;", "copies 4, 8 or 16 bytes"},
    {"cp.async.ca.global.shared [%p], [%r], 4;", "'cp.async.ca.global.shared'"},
    {"cp.async.bulk.commit_group;", "'cp.async.bulk.commit_group'"},
    {"cp.async.bulk.global.shared::cta.bulk_group [%p], [%r], 16;", "'cp.async.bulk.global.shared::cta"},
    {"wgmma.fence.sync.aligned;", "'wgmma.fence.sync.aligned'"},
    {"barrier.cluster.arrive;", "'barrier.cluster.arrive'"},
    {"bar.sync 16, 32;", "the barriers 0 to 15"},
    {"bar.arrive 1, 48;", "a multiple of 32"},
};

TEST_EACH(other_forms_are_refused_by_name_and_line, refused) {
    const char *text = test_format(".version 8.0\n.target sm_90\n.address_size 64\n"
                                   ".entry k() {\n.reg .b32 %%r;\n.reg .b64 %%p;\n%s\nret;\n}\n",
                                   refused[_i].instruction);
    TestCommand run = TEST_SIMT_RUN(test_write("k.ptx", text), "--grid", "1", "--block", "32");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "k.ptx:7: ");
    ck_assert_contains(run.err, refused[_i].words);
}
