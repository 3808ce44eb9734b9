// One job at a time on a thread of its own, with progress and cancellation.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "sim/exec/exec.h"

// Returns its result, or NULL on an error.
typedef void *TaskJob(const void *order, ExecProgress *progress, Error *error);

// A zeroed Task is idle.
typedef struct {
    bool is_running, has_thread, is_abandoned;
    atomic_bool is_done;
    ExecProgress progress;
    pthread_t thread;
    TaskJob *job;
    const void *order;
    sem_t *bell;
    void *result;
    Error error;
} Task;

// The order must stay as it is until the task is collected. The bell is posted when the job ends.
void task_start(Task *task, TaskJob *job, const void *order, sem_t *bell);
// Asks the job to end soon. Its result is then only fit to be destroyed.
void task_abandon(Task *task);
// Waits for the job, and leaves the task idle.
void *task_collect(Task *task);
