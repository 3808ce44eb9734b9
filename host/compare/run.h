// One run of a whole plan on a real device: from the plan's inputs, through all its launches, to the buffers
// that they leave and the time that each took.
#pragma once

#include "host/compare/device.h"
#include "host/launch/plan/plan.h"

enum { RUN_MAX_TIMED = 1000 };

// How a kernel reached the device.
typedef enum { ROUTE_SOURCE, ROUTE_SPIRV, ROUTE_BITCODE, ROUTE_PTX, ROUTE_COUNT } Route;
extern const char *const route_names[ROUTE_COUNT]; // "source"

typedef struct {
    Route route;
    uint32_t register_cap; // that the driver was given; 0 for none
    uint32_t timed_runs;   // 0 where the device has no clock
    double median_us, least_us, most_us;
} RunStep;

// All that a run or a recording gives, in pages that children share.
typedef struct {
    RealDevice device;
    bool has_cold_caches;
    char lacks[512]; // what the source uses and the device does not offer; set even where the run then fails
    RunStep steps[];
} RunResult;

typedef struct {
    uint64_t size_bytes;
    uint8_t *input, *output;
} RunBuffer;

typedef struct {
    const Plan *plan;
    RunBuffer *buffers; // as the plan's
    RunResult *result;
    bool uses_pointers; // see pointers.h
} Run;

// Copies the plan's buffers as the inputs. Release the run whether or not this succeeds.
bool run_create(Run *run, const Plan *plan, Error *error);
void run_release(Run *run);
// The place among the plan's buffers of the one that this parameter is given, or -1.
int run_buffer_index(const Plan *plan, const PlanStep *step, uint32_t param_index);

typedef struct {
    const char *device; // as for device_choose
    uint32_t timed_runs;
    unsigned limit_seconds;
} RunSettings;

// The list is empty after an error. `is_driver_fault` tells a crash or a hang from a missing loader.
bool run_list_devices(DeviceApi api, unsigned limit_seconds, DeviceList *list, bool *is_driver_fault,
                      Error *error);
// The result's device and has_cold_caches must be set.
bool run_on_device(Run *run, const RunSettings *settings, Error *error);
