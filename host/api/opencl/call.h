// One call into the platform. Checks return false after noting an error code and its cause in the Call, so
// they chain with &&. Ending the call tells the user, and must happen outside every lock.
#pragma once

#include "base/error.h"
#include "host/api/opencl/api.h"

typedef struct {
    const char *name;
    cl_context context; // whose callback hears of an error; set by the first object that is checked
    cl_int status;
    const char *status_name, *cause_format;
    char cause[400];
} Call;

#define CALL_BEGIN \
    { .name = __func__ }

#define REFUSE(call, status, ...) (call_refuse(call, status, #status, __VA_ARGS__), false)
#define REQUIRE(call, condition, status, ...) \
    ((condition) || (call_refuse(call, status, #status, __VA_ARGS__), false))
// For a callee's refusal that has another code in this call.
#define CALL_CHANGE_STATUS(call, code) ((call)->status = (code), (call)->status_name = #code, false)

__attribute__((format(printf, 4, 5))) void call_refuse(Call *call, cl_int status, const char *status_name,
                                                       const char *format, ...);

// For what the device has refused. It is false.
bool call_refuse_for(Call *call, const Error *error);

// A list and its length must be given together, or not at all.
bool call_check_list(Call *call, cl_uint count, const void *items, const char *what);
bool call_check_callback(Call *call, bool has_callback, const void *user_data);
// For what the platform is about to copy to the heap.
bool call_check_size(Call *call, size_t size_bytes, size_t limit_bytes, const char *what);

cl_int call_end(Call *call);
// For calls that return an object or a pointer. `status` may be NULL.
void *call_end_with(Call *call, void *result, cl_int *status);
