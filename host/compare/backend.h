// What a run needs from a device's API. All of it is called in a process that ends with the run, and so
// nothing is ever released.
#pragma once

#include "host/compare/isolate.h"
#include "host/compare/run.h"

// Reading this much pushes all else out of the largest cache, 50 MB on an H100.
enum { BACKEND_EVICTION_BYTES = 256 << 20 };

typedef struct {
    bool (*list_devices)(DeviceList *list, Error *error);
    // Makes the buffers, and returns the state that the other calls take. NULL on an error.
    void *(*open)(const Run *run, const char *device, Arena *arena, Error *error);
    // Where the run uses pointers: the address that kernels know a buffer by, or 0.
    uint64_t (*address_of)(void *state, uint32_t buffer_index);
    // Builds a launch's kernel, binds its arguments, and notes its route in the result.
    bool (*prepare)(void *state, uint32_t step_index, Error *error);
    bool (*write_input)(void *state, uint32_t buffer_index, Error *error);
    // Returns when the launch has ended. The time is negative where the device has no clock.
    bool (*launch)(void *state, uint32_t step_index, bool has_cold_caches, double *time_us, Error *error);
    bool (*read_output)(void *state, uint32_t buffer_index, Error *error);
} Backend;

extern const Backend opencl_backend, vulkan_backend;

// The error reads "the launch needs 2048 `what`, and the device allows 1024".
bool backend_check_limit(uint64_t needed, uint64_t allowed, const char *what, Error *error);
// A work-group's local memory; 0 where the plan's kernels are only described.
uint64_t backend_local_bytes(const PlanStep *step);
