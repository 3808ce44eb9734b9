// Threads of ours in a process that may be another's program.
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "base/unwind.h"

// The thread takes none of the program's signals. False when the system refuses it.
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

// Locks the mutex until cleanup_run(held), or until memory runs out.
void thread_lock(pthread_mutex_t *mutex, Cleanup *held);
