// Command queues, and the commands that only order others.
#pragma once

#include "host/api/opencl/object.h"
#include "host/api/opencl/queue/order.h"

// All that changes is guarded by the state lock.
struct _cl_command_queue {
    Object object;
    cl_command_queue_properties properties;
    struct Command *newest;                // of those that have not ended, which are linked in order
    struct Command *barrier;               // the newest of them that later ones must wait for, or NULL
    OrderClock ended_clock, barrier_clock; // of all that have ended, and of the barriers among them
    bool has_failed_launch;                // and no blocking call has said so yet
};

extern ObjectClass queue_class;
