// Buffers and sub-buffers.
#pragma once

#include "host/api/opencl/memory/memory.h"

bool buffer_check(Call *call, cl_mem buffer);
bool buffer_check_range(Call *call, cl_mem buffer, size_t offset_bytes, size_t size_bytes);
