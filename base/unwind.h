// What happens when the heap runs out. Our code runs inside other people's programs, so it may not abort; and
// testing each of thousands of small allocations would bury it. So an allocation that fails does not return:
// it unwinds to the innermost unwind_catch on its thread, which reports ERROR_OUT_OF_MEMORY.
//
// Every way into the library catches, and so does every thread. Code in between registers a Cleanup for each
// lock that it holds and for each large thing that it owns, and allocates before it changes shared state.
#pragma once

#include "base/error.h"

typedef void UnwindWork(void *context);

// False, with the error set, if memory ran out during the work. The error may be NULL.
bool unwind_catch(UnwindWork *work, void *context, Error *error);
// Runs the cleanups and leaves. With no catch on the thread, which only our own programs allow, it ends the
// process with a message and the status of a run that could not be made.
_Noreturn void unwind_out_of_memory(void);

// Lives on the stack of the function that pushes it. Its action must not allocate.
typedef struct Cleanup {
    UnwindWork *action;
    void *context;
    struct Cleanup *outer;
} Cleanup;

void cleanup_push(Cleanup *cleanup, UnwindWork *action, void *context);
// Forgets the innermost one, which this must be, without running it.
void cleanup_pop(Cleanup *cleanup);
// The same, and runs it.
void cleanup_run(Cleanup *cleanup);
