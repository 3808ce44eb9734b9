#include "tests/support/habits.h"

#include "host/device/habits.h"
#include "tests/support/test.h"

FrontendHabits test_habits(const char *gpu_name) {
    Gpu gpu;
    Error error;
    ck_assert_msg(gpu_load(&gpu, gpu_name, &error), "%s", error.message);
    return device_compiler_habits(&gpu);
}
