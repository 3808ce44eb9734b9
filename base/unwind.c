#include "base/unwind.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/unwind_point.h"

#define MESSAGE "the host has run out of memory"

enum { STATUS_NOT_RUN = 2 };

// Each thread's innermost catch and cleanup. They are not _Thread_local: in a library that was loaded by
// dlopen, a thread's first use of such a variable allocates, and aborts the process if it cannot.
static pthread_key_t catch_key, cleanup_key;

__attribute__((constructor(101))) static void create_keys(void) {
    pthread_key_create(&catch_key, NULL);
    pthread_key_create(&cleanup_key, NULL);
}

static UnwindPoint *innermost_catch(void) {
    return pthread_getspecific(catch_key);
}

static Cleanup *innermost_cleanup(void) {
    return pthread_getspecific(cleanup_key);
}

void unwind_point_push(UnwindPoint *point) {
    point->outer = innermost_catch();
    point->outer_cleanup = innermost_cleanup();
    pthread_setspecific(catch_key, point);
}

void unwind_point_pop(const UnwindPoint *point) {
    assert(innermost_cleanup() == point->outer_cleanup);
    pthread_setspecific(catch_key, point->outer);
}

bool unwind_catch(UnwindWork *work, void *context, Error *error) {
    UnwindPoint point;
    unwind_point_push(&point);
    if (setjmp(point.exit)) {
        unwind_point_pop(&point);
        return error && error_set_as(error, ERROR_OUT_OF_MEMORY, MESSAGE);
    }
    work(context);
    unwind_point_pop(&point);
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
