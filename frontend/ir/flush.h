// Single-precision arithmetic that takes subnormal operands as zero, and gives zero for a subnormal result.
#pragma once

#include "frontend/ir/build.h"

// What ir_arithmetic does for a builder with `flushes_subnormals`. NULL where the opcode has no such numbers.
IrValue *ir_flushing_arithmetic(const IrBuilder *builder, IsaOp op, IrValue *const *operands, unsigned flags);
