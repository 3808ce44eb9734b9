#include "host/api/opencl/queue/event.h"

#include <stdlib.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/queue/queue.h"
#include "host/api/opencl/simulator.h"

static void destroy(void *object) {
    cl_event event = object;
    free(event->listeners.items);
    if (event->device_event && event->user_status == CL_SUBMITTED) // nothing can set it now
        device_host_event_end(event->device_event, true);
    device_event_release(event->device_event);
    object_drop(event->queue);
}

ObjectClass event_class = OBJECT_CLASS("event", cl_event, destroy, CL_INVALID_EVENT);

bool event_check_list(Call *call, cl_uint count, const cl_event *events) {
    bool is_valid = REQUIRE(call, count && events, CL_INVALID_VALUE, "no event is given");
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid = object_check(call, &event_class, events[i]);
    return is_valid;
}

static cl_int translate(cl_event event, DeviceStatus status) {
    if (event->type == CL_COMMAND_USER)
        return status == DEVICE_PENDING ? CL_SUBMITTED : event->user_status;
    switch (status) {
    case DEVICE_PENDING: return device_event_has_begun(event->device_event) ? CL_RUNNING : CL_QUEUED;
    case DEVICE_COMPLETE: return CL_COMPLETE;
    case DEVICE_SKIPPED: return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    default: return CL_OUT_OF_RESOURCES;
    }
}

static cl_int poll_status(cl_event event) {
    return translate(event, device_event_query(event->device_event));
}

// The listener for the earliest status goes first. It gets the status to be called with.
static bool take_due_listener(cl_event event, EventListener *taken) {
    state_lock();
    cl_int status =
        event->listeners.count ? translate(event, device_event_peek(event->device_event)) : CL_QUEUED;
    EventListener *due = NULL;
    LIST_EACH (listener, event->listeners) {
        if (listener->status >= status && (!due || listener->status > due->status))
            due = listener;
    }
    if (due) {
        *taken = *due;
        *due = LIST_POP(event->listeners);
        if (taken->status == CL_COMPLETE || status < 0)
            taken->status = poll_status(event);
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
        state_lock();
        LIST_PUSH(NULL, event->listeners, (EventListener){callback, status, user_data});
        state_unlock();
        object_hold(event);
        event_call_listeners(event);
        object_drop(event);
    }
    return call_end(&call);
}

static cl_event create_user_event(Call *call, cl_context context) {
    cl_event event = object_create(&event_class, context);
    event->type = CL_COMMAND_USER;
    event->user_status = CL_SUBMITTED;
    Error error;
    event->device_event = device_host_event_create(simulator->monitor.device, &error);
    if (event->device_event)
        return event;
    object_drop(event);
    call_refuse_for(call, &error);
    return NULL;
}

cl_event clCreateUserEvent(cl_context context, cl_int *status) {
    Call call = CALL_BEGIN;
    cl_event event = object_check(&call, &context_class, context) ? create_user_event(&call, context) : NULL;
    return call_end_with(&call, event, status);
}

// False if its status was set before.
static bool end_user_event(cl_event event, cl_int status) {
    if (!atomic_compare_exchange_strong(&event->user_status, &(cl_int){CL_SUBMITTED}, status))
        return false;
    object_hold(event);
    device_host_event_end(event->device_event, status != CL_COMPLETE);
    event_call_listeners(event);
    object_drop(event);
    return true;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &event_class, event) &&
        REQUIRE(&call, event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "the event is not a user event") &&
        REQUIRE(&call, status <= CL_COMPLETE, CL_INVALID_VALUE, "%d is neither CL_COMPLETE nor negative",
                status))
        (void)REQUIRE(&call, end_user_event(event, status), CL_INVALID_OPERATION,
                      "its status was already set");
    return call_end(&call);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    Call call = CALL_BEGIN;
    bool is_valid = event_check_list(&call, count, events);
    for (cl_uint i = 0; is_valid && i < count; i++) {
        cl_int status = translate(events[i], device_event_wait(events[i]->device_event));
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
        DeviceTimes times = device_event_times(event->device_event);
        const Info table[] = {
            INFO(CL_PROFILING_COMMAND_QUEUED, cl_ulong, times.queued_ns),
            INFO(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, times.start_ns),
            INFO(CL_PROFILING_COMMAND_START, cl_ulong, times.start_ns),
            INFO(CL_PROFILING_COMMAND_END, cl_ulong, times.end_ns),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
