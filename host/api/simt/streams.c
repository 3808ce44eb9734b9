// Streams and events, and waiting with a timeout.
#include <errno.h>
#include <math.h>
#include <time.h>

#include "host/api/simt/handles.h"

#define LONGEST_TIMEOUT_SECONDS 1e9

struct simt_event {
    Completion completion;
};

static void end_command(void *object) {
    Completion *completion = object;
    simt_context *context = completion->handle.context;
    pthread_mutex_lock(&context->lock);
    completion->has_ended = true;
    pthread_mutex_unlock(&context->lock);
    handle_drop(completion);
    pthread_mutex_lock(&context->lock);
    context->pending_count--;
    pthread_cond_broadcast(&context->command_ended);
    pthread_mutex_unlock(&context->lock);
}

DeviceSubmission completion_begin(Completion *completion, simt_stream *stream, const char *call_name) {
    simt_context *context = completion->handle.context;
    pthread_mutex_lock(&context->lock);
    completion->handle.hold_count++;
    context->pending_count++;
    pthread_mutex_unlock(&context->lock);
    return (DeviceSubmission){
        .stream = stream->stream, .call_name = call_name, .context = completion, .ended = end_command};
}

bool completion_adopt(Completion *completion, DeviceEvent *event) {
    completion->event = event;
    if (!event)
        end_command(completion);
    return event != NULL;
}

static bool ends_within(Completion *completion, double timeout_seconds) {
    simt_context *context = completion->handle.context;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    int64_t timeout_ns = (int64_t)(timeout_seconds * 1e9) + deadline.tv_nsec;
    deadline.tv_sec += timeout_ns / 1000000000;
    deadline.tv_nsec = timeout_ns % 1000000000;
    pthread_mutex_lock(&context->lock);
    int status = 0;
    while (!completion->has_ended && status != ETIMEDOUT)
        status = pthread_cond_timedwait(&context->command_ended, &context->lock, &deadline);
    bool has_ended = completion->has_ended;
    pthread_mutex_unlock(&context->lock);
    return has_ended;
}

simt_status completion_wait(Completion *completion, double timeout_seconds) {
    if (isnan(timeout_seconds))
        return api_refuse(SIMT_ERROR_INVALID, "the timeout is not a number");
    bool has_timeout = timeout_seconds >= 0 && timeout_seconds < LONGEST_TIMEOUT_SECONDS;
    if (has_timeout && device_event_query(completion->event) == DEVICE_PENDING &&
        !ends_within(completion, timeout_seconds))
        return api_refuse(SIMT_ERROR_TIMEOUT, "the work has not ended yet");
    device_event_wait(completion->event);
    return SIMT_OK;
}

static void destroy_stream(Handle *handle) {
    device_stream_release(((simt_stream *)handle)->stream);
}

typedef struct {
    simt_context *context;
    simt_stream *stream;
} StreamCreation;

static bool create_stream(void *arguments, Error *error) {
    StreamCreation *creation = arguments;
    creation->stream = handle_create(creation->context, sizeof(simt_stream), destroy_stream);
    creation->stream->stream =
        device_stream_create(creation->context->device, (DeviceStreamOptions){0}, error);
    return creation->stream->stream != NULL;
}

simt_status simt_stream_create(simt_context *context, simt_stream **stream) {
    if (!context || !stream)
        return API_REFUSE_NULL();
    StreamCreation creation = {.context = context};
    simt_status status = api_run(create_stream, &creation);
    if (status != SIMT_OK)
        handle_drop(creation.stream);
    *stream = status == SIMT_OK ? creation.stream : NULL;
    return status;
}

void simt_stream_release(simt_stream *stream) {
    handle_drop(stream);
}

simt_status simt_stream_wait(simt_stream *stream, double timeout_seconds) {
    if (!stream)
        return API_REFUSE_NULL();
    simt_event *event = NULL;
    simt_status status = simt_event_record(stream, &event);
    if (status == SIMT_OK)
        status = completion_wait(&event->completion, timeout_seconds);
    simt_event_release(event);
    return status;
}

static void destroy_event(Handle *handle) {
    device_event_release(((simt_event *)handle)->completion.event);
}

typedef struct {
    simt_stream *stream;
    simt_event *event;
} Recording;

static bool record(void *arguments, Error *error) {
    Recording *recording = arguments;
    recording->event = handle_create(recording->stream->handle.context, sizeof(simt_event), destroy_event);
    Completion *completion = &recording->event->completion;
    DeviceSubmission submission = completion_begin(completion, recording->stream, "simt_event_record");
    return completion_adopt(completion, device_submit_marker(&submission, false, error));
}

simt_status simt_event_record(simt_stream *stream, simt_event **event) {
    if (!stream || !event)
        return API_REFUSE_NULL();
    Recording recording = {.stream = stream};
    simt_status status = api_run(record, &recording);
    if (status != SIMT_OK)
        handle_drop(recording.event);
    *event = status == SIMT_OK ? recording.event : NULL;
    return status;
}

simt_status simt_stream_wait_event(simt_stream *stream, simt_event *event) {
    if (!stream || !event)
        return API_REFUSE_NULL();
    if (stream->handle.context != event->completion.handle.context)
        return api_refuse(SIMT_ERROR_INVALID, "the stream and the event are of different contexts");
    Error error;
    DeviceSubmission submission = {
        .stream = stream->stream, .waits = &event->completion.event, .wait_count = 1, .call_name = __func__};
    DeviceEvent *barrier = device_submit_marker(&submission, true, &error);
    device_event_release(barrier);
    return barrier ? SIMT_OK : api_fail(&error);
}

simt_status simt_event_wait(simt_event *event, double timeout_seconds, double *time_us) {
    if (!event)
        return API_REFUSE_NULL();
    simt_status status = completion_wait(&event->completion, timeout_seconds);
    if (status == SIMT_OK && time_us)
        *time_us = (double)device_event_times(event->completion.event).end_ns / 1000;
    return status;
}

void simt_event_release(simt_event *event) {
    handle_drop(event);
}
