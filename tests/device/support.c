#include "tests/device/support.h"

#include "host/device/kernel_choice.h"

Error *test_error(void) {
    static Error error;
    return &error;
}

static void destroy_device(void *device) {
    device_destroy(device);
}

static void release_stream(void *stream) {
    device_stream_release(stream);
}

static void release_event(void *event) {
    device_event_release(event);
}

static void destroy_module(void *module) {
    launch_module_destroy(module);
}

static void release_outcome(void *outcome) {
    launch_outcome_release(outcome);
}

static LaunchModule *kernels(void) {
    static LaunchModule *module;
    if (!module) {
        SourceRequest request = {.path = "tests/device/kernels.cl"};
        module = launch_module_open(&request, launch_builds(&(LaunchSettings){0}), NULL, test_error());
        ck_assert_msg(module, "%s", test_error()->message);
        test_defer(destroy_module, module);
    }
    return module;
}

Device *test_device(DeviceOptions options) {
    kernels(); // so that it outlives the device
    ck_assert(options.gpu.warp_size || gpu_load(&options.gpu, "h100", test_error()));
    Device *device = device_create(&options, test_error());
    ck_assert_msg(device, "%s", test_error()->message);
    test_defer(destroy_device, device);
    return device;
}

DeviceStream *test_stream(Device *device, DeviceStreamOptions options) {
    DeviceStream *stream = device_stream_create(device, options, test_error());
    ck_assert_ptr_nonnull(stream);
    test_defer(release_stream, stream);
    return stream;
}

DeviceEvent *test_event(DeviceEvent *event) {
    ck_assert_msg(event, "%s", test_error()->message);
    test_defer(release_event, event);
    return event;
}

MemoryAllocation *test_ints(Device *device, size_t count, MemoryTraits traits) {
    MemoryRequest request = {.size_bytes = count * sizeof(int), .traits = traits};
    MemoryAllocation *allocation = device_allocate(device, &request, test_error());
    ck_assert_msg(allocation, "%s", test_error()->message);
    return allocation;
}

Launch test_device_launch(const char *name, uint64_t size, MemoryAllocation *const *buffers) {
    Launch launch = {.module = kernels(),
                     .grid = {.dimensions = 1, .global = {size, 1, 1}, .local = {MIN(size, 64), 1, 1}},
                     .settings.l2 = LAUNCH_L2_DEVICE};
    ck_assert(kernel_choose(launch.module, "kernels.cl", name, &launch.kernel_index, test_error()));
    uint32_t count = launch_kernel(launch.module, launch.kernel_index)->param_count;
    ExecArgument *arguments = ARENA_NEW(test_arena(), ExecArgument, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = (ExecArgument){.address = buffers[i]->address};
    launch.arguments = arguments;
    return launch;
}

const LaunchOutcome *test_device_run(Device *device, Launch launch) {
    LaunchOutcome *outcome = ARENA_NEW(test_arena(), LaunchOutcome, 1);
    ck_assert_msg(device_launch(device, &launch, outcome, test_error()), "%s", test_error()->message);
    test_defer(release_outcome, outcome);
    return outcome;
}
