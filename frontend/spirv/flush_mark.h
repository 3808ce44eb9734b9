// The CUDA headers define a function of this name under -ftz=true, so that a module itself says that its
// single-precision arithmetic flushes subnormal numbers.
#pragma once

#define SPIRV_FLUSH_MARK "__simt_flush_subnormals"
