#include "host/api/opencl/queue/queue.h"

#include "host/api/opencl/context.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/queue/command.h"
#include "host/api/opencl/simulator.h"

static void destroy(void *object) {
    device_stream_release(((cl_command_queue)object)->stream);
}

ObjectClass queue_class = OBJECT_CLASS("command queue", cl_command_queue, destroy, CL_INVALID_COMMAND_QUEUE);

static cl_command_queue create(Call *call, cl_context context, cl_device_id device,
                               cl_command_queue_properties properties) {
    if (!object_check(call, &context_class, context) || !device_check(call, device) ||
        !REQUIRE(call, !(properties & ~(cl_command_queue_properties)DEVICE_QUEUE_PROPERTIES),
                 CL_INVALID_VALUE, "0x%llX is no set of queue properties", (unsigned long long)properties))
        return NULL;
    cl_command_queue queue = object_create(&queue_class, context);
    queue->properties = properties;
    DeviceStreamOptions options = {.is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                   .is_eager = true};
    Error error;
    queue->stream = device_stream_create(simulator->monitor.device, options, &error);
    if (queue->stream)
        return queue;
    object_drop(queue);
    call_refuse_for(call, &error);
    return NULL;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status) {
    Call call = CALL_BEGIN;
    return call_end_with(&call, create(&call, context, device, properties), status);
}

// OpenCL 2.0's spelling, which programs use without asking for the version.
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *status) {
    Call call = CALL_BEGIN;
    bool has_bits = list && list[0] == CL_QUEUE_PROPERTIES;
    bool is_valid = REQUIRE(&call, !list || !list[has_bits ? 2 : 0], CL_INVALID_VALUE,
                            "the only property of a queue is CL_QUEUE_PROPERTIES");
    return call_end_with(&call, is_valid ? create(&call, context, device, has_bits ? list[1] : 0) : NULL,
                         status);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    return object_retain(__func__, &queue_class, queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    return object_release(__func__, &queue_class, queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void *value,
                             size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &queue_class, queue)) {
        const Info table[] = {
            INFO(CL_QUEUE_CONTEXT, cl_context, queue->object.context),
            INFO(CL_QUEUE_DEVICE, cl_device_id, &icd_device),
            INFO(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.references),
            INFO(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->properties),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}

// Commands run as soon as they may, so none is ever held back.
cl_int clFlush(cl_command_queue queue) {
    Call call = CALL_BEGIN;
    object_check(&call, &queue_class, queue);
    return call_end(&call);
}

static void enqueue_ordering(Call *call, Submission submission) {
    if (command_check(call, &submission))
        command_enqueue_marker(call, &submission);
}

cl_int clFinish(cl_command_queue queue) {
    Call call = CALL_BEGIN;
    enqueue_ordering(&call, (Submission){CL_COMMAND_MARKER, queue, .is_blocking = true});
    return call_end(&call);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                                   cl_event *event) {
    Call call = CALL_BEGIN;
    enqueue_ordering(&call, (Submission){CL_COMMAND_MARKER, queue, wait_count, waits, .event = event});
    return call_end(&call);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                                    cl_event *event) {
    Call call = CALL_BEGIN;
    enqueue_ordering(&call, (Submission){CL_COMMAND_BARRIER, queue, wait_count, waits, .event = event});
    return call_end(&call);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &queue_class, queue) && REQUIRE(&call, event, CL_INVALID_VALUE, "event is NULL"))
        enqueue_ordering(&call, (Submission){CL_COMMAND_MARKER, queue, .event = event});
    return call_end(&call);
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    Call call = CALL_BEGIN;
    enqueue_ordering(&call, (Submission){.type = CL_COMMAND_BARRIER, .queue = queue});
    return call_end(&call);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &queue_class, queue) && event_check_list(&call, count, events))
        enqueue_ordering(&call, (Submission){CL_COMMAND_BARRIER, queue, count, .waits = events});
    return call_end(&call);
}
