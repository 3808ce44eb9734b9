// Making binaries and modules from sources and from other binaries, both builds side by side.
#pragma once

#include "host/api/opencl/program/binary.h"
#include "host/device/allocation.h"

// A zeroed Build is ready for one of the calls below. Release it whether or not that succeeded.
typedef struct {
    Binary binary;
    LaunchModule *module;       // for an executable
    MemoryVariables *variables; // likewise
    Text log;
    bool lacks_memory; // that is why it failed
} Build;

bool build_executable(Build *build, SourceHeader source, const char *options);
bool build_object(Build *build, SourceHeader source, const char *options, const SourceHeader *headers,
                  uint32_t header_count);
// Links objects and libraries. One executable is loaded as it is.
bool build_link(Build *build, const Binary *inputs, uint32_t input_count, bool makes_library);
void build_release(Build *build);
