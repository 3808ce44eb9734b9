#include "host/api/opencl/lock.h"

#include "base/thread.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Cleanup held; // by the one thread that has the lock

static void unlock(void *context) {
    (void)context;
    pthread_mutex_unlock(&mutex);
}

void state_lock(void) {
    pthread_mutex_lock(&mutex);
    cleanup_push(&held, unlock, NULL);
}

void state_unlock(void) {
    cleanup_run(&held);
}

void lock_across_forks(void) {
    pthread_atfork(state_lock, state_unlock, state_unlock);
}
