#include "base/unwind.h"

#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define MESSAGE "the host has run out of memory"

enum { STATUS_NOT_RUN = 2 };

typedef struct {
    jmp_buf exit;
    Cleanup *outer_cleanup; // the innermost of those that were pushed before the catch, which it leaves alone
} Catch;

// Each thread's innermost catch and cleanup. They are not _Thread_local: in a library that was loaded by
// dlopen, a thread's first use of such a variable allocates, and aborts the process if it cannot.
static pthread_key_t catch_key, cleanup_key;

__attribute__((constructor(101))) static void create_keys(void) {
    pthread_key_create(&catch_key, NULL);
    pthread_key_create(&cleanup_key, NULL);
}

static Catch *innermost_catch(void) {
    return pthread_getspecific(catch_key);
}

static Cleanup *innermost_cleanup(void) {
    return pthread_getspecific(cleanup_key);
}

bool unwind_catch(UnwindWork *work, void *context, Error *error) {
    Catch here, *const outer = innermost_catch();
    here.outer_cleanup = innermost_cleanup();
    if (setjmp(here.exit)) {
        pthread_setspecific(catch_key, outer);
        return error && error_set_as(error, ERROR_OUT_OF_MEMORY, MESSAGE);
    }
    pthread_setspecific(catch_key, &here);
    work(context);
    assert(innermost_cleanup() == here.outer_cleanup);
    pthread_setspecific(catch_key, outer);
    return true;
}

void unwind_out_of_memory(void) {
    while (innermost_cleanup() != (innermost_catch() ? innermost_catch()->outer_cleanup : NULL))
        cleanup_run(innermost_cleanup());
    if (innermost_catch())
        longjmp(innermost_catch()->exit, 1);
    (void)fputs("simt: " MESSAGE "\n", stderr);
    _Exit(STATUS_NOT_RUN);
}

void cleanup_push(Cleanup *cleanup, UnwindWork *action, void *context) {
    *cleanup = (Cleanup){action, context, innermost_cleanup()};
    pthread_setspecific(cleanup_key, cleanup);
}

void cleanup_pop(Cleanup *cleanup) {
    assert(cleanup == innermost_cleanup());
    pthread_setspecific(cleanup_key, cleanup->outer);
}

void cleanup_run(Cleanup *cleanup) {
    cleanup_pop(cleanup);
    cleanup->action(cleanup->context);
}
