// The options that describe a launch. simt-run and simt-view take them, and they are a launch file's keys.
#pragma once

#include "host/device/launch.h"
#include "host/launch/options/finding_pattern.h"
#include "host/launch/options/option.h"

typedef struct {
    OptionValue source, kernel, build_options;
    OptionValue global, local, offset, grid, block;
    OptionList defines, includes, arguments, buffers, allocations, read_only, variables, constants;
    uint64_t shared_bytes, max_memory_mib;

    OptionValue gpu;
    OptionList gpu_settings;
    uint64_t max_registers;

    bool no_check, no_timing, warm;
    uint64_t budget, seed, threads;
    OptionValue simd;
    OptionList suppressions;

    OptionList expected_buffers, bounds, expected_findings;
    OptionValue tolerance;
} LaunchOptions;

OptionTable launch_option_table(LaunchOptions *options);
// Describes the values that --arg and --buffer take.
extern const char launch_value_help[];

// A built-in GPU's name, or a profile's path.
const char *launch_options_profile(const LaunchOptions *options, Arena *arena);
// What the options choose, whatever the kernel.
bool launch_options_gpu(const LaunchOptions *options, Gpu *gpu, Error *error);
bool launch_options_settings(const LaunchOptions *options, LaunchSettings *settings, Error *error);
bool launch_options_suppressions(const LaunchOptions *options, FindingPatterns *suppressions, Arena *arena,
                                 Error *error);
// In bytes, for all buffers together.
uint64_t launch_options_memory_limit(const LaunchOptions *options);
