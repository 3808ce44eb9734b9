// Programs. program.c creates them and answers about them, and program_build.c builds them.
#pragma once

#include "host/api/opencl/object.h"
#include "host/api/opencl/program/build.h"

typedef enum { PROGRAM_FROM_SOURCE, PROGRAM_FROM_IL, PROGRAM_FROM_BINARY, PROGRAM_FROM_LINK } ProgramOrigin;

// What follows `given` is guarded by the state lock, and stays as it is while the program has kernels.
struct _cl_program {
    Object object;
    ProgramOrigin origin;
    Binary given; // a source is its one source, and IL its code
    cl_build_status status;
    char *options;
    Build build;
    uint32_t kernel_count;
};

extern ObjectClass program_class;

// Takes over `given`.
cl_program program_create(cl_context context, ProgramOrigin origin, Binary given);
// The code that it has now. Needs the state lock.
const Binary *program_binary(cl_program program);
// Counts one more kernel, if there is an executable. The program is then neither rebuilt nor destroyed.
bool program_attach_kernel(Call *call, cl_program program);
void program_detach_kernel(cl_program program);
