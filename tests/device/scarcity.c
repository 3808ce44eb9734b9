// The host runs out of memory.
#include "tests/support/scarcity.h"

#include "tests/device/support.h"

enum { ITEMS = 256, FIRST_SPARE_BYTES = 16 << 10 };

// Each attempt has more room than the last, and so gets further before it fails.
TEST_TIMES(a_launch_without_memory_fails_and_leaves_the_device_usable, TEST_CAN_LIMIT_MEMORY ? 2 : 0) {
    Device *device = test_device((DeviceOptions){.thread_count = 2, .checks_commands = true});
    DeviceStream *stream = test_stream(device, (DeviceStreamOptions){.is_eager = _i});
    MemoryAllocation *out = test_ints(device, ITEMS, (MemoryTraits){.is_host_visible = true});
    Launch launch = TEST_DEVICE_LAUNCH("large_private", ITEMS, out);
    unsigned failure_count = 0;
    for (size_t spare_bytes = FIRST_SPARE_BYTES;; spare_bytes += spare_bytes / 2, failure_count++) {
        test_limit_memory(spare_bytes);
        DeviceEvent *event =
            device_submit_launch(&(DeviceSubmission){.stream = stream}, &launch, test_error());
        bool has_run = event && device_event_wait(event) == DEVICE_COMPLETE;
        ErrorCode code = event ? device_event_error(event) : test_error()->code;
        device_event_release(event);
        test_lift_memory_limit();
        if (has_run)
            break;
        ck_assert_int_eq(code, ERROR_OUT_OF_MEMORY);
    }
    ck_assert_uint_gt(failure_count, 5);
    test_device_run(device, TEST_DEVICE_LAUNCH("increment", ITEMS, out));
    ck_assert_int_eq(ints_of(out)[ITEMS - 1], 1);
}
