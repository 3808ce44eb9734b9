// The options of a run of an OpenCL program, and the environment variables that carry them to the platform.
#pragma once

#include "host/launch/options/launch_options.h"

typedef struct {
    LaunchOptions launch; // only those that apply to any launch
    OptionValue capture, capture_folder;
    bool indexes_captures, no_api_errors;
} ProgramOptions;

// The options besides `launch`.
OptionTable program_option_table(ProgramOptions *values);

// The launches to capture: the nth of a kernel, or of all; and perhaps the first few of every kernel.
typedef struct {
    const char *kernel;  // NULL for any
    uint64_t ordinal;    // from 1; 0 for none
    uint64_t per_kernel; // likewise
    bool is_indexed;     // each goes into a folder of its own; see capture_index.h
    const char *folder;
} ProgramCapture;

// What the options come to.
typedef struct {
    ProgramOptions options;
    Gpu gpu;
    LaunchSettings settings;
    FindingPatterns suppressions;
    ProgramCapture capture;
} ProgramSetup;

// `setup->options` is given, and the rest is filled in. Strings and lists come from the arena.
bool environment_resolve(ProgramSetup *setup, Arena *arena, Error *error);
// The same from this process's environment.
bool environment_read(ProgramSetup *setup, Arena *arena, Error *error);
// Sets a variable for each option that was given. Refuses an option that describes a single launch.
bool environment_write(const ProgramOptions *options, Error *error);
