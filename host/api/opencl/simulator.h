// The simulated GPU and the settings of its runs, as the environment had them at the first call.
#pragma once

#include "host/api/monitor/environment.h"
#include "host/api/monitor/journal.h"

typedef struct {
    ProgramSetup setup;
    Journal journal;
    const char *device_name, *driver_version;
    bool has_compiler;
    uint64_t memory_bytes, max_object_bytes, max_constant_bytes;
} Simulator;

// Constant once simulator_start has succeeded, which it has if the program holds any handle.
extern const Simulator *const simulator;

// Only the first call does anything. On an error it prints why.
bool simulator_start(void);
// Needs the device lock.
Pool *simulator_pool(void);
// The time of a command that reads and writes so much of the GPU's memory. No bus is modelled.
double simulator_transfer_us(size_t read_bytes, size_t written_bytes);
