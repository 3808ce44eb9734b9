// The program's rounding mode, traps, flushing of denormals and locale must not reach a kernel, the folding
// of its constants, or the reading of a GPU's profile.
#pragma once

#include "base/unwind.h"

// unwind_catch, during which this thread has C's defaults.
bool numeric_catch(UnwindWork *work, void *context, Error *error);
