// SPIR-V has no array of no elements, as in `int data[0]`, a flexible member or `extern __shared__ int s[]`.
// Our compilers give such an array this length, which no real one can have, and it is read as empty again.
#pragma once

#include <stdint.h>

#define SPIRV_EMPTY_ARRAY_LENGTH (UINT64_C(1) << 62)
