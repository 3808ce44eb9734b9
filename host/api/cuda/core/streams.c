// Streams, and the legacy default stream's rule: its work comes after all earlier work of the blocking
// streams, and before all their later work.
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"

typedef LIST(DeviceEvent *) Events;

static LIST(CudaStream *) streams;
static CudaStream *legacy;
// The work of a destroyed stream goes on. One of these then waits for it, by whether that stream blocked.
static CudaStream *heirs[2];
static atomic_bool uses_per_thread_streams;

void simt_cuda_use_per_thread_streams(void) {
    uses_per_thread_streams = true;
}

static bool is_blocking(const CudaStream *stream) {
    return !(stream->flags & cudaStreamNonBlocking);
}

CudaStream *cuda_stream_create(unsigned flags, int priority) {
    static unsigned long long last_id;
    CudaStream *stream = alloc_zeroed(1, sizeof *stream);
    *stream = (CudaStream){
        .flags = flags, .priority = priority, .id = ++last_id, .sync_policy.syncPolicy = cudaSyncPolicyAuto};
    Error error;
    if (!(stream->commands =
              device_stream_create(cuda_context.device, (DeviceStreamOptions){.is_eager = true}, &error))) {
        free(stream);
        unwind_out_of_memory();
    }
    LIST_PUSH(NULL, streams, stream);
    cuda_handle_add("stream", stream);
    return stream;
}

static void release(CudaStream *stream) {
    uint32_t index = streams.count - 1;
    while (streams.items[index] != stream)
        index--;
    streams.items[index] = streams.items[--streams.count];
    cuda_handle_remove(stream);
    device_event_release(stream->last);
    device_stream_release(stream->commands);
    free(stream);
}

static bool append(CudaStream *stream, DeviceEvent *end) {
    if (!end)
        return false;
    device_event_release(stream->last);
    stream->last = end;
    stream->is_ahead_of_legacy = stream != legacy && is_blocking(stream);
    return true;
}

void cuda_stream_destroy(CudaStream *stream) {
    CudaStream **heir = &heirs[is_blocking(stream)];
    if (stream->last) {
        *heir = *heir ? *heir : cuda_stream_create(stream->flags, 0);
        append(*heir,
               cuda_submit_to((*heir)->commands, &stream->last, 1, &(CudaOperation){.kind = CUDA_MARKER}));
    }
    release(stream);
}

void cuda_streams_destroy_all(void) {
    while (streams.count)
        release(LIST_LAST(streams));
    legacy = heirs[0] = heirs[1] = NULL;
}

static CudaStream *own_stream_if_any(const CudaThread *thread) {
    CudaStream *stream = thread->own_stream;
    return cuda_handle_is("stream", stream) && stream->id == thread->own_stream_id ? stream : NULL;
}

static void destroy_own_stream(const CudaThread *thread) {
    CudaStream *stream = own_stream_if_any(thread);
    if (stream && !stream->capture)
        cuda_stream_destroy(stream);
}

static void end_thread(void *thread) {
    CUDA_QUERY(destroy_own_stream(thread));
}

static CudaStream *own_stream(void) {
    static pthread_key_t key;
    static bool has_key;
    CudaThread *thread = cuda_thread();
    if (!own_stream_if_any(thread)) {
        thread->own_stream = cuda_stream_create(cudaStreamDefault, 0);
        thread->own_stream_id = thread->own_stream->id;
        if ((has_key = has_key || pthread_key_create(&key, end_thread) == 0))
            pthread_setspecific(key, thread);
    }
    return thread->own_stream;
}

// NOLINTBEGIN(performance-no-int-to-ptr)
CudaStream *cuda_stream(cudaStream_t handle) {
    if (handle == cudaStreamPerThread || (!handle && uses_per_thread_streams))
        return own_stream();
    if (handle && handle != cudaStreamLegacy)
        return cuda_handle_check("stream", handle) ? handle : NULL;
    return legacy = legacy ? legacy : cuda_stream_create(cudaStreamDefault, 0);
}
// NOLINTEND(performance-no-int-to-ptr)

bool cuda_stream_is_legacy(const CudaStream *stream) {
    return stream == legacy;
}

static void release_events(void *events) {
    free((void *)((Events *)events)->items);
}

bool cuda_submit_after(CudaStream *stream, DeviceEvent *const *waits, uint32_t wait_count,
                       const CudaOperation *operation) {
    if (stream == legacy && !cuda_capture_permits(CUDA_USES_LEGACY_STREAM, stream, NULL))
        return false;
    Events all = {0};
    Cleanup owned;
    cleanup_push(&owned, release_events, &all);
    for (uint32_t i = 0; i < wait_count; i++)
        LIST_PUSH(NULL, all, waits[i]);
    if (stream != legacy && is_blocking(stream) && legacy && legacy->last)
        LIST_PUSH(NULL, all, legacy->last);
    for (uint32_t i = 0; stream == legacy && i < streams.count; i++) {
        if (streams.items[i]->is_ahead_of_legacy)
            LIST_PUSH(NULL, all, streams.items[i]->last);
    }
    bool is_submitted = append(stream, cuda_submit_to(stream->commands, all.items, all.count, operation));
    for (uint32_t i = 0; is_submitted && stream == legacy && i < streams.count; i++)
        streams.items[i]->is_ahead_of_legacy = false;
    cleanup_run(&owned);
    return is_submitted;
}

bool cuda_stream_end(CudaStream *stream, DeviceEvent **end) {
    bool is_behind = false;
    for (uint32_t i = 0; stream == legacy && i < streams.count; i++)
        is_behind |= streams.items[i]->is_ahead_of_legacy;
    if (!cuda_capture_permits(CUDA_WAITS_FOR_STREAM, stream, NULL) ||
        (is_behind && !cuda_submit_after(stream, NULL, 0, &(CudaOperation){.kind = CUDA_MARKER})))
        return false;
    *end = stream->last;
    return true;
}

// Takes over a hold on each.
static bool wait_for_all(DeviceEvent *const *events, uint32_t count) {
    bool may_wait = !cuda_thread()->runs_host_function;
    cuda_unlock();
    for (uint32_t i = 0; i < count; i++) {
        if (may_wait)
            device_event_wait(events[i]);
        device_event_release(events[i]);
    }
    cuda_lock();
    return CUDA_REQUIRE(may_wait, cudaErrorNotPermitted,
                        "a host function in a stream may not wait for the device") &&
           cuda_learn_of_fault();
}

bool cuda_wait(DeviceEvent *event) {
    return wait_for_all((DeviceEvent *[]){event ? device_event_hold(event) : NULL}, event != NULL);
}

bool cuda_wait_for_device(void) {
    DeviceEvent **ends = alloc_zeroed(streams.count + 1, sizeof(DeviceEvent *));
    uint32_t count = 0;
    LIST_EACH (stream, streams) {
        if ((*stream)->last)
            ends[count++] = device_event_hold((*stream)->last);
    }
    bool has_succeeded = wait_for_all(ends, count);
    free((void *)ends);
    return has_succeeded;
}

bool cuda_query(DeviceEvent *event) {
    return event && device_event_query(event) == DEVICE_PENDING ? cuda_fail_quietly(cudaErrorNotReady)
                                                                : cuda_learn_of_fault();
}

bool cuda_device_is_idle(void) {
    LIST_EACH (stream, streams) {
        if ((*stream)->last && device_event_peek((*stream)->last) == DEVICE_PENDING)
            return false;
    }
    return true;
}

bool cuda_has_several_streams(void) {
    return streams.count > 1;
}
