// Streams, events and the clock.
#include "tests/device/support.h"

enum { COUNT = 256 };

static DeviceEvent *launch_on(DeviceStream *stream, Launch launch, DeviceEvent *awaited) {
    DeviceSubmission submission = {stream, &awaited, .wait_count = awaited != NULL};
    return test_event(device_submit_launch(&submission, &launch, test_error()));
}

TEST(a_launch_has_its_effects_once) {
    Device *device = test_device((DeviceOptions){0});
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    const LaunchOutcome *outcome = test_device_run(device, TEST_DEVICE_LAUNCH("increment", COUNT, values));
    ck_assert(outcome->is_checked && outcome->is_timed);
    ck_assert_int_eq(ints_of(values)[COUNT - 1], 1);
}

TEST_TIMES(commands_run_in_the_order_in_which_nothing_held_them_back, 2) {
    Device *device = test_device((DeviceOptions){0});
    DeviceStreamOptions options = {.is_eager = _i};
    DeviceStream *held = test_stream(device, options), *other = test_stream(device, options);
    Launch launch = TEST_DEVICE_LAUNCH("increment", COUNT, test_ints(device, COUNT, (MemoryTraits){0}));
    DeviceEvent *gate = test_event(device_host_event_create(device, test_error()));
    DeviceEvent *order[4];
    order[1] = launch_on(held, launch, gate);
    order[2] = launch_on(held, launch, NULL);
    order[0] = launch_on(other, launch, NULL);
    ck_assert_int_eq(device_event_query(order[1]), DEVICE_PENDING);
    device_host_event_end(gate, false);
    order[3] = launch_on(other, launch, NULL);
    ck_assert_int_eq(device_event_wait(order[3]), DEVICE_COMPLETE);
    for (unsigned i = 1; i < COUNT_OF(order); i++)
        ck_assert_uint_eq(device_event_times(order[i]).start_ns, device_event_times(order[i - 1]).end_ns);
}
