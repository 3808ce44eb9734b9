// What every clEnqueue call does to hand its command to the device.
#pragma once

#include "host/api/opencl/queue/event.h"
#include "host/api/opencl/queue/queue.h"

// The parameters that every clEnqueue call has.
typedef struct {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_blocking;
} Submission;

typedef struct {
    DeviceEvent *(*submit)(const DeviceSubmission *submission, void *details, Error *error);
    void *details;
    void *const *objects; // to hold until it has ended; any may be NULL
    uint32_t object_count;
    const void *origin;
} Command;

bool command_check(Call *call, const Submission *submission);
// False when the device refused it, or when it was blocking and failed.
bool command_enqueue(Call *call, const Submission *submission, Command command);
// For a command that only orders others.
bool command_enqueue_marker(Call *call, const Submission *submission);
