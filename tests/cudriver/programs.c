// Programs print the same here as on a GPU. Each .txt in programs/ has what an H100 printed under CUDA 13.0.
#include "tests/support/command.h"

static const char *const names[] = {"graphs", "capture", "driver", "nvrtc"};

TEST_EACH(a_program_prints_what_it_does_on_a_gpu, names) {
    TestCommand run = TEST_SIMT_RUN("--", test_built(test_format("tests/cudriver-%s", names[_i])));
    ck_assert_str_eq(run.out, test_read(test_format("tests/cudriver/programs/%s.txt", names[_i]), NULL));
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 0, "%s", run.err);
    ck_assert_status(run, 0);
}

static const struct {
    const char *gpu, *first_lines;
} widths[] = {{"gcn", "gfx906 has 64 and 64 lanes\nlaunch: 1064\n"},
              {"rdna", "gfx1030 has 32 and 32 lanes\nlaunch: 1032\n"}};

TEST_EACH(hip_has_its_own_names_and_the_profiles_width, widths) {
    TestCommand run = TEST_SIMT_RUN("--gpu", widths[_i].gpu, "--", test_built("tests/cudriver-hip"));
    ck_assert_str_eq(
        run.out,
        test_format("%sthe node has the kernel: 1\ngraph: 1010\nHIPRTC_SUCCESS\nmodule: 71\n"
                    "hipErrorOutOfMemory\nhipErrorOutOfMemory\nhipErrorInvalidValue\nhipErrorNotSupported\n",
                    widths[_i].first_lines));
    ck_assert_contains(run.err, ": hipMalloc: hipErrorOutOfMemory: ");
    ck_assert_contains(run.err, ": hipIpcCloseMemHandle: hipErrorNotSupported: ");
    ck_assert_status(run, 0);
}
