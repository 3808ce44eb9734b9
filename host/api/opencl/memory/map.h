// Mapping. The program gets a pointer into the memory object's own bytes, so nothing is copied.
#pragma once

#include "host/api/opencl/api.h"

cl_uint map_count(cl_mem memory);
// For a memory object that is being destroyed, perhaps while it is mapped.
void map_forget_all(cl_mem memory);
