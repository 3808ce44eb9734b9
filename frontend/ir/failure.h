// How the compiler gives up from any depth. All its memory is in arenas, so the jump leaks nothing.
#pragma once

#include <setjmp.h>

#include "base/error.h"

typedef struct {
    jmp_buf exit;
    Error *error;
} Failure;

// No Cleanup may be pending between here and the catch.
#define FAIL(failure, ...) \
    (error_set_as((failure)->error, ERROR_COMPILE, __VA_ARGS__), longjmp((failure)->exit, 1))

// Does the work, and returns false if it failed. It runs on a thread of its own, since lowering, the
// validator and the demangler recurse, and a program that calls us through OpenCL may have little stack.
bool failure_catch(Failure *failure, void (*work)(void *context), void *context);
