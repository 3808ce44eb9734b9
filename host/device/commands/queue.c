// The order in which commands run must not depend on how the host's threads happen to be scheduled. So it is
// fixed by the host's calls alone: a command joins the one queue as soon as all that it depends on has joined
// it, whether or not that has run yet. Only a host event can hold a command back, and the call that ends the
// event queues it. Commands then run in the order of the queue, and each starts on the simulated clock when
// the one before has ended. For CUDA, whose programs time their overlaps, it starts as soon as its engine is
// free and all that it follows has ended.
//
// It does not matter which thread runs a command. One that waits for a command runs the queue itself, which
// saves two switches of threads for each small launch. The device has a thread of its own for what nobody
// waits for, and for a live launch, whose kernel may wait for the very thread that submitted it.
//
// There is one exception to the order. A kernel that waits for the host would wait for ever if the host were
// itself waiting for a later command. That command then passes it; see live/live.c.
#include "host/device/commands/queue.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/thread.h"
#include "host/device/numeric.h"
#include "host/device/state.h"

enum { FIRST_CLOCK_NS = 1000 };

void queue_open(CommandQueue *queue) {
    *queue = (CommandQueue){
        .engine_ns = {FIRST_CLOCK_NS}, .host_ns = FIRST_CLOCK_NS, .awaited_ns = FIRST_CLOCK_NS};
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->changed, NULL);
    pthread_cond_init(&queue->has_work, NULL);
}

// One command on its way through run_command.
typedef struct {
    Command *command;
    DeviceReport report;
    Error error;
    bool has_run;
} Execution;

static void run_kind(void *context) {
    Execution *execution = context;
    Command *command = execution->command;
    if (command->is_abandoned)
        error_format(&execution->error, ERROR_SYSTEM, "it was running when the process forked");
    else
        execution->has_run =
            !command->kind->run || command->kind->run(command, &execution->report, &execution->error);
}

static void tell_observer(void *context) {
    Execution *execution = context;
    const DeviceObserver *observer = &execution->command->device->options.observer;
    if (observer->command_ran)
        observer->command_ran(observer->context, &execution->report);
}

static void tell_submitter(void *context) {
    Execution *execution = context;
    const DeviceSubmission *submission = &execution->command->submission;
    if (submission->ran)
        submission->ran(submission->context, &execution->report);
}

// A command whose findings could not be told has failed, or its faults would pass unseen.
static DeviceStatus run_command(Command *command) {
    Execution execution;
    execution.command = command;
    execution.has_run = false;
    DeviceReport *report = &execution.report;
    *report = (DeviceReport){.call_name = command->submission.call_name,
                             .origin = command->submission.origin,
                             .site = command->submission.site,
                             .findings = &command->findings};
    if (!numeric_catch(run_kind, &execution, &execution.error) || !execution.has_run)
        report->error = &execution.error;
    bool is_unfinished = report->outcome && !report->outcome->result.is_complete;
    if (!numeric_catch(tell_observer, &execution, &execution.error))
        report->error = &execution.error;
    if (!unwind_catch(tell_submitter, &execution, &execution.error))
        report->error = &execution.error;
    command->error_code = report->error ? report->error->code : 0;
    return report->error || is_unfinished ? DEVICE_FAILED : DEVICE_COMPLETE;
}

static bool must_be_skipped(const Command *command) {
    for (uint32_t i = 0; i < command->dependency_count; i++) {
        const Dependency *dependency = &command->dependencies[i];
        assert(dependency->event->status != DEVICE_PENDING);
        if (dependency->shares_failure && dependency->event->status != DEVICE_COMPLETE)
            return true;
    }
    return false;
}

static void leave_stream(Command *command) {
    DeviceStream *stream = command->submission.stream;
    *(command->newer ? &command->newer->older : &stream->newest) = command->older;
    if (command->older)
        command->older->newer = command->newer;
    if (stream->barrier == command)
        stream->barrier = NULL;
    order_join(&stream->ended_clock, &command->clock);
    if (command->is_barrier)
        order_join(&stream->barrier_clock, &command->clock);
    stream->failure_count += command->status == DEVICE_FAILED;
}

static uint64_t ready_ns(const Command *command) {
    uint64_t ready = MAX(command->submitted_ns, command->submission.stream->end_ns);
    for (uint32_t i = 0; i < command->dependency_count; i++)
        ready = MAX(ready, command->dependencies[i].event->times.end_ns);
    return ready;
}

static void move_clock(CommandQueue *queue, Command *command) {
    DeviceTimes *times = &command->times;
    DeviceStream *stream = command->submission.stream;
    uint64_t *engine_ns = &queue->engine_ns[command->engine];
    times->start_ns = !command->device->options.serves_cuda
                          ? *engine_ns
                          : MAX(ready_ns(command), command->kind->run ? *engine_ns : 0);
    times->queued_ns = times->queued_ns ? times->queued_ns : times->start_ns;
    times->end_ns = times->start_ns + (uint64_t)llround(command->duration_us * 1000);
    if (command->kind->run)
        *engine_ns = times->end_ns;
    if (command->is_barrier)
        stream->end_ns = times->end_ns;
}

static void let_go(Command *command) {
    for (uint32_t i = 0; i < command->dependency_count; i++)
        device_event_release(command->dependencies[i].event);
    free(command->dependencies);
    if (command->submission.ended)
        command->submission.ended(command->submission.context);
    device_stream_release(command->submission.stream);
    device_event_release(command);
}

static void unlink_after(CommandQueue *queue, Command *before, const Command *command) {
    *(before ? &before->next : &queue->first) = command->next;
    if (queue->last == command)
        queue->last = before;
}

// Runs the command that follows `before` in the queue, or else the first. It gives up the mutex meanwhile.
static void run_queued(Device *device, Command *before) {
    CommandQueue *queue = &device->queue;
    Command *command = before ? before->next : queue->first, *passed = queue->running;
    unlink_after(queue, before, command);
    queue->running = command;
    queue->runner = pthread_self();
    command->passed = passed;
    command->has_begun = true;
    if (command->kind->run)
        guard_lift(device);
    bool is_skipped = must_be_skipped(command), was_polling_host = queue->is_polling_host;
    pthread_mutex_unlock(&queue->mutex);

    DeviceStatus status = is_skipped ? DEVICE_SKIPPED : run_command(command);
    findings_release(&command->findings);
    if (command->kind->release)
        command->kind->release(command);

    pthread_mutex_lock(&queue->mutex);
    command->status = status;
    move_clock(queue, command);
    leave_stream(command);
    queue->running = passed;
    queue->is_polling_host = was_polling_host;
    if (command->signals_host)
        order_join(&queue->host_clock, &command->clock);
    (command->kind->run ? guard_resume : guard_settle)(device);
    if (!passed)
        allocations_free_due(device, queue->first ? queue->first->ticket : UINT64_MAX);
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    let_go(command);
    pthread_mutex_lock(&queue->mutex);
}

static bool has_work(const CommandQueue *queue) {
    return queue->first && !queue->running;
}

static void *serve(void *context) {
    Device *device = context;
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    while (!queue->is_closing) {
        if (has_work(queue))
            run_queued(device, NULL);
        else
            pthread_cond_wait(&queue->has_work, &queue->mutex);
    }
    pthread_mutex_unlock(&queue->mutex);
    return NULL;
}

bool queue_start_thread(Device *device) {
    CommandQueue *queue = &device->queue;
    queue->has_thread = queue->has_thread || thread_start(&queue->thread, serve, device);
    return queue->has_thread;
}

// False where the system refuses the thread; the host's threads then do its work when they wait.
static bool wake_thread(Device *device) {
    pthread_cond_signal(&device->queue.has_work);
    return queue_start_thread(device);
}

// A callback may wait for a command on the device's own thread.
static bool leaves_first_to_thread(Device *device, const Command *awaited) {
    const CommandQueue *queue = &device->queue;
    bool is_that_thread = queue->has_thread && pthread_equal(queue->thread, pthread_self());
    return queue->first->is_live && queue->first != awaited && !is_that_thread && wake_thread(device);
}

// Runs the queue, or waits for whoever does, until the goal has ended. A caller that does not insist goes
// back to the program as soon as a kernel is waiting for it.
static void drive(DeviceEvent *goal, bool insists) {
    Device *device = goal->device;
    CommandQueue *queue = &device->queue;
    device_event_hold(goal);
    queue->driver_count++;
    queue->waiter_count += insists;
    goal->is_wanted |= insists;
    while (goal->status == DEVICE_PENDING && (insists || !queue->is_polling_host)) {
        if (has_work(queue) && !leaves_first_to_thread(device, insists ? goal : NULL))
            run_queued(device, NULL);
        else
            pthread_cond_wait(&queue->changed, &queue->mutex);
    }
    queue->waiter_count -= insists;
    queue->driver_count--;
    if (goal->status != DEVICE_PENDING)
        queue->host_ns = MAX(queue->host_ns, goal->times.end_ns);
    device_event_release(goal);
    if (has_work(queue) && !queue->driver_count)
        wake_thread(device);
}

void queue_wait(DeviceEvent *event) {
    drive(event, true);
}

void queue_note_query(DeviceEvent *event) {
    CommandQueue *queue = &event->device->queue;
    if (event->status != DEVICE_PENDING || !event->ticket)
        return;
    event->is_wanted = true;
    if (has_work(queue) && !queue->driver_count) // as in a forked child
        wake_thread(event->device);
}

static void append(CommandQueue *queue, Command *command) {
    if (command->follows_device)
        order_join(&command->clock, &queue->chains.ends);
    command->place = order_place(&queue->chains, &command->clock);
    command->ticket = ++queue->last_ticket;
    *(queue->last ? &queue->last->next : &queue->first) = command;
    queue->last = command;
}

static void append_dependents(CommandQueue *queue, const DeviceEvent *event) {
    for (const Dependency *dependency = event->first_dependent; dependency; dependency = dependency->next) {
        order_join(&dependency->command->clock, &event->clock);
        if (!--dependency->command->unqueued_count)
            append(queue, dependency->command);
    }
}

void queue_add(DeviceEvent *event) {
    CommandQueue *queue = &event->device->queue;
    Command *before = queue->last, *last_eager = NULL;
    if (event->kind)
        append(queue, event);
    else
        append_dependents(queue, event);
    for (Command *added = before ? before->next : queue->first; added; added = added->next) {
        append_dependents(queue, added);
        last_eager = added->submission.stream->options.is_eager ? added : last_eager;
    }
    if (event->submission.is_blocking)
        return;
    if (!event->kind)
        pthread_cond_broadcast(&queue->changed);
    if (last_eager)
        drive(last_eager, false);
    else if (has_work(queue))
        wake_thread(event->device);
}

static void drive_up_to(CommandQueue *queue, uint64_t last_ticket, bool insists) {
    while (insists || !queue->is_polling_host) {
        Command *oldest = queue->running ? queue->running : queue->first;
        while (oldest && oldest->passed)
            oldest = oldest->passed;
        if (!oldest || oldest->ticket > last_ticket)
            return;
        drive(oldest, insists);
    }
}

void queue_settle(Device *device, uint64_t last_ticket) {
    drive_up_to(&device->queue, last_ticket, false);
}

void queue_drain(Device *device) {
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    OrderClock queued = queue->chains.ends;
    drive_up_to(queue, queue->last_ticket, true);
    order_join(&queue->host_clock, &queued);
    guard_settle(device);
    pthread_mutex_unlock(&queue->mutex);
}

void queue_close(Device *device) {
    CommandQueue *queue = &device->queue;
    while (queue->host_events)
        device_host_event_end(queue->host_events, true);
    device_finish(device);
    queue_drain(device);
    pthread_mutex_lock(&queue->mutex);
    queue->is_closing = true;
    pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->mutex);
    if (queue->has_thread)
        pthread_join(queue->thread, NULL);
    pthread_cond_destroy(&queue->changed);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->mutex);
}

void queue_note_polling(Device *device, bool is_polling_host) {
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    queue->is_polling_host = is_polling_host;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
}

QueueHost queue_look_at_host(Device *device) {
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    QueueHost host = {queue->waiter_count > 0, queue->is_exiting};
    pthread_mutex_unlock(&queue->mutex);
    return host;
}

static bool depends_on_running(const Command *command) {
    for (uint32_t i = 0; i < command->dependency_count; i++) {
        const DeviceEvent *event = command->dependencies[i].event;
        if (event->status == DEVICE_PENDING && (event->has_begun || event->is_behind_running))
            return true;
    }
    return command->follows_device;
}

// A command's dependencies are ahead of it in the queue, so one pass from the front settles all.
bool queue_can_pass(Device *device, bool only_if_wanted) {
    bool can_pass = false;
    pthread_mutex_lock(&device->queue.mutex);
    for (Command *command = device->queue.first; command && !can_pass; command = command->next) {
        command->is_behind_running = depends_on_running(command);
        can_pass = !command->is_behind_running && (command->is_wanted || !only_if_wanted);
    }
    pthread_mutex_unlock(&device->queue.mutex);
    return can_pass;
}

void queue_let_pass(Device *device) {
    CommandQueue *queue = &device->queue;
    pthread_mutex_lock(&queue->mutex);
    Command *before = NULL;
    for (Command *command = queue->first; command->is_behind_running; command = command->next)
        before = command;
    run_queued(device, before);
    pthread_mutex_unlock(&queue->mutex);
}

// A kernel that waits for the host may be waiting for the thread that forks.
void queue_before_fork(CommandQueue *queue) {
    pthread_mutex_lock(&queue->mutex);
    while (queue->running && !queue->is_polling_host)
        pthread_cond_wait(&queue->changed, &queue->mutex);
}

void queue_after_fork(CommandQueue *queue) {
    pthread_mutex_unlock(&queue->mutex);
}

// No other thread exists in the child. What is queued runs when the child waits or submits.
void queue_in_child(CommandQueue *queue) {
    pthread_cond_init(&queue->changed, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    queue->has_thread = queue->is_polling_host = false;
    queue->driver_count = queue->waiter_count = 0;
    for (Command *command = queue->running, *passed; command; command = passed) {
        passed = command->passed;
        command->passed = NULL;
        command->is_abandoned = true;
        command->next = queue->first;
        queue->first = command;
        queue->last = queue->last ? queue->last : command;
    }
    queue->running = NULL;
    pthread_mutex_unlock(&queue->mutex);
}
