// Thrust includes this and uses nothing of it. The calculator that CUDA has here is missing: ask the
// runtime's cudaOccupancy functions.
#pragma once

#include <cuda_runtime_api.h>
