// What a launch finds in L2.
#include "tests/device/support.h"

enum { COUNT = 1 << 14, BYTES = COUNT * sizeof(int) };

static TimingCounters counters_with(Device *device, Launch launch, LaunchL2 l2) {
    launch.settings.l2 = l2;
    return test_device_run(device, launch)->timing.counters;
}

static void check_same(TimingCounters found, TimingCounters wanted) {
    ck_assert_mem_eq(&found, &wanted, sizeof found);
}

TEST(a_fresh_device_is_cold_and_the_next_launch_is_warm) {
    Device *device = test_device((DeviceOptions){0});
    test_ints(device, 12345, (MemoryTraits){0}); // so that the buffer does not come first
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    Launch launch = TEST_DEVICE_LAUNCH("increment", COUNT, values);
    TimingCounters cold = counters_with(device, launch, LAUNCH_L2_COLD);
    TimingCounters warm = counters_with(device, launch, LAUNCH_L2_WARM);
    ck_assert_double_eq(cold.dram_read_bytes, BYTES);
    ck_assert_double_eq(warm.dram_read_bytes, 0);
    ck_assert_double_lt(warm.cycles, cold.cycles);
    check_same(counters_with(device, launch, LAUNCH_L2_DEVICE), cold);
    check_same(counters_with(device, launch, LAUNCH_L2_DEVICE), warm);
    check_same(counters_with(device, launch, LAUNCH_L2_COLD), cold);
    check_same(counters_with(device, launch, LAUNCH_L2_DEVICE), warm);
    ck_assert_int_eq(ints_of(values)[COUNT - 1], 6);
}

static void fill(DeviceStream *stream, DevicePlace place) {
    test_event(device_submit_fill(&(DeviceSubmission){.stream = stream}, place, "", 1, test_error()));
}

TEST_TIMES(a_launch_finds_what_a_fill_left_unless_a_larger_one_followed, 2) {
    DeviceOptions options = {0};
    ck_assert(gpu_load(&options.gpu, "h100", test_error()));
    ck_assert(gpu_set(&options.gpu, "l2_bytes=1048576", test_error()));
    Device *device = test_device(options);
    DeviceStream *stream = test_stream(device, (DeviceStreamOptions){0});
    MemoryAllocation *in = test_ints(device, COUNT, (MemoryTraits){0}),
                     *out = test_ints(device, COUNT, (MemoryTraits){0});
    fill(stream, (DevicePlace){in, .box = box_of_range(BYTES / 4, BYTES / 2)});
    if (_i)
        fill(stream, whole(test_ints(device, 4 << 20, (MemoryTraits){0})));
    TimingCounters counters =
        counters_with(device, TEST_DEVICE_LAUNCH("copy", COUNT, out, in), LAUNCH_L2_DEVICE);
    ck_assert_double_eq(counters.dram_read_bytes, _i ? BYTES : BYTES / 2);
}
