// A device with a module, for a test that drives it as an API would.
#pragma once

#include "host/device/stream.h"
#include "tests/support/test.h"

// All that these make is released when the test ends. The GPU is h100 unless the options give one.
Device *test_device(DeviceOptions options);
DeviceStream *test_stream(Device *device, DeviceStreamOptions options);
// Fails the test on NULL, with the message of test_error.
DeviceEvent *test_event(DeviceEvent *event);
Error *test_error(void);
// Of that many ints, all zero.
MemoryAllocation *test_ints(Device *device, size_t count, MemoryTraits traits);

static inline int *ints_of(const MemoryAllocation *allocation) {
    return (int *)allocation->bytes;
}

static inline DevicePlace whole(MemoryAllocation *allocation) {
    return (DevicePlace){allocation, .box = box_of_range(0, allocation->size_bytes)};
}

// A kernel of tests/device/kernels.cl over one dimension, whose parameters are all buffers.
#define TEST_DEVICE_LAUNCH(name, size, ...) \
    test_device_launch(name, size, (MemoryAllocation *const[]){__VA_ARGS__})
Launch test_device_launch(const char *name, uint64_t size, MemoryAllocation *const *buffers);
// Runs it with device_launch.
const LaunchOutcome *test_device_run(Device *device, Launch launch);
