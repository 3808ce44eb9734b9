// The calls on streams. A priority is kept, but changes nothing: commands run in the order of their calls.
#include "host/api/cuda/core/core.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 }; // an H100's

static int clamp_priority(int priority) {
    return MAX(MIN(priority, LEAST_PRIORITY), GREATEST_PRIORITY);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    return CUDA_CALL(cuda_check_flags(flags, cudaStreamNonBlocking) &&
                     CUDA_RETURN(stream, cuda_stream_create(flags, clamp_priority(priority))));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return CUDA_CALL(cudaStreamCreateWithPriority(stream, flags, 0));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return CUDA_CALL(cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = LEAST_PRIORITY;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return CUDA_CALL(true);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return CUDA_CALL(cuda_handle_check("stream", stream) &&
                     cuda_capture_permits(CUDA_DESTROYS_STREAM, stream, NULL) &&
                     (cuda_stream_destroy(stream), true));
}

static bool await(cudaStream_t handle, bool (*how)(DeviceEvent *event)) {
    CudaStream *stream = cuda_stream(handle);
    DeviceEvent *end;
    return stream && cuda_stream_end(stream, &end) && how(end);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return CUDA_CALL(await(stream, cuda_wait));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return CUDA_CALL(await(stream, cuda_query));
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    return CUDA_CALL(cuda_stream(stream) && CUDA_RETURN(flags, cuda_stream(stream)->flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    return CUDA_CALL(cuda_stream(stream) && CUDA_RETURN(priority, cuda_stream(stream)->priority));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    return CUDA_CALL(cuda_stream(stream) && CUDA_RETURN(id, cuda_stream(stream)->id));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    return CUDA_CALL(cuda_stream(stream) && CUDA_RETURN(device, 0));
}

static bool check_attribute(cudaStreamAttrID id) {
    return id == cudaStreamAttributeAccessPolicyWindow || id == cudaStreamAttributeSynchronizationPolicy ||
           id == cudaStreamAttributePriority ||
           CUDA_FAIL(cudaErrorNotSupported, "simt does not have a stream's attribute number %d", (int)id);
}

static void set_attribute(CudaStream *stream, cudaStreamAttrID id, const cudaStreamAttrValue *value) {
    if (!stream || !CUDA_GIVEN(value) || !check_attribute(id))
        return;
    if (id == cudaStreamAttributePriority)
        stream->priority = clamp_priority(value->priority);
    else
        *(id == cudaStreamAttributeAccessPolicyWindow ? &stream->access_window : &stream->sync_policy) =
            *value;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value) {
    return CUDA_CALL(set_attribute(cuda_stream(stream), id, value));
}

static cudaStreamAttrValue attribute_of(const CudaStream *stream, cudaStreamAttrID id) {
    return id == cudaStreamAttributePriority             ? (cudaStreamAttrValue){.priority = stream->priority}
           : id == cudaStreamAttributeAccessPolicyWindow ? stream->access_window
                                                         : stream->sync_policy;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue *value) {
    return CUDA_CALL(cuda_stream(stream) && check_attribute(id) &&
                     CUDA_RETURN(value, attribute_of(cuda_stream(stream), id)));
}

static void copy_attributes(CudaStream *to, const CudaStream *from) {
    if (!to || !from)
        return;
    to->priority = from->priority;
    to->access_window = from->access_window;
    to->sync_policy = from->sync_policy;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return CUDA_CALL(copy_attributes(cuda_stream(to), cuda_stream(from)));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    return CUDA_CALL(
        cuda_submit(stream, &(CudaOperation){CUDA_HOST_FUNCTION, .host = {function, .data = data}}));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned flags) {
    return CUDA_CALL(
        cuda_check_flags(flags, 0) &&
        cuda_submit(stream, &(CudaOperation){CUDA_HOST_FUNCTION, .host = {NULL, function, stream, data}}));
}
