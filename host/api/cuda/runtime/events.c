// Events. A record is a marker in its stream, whose time is on the simulated clock.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"

static void destroy(void *object) {
    CudaEvent *event = object;
    cuda_handle_remove(event);
    device_event_release(event->recorded);
    free(event);
}

static void destroy_all(void) {
    cuda_handles_destroy("event", destroy);
}

static CudaEvent *create(unsigned flags) {
    CudaEvent *event = alloc_zeroed(1, sizeof *event);
    event->flags = flags;
    cuda_at_reset(destroy_all);
    cuda_handle_add("event", event);
    return event;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return CUDA_CALL(
        cuda_check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) &&
        CUDA_REQUIRE(!(flags & cudaEventInterprocess) || flags & cudaEventDisableTiming,
                     cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming") &&
        CUDA_RETURN(event, create(flags)));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return CUDA_CALL(cudaEventCreateWithFlags(event, cudaEventDefault));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return CUDA_CALL(cuda_handle_check("event", event) && (destroy(event), true));
}

static bool record(CudaEvent *event, CudaStream *stream, unsigned flags) {
    if (!stream || !cuda_handle_check("event", event) || !cuda_check_flags(flags, cudaEventRecordExternal))
        return false;
    if (stream->capture)
        return cuda_context.capture_hooks->record(stream, event, flags);
    if (flags)
        return CUDA_FAIL(cudaErrorIllegalState,
                         "cudaEventRecordExternal is for a stream that is being captured");
    if (!cuda_submit_after(stream, NULL, 0, &(CudaOperation){.kind = CUDA_MARKER}))
        return false;
    device_event_release(event->recorded);
    event->recorded = device_event_hold(stream->last);
    event->capture = NULL;
    return true;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return CUDA_CALL(record(event, cuda_stream(stream), 0));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return CUDA_CALL(record(event, cuda_stream(stream), flags));
}

static bool make_wait(CudaStream *stream, CudaEvent *event, unsigned flags) {
    if (!stream || !cuda_handle_check("event", event) || !cuda_check_flags(flags, cudaEventWaitExternal))
        return false;
    if (stream->capture || event->capture)
        return cuda_context.capture_hooks->wait(stream, event, flags);
    return !event->recorded ||
           cuda_submit_after(stream, &event->recorded, 1, &(CudaOperation){.kind = CUDA_MARKER});
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return CUDA_CALL(make_wait(cuda_stream(stream), event, flags));
}

static bool check_awaitable(CudaEvent *event) {
    return cuda_handle_check("event", event) && cuda_capture_permits(CUDA_WAITS_FOR_EVENT, NULL, event);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return CUDA_CALL(check_awaitable(event) && cuda_wait(event->recorded));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return CUDA_CALL(check_awaitable(event) && cuda_query(event->recorded));
}

static bool check_timed(CudaEvent *event) {
    return cuda_handle_check("event", event) && cuda_capture_permits(CUDA_TIMES_EVENT, NULL, event) &&
           CUDA_REQUIRE(!(event->flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle,
                        "one of the events was created with cudaEventDisableTiming") &&
           CUDA_REQUIRE(event->recorded, cudaErrorInvalidResourceHandle,
                        "one of the events was never recorded");
}

static float milliseconds_between(const CudaEvent *start, const CudaEvent *end) {
    return (float)(1e-6 * (double)(int64_t)(device_event_times(end->recorded).end_ns -
                                            device_event_times(start->recorded).end_ns));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return CUDA_CALL(check_timed(start) && check_timed(end) && cuda_query(start->recorded) &&
                     cuda_query(end->recorded) &&
                     CUDA_RETURN(milliseconds, milliseconds_between(start, end)));
}
