// Streams and events, and how a command finds what it depends on.
#include <assert.h>
#include <stdlib.h>

#include "base/bits.h"
#include "host/device/state.h"

void *command_allocate(size_t count, size_t size_bytes, Error *error) {
    void *bytes = calloc(count, size_bytes);
    if (!bytes)
        error_format(error, ERROR_OUT_OF_MEMORY, "the host has run out of memory");
    return bytes;
}

DeviceStream *device_stream_create(Device *device, DeviceStreamOptions options, Error *error) {
    DeviceStream *stream = command_allocate(1, sizeof *stream, error);
    if (stream)
        *stream = (DeviceStream){.device = device, .options = options, .holds = 1};
    return stream;
}

void device_stream_release(DeviceStream *stream) {
    if (stream && !--stream->holds)
        free(stream);
}

bool device_stream_take_failure(DeviceStream *stream) {
    pthread_mutex_lock(&stream->device->queue.mutex);
    bool has_failure = stream->failure_count > 0;
    stream->failure_count = 0;
    pthread_mutex_unlock(&stream->device->queue.mutex);
    return has_failure;
}

void device_stream_excuse_failure(DeviceStream *stream) {
    pthread_mutex_lock(&stream->device->queue.mutex);
    stream->failure_count -= stream->failure_count > 0;
    pthread_mutex_unlock(&stream->device->queue.mutex);
}

void *command_create(const DeviceSubmission *submission, const CommandKind *kind, size_t size_bytes,
                     Error *error) {
    Command *command = command_allocate(1, size_bytes, error);
    if (!command)
        return NULL;
    command->device = submission->stream->device;
    command->kind = kind;
    command->submission = *submission;
    command->submission.waits = NULL;
    command->submission.call_name = submission->call_name ? submission->call_name : "a command";
    command->is_barrier = !submission->stream->options.is_out_of_order;
    return command;
}

void command_discard(Command *command) {
    if (command->kind->release)
        command->kind->release(command);
    free(command->dependencies);
    free(command);
}

static void depend_on(Command *command, DeviceEvent *event, bool shares_failure) {
    Dependency *dependency = &command->dependencies[command->dependency_count++];
    *dependency = (Dependency){command, device_event_hold(event), shares_failure, NULL};
    if (event->ticket || event->status != DEVICE_PENDING) {
        order_join(&command->clock, &event->clock);
        return;
    }
    *(event->last_dependent ? &event->last_dependent->next : &event->first_dependent) = dependency;
    event->last_dependent = dependency;
    command->unqueued_count++;
}

// Returns the next earlier command of the stream that this one must wait for, starting from NULL. Each
// barrier waits for the one before, and in a stream that is in order every command is one.
static Command *next_predecessor(const Command *command, const Command *previous) {
    const DeviceStream *stream = command->submission.stream;
    if (command->follows_stream && stream->options.is_out_of_order)
        return previous ? previous->older : stream->newest;
    return previous ? NULL : stream->barrier;
}

static bool reserve_dependencies(Command *command, Error *error) {
    size_t count = command->submission.wait_count;
    for (Command *earlier = NULL; (earlier = next_predecessor(command, earlier));)
        count++;
    command->dependencies = count ? command_allocate(count, sizeof *command->dependencies, error) : NULL;
    return !count || command->dependencies;
}

static void join_stream(Command *command, DeviceEvent *const *waits) {
    DeviceStream *stream = command->submission.stream;
    const CommandQueue *queue = &command->device->queue;
    command->clock = queue->host_clock;
    command->submitted_ns = queue->awaited_ns;
    order_join(&command->clock, command->follows_stream ? &stream->ended_clock : &stream->barrier_clock);
    for (uint32_t i = 0; i < command->submission.wait_count; i++)
        depend_on(command, waits[i], true);
    for (Command *earlier = NULL; (earlier = next_predecessor(command, earlier));)
        depend_on(command, earlier, false);
    if (command->unqueued_count)
        command->times.queued_ns = queue->host_ns;

    if (command->is_barrier)
        stream->barrier = command;
    command->older = stream->newest;
    if (stream->newest)
        stream->newest->newer = command;
    stream->newest = command;
    stream->holds++;
}

static bool check_waits(const DeviceSubmission *submission, Error *error) {
    for (uint32_t i = 0; i < submission->wait_count; i++) {
        if (submission->waits[i]->device != submission->stream->device)
            return error_set(error, "event %u of the wait list belongs to another device", i);
    }
    return true;
}

static bool provide_thread(const Command *command, Error *error) {
    const DeviceSubmission *submission = &command->submission;
    bool needs_thread =
        !submission->is_blocking && (command->is_live || !submission->stream->options.is_eager);
    return !needs_thread || queue_start_thread(command->device) ||
           error_set_as(error, ERROR_OUT_OF_MEMORY, "the system refuses the device a thread");
}

// Once the host has seen an event end, all that it does comes after that event.
static DeviceStatus observe(const DeviceEvent *event) {
    CommandQueue *queue = &event->device->queue;
    if (event->status != DEVICE_PENDING) {
        order_join(&queue->host_clock, &event->clock);
        queue->host_ns = MAX(queue->host_ns, event->times.end_ns);
        queue->awaited_ns = MAX(queue->awaited_ns, event->times.end_ns);
        guard_settle(event->device);
    }
    return event->status;
}

DeviceEvent *command_submit(const DeviceSubmission *submission, Command *command, Error *error) {
    CommandQueue *queue = &command->device->queue;
    pthread_mutex_lock(&queue->mutex);
    if (!check_waits(submission, error) || !reserve_dependencies(command, error) ||
        !provide_thread(command, error)) {
        pthread_mutex_unlock(&queue->mutex);
        command_discard(command);
        return NULL;
    }
    command->holds = 2; // the caller's, and the queue's until it has ended
    join_stream(command, submission->waits);
    if (!command->unqueued_count)
        queue_add(command);
    if (submission->is_blocking) {
        queue_wait(command);
        observe(command);
    }
    pthread_mutex_unlock(&queue->mutex);
    return command;
}

DeviceEvent *device_submit_marker(const DeviceSubmission *submission, DeviceMarker kind, Error *error) {
    static const CommandKind marker;
    Command *command = command_create(submission, &marker, sizeof *command, error);
    if (!command)
        return NULL;
    command->is_barrier |= (kind & DEVICE_MARKER_PRECEDES_ALL) != 0;
    command->signals_host = kind & DEVICE_MARKER_TELLS_HOST;
    command->follows_stream = kind & DEVICE_MARKER_FOLLOWS_ALL;
    return command_submit(submission, command, error);
}

DeviceEvent *device_host_event_create(Device *device, Error *error) {
    DeviceEvent *event = command_allocate(1, sizeof *event, error);
    if (!event)
        return NULL;
    CommandQueue *queue = &device->queue;
    event->device = device;
    event->holds = 2; // the caller's, and the queue's until it has ended
    pthread_mutex_lock(&queue->mutex);
    event->older = queue->host_events;
    if (event->older)
        event->older->newer = event;
    queue->host_events = event;
    pthread_mutex_unlock(&queue->mutex);
    return event;
}

void device_host_event_end(DeviceEvent *event, bool has_failed) {
    CommandQueue *queue = &event->device->queue;
    pthread_mutex_lock(&queue->mutex);
    assert(!event->kind && event->status == DEVICE_PENDING);
    *(event->newer ? &event->newer->older : &queue->host_events) = event->older;
    if (event->older)
        event->older->newer = event->newer;
    event->status = has_failed ? DEVICE_FAILED : DEVICE_COMPLETE;
    event->clock = queue->host_clock;
    uint64_t now_ns = event->device->options.serves_cuda ? queue->awaited_ns : queue->host_ns;
    event->times = (DeviceTimes){now_ns, now_ns, now_ns};
    queue_add(event);
    pthread_mutex_unlock(&queue->mutex);
    device_event_release(event);
}

DeviceStatus device_event_wait(DeviceEvent *event) {
    pthread_mutex_lock(&event->device->queue.mutex);
    queue_wait(event);
    DeviceStatus status = observe(event);
    pthread_mutex_unlock(&event->device->queue.mutex);
    return status;
}

DeviceStatus device_event_query(DeviceEvent *event) {
    CommandQueue *queue = &event->device->queue;
    pthread_mutex_lock(&queue->mutex);
    queue_note_query(event);
    DeviceStatus status = observe(event);
    pthread_mutex_unlock(&queue->mutex);
    return status;
}

DeviceStatus device_event_peek(DeviceEvent *event) {
    pthread_mutex_lock(&event->device->queue.mutex);
    DeviceStatus status = event->status;
    pthread_mutex_unlock(&event->device->queue.mutex);
    return status;
}

bool device_event_has_begun(DeviceEvent *event) {
    pthread_mutex_lock(&event->device->queue.mutex);
    bool has_begun = event->has_begun;
    pthread_mutex_unlock(&event->device->queue.mutex);
    return has_begun;
}

DeviceTimes device_event_times(const DeviceEvent *event) {
    return event->times;
}

ErrorCode device_event_error(const DeviceEvent *event) {
    return event->error_code;
}

DeviceEvent *device_event_hold(DeviceEvent *event) {
    event->holds++;
    return event;
}

void device_event_release(DeviceEvent *event) {
    if (event && !--event->holds)
        free(event);
}
