// A kernel's arguments in one buffer, laid out as the members of a struct would be. For use within a call.
#pragma once

#include "host/api/cuda/context.h"

// Where an argument of the source lies in that buffer.
MemorySpan arguments_span(const CudaFunction *function, uint32_t index);
// Sets the arguments of a launch that has its function, from pointers to each or else from `extra`, as
// cuLaunchKernel takes them. The result may point into either, and into the arena.
bool arguments_choose(Arena *arena, CudaLaunch *launch, void **pointers, void **extra);
