// Holds a launch's arguments to the limits that clGetDeviceInfo states.
#pragma once

#include "host/api/opencl/call.h"
#include "sim/exec/exec.h"

bool limits_check_arguments(Call *call, const IsaSignature *signature, const ExecArgument *arguments);
