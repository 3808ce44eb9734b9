#include "host/api/opencl/lock.h"

#include <pthread.h>

static pthread_mutex_t state_mutex = PTHREAD_MUTEX_INITIALIZER, device_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t event_ended = PTHREAD_COND_INITIALIZER;

void state_lock(void) {
    pthread_mutex_lock(&state_mutex);
}

void state_unlock(void) {
    pthread_mutex_unlock(&state_mutex);
}

void state_wait(void) {
    pthread_cond_wait(&event_ended, &state_mutex);
}

void state_announce(void) {
    pthread_cond_broadcast(&event_ended);
}

void device_lock(void) {
    pthread_mutex_lock(&device_mutex);
}

void device_unlock(void) {
    pthread_mutex_unlock(&device_mutex);
}

static void lock_both(void) {
    device_lock();
    state_lock();
}

static void unlock_both(void) {
    state_unlock();
    device_unlock();
}

// The threads that waited on the condition do not exist in the child.
static void unlock_in_child(void) {
    pthread_cond_init(&event_ended, NULL);
    unlock_both();
}

void lock_across_forks(void) {
    pthread_atfork(lock_both, unlock_both, unlock_in_child);
}
