// Kernels and their arguments.
#pragma once

#include "host/api/monitor/monitor.h"
#include "host/api/opencl/program/program.h"

typedef struct {
    bool is_set;
    cl_mem memory;          // not held, as the specification demands; NULL for a null pointer
    uint64_t memory_number; // tells whether it still exists
    size_t size_bytes;      // of local memory, or of a value
    size_t value_offset;    // among the kernel's values
} KernelArgument;

struct _cl_kernel {
    Object object;
    cl_program program; // attached
    uint32_t index;
    const IsaSignature *signature;
    MonitorSource source;
    KernelArgument *arguments;
    uint8_t *values; // the bytes of its value and sampler arguments
    size_t value_bytes;
};

extern ObjectClass kernel_class;

bool kernel_check_index(Call *call, cl_kernel kernel, cl_uint index);
// A launch of it with the simulator's settings, still without grid and arguments.
Launch kernel_launch(cl_kernel kernel);
