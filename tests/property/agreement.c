// SIMT_TEST_SEEDS and SIMT_TEST_FIRST_SEED choose the kernels; SIMT_TEST_SHRINK=1 cuts down those that fail.
#include "tests/property/trial.h"
#include "tests/support/test.h"

static void check_seed(Trial *trial, int index, bool is_for_pocl) {
    unsigned seed = trial_setting("SIMT_TEST_FIRST_SEED", 0) + (unsigned)index;
    RandomKernel kernel = random_kernel(seed, is_for_pocl);
    if (trial_setting("SIMT_TEST_SHRINK", 0))
        shrink(&kernel, trial);
    const char *path = test_write("kernel.cl", random_kernel_text(&kernel));
    const char *fault = trial(&kernel);
    ck_assert_msg(!fault, "seed %u, %s: %s", seed, path, fault);
}

TEST_TIMES(every_build_and_machine_gives_the_same_bits, trial_setting("SIMT_TEST_SEEDS", 12)) {
    check_seed(trial_machines, _i, false);
}

TEST_TIMES(pocl_gives_the_same_bits, trial_setting("SIMT_TEST_SEEDS", 3)) {
    check_seed(trial_pocl, _i, true);
}
