// cudaProfilerStart and cudaProfilerStop are among the calls of the runtime.
#pragma once

#include <cuda_runtime_api.h>
