// Every documented device function, against what a real GPU gives; see kernels/api/digest.cuh.
#include "sim/check/check.h"
#include "tests/support/kernel.h"

enum { BLOCKS = 16, BLOCK_THREADS = 256, MAX_LINES = 512 };

static const char *const files[] = {"groups", "integers", "math", "random"};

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
