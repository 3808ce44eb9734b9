// Any text is refused as a GPU profile, or gives settings that can be printed and set again, and that time a
// kernel or refuse it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/support/plans.h"

static void set_again(Gpu *gpu, size_t index) {
    Text assignment = {0};
    Error error;
    text_format(&assignment, "%s=", gpu_setting_key(index));
    gpu_format_setting(&assignment, gpu, index);
    if (!gpu_set(gpu, text_string(&assignment), &error))
        abort();
    text_release(&assignment);
}

static void time_kernel(const Gpu *gpu) {
    static LaunchModule *module;
    static Device *device;
    static int numbers[128];
    static ExecArgument arguments[1];
    Error error;
    if (!module) {
        module = fuzz_module("tests/fuzz/inputs/timed.cl");
        device = device_create(&(DeviceOptions){.gpu = *gpu, .thread_count = 1}, &error);
        MemoryRequest request = {.size_bytes = sizeof numbers, .host_bytes = numbers};
        arguments->address = device_allocate(device, &request, &error)->address;
    }
    memset(numbers, 0, sizeof numbers);
    Launch launch = {.module = module,
                     .gpu = gpu,
                     .grid = {.dimensions = 1, .global = {24, 1, 1}, .local = {12, 1, 1}},
                     .arguments = arguments,
                     .settings = {.no_check = true}};
    LaunchOutcome outcome;
    if (!device_launch(device, &launch, &outcome, &error))
        return;
    double time_us = outcome.timing.counters.time_us;
    if (!outcome.is_timed || !(time_us > 0) || !isfinite(time_us) || numbers[0] != 24)
        abort();
    launch_outcome_release(&outcome);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Text text = {0};
    Gpu gpu;
    Error error;
    text_append(&text, (const char *)bytes, size_bytes);
    bool is_accepted = gpu_parse(&gpu, text_string(&text), "fuzzed", &error);
    for (size_t i = 0; is_accepted && i < gpu_setting_count(); i++)
        set_again(&gpu, i);
    if (is_accepted)
        time_kernel(&gpu);
    text_release(&text);
    return 0;
}
