#include "host/api/opencl/guard.h"

#include <string.h>

#include "base/unwind.h"
#include "host/api/opencl/call.h"

#define WORD_TYPE(index) uintptr_t
#define WORD_VALUE(index) attempt->call->words[index]

typedef uintptr_t AnyFunction(GUARD_EACH_14(WORD_TYPE));

typedef struct {
    const GuardedCall *call;
    uintptr_t result;
} Attempt;

// A function ignores the words past its own.
static void make_call(void *context) {
    Attempt *attempt = context;
    attempt->result = ((AnyFunction *)attempt->call->function)(GUARD_EACH_14(WORD_VALUE));
}

uintptr_t guard_call(const GuardedCall *call) {
    Attempt attempt = {.call = call};
    if (unwind_catch(make_call, &attempt, NULL))
        return attempt.result;
    Call failed = {.name = call->name};
    (void)REFUSE(&failed, CL_OUT_OF_HOST_MEMORY, "the host has run out of memory");
    if (call->returns_status)
        return (uintptr_t)call_end(&failed);
    cl_int *status;
    memcpy(&status, &call->words[call->word_count - 1], sizeof status);
    return (uintptr_t)call_end_with(&failed, NULL, status);
}
