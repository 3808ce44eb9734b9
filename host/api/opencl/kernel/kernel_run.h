// The command that launches a kernel.
#pragma once

#include "host/api/opencl/queue/command.h"
#include "sim/exec/exec.h"

// With the arguments that the kernel has now. The caller has checked the submission, the kernel and the grid.
void kernel_run_submit(Call *call, const Submission *submission, cl_kernel kernel, const ExecGrid *grid);
