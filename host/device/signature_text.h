// Kernels and parameters as a programmer would write them.
#pragma once

#include "base/text.h"
#include "isa/signature.h"

// Appends "global const float *x"; for a CUDA kernel, "const float *x".
void signature_format_param(Text *text, const IsaParam *param, bool has_cuda_terms);
// Appends "saxpy(float a, global const float *x)".
void signature_format(Text *text, const IsaSignature *signature, bool has_cuda_terms);
// The parameters that take an --arg: all but CUDA's `extern __shared__`.
uint32_t signature_argument_count(const IsaSignature *signature);
