#include "base/unwind.h"

#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define MESSAGE "the host has run out of memory"

enum { STATUS_NOT_RUN = 2 };

typedef struct {
    jmp_buf exit;
    Cleanup *outer_cleanup; // the innermost of those that were pushed before the catch, which it leaves alone
} Catch;

static _Thread_local Catch *innermost_catch;
static _Thread_local Cleanup *innermost_cleanup;

bool unwind_catch(UnwindWork *work, void *context, Error *error) {
    Catch here, *const outer = innermost_catch;
    here.outer_cleanup = innermost_cleanup;
    if (setjmp(here.exit)) {
        innermost_catch = outer;
        return error_set_as(error, ERROR_OUT_OF_MEMORY, MESSAGE);
    }
    innermost_catch = &here;
    work(context);
    assert(innermost_cleanup == here.outer_cleanup);
    innermost_catch = outer;
    return true;
}

void unwind_out_of_memory(void) {
    while (innermost_cleanup != (innermost_catch ? innermost_catch->outer_cleanup : NULL))
        cleanup_run(innermost_cleanup);
    if (innermost_catch)
        longjmp(innermost_catch->exit, 1);
    (void)fputs("simt: " MESSAGE "\n", stderr);
    _Exit(STATUS_NOT_RUN);
}

void cleanup_push(Cleanup *cleanup, UnwindWork *action, void *context) {
    *cleanup = (Cleanup){action, context, innermost_cleanup};
    innermost_cleanup = cleanup;
}

void cleanup_pop(Cleanup *cleanup) {
    assert(cleanup == innermost_cleanup);
    innermost_cleanup = cleanup->outer;
}

void cleanup_run(Cleanup *cleanup) {
    cleanup_pop(cleanup);
    cleanup->action(cleanup->context);
}
