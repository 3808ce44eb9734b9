#include "host/api/opencl/queue/command.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/opencl/lock.h"
#include "host/device/numeric.h"

// Commands that wait for nothing more, which the thread that found them so will run.
typedef struct {
    Command *first, *last;
} Ready;

// Only commands move it on, so a profile is the same on every run. It skips 0, which programs take for unset.
static _Atomic cl_ulong device_time_ns = 1000;

bool command_check(Call *call, const Submission *submission) {
    if (!object_check(call, &queue_class, submission->queue) ||
        !REQUIRE(call, !submission->wait_count == !submission->waits, CL_INVALID_EVENT_WAIT_LIST,
                 "the wait list is %s, but its length is %u", submission->waits ? "given" : "NULL",
                 submission->wait_count))
        return false;
    for (cl_uint i = 0; i < submission->wait_count; i++) {
        if (!REQUIRE(call, object_is_live(&event_class, submission->waits[i]), CL_INVALID_EVENT_WAIT_LIST,
                     "item %u of the wait list is no event, or was released", i) ||
            !object_check(call, &event_class, submission->waits[i]))
            return false;
    }
    return true;
}

void *command_create(size_t size_bytes, CommandRun *run, CommandRelease *release) {
    Command *command = alloc_zeroed(1, size_bytes);
    command->run = run;
    command->release = release;
    return command;
}

static void learn_of_end(EventWaiter waiter, cl_event event) {
    order_join(&waiter.command->clock, &event->clock);
    waiter.command->is_doomed |= waiter.shares_failure && event->status < 0;
}

static void await(EventWaiter waiter, cl_event event) {
    if (event_has_ended(event)) {
        learn_of_end(waiter, event);
    } else {
        LIST_PUSH(NULL, event->waiters, waiter);
        waiter.command->awaited_count++;
    }
}

// In an in-order queue every command is a barrier, so waiting for the newest barrier is waiting for all.
static void join_queue(Command *command, const Submission *submission) {
    cl_command_queue queue = submission->queue;
    bool is_in_order = !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool follows_all = !is_in_order && !submission->wait_count &&
                       (submission->type == CL_COMMAND_MARKER || submission->type == CL_COMMAND_BARRIER);
    command->clock = order_host_clock;
    order_join(&command->clock, follows_all ? &queue->ended_clock : &queue->barrier_clock);
    for (cl_uint i = 0; i < submission->wait_count; i++)
        await((EventWaiter){command, true}, submission->waits[i]);
    for (Command *earlier = queue->newest; follows_all && earlier; earlier = earlier->older)
        await((EventWaiter){command, false}, earlier->event);
    if (queue->barrier)
        await((EventWaiter){command, false}, queue->barrier->event);

    command->is_barrier = is_in_order || submission->type == CL_COMMAND_BARRIER;
    if (command->is_barrier)
        queue->barrier = command;
    command->older = queue->newest;
    if (queue->newest)
        queue->newest->newer = command;
    queue->newest = command;
}

static void leave_queue(Command *command, cl_int status) {
    cl_command_queue queue = command->event->queue;
    *(command->newer ? &command->newer->older : &queue->newest) = command->older;
    if (command->older)
        command->older->newer = command->newer;
    if (queue->barrier == command)
        queue->barrier = NULL;
    order_join(&queue->ended_clock, &command->clock);
    if (command->is_barrier)
        order_join(&queue->barrier_clock, &command->clock);
    queue->has_failed_launch |= status < 0 && !command->is_doomed;
}

static void add_ready(Ready *ready, Command *command) {
    *(ready->first ? &ready->last->next_ready : &ready->first) = command;
    ready->last = command;
}

// Needs the state lock.
static void end_event(cl_event event, cl_int status, Ready *ready) {
    event->status = status;
    LIST_EACH (waiter, event->waiters) {
        learn_of_end(*waiter, event);
        if (!--waiter->command->awaited_count)
            add_ready(ready, waiter->command);
    }
    state_announce();
}

static cl_int run_on_device(Command *command) {
    NumericState saved = numeric_enter();
    device_lock();
    command->place = order_place(&command->clock);
    cl_int status = command->run ? command->run(command) : CL_COMPLETE;
    command->event->start_ns = device_time_ns;
    device_time_ns += (cl_ulong)llround(command->duration_us * 1000);
    command->event->end_ns = device_time_ns;
    device_unlock();
    numeric_leave(&saved);
    return status;
}

static void execute(Command *command, Ready *ready) {
    cl_event event = command->event;
    cl_int status =
        command->is_doomed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : run_on_device(command);
    if (command->release)
        command->release(command);
    state_lock();
    event->clock = command->clock;
    leave_queue(command, status);
    end_event(event, status, ready);
    state_unlock();
}

// Callbacks come last: one may block on a command that only this thread knows to be ready.
static void execute_all(Ready ready) {
    for (Command *command = ready.first; command; command = command->next_ready)
        execute(command, &ready);
    for (Command *command = ready.first, *next; command; command = next) {
        next = command->next_ready;
        event_call_listeners(command->event);
        object_drop(command->event);
        free(command);
    }
}

static cl_event create_event(const Submission *submission) {
    cl_event event = object_create(&event_class, submission->queue->object.context);
    event->queue = object_hold(submission->queue);
    event->type = submission->type;
    event->status = CL_QUEUED;
    event->queued_ns = device_time_ns;
    return event;
}

static bool take_failure(cl_command_queue queue) {
    state_lock();
    bool has_failed = queue->has_failed_launch;
    queue->has_failed_launch = false;
    state_unlock();
    return has_failed;
}

// Few programs look at a launch's event, and a read that succeeded would hand them results that never came.
static bool block_on(Call *call, cl_event event) {
    return REQUIRE(call, event_wait(event) == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                   "an event of the wait list failed") &&
           REQUIRE(call, !take_failure(event->queue), CL_OUT_OF_RESOURCES,
                   "a launch in this queue did not finish");
}

bool command_submit(Call *call, const Submission *submission, Command *command) {
    cl_event event = create_event(submission);
    command->event = object_hold(event);
    command->call_name = call->name;
    Ready ready = {0};
    state_lock();
    join_queue(command, submission);
    if (!command->awaited_count)
        add_ready(&ready, command);
    state_unlock();
    execute_all(ready);

    bool has_failed = submission->is_blocking && !block_on(call, event);
    if (submission->event && !has_failed)
        *submission->event = event;
    else
        clReleaseEvent(event);
    return !has_failed;
}

void command_end_user_event(cl_event event, cl_int status) {
    Ready ready = {0};
    object_hold(event);
    state_lock();
    end_event(event, status, &ready);
    state_unlock();
    execute_all(ready);
    event_call_listeners(event);
    object_drop(event);
}
