// Findings, timing and refusals, through simt-run.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define PROGRAMS "tests/matrix/kernels/programs.cu"
#define RUN(name, block, number, ...)                                                                  \
    TEST_SIMT_RUN(PROGRAMS, "--kernel", name, "--grid", "1", "--block", block, "--arg", "float[1024]", \
                  "--arg", number, __VA_ARGS__)

static const struct {
    const char *kernel, *block, *good, *bad, *kind, *mark, *words;
} faults[] = {
    {"half_a_warp", "32", "32", "16", "inactive-lane", "partial product", "lane 16 takes another path"},
    {"half_a_warp", "40", NULL, "64", "inactive-lane", "partial product", "lane 8 lies beyond the block"},
    {"early_return", "64", "32", "20", "inactive-lane", "partial store", "only 20 of the 32 lanes"},
    {"padded", "32", "12", "13", "uninitialized", "unset row", "tile"},
    {"one_block", "32", "6", "5", "uninitialized", "unset block", "rows"},
    {"unset_integers", "32", "0", "256", "uninitialized", "unset factor", "'a'"},
    {"strided_rows", "32", "36", "40", "out-of-bounds", "four blocks", "words"},
    {"strided_rows", "32", NULL, "6", "misaligned", "four blocks", "16"},
    {"no_barrier", "64", NULL, "0", "race", NULL, "rows"},
};

TEST_EACH(faults_are_found_and_their_neighbours_pass, faults) {
    TestCommand run = RUN(faults[_i].kernel, faults[_i].block, faults[_i].bad, "--no-timing");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), faults[_i].kind);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), faults[_i].words);
    if (faults[_i].mark)
        ck_assert_int_eq(test_json_number(run.json, "findings.0.line"),
                         marked_line(PROGRAMS, faults[_i].mark));
    if (faults[_i].good)
        ck_assert_status(RUN(faults[_i].kernel, faults[_i].block, faults[_i].good, "--finding", "none"), 0);
}

static double local_passes(const char *stride) {
    TestCommand run = RUN("strided_rows", "32", stride, "--expect", "out[31]=4");
    ck_assert_status(run, 0);
    return test_json_number(run.json, "counters.local_load_passes");
}

// Rows 128 bytes apart share their banks, so each block takes eight passes in place of one.
TEST(ldmatrix_has_bank_conflicts) {
    ck_assert_double_eq(local_passes("32") - local_passes("36"), 4 * 7);
}

static double cycles(const char *depth, const char *cost) {
    TestCommand run = RUN("repeated", "32", depth, "--set", cost);
    ck_assert_status(run, 0);
    return test_json_number(run.json, "counters.cycles");
}

// A step has eight of the machine's products, which hold the pipeline for 16 cycles each at this rate.
TEST(products_take_the_matrix_pipeline) {
    const char *cost = "matrix_cost=matrix 1 2 24";
    ck_assert_double_eq_tol(cycles("128", cost) - cycles("64", cost), 64 * 8 * 16, 64 * 16);
}

TEST(each_half_of_a_wide_warp_has_its_own_matrices) {
    ck_assert_status(RUN("repeated", "64", "3", "--set", "warp_size=64", "--expect", "out[255]=102,198"), 0);
}

TEST(a_gpu_without_matrix_units_refuses_by_name) {
    TestCommand run = RUN("repeated", "32", "1", "--gpu", "rdna");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "wmma.mma.sync");
    ck_assert_contains(run.err, "matrix_units = no");
    run = RUN("repeated", "32", "1", "--set", "warp_size=16");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "needs warps of 32 lanes");
}

static TestCommand run_ptx(const char *body, const char *expected) {
    const char *text = test_format(".version 8.0\n.target sm_90\n.address_size 64\n"
                                   ".entry k(.param .u64 out) {\n.reg .b32 %%r<8>;\n.reg .b64 %%p;\n"
                                   "ld.param.u64 %%p, [out];\n%s\nret;\n}\n",
                                   body);
    return TEST_SIMT_RUN(test_write("k.ptx", text), "--grid", "1", "--block", "32", "--arg", "int[512]=iota",
                         "--expect", expected);
}

#define EIGHT "{%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}"

TEST(without_a_stride_rows_and_columns_adjoin) {
    ck_assert_status(run_ptx("wmma.load.c.sync.aligned.row.m32n8k16.global.s32 " EIGHT ", [%p];\n"
                             "wmma.store.d.sync.aligned.col.m32n8k16.global.s32 [%p+1024], " EIGHT ";",
                             "out[286]=240,248,1,9"),
                     0);
}

static const char *const refused[] = {
    "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%r0}, {%r0}, {%r0}, {%r0};",
    "mma.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 {%r0}, {%r0}, {%r0}, {%r0};",
    "mma.sync.aligned.m16n8k8.row.col.f16.bf16.bf16.f16 {%r0, %r1}, {%r0, %r1}, {%r0}, {%r0, %r1};",
    "mma.sync.aligned.m16n8k8.col.col.f16.f16.f16.f16 {%r0, %r1}, {%r0, %r1}, {%r0}, {%r0, %r1};",
    "mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r0}, {%r0}, {%r0}, {%r0}, %r0, 0;",
    "ldmatrix.sync.aligned.m8n8.x1.global.b16 {%r0}, [%p];",
    "ldmatrix.sync.aligned.m8n8.x2.b16 {%r0}, [%p];",
    "wmma.load.a.sync.aligned.row.m32n32k256.f16 {%r0}, [%p];",
    "wmma.load.a.sync.aligned.col.m8n8k32.s4 {%r0}, [%p];",
};

TEST_EACH(other_forms_are_refused_by_name_and_line, refused) {
    TestCommand run = run_ptx(refused[_i], "out[0]=0");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "k.ptx:8: ");
    ck_assert_contains(run.err, test_format("'%.*s'", (int)strcspn(refused[_i], " "), refused[_i]));
}

// The header's own asm statements are in nvcc's dialect, which clang rejects at the first try.
TEST(a_file_with_wmma_is_told_its_own_errors) {
    TestCommand run = TEST_SIMT_RUN(
        test_write("k.cu", "#include <mma.h>\n__global__ void k(int *p) { *p = typo; }\n"), "--list");
    ck_assert_contains(run.err, "'typo'");
    ck_assert_ptr_null(strstr(run.err, "constraint"));
    run = TEST_SIMT_RUN(test_write("none.cu", "#include <mma.h>\nint main() {}\n"), "--grid", "1", "--block",
                        "1");
    ck_assert_contains(run.err, "no kernel");
}
