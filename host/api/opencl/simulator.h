// The platform's one simulated GPU, and what OpenCL says of it, as the environment had it at the first call.
#pragma once

#include "host/api/monitor/monitor.h"

typedef struct {
    Monitor monitor;
    const char *device_name, *driver_version;
    bool has_compiler;
    uint64_t max_object_bytes, max_constant_bytes;
} Simulator;

// Ready once simulator_start has succeeded, which it has if the program holds any handle.
extern Simulator *const simulator;

// Only the first call does anything. On an error it prints why.
bool simulator_start(void);
