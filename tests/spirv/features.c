// Runs the kernels in kernels/, which state their own expectations, through every way of building them.
#include "frontend/source/tools.h"
#include "tests/support/command.h"
#include "tests/support/kernel.h"

enum { GROUP_SIZE = 40, MAX_RECORDS = 1024, SCRATCH_WORDS = 512 };

typedef struct {
    int64_t line, actual, expected;
} Record;

static void check_kernel(FrontendModule *module, const char *name, const FrontendTarget *target) {
    static Record records[MAX_RECORDS];
    int32_t count[1] = {0}, scratch[SCRATCH_WORDS] = {0};
    ExecLaunch launch = test_launch(
        test_compile_for(module, name, target), GROUP_SIZE, GROUP_SIZE,
        TEST_ARGS(TEST_BUFFER(records), TEST_BUFFER(count), TEST_BUFFER(scratch), TEST_VALUE(int32_t, 0)));
    test_run_clean(&launch);
    ck_assert_msg(count[0] > 0, "%s expects nothing", name);
    for (const Record *record = records; record < records + count[0]; record++) {
        if (record->actual != record->expected)
            ck_abort_msg("%s, line %ld: %ld (%#lx) is not %ld (%#lx)", name, record->line, record->actual,
                         record->actual, record->expected, record->expected);
    }
}

static void check_module(FrontendModule *module, bool optimize, uint32_t max_registers) {
    FrontendTarget target = {.optimize = optimize,
                             .max_registers = max_registers,
                             .uniform_registers = 63,
                             .max_warps_per_group = 32};
    ck_assert_uint_gt(frontend_kernel_count(module), 0);
    for (uint32_t i = 0; i < frontend_kernel_count(module); i++)
        check_kernel(module, frontend_kernel(module, i)->name, &target);
}

static const TestKernel sources[] = {
    {.path = "tests/spirv/kernels/language.cl"},
    {.path = "tests/spirv/kernels/language.cl", .optimize = true},
    {.path = "tests/spirv/kernels/version2.cl", .options = "-cl-std=CL2.0"},
    {.path = "tests/spirv/kernels/version2.cl", .options = "-cl-std=CL2.0", .optimize = true},
    {.path = "tests/spirv/kernels/builtins.cl"},
    {.path = "tests/spirv/kernels/builtins.cl", .optimize = true},
};

TEST_EACH(kernels_meet_their_expectations, sources) {
    FrontendModule *module = test_load(sources[_i]);
    check_module(module, sources[_i].optimize, 255);
    check_module(module, sources[_i].optimize, FRONTEND_MIN_REGISTERS);
}

// The translator cannot take optimised code with more than line tables.
static const char *const stock_flags[][2] = {{"-O0", "-g0"}, {"-O0", "-g"},
                                             {"-O1", "-g0"}, {"-O1", "-gline-tables-only"},
                                             {"-O2", "-g0"}, {"-O2", "-gline-tables-only"}};

TEST_EACH(modules_from_stock_clang_run, stock_flags) {
    const char *bitcode = test_path("language.bc"), *module = test_path("language.spv");
    const char *tools[TOOL_COUNT];
    Error error;
    ck_assert_msg(tools_find_llvm(test_arena(), tools, &error), "%s", error.message);
    ck_assert_status(TEST_COMMAND(tools[TOOL_CLANG], "-target", "spir64", "-cl-std=CL1.2", "-emit-llvm", "-c",
                                  stock_flags[_i][0], stock_flags[_i][1], "tests/spirv/kernels/language.cl",
                                  "-o", bitcode),
                     0);
    ck_assert_status(TEST_COMMAND(tools[TOOL_LLVM_SPIRV], bitcode, "-o", module), 0);
    check_module(test_load((TestKernel){.path = module}), false, 255);
    check_module(test_load((TestKernel){.path = module}), true, 255);
}

// In a module of its own, which has nothing else that would make the translator declare SPIR-V 1.4.
TEST(one_condition_selects_a_whole_vector) {
    const char *text = "kernel void k(global uint2 *x) { size_t i = get_global_id(0); uint2 v = x[i];"
                       "x[i] = i ? v : 7; }";
    uint32_t values[] = {1, 2, 3, 4};
    const IsaProgram *program = test_compile((TestKernel){.text = text, .optimize = true});
    ExecLaunch launch = test_launch(program, 2, 2, TEST_ARGS(TEST_BUFFER(values)));
    test_run_clean(&launch);
    ck_assert_mem_eq(values, ((uint32_t[]){7, 7, 3, 4}), sizeof values);
}

// Each kernel meets the variables in another order.
TEST(program_variables_and_pointers_to_them_last_from_kernel_to_kernel) {
    test_write("k.cl",
               "global int a = 5, b = 7; global int *global cursor = &a;\n"
               "int one(void) { static global int n = 10; return ++n; }\n"
               "int two(void) { static global int n = 20; return ++n; }\n"
               "kernel void set(global int *out) { b++; one(); out[0] = *cursor; cursor = &b; }\n"
               "kernel void get(global int *out) { out[1] = two(); out[2] = one(); out[3] = *cursor; }\n");
    const char *path =
        test_write("k.launch", "format = 1\nsource = k.cl\nbuild-options = -cl-std=CL2.0\n"
                               "global = 1\nbuffer out = int[4]\n"
                               "[launch set]\nkernel = set\narg = out\n"
                               "[launch get]\nkernel = get\narg = out\nexpect out = 5,21,12,8\n");
    ck_assert_status(TEST_SIMT_RUN(path), 0);
}
