// What is common to all kinds of operation, and when the call that submits one waits for it.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"

static const CudaApi library_api = {cudaGetErrorName, false};

CudaOperation cuda_operation_copy(Arena *arena, const CudaOperation *operation) {
    CudaOperation copy = *operation;
    copy.call_name = copy.call_name ? copy.call_name : cuda_call()->name;
    copy.site = copy.site ? copy.site : cuda_call_site();
    if (copy.kind == CUDA_LAUNCH && copy.launch.arguments) {
        uint32_t count = cuda_argument_count(copy.launch.function);
        copy.launch.arguments = ARENA_NEW(arena, void *, count + 1);
        for (uint32_t i = 0; i < count; i++)
            copy.launch.arguments[i] = arena_copy(arena, operation->launch.arguments[i],
                                                  cuda_argument_bytes(copy.launch.function, i), 1);
    } else if (copy.kind == CUDA_WORK) {
        copy.work.ranges =
            arena_copy(arena, copy.work.ranges, copy.work.range_count, sizeof *copy.work.ranges);
        copy.work.arguments = arena_copy(arena, copy.work.arguments, copy.work.argument_bytes, 1);
    }
    return copy;
}

bool cuda_operation_check(const CudaOperation *operation) {
    switch (operation->kind) {
    case CUDA_LAUNCH: return cuda_prepare_launch(&operation->launch, &(Launch){0});
    case CUDA_COPY: return cuda_check_copy(&operation->copy);
    case CUDA_FILL: return cuda_check_fill(&operation->fill);
    case CUDA_HOST_FUNCTION:
        return CUDA_REQUIRE(operation->host.function || operation->host.callback, cudaErrorInvalidValue,
                            "the function is NULL");
    default: return true;
    }
}

DeviceEvent *cuda_submitted(DeviceEvent *event, const Error *error) {
    if (!event)
        cuda_fail_for(cudaErrorInvalidValue, error);
    return event;
}

static DeviceEvent *submit(DeviceSubmission submission, const CudaOperation *operation) {
    Error error;
    switch (operation->kind) {
    case CUDA_LAUNCH: return cuda_submit_launch(submission, &operation->launch);
    case CUDA_COPY: return cuda_submit_copy(submission, &operation->copy);
    case CUDA_FILL: return cuda_submit_fill(submission, &operation->fill);
    case CUDA_WORK: return cuda_submit_work(submission, &operation->work);
    case CUDA_HOST_FUNCTION:
        return cuda_operation_check(operation) ? cuda_submit_host_function(submission, &operation->host)
                                               : NULL;
    default: return cuda_submitted(device_submit_marker(&submission, DEVICE_MARKER_ALONE, &error), &error);
    }
}

DeviceEvent *cuda_submit_to(DeviceStream *stream, DeviceEvent *const *waits, uint32_t wait_count,
                            const CudaOperation *operation) {
    DeviceSubmission submission = {stream,
                                   waits,
                                   wait_count,
                                   .call_name =
                                       operation->call_name ? operation->call_name : cuda_call()->name,
                                   .site = operation->site,
                                   .ran = cuda_note_outcome};
    if (!submission.site && operation->kind != CUDA_MARKER)
        submission.site = cuda_call_site();
    return submit(submission, operation);
}

typedef enum { ON_DEVICE, MANAGED, PINNED, PAGEABLE } Residence;

static Residence residence_of(const void *pointer) {
    MemoryAllocation *memory = cuda_memory_near(pointer);
    Residence residence = !memory                    ? cuda_is_device_address(pointer) ? ON_DEVICE : PAGEABLE
                          : memory->traits.is_pinned ? PINNED
                          : memory->traits.is_host_visible ? MANAGED
                                                           : ON_DEVICE;
    memory_drop(memory);
    return residence;
}

// The program may change a pageable source as soon as the call returns, though the copy is yet to run.
static bool submit_staged(CudaStream *stream, CudaOperation operation) {
    CudaCopy *copy = &operation.copy;
    const size_t *size = copy->size;
    Box packed = {0, {size[0], size[1], size[2]}, {size[0], box_product(size[0], size[1])}};
    Box given = {0, {size[0], size[1], size[2]}, {copy->from.pitch_bytes[0], copy->from.pitch_bytes[1]}};
    void *staged = alloc_zeroed(box_extent(&packed), 1);
    box_copy(staged, &packed, copy->from.pointer, &given);
    copy->from = (CudaRegion){staged, {packed.pitch_bytes[0], packed.pitch_bytes[1]}};
    if (!cuda_submit_after(stream, NULL, 0, &operation)) {
        free(staged);
        return false;
    }
    Error error;
    DeviceSubmission release = {stream->commands, .context = staged, .ended = free};
    DeviceEvent *end = cuda_submitted(device_submit_marker(&release, DEVICE_MARKER_ALONE, &error), &error);
    device_event_release(end);
    return end != NULL;
}

static bool moves_bytes(const CudaOperation *operation) {
    return operation->kind == CUDA_COPY && operation->copy.size[0] && operation->copy.size[1] &&
           operation->copy.size[2];
}

// As "API synchronization behavior" in the runtime's manual has it.
static bool blocks(const CudaOperation *operation, bool is_async) {
    if (operation->kind == CUDA_WORK)
        return operation->work.is_blocking;
    if (operation->kind == CUDA_FILL)
        return !is_async && residence_of(operation->fill.to.pointer) != ON_DEVICE;
    if (operation->kind != CUDA_COPY)
        return false;
    Residence to = residence_of(operation->copy.to.pointer),
              from = residence_of(operation->copy.from.pointer);
    return is_async ? to == PAGEABLE || (to == PINNED && from >= PINNED)
                    : to != ON_DEVICE || from != ON_DEVICE;
}

static bool submit_in_stream(cudaStream_t handle, const CudaOperation *operation, bool is_async) {
    CudaStream *stream = cuda_stream(handle);
    if (!stream)
        return false;
    if (stream->capture)
        return cuda_context.capture_hooks->submit(stream, operation);
    if (blocks(operation, is_async))
        return cuda_submit_after(stream, NULL, 0, operation) && cuda_wait(stream->last);
    if (moves_bytes(operation) && residence_of(operation->copy.from.pointer) == PAGEABLE &&
        !cuda_device_is_idle())
        return cuda_operation_check(operation) && submit_staged(stream, *operation);
    return cuda_submit_after(stream, NULL, 0, operation);
}

bool cuda_submit(cudaStream_t handle, const CudaOperation *operation) {
    return submit_in_stream(handle, operation, true);
}

bool cuda_submit_plain(const CudaOperation *operation) {
    return submit_in_stream(NULL, operation, false);
}

cudaError_t simt_cuda_submit_work(const SimtCudaWork *work, cudaStream_t stream) {
    return CUDA_CALL_AS(&library_api, work->name, CUDA_USES_DEVICE,
                        cuda_submit(stream, &(CudaOperation){CUDA_WORK, .work = *work}));
}
