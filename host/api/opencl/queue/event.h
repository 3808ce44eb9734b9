// Events: how far a command has come, and who waits for it.
#pragma once

#include "base/list.h"
#include "host/api/opencl/object.h"
#include "host/api/opencl/queue/order.h"

typedef void EventCallback(cl_event event, cl_int status, void *user_data);

typedef struct {
    EventCallback *function;
    cl_int status; // that it waits for
    void *user_data;
} EventListener;

// A command that cannot run before an event has ended.
typedef struct {
    struct Command *command;
    bool shares_failure; // it named the event, and did not only come after it in a queue
} EventWaiter;

// All that changes is guarded by the state lock.
struct _cl_event {
    Object object;
    cl_command_queue queue; // held; NULL for a user event
    cl_command_type type;
    cl_int status;
    bool is_status_set;                   // by the program, for a user event
    cl_ulong queued_ns, start_ns, end_ns; // simulated
    OrderClock clock;                     // once it has ended
    LIST(EventListener) listeners;
    LIST(EventWaiter) waiters;
};

extern ObjectClass event_class;

static inline bool event_has_ended(cl_event event) {
    return event->status <= CL_COMPLETE;
}

// The list may not be empty.
bool event_check_list(Call *call, cl_uint count, const cl_event *events);
// Returns the status that it ended with.
cl_int event_wait(cl_event event);
// Calls the callbacks that the event's status has made due, each once.
void event_call_listeners(cl_event event);
