// Command queues, and the commands that only order others.
#pragma once

#include "host/api/opencl/object.h"
#include "host/device/stream.h"

struct _cl_command_queue {
    Object object;
    cl_command_queue_properties properties;
    DeviceStream *stream;
};

extern ObjectClass queue_class;
