// What the optimised build makes of typical kernels. tests/property checks that their results do not change.
#include "isa/disassemble.h"
#include "tests/support/habits.h"
#include "tests/support/kernel.h"

static const char source[] =
    "kernel void short_if(global int *out) { local int a[64]; int l = get_local_id(0);\n"
    "  if (l < 7) a[l] += a[l + 7]; barrier(CLK_LOCAL_MEM_FENCE); out[l] = a[l]; }\n"
    "kernel void dot(global float *a, global float *b, int n) { float s = 0; int i = get_global_id(0);\n"
    "  for (int k = 0; k < n; k++) s += a[k] * b[k * n + i]; a[i] = s; }\n"
    "kernel void rolled(global float *a, int n) { float s = 0;\n"
    "#pragma nounroll\n"
    "  for (int k = 0; k < n; k++) s += a[k]; a[0] = s; }\n"
    "#define ROW(pitch) { local float t[16][pitch]; int y = get_local_id(1); t[y][get_local_id(0)] = *a; \\\n"
    "  barrier(CLK_LOCAL_MEM_FENCE); *a = t[y][0] + t[y][1] + t[y][2] + t[y][3]; }\n"
    "kernel void aligned_row(global float *a) ROW(16)\n"
    "kernel void padded_row(global float *a) ROW(17)\n"
    "kernel void copy(global int *a, global int *b) { b[0] = a[0] + 1; b[1] = a[1] + 1; }\n"
    "kernel void restricted(global int *restrict a, global int *b) { b[0] = a[0] + 1; b[1] = a[1] + 1; }\n"
    "kernel void squares(global float *a, int n) { float s = 0, q = 0; int i = get_global_id(0);\n"
    "  for (int k = 0; k < 48; k++) { float v = a[k * n + i]; s += v; q += v * v; } a[i] = q - s; }\n"
    "kernel void scalars(global int *a, int n) { if (get_group_id(0) * n > 5) printf(\"x\"); "
    "a[get_local_id(0)] = n; }\n"
    "kernel void crowded(global float *a, int n) { float v[40]; int i = get_global_id(0);\n"
    "  for (int k = 0; k < 40; k++) v[k] = a[i + k];\n"
    "  for (int r = 0; r < n; r++) for (int k = 0; k < 40; k++) v[k] += v[(k + 7) % 40];\n"
    "  for (int k = 0; k < 40; k++) a[i + k] = v[k]; }\n";

static const FrontendTarget gpu = {
    .optimize = true, .max_registers = 255, .uniform_registers = 63, .cheap_registers = 28};

static const IsaProgram *compile(const char *kernel, FrontendTarget target) {
    return test_compile_for(test_load((TestKernel){.text = source, .optimize = target.optimize}), kernel,
                            &target);
}

static const char *listing(const IsaProgram *program) {
    Text text = {0};
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        isa_format_instr(&text, program, &program->instrs[pc]);
        text_format(&text, "\n");
    }
    const char *copy = test_format("%s", text_string(&text));
    text_release(&text);
    return copy;
}

// The most loads that are issued with no floating-point arithmetic or store between them.
static uint32_t loads_in_flight(const IsaProgram *program) {
    uint32_t most = 0, run = 0;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        bool waits = instr->op == OP_STORE || isa_instr_class(instr) == ISA_CLASS_FLOAT;
        run = waits ? 0 : run + (instr->op == OP_LOAD);
        most = MAX(most, run);
    }
    return most;
}

TEST(a_short_if_is_predicated_only_when_optimised) {
    ck_assert_lacks(listing(compile("short_if", gpu)), "branch");
    ck_assert_contains(listing(compile("short_if", gpu)), " if p0");
    ck_assert_contains(listing(compile("short_if", (FrontendTarget){.max_registers = 255})), "branch");
}

TEST(loads_of_an_unrolled_loop_go_early_within_the_budget) {
    const IsaProgram *program = compile("dot", gpu);
    ck_assert_uint_ge(loads_in_flight(program), 16);
    ck_assert_uint_le(isa_file_size(program, ISA_FILE_VECTOR), gpu.cheap_registers);
    ck_assert_contains(listing(program), "+ 60]");
}

TEST(early_loads_cause_no_spill) {
    FrontendTarget capped = gpu;
    capped.max_registers = gpu.cheap_registers;
    ck_assert_lacks(listing(compile("squares", capped)), "spill");
}

TEST(a_pragma_keeps_a_loop_rolled) {
    ck_assert_uint_eq(loads_in_flight(compile("rolled", gpu)), 1);
}

TEST(restrict_lets_a_load_pass_a_store) {
    ck_assert_uint_eq(loads_in_flight(compile("restricted", gpu)), 2);
}

TEST(a_generic_pointer_that_walks_one_array_gets_its_space) {
    TestKernel kernel = {.options = "-cl-std=CL2.0",
                         .text = "kernel void k(global int *a, local int *b) { int *p = a, *q = *a ? (int "
                                 "*)a : b; while (*p) p++; *q = p - a; }"};
    ck_assert_lacks(listing(test_compile(kernel)), "load.generic");
    ck_assert_contains(listing(test_compile(kernel)), "store.generic");
}

TEST(a_load_does_not_pass_a_store_that_may_overlap) {
    ck_assert_uint_eq(loads_in_flight(compile("copy", gpu)), 1);
}

TEST(local_loads_merge_only_where_aligned) {
    ck_assert_contains(listing(compile("aligned_row", gpu)), "load.local.32x4");
    ck_assert_lacks(listing(compile("padded_row", gpu)), "load.local.32x");
}

TEST(uniform_values_are_known) {
    const char *text = listing(compile("scalars", gpu));
    ck_assert_contains(text, "branch.uniform");
    ck_assert_contains(text, "u0, group_id.x");
    ck_assert_contains(text, "r0, local_id.x");
}

TEST(registers_follow_what_is_live_and_spill_past_the_cap) {
    const IsaProgram *roomy = compile("crowded", gpu);
    ck_assert_uint_ge(isa_file_size(roomy, ISA_FILE_VECTOR), 40);
    ck_assert_uint_le(isa_file_size(roomy, ISA_FILE_VECTOR), 52);
    ck_assert_lacks(listing(roomy), "spill");
    FrontendTarget capped = gpu;
    capped.max_registers = 16;
    const IsaProgram *tight = compile("crowded", capped);
    ck_assert_uint_le(isa_file_size(tight, ISA_FILE_VECTOR), 16);
    ck_assert_contains(listing(tight), "spill");
}

TEST(each_vendors_profile_has_its_own_habits) {
    FrontendTarget amd = gpu, intel = gpu;
    amd.habits = test_habits("rdna");
    intel.habits = test_habits("xe");
    ck_assert_contains(listing(compile("short_if", amd)), "branch");
    ck_assert_lacks(listing(compile("short_if", intel)), "branch");
    ck_assert_uint_eq(loads_in_flight(compile("dot", amd)), 2);
    ck_assert_uint_eq(loads_in_flight(compile("dot", intel)), 2);
}

TEST(a_cuda_shuffle_is_one_instruction_wherever_its_lane_is_worked_out) {
    TestKernel kernel = {
        .path = "k.cu",
        .optimize = true,
        .text = "__global__ void k(float *a, int n) { float v = *a; do {\n"
                "v += __shfl_down_sync(~0u, v, 4) * __shfl_xor_sync(~0u, v, n); } while (v < 9); *a = v; }"};
    FrontendTarget target = gpu;
    target.warp_size = 32;
    const IsaProgram *program = test_compile_for(test_load(kernel), "k", &target);
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if (isa_instr_class(instr) == ISA_CLASS_INT || instr->op == OP_SPECIAL)
            ck_assert_msg(instr->flags & ISA_FOLDED, "%s in\n%s", isa_ops[instr->op].mnemonic,
                          listing(program));
    }
}
