// The one platform, through which a loader finds everything else.
#pragma once

#include "host/api/opencl/call.h"

#define PLATFORM_VENDOR "The simt project"
#define PLATFORM_VERSION "OpenCL 1.2 simt"

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

extern struct _cl_platform_id icd_platform;

bool platform_check(Call *call, cl_platform_id platform);
