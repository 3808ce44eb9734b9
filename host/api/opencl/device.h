// The one device: the simulated GPU.
#pragma once

#include "host/api/opencl/call.h"

enum {
    DEVICE_ALIGNMENT_BYTES = 128, // of a buffer; the size of a long16
    DEVICE_MAX_IMAGE_2D = 16384,  // texels along an axis
    DEVICE_MAX_IMAGE_3D = 2048,
    DEVICE_MAX_IMAGE_LAYERS = 2048,
    DEVICE_MAX_IMAGE_BUFFER = 1 << 27,
    DEVICE_MAX_PARAMETER_BYTES = 4096, // these are limits on the arguments of one kernel
    DEVICE_MAX_CONSTANT_ARGS = 64,
    DEVICE_MAX_READ_IMAGE_ARGS = 128,
    DEVICE_MAX_WRITE_IMAGE_ARGS = 64,
    DEVICE_MAX_SAMPLERS = 32,
    DEVICE_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

extern struct _cl_device_id icd_device;

bool device_check(Call *call, cl_device_id device);
// The list may be empty.
bool device_check_list(Call *call, cl_uint count, const cl_device_id *devices);
// Whether a search for this type finds the device. Finding none is no misuse, so it sets only the status.
bool device_has_type(Call *call, cl_device_type type);
