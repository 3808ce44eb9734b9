// Streams and events.
#include "host/api/cuda/driver/driver.h"

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    return DRIVER_CALL(cudaStreamCreateWithFlags(stream, flags));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    return DRIVER_CALL(cudaStreamCreateWithPriority(stream, flags, priority));
}

// A stream or an event names its context, so a call on one needs none to be current.
#define CALL_ON(handle, ...)                                                                             \
    DRIVER_CALL_AS(CUDA_USES_DEVICE,                                                                     \
                   ((uintptr_t)(handle) > (uintptr_t)CU_STREAM_PER_THREAD ? driver_check_started()       \
                                                                          : driver_context() != NULL) && \
                       (__VA_ARGS__))

CUresult cuStreamDestroy(CUstream stream) {
    return CALL_ON(stream, cudaStreamDestroy(stream));
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
    return CALL_ON(stream, cudaStreamGetPriority(stream, priority));
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
    return CALL_ON(stream, cudaStreamGetFlags(stream, flags));
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
    return CALL_ON(stream, cudaStreamGetId(stream, id));
}

// A stream works in every context.
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    return DRIVER_CALL(cuda_stream(stream) && CUDA_RETURN(context, driver_context()));
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
    return CALL_ON(stream, cudaStreamGetDevice(stream, device));
}

CUresult cuStreamQuery(CUstream stream) {
    return CALL_ON(stream, cudaStreamQuery(stream));
}

CUresult cuStreamSynchronize(CUstream stream) {
    return CALL_ON(stream, cudaStreamSynchronize(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return CALL_ON(stream, cudaStreamWaitEvent(stream, event, flags));
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size_bytes, unsigned flags) {
    return CALL_ON(stream, cudaStreamAttachMemAsync(stream, cuda_pointer(address), size_bytes, flags));
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID id, CUstreamAttrValue *value) {
    return CALL_ON(stream,
                   cudaStreamGetAttribute(stream, (cudaStreamAttrID)id, AS(cudaStreamAttrValue, value)));
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID id, const CUstreamAttrValue *value) {
    return CALL_ON(
        stream, cudaStreamSetAttribute(stream, (cudaStreamAttrID)id, AS(const cudaStreamAttrValue, value)));
}

CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
    return CALL_ON(to, cudaStreamCopyAttributes(to, from));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
    return CALL_ON(stream, cudaLaunchHostFunc(stream, function, data));
}

// A callback gets the status of a kernel's fault, and those have the same numbers in both APIs.
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void *data, unsigned flags) {
    return CALL_ON(stream, cudaStreamAddCallback(stream, (cudaStreamCallback_t)function, data, flags));
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    return DRIVER_CALL(cudaEventCreateWithFlags(event, flags));
}

CUresult cuEventDestroy(CUevent event) {
    return CALL_ON(event, cudaEventDestroy(event));
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return CALL_ON(stream, cudaEventRecord(event, stream));
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    return CALL_ON(stream, cudaEventRecordWithFlags(event, stream, flags));
}

CUresult cuEventQuery(CUevent event) {
    return CALL_ON(event, cudaEventQuery(event));
}

CUresult cuEventSynchronize(CUevent event) {
    return CALL_ON(event, cudaEventSynchronize(event));
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end) {
    return CALL_ON(start, cudaEventElapsedTime(milliseconds, start, end));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    return cuEventElapsedTime_v2(milliseconds, start, end);
}
