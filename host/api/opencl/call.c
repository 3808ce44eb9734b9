#include "host/api/opencl/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/simulator.h"

void call_refuse(Call *call, cl_int status, const char *status_name, const char *format, ...) {
    call->status = status;
    call->status_name = status_name;
    call->cause_format = format;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->cause, sizeof call->cause, format, arguments);
    va_end(arguments);
}

bool call_refuse_for(Call *call, const Error *error) {
    return error->code == ERROR_OUT_OF_MEMORY ? REFUSE(call, CL_OUT_OF_HOST_MEMORY, "%.300s", error->message)
                                              : REFUSE(call, CL_OUT_OF_RESOURCES, "%.300s", error->message);
}

bool call_check_list(Call *call, cl_uint count, const void *items, const char *what) {
    return REQUIRE(call, !count == !items, CL_INVALID_VALUE, "the list of %s is %s, but its length is %u",
                   what, items ? "given" : "NULL", count);
}

bool call_check_callback(Call *call, bool has_callback, const void *user_data) {
    return REQUIRE(call, has_callback || !user_data, CL_INVALID_VALUE,
                   "user_data is given without a callback");
}

bool call_check_size(Call *call, size_t size_bytes, size_t limit_bytes, const char *what) {
    return REQUIRE(call, size_bytes <= limit_bytes, CL_OUT_OF_HOST_MEMORY,
                   "the size of %s is past the limit of %zu MiB", what, limit_bytes >> 20);
}

cl_int call_end(Call *call) {
    if (!call->cause_format)
        return call->status;
    char line[sizeof call->cause + 128];
    snprintf(line, sizeof line, "%s: %s: %s", call->name, call->status_name, call->cause);
    monitor_note_failed_call(&simulator->monitor, call->name, call->cause_format, line);
    if (call->context)
        context_notify(call->context, line);
    return call->status;
}

void *call_end_with(Call *call, void *result, cl_int *status) {
    call_end(call);
    if (status)
        *status = call->status;
    return result;
}
