// Writes a launch out as a launch file, beside its source and all the memory that it can reach.
#pragma once

#include "host/device/launch.h"

typedef struct {
    const char *source_name; // a file name, whose ending gives the language
    const void *source;      // text or SPIR-V
    size_t source_bytes;
    const char *build_options;       // may be NULL
    const char *gpu;                 // as --gpu takes it; may be NULL
    const char *const *gpu_settings; // as --set takes them
    uint32_t gpu_setting_count;
} CaptureSource;

// Call it before the launch runs. Creates the folder, and in it KERNEL.launch, whose path is appended to
// `path`.
bool capture_launch(const Launch *launch, const CaptureSource *source, const char *folder, Text *path,
                    Error *error);
