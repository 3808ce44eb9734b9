#include "frontend/ir/failure.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>

#include "base/unwind.h"

// Modules at the limits on nesting need under a tenth of it; sanitizers need more.
enum { STACK_BYTES = 16 << 20 };

typedef struct {
    Failure *failure;
    void (*work)(void *context);
    void *context;
    bool has_succeeded;
} Attempt;

static void attempt_work(void *argument) {
    Attempt *attempt = argument;
    if (!setjmp(attempt->failure->exit)) {
        attempt->work(attempt->context);
        attempt->has_succeeded = true;
    }
}

static void *run_thread(void *argument) {
    // The process may be another's program, whose locale would change how a reader reads numbers.
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(plain);
    unwind_catch(attempt_work, argument, ((Attempt *)argument)->failure->error);
    uselocale(LC_GLOBAL_LOCALE);
    if (plain)
        freelocale(plain);
    return NULL;
}

bool failure_catch(Failure *failure, void (*work)(void *context), void *context) {
    Attempt attempt = {failure, work, context, false};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int status = pthread_create(&thread, &attributes, run_thread, &attempt);
    pthread_attr_destroy(&attributes);
    if (status)
        return error_set_as(failure->error, ERROR_OUT_OF_MEMORY, "cannot start the compiler's thread: %s",
                            strerror(status));
    pthread_join(thread, NULL);
    return attempt.has_succeeded;
}
