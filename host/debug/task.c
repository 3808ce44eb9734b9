#include "host/debug/task.h"

#include "base/unwind.h"

static void do_job(void *context) {
    Task *task = context;
    task->result = task->job(task->order, &task->progress, &task->error);
}

static void *run_job(void *context) {
    Task *task = context;
    unwind_catch(do_job, task, &task->error);
    task->is_done = true;
    sem_post(task->bell);
    return NULL;
}

void task_start(Task *task, TaskJob *job, const void *order, sem_t *bell) {
    *task = (Task){.is_running = true, .job = job, .order = order, .bell = bell};
    task->has_thread = pthread_create(&task->thread, NULL, run_job, task) == 0;
    if (!task->has_thread) {
        error_set_as(&task->error, ERROR_SYSTEM, "the system refuses to start another thread");
        task->is_done = true;
        sem_post(bell);
    }
}

void task_abandon(Task *task) {
    task->is_abandoned = true;
    task->progress.is_cancelled = true;
}

void *task_collect(Task *task) {
    if (task->has_thread)
        pthread_join(task->thread, NULL);
    task->is_running = task->has_thread = false;
    return task->result;
}
