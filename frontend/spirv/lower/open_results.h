// Operations whose result the languages leave open for some operands. Each gives what the target's GPU gives.
#pragma once

#include "frontend/ir/build.h"

IrValue *open_shift(IrBuilder *b, IsaOp shift, IrValue *x, IrValue *count);
IrValue *open_remainder(IrBuilder *b, IsaOp remainder, IrValue *x, IrValue *y);
// `converted` is what the machine's conversion, which makes 0 of NaN, gave for the number.
IrValue *open_nan_conversion(IrBuilder *b, IrValue *number, IrValue *converted);
IrValue *open_fast_power(IrBuilder *b, IrValue *x, IrValue *y);
IrValue *open_fast_divide(IrBuilder *b, IrValue *x, IrValue *y);
