// Every documented device function, against what a real GPU gives; see kernels/api/digest.cuh.
#include "sim/check/check.h"
#include "tests/support/command.h"
#include "tests/support/kernel.h"

enum { BLOCKS = 16, BLOCK_THREADS = 256, MAX_LINES = 512 };

static const char *const files[] = {"bf16", "fp16",   "fp8",    "groups",  "integers",
                                    "math", "memory", "random", "rounding"};

static void check_kernel(const char *path, const IsaProgram *program, bool is_checked) {
    uint32_t wrong[MAX_LINES] = {0};
    ExecLaunch launch =
        test_launch(program, BLOCKS * BLOCK_THREADS, BLOCK_THREADS, TEST_ARGS(TEST_BUFFER(wrong)));
    ExecResult checked = {0};
    Error error;
    ck_assert_msg(!is_checked || check_run(&launch, &checked, &error), "%s", error.message);
    const ExecResult *result = is_checked ? test_keep(checked) : test_run(&launch);
    LIST_EACH (finding, result->findings.list)
        ck_abort_msg("%s:%u: %s", path, finding->site.location.line, finding->message);
    for (unsigned line = 0; line < MAX_LINES; line++)
        ck_assert_msg(!wrong[line], "%s:%u differs from the GPU", path, line);
}

static void check_file(const char *name, bool optimize) {
    const char *path = test_format("tests/cuda/kernels/api/%s.cu", name);
    FrontendModule *module = test_load((TestKernel){.path = path, .optimize = optimize});
    FrontendTarget target = {.optimize = optimize, .max_registers = 255, .max_warps_per_group = 32};
    target.open.nan_converts_to_sign_bit = target.open.ilogb_of_nan_is_least = true;
    ck_assert_uint_ge(frontend_kernel_count(module), 2);
    for (uint32_t i = 0; i < frontend_kernel_count(module); i++)
        check_kernel(path, test_compile_for(module, frontend_kernel(module, i)->name, &target), !optimize);
}

TEST_EACH(functions_give_a_gpus_values_as_written, files) {
    check_file(files[_i], false);
}

TEST_EACH(functions_give_a_gpus_values_optimized, files) {
    check_file(files[_i], true);
}

TEST(a_programs_own_versions_take_the_place_of_ours) {
    ck_assert_status(TEST_SIMT_RUN("tests/cuda/kernels/own_versions.cu", "--grid", "1", "--block", "1",
                                   "--arg", "int[8]", "--no-timing", "--expect", "out=1,2,3,4,5,6,7,8"),
                     0);
}

static const struct {
    const char *kernel, *message;
} refused[] = {
    {"other", "k.cu:2: cuRAND's generator Mtgp32 is not supported"},
    {"poisson", "k.cu:3: curand_poisson is not supported"},
    {"wide", "k.cu:4: an atomic on 128 bits is not supported"},
};

TEST_EACH(what_we_cannot_match_is_refused_by_name, refused) {
    const char *path =
        test_write("k.cu", "#include <curand_kernel.h>\n"
                           "__global__ void other(int *o) { *o = curand((curandStateMtgp32 *)o); }\n"
                           "__global__ void poisson(int *o) { curandState s; curand_init(1, "
                           "2, 0, &s); *o = curand_poisson(&s, 2); }\n"
                           "__global__ void wide(int *o) { atomicExch((int4 *)o, int4{}); }\n");
    TestCommand run = TEST_SIMT_RUN(path, "--kernel", refused[_i].kernel, "--grid", "1", "--block", "1",
                                    "--arg", "int[1]", "--no-timing");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refused[_i].message);
}

TEST(the_optimiser_keeps_a_polling_load_in_its_loop) {
    const char *path =
        test_write("k.cu", "__global__ void k(int *flag) {\n"
                           "    if (threadIdx.x == 32) atomicExch(flag, 1);\n"
                           "    if (threadIdx.x == 0) { while (!__ldcv(flag)) {} flag[1] = 2; }\n}\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "64", "--arg", "int[2]", "--no-check",
                                   "--expect", "flag=1,2"),
                     0);
}

static const struct {
    const char *statement;
    IsaOp op;
    IsaAtomic atomic;
} single[] = {
    {"atomicInc(o, 9)", OP_ATOMIC, ISA_ATOMIC_INCREMENT},
    {"atomicInc(o, ~0u)", OP_ATOMIC, ISA_ATOMIC_ADD},
    {"atomicAdd((half2 *)o, ((half2 *)o)[1])", OP_ATOMIC, ISA_ATOMIC_ADD_F16X2},
    {"*(half2 *)o = __hfma2(((half2 *)o)[1], ((half2 *)o)[2], ((half2 *)o)[3])", .op = OP_FMA_F16X2},
    {"*o = __byte_perm(o[1], o[2], 0x1357)", .op = OP_PERMUTE},
    {"*o = __dp4a(o[1], o[2], o[3])", .op = OP_DOT4_UU},
};

TEST_EACH(one_instruction_on_a_gpu_is_one_here, single) {
    const char *text =
        test_format("#include <cuda_fp16.h>\n__global__ void k(unsigned *o) { %s; }\n", single[_i].statement);
    const IsaProgram *program =
        test_compile((TestKernel){.path = test_write("k.cu", text), .optimize = true});
    unsigned found = 0;
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if (instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_EXIT || instr->op == OP_MOVE)
            continue;
        ck_assert_int_eq(instr->op, single[_i].op);
        ck_assert(instr->op != OP_ATOMIC || instr->atomic == single[_i].atomic);
        found++;
    }
    ck_assert_uint_eq(found, 1);
}

TEST_TIMES(only_the_unset_half_of_a_pair_is_reported, 2) {
    const char *text =
        test_format("#include <cuda_fp16.h>\n"
                    "__global__ void k(float *o) { half2 p; p.x = *o; *o = __hmax2(p * p + p, p).%c; }\n",
                    "xy"[_i]);
    TestCommand run = TEST_SIMT_RUN(test_write("k.cu", text), "--grid", "1", "--block", "1", "--arg",
                                    "float[1]=2", "--no-timing");
    ck_assert_status(run, _i);
    if (_i)
        ck_assert_contains(run.err, "it comes from 'p.y'");
}

static const char *const standards[] = {"-std=c++11", "-std=c++20"};

TEST_EACH(the_headers_compile_under_other_standards, standards) {
    const char *path = test_write(
        "k.cu", "#include <cooperative_groups.h>\n#include <cuda_fp8.h>\n#include <curand_kernel.h>\n"
                "template <class F> __device__ float apply(F f, half x) { return f(x); }\n"
                "__global__ void k(float *o) { *o = apply(__half2float, half(__nv_fp8_e4m3(*o))) + "
                "__vsadu4(4, 0); }\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "float[1]=17", "--no-timing",
                                   "--build-options", standards[_i], "--expect", "o=20"),
                     0);
}
