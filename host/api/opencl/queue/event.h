// Events: the device's, with OpenCL's statuses and callbacks.
#pragma once

#include "base/list.h"
#include "host/api/opencl/object.h"
#include "host/device/stream.h"

typedef void EventCallback(cl_event event, cl_int status, void *user_data);

typedef struct {
    EventCallback *function;
    cl_int status; // that it waits for
    void *user_data;
} EventListener;

struct _cl_event {
    Object object;
    cl_command_queue queue; // held; NULL for a user event
    cl_command_type type;
    DeviceEvent *device_event;
    void **objects; // that its command holds
    uint32_t object_count;
    _Atomic cl_int user_status;    // of a user event: CL_SUBMITTED until the program sets it
    LIST(EventListener) listeners; // guarded by the state lock
};

extern ObjectClass event_class;

// The list may not be empty.
bool event_check_list(Call *call, cl_uint count, const cl_event *events);
// Calls the callbacks that the event's status has made due, each once.
void event_call_listeners(cl_event event);
