#include "host/api/opencl/context.h"

#include "host/api/opencl/device.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/platform.h"

ObjectClass context_class = OBJECT_CLASS("context", cl_context, NULL, CL_INVALID_CONTEXT);

void context_notify(cl_context context, const char *message) {
    if (context->callback)
        context->callback(message, NULL, 0, context->user_data);
}

static bool check_property(Call *call, cl_context_properties name, cl_context_properties value) {
    if (name == CL_CONTEXT_PLATFORM)
        return REQUIRE(call, value == (cl_context_properties)&icd_platform, CL_INVALID_PLATFORM,
                       "CL_CONTEXT_PLATFORM is not simt's");
    return REQUIRE(call, name == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
                   "0x%lX is not a context property of this platform", (unsigned long)name) &&
           REQUIRE(call, value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
                   "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
}

// Counts the zero at the end too.
static bool check_properties(Call *call, const cl_context_properties *properties, size_t *count) {
    size_t end = 0;
    for (; properties && properties[end]; end += 2) {
        for (size_t earlier = 0; earlier < end; earlier += 2) {
            if (properties[earlier] == properties[end])
                return REFUSE(call, CL_INVALID_PROPERTY, "0x%lX is given twice",
                              (unsigned long)properties[end]);
        }
        if (!check_property(call, properties[end], properties[end + 1]))
            return false;
    }
    *count = properties ? end + 1 : 0;
    return true;
}

static cl_context create(Call *call, const cl_context_properties *properties, ContextCallback *callback,
                         void *user_data) {
    size_t property_count = 0;
    if (!check_properties(call, properties, &property_count) ||
        !call_check_callback(call, callback, user_data))
        return NULL;
    cl_context context = object_create(&context_class, NULL);
    if (properties)
        memcpy(context->properties, properties, property_count * sizeof *properties);
    context->property_count = property_count;
    context->callback = callback;
    context->user_data = user_data;
    return context;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                           const cl_device_id *devices, ContextCallback *callback, void *user_data,
                           cl_int *status) {
    Call call = CALL_BEGIN;
    bool is_valid = REQUIRE(&call, device_count, CL_INVALID_VALUE, "no device is given") &&
                    device_check_list(&call, device_count, devices);
    return call_end_with(&call, is_valid ? create(&call, properties, callback, user_data) : NULL, status);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   ContextCallback *callback, void *user_data, cl_int *status) {
    Call call = CALL_BEGIN;
    cl_context context = device_has_type(&call, type) ? create(&call, properties, callback, user_data) : NULL;
    return call_end_with(&call, context, status);
}

cl_int clRetainContext(cl_context context) {
    return object_retain(__func__, &context_class, context);
}

cl_int clReleaseContext(cl_context context) {
    return object_release(__func__, &context_class, context);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &context_class, context)) {
        const Info table[] = {
            INFO(CL_CONTEXT_REFERENCE_COUNT, cl_uint, context->object.references),
            INFO(CL_CONTEXT_NUM_DEVICES, cl_uint, 1),
            INFO(CL_CONTEXT_DEVICES, cl_device_id, &icd_device),
            INFO_ARRAY(CL_CONTEXT_PROPERTIES, context->properties, context->property_count),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
