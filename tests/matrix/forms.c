// Every form gives the bits that an H100 gave; see kernels/harness.cuh.
#include <inttypes.h>

#include "sim/check/check.h"
#include "tests/support/kernel.h"

enum { BLOCKS = 48, LANES = 32, LANE_WORDS = 64 };

static const struct {
    const char *path;
    bool optimize;
} builds[] = {{"tests/matrix/kernels/mma.cu", false},
              {"tests/matrix/kernels/mma.cu", true},
              {"tests/matrix/kernels/wmma.cu", false},
              {"tests/matrix/kernels/wmma.cu", true}};

static const char *digest_of(const IsaProgram *program, ExecSimd simd, bool is_checked) {
    static uint32_t words[BLOCKS * LANES * LANE_WORDS];
    memset(words, 0, sizeof words);
    ExecLaunch launch = test_launch(program, (uint64_t)BLOCKS * LANES, LANES, TEST_ARGS(TEST_BUFFER(words)));
    launch.simd = simd;
    ExecResult checked = {0};
    Error error;
    ck_assert_msg(!is_checked || check_run(&launch, &checked, &error), "%s", error.message);
    const ExecResult *result = is_checked ? test_keep(checked) : test_run(&launch);
    LIST_EACH (finding, result->findings.list)
        ck_abort_msg("%s: %s", program->signature.name, finding->message);
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        digest = (digest ^ digest >> 29 ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return test_format("\n%s %016" PRIx64 "\n", program->signature.name, digest);
}

TEST_EACH(each_form_gives_a_gpus_bits, builds) {
    const char *recorded = test_read("tests/matrix/digests.txt", NULL), *wrong = "";
    FrontendModule *module =
        test_load((TestKernel){.path = builds[_i].path, .optimize = builds[_i].optimize});
    FrontendTarget target = {
        .optimize = builds[_i].optimize, .max_registers = 255, .max_warps_per_group = 32};
    ck_assert_uint_ge(frontend_kernel_count(module), 25);
    for (uint32_t i = 0; i < frontend_kernel_count(module); i++) {
        const char *name = frontend_kernel(module, i)->name;
        const IsaProgram *program = test_compile_for(module, name, &target);
        const char *digest = digest_of(program, EXEC_SIMD_BEST, !target.optimize);
        if (!strstr(recorded, digest))
            wrong = test_format("%s %s", wrong, name);
        for (ExecSimd simd = EXEC_SIMD_PORTABLE; target.optimize && simd < EXEC_SIMD_COUNT; simd++) {
            if (exec_simd_is_available(simd))
                ck_assert_str_eq(digest_of(program, simd, false), digest);
        }
    }
    ck_assert_msg(!*wrong, "these differ from the GPU:%s", wrong);
}
