// Gets a launch's kernel onto an OpenCL device, by the most direct route that its driver takes.
#pragma once

#include "host/compare/opencl/variables.h"
#include "host/compare/run.h"

typedef struct {
    const char *code, *options;
    size_t code_bytes;
    cl_program program;
} OpenclProgram;

// Launches with the same code share a program.
typedef struct {
    const OpenclDevice *device;
    const Run *run;
    Arena arena;
    LIST(OpenclProgram) built;
    DeviceVariables variables; // that have been moved out of them
} OpenclPrograms;

// Also notes the route, the register cap, and what the device lacks, in the run's result. NULL on an error.
cl_program opencl_program_of_step(OpenclPrograms *programs, uint32_t step_index, Error *error);
