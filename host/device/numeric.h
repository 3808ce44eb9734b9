// The program's rounding mode, traps, flushing of denormals and locale must not reach a kernel, the folding
// of its constants, or the reading of a GPU's profile. Between these calls, this thread has C's defaults.
#pragma once

#include <fenv.h>
#include <locale.h>

typedef struct {
    fenv_t environment;
    locale_t locale;
} NumericState;

// Returns what to restore.
NumericState numeric_enter(void);
void numeric_leave(const NumericState *saved);
