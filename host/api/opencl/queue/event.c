#include "host/api/opencl/queue/event.h"

#include <stdlib.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/queue/command.h"

static void destroy(void *object) {
    cl_event event = object;
    free(event->listeners.items);
    free(event->waiters.items);
    object_drop(event->queue);
}

ObjectClass event_class = OBJECT_CLASS("event", cl_event, destroy, CL_INVALID_EVENT);

bool event_check_list(Call *call, cl_uint count, const cl_event *events) {
    bool is_valid = REQUIRE(call, count && events, CL_INVALID_VALUE, "no event is given");
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid = object_check(call, &event_class, events[i]);
    return is_valid;
}

// Once the host has seen an event end, all that it does comes after that event.
static cl_int observe_status(cl_event event) {
    if (event_has_ended(event))
        order_join(&order_host_clock, &event->clock);
    return event->status;
}

static cl_int poll_status(cl_event event) {
    state_lock();
    cl_int status = observe_status(event);
    state_unlock();
    return status;
}

cl_int event_wait(cl_event event) {
    state_lock();
    while (!event_has_ended(event))
        state_wait();
    cl_int status = observe_status(event);
    state_unlock();
    return status;
}

// The listener for the earliest status goes first. It gets the status to be called with.
static bool take_due_listener(cl_event event, EventListener *taken) {
    state_lock();
    EventListener *due = NULL;
    LIST_EACH (listener, event->listeners) {
        if (listener->status >= event->status && (!due || listener->status > due->status))
            due = listener;
    }
    if (due) {
        *taken = *due;
        *due = LIST_POP(event->listeners);
        if (taken->status == CL_COMPLETE || event->status < 0)
            taken->status = observe_status(event);
    }
    state_unlock();
    return due != NULL;
}

void event_call_listeners(cl_event event) {
    for (EventListener listener; take_due_listener(event, &listener);)
        listener.function(event, listener.status, listener.user_data);
}

cl_int clSetEventCallback(cl_event event, cl_int status, EventCallback *callback, void *user_data) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &event_class, event) &&
        REQUIRE(&call, callback, CL_INVALID_VALUE, "the callback is NULL") &&
        REQUIRE(&call, status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE,
                "%d is none of CL_SUBMITTED, CL_RUNNING and CL_COMPLETE", status)) {
        object_hold(event);
        state_lock();
        LIST_PUSH(NULL, event->listeners, (EventListener){callback, status, user_data});
        state_unlock();
        event_call_listeners(event);
        object_drop(event);
    }
    return call_end(&call);
}

cl_event clCreateUserEvent(cl_context context, cl_int *status) {
    Call call = CALL_BEGIN;
    cl_event event = NULL;
    if (object_check(&call, &context_class, context)) {
        event = object_create(&event_class, context);
        event->type = CL_COMMAND_USER;
        event->status = CL_SUBMITTED;
    }
    return call_end_with(&call, event, status);
}

static bool claim_user_event(cl_event event) {
    state_lock();
    bool is_first = !event->is_status_set;
    event->is_status_set = true;
    if (is_first)
        event->clock = order_host_clock;
    state_unlock();
    return is_first;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &event_class, event) &&
        REQUIRE(&call, event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "the event is not a user event") &&
        REQUIRE(&call, status <= CL_COMPLETE, CL_INVALID_VALUE, "%d is neither CL_COMPLETE nor negative",
                status) &&
        REQUIRE(&call, claim_user_event(event), CL_INVALID_OPERATION, "its status was already set"))
        command_end_user_event(event, status);
    return call_end(&call);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    Call call = CALL_BEGIN;
    bool is_valid = event_check_list(&call, count, events);
    for (cl_uint i = 0; is_valid && i < count; i++) {
        cl_int status = event_wait(events[i]);
        if (status < 0)
            (void)REFUSE(&call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                         "event %u of the list failed with %d", i, status);
    }
    return call_end(&call);
}

cl_int clRetainEvent(cl_event event) {
    return object_retain(__func__, &event_class, event);
}

cl_int clReleaseEvent(cl_event event) {
    return object_release(__func__, &event_class, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &event_class, event)) {
        const Info table[] = {
            INFO(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
            INFO(CL_EVENT_CONTEXT, cl_context, event->object.context),
            INFO(CL_EVENT_COMMAND_TYPE, cl_command_type, event->type),
            INFO(CL_EVENT_REFERENCE_COUNT, cl_uint, event->object.references),
            INFO(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int,
                 name == CL_EVENT_COMMAND_EXECUTION_STATUS ? poll_status(event) : 0),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value,
                               size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &event_class, event) &&
        REQUIRE(&call, event->queue && event->queue->properties & CL_QUEUE_PROFILING_ENABLE,
                CL_PROFILING_INFO_NOT_AVAILABLE,
                "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE") &&
        REQUIRE(&call, poll_status(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
                "the command is not complete")) {
        const Info table[] = {
            INFO(CL_PROFILING_COMMAND_QUEUED, cl_ulong, event->queued_ns),
            INFO(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, event->start_ns),
            INFO(CL_PROFILING_COMMAND_START, cl_ulong, event->start_ns),
            INFO(CL_PROFILING_COMMAND_END, cl_ulong, event->end_ns),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
