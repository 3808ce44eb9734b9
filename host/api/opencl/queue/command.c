#include "host/api/opencl/queue/command.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/unwind.h"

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

static void drop_objects(cl_event event) {
    for (uint32_t i = 0; i < event->object_count; i++)
        object_drop(event->objects[i]);
    free(event->objects);
    object_drop(event);
}

static void on_ended(void *event) {
    event_call_listeners(event);
    drop_objects(event);
}

static void release_event(void *event) {
    clReleaseEvent(event);
}

// Besides the program's reference it has a hold, for drop_objects.
static cl_event create_event(const Submission *submission, Command command) {
    cl_event event = object_create(&event_class, submission->queue->object.context);
    Cleanup owned;
    cleanup_push(&owned, release_event, event);
    event->queue = object_hold(submission->queue);
    event->type = submission->type;
    event->objects = command.object_count ? alloc_zeroed(command.object_count, sizeof(void *)) : NULL;
    for (; event->object_count < command.object_count; event->object_count++)
        event->objects[event->object_count] = object_hold(command.objects[event->object_count]);
    cleanup_pop(&owned);
    return object_hold(event);
}

// A command has mostly run by now, so the call itself can tell of a lack of memory. Few programs look at a
// launch's event, so a blocking call also fails after one that did not finish: a read that succeeded would
// hand the program results that never came.
static bool check_outcome(Call *call, cl_event event, bool is_blocking) {
    DeviceStatus status = device_event_peek(event->device_event);
    if (status == DEVICE_FAILED && device_event_error(event->device_event) == ERROR_OUT_OF_MEMORY) {
        device_stream_excuse_failure(event->queue->stream);
        return REFUSE(call, CL_OUT_OF_HOST_MEMORY, "the host had no memory to run the command");
    }
    if (!is_blocking)
        return true;
    return REQUIRE(call, status != DEVICE_SKIPPED, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                   "an event of the wait list failed") &&
           REQUIRE(call, !device_stream_take_failure(event->queue->stream), CL_OUT_OF_RESOURCES,
                   "a launch in this queue did not finish");
}

bool command_enqueue(Call *call, const Submission *submission, Command command) {
    DeviceEvent **waits =
        submission->wait_count ? alloc_zeroed(submission->wait_count, sizeof(DeviceEvent *)) : NULL;
    for (cl_uint i = 0; i < submission->wait_count; i++)
        waits[i] = submission->waits[i]->device_event;
    cl_event event = create_event(submission, command);
    DeviceSubmission translated = {.stream = submission->queue->stream,
                                   .waits = waits,
                                   .wait_count = submission->wait_count,
                                   .is_blocking = submission->is_blocking,
                                   .call_name = call->name,
                                   .origin = command.origin,
                                   .context = event,
                                   .ended = on_ended};
    Error error;
    event->device_event = command.submit(&translated, command.details, &error);
    free(waits);
    if (!event->device_event)
        drop_objects(event);
    bool has_succeeded = event->device_event ? check_outcome(call, event, submission->is_blocking)
                                             : call_refuse_for(call, &error);
    if (submission->event && has_succeeded)
        *submission->event = event;
    else
        clReleaseEvent(event);
    return has_succeeded;
}

static DeviceEvent *submit_marker(const DeviceSubmission *submission, void *kind, Error *error) {
    return device_submit_marker(submission, *(const DeviceMarker *)kind, error);
}

bool command_enqueue_marker(Call *call, const Submission *submission) {
    DeviceMarker kind = (submission->wait_count ? 0 : DEVICE_MARKER_FOLLOWS_ALL) |
                        (submission->type == CL_COMMAND_BARRIER ? DEVICE_MARKER_PRECEDES_ALL : 0);
    return command_enqueue(call, submission, (Command){.submit = submit_marker, .details = &kind});
}
