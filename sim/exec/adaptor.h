// Gives a memory space to a launch that has none, and whose buffers are host bytes.
#pragma once

#include "sim/exec/exec.h"

typedef struct {
    ExecLaunch launch;
    ExecArgument *arguments;
} ExecAdaptor;

bool exec_adaptor_begin(ExecAdaptor *adaptor, const ExecLaunch *launch, Error *error);
// Moves the result's touches to the arguments' histories.
void exec_adaptor_end(ExecAdaptor *adaptor, ExecResult *result);
