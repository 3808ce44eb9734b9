#include "base/thread.h"

#include <signal.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void unlock(void *mutex) {
    pthread_mutex_unlock(mutex);
}

void thread_lock(pthread_mutex_t *mutex, Cleanup *held) {
    pthread_mutex_lock(mutex);
    cleanup_push(held, unlock, mutex);
}
