// Tells a command line that names a CUDA or HIP program's sources from one that describes a launch.
#pragma once

#include "host/launch/options/launch_options.h"

// The launches of a program that are compared or shown, unless --capture chooses.
#define PROGRAM_USUAL_CAPTURE "all:10"

// Whether a C++ file defines or declares a function called main.
bool whole_program_has_main(const char *path);
// Whether no option describes a launch, and the operands are sources of which one is CUDA or HIP and one has
// a main.
bool whole_program_is_named(const OptionList *operands, const LaunchOptions *options);
